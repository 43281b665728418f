#!/usr/bin/env bash
# Tests the Slurm recipe on a one-node cluster in namespaces of its own, with one task stopped and requeued.
# Needs root, and Debian's slurmctld, slurmd, slurm-client, munge and iproute2. NQUEENS names the program.
set -euo pipefail
if [[ ${1:-} != inside ]]; then
    # Everything started in the new process namespace ends with it.
    exec timeout 900 unshare --net --uts --pid --fork --kill-child --mount-proc "$0" inside
fi

hostname localhost
ip link set lo up
# Slurm resolves names only for address families that some interface other than the loopback has.
ip link add near type veth peer name far
ip address add 192.0.2.1/24 dev near
work=$(mktemp -d)
trap 'status=$?; ((status == 0)) || tail -n 20 "$work"/*.log "$work"/run/*.log; rm -rf "$work"' EXIT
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
AuthInfo=socket=$work/munge,cred_expire=10
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
SlurmctldLogFile=$work/slurmctld.log
SlurmdLogFile=$work/slurmd.log
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=ALL Default=YES State=UP
CONFIG
slurmctld
slurmd

read -r array merge < <("$(dirname "$0")/slurm-shards.sh" 20 4 "$work/run")
until [[ -e $work/run/n20-0-of-4.journal ]] && (($(wc -l <"$work/run/n20-0-of-4.journal") > 1)); do sleep 0.05; done
scontrol requeue "${array}_0"
while [[ -n $(squeue --noheader --jobs "$merge") ]]; do sleep 1; done

cat "$work/run/n20-0-of-4.log"
grep -q 'resumed with' "$work/run/n20-0-of-4.log"
[[ $(cat "$work/run/n20-total.txt") == 39029188884 ]]
echo "the Slurm recipe survives a requeue"
