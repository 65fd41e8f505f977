"""Includes point down the layers, and each outside library stays in its own."""

import re
from pathlib import Path

ROOT = Path(__file__).parent.parent.parent
LAYERS = [
    ("cli",),
    ("workloads",),
    ("cluster", "store", "deck"),
    ("gimps",),
    ("mersenne", "kzg", "modexp"),
    ("ntt", "curve"),
    ("field", "device"),
]
DEPTH = {area: depth for depth, areas in enumerate(LAYERS) for area in areas}
LIBRARY = {area for areas in LAYERS[4:] for area in areas}
HOMES = {"mpi.h": {"cluster"}, "hdf5.h": {"store"}, "yaml-cpp/": {"deck"}, "Kokkos": LIBRARY}


def includes():
    for top in (ROOT / "src", ROOT / "include/cyclotome"):
        for path in top.rglob("*.[ch]pp"):
            for mark, name in re.findall(r'^#include ([<"])([^>"]+)', path.read_text(), re.M):
                yield path, path.relative_to(top).parts[0], mark == '"', name


def test_includes_point_down():
    ours = [(path, area, name) for path, area, is_ours, name in includes() if is_ours]
    assert len(ours) > 300
    for path, area, name in ours:
        target = name.removeprefix("cyclotome/").split("/")[0]
        assert DEPTH[target] >= DEPTH[area], f"{path} includes {name}"
        if area == "cluster":
            assert target not in LIBRARY, f"{path} knows mathematics"
        if "include" in path.relative_to(ROOT).parts:
            assert name.startswith("cyclotome/"), f"{path} includes {name}, which is not installed"


def test_outside_libraries_stay_at_home():
    seen = set()
    for path, area, _, name in includes():
        for prefix, homes in HOMES.items():
            if name.startswith(prefix):
                assert area in homes, f"{path} includes {name}"
                seen.add(prefix)
    assert seen == set(HOMES)
