#!/usr/bin/env bash
# Counts a board in shards with GNU parallel, or with --audit makes the second pass, and then merges. Run it again
# to resume. It goes on after a hang-up: FOLDER then has nN-total.txt, nN-report.json and the log, nN.log.
#
#   scripts/parallel-shards.sh [--audit] N SHARDS FOLDER [OPTIONS FOR PARALLEL...]
#
# Each shard takes THREADS threads (default 1), and as many run at once as the CPUs allow. NQUEENS names the
# program (default: nqueens). To use other machines, give them the same FOLDER on a shared file system and add, say,
# --sshloginfile hosts. One that has no program at this machine's path takes nqueens from its own PATH.
set -euo pipefail
# shellcheck source=scripts/campaign.sh
source "$(dirname "$0")/campaign.sh"
read_arguments PARALLEL "$@"
left=$(shards_left)

# shellcheck disable=SC2016
job='program=$1 pass=$3 n=$4 threads=$5 shard=$6 shards=$7
cd "$2" || exit
[ -x "$program" ] || program=nqueens
if [ "$pass" = count ]; then
    set -- count "$n" --journal "n$n-$shard-of-$shards.journal"
else
    set -- audit "n$n-"*.journal --journal "n$n-audit-$shard-of-$shards.journal"
fi
exec "$program" "$@" --threads "$threads" --shard "$shard/$shards"'

# A percentage suits each remote machine, but parallel rounds it up. Here the jobs are rounded down.
cpus=$(parallel --number-of-threads)
at_once=$((cpus > threads ? cpus / threads : 1))
[[ ! " ${options[*]}" =~ \ (-S|--ssh|--slf) ]] || at_once=$(awk -v threads="$threads" 'BEGIN { printf "%.6f%%", int(1e8 / threads) / 1e6 }')

# Paths reach parallel as arguments, which it quotes, and never as part of its command.
arguments() {
    for shard in $left; do
        printf '%s\0' "$job" sh "$program" "$folder" "$pass" "$n" "$threads" "$shard" "$shards"
    done
}

# Parallel starts no more jobs after a hang-up, even an ignored one. In a process group of its own it gets none.
trap '' HUP PIPE
set -m
parallel --null --max-replace-args 9 --no-run-if-empty --jobs "$at_once" --retries 3 --line-buffer "${options[@]}" \
    sh -c '{}' < <(arguments) > >(tee -a "$folder/n$n.log" >&2) 2>&1 &
engine=$!
set +m
for signal in INT TERM; do
    # shellcheck disable=SC2064
    trap "kill -TERM $engine; wait $engine || true; trap - $signal; kill -$signal $$" "$signal"
done
wait "$engine" || true

# The merge decides the outcome: it exits 3 and says what is missing if a shard has failed.
cd "$folder"
status=0
total=$("$program" merge --report "n$n-report.json" "n$n-"*.journal 2> >(tee -a "n$n.log" >&2)) || status=$?
((status == 0)) || exit "$status"
echo "$total" >"n$n-total.txt"
if [[ $pass == audit && -n $(shards_left) ]]; then
    echo "$0: the audit is not finished" >&2
    exit 3
fi
echo "$total"
