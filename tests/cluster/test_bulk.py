"""Jobs of rows: what a changed deck or input may reuse, and what damage costs."""

import os
import shutil

import h5py
import numpy as np
import pytest

BODY = "setup: {insecure_secret: 5}\npolynomials: {file: in}\ncell_size: 2\n"
ROWS = [f"{row} 2 3 4" for row in range(10, 18)]


def write(cyclotome, rows, name="a.txt"):
    (cyclotome.folder / "in").mkdir(exist_ok=True)
    (cyclotome.folder / "in" / name).write_text("\n".join(rows) + "\n")


def run(cyclotome, more="", output="out", **how):
    return cyclotome("run", cyclotome.deck(BODY + more, output, "kzg"), **how)


def parts(cyclotome):
    return sorted((cyclotome.folder / "out/parts").iterdir())


def rows_written(cyclotome):
    def count(path):
        with h5py.File(path) as part:
            return len(part["done"])

    return sum(map(count, parts(cyclotome)))


def assert_as_if_fresh(cyclotome):
    shutil.rmtree(cyclotome.folder / "fresh", ignore_errors=True)
    run(cyclotome, output="fresh")
    ours, fresh = cyclotome.datasets(), cyclotome.datasets("fresh")
    for name in ("complete", "done", "cell_proofs", "source/file", "rejected/row"):
        assert np.array_equal(ours[name], fresh[name])


def test_appended_rows_and_files_are_all_that_is_computed(cyclotome):
    write(cyclotome, ROWS[:4])
    run(cyclotome, ranks=2)
    write(cyclotome, ROWS[:6])
    write(cyclotome, ROWS[6:], "b with a longer name.txt")
    run(cyclotome, "checkpoint_seconds: 7\non_invalid: skip", ranks=3)
    assert rows_written(cyclotome) == 8
    assert_as_if_fresh(cyclotome)


def test_finished_input_is_not_read_again(cyclotome):
    write(cyclotome, ROWS[:4])
    run(cyclotome)
    path = cyclotome.folder / "in/a.txt"
    before = path.stat()
    path.write_bytes(bytes(before.st_size))  # would be refused, if it were read
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    write(cyclotome, ROWS[4:], "b.txt")
    run(cyclotome)
    assert cyclotome.datasets()["done"].tolist() == [1] * 8


@pytest.mark.parametrize(("policy", "status", "written"), [("stop", 2, 8), ("skip", 0, 9)])
def test_a_repaired_row_is_taken_up(cyclotome, policy, status, written):
    write(cyclotome, ROWS[:3] + ["1 2 three 4"] + ROWS[4:])
    run(cyclotome, f"on_invalid: {policy}", status=status)
    write(cyclotome, ROWS)
    run(cyclotome, f"on_invalid: {policy}")
    assert rows_written(cyclotome) == written
    assert_as_if_fresh(cyclotome)


@pytest.mark.parametrize(
    ("rows", "more", "difference"),
    [
        (ROWS[:5] + ["0 0 0 1"] + ROWS[6:], "", "in/a.txt: polynomial 5 is not the one"),
        (ROWS[:7], "", "now has 7 polynomials"),
        (ROWS, "generator: 5", "generator was 7 and is now 5"),
        (ROWS, "compute: [commitments]", "is now [commitments]"),
    ],
)
def test_a_change_to_finished_rows_is_refused(cyclotome, rows, more, difference):
    write(cyclotome, ROWS)
    run(cyclotome)
    files = [path for path in (cyclotome.folder / "out").rglob("*") if path.is_file()]
    before = [path.read_bytes() for path in files]
    write(cyclotome, rows)
    assert difference in run(cyclotome, more, status=2).stderr
    write(cyclotome, [row.replace(" ", ", ") for row in ROWS])
    assert "nothing to do" in run(cyclotome).stdout
    assert [path.read_bytes() for path in files] == before


def test_verify_finds_a_missing_or_altered_part_and_a_run_mends_it(cyclotome):
    write(cyclotome, ROWS)
    run(cyclotome, ranks=3)
    cyclotome("verify", "out")
    missing, altered, _ = parts(cyclotome)
    missing.unlink()
    with h5py.File(altered, "r+") as part:
        part["cell_proofs"][0, 0, 5] ^= 1
    problems = cyclotome("verify", "out", status=1).stderr
    assert f"{missing.name} is missing" in problems
    assert f"{altered.name} has been altered" in problems
    os.truncate(altered, 100)
    assert f"{altered.name} is damaged" in run(cyclotome).stderr
    cyclotome("verify", "out")
    assert_as_if_fresh(cyclotome)


def test_parts_without_results_are_left_alone(cyclotome):
    write(cyclotome, ROWS)
    run(cyclotome)
    (cyclotome.folder / "out/results.h5").unlink()
    assert "has parts but no results.h5" in run(cyclotome, status=2).stderr
    assert rows_written(cyclotome) == 8


def test_damaged_results_of_an_incomplete_run_have_a_spare(cyclotome):
    write(cyclotome, ROWS[:3] + ["x"])
    run(cyclotome, status=2)
    os.truncate(cyclotome.folder / "out/results.h5", 2000)
    write(cyclotome, ROWS)
    assert "cannot read out/results.h5" in run(cyclotome).stderr
    assert rows_written(cyclotome) == 8
    assert_as_if_fresh(cyclotome)


def test_a_disk_that_fills_at_any_point_leaves_old_results_whole(cyclotome):
    write(cyclotome, ROWS[:4])
    run(cyclotome)
    old = cyclotome.datasets()["cell_proofs"]
    write(cyclotome, ROWS[4:], "b.txt")
    for room in range(0, 10**6, 15_000):
        fault = {"LD_PRELOAD": cyclotome.faults, "DISK_FULL_AFTER": str(room)}
        with cyclotome.started("run", "deck.yaml", env=fault) as process:
            log = process.stdout.read()
            if process.wait() == 0:
                break
        assert process.returncode == 1, log
        assert "cannot save out/" in log
        assert "No space left on device" in log
        assert np.array_equal(cyclotome.datasets()["cell_proofs"][:4], old)
        cyclotome("verify", "out")
    assert room > 45_000
    assert_as_if_fresh(cyclotome)


def test_files_do_not_grow_with_units_and_a_reader_disturbs_nothing(cyclotome):
    body = "setup: {insecure_secret: 5, custom: true}\ncompute: [cells]\nself_check: false\n"
    deck = cyclotome.deck(body + "blobs: {random: {count: 3}}", job="kzg")
    cyclotome("run", deck)
    with h5py.File(cyclotome.folder / "out/results.h5") as reader:
        first = reader["cells"][0]
        cyclotome("run", deck, "--set", "blobs.random.count=300", ranks=2)
        assert np.array_equal(reader["cells"][0], first)
    with h5py.File(cyclotome.folder / "out/results.h5") as file:
        assert file["ranks/units"][:].sum() >= 6
        assert file["done"][:].all()
    assert len(parts(cyclotome)) == 3


def test_forty_million_blobs_are_planned(cyclotome):
    with open(cyclotome.folder / "b.bin", "wb") as file:
        file.truncate(40_000_000 * 131072)
    body = "setup: {insecure_secret: 5, custom: true}\nblobs: {file: b.bin}\ntime_limit: 0.5"
    cyclotome("run", cyclotome.deck(body, job="kzg"), status=75)
    with h5py.File(cyclotome.folder / "out/results.h5") as file:
        assert file["cell_proofs"].shape == (40_000_000, 128, 48)
        assert (file["done"][-1], file["commitments"][-1, 0]) == (0, 255)
