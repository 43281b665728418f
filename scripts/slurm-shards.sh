#!/usr/bin/env bash
# Submits a count to Slurm: a job array with a task for each shard, and a merge that waits for it.
# A task that is requeued resumes its journal, and so does submitting the same count again.
#
#   scripts/slurm-shards.sh N SHARDS FOLDER [OPTIONS FOR SBATCH...]
#
# FOLDER must be shared by the nodes. The total appears in FOLDER/nN-total.txt. Each task takes THREADS
# CPUs (default 1). NQUEENS names the program (default: nqueens). Prints the two jobs' numbers.
set -euo pipefail

if (($# < 3)) || [[ ! $1 =~ ^[0-9]+$ || ! $2 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 N SHARDS FOLDER [OPTIONS FOR SBATCH...], with at least one shard" >&2
    exit 2
fi
n=$1 shards=$2
program=$(command -v -- "${NQUEENS:-nqueens}") || { echo "$0: cannot find ${NQUEENS:-nqueens}; set NQUEENS" >&2 && exit 2; }
program=$(realpath -- "$program")
mkdir -p -- "$3"
folder=$(realpath -- "$3")
shift 3

# Each script takes its values as arguments, so no path is ever read as shell code.
array=$(sbatch --parsable --job-name "nqueens-$n" --array "0-$((shards - 1))" --cpus-per-task "${THREADS:-1}" \
    --requeue --chdir "$folder" --output "n$n-%a-of-$shards.log" --open-mode append "$@" \
    /dev/stdin "$program" "$n" "$shards" <<'SCRIPT'
#!/bin/sh
# With exec, Slurm's SIGTERM reaches the count itself, which saves and stops.
exec "$1" count "$2" --threads "${SLURM_CPUS_PER_TASK:-1}" \
    --shard "$SLURM_ARRAY_TASK_ID/$3" --journal "n$2-$SLURM_ARRAY_TASK_ID-of-$3.journal"
SCRIPT
)

# afterany, so that the merge also runs after a failure, and its log says what is missing.
merge=$(sbatch --parsable --job-name "nqueens-$n-merge" --dependency "afterany:${array%%;*}" \
    --chdir "$folder" --output "n$n-merge.log" "$@" /dev/stdin "$program" "$n" <<'SCRIPT'
#!/bin/sh
total=$("$1" merge "n$2-"*.journal) && echo "$total" >"n$2-total.txt"
SCRIPT
)
echo "${array%%;*} ${merge%%;*}"
