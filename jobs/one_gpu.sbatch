#!/usr/bin/env bash
# One GPU. If time runs out, submit it again to go on.
#
#   sbatch jobs/one_gpu.sbatch DECK [--set key.path=value]...
#
#SBATCH --job-name=cyclotome
#SBATCH --ntasks=1
#SBATCH --gpus=1
#SBATCH --cpus-per-task=2
#SBATCH --time=4:00:00
#SBATCH --signal=B:USR1@120

# Slurm runs a copy of this script, but remembers where it came from.
submitted=$(squeue --noheader --jobs="$SLURM_JOB_ID" --format=%o)
jobs=$(dirname "${submitted%" $*"}")
# shellcheck source=jobs/launch.sh
source "$jobs/launch.sh" || exit 2

launch cyclotome run "$@"
