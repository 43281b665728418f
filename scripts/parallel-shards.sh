#!/usr/bin/env bash
# Counts a board in shards with GNU parallel, then merges them. Run it again to resume.
#
#   scripts/parallel-shards.sh N SHARDS FOLDER [OPTIONS FOR PARALLEL...]
#
# Each shard takes THREADS threads (default 1). To use other machines, give them the same FOLDER on a
# shared file system and add, say, --sshloginfile hosts. NQUEENS names the program (default: nqueens).
set -euo pipefail

if (($# < 3)) || [[ ! $2 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 N SHARDS FOLDER [OPTIONS FOR PARALLEL...], with at least one shard" >&2
    exit 2
fi
n=$1 shards=$2 nqueens=${NQUEENS:-nqueens}
mkdir -p -- "$3"
folder=$(CDPATH='' cd -- "$3" && pwd)
shift 3

# Paths reach parallel as arguments, which it quotes, and never as part of its command.
for ((index = 0; index < shards; index++)); do
    printf '%s\0' "$nqueens" count "$n" --threads "${THREADS:-1}" \
        --shard "$index/$shards" --journal "$folder/n$n-$index-of-$shards.journal"
done | parallel --null --max-replace-args 9 --retries 3 --line-buffer "$@" env '{}' >&2 || true

# The merge decides the outcome: it exits 3 and says what is missing if a shard has failed.
"$nqueens" merge "$folder/n$n-"*.journal
