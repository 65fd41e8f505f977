"""`job: ntt`, judged by the definition in Python's integers."""

import os

import h5py
import numpy as np
import pytest

GOLDILOCKS = 2**64 - 2**32 + 1
R = 0x73EDA753299D7D483339D80809A1D80553BDA402FFFE5BFEFFFFFFFF00000001
WIDE = 0xFFFFFFFFFFFFFFFFFFFFD30000000001
SMALL = "field: {modulus: 17, generator: 3}\n"
FORWARD = SMALL + "operation: forward\n"
G1 = (
    "97f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905"
    "a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22c6bb"
)
INFINITY = "c0" + "00" * 47


def run(cyclotome, body, output="out", **how):
    cyclotome("run", cyclotome.deck(body, output, "ntt"), **how)
    return cyclotome.datasets(output)


def numbers(out):
    return [[int.from_bytes(x.tobytes(), "little") for x in row] for row in out["values"]]


def refusal(cyclotome, body, command="run"):
    return cyclotome(command, cyclotome.deck(body, job="ntt"), status=2).stderr


def save(cyclotome, **datasets):
    with h5py.File(cyclotome.folder / "a.h5", "w") as file:
        file.update(datasets)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("operation: forward", [10, 6, 15, 7]),
        ("operation: forward\norder: bit_reversed\nbackend: reference", [10, 15, 6, 7]),
        ("operation: forward\ncoset: 2", [15, 16, 11, 13]),
        ("operation: forward\nwrap: negacyclic", [16, 11, 13, 15]),
        ("operation: inverse\nwrap: cyclic", [11, 6, 8, 10]),
        ("operation: square", [9, 11, 9, 3]),
        ("operation: square\nwrap: negacyclic", [10, 14, 11, 3]),
        ("operation: convolve\nother: {values: [[5, 6, 7, 8]]}", [15, 0, 15, 9]),
        ("operation: bit_reverse", [1, 3, 2, 4]),
    ],
)
def test_modulo_17(cyclotome, body, expected):
    out = run(cyclotome, SMALL + "input: {values: [[1, 2, 3, 4]]}\n" + body)
    assert (out["values"].shape, out["values"].dtype) == ((1, 4, 1), np.uint64)
    assert numbers(out) == [expected]


