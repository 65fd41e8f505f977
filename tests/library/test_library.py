"""The manual's example, built as another project would, with no MPI or HDF5 to be found."""

import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent.parent
PAGE = (ROOT / "docs/library.md").read_text()


def block(language):
    return re.search(f"```{language}\n(.*?)```", PAGE, re.S)[1]


def call(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def configure(cyclotome, finding):
    """Gives the build folder."""
    folder = cyclotome.folder
    (folder / "example.cpp").write_text(block("cpp"))
    lists = block("cmake").replace("find_package(cyclotome REQUIRED)", finding)
    (folder / "CMakeLists.txt").write_text(lists)
    cache = (cyclotome.build / "CMakeCache.txt").read_text()
    shared = "Kokkos_DIR|CMAKE_CXX_COMPILER|CMAKE_CXX_FLAGS|CMAKE_PREFIX_PATH"
    options = ["-D" + line for line in re.findall(f"^(?:{shared}):.*", cache, re.M)]
    options += [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("MPI", "HDF5")]
    options += [f"-Dcyclotome_ROOT={folder / 'prefix'}"]
    call("cmake", "-S", folder, "-B", folder / "build", "-G", "Ninja", *options)
    return folder / "build"


def check_output(build):
    call("cmake", "--build", build, "--parallel", str(os.cpu_count()))
    assert call(build / "example") == block("text")
    assert not re.search("mpi|hdf5|yaml", call("ldd", build / "example"))


def test_from_an_installation(cyclotome):
    call("cmake", "--install", cyclotome.build, "--prefix", cyclotome.folder / "prefix")
    check_output(configure(cyclotome, "find_package(cyclotome REQUIRED)"))


def test_as_a_subdirectory_it_builds_only_the_library(cyclotome):
    build = configure(cyclotome, f'add_subdirectory("{ROOT}" cyclotome)')
    commands = call("ninja", "-C", build, "-t", "commands")
    assert "src/ntt/plan.cpp" in commands
    assert "libcyclotome_library.a" in commands.splitlines()[-1]
    assert "src/store" not in commands


@pytest.mark.long
def test_fetched_and_built(cyclotome):
    finding = f"""include(FetchContent)
        FetchContent_Declare(cyclotome SOURCE_DIR "{ROOT}")
        FetchContent_MakeAvailable(cyclotome)"""
    check_output(configure(cyclotome, finding))
