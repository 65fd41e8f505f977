#!/usr/bin/env bash
# Many nodes with a GPU to each task, through mpirun. If time runs out, submit it again to go on.
#
#   sbatch jobs/many_nodes_mpirun.sbatch DECK [--set key.path=value]...
#
#SBATCH --job-name=cyclotome
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-task=1
#SBATCH --cpus-per-task=2
#SBATCH --time=4:00:00
#SBATCH --signal=B:USR1@120

# Slurm runs a copy of this script, but remembers where it came from.
submitted=$(squeue --noheader --jobs="$SLURM_JOB_ID" --format=%o)
jobs=$(dirname "${submitted%" $*"}")
# shellcheck source=jobs/launch.sh
source "$jobs/launch.sh" || exit 2

launch mpirun -n "$SLURM_NTASKS" --bind-to none cyclotome run "$@"
