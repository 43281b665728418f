#!/usr/bin/env bash
# Tests the GNU parallel recipe, in a folder with an awkward name. NQUEENS names the program.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
folder="$work/it's {} a \$(folder)"
script=$(dirname "$0")/parallel-shards.sh
recipe() { "$script" "$@" 2>"$work/log" || { cat "$work/log" >&2 && false; }; }

[[ $(recipe 16 5 "$folder") == 14772512 ]]
truncate --size=-100 "$folder/n16-3-of-5.journal"
[[ $(THREADS=2 recipe 16 5 "$folder") == 14772512 ]]
[[ $(grep -c resumed "$work/log") == 1 && $(grep -c 'is finished' "$work/log") == 1 ]]
[[ $(recipe --audit 16 5 "$folder") == 14772512 ]]
grep -q '"verified": 1.0' "$folder/n16-report.json"

# A terminal that closes sends its signal to a whole process group.
set -m
"$script" 17 12 "$folder" --jobs 1 >/dev/null 2>&1 &
until [[ -e $folder/n17-1-of-12.journal ]]; do sleep 0.01; done
kill -HUP -- -$! || true
wait $!
[[ $(cat "$folder/n17-total.txt") == 95815104 ]]
echo "the GNU parallel recipe counts, resumes, audits and outlives a hang-up"
