#!/bin/sh
# An sbatch whose job array is cancelled after its first task, and which then reports success.
while [ "$1" != task.sh ]; do shift; done
SLURM_ARRAY_TASK_ID=0 SLURM_CPUS_ON_NODE=1 sh "$@" >task-0.log 2>&1
