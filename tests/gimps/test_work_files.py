"""From work lines to result lines."""

import hashlib
import json
import time

import pytest
from gimps_formats import ID, WORK_DECK, claims, proven_residue, result_lines

COFACTORS = [5399, 307687, 1187561, 7570504839257, 1987104667810711]


def run_lines(cyclotome, text, output="out", status=0, more=""):
    (cyclotome.folder / "worktodo.txt").write_bytes(text.encode())
    return cyclotome("run", cyclotome.deck(f"{WORK_DECK}\n{more}", output), status=status)


def test_every_kind_of_line_gives_its_result(cyclotome):
    start = pow(7, 1000, 2**1277 - 1)
    (cyclotome.folder / "M1277.cert").write_bytes(start.to_bytes(160, "little"))
    known = ",".join(map(str, COFACTORS))
    run_lines(
        cyclotome,
        f"Factor={ID},48205429,50,51\nFactor=N/A,9147253,40,41\nTest=4423,30,1\nDoubleCheck=1061\n"
        f'PRP={ID},1,2,9941,-1,40,0\nPRPDC=1,2,10007,-1\nPRP=1,2,2699,-1,99,0,3,5,"{known}"\n'
        "Pminus1=1,2,4621,-1,1000,2843\nPminus1=1,2,5689,-1,647,20000\nPfactor=1,2,1619,-1,40,2\n"
        f"B1=1000,B2=20000;PRP=1,2,3583,-1,30,1\nCert={ID},1,2,1277,-1,300\n",
    )
    lines = {line["exponent"]: line for line in result_lines(cyclotome)}
    assert len(lines) == 12

    def has(p, expected):
        assert {key: lines[p].get(key) for key in expected} == expected

    has(48205429, {"worktype": "TF", "status": "F", "factors": ["2176310738837111"], "aid": ID})
    has(9147253, {"status": "NF", "bitlo": 40, "bithi": 41, "rangecomplete": True, "aid": None})
    has(4423, {"worktype": "LL", "status": "P", "error-code": "00000000"})
    s = 4
    for _ in range(1059):
        s = (s * s - 2) % (2**1061 - 1)
    has(1061, {"status": "C", "res64": f"{s % 2**64:016X}"})
    assert lines[4423]["shift-count"] + lines[1061]["shift-count"] > 0
    proof = {"version": 2, "power": 3, "hashsize": 64, "md5": "0855fb05e8cd23471f199dbe92b11c44"}
    has(9941, {"worktype": "PRP-3", "status": "P", "aid": ID, "proof": proof})
    fermat = pow(3, 2**10007 - 2, 2**10007 - 1)
    has(10007, {"status": "C", "residue-type": 1, "res2048": f"{fermat % 2**2048:0512X}"})
    assert lines[10007]["proof"]["md5"] == "6969a2c75f769bed97cf92a8ae81c42c"
    has(2699, {"status": "P", "residue-type": 5, "res64": "52500F9A3DD786FC"})
    assert lines[2699]["known-factors"] == known.split(",")
    has(4621, {"worktype": "P-1", "factors": ["239456216180761"], "b1": 1000, "b2": 2843})
    has(5689, {"status": "F", "factors": ["919724609777"], "b1": 647, "b2": None})
    has(1619, {"worktype": "P-1", "status": "NF"})
    has(3583, {"worktype": "P-1", "factors": ["3305857393607"]})
    end = pow(start, 2**300, 2**1277 - 1).to_bytes(160, "little")
    has(1277, {"worktype": "Cert", "sha3-hash": hashlib.sha3_256(end).digest()[::-1].hex()})

    (cofactor_proof,) = (cyclotome.folder / "out/proof").glob("2699-*")
    assert f"NUMBER=M2699/{known.replace(',', '/')}\n".encode() in cofactor_proof.read_bytes()
    assert proven_residue(cofactor_proof) == pow(3, 2**2699, 2**2699 - 1)
    assert "cofactor is a probable prime" in cyclotome("verify", cofactor_proof).stdout
    assert len(cyclotome("export", "out", "--format", "perfect").stdout.split()) == 2
    (cyclotome.folder / "M1277.cert").unlink()
    assert "nothing to do" in cyclotome("run", "deck.yaml").stdout


