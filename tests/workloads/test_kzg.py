"""The kzg job through the command line. The `ckzg` package is the outside judge."""

import csv
import hashlib
import io
import json
import os
import random
import shutil
from pathlib import Path

import ckzg
import h5py
import numpy as np
import pytest

R = 0x73EDA753299D7D483339D80809A1D80553BDA402FFFE5BFEFFFFFFFF00000001
VECTORS = Path(os.environ.get("CYCLOTOME_VECTORS", "absent"))
MAINNET = VECTORS / "kzg/trusted_setup.txt"
KNOWN = "setup: {insecure_secret: 1927409816240961209460912649124, custom: true}\n"
ON_MAINNET = f"setup: {{file: {MAINNET}}}\n"
COMMIT = "compute: [commitments]\n"
UNKNOWN = 2**64 - 1
needs_vectors = pytest.mark.skipif(not MAINNET.exists(), reason="no $CYCLOTOME_VECTORS")


@pytest.fixture(scope="module")
def judge():
    return ckzg.load_trusted_setup(str(MAINNET), 0)


def random_blob(seed):
    draw = random.Random(seed).randrange
    return b"".join(draw(R).to_bytes(32, "big") for _ in range(4096))


def constant_blob(value):
    return value.to_bytes(32, "big") * 4096


def hexed(value):
    return "0x" + bytes(value).hex()


def as_array(rows, *shape):
    return np.frombuffer(b"".join(rows), dtype=np.uint8).reshape(-1, *shape)


def run(cyclotome, body, output="out", **how):
    cyclotome("run", cyclotome.deck(body, output, "kzg"), **how)
    return cyclotome.datasets(output)


def refusal(cyclotome, body, **how):
    return cyclotome("run", cyclotome.deck(body, "out", "kzg"), status=2, **how).stderr


@needs_vectors
def test_everything_equals_ckzg(cyclotome, judge):
    blobs = [random_blob(1), constant_blob(0), random_blob(2), constant_blob(R - 1), random_blob(3)]
    (cyclotome.folder / "b.bin").write_bytes(b"".join(blobs))
    everything = "compute: [commitments, versioned_hashes, blob_proofs, cells, cell_proofs]"
    body = f"{ON_MAINNET}blobs: {{file: b.bin}}\n{everything}\npoints: [1, 0x2a]"
    out = run(cyclotome, body, ranks=2)
    assert out["setup_sha256"] == hashlib.sha256(MAINNET.read_bytes()).hexdigest()
    assert (out["cells"].shape, out["cell_proofs"].shape) == ((5, 128, 2048), (5, 128, 48))
    for row, blob in enumerate(blobs):
        commitment = ckzg.blob_to_kzg_commitment(blob, judge)
        cells, proofs = ckzg.compute_cells_and_kzg_proofs(blob, judge)
        assert bytes(out["commitments"][row]) == commitment
        assert (
            bytes(out["versioned_hashes"][row]) == b"\1" + hashlib.sha256(commitment).digest()[1:]
        )
        assert bytes(out["blob_proofs"][row]) == ckzg.compute_blob_kzg_proof(
            blob, commitment, judge
        )
        assert out["cells"][row].tobytes() == b"".join(cells)
        assert out["cell_proofs"][row].tobytes() == b"".join(proofs)
        for column, z in enumerate([1, 42]):
            opened = (out["point_proofs"][row, column], out["point_values"][row, column])
            assert tuple(map(bytes, opened)) == ckzg.compute_kzg_proof(
                blob, z.to_bytes(32, "big"), judge
            )


@needs_vectors
@pytest.mark.parametrize(("count", "ranks"), [(1, 3), (31, 1), (33, 2), (237, 3)])
def test_any_batch_on_any_ranks_equals_ckzg(cyclotome, judge, count, ranks):
    # Constant blobs are quick, so most of the long batch is made of them.
    random_rows = {0, 1, 30, 32, 63, 64, 78, 79, 158, 236}
    blobs = [random_blob(i) if i in random_rows else constant_blob(i % 3) for i in range(count)]
    (cyclotome.folder / "b.bin").write_bytes(b"".join(blobs))
    out = run(cyclotome, ON_MAINNET + "blobs: {file: b.bin}", ranks=ranks)
    expected = {
        blob: (
            ckzg.blob_to_kzg_commitment(blob, judge),
            b"".join(ckzg.compute_cells_and_kzg_proofs(blob, judge)[1]),
        )
        for blob in set(blobs)
    }
    for row, blob in enumerate(blobs):
        assert (bytes(out["commitments"][row]), out["cell_proofs"][row].tobytes()) == expected[blob]
    assert out["done"].all()
    assert out["source/position"].tolist() == list(range(count))
    assert not out["parts/failed_checks"].any()


