#!/usr/bin/env bash
# Fuzzes a parser. Needs cargo-fuzz (cargo install cargo-fuzz).
#
#   scripts/fuzz.sh journal|board [SECONDS]
set -euo pipefail
cd "$(dirname "$0")/.."
target=${1:?name a target: journal or board}
corpus=fuzz/corpus/$target
mkdir -p "$corpus"
if [[ $target == journal ]]; then
    cp tests/samples/*.journal "$corpus"
else
    printf '# a grid\n.Q..\n...Q\nQ,.,x,.\n..Q.\n' >"$corpus/grid"
    printf 'Solution 1:\n+-+-+\n|Q| |\n| | |\nq = [2, 4, 1, 3];\nqueen(1,2) queen(2,4)\na2 b4 c1 d3\n1Q2/3Q/Q3/2Q1\n' >"$corpus/printed"
    printf '1 3 0 2\n0\n' >"$corpus/columns"
    printf '[[".Q..","...Q","Q...","..Q."],[1,3,0,2]]' >"$corpus/json"
fi
# The parsers are safe code, so stable Rust without a sanitizer finds what there is to find.
cargo fuzz run --sanitizer none --debug-assertions "$target" "$corpus" -- -max_total_time="${2:-600}" -max_len=2048
