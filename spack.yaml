# What cyclotome needs on a cluster:  spack env activate . && spack install
# Set cuda_arch for your cards (80 for A100, 90 for H100), and list the cluster's own MPI as an
# external package, so that it works with its Slurm and its network.
spack:
  specs:
    - kokkos@4.7.01:+cuda+wrapper~shared cuda_arch=90 cxxstd=20
    - mpi
    - hdf5@1.10.7:~mpi
    - gmp
    - primesieve
    - yaml-cpp
    - cli11
    - "fmt@9:"
    - spdlog
    - nlohmann-json
    - openssl
    - libdeflate
    - "cmake@4.4:"
    - ninja
    - pkgconfig
  concretizer:
    unify: true
  view: true
