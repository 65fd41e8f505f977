"""Runs the built program as a user would, in a folder of its own."""

import os
import subprocess
from pathlib import Path

import h5py
import pytest

BUILD = Path(os.environ["CYCLOTOME_BUILD"])


class Program:
    build = BUILD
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
            timeout=900,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done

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


@pytest.fixture
def cyclotome(tmp_path):
    return Program(tmp_path)
