# Your cluster's modules, and where cyclotome is. Every script in this folder reads this file.
# shellcheck shell=bash disable=SC2154

# module load gcc cuda openmpi hdf5

# Unless it is on the path already: a build in this checkout, or the program installed with this file.
PATH=$PATH:$jobs/../build-cuda:$jobs/../build:$jobs/../../../bin

# How srun starts MPI. `srun --mpi=list` shows your cluster's choices.
export SLURM_MPI_TYPE=${SLURM_MPI_TYPE:-pmix}