@pytest.mark.parametrize(
    ("field", "modulus", "generator"),
    [
        ("BabyBear", 2**31 - 2**27 + 1, 31),
        ("goldilocks", GOLDILOCKS, 7),
        (f"{{modulus: {WIDE:#x}, generator: 27}}", WIDE, 27),
        ("bls12_381_fr", R, 7),
    ],
)
def test_limbs_in_and_out(cyclotome, field, modulus, generator):
    rows = [[pow(5, 99 * i + j, modulus) for i in range(7)] + [modulus - 1] for j in range(3)]
    limbs = (modulus.bit_length() + 63) // 64
    packed = b"".join(x.to_bytes(8 * limbs, "little") for row in rows for x in row)
    save(cyclotome, a=np.frombuffer(packed, "<u8").reshape(3, 8, limbs))
    out = run(cyclotome, f"field: {field}\noperation: forward\ninput: {{file: a.h5, dataset: /a}}")
    w = pow(generator, (modulus - 1) // 8, modulus)
    assert numbers(out) == [
        [sum(x * w ** (i * j) for i, x in enumerate(row)) % modulus for j in range(8)]
        for row in rows
    ]
    assert out["root"] == str(w)
    (cyclotome.folder / "b.csv").write_text(cyclotome("export", "out", "--format", "csv").stdout)
    for i, name in enumerate(["out/results.h5", "b.csv"]):
        body = f"field: {field}\noperation: inverse\ninput: {{file: {name}}}"
        assert numbers(run(cyclotome, body, f"back{i}")) == rows


def test_points(cyclotome):
    body = "field: bls12_381_g1\noperation: forward\ninput: {file: p.txt}"
    (cyclotome.folder / "p.txt").write_text(f"Points\n{INFINITY}, 0x{G1.upper()}\n")
    out = run(cyclotome, body)
    assert [bytes(point).hex() for point in out["values"][0]] == [G1, "b" + G1[1:]]
    back = run(cyclotome, "field: bls12_381_g1\noperation: inverse\ninput: out/results.h5", "back")
    assert [bytes(point).hex() for point in back["values"][0]] == [INFINITY, G1]
    with open(cyclotome.folder / "p.txt", "a") as file:
        file.write(f"{G1} {G1}\n{G1} {'80' + '00' * 47}\n")
    assert "row 2: column 1: the point is" in refusal(cyclotome, body)
    assert cyclotome.datasets()["done"].tolist() == [1, 1, 0]


def test_random_points_in_either_order(cyclotome):
    body = "field: bls12_381_g1\ninput: {random: {count: 2, length: 4}}\noperation: forward"
    natural = run(cyclotome, body)["values"]
    assert len(set(map(bytes, natural.reshape(8, 48)))) == 8
    reverse = "field: bls12_381_g1\ninput: out/results.h5\noperation: bit_reverse"
    for i, deck in enumerate([body + "\norder: bit_reversed", reverse]):
        assert np.array_equal(run(cyclotome, deck, f"out{i}")["values"], natural[:, [0, 2, 1, 3]])


def test_many_batches_on_one_and_three_ranks(cyclotome):
    rows = np.random.default_rng(1).integers(0, 17, (300_000, 4))
    np.savetxt(cyclotome.folder / "a.txt", rows, "%d")
    body = SMALL + "operation: convolve\ninput: a.txt\nother: {values: [0, 1, 0, 0]}"
    for ranks in (1, 3):
        out = run(cyclotome, body, f"out{ranks}", ranks=ranks)
        assert np.array_equal(out["values"][:, :, 0], np.roll(rows, 1, axis=1))


def test_random_rows_depend_on_the_seed_alone(cyclotome):
    body = "field: goldilocks\noperation: bit_reverse\ninput: {random: {count: 9, length: 2, seed: "
    first, second, third = (
        run(cyclotome, f"{body}{seed}}}}}", f"out{i}", ranks=ranks)["values"]
        for i, (seed, ranks) in enumerate([(1, None), (1, 2), (2, None)])
    )
    assert np.array_equal(first, second)
    assert len({*first.flat, *third.flat}) == 36


def test_a_changed_other_is_refused(cyclotome):
    body = SMALL + "operation: convolve\ninput: {values: [[1, 2]]}\nother: {values: [[3, %d]]}"
    run(cyclotome, body % 4)
    assert "row 0 is not the one" in refusal(cyclotome, body % 5)


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbf1,2,3,4\r\n\r\n,,,\r\n4,3,2,1",
        b'Polynomials mod 17\nc0;c1;c2;c3\n"1";"2";"3";"4";\r4; 3 ;2.0;0x1 # a note\n',
        b"[1, 2, 3, 4]\n  4\t3\t2\t1.000000000000000000e+00\n",
    ],
)
def test_text_as_people_save_it(cyclotome, content):
    (cyclotome.folder / "a.txt").write_bytes(content)
    assert numbers(run(cyclotome, FORWARD + "input: a.txt")) == [[10, 6, 15, 7], [10, 11, 2, 10]]


