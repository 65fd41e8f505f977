"""Stopped runs in each released format, which every later version must open and finish."""

import json
import shutil
from pathlib import Path

import gmpy2
import pytest

FIXTURES = sorted(Path(__file__).parent.glob("format_*"))


def take_up(cyclotome, fixture, job):
    """Gives what the run held before it went on."""
    shutil.copytree(fixture / job, cyclotome.folder, dirs_exist_ok=True)
    assert "incomplete" in cyclotome("verify", "out").stdout
    assert not json.loads(cyclotome("export", "out", "--format", "json").stdout)["complete"]
    return cyclotome.datasets()


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.name)
def test_mersenne_goes_on_from_its_checkpoints(cyclotome, fixture):
    before = take_up(cyclotome, fixture, "mersenne")
    assert len(list(cyclotome.folder.glob("out/checkpoints/*.h5"))) == 3
    assert not cyclotome("run", "deck.yaml").stderr
    tables = cyclotome.tables()
    assert before["factors/factor"].tolist() == [b"23"]
    assert {"23", "34919201"} <= {row["factor"] for row in tables["factors"]}
    lucas, prp = tables["tests"]
    # The shift is random, so only the checkpoint can have given this one.
    assert (lucas["status"], lucas["shift"]) == ("prime", int((fixture / "shift.txt").read_text()))
    modulus = 2 ** prp["exponent"] - 1
    assert prp["res64"] == gmpy2.powmod(3, modulus - 1, modulus) % 2**64
    assert prp["proof_power"] == 2


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.name)
def test_rows_keep_their_parts(cyclotome, fixture):
    before = take_up(cyclotome, fixture, "ntt")
    (cyclotome.folder / "rows.txt").write_text("1 2 3 4\n1 0 0 0\n")
    cyclotome("run", "deck.yaml")
    after = cyclotome.datasets()
    assert after["values"].tolist() == [[[10], [6], [15], [7]], [[1]] * 4]
    assert after["extents/part"][0] == before["extents/part"][0]
