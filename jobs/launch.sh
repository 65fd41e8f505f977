# What the batch scripts share. They set `jobs` to this folder.
# shellcheck shell=bash disable=SC2154

launcher='' warned=''
pass_on_warning() {
  echo "The time warning has come."
  warned=yes
  [[ -z $launcher ]] || kill -USR1 "$launcher"
}
trap pass_on_warning USR1
# Slurm sends TERM to the ranks too, and the job must outlast their saving.
trap : TERM

# shellcheck source=jobs/environment.sh
source "$jobs/environment.sh"
# An OpenCL driver that mpirun loads may take USR1 from it, and the ranks would never hear.
export HWLOC_COMPONENTS=${HWLOC_COMPONENTS:--opencl}

# Runs a command and gives its status. A shell hears no signal while a command is in the foreground.
launch() {
  [[ -z $warned ]] || return 75
  "$@" &
  launcher=$!
  while kill -0 "$launcher" 2>/dev/null; do wait "$launcher"; done
  wait "$launcher"
}

# --kill-on-bad-exit would turn the ranks' common status, 75 or 2, into that of a kill. With --wait
# a dead rank still ends the rest.
launch_with_srun() {
  launch srun --cpus-per-task="${SLURM_CPUS_PER_TASK:-1}" --kill-on-bad-exit=0 --wait=30 \
    cyclotome run "$@"
}
