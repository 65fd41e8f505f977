# Shared by the scripts beside it and by CI: packages, the choice of Kokkos, and the build.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build preset=default
cores=$(env -u OMP_NUM_THREADS nproc)
# Open MPI refuses root, which is the only user in many containers.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1

# Installs those of the given Debian packages that are missing. Elsewhere CMake names what is.
install_packages() {
  command -v apt-get >/dev/null || return 0
  local package missing=() as_root=()
  for package; do
    dpkg-query -W -f='${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}" >&2
  if ! "${as_root[@]}" apt-get update -qq ||
    ! "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null; then
    echo "They could not be installed. Going on, in case modules provide them." >&2
  fi
}

# The flag that gives clang the standard library of g++, which need not be the system's.
gcc_for_clang() { echo "--gcc-install-dir=$(dirname "$(g++ -print-libgcc-file-name)")"; }

count_gpus() {
  if [[ -v CUDA_VISIBLE_DEVICES ]]; then
    tr , '\n' <<<"$CUDA_VISIBLE_DEVICES" | grep -c '^[0-9GM]' || true
  else
    nvidia-smi -L 2>/dev/null | grep -c '^GPU' || true
  fi
}

has_cuda() { grep -qsx '#define KOKKOS_ENABLE_CUDA' "$1"/include/{,kokkos/}KokkosCore_config.h; }

# Prints the prefix of a Kokkos with CUDA, if there is one.
find_cuda_kokkos() {
  local prefix prefixes
  IFS=: read -ra prefixes <<<"${Kokkos_ROOT:-}:${KOKKOS_ROOT:-}:${CMAKE_PREFIX_PATH:-}"
  for prefix in "${prefixes[@]}" ~/.local /usr/local /opt/kokkos*; do
    if [[ -n $prefix ]] && has_cuda "$prefix"; then
      echo "$prefix"
      return
    fi
  done
}

# Configures `build` for this machine with the given CMake options, and sets `ranks` to fill it.
configure() {
  install_packages ninja-build pkg-config libtrilinos-kokkos-dev libopenmpi-dev \
    openmpi-bin libhdf5-dev libyaml-cpp-dev libgmp-dev libprimesieve-dev libcli11-dev libfmt-dev \
    libspdlog-dev nlohmann-json3-dev libssl-dev libdeflate-dev

  local gpus cuda_kokkos kokkos=${Kokkos_ROOT:-} stamp=$build/kokkos.stamp fresh=()
  gpus=$(count_gpus)
  cuda_kokkos=$(find_cuda_kokkos)
  # shellcheck disable=SC2034
  if ((gpus > 0)) && [[ -n $cuda_kokkos ]]; then
    echo "Using $gpus GPU(s), with the Kokkos in $cuda_kokkos." >&2
    kokkos=$cuda_kokkos ranks=$gpus
  else
    if ((gpus > 0)); then
      echo "This machine has a GPU but no Kokkos with CUDA was found, so the CPU is used instead." >&2
      echo "To get one, load your cluster's kokkos module or run 'spack install kokkos +cuda'," >&2
      echo "then set Kokkos_ROOT to its prefix. See docs/building.md." >&2
    fi
    if [[ -n $cuda_kokkos && ( -z $kokkos || $kokkos == "$cuda_kokkos" ) ]]; then kokkos=/usr; fi
    ranks=$cores
    export OMP_NUM_THREADS=${OMP_NUM_THREADS:-1}
  fi

  # CMake would keep the Kokkos that it found first.
  [[ -f $stamp && $(<"$stamp") == "$kokkos" ]] || fresh=(--fresh)
  Kokkos_ROOT=$kokkos cmake -S "$root" --preset "$preset" --log-level=WARNING "${fresh[@]}" "$@" >/dev/null
  echo "$kokkos" >"$stamp"
}
