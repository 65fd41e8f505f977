"""The bridge, beside a stand-in for AutoPrimeNet that is only files."""

import itertools
import json
import shutil

import pytest
from conftest import wait_for
from gimps_formats import ID

KEPT = "# a note\r\nECM2=1,2,1277,-1,5,5,1\r\n"
NEW = "Test=607\r\n"


@pytest.fixture
def folder(cyclotome):
    """AutoPrimeNet's folder, after a run. It has since given one line an id, and added another."""
    folder = cyclotome.folder / "apn"
    folder.mkdir()
    work = folder / "worktodo-0.txt"
    work.write_bytes(f"PRP=1,2,521,-1\r\n{KEPT}Factor=1277,1,20\r\n".encode())
    cyclotome("run", cyclotome.deck("exponents: {worktodo: apn/worktodo-0.txt}"))
    work.write_bytes(f"PRP={ID},1,2,521,-1\r\n{KEPT}Factor=1277,1,20\r\n{NEW}".encode())
    (folder / "results-0.txt").write_text("an older line")
    return folder


def take_proofs(folder):
    proofs = {path.name: path.read_bytes() for path in folder.glob("proof/*.proof")}
    for name in proofs:
        (folder / "proof" / name).unlink()
    return list(proofs.items())


def assert_delivered(cyclotome, folder, proofs):
    lines = cyclotome("export", "out", "--format", "gimps").stdout
    assert (folder / "results-0.txt").read_text() == "an older line\n" + lines
    assert (folder / "worktodo-0.txt").read_bytes() == (KEPT + NEW).encode()
    assert proofs == [("521-1.proof", (cyclotome.folder / "out/proof/521-1.proof").read_bytes())]
    assert not list(folder.glob("*.lck"))


def test_everything_arrives_once_across_a_kill_at_any_step(cyclotome, folder):
    places = [folder, cyclotome.folder / "out"]
    for place in places:
        shutil.copytree(place, f"{place}.before")
    for step in itertools.count(1):
        for place in places:
            shutil.rmtree(place)
            shutil.copytree(f"{place}.before", place)
        fault = {"LD_PRELOAD": cyclotome.faults, "KILL_AT_STEP": str(step)}
        with cyclotome.started("primenet", "deck.yaml", env=fault) as process:
            status = process.wait()
        proofs = take_proofs(folder)
        cyclotome("primenet", "deck.yaml", "--lock-timeout", 0)
        assert_delivered(cyclotome, folder, proofs + take_proofs(folder))
        if status == 0:
            break
        assert status == -9
    assert step > 15


def test_only_a_line_that_was_sent_counts_as_handed_over(cyclotome, folder):
    assert "2 line(s) are not sent" in cyclotome("primenet", "deck.yaml").stdout
    _, sent, skipped = (folder / "results-0.txt").read_text().splitlines()
    (folder / "results_sent-0.txt").write_text(sent + "\n")
    (folder / "results-0.txt").unlink()
    cyclotome("primenet", "deck.yaml")
    assert not (folder / "results-0.txt").exists()
    assert json.loads(cyclotome("status", "out", "--json").stdout)["new_result_lines"] == 1
    assert cyclotome("export", "out", "--format", "gimps", "--new").stdout == skipped + "\n"


def test_another_programs_lock_is_waited_for_and_never_broken(cyclotome, folder):
    lock, work = folder / "worktodo-0.txt.lck", folder / "worktodo-0.txt"
    lock.touch()
    before = work.read_bytes()
    done = cyclotome("primenet", "deck.yaml", "--lock-timeout", 0.1, status=1)
    assert "apn/worktodo-0.txt.lck is still there" in done.stderr
    assert (lock.exists(), work.read_bytes()) == (True, before)
    with cyclotome.started("primenet", "deck.yaml", "--every", 0.05):
        lock.unlink()
        wait_for(lambda: work.read_bytes() != before)
    cyclotome("primenet", "deck.yaml")
    assert_delivered(cyclotome, folder, take_proofs(folder))


def test_a_damaged_proof_is_not_delivered_and_its_line_stays(cyclotome, folder):
    proof = cyclotome.folder / "out/proof/521-1.proof"
    proof.write_bytes(proof.read_bytes()[:-1] + b"?")
    assert "differs from its MD5" in cyclotome("primenet", "deck.yaml", status=1).stderr
    assert take_proofs(folder) == []
    assert "521" in (folder / "worktodo-0.txt").read_text()
