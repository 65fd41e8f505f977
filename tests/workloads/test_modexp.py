"""`job: modexp`, judged by Python's pow."""

import random

import h5py
import numpy as np
import pytest

TABLE = "input: {file: cases.csv}"
HEADER = b"base,exponent,modulus\n"


def run(cyclotome, body, output="out", **how):
    cyclotome("run", cyclotome.deck(body, output, "modexp"), **how)
    return numbers(cyclotome, output)


def numbers(cyclotome, output):
    return [int.from_bytes(x.tobytes(), "little") for x in cyclotome.datasets(output)["values"]]


def refusal(cyclotome, body):
    return cyclotome("check", cyclotome.deck(body, job="modexp"), status=2).stderr


def save(cyclotome, **datasets):
    with h5py.File(cyclotome.folder / "cases.h5", "w") as file:
        file.update(datasets)


@pytest.mark.parametrize("widest", [64, 130, 1100, 4096])
def test_mixed_widths_in_both_forms(cyclotome, widest):
    draw = random.Random(widest)
    cases = [(0, 0, 1), (0, 0, 7), (2**4096 - 1, 3, 2**widest - 1), (3, 2**4096 - 1, 2**63)]
    for _ in range(60):
        base, exponent, modulus = (
            draw.getrandbits(draw.randint(1, n)) for n in (widest, 99, widest)
        )
        cases.append((base, exponent, modulus or 1))
    lines = "".join(f"{base},{exponent:#x},{modulus}\n" for base, exponent, modulus in cases)
    (cyclotome.folder / "cases.csv").write_bytes(HEADER + lines.encode())
    limbs = (widest + 63) // 64
    assert run(cyclotome, TABLE) == [pow(*case) for case in cases]
    assert cyclotome.datasets()["values"].shape == (64, limbs)
    assert run(cyclotome, TABLE + "\nform: montgomery\nbase: 2", "form") == [
        pow(2, exponent + 64 * limbs, modulus) for _, exponent, modulus in cases
    ]


def test_many_batches_on_one_and_three_ranks(cyclotome):
    moduli = np.random.default_rng(1).integers(1, 2**63, 300_000)
    np.savetxt(cyclotome.folder / "cases.csv", moduli, "%d")
    save(cyclotome, modulus=np.stack([moduli, 0 * moduli], axis=1))
    expected = [pow(2, 138_000_013, modulus) for modulus in moduli.tolist()]
    for name, ranks in [("cases.csv", 3), ("cases.h5", 1)]:
        body = f"base: 2\nexponent: 138_000_013\ninput: {name}"
        assert run(cyclotome, body, f"out{ranks}", ranks=ranks) == expected
        assert cyclotome.datasets(f"out{ranks}")["values"].shape == (300_000, 1)


def test_random_rows_depend_on_the_seed_alone(cyclotome):
    body = "input: {random: {count: 50, bits: 300, exponent_bits: 20, seed: 3}}"
    powers = run(cyclotome, body)
    assert run(cyclotome, body, "two", ranks=2) == powers
    assert len(set(powers)) == 50
    assert max(powers).bit_length() == 300


def test_appended_rows_are_done_and_altered_ones_refused(cyclotome):
    (cyclotome.folder / "cases.csv").write_bytes(HEADER + b"4,13,497\n")
    run(cyclotome, TABLE)
    (cyclotome.folder / "cases.csv").write_bytes(HEADER + b"0x4,13,497\n2,%d,23\n" % (11 << 70))
    assert run(cyclotome, TABLE) == [445, 1]
    (cyclotome.folder / "cases.csv").write_bytes(HEADER + b"13,4,497\n2,11,23\n")
    assert "power 0 is not the one" in refusal(cyclotome, TABLE)


@pytest.mark.parametrize(
    "content",
    [
        b"=====\n4,13,497\n2,1e6,23",
        b'\xef\xbb\xbfPowers, 2 May\r\n\r\nModulus;"Note";EXPONENT;Base\r\n'
        b'497;"a;b";13;4\r\n;;;\r\n23;; 1_000_000 ;2.0\r\n',
        b"# exponent base modulus\r 13  4\t497\r1000000 2 0x17 # a note\r",
        b'base\texponent\tmodulus\t\n="4"\t\'13\t497\n2\t1000000\t23\t\n',
    ],
)
def test_tables_as_people_save_them(cyclotome, content):
    (cyclotome.folder / "cases.csv").write_bytes(content)
    assert run(cyclotome, TABLE) == [445, 2]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HEADER + b"2,3,5\n2,3,0\n", "cases.csv:3: the modulus is 0"),
        (HEADER + b"2,3,1.23457E+17\n", ':2: the modulus "1.23457E+17" may have lost digits'),
        (HEADER + b"2,1.38e+08,7\n", "may have lost digits"),
        (HEADER + b"2,9007199254740993.0,7\n", "may have lost digits"),
        (b"base;exponent;modulus\n2;1.000;7\n", "may be thousands or a fraction"),
        (HEADER + b"2,1,000,7\n", "has 4 fields, not 3"),
        (HEADER + b"2,3\n", "the `modulus` column is empty"),
        (HEADER + b"-2,3,5\n", 'the base "-2" is not a whole number'),
        (HEADER + b"2,3,%#x\n" % 2**4096, "the modulus has more than 4096 bits"),
        (b"m,e,b\n5,3,2\n", "no line names the columns base, exponent, modulus"),
        (b"base,exponent\n2,3\n", "no line names the columns base, exponent, modulus"),
        (b"l2,3,5\n2,3,5\n", "no line names the columns"),
        (b"base,exponent,base,modulus\n1,2,3,4\n", "two columns are headed `base`"),
        (HEADER, "has no rows"),
        pytest.param(b"7" * 2**21, "longer than the limit of 1 MiB", id="long"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_tables(cyclotome, content, message):
    (cyclotome.folder / "cases.csv").write_bytes(content)
    assert message in refusal(cyclotome, TABLE)


@pytest.mark.parametrize(
    ("datasets", "message"),
    [
        ({"exponent": [1, 2], "modulus": [3, 0]}, "cases.h5: row 1: the modulus is 0"),
        ({"exponent": [1, -2], "modulus": [3, 3]}, "row 1: exponent: it is negative"),
        ({"exponent": [1, 2], "modulus": [3]}, "the columns are ragged"),
        ({"exponent": [1]}, "no dataset /modulus"),
    ],
)
def test_bad_arrays(cyclotome, datasets, message):
    save(cyclotome, **datasets)
    assert message in refusal(cyclotome, "base: 2\ninput: cases.h5")


def test_a_modulus_of_0_in_the_deck(cyclotome):
    assert '3: modulus: "0" is not allowed' in refusal(cyclotome, "modulus: 0\n" + TABLE)


def test_example_decks(cyclotome):
    cyclotome("run", cyclotome.inputs / "modexp_table.yaml")
    exported = cyclotome("export", "out/modexp_table", "--format", "csv").stdout
    assert exported == "value\n445\n1\n220001\n1\n"
    cyclotome("run", cyclotome.inputs / "modexp_base_two.yaml")
    assert cyclotome.datasets("out/modexp_base_two")["done"].sum() == 10**6
