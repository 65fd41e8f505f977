"""Real work through the command line, judged by GMP."""

import gmpy2
import numpy as np
import pytest

MERSENNE_EXPONENTS = [2, 3, 5, 7, 13, 17, 19, 31, 61, 89, 107, 127, 521, 607, 1279, 2203, 2281]
MERSENNE_EXPONENTS += [3217, 4253, 4423, 9689, 9941]


def factors_of(tables):
    found = {}
    for row in tables["factors"]:
        found.setdefault(row["exponent"], []).append(int(row["factor"]))
    return found


def divisors_by_brute_force(p, bits):
    """Sieves with NumPy, apart from the program, and leaves the powers to GMP."""
    alive = np.ones((min(2**bits, 2 ** min(p, 99) - 1) - 2) // (2 * p) + 1, dtype=bool)
    alive[0] = False
    for prime in range(3, min(2 * p, 3000), 2):
        if prime != p and gmpy2.is_prime(prime):
            alive[-pow(2 * p, -1, prime) % prime :: prime] = False
    candidates = (2 * p * k + 1 for k in np.flatnonzero(alive).tolist())
    return [q for q in candidates if q % 8 in (1, 7) and gmpy2.powmod(2, p, q) == 1]


def first_level(divisors):
    return [q for q in divisors if q.bit_length() == divisors[0].bit_length()]


def test_first_run_finds_every_prime_and_its_perfect_number(cyclotome):
    cyclotome("run", cyclotome.inputs / "first_run.yaml", ranks=2)
    rows = cyclotome.tables("out/first_run")["exponents"]
    assert [row["exponent"] for row in rows if row["status"] == "prime"] == MERSENNE_EXPONENTS
    assert len(rows) == 1229
    assert {row["status"] for row in rows} == {"prime", "composite", "factored"}
    perfect = cyclotome("export", "out/first_run", "--format", "perfect").stdout.split()
    assert list(map(gmpy2.mpz, perfect)) == [2 ** (p - 1) * (2**p - 1) for p in MERSENNE_EXPONENTS]


def test_wavefront_is_factored_to_50_bits(cyclotome):
    cyclotome("run", cyclotome.inputs / "wavefront_factoring.yaml", ranks=2)
    tables = cyclotome.tables("out/wavefront_factoring")
    found = factors_of(tables)
    primes = [p for p in range(138_000_000, 138_100_001) if gmpy2.is_prime(p)]
    assert [row["exponent"] for row in tables["exponents"]] == primes
    for row in tables["exponents"]:
        factors = found.get(row["exponent"], [])
        assert all(gmpy2.is_prime(q) and pow(2, row["exponent"], q) == 1 for q in factors)
        assert row["status"] == ("factored" if factors else "undecided")
        assert row["to_bits"] == (factors[0].bit_length() if factors else 50)
    for p in primes[::130]:
        assert found.get(p, []) == first_level(divisors_by_brute_force(p, 50))
    assert tables["tests"] == []


def test_100_squarings_of_the_record_prime_equal_gmp(cyclotome):
    p = 136279841
    modulus, x = gmpy2.mpz(2) ** p - 1, gmpy2.mpz(3)
    for _ in range(100):
        x *= x
        x = (x & modulus) + (x >> p)
        x = x - modulus if x >= modulus else x
    for transform in ("fp64", "ntt"):
        body = f"exponents: [{p}]\ntest: {{method: prp, transform: {transform}, iterations: 100}}"
        tables = cyclotome.run(body, transform, ranks=2)
        (test,) = tables["tests"]
        assert (test["res64"], test["iterations"], test["errors"]) == (x % 2**64, 100, 0)
        assert test["transform"] == transform
        assert tables["exponents"][0]["status"] == "undecided"


def test_m86243_is_proved_prime(cyclotome):
    tables = cyclotome.run("exponents: [86243]\ntest: {method: lucas_lehmer}", ranks=2)
    assert tables["exponents"][0]["status"] == "prime"
    (test,) = tables["tests"]
    assert (test["res64"], test["iterations"], test["errors"]) == (0, 86241, 0)
    assert test["transform"] != "direct"


def test_with_no_step_named_exponents_are_factored_then_tested(cyclotome):
    tables = cyclotome.run("exponents: [2, 11, 2699, 4423, 4423, 1277]")
    statuses = [row["status"] for row in tables["exponents"]]
    assert statuses == ["prime", "factored", "composite", "factored", "probable_prime"]
    residues = {row["exponent"]: row["res64"] for row in tables["tests"]}
    assert residues == {2: 1, 1277: pow(3, 2**1277 - 2, 2**1277 - 1) % 2**64, 4423: 1}


@pytest.mark.parametrize("all_factors", [False, True])
def test_a_find_ends_factoring_after_its_level(cyclotome, all_factors):
    step = f"trial_factor: {{to_bits: 26, all_factors: {all_factors}}}"
    tables = cyclotome.run(f"exponents: {{from: 2, to: 400}}\n{step}\ntest:")
    found = factors_of(tables)
    for row in tables["exponents"]:
        divisors = divisors_by_brute_force(row["exponent"], 26)
        expected = filter(gmpy2.is_prime, divisors) if all_factors else first_level(divisors)
        assert found.get(row["exponent"], []) == list(expected)
    assert not {row["exponent"] for row in tables["tests"]} & set(found)


@pytest.mark.parametrize(
    ("p", "divisor", "count"),
    [(86895329, 29103057368853192537452588849, 1), (3321928619, 38814612911305349835664385407, 2)],
)
def test_a_window_of_k_finds_wide_factors_and_claims_no_level(cyclotome, p, divisor, count):
    k = divisor // (2 * p)
    tables = cyclotome.run(f"exponents: [{p}]\ntrial_factor: {{from_k: {k - 10**6}, to_k: {k}}}")
    factors = factors_of(tables)[p]
    assert len(factors) == count
    assert np.prod(factors, dtype=object) == divisor
    assert tables["exponents"][0]["from_bits"] == tables["exponents"][0]["to_bits"]
