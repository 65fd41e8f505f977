"""GIMPS's formats from their definitions, apart from the program."""

import hashlib
import json
import zlib

import gmpy2

ID = "0123456789ABCDEF0123456789ABCDEF"
WORK_DECK = "exponents: {worktodo: worktodo.txt}"


def checksum(line):
    kind = {"PRP-3": "PRP", "P-1": "PM1"}.get(line["worktype"], line["worktype"])
    res64, shift = line.get("res64", "").lower(), line.get("shift-count")
    middle = {
        "TF": [line.get("bitlo"), line.get("bithi"), int(line.get("rangecomplete", 0))],
        "PM1": [line.get("b1"), line.get("b2", ""), ""],
        "LL": [res64, "", shift],
        "PRP": [res64, line.get("res2048", "").lower(), f"{shift}_3_{line.get('residue-type')}"],
    }[kind]
    fields = [line["exponent"], kind]
    fields += [",".join(line.get(key, [])) for key in ("factors", "known-factors")]
    fields += [*middle, line.get("fft-length", "")]
    fields += ["" if kind == "TF" else f"gerbicz:{line['errors']['gerbicz']}"]
    fields += [line["program"]["name"], line["program"]["version"], "", ""]
    fields += [line["os"]["os"], line["os"]["architecture"], line["timestamp"]]
    return f"{zlib.crc32(';'.join(map(str, fields)).encode()):08X}"


def result_lines(cyclotome, output="out"):
    text = cyclotome("export", output, "--format", "gimps").stdout
    lines = [json.loads(line) for line in text.splitlines()]
    for line in lines:
        assert line["program"]["name"] == "cyclotome"
        if line["worktype"] != "Cert":
            assert line["checksum"] == {"version": 1, "checksum": checksum(line)}
    return lines


def claims(cyclotome, *keys, output="out"):
    return [tuple(line.get(key) for key in keys) for line in result_lines(cyclotome, output)]


def proven_residue(path):
    """3^(2^p), if the proof file holds."""
    *header, body = path.read_bytes().split(b"\n", 5)
    p = int(header[4].removeprefix(b"NUMBER=M").split(b"/")[0])
    size, modulus = (p + 7) // 8, gmpy2.mpz(2) ** p - 1
    last, *middles = (body[i : i + size] for i in range(0, len(body), size))
    assert header[:4] == [b"PRP PROOF", b"VERSION=2", b"HASHSIZE=64", b"POWER=%d" % len(middles)]
    a, b, span, digest = 3, int.from_bytes(last, "little"), p, hashlib.sha3_256(last).digest()
    for middle in middles:
        digest = hashlib.sha3_256(digest + middle).digest()
        h, m = int.from_bytes(digest[:8], "little"), int.from_bytes(middle, "little")
        a = gmpy2.powmod(a, h, modulus) * m % modulus
        b = gmpy2.powmod(m, h, modulus) * b ** (1 + span % 2) % modulus
        span = (span + 1) // 2
    assert gmpy2.powmod(a, 2**span, modulus) == b
    return int.from_bytes(last, "little")
