#!/usr/bin/env bash
# Runs the kernel tests on CPUs that this machine is not, under emulation. It shows correctness, never speed.
#
#   scripts/test-emulated.sh aarch64     NEON: needs qemu-user, gcc-aarch64-linux-gnu and Rust's aarch64 target
#   scripts/test-emulated.sh old-x86     an x86-64 without AVX2: needs qemu-user
#   scripts/test-emulated.sh avx512      an Ice Lake under Bochs, as qemu has no AVX-512: see boot-in-bochs.sh
set -euo pipefail
cd "$(dirname "$0")/.."

tests=(no_kernel_or_tuning counts_beyond_bytes the_kernels_under_test
    every_kernel_counts the_sample_journals)

case ${1:-} in
aarch64)
    target=aarch64-unknown-linux-gnu kernels=neon,portable
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
    runner='["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]'
    ;;
old-x86)
    target='' kernels=portable
    runner='["qemu-x86_64", "-cpu", "Nehalem"]'
    ;;
avx512)
    target='' kernels=avx512,avx2,portable
    runner='["scripts/boot-in-bochs.sh"]'
    ;;
*)
    echo "usage: $0 aarch64|old-x86|avx512" >&2
    exit 2
    ;;
esac

NQUEENS_EXPECTED_KERNELS=$kernels cargo test --locked ${target:+--target "$target" --no-default-features} \
    --config "target.'cfg(all())'.runner = $runner" --lib --test library -- "${tests[@]}"
