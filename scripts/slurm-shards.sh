#!/usr/bin/env bash
# Submits a count to Slurm, or with --audit its second pass: a task for each shard that is not finished, and a
# merge that waits for them. A task that runs out of time saves its work and requeues itself.
#
#   scripts/slurm-shards.sh [--audit] N SHARDS FOLDER [OPTIONS FOR SBATCH...]
#
# FOLDER must be shared by the nodes. The total appears in FOLDER/nN-total.txt, and the report in nN-report.json.
# Prints the numbers of the jobs, the merge's last. The options go to the tasks alone. In the environment:
#
#   NQUEENS        the program (default: nqueens)
#   THREADS        the CPUs of a task (default: 1)
#   MARGIN         the seconds before its time limit at which a task stops (default: 30)
#   MERGE_OPTIONS  options for the merge job, which otherwise takes only the tasks' account
set -euo pipefail
# shellcheck source=scripts/campaign.sh
source "$(dirname "$0")/campaign.sh"
read_arguments SBATCH "$@"

# Each script takes its values as arguments, so no path is ever read as shell code.
read -r -d '' task <<'SCRIPT' || true
#!/usr/bin/env bash
program=$1 pass=$2 n=$3 shards=$4 shard=$(($5 + SLURM_ARRAY_TASK_ID)) margin=$6
if [[ $pass == count ]]; then
    journal=n$n-$shard-of-$shards.journal command=(count "$n")
else
    journal=n$n-audit-$shard-of-$shards.journal command=(audit "n$n-"*.journal)
fi
left=$(squeue --noheader --jobs "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID" --format %L)
if [[ $left =~ ^(([0-9]+)-)?(([0-9]+):)?([0-9]+):([0-9]+)$ ]]; then
    seconds=$((((10#${BASH_REMATCH[2]:-0} * 24 + 10#${BASH_REMATCH[4]:-0}) * 60 + 10#${BASH_REMATCH[5]}) * 60 + 10#${BASH_REMATCH[6]}))
    command+=(--time-limit "$((seconds > margin ? seconds - margin : 1))s")
fi
records() { grep -sc '^[0-9]' "$journal"; }
before=$(records)
# Slurm's SIGTERM reaches the command too, which saves and stops. This waits for that.
trap : TERM
"$program" "${command[@]}" --threads "${SLURM_CPUS_PER_TASK:-1}" --shard "$shard/$shards" --journal "$journal"
status=$?
trap - TERM
if ((status == 3)); then
    if (($(records) > ${before:-0})); then
        scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID" && sleep 60
    else
        echo "no unit fits in the time limit, so this task is not requeued; give it a longer --time" >&2
    fi
fi
exit "$status"
SCRIPT

read -r -d '' merge <<'SCRIPT' || true
#!/bin/sh
total=$("$1" merge --report "n$2-report.json" "n$2-"*.journal) && echo "$total" >"n$2-total.txt"
SCRIPT

# In MB: for a thread, and for the table of all units that a task or the merge holds.
thread_memory=$((n < 25 ? 200 : 800)) table_memory=$((n < 29 ? 100 : n < 31 ? 400 : 3000))
memory=(--mem "$((threads * thread_memory + table_memory))M")
# Slurm refuses two ways of asking for memory at once.
[[ " ${options[*]}" != *" --mem"[\ =]* && " ${options[*]}" != *" --mem-per-"* && -z ${SBATCH_MEM_PER_NODE:-} ]] || memory=()

# An index must be below MaxArraySize, so each array takes a stretch of the shards and knows where that begins.
size=$(scontrol show config | awk '$1 == "MaxArraySize" { print $3 }')
((size > 0)) || { echo "$0: this cluster has no job arrays" >&2 && exit 1; }
arrays=$(shards_left | awk -v size="$size" '
    { first = $1 - $1 % size }
    NR == 1 || first != open { printf "%s%d %d", (NR > 1 ? "\n" : ""), first, $1 - first; open = first; next }
    { printf ",%d", $1 - first }')

jobs=()
while read -r first list; do
    [[ -n $list ]] || continue
    job=$(sbatch --parsable --job-name "nqueens-$n-$pass" --array "$list" --cpus-per-task "$threads" "${memory[@]}" \
        --requeue --chdir "$folder" --output "n$n-$pass-$first+%a-of-$shards.log" --open-mode append "${options[@]}" \
        /dev/stdin "$program" "$pass" "$n" "$shards" "$first" "${MARGIN:-30}" <<<"$task")
    jobs+=("${job%%;*}")
done <<<"$arrays"

after=()
if ((${#jobs[@]} > 0)); then
    # afterany, so that the merge also runs after a failure, and its log says what is missing.
    after=(--dependency "afterany$(printf ':%s' "${jobs[@]}")")
    account=$(squeue --noheader --states all --jobs "${jobs[0]}" --format %a | sed -n 1p)
    [[ -z $account || $account == "(null)" ]] || after+=(--account "$account")
fi
read -r -a merge_options <<<"${MERGE_OPTIONS:-}"
job=$(sbatch --parsable --job-name "nqueens-$n-merge" "${after[@]}" --mem "$((2 * table_memory))M" --time 20 \
    --chdir "$folder" --output "n$n-merge.log" "${merge_options[@]}" /dev/stdin "$program" "$n" <<<"$merge")
echo "${jobs[@]}" "${job%%;*}"