def test_the_same_bytes_on_one_two_and_three_ranks(cyclotome):
    body = KNOWN + "polynomials: {random: {count: 7, length: 64, seed: 1}}\ncell_size: 8"
    runs = [run(cyclotome, body, f"out{ranks}", ranks=ranks) for ranks in (1, 2, 3)]
    assert runs[0]["setup"] == "insecure"
    assert len({out["cell_proofs"].tobytes() + out["commitments"].tobytes() for out in runs}) == 1
    assert len(set(map(bytes, runs[0]["commitments"]))) == 7
    assert [len(out["parts/file"]) for out in runs] == [1, 2, 3]


def test_every_form_of_blob_gives_the_same_rows(cyclotome):
    blobs = [random_blob(1), random_blob(2)]
    (cyclotome.folder / "b.bin").write_bytes(b"".join(blobs))
    commitments = run(cyclotome, KNOWN + COMMIT + "blobs: {file: b.bin}", "raw")["commitments"]
    pairs = list(enumerate(zip(blobs, map(bytes, commitments), strict=True)))
    header = {"signed_block_header": {"message": {"slot": "77"}}}
    sidecars = [
        {"index": str(i), "blob": hexed(b), "kzg_commitment": hexed(c)} | header
        for i, (b, c) in pairs
    ]
    digits = b"".join(blobs).hex()
    forms = {
        "1.json": json.dumps({"data": sidecars}, indent=1).encode(),
        "2.ssz": b"".join(
            i.to_bytes(8, "little") + b + c + bytes(48) + (77).to_bytes(752, "little")
            for i, (b, c) in pairs
        ),
        "3.json": b"\xef\xbb\xbf"
        + json.dumps({"finalized": True, "data": list(map(hexed, blobs))}).encode(),
        "4.json": b'{"data": []}',
        "5.jsonl": "\n".join(json.dumps({"data": [hexed(b)]}) for b in blobs).encode(),
        "6.hex": ("\ufeff" + "\r\n\r\n".join(map(hexed, blobs)).upper()).encode(),
        "7.hex": blobs[0].hex().encode(),  # as long as two raw blobs
        "8.hex": b"Blobs of slot 77\n\nblob\n" + blobs[1].hex().encode() + b"\n",
        "9.hex": "\n".join(digits[at : at + 64] for at in range(0, len(digits), 64)).encode(),
        "10.hex": digits.encode(),
        ".hidden": b"not a blob",
    }
    (cyclotome.folder / "all").mkdir()
    for name, content in forms.items():
        (cyclotome.folder / "all" / name).write_bytes(content)
    with h5py.File(cyclotome.folder / "all/11.h5", "w") as file:
        file["blobs"] = as_array(blobs, 4096, 32)

    out = run(cyclotome, KNOWN + COMMIT + "blobs: {file: [all, b.bin]}", ranks=2)
    assert out["commitments"].tobytes() == commitments.tobytes() * 10
    assert out["source/file"][[0, 15, 19]].tolist() == [b"all/1.json", b"all/10.hex", b"b.bin"]
    assert out["source/slot"][:5].tolist() == [77, 77, 77, 77, UNKNOWN]
    assert out["source/index"][:5].tolist() == [0, 1, 0, 1, UNKNOWN]
    rows = list(csv.DictReader(io.StringIO(cyclotome("export", "out").stdout)))
    assert (rows[1]["file"], rows[1]["slot"], rows[4]["slot"]) == ("all/1.json", "77", "")
    assert rows[19]["commitments"] == hexed(commitments[1])


def test_a_bad_blob_stops_the_run_and_skip_resumes_it(cyclotome):
    bad = constant_blob(1)[: 2111 * 32] + R.to_bytes(32, "big") + bytes((4095 - 2111) * 32)
    blobs = [constant_blob(1), constant_blob(2), bad, constant_blob(1), constant_blob(1)[1:]]
    (cyclotome.folder / "b.bin").write_bytes(b"".join(blobs))
    body = KNOWN + COMMIT + "blobs: {file: b.bin}\n"
    assert "b.bin: blob 2: element 2111 " in refusal(cyclotome, body)
    stopped = cyclotome.datasets("out")
    assert (stopped["complete"], stopped["done"].tolist()) == (0, [1, 1, 0, 0, 0])
    assert stopped["commitments"][2:].all()

    out = run(cyclotome, body + "on_invalid: skip", ranks=2)
    assert (out["complete"], out["done"].tolist()) == (1, [1, 1, 0, 1, 0])
    assert out["rejected/row"].tolist() == [2, 4]
    assert b"131071 of its 131072 bytes" in out["rejected/reason"][1]
    assert bytes(out["commitments"][3]) == bytes(out["commitments"][0])
    assert out["extents/part"][0] == stopped["extents/part"][0]

    shutil.move(cyclotome.folder / "out", cyclotome.folder / "moved")
    assert cyclotome.datasets("moved")["commitments"].tobytes() == out["commitments"].tobytes()


