"""However a run is killed, running it again ends with an uninterrupted run's results."""

import itertools
import random
import subprocess
import time

import pytest
from conftest import wait_for

SECRET = "setup: {insecure_secret: 1927409816240961209460912649124, custom: true}\n"
# Each takes about a second.
DECKS = {
    "mersenne": "exponents: [11, 67, 1277, 9941, 10007, 19937]\ntrial_factor: {to_bits: 42}\n"
    "pm1: {b1: 2000, b2: 50000}\ntest: {proof_power: 4}",
    "kzg": SECRET + "polynomials: {random: {count: 200, length: 16, seed: 1}}\ncell_size: 4",
    "ntt": "field: bls12_381_g1\noperation: inverse\ninput: {random: {count: 300, length: 8}}",
    "modexp": "input: {random: {count: 2000, bits: 1024, seed: 1}}",
}
TINY = {
    "mersenne": "exponents: [11, 12007]\ntrial_factor: {to_bits: 5}\ntest: {proof_power: 1}",
    "modexp": "input: {random: {count: 3}}",
}
OF_THE_RUN = ("ranks/", "parts/", "extents/")
OF_THE_MOMENT = ("seconds", "timestamp", "shift")


def outcome(cyclotome, output):
    """All that should not depend on how the run went: its results, and what files it leaves."""
    assert "the run is complete" in cyclotome("verify", output).stdout
    found = cyclotome.datasets(output)
    folder = cyclotome.folder / output
    # A kill just after the last save may leave the status half written, or a spent checkpoint.
    harmless = {*folder.glob("status.*"), *folder.glob("checkpoints/*.h5")}
    files = {str(path.relative_to(folder)) for path in {*folder.rglob("*.*")} - harmless}
    files -= {name.decode() for name in found.get("parts/file", [])}
    proofs = {path.name: path.read_bytes() for path in folder.glob("proof/*.proof")}
    return (
        files,
        proofs,
        {
            name: value.tobytes() if hasattr(value, "tobytes") else value
            for name, value in found.items()
            if not name.startswith(OF_THE_RUN) and not name.endswith(OF_THE_MOMENT)
        },
    )


@pytest.mark.parametrize("job", TINY)
def test_a_kill_at_each_step_of_saving(cyclotome, job):
    deck = cyclotome.deck(TINY[job], job=job)
    cyclotome("run", deck)
    expected = outcome(cyclotome, "out")
    for step in itertools.count(1):
        arguments = ("run", deck, "--set", f"output=out{step}")
        fault = {"LD_PRELOAD": cyclotome.faults, "KILL_AT_STEP": str(step)}
        with cyclotome.started(*arguments, env=fault) as process:
            if process.wait() == 0:
                break
        assert process.returncode == -9
        cyclotome(*arguments)
        assert outcome(cyclotome, f"out{step}") == expected
    assert step > 15


def kill_at_random(cyclotome, job, kills):
    draw = random.Random(f"{job} {kills}")
    deck = cyclotome.deck(DECKS[job] + "\ncheckpoint_seconds: 0.05", job=job)
    start = time.monotonic()
    cyclotome("run", deck)
    length = time.monotonic() - start
    expected = outcome(cyclotome, "out")
    for attempt in itertools.count():
        arguments = ("run", deck, "--set", f"output=out{attempt}")
        while kills > 0:
            with cyclotome.started(*arguments, ranks=draw.choice([None, 2, 3])) as process:
                wait_for(lambda: process.stdout.readline() or process.poll() is not None)
                try:
                    assert process.wait(timeout=draw.uniform(0, length / 2)) == 0
                    break
                except subprocess.TimeoutExpired:
                    kills -= 1
        cyclotome(*arguments, ranks=draw.choice([None, 2]))
        assert outcome(cyclotome, f"out{attempt}") == expected
        if kills == 0:
            return


@pytest.mark.parametrize("job", DECKS)
def test_a_few_kills_at_random_instants(cyclotome, job):
    kill_at_random(cyclotome, job, 5)


@pytest.mark.long
@pytest.mark.parametrize("job", DECKS)
def test_many_kills_at_random_instants(cyclotome, job):
    kill_at_random(cyclotome, job, 50)


@pytest.mark.long
@pytest.mark.parametrize("job", DECKS)
def test_64_ranks_give_the_same_results(cyclotome, job):
    deck = cyclotome.deck(DECKS[job], job=job)
    cyclotome("run", deck)
    cyclotome("run", deck, "--set", "output=many", ranks=64)
    assert outcome(cyclotome, "many") == outcome(cyclotome, "out")