@pytest.mark.parametrize(
    ("content", "warnings"),
    [("0,1,2,3\n1,2,3,4\n", 1), ("0,1,2,3\n", 0), ("a,b,c,d\n0,1,2,4\n0,1,2,3\n", 0)],
)
def test_a_first_row_that_may_be_a_header_draws_a_warning(cyclotome, content, warnings):
    (cyclotome.folder / "a.txt").write_text(content)
    done = cyclotome("run", cyclotome.deck(FORWARD + "input: a.txt", job="ntt"), ranks=2)
    assert done.stderr.count("a.txt:1: 0, 1 ... is taken as the first polynomial") == warnings


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"1 2 3 4\n\n1 2 17 4\n", "a.txt: row 1: column 2: 17 is out of range"),
        (b"1 2 3 4\n1 2 3\n", "ragged: it has 3 coefficients, and the first line has 4 (line 2)"),
        (b"c3,c2,c1,c0\n4,3,2,1\n", "a.txt:1: by these headings"),
        (b"id,c0,c1,c2\n0,1,2,3\n", "a.txt:1: by these headings"),
        (b"c0,c1,c2,c3\n1,2,,\n", "it has 2 coefficients, and the first line has 4"),
        (b"l,2,3,4\n1,2,3,4\n", 'row 0: column 0: "l" is not a whole number'),
        (b"1,2,3,1.23457E+17\n", '"1.23457E+17" may have lost digits'),
        (b"1,2,,4\n", 'column 2: "" is not'),
        (b"1,2,-3,4\n", '"-3" is not a whole number from 0 up'),
        (b"Nothing here\n", "holds no polynomial"),
        ("1 2\n".encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_bad_text(cyclotome, content, message):
    (cyclotome.folder / "a.txt").write_bytes(content)
    assert message in refusal(cyclotome, FORWARD + "input: a.txt")


@pytest.mark.parametrize(
    "array",
    [
        np.array([1, 2, 3, 4]),
        np.array([[1, 2, 3, 4]], ">u4"),
        np.array([[[1, 0], [2, 0], [3, 0], [4, 0]]], "u8"),
    ],
)
def test_arrays_as_numpy_saves_them(cyclotome, array):
    save(cyclotome, a=array)
    assert numbers(run(cyclotome, FORWARD + "input: a.h5")) == [[10, 6, 15, 7]]


@pytest.mark.parametrize(
    ("datasets", "message"),
    [
        ({"a": [[1, 2], [17, -1]]}, "row 1: column 0: 17 is out of range"),
        ({"a": np.array([[1, -127]], "i1")}, "row 0: column 1: it is negative"),
        ({"a": [[[1, 0], [1, 1]]]}, "row 0: column 1: it is too large"),
        ({"a": np.zeros((2, 0), "u8")}, "the length 0 is not from 1 to 2^28"),
        ({"a": [[1.0, 2.0]]}, "not an array of integers"),
        ({"a": [[1, 2]], "b": [[1, 2]]}, "name one of its datasets"),
    ],
)
def test_bad_arrays(cyclotome, datasets, message):
    save(cyclotome, **datasets)
    assert message in refusal(cyclotome, FORWARD + "input: a.h5")


ROW = "\ninput: {values: [[1, 2, 3, 4]]}"


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (
            "field: {modulus: 21}\noperation: forward" + ROW,
            "3: field.modulus: the modulus 21 is comp",
        ),
        ("field: {modulus: 0}\noperation: forward" + ROW, "must be an odd prime below 2^128"),
        ("field: goldilock\noperation: forward" + ROW, "Did you mean goldilocks?"),
        (
            "field: {modulus: 17, generator: 2}\noperation: forward" + ROW,
            "3: field: the generator 2 gives no root of unity of order 4 modulo 17; 3 does",
        ),
        (
            FORWARD + "input: {random: {count: 1, length: 32}}",
            "32 does not divide modulus - 1 = 16; the longest power of two that serves is 16",
        ),
        (
            SMALL + "operation: square\nwrap: negacyclic\ninput: {random: {count: 1, length: 16}}",
            "twice the length 16 does not divide modulus - 1 = 16; the longest power of two that "
            "serves is 8",
        ),
        (FORWARD + "input: {values: [[1, 2], [3, 17]]}", "row 1, column 1: 17 is out of range"),
        (FORWARD + "input: {values: [[1, 2], [3]]}", "the rows are ragged: row 1 has 1"),
        (SMALL + "operation: convolve" + ROW, "the key other is missing"),
        (SMALL + "operation: convolve\nother: {values: [[1, 2]]}" + ROW, "give the same shape"),
        (SMALL + "operation: square\ncoset: 3" + ROW, "coset: has no meaning for `square`"),
        ("field: bls12_381_g1\noperation: square" + ROW, "points have no product"),
        ("field: 7\noperation: bit_reverse\ninput: {values: [1, 2, 3]}", "no bit-reversed order"),
    ],
)
def test_bad_deck(cyclotome, body, message):
    assert message in refusal(cyclotome, body, "check")


@pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="ASan reserves terabytes of addresses")
def test_too_little_memory(cyclotome):
    body = "field: bls12_381_fr\noperation: square\ninput: {random: {count: 1, length: 0x10000000}}"
    deck = cyclotome.deck(body, job="ntt")
    limited = ("--as=4000000000", cyclotome.build / "cyclotome")
    message = cyclotome(*limited, "run", deck, program="prlimit", status=2).stderr
    assert "too little device memory" in message
    assert not (cyclotome.folder / "out").exists()


@pytest.mark.parametrize("name", ["example", "negacyclic", "coset"])
def test_example_decks(cyclotome, name):
    cyclotome("run", cyclotome.inputs / f"ntt_{name}.yaml")
    out = cyclotome.datasets(f"out/ntt_{name}")
    assert out["done"].all()
    assert out["parts/failed_checks"].sum() == 0
