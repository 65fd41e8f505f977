"""Runs the built program as a user would, in a folder of its own."""

import contextlib
import os
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import h5py
import pytest

BUILD = Path(os.environ["CYCLOTOME_BUILD"])
# Launchers that share this folder can remove it under each other.
SESSIONS = tempfile.TemporaryDirectory()
# Open MPI keeps to this machine, and starts sooner for not looking for networks.
os.environ |= {
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_orte_tmpdir_base": SESSIONS.name,
    # An OpenCL driver that mpirun loads may take USR1 from it.
    "HWLOC_COMPONENTS": "-opencl",
}
# Sanitizers slow the kernels down as much as twentyfold.
PATIENCE = 8 if "ASAN_OPTIONS" in os.environ else 1


def wait_for(condition, pause=0.01):
    deadline = time.monotonic() + 180 * PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(pause)


def ranks_in(folder):
    """The ranks that are running in a test's folder."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            place, program = (process / "cwd").readlink(), (process / "exe").readlink()
            if (place, program.name) == (folder, "cyclotome"):
                found.append(int(process.name))
    return found


class Program:
    build = BUILD
    faults = str(BUILD / "tests/libfaults.so")
    inputs = Path(__file__).parent.parent / "inputs"

    def __init__(self, folder):
        self.folder = folder

    def command(self, *arguments, ranks=None, program=BUILD / "cyclotome"):
        launcher = ["mpirun", "--oversubscribe", "--bind-to", "none", "-n", str(ranks)]
        return [*(launcher if ranks else []), str(program), *map(str, arguments)]

    def __call__(self, *arguments, status=0, env=None, **how):
        done = subprocess.run(
            self.command(*arguments, **how),
            cwd=self.folder,
            env=os.environ | (env or {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=900 * PATIENCE,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done

    @contextlib.contextmanager
    def started(self, *arguments, env=None, **how):
        """A run in the background, of which nothing is left afterwards."""
        with subprocess.Popen(
            self.command(*arguments, **how),
            cwd=self.folder,
            env=os.environ | (env or {}),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as process:
            try:
                yield process
            finally:
                process.kill()
                while ranks := ranks_in(self.folder):
                    with contextlib.suppress(ProcessLookupError):
                        os.kill(ranks[0], signal.SIGKILL)

    def deck(self, body, output="out", job="mersenne"):
        (self.folder / "deck.yaml").write_text(f"job: {job}\noutput: {output}\n{body}\n")
        return "deck.yaml"

    def run(self, body, output="out", **how):
        self("run", self.deck(body, output), **how)
        return self.tables(output)

    def tables(self, output="out"):
        """Each table of the results, as a list of rows."""

        def values(column):
            return (column.asstr() if column.dtype.kind == "S" else column)[:].tolist()

        with h5py.File(self.folder / output / "results.h5") as file:
            return {
                name: [
                    dict(zip(group, row, strict=True))
                    for row in zip(*map(values, group.values()), strict=True)
                ]
                for name, group in file.items()
                if isinstance(group, h5py.Group)
            }

    def datasets(self, output="out"):
        """Every array of the results by its path, and the file's attributes."""
        found = {}

        def keep(name, item):
            if isinstance(item, h5py.Dataset) and item.shape:
                found[name] = item[:]

        with h5py.File(self.folder / output / "results.h5") as file:
            file.visititems(keep)
            return found | dict(file.attrs)


@pytest.fixture
def cyclotome(tmp_path):
    return Program(tmp_path)
