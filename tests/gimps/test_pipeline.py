"""Decks that go through P-1 and proofs, are stopped, and are changed."""

import contextlib
import itertools
import re
import shutil
import signal
from pathlib import Path

import gmpy2
import h5py
import pytest
from conftest import wait_for
from gimps_formats import claims, proven_residue, result_lines

PROOF_DECK = "exponents: [30011]\ntest: {proof_power: 4}\ncheckpoint_seconds: 0.02"


def files_in(cyclotome, pattern, output="out"):
    return sorted((cyclotome.folder / output).glob(pattern))


def stop_when(cyclotome, condition, pause=0.002, **how):
    with cyclotome.started("run", "deck.yaml", **how) as process:
        wait_for(lambda: condition() or process.poll() is not None, pause)
        process.send_signal(signal.SIGUSR1)
        assert process.wait() == 75, process.stdout.read()


def fermat(p):
    return gmpy2.powmod(3, gmpy2.mpz(2) ** p, gmpy2.mpz(2) ** p - 1)


def test_a_long_second_stage_is_stopped_and_resumed(cyclotome):
    def covered():
        for path in files_in(cyclotome, "checkpoints/*.h5"):
            with contextlib.suppress(OSError, KeyError), h5py.File(path, locking=False) as file:
                return file["integer.second.covered"][0]
        return 0

    cyclotome.deck("exponents: [250013]\npm1: {b1: 10000, b2: 2e6}\ncheckpoint_seconds: 0.1")
    for prime in (100_000, 400_000):
        stop_when(cyclotome, lambda prime=prime: covered() > prime, pause=0.1)
    cyclotome("run", "deck.yaml", "--set", "pm1.memory=20MB")
    assert cyclotome.tables()["factors"] == [
        {"exponent": 250013, "factor": "30586418411057", "method": "pm1"}
    ]


def test_large_gcds_are_steps_of_their_own(cyclotome):
    tables = cyclotome.run("exponents: [1316971, 1879663, 1000003]\npm1: {b1: 30, b2: 300}")
    found = {row["exponent"]: int(row["factor"]) for row in tables["factors"]}
    assert (found[1316971], found[1879663]) == (2201975513, 17657554223)
    assert [(row["exponent"], row["b2"]) for row in tables["pm1"]][1:] == [
        (1316971, 30),
        (1879663, 300),
    ]
    assert (tables["pending"], files_in(cyclotome, "residues")) == ([], [])


def test_a_kill_around_a_gcd_changes_no_result(cyclotome):
    def outcome(output):
        return claims(cyclotome, "factors", "b1", output=output)

    cyclotome.run("exponents: [1000151]\npm1: {b1: 3, b2: 3}")
    expected = outcome("out")
    assert "2000303" in expected[0][0]
    for step in itertools.count(1):
        arguments = ("run", "deck.yaml", "--set", f"output=out{step}")
        fault = {"LD_PRELOAD": cyclotome.faults, "KILL_AT_STEP": str(step)}
        with cyclotome.started(*arguments, env=fault) as process:
            if process.wait() == 0:
                break
        cyclotome(*arguments)
        assert outcome(f"out{step}") == expected
    assert step > 10


def test_a_stopped_test_keeps_its_proof(cyclotome):
    cyclotome.deck(PROOF_DECK)
    for count, ranks in ((3, None), (9, 2)):
        stop_when(
            cyclotome, lambda n=count: len(files_in(cyclotome, "residues/*/*")) >= n, ranks=ranks
        )
        assert result_lines(cyclotome) == []
    first = files_in(cyclotome, "residues/*/1876")[0]
    written = first.stat().st_mtime_ns
    stop_when(cyclotome, lambda: len(files_in(cyclotome, "residues/*/*")) >= 12)
    assert first.stat().st_mtime_ns == written
    cyclotome("run", "deck.yaml")
    assert proven_residue(cyclotome.folder / "out/proof/30011-4.proof") == fermat(30011)
    assert files_in(cyclotome, "residues") == files_in(cyclotome, "checkpoints") == []