ZERO = hexed(constant_blob(0))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            json.dumps([{"blob": ZERO, "kzg_commitment": "0x" + "a" * 96}]),
            "blob 0: its commitment is 0xc0",
        ),
        (f"{ZERO}\n{ZERO[:-2]}\n{ZERO}", "blob 1: it has 262142 hex digits"),
        ("z" * 131072, "blob 0: element 0 is not below"),
        (ZERO[:-1] + "g", "blob 0: its character 262143 is not a hex digit"),
        (json.dumps({"data": [ZERO]})[:-9], "it is cut"),
        ('{"code": 404, "message": "NOT_FOUND"}', "error reply: NOT_FOUND"),
    ],
    ids=range(6),
)
def test_bad_input_is_named(cyclotome, content, message):
    (cyclotome.folder / "input").write_text(content)
    error = refusal(cyclotome, KNOWN + COMMIT + "blobs: {file: input}", ranks=2)
    assert error.count("error: input: ") == 1
    assert message in error


def test_recovery_and_verification(cyclotome):
    every = "compute: [commitments, cells, cell_proofs]\n"
    whole = run(cyclotome, KNOWN + every + "blobs: {random: {count: 3}}", "whole")
    indices = random.Random(1).sample(range(128), 70)

    def column(index):
        return {
            "index": str(index),
            "column": list(map(hexed, whole["cells"][:, index])),
            "kzg_commitments": list(map(hexed, whole["commitments"])),
            "kzg_proofs": list(map(hexed, whole["cell_proofs"][:, index])),
        }

    (cyclotome.folder / "c.json").write_text(json.dumps({"data": list(map(column, indices[:64]))}))
    with h5py.File(cyclotome.folder / "c.h5", "w") as file:
        file["cell_indices"] = indices
        file["commitments"] = whole["commitments"]
        for name in ("cells", "cell_proofs"):
            file[name] = whole[name][:, indices]
        file["cells"][1, 5, 31] ^= 1
        file["cell_proofs"][2, 0] = 0

    sources = "cells: {file: [c.json, c.h5]}\non_invalid: skip\n"
    out = run(cyclotome, KNOWN + sources, "recovered")
    assert out["done"].tolist() == [1, 1, 1, 1, 0, 1]
    assert b"inconsistent" in out["rejected/reason"][0]
    for name in ("commitments", "cells", "cell_proofs"):
        assert out[name][[0, 1, 2, 3, 5]].tobytes() == whole[name][[0, 1, 2, 0, 2]].tobytes()

    out = run(cyclotome, KNOWN + sources + "compute: [valid]", "verified")
    assert out["valid"].tolist() == [1, 1, 1, 1, 0, 255]
    assert out["rejected/reason"].tolist() == [b"proof point 0 has wrong flag bits"]
    ours = run(cyclotome, KNOWN + "cells: {file: whole/results.h5}\ncompute: [valid]", "ours")
    assert ours["valid"].tolist() == [1, 1, 1]


@needs_vectors
def test_fk20_cudas_shape_from_hdf5_and_text(cyclotome):
    folder = VECTORS / "fk20/fib_1_511"
    coefficients = [int(line, 16) for line in (folder / "polynomial.txt").read_text().split()]
    with h5py.File(cyclotome.folder / "f.h5", "w") as file:
        limbs = b"".join(c.to_bytes(32, "little") for c in coefficients)
        file["f"] = np.frombuffer(limbs, dtype="<u8").reshape(1, 4096, 4)
    (cyclotome.folder / "f.txt").write_text(
        "# one\r\n" + ", ".join(map(str, coefficients)) + "\r\n"
    )
    body = "polynomials: {file: [f.h5, f.txt], dataset: /f}\ncell_size: 16\ngenerator: 5"
    out = run(cyclotome, KNOWN + body)
    for row in range(2):
        assert [bytes(proof).hex() for proof in out["cell_proofs"][row]] == (
            folder / "h_fft.txt"
        ).read_text().split()
        assert (
            bytes(out["commitments"][row]).hex() == (folder / "commitment.txt").read_text().strip()
        )


