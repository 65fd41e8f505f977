"""Ranks share the work, agree on its results, and end together."""

import os
import signal
import subprocess
from pathlib import Path

import h5py
import pytest
from conftest import wait_for

MIXED = "exponents: {from: 2, to: 3000}\ntrial_factor: {to_bits: 33}\ntest: {method: prp}"


def findings(tables):
    tests = [row | {"seconds": None} for row in tables["tests"]]
    return tables["exponents"], tables["factors"], tests


def test_results_are_the_same_for_any_rank_count(cyclotome):
    alone = findings(cyclotome.run(MIXED))
    for ranks in (2, 5):
        assert findings(cyclotome.run(MIXED, f"out{ranks}", ranks=ranks)) == alone


def test_more_ranks_than_work(cyclotome):
    done = cyclotome("run", cyclotome.deck("exponents: [127]\ntest: {proof_power: 0}"), ranks=4)
    tables = cyclotome.tables()
    assert [row["status"] for row in tables["exponents"]] == ["probable_prime"]
    assert sum(row["units"] for row in tables["ranks"]) == 1
    for rank, row in enumerate(tables["ranks"]):
        assert f"rank {rank} on {row['host']}, {row['device']}" in done.stdout


def test_one_level_of_one_exponent_spreads_over_all_ranks(cyclotome):
    on_gpu = "Cuda" in cyclotome("--version").stdout
    bits = 69 if on_gpu else 60
    body = f"exponents: [136279841]\ntrial_factor: {{from_bits: {bits - 1}, to_bits: {bits}}}"
    tables = cyclotome.run(body, ranks=3)
    assert all(row["units"] > 0 for row in tables["ranks"])
    assert tables["exponents"][0]["to_bits"] == bits


@pytest.mark.parametrize("victim", [0, 2])
def test_a_failing_device_is_named_and_the_others_save(cyclotome, victim):
    done = cyclotome("fail", victim, ranks=3, status=1, program=cyclotome.build / "tests/toy_job")
    assert f"rank {victim} on node7, GPU-1: the device broke" in done.stderr
    assert "failed after" in done.stdout.split("saved some")[-1]
    assert "2 units done" in done.stdout
    with h5py.File(cyclotome.folder / "out/checkpoints/toy.h5") as file:
        assert file["answer"][:].tolist() == [42]


def test_a_killed_rank_ends_the_run_and_the_next_resumes_it(cyclotome):
    body = "exponents: {from: 9000, to: 11000}\ntrial_factor: {to_bits: 36}\n"
    body += "test: {proof_power: 0}\n"
    deck = cyclotome.deck(body + "checkpoint_seconds: 0.05")
    results = cyclotome.folder / "out/results.h5"
    command = cyclotome.command("run", deck, ranks=2)
    with subprocess.Popen(command, cwd=cyclotome.folder, stdin=subprocess.DEVNULL) as launcher:
        wait_for(lambda: results.exists() and cyclotome.tables()["tests"])
        ranks = Path(f"/proc/{launcher.pid}/task/{launcher.pid}/children").read_text().split()
        os.kill(int(ranks[-1]), signal.SIGKILL)
        assert launcher.wait(timeout=120) != 0
    with h5py.File(results) as file:
        assert not file.attrs["complete"]
    before = cyclotome.tables()["tests"]

    resumed = cyclotome.run(body, ranks=3)
    assert all(row in resumed["tests"] for row in before)  # with their times, so not redone
    assert findings(resumed) == findings(cyclotome.run(body, "whole", ranks=2))


def test_a_second_run_in_one_folder_is_refused(cyclotome):
    deck = cyclotome.deck("exponents: [136279841]\ntrial_factor: {to_bits: 90}")
    command = cyclotome.command("run", deck)
    with subprocess.Popen(command, cwd=cyclotome.folder, stdout=subprocess.PIPE) as first:
        try:
            assert b"rank 0" in first.stdout.readline()
            assert "another run is using out" in cyclotome("run", deck, status=2).stderr
        finally:
            first.kill()
