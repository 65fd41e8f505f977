"""A bad deck gets exit 2 and one message with its place and remedy, before any work."""

import pytest

RANGE = "exponents: {from: 2, to: 100}\n"


@pytest.mark.parametrize(
    ("body", "place", "remedy"),
    [
        (RANGE + "trial_factor:\n  to_bit: 40", "5: trial_factor.to_bit", "Did you mean to_bits?"),
        (RANGE + "tset: {}", "4: tset", "Did you mean test?"),
        (RANGE + "exponents: [7]", "4: exponents", "repeated key (first on line 3)"),
        (RANGE + "trial_factor: {to_bits:40}", "4: trial_factor.to_bits:40", "space after"),
        (RANGE + "trial_factor: {to_bits: 97}", "4: trial_factor.to_bits", "from 1 to 96"),
        (RANGE + "trial_factor: {to_bits: }", "4: trial_factor.to_bits", "has no value"),
        (RANGE + "trial_factor: {from_bits: 9, to_bits: 9}", "4: trial_factor.to_bits", "above"),
        (RANGE + "trial_factor: {to_k: 9, to_bits: 9}", "4: trial_factor.to_bits", "not both"),
        (RANGE + "trial_factor: {to_k: 1e27}", "4: trial_factor.to_k", "out of range"),
        (RANGE + "test: prp", "4: test", "key: value"),
        (RANGE + "test: {method: lucas-lehmer}", "4: test.method", "Did you mean lucas_lehmer?"),
        (RANGE + "test: {iterations: 1.5}", "4: test.iterations", "whole number"),
        (RANGE + "test: {proof_power: 16}", "4: test.proof_power", "to 15"),
        (RANGE + "test: {method: lucas_lehmer, proof_power: 8}", "4: test.proof_power", "use 0"),
        (RANGE + "test: {shift: 8}", "4: test.shift", "only `method: lucas_lehmer`"),
        (RANGE + "pm1: {b1: 2}", "4: pm1.b1", "from 3"),
        (RANGE + "known_factors: [23]", "4: known_factors", "single exponent"),
        ("exponents: [11]\nknown_factors: [29]", "4: known_factors", "29 is not a factor"),
        ("exponents: {worktodo: deck.yaml}\npm1: {b1: 9}", "4: pm1.b1", "lines say this"),
        ("exponents: {worktodo: deck.yaml, to: 9}", "3: exponents.worktodo", "not both"),
        (RANGE + "checkpoint_seconds: 0", "4: checkpoint_seconds", "above 0"),
        (RANGE + "disk_limit: 1kB", "4: disk_limit", "raise the limit"),
        ("exponents:\n  - 7\n  - 9", "5: exponents", "9 is not prime"),
        ("exponents: [4294967311]", "3: exponents", "to 4294967295"),
        ("exponents: [4294967291]\ntest:", "3: exponents", "too large to test"),
        ("exponents: {from: 100, to: 2}", "3: exponents.to", "swap"),
        ("exponents: {from: 24, to: 28}", "3: exponents", "no prime"),
        ("exponents: {from: 2, to: 4e9}", "3: exponents", "at most 10000000"),
        ("exponents: {file: absent.txt}", "3: exponents.file", "no absent.txt"),
        ("test:", "1", "exponents is missing"),
    ],
)
def test_bad_deck(cyclotome, body, place, remedy):
    (message,) = cyclotome("check", cyclotome.deck(body), status=2).stderr.splitlines()
    assert f"deck.yaml:{place}: " in message
    assert remedy in message


def test_many_ranks_give_one_message_and_touch_nothing(cyclotome):
    done = cyclotome("run", cyclotome.deck(RANGE + "colour: red"), ranks=3, status=2)
    assert done.stderr.count("deck.yaml:4: colour") == 1
    assert not (cyclotome.folder / "out").exists()


def test_bad_arguments(cyclotome):
    assert "absent.yaml" in cyclotome("run", "absent.yaml", status=2).stderr
    assert "results.h5" in cyclotome("export", "absent", status=2).stderr
    assert "square_ntt" in cyclotome("bench", "cube", status=2).stderr
    assert "key.path=value" in cyclotome("check", cyclotome.deck(""), "--set", "x", status=2).stderr
    assert "Did you mean check?" in cyclotome("chekc", "deck.yaml", status=2).stderr
    cyclotome(status=2)


def test_a_cpu_build_does_not_waste_slurms_gpus(cyclotome):
    if "Cuda" in cyclotome("--version").stdout:
        pytest.skip("this is a GPU build")
    deck, slurm = cyclotome.deck(RANGE), {"SLURM_JOB_GPUS": "0"}
    assert "device: cpu" in cyclotome("check", deck, env=slurm, status=2).stderr
    cyclotome("check", deck, "--set", "device=cpu", env=slurm)


def check_list(cyclotome, content, status=0):
    (cyclotome.folder / "list.txt").write_bytes(content)
    return cyclotome("check", cyclotome.deck("exponents: {file: list.txt}"), status=status)


@pytest.mark.parametrize(
    "content",
    [
        b"127\n521\n607",
        b"127\r#89\r521\r607\r",
        b"\xef\xbb\xbf607\r\n\r\n 127 \r\nM521 # a note\r\n127\r\n",
        b"Every exponent left, 2 May\n\nExponent\n127\n521\n607\n",
        b'status;"Exponent"\nprime;127\n;;\n"a;b";521\nprime; 607\n',
        b"exponent bits\n127\n521\n607\n",
    ],
)
def test_exponent_lists_as_people_save_them(cyclotome, content):
    assert "exponents: 3, from 127 to 607" in check_list(cyclotome, content).stdout


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"12x7\n521\n", 'list.txt:1: "12x7"'),
        (b"127\nfive\n", 'list.txt:2: "five"'),
        (b"127\n1277,67\n", 'list.txt:2: "1277,67" has several fields'),
        (b"exponent,bits\n#N/A,60\n127,60\n", 'list.txt:2: "#N/A"'),
        (b"1.38E+08\n", "all its digits"),
        ("127\n".encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_unclear_exponent_lists_are_refused(cyclotome, content, message):
    assert message in check_list(cyclotome, content, status=2).stderr