@pytest.mark.parametrize(("lost", "power"), [("1876", 3), ("3752", 2), ("15006", 0)])
def test_a_lost_residue_lowers_the_power_and_keeps_the_result(cyclotome, lost, power):
    cyclotome.deck(PROOF_DECK)
    stop_when(cyclotome, lambda: files_in(cyclotome, "residues/*/16882"))
    (residue,) = files_in(cyclotome, f"residues/*/{lost}")
    if power == 3:
        residue.unlink()
    else:
        residue.write_bytes(residue.read_bytes()[::-1])
        assert f"{lost} is damaged" in cyclotome("verify", "out", status=1).stderr
    assert lost in cyclotome("run", "deck.yaml").stderr
    (test,) = cyclotome.tables()["tests"]
    assert (test["status"], test["proof_power"]) == ("composite", power)
    assert claims(cyclotome, "status") == [("C",)]
    assert [path.name for path in files_in(cyclotome, "proof/*")] == [
        f"30011-{power}.proof"
    ] * bool(power)


def test_residues_that_cannot_be_written_cost_only_the_proof(cyclotome):
    (cyclotome.folder / "out/residues").mkdir(parents=True)
    (cyclotome.folder / "out/residues/521-1").symlink_to("absent/folder")
    done = cyclotome("run", cyclotome.deck("exponents: [521]\ntest:"))
    assert "cannot save" in done.stderr
    assert claims(cyclotome, "status", "proof") == [("P", None)]


def test_long_steps_start_first(cyclotome):
    lines = "Test=9689\nFactor=48205429,50,51\nTest=21701\nTest=19937\n"
    (cyclotome.folder / "worktodo.txt").write_text(lines)
    log = cyclotome("run", cyclotome.deck("exponents: {worktodo: worktodo.txt}")).stdout
    assert re.findall(r"M(\d+) (?:is prime|has the)", log)[:2] == ["21701", "19937"]


def test_verify_judges_proofs_and_folders(cyclotome):
    cyclotome.run("exponents: [10007]\ntest:")
    proof = cyclotome.folder / "out/proof/10007-3.proof"
    assert "composite: res64 81FDA3E5F3D030EF" in cyclotome("verify", proof).stdout
    cyclotome("verify", "out")
    flipped = bytearray(proof.read_bytes())
    flipped[3000] ^= 1
    proof.write_bytes(flipped)
    assert "does not hold" in cyclotome("verify", proof, status=1).stderr
    assert "has been altered" in cyclotome("verify", "out", status=1).stderr
    proof.write_bytes(flipped[:-1])
    assert "calls for 5058" in cyclotome("verify", proof, status=1).stderr
    proof.unlink()
    assert "is missing" in cyclotome("verify", "out", status=1).stderr
    cyclotome("verify", proof, status=2)


def test_ranks_share_the_disk_limit(cyclotome):
    body = "exponents: [19937, 21701, 23209]\ntest: {proof_power: 5}\ndisk_limit: 850kB"
    alone = [row["proof_power"] for row in cyclotome.run(body, "alone")["tests"]]
    shared = [row["proof_power"] for row in cyclotome.run(body, "shared", ranks=3)["tests"]]
    assert alone == [5, 5, 5]
    assert all(0 < power < 5 for power in shared)


def test_check_prints_a_plan_that_fits_the_disk(cyclotome):
    plan = cyclotome("check", cyclotome.deck("exponents: [140000041]\ndisk_limit: 5GB")).stdout
    bits, chance = re.search(
        r"trial factoring to (\d+) bits: about .*, (.*)% chance", plan
    ).groups()
    assert 70 <= int(bits) <= 80
    assert 55 < float(chance) < 70
    b1, chance = re.search(r"B1 = (\d+) and B2 = \d+: about .*, (.*)% chance", plan).groups()
    assert 1e5 <= int(b1) <= 3e6
    assert 2 < float(chance) < 6
    assert re.search(r"a proof of power [1-7],", plan)


