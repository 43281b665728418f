#!/usr/bin/env bash
# The ignored tests: totals to n = 22, the largest row sets, ColorSplit's partial sums of Q(25) to Q(28),
# every pinned unit of the split, the ring split of n = 26 to 32 against ordinary boards, and the scores' workloads.
# Arguments choose tests by name.
set -euo pipefail
cd "$(dirname "$0")/.."
cargo test --release --lib --bins --tests -- --ignored --nocapture "$@"
