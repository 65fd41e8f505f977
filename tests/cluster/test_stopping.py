"""A run stops in time and says so, and `status` shows it."""

import json
import os
import signal
import time

import pytest
from conftest import ranks_in, wait_for

# The small one is factored at once, and the record prime never.
ENDLESS = "exponents: [11, 136279841]\ntrial_factor: {to_bits: 90}\ncheckpoint_seconds: 0.1"


def status(cyclotome, name="out"):
    return json.loads(cyclotome("status", name, "--json").stdout)


def has_a_factor(cyclotome):
    return (cyclotome.folder / "out/results.h5").exists() and cyclotome.tables()["factors"]


def assert_stopped(cyclotome, cause):
    assert not cyclotome.datasets()["complete"]
    report = status(cyclotome)
    assert (report["state"], report["cause"], report["complete"]) == ("stopped", cause, False)


def test_time_limit(cyclotome):
    deck = cyclotome.deck(ENDLESS + '\ntime_limit: "0:00:02"')
    done = cyclotome("run", deck, "--set", "checkpoint_seconds=600", ranks=2, status=75)
    assert "same command again" in done.stdout
    assert_stopped(cyclotome, "time_limit")
    assert has_a_factor(cyclotome)
    assert "incomplete" in cyclotome("export", "out").stderr


def test_slurms_end_time(cyclotome):
    end = {"SLURM_JOB_END_TIME": str(int(time.time()) + 3)}
    cyclotome("run", cyclotome.deck(ENDLESS + "\ntime_limit: 1000"), env=end, status=75)
    assert_stopped(cyclotome, "Slurm's time limit")


def test_a_kernel_that_cannot_be_stopped_is_left_behind(cyclotome):
    body = "setup: {insecure_secret: 5}\npolynomials: {random: {count: 2, length: 262144}}"
    deck = cyclotome.deck(body + "\ncell_size: 1\ntime_limit: 1", job="kzg")
    cyclotome("run", deck, ranks=2, status=75)
    assert cyclotome.datasets()["done"].tolist() == [0, 0]


def test_a_signal_that_a_library_took_still_stops_the_run(cyclotome):
    env = {"LD_PRELOAD": cyclotome.faults, "TAKE_SIGNAL": str(int(signal.SIGUSR1))}
    with cyclotome.started("run", cyclotome.deck(ENDLESS), env=env) as process:
        wait_for(lambda: has_a_factor(cyclotome))
        process.send_signal(signal.SIGUSR1)
        assert process.wait(timeout=60) == 75
    assert_stopped(cyclotome, "USR1")


@pytest.mark.parametrize(
    ("number", "cause", "ranks", "target"),
    [
        (signal.SIGUSR1, "USR1", 2, "launcher"),
        (signal.SIGUSR1, "USR1", 3, "last rank"),
        (signal.SIGINT, "Ctrl-C", None, "launcher"),
        (signal.SIGTERM, "TERM", None, "launcher"),
    ],
)
def test_signals(cyclotome, number, cause, ranks, target):
    with cyclotome.started("run", cyclotome.deck(ENDLESS), ranks=ranks) as process:
        wait_for(lambda: has_a_factor(cyclotome))
        os.kill(process.pid if target == "launcher" else max(ranks_in(cyclotome.folder)), number)
        assert process.wait() == 75
    assert_stopped(cyclotome, cause)


def test_status_of_a_live_run_and_of_a_killed_one(cyclotome):
    with cyclotome.started("run", cyclotome.deck(ENDLESS), ranks=2):
        wait_for(lambda: has_a_factor(cyclotome) and status(cyclotome)["per_second"], pause=0.1)
        live = status(cyclotome, "deck.yaml")
        assert (live["state"], live["job"], live["errors"]) == ("running", "mersenne", [])
        assert live["seconds_left"] > 0
        assert len(live["ranks"]) == 2
        text = cyclotome("status", "out").stdout
        assert all(part in text for part in ("running for", "candidates/s", "rank 1 on", "% busy"))
    assert status(cyclotome)["state"] == "killed"


def test_status_of_a_finished_run(cyclotome):
    cyclotome.run("exponents: [127]\ntest:")
    report = status(cyclotome)
    assert (report["state"], report["progress"], report["complete"]) == ("finished", 1, True)
    (cyclotome.folder / "out/status.json").write_text("{")
    assert status(cyclotome)["state"] == "finished"


def test_a_run_on_another_node_holds_its_folder_without_a_lock(cyclotome):
    cyclotome("run", cyclotome.deck(ENDLESS + "\ntime_limit: 0.1"), status=75)
    path = cyclotome.folder / "out/status.json"
    theirs = json.loads(path.read_text()) | {"state": "running", "host": "elsewhere"}

    def beat(written):
        path.with_suffix(".new").write_text(json.dumps(theirs | {"written": int(written)}))
        path.with_suffix(".new").rename(path)

    beat(time.time())
    with cyclotome.started("run", "deck.yaml") as process:
        wait_for(lambda: beat(time.time()) or process.poll() is not None)
        assert process.returncode == 2
        assert "another run is using out" in process.stdout.read()
    beat(time.time() - 1000)
    cyclotome("run", "deck.yaml", status=75)
