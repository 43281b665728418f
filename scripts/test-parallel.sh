#!/usr/bin/env bash
# Tests the GNU parallel recipe, in a folder with an awkward name. NQUEENS names the program.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
folder="$work/it's {} a \$(folder)"
recipe() { "$(dirname "$0")/parallel-shards.sh" 16 5 "$folder" 2>"$work/log" || { cat "$work/log" >&2 && false; }; }

[[ $(recipe) == 14772512 ]]
truncate --size=-100 "$folder/n16-3-of-5.journal"
[[ $(recipe) == 14772512 ]]
grep -q resumed "$work/log"
echo "the GNU parallel recipe counts and resumes"
