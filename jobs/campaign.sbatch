#!/usr/bin/env bash
# Requeues itself until the deck is done, after a crash too. It gives up on a bad deck or input,
# after three starts in a row that saved nothing new, or after ten in a row that failed.
#
#   sbatch jobs/campaign.sbatch DECK [--set key.path=value]...
#
#SBATCH --job-name=cyclotome
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-task=1
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --cpus-per-task=2
#SBATCH --time=4:00:00
#SBATCH --signal=B:USR1@120

# Slurm runs a copy of this script, but remembers where it came from.
submitted=$(squeue --noheader --jobs="$SLURM_JOB_ID" --format=%o)
jobs=$(dirname "${submitted%" $*"}")
# shellcheck source=jobs/launch.sh
source "$jobs/launch.sh" || exit 2

# A line for each start, written first in case its node dies: what was saved before it. A start that
# fails adds a line that says so.
history=cyclotome-$SLURM_JOB_ID.starts
saved_work() { echo "saved $(cyclotome status --json "$@" 2>/dev/null | grep saved_work)"; }
end() {
  echo "$2"
  rm -f "$history"
  exit "$1"
}
give_up_if_stuck() {
  if (($(grep '^saved' "$history" | tail -n 3 | grep -cxF "$1") == 3)); then
    end 1 "Giving up: three starts in a row have saved nothing new."
  elif (($(tail -n 20 "$history" | grep -cx failed) == 10)); then
    end 1 "Giving up: ten starts in a row have failed."
  fi
}

touch "$history"
before=$(saved_work "$@")
give_up_if_stuck "$before"
echo "$before" >>"$history"

launch_with_srun "$@"
status=$?
case $status in
0) end 0 "The campaign is done." ;;
1) echo failed >>"$history" ;;
2) end 2 "Giving up: the deck or its input needs mending." ;;
esac
give_up_if_stuck "$(saved_work "$@")"

# A cancelled job must stay so, and Slurm itself requeues one that it has preempted.
case $(squeue --noheader --jobs="$SLURM_JOB_ID" --states=all --format='%T %r') in
RUNNING* | *TimeLimit | '')
  echo "Requeueing after exit status $status."
  scontrol requeue "$SLURM_JOB_ID"
  ;;
esac
exit "$status"
