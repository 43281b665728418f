#!/usr/bin/env bash
# Runs both fast methods under valgrind, on each kernel that it can emulate (it has no AVX-512).
set -euo pipefail
cd "$(dirname "$0")/.."
cargo build --quiet --release
check() { valgrind --quiet --error-exitcode=1 target/release/nqueens count --no-journal --threads 2 "$@"; }
for kernel in auto portable; do
    check 0..16 --method split --kernel $kernel
    check 22 --white-rows 1ed920 --kernel $kernel
    check 0..13 --method bitboard --kernel $kernel
    check 20 --place 0,1 --place 1,3 --place 2,5 --place 3,7 --place 4,9 --place 5,11 --method bitboard --kernel $kernel
done
