# shellcheck shell=bash
# What the two recipes share: their arguments, and the shards that are left. It is read by them, not run.

# Sets pass (count or audit), n, shards, threads, program, folder and options, and goes to the folder.
read_arguments() {
    local engine=$1
    shift
    pass=count
    if [[ ${1:-} == --audit ]]; then
        pass=audit
        shift
    fi
    threads=${THREADS:-1}
    if (($# < 3)) || [[ ! $1 =~ ^[0-9]+$ || ! $2 =~ ^[1-9][0-9]*$ || ! $threads =~ ^[1-9][0-9]*$ ]]; then
        echo "usage: $0 [--audit] N SHARDS FOLDER [OPTIONS FOR $engine...], with at least one shard and one thread" >&2
        exit 2
    fi
    n=$1 shards=$2
    program=$(command -v -- "${NQUEENS:-nqueens}") || { echo "$0: cannot find ${NQUEENS:-nqueens}; set NQUEENS" >&2 && exit 2; }
    program=$(realpath -- "$program")
    mkdir -p -- "$3"
    folder=$(realpath -- "$3")
    # shellcheck disable=SC2034
    options=("${@:4}")
}

# Prints the shards that this pass has still to do, one a line.
shards_left() (
    cd "$folder" || exit
    local journal list=0-$((shards - 1)) which=--unfinished
    [[ $pass == count ]] || which=--unverified
    for journal in "n$n-"*.journal; do
        if [[ $pass == audit ]] || { [[ -e $journal ]] && read -r _ <"$journal"; }; then
            list=$("$program" status --shards "$shards" "$which" "n$n-"*.journal) || exit
            break
        fi
    done
    tr , '\n' <<<"$list" | awk -F- 'NF { for (shard = $1; shard <= $NF; shard++) print shard }'
)
