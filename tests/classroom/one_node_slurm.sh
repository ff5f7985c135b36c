#!/bin/sh
# one_node_slurm.sh FOLDER COMMAND...: runs COMMAND beside a Slurm cluster of one node. Needs root.
# The cluster has its own network, with only loopback, and its own process tree, which ends with it.
set -eu
PATH=$PATH:/usr/sbin:/sbin
if [ $$ != 1 ]; then
  exec unshare --net --uts --pid --fork --kill-child --mount-proc "$0" "$@"
fi

folder=$1
shift
mkdir -p "$folder/state" "$folder/spool"
hostname localhost
ip link set lo up
ip addr add 127.0.0.2/8 dev lo # the resolver ignores a machine that has only 127.0.0.1

export SLURM_CONF="$folder/slurm.conf"
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$folder/munge.socket
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
SlurmctldLogFile=$folder/slurmctld.log
SlurmdLogFile=$folder/slurmd.log
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=localhost Default=YES State=UP
END

wait_until() {
  for _ in $(seq 600); do
    if "$@" >/dev/null 2>&1; then return; fi
    sleep 0.1
  done
  tail "$folder"/*.log
  echo "Slurm did not start: $*"
  exit 99
}
node_is_idle() { [ "$(sinfo --noheader --format=%t)" = idle ]; }

mungekey --create --keyfile="$folder/munge.key"
munged --foreground --force --key-file="$folder/munge.key" --socket="$folder/munge.socket" \
  --pid-file="$folder/munge.pid" --seed-file="$folder/munge.seed" >"$folder/munge.log" 2>&1 &
wait_until munge --no-input --socket="$folder/munge.socket"
slurmctld -D >/dev/null 2>&1 &
slurmd -D -N localhost >/dev/null 2>&1 &
wait_until node_is_idle
"$@"
