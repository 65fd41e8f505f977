import contextlib
import csv
import io
import json
import os
import pty
import subprocess

import h5py
import pytest

SMALL = "exponents: [11, 67, 127]\ntrial_factor: {to_bits: 8, all_factors: true}\ntest:"
SLOW = "exponents: [44497]\ntest:"


def test_every_example_deck_checks_and_computes_nothing(cyclotome):
    decks = sorted(cyclotome.inputs.glob("*.yaml"))
    assert decks
    for deck in decks:
        assert "device memory" in cyclotome("check", deck).stdout
    assert not list(cyclotome.folder.iterdir())


def test_results_record_how_they_were_made(cyclotome):
    cyclotome("run", cyclotome.deck(SMALL), "--set", "test.iterations=10")
    with h5py.File(cyclotome.folder / "out/results.h5") as file:
        assert (file.attrs["format_version"], file.attrs["complete"]) == (1, 1)
        assert file.attrs["program_version"] in cyclotome("--version").stdout
        assert "iterations: 10" in file["deck"].asstr()[()]
        assert file["tests/res64"].dtype == "uint64"
        assert file["tests/iterations"][:].tolist() == [10, 10]


def test_finished_results_are_never_changed(cyclotome):
    cyclotome.run(SMALL)
    results = cyclotome.folder / "out/results.h5"
    before = results.stat().st_mtime_ns, results.read_bytes()
    assert "nothing to do" in cyclotome("run", "deck.yaml", ranks=2).stdout
    other = cyclotome("run", "deck.yaml", "--set", "test.method=lucas_lehmer", status=2)
    assert "was prp and is now lucas_lehmer" in other.stderr
    assert (results.stat().st_mtime_ns, results.read_bytes()) == before


def test_exports(cyclotome):
    cyclotome.run(SMALL)
    text = cyclotome("export", "out", "--format", "csv").stdout
    residue = f"{pow(3, 2**67 - 2, 2**67 - 1) % 2**64:016X}"
    rows = csv.DictReader(io.StringIO(text))
    assert [(row["exponent"], row["status"], row["factors"], row["res64"]) for row in rows] == [
        ("11", "factored", "23 89", ""),
        ("67", "composite", "", residue),
        ("127", "probable_prime", "", "0000000000000001"),
    ]
    tables = json.loads(cyclotome("export", "out", "--format", "json").stdout)
    assert tables["factors"] == cyclotome.tables()["factors"]
    assert tables["tests"][0]["res64"] == residue

    (cyclotome.folder / "again.csv").write_text(text)
    again = cyclotome("check", cyclotome.deck("exponents: {file: again.csv}", "next"))
    assert "exponents: 3, from 11 to 127" in again.stdout


def test_altered_results_are_refused(cyclotome):
    cyclotome.run(SMALL)
    with h5py.File(cyclotome.folder / "out/results.h5", "r+") as file:
        file["tests/res64"][0] = 1
    assert "/tests has been altered" in cyclotome("export", "out", status=1).stderr


@pytest.mark.parametrize("ranks", [None, 2])
def test_a_terminal_gets_a_bar(cyclotome, ranks):
    ours, theirs = pty.openpty()
    command = cyclotome.command("run", cyclotome.deck(SLOW), ranks=ranks)
    shown = b""
    with subprocess.Popen(command, cwd=cyclotome.folder, stdin=subprocess.DEVNULL, stdout=theirs):
        os.close(theirs)
        with contextlib.suppress(OSError):  # how a terminal ends
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    assert all(part in shown for part in (b"\r[#", b" left, ", b"iterations/s"))


def test_a_log_gets_plain_lines(cyclotome):
    deck = cyclotome.deck("exponents: [136279841]\ntrial_factor: {to_bits: 90}")
    command = cyclotome.command("run", deck, ranks=2)
    how = {"cwd": cyclotome.folder, "stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, **how) as launcher:
        line = next(line for line in launcher.stdout if b"%, " in line)
        launcher.terminate()
    assert b" left, " in line
    assert b"candidates/s" in line
    assert not set(line) & set(b"\r\033")


def test_selftest_passes_on_every_rank(cyclotome):
    log = cyclotome("selftest", ranks=2).stdout
    assert all(part in log for part in ("rank 1 on", "square_ntt: ok", "all self-tests passed"))


def test_bench_prints_json(cyclotome):
    report = json.loads(cyclotome("bench", "square_n", "--exponent", 1001467, "--json").stdout)
    (benchmark,) = report["benchmarks"]
    assert (benchmark["name"], benchmark["size"]) == ("square_ntt", "p=1001467")
    assert benchmark["per_second"] > 0