def test_polynomials_as_people_save_them(cyclotome):
    lines = [
        "1 2 3 4",
        '"1";"2";"3";"4";',
        ",,,",
        "0x1, 2.0,\t3, 4 # same",
        "1,,2,3,4",
        "#N/A,2,3,4",
    ]
    (cyclotome.folder / "f.txt").write_text("\r".join(lines))
    out = run(cyclotome, KNOWN + "polynomials: {file: f.txt}\ncell_size: 2\non_invalid: skip")
    assert out["done"].tolist() == [1, 1, 1, 0, 0]
    assert len(set(map(bytes, out["commitments"][:3]))) == 1


@needs_vectors
def test_mainnets_setup_in_its_other_forms(cyclotome, judge):
    lines = MAINNET.read_text().split()
    sections = {
        "g1_monomial": lines[4163:],
        "g1_lagrange": lines[2:4098],
        "g2_monomial": lines[4098:4163],
    }
    forms = {
        "s.json": json.dumps(
            {key: ["0x" + point for point in points] for key, points in sections.items()}
        ),
        "old.txt": "\ufeff" + "\r\n".join(lines[:4163]).upper(),
        "titled.csv": "The ceremony of 2023\n# From c-kzg\n"
        + "".join(f'"{line}";\n' for line in lines),
    }
    (cyclotome.folder / "b.bin").write_bytes(random_blob(1))
    for name, text in forms.items():
        (cyclotome.folder / name).write_text(text)
        out = run(
            cyclotome, f"setup: {{file: {name}}}\n{COMMIT}blobs: {{file: b.bin}}", name + ".out"
        )
        assert out["setup"] == "mainnet"
        assert bytes(out["commitments"][0]) == ckzg.blob_to_kzg_commitment(random_blob(1), judge)


def swapped(lines, at):
    return lines[:at] + [lines[at + 1], lines[at]] + lines[at + 2 :]


@needs_vectors
@pytest.mark.parametrize(
    ("change", "custom", "cause"),
    [
        (lambda s: s[:6000], False, "it is cut: it ends after 1837 of 4096 monomial points"),
        (lambda s: s[:2] + s[4163:] + s[4098:4163] + s[2:4098], True, "sections are swapped"),
        (lambda s: swapped(s, 5000), False, "not mainnet's setup: its monomial points are altered"),
        (lambda s: swapped(s, 50), False, "its Lagrange or G2 points are altered"),
        (lambda s: swapped(s, 5000), True, "the G1 points are not successive powers"),
        (lambda s: swapped(s, 4110), True, "the G2 points are not successive powers"),
        (lambda s: swapped(s, 50), True, "the Lagrange points do not belong"),
        (
            lambda s: s[:-1] + ["80" + "0" * 94],
            True,
            "monomial point 4095 is on the curve but not in G1",
        ),
    ],
)
def test_a_bad_setup_is_refused_with_the_cause(cyclotome, change, custom, cause):
    (cyclotome.folder / "s.txt").write_text("\n".join(change(MAINNET.read_text().split())))
    assert cause in refusal(
        cyclotome, f"setup: {{file: s.txt, custom: {custom}}}\nblobs: {{random: {{count: 1}}}}"
    )


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (
            "setup: {insecure_secret: 5}\nblobs: {random: {count: 1}}",
            "3: setup: this is not mainnet's",
        ),
        (
            KNOWN + "blobs: {random: {count: 1}}\ncompute: [proofs]",
            '5: compute: "proofs" is not a choice',
        ),
        (
            KNOWN + "blobs: {random: {count: 1}}\ncell_size: 16",
            "5: cell_size: is only for polynomials",
        ),
        (KNOWN + f"blobs: {{random: {{count: 1}}}}\npoints: [{R}]", "5: points: "),
        (
            KNOWN + "polynomials: {random: {count: 1, length: 6}}",
            "4: polynomials: the polynomials have 6",
        ),
        (
            KNOWN + "polynomials: {random: {count: 1, length: 8}}\ncell_size: 2\ngenerator: 4",
            "6: generator: is a square",
        ),
    ],
)
def test_bad_deck(cyclotome, body, message):
    assert "deck.yaml:" + message in refusal(cyclotome, body)


@pytest.mark.long
def test_input_past_4_gib(cyclotome):
    count = 2**15 + 2
    with open(cyclotome.folder / "b.bin", "wb") as file:
        for row in (1, count - 1):
            file.seek(row * 131072)
            file.write(random_blob(1))
    out = run(cyclotome, KNOWN + COMMIT + "blobs: {file: b.bin}\nself_check: false", ranks=2)
    assert np.flatnonzero(out["commitments"][:, 0] != 0xC0).tolist() == [1, count - 1]
    assert bytes(out["commitments"][1]) == bytes(out["commitments"][-1])