@pytest.mark.parametrize(
    ("line", "deck"),
    [
        ("Factor=11,1,8", "exponents: [11]\ntrial_factor: {from_bits: 1, to_bits: 8}"),
        ("Pminus1=1,2,3697,-1,1000,20000", "exponents: [3697]\npm1: {b1: 1000, b2: 2e4}"),
        ('PRP=1,2,2699,-1,"5399"', "exponents: [2699]\nknown_factors: [5399]\ntest:"),
        ("Test=521", "exponents: [521]\ntest: {method: lucas_lehmer, shift: 7}"),
    ],
)
def test_a_deck_and_a_work_file_agree(cyclotome, line, deck):
    def outcome(output):
        tables = cyclotome.tables(output)
        del tables["ranks"]
        times = {"seconds": 0, "timestamp": 0}
        return {name: [row | times for row in rows] for name, rows in tables.items()}

    run_lines(cyclotome, line, "by_line", more="test: {shift: 7}")
    cyclotome.run(deck, "by_deck")
    assert len(outcome("by_line")["reports"]) == 1
    assert outcome("by_line") == outcome("by_deck")


def test_bad_lines_are_named_and_the_others_run(cyclotome):
    done = run_lines(
        cyclotome,
        "\ufeff# mine\r\n\r\n test = 127 \r\nTest=125\r\nECM2=1,2,1277,-1,5,5,1\r\nPRP=127\r"
        "Cert=1,2,521,-1,100\nprp=n/a,1,2,89,-1 // last",
    )
    warnings = done.stderr.splitlines()
    causes = {4: "125 is not prime", 5: "ECM2", 6: "line 3 has another test", 7: "no M521.cert"}
    assert len(warnings) == len(causes)
    for warning, (number, cause) in zip(warnings, causes.items(), strict=True):
        assert f"worktodo.txt:{number}: " in warning
        assert cause in warning
    assert claims(cyclotome, "exponent", "status") == [(89, "P"), (127, "P")]
    assert "no line can be run" in run_lines(cyclotome, "127\n", "other", status=2).stderr
    assert "0 good line" in run_lines(cyclotome, "", "other").stdout


def test_an_edited_work_file_reuses_work_and_loses_none(cyclotome):
    run_lines(cyclotome, "Factor=1277,20,30\nPRP=127\n")
    before = result_lines(cyclotome)
    assert "nothing to do" in run_lines(cyclotome, f"PRP={ID},1,2,127,-1\n").stdout
    run_lines(cyclotome, "Factor=1277,25,33\nFactor=1277,35,36\nFactor=1277,1,22\nTest=521\n")
    assert all(line in result_lines(cyclotome) for line in before)
    ranges = [(127, None, None), (521, None, None), (1277, 1, 20), (1277, 20, 30), (1277, 30, 33)]
    assert sorted(claims(cyclotome, "exponent", "bitlo", "bithi")) == [*ranges, (1277, 35, 36)]
    row = cyclotome.tables()["exponents"][-1]
    assert (row["from_bits"], row["to_bits"]) == (1, 33)
    refusal = run_lines(cyclotome, "\nTest=127", status=2).stderr
    assert "was prp and is now lucas_lehmer, on line 2" in refusal


def test_each_line_is_new_once_and_never_changes(cyclotome):
    def waiting():
        return json.loads(cyclotome("status", "out", "--json").stdout)["new_result_lines"]

    def new():
        return cyclotome("export", "out", "--format", "gimps", "--new").stdout.splitlines()

    run_lines(cyclotome, "PRP=521\nFactor=1277,1,20\n")
    assert waiting() == 2
    first = new()
    assert (len(first), waiting(), new()) == (2, 0, [])
    time.sleep(1.1)
    run_lines(cyclotome, "PRP=127\nFactor=1277,1,21\n")
    assert waiting() == 2
    everything = cyclotome("export", "out", "--format", "gimps").stdout.splitlines()
    assert sorted(first + new()) == sorted(everything)


def test_unfinished_work_claims_only_its_factors(cyclotome):
    cyclotome.run("exponents: [11, 1277]\ntrial_factor: {to_k: 10}\ntest: {iterations: 50}")
    keys = ("exponent", "factors", "rangecomplete")
    assert claims(cyclotome, *keys) == [(11, ["23"], False)]