def test_a_bit_level_is_resumed_where_it_stopped(cyclotome):
    cyclotome.deck("exponents: [140000041]\ntrial_factor: {from_bits: 76, to_bits: 77}")
    reached = [2**76 // (2 * 140000041)]
    for ranks in (None, 2):
        limits = ("--set", "time_limit=2.5", "--set", "checkpoint_seconds=0.2")
        cyclotome("run", "deck.yaml", *limits, ranks=ranks, status=75)
        first = cyclotome.tables()["k_ranges"][0]
        assert int(first["first_k"]) == reached[0] + 1
        assert int(first["last_k"]) > reached[-1]
        reached.append(int(first["last_k"]))
    assert result_lines(cyclotome) == []


def test_more_work_is_added_and_nothing_is_dropped(cyclotome):
    cyclotome.run("exponents: [11, 1277, 4621]\ntrial_factor: {to_bits: 20}")
    cyclotome.run("exponents: [127, 1277]\ntrial_factor: {to_bits: 30}\ntest:")
    tests = cyclotome.tables()["tests"]
    cyclotome.run("exponents: [4621]\npm1: {b1: 100, b2: 100}")
    body = "exponents: [11, 1277, 4621]\npm1: {b1: 1000, b2: 3000}\ntest: {transform: ntt}"
    tables = cyclotome.run(body)
    assert [(row["status"], row["to_bits"], row["b2"]) for row in tables["exponents"]] == [
        ("factored", 5, 0),
        ("probable_prime", 30, 0),
        ("composite", 30, 3000),
        ("factored", 20, 3000),
    ]
    assert (tables["tests"], len(tables["pm1"])) == (tests, 3)
    assert "nothing to do" in cyclotome("run", "deck.yaml", "--set", "pm1.b2=2000").stdout
    refusal = cyclotome("run", "deck.yaml", "--set", "test.iterations=9", status=2).stderr
    assert "iterations of M1277's test was 1277 and is now 9" in refusal


def test_automatic_depths_are_fixed_at_the_first_start(cyclotome):
    def plan(output, memory):
        overrides = ("--set", f"output={output}", "--set", f"pm1.memory={memory}")
        return re.search(r"B1 = \d+ and B2 = \d+", cyclotome("check", deck, *overrides).stdout)[0]

    deck = cyclotome.deck("exponents: [20000003]\npm1: {memory: 1MB}")
    cyclotome("run", deck, "--set", "time_limit=0.5", status=75)
    assert plan("out", "50GB") == plan("fresh", "1MB") != plan("fresh", "50GB")


def test_results_from_before_there_were_result_lines(cyclotome):
    (cyclotome.folder / "out").mkdir()
    old = Path(__file__).with_name("results_without_reports.h5")
    shutil.copy(old, cyclotome.folder / "out/results.h5")
    assert "67,composite,1,20,,prp,67," in cyclotome("export", "out").stdout
    before = result_lines(cyclotome)
    assert [line["status"] for line in before] == ["F", "NF", "C", "NF", "P", "NF", "C"]
    deck = cyclotome.deck("exponents: [11, 67, 127, 1277]\ntrial_factor: {to_bits: 20}\ntest:")
    assert "nothing to do" in cyclotome("run", deck).stdout
    cyclotome("run", deck, "--set", "trial_factor.to_bits=28")
    after = result_lines(cyclotome)
    assert all(line in after for line in before)
    assert [line["factors"] for line in after if line["status"] == "F"] == [["23"], ["193707721"]]


def test_a_convoy_is_stopped_and_its_members_go_on_in_other_company(cyclotome):
    exponents = [73751, 73757, 86243, 400009]
    cyclotome.deck(f"exponents: {exponents}\ntest: {{iterations: 3000}}\nat_once: 4")
    status = cyclotome.folder / "out/status.json"
    stop_when(cyclotome, lambda: status.exists() and "M400009 and 3 more" in status.read_text())
    assert len(files_in(cyclotome, "checkpoints/test-*.h5")) == 4
    assert not cyclotome("run", "deck.yaml", "--set", "at_once=2", ranks=2).stderr
    assert [row["res64"] for row in cyclotome.tables()["tests"]] == [
        gmpy2.powmod(3, gmpy2.mpz(2) ** 3000, gmpy2.mpz(2) ** p - 1) % 2**64 for p in exponents
    ]
    assert files_in(cyclotome, "checkpoints/*") == []


def test_whole_tests_in_a_convoy_get_their_proofs(cyclotome):
    tables = cyclotome.run(
        "exponents: [1277, 73757, 86243, 100129]\npm1: {b1: 30, b2: 300}\ntest:\nat_once: 8"
    )
    assert (100129, "53468887") in [(row["exponent"], row["factor"]) for row in tables["factors"]]
    assert [row["exponent"] for row in tables["tests"]] == [1277, 73757, 86243]
    for row in tables["tests"]:
        p = row["exponent"]
        proof = cyclotome.folder / f"out/proof/{p}-{row['proof_power']}.proof"
        assert gmpy2.divm(proven_residue(proof), 9, 2**p - 1) % 2**64 == row["res64"]
