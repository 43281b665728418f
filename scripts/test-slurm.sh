#!/usr/bin/env bash
# A drill of the Slurm recipe: Q(22) in 50 shards on a one-node cluster in namespaces of its own. Tasks run out of time,
# one is killed, a journal is deleted and a record forged, and it must end in the right total, all of it computed twice.
# Needs root, Python, and Debian's slurmctld, slurmd, slurm-client, munge and iproute2. NQUEENS names the program.
set -euo pipefail
if [[ ${1:-} != inside ]]; then
    # Everything started in the new process namespace ends with it.
    exec timeout 3000 unshare --net --uts --pid --fork --kill-child --mount-proc "$0" inside
fi

hostname localhost
ip link set lo up
# Slurm resolves names only for address families that some interface other than the loopback has.
ip link add near type veth peer name far
ip address add 192.0.2.1/24 dev near
work=$(mktemp -d)
trap 'status=$?; ((status == 0)) || tail -n 20 "$work"/*.log "$work"/run/*merge.log; rm -rf "$work"' EXIT
chmod 755 "$work"
mkdir "$work/state" "$work/spool"
mungekey --keyfile "$work/key"
munged --force --socket "$work/munge" --key-file "$work/key" --pid-file "$work/munge.pid" \
    --log-file "$work/munge.log" --seed-file "$work/seed"
export SLURM_CONF=$work/slurm.conf
cat >"$SLURM_CONF" <<CONFIG
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$work/munge,cred_expire=5
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
SlurmctldLogFile=$work/slurmctld.log
SlurmdLogFile=$work/slurmd.log
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
MaxArraySize=32
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=2000
PartitionName=all Nodes=ALL Default=YES State=UP
CONFIG
slurmctld
slurmd

run=$work/run
status() { "${NQUEENS:-nqueens}" status "$run" "$@"; }
submit() { "$(dirname "$0")/slurm-shards.sh" "$@" --time 1; }
wait_for_all() { while [[ -n $(squeue --noheader) ]]; do sleep 1; done; }
has_records() { grep -qs '^[0-9]' "$run/n22-$1-of-50.journal"; }

echo "a first submission, in which each task has three seconds at a time, and one is killed"
read -r array _ < <(MARGIN=57 submit 22 50 "$run")
until has_records 3; do sleep 0.05; done
scancel --signal KILL "${array}_3"
wait_for_all
grep -q 'the time limit leaves' "$run"/n22-count-*.log
grep -q 'resumed with' "$run"/n22-count-*.log
grep 'these are unfinished: 3$' "$run/n22-merge.log"

echo "a journal is deleted, and a second submission has just the two shards"
rm "$run/n22-41-of-50.journal"
status
[[ $(status --unfinished) == 3,41 ]]
rm "$run"/n22-count-*.log
submit 22 50 "$run"
wait_for_all
logs=("$run"/n22-count-*.log)
[[ ${#logs[@]} == 2 && $(cat "$run/n22-total.txt") == 2691008701644 ]]

echo "a record is forged, and the audit pass finds and overrules it"
rm "$run/n22-total.txt"
python3 - "$run/n22-7-of-50.journal" <<'PYTHON'
import pathlib, sys, zlib
path = pathlib.Path(sys.argv[1])
lines = path.read_text().splitlines()
unit, total, seconds, _ = lines[1].split()
body = f"{unit} {int(total) + 96} {seconds}"
lines[1] = f"{body} {zlib.crc32((lines[0].split('program=')[0] + body).encode()):08x}"
path.write_text("\n".join(lines) + "\n")
PYTHON
if "${NQUEENS:-nqueens}" merge "$run"; then false; fi
submit --audit 22 50 "$run"
wait_for_all
grep 'on which two routes agree' "$run/n22-merge.log"
cat "$run/n22-report.json"
grep -q '"verified": 1.0' "$run/n22-report.json"
[[ $(cat "$run/n22-total.txt") == 2691008701644 ]]
echo "the drill has ended in the right total"
