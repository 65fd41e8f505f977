#!/usr/bin/env python3
"""Plots a mersenne run: the exponents left after each step, and each rank's throughput."""

import argparse
from pathlib import Path

import h5py
import numpy as np
from matplotlib.figure import Figure

STEP_NAMES = {"trial_factor": "trial factoring", "pm1": "P-1"}


def exponents_left(results: h5py.File) -> dict[str, int]:
    """How many may still give a prime, at the start and after each step that removed any."""
    left = results["exponents/exponent"][:]
    counts = {"start": len(left)}
    methods = results["factors/method"].asstr()[:]
    for method, name in STEP_NAMES.items():
        factored = results["factors/exponent"][:][methods == method]
        if len(factored) > 0:
            left = np.setdiff1d(left, factored)
            counts[name] = len(left)
    if len(results["tests/exponent"]) > 0:
        statuses = results["exponents/status"].asstr()[:]
        counts["tests"] = int(np.isin(statuses, ["undecided", "prime", "probable_prime"]).sum())
    return counts


def plot(results: h5py.File) -> Figure:
    figure = Figure(figsize=(10, 4), layout="constrained")
    steps, ranks = figure.subplots(1, 2)
    counts = exponents_left(results)
    steps.bar_label(steps.bar(list(counts), list(counts.values())))
    steps.set(title="Exponents left after each step", ylabel="exponents")

    # Units differ in size, so each counts as the time that it was expected to take.
    busy = np.maximum(results["ranks/busy_seconds"][:], 1e-9)
    ranks.bar(range(len(busy)), results["ranks/cost"][:] / busy)
    ranks.set(title="Throughput in the latest start", xlabel="rank")
    ranks.set_ylabel("estimated seconds of work, per second")
    ranks.xaxis.get_major_locator().set_params(integer=True)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Example: plot_campaign.py out/first_run campaign.png"
    )
    parser.add_argument("output", type=Path, help="a run's output folder, or its results.h5")
    parser.add_argument("picture", type=Path, help="the file to write: PNG, SVG or PDF")
    arguments = parser.parse_args()
    path = arguments.output / "results.h5" if arguments.output.is_dir() else arguments.output
    try:
        with h5py.File(path) as results:
            if results.attrs.get("job") != "mersenne":
                parser.error(f"{path} is not from a mersenne run")
            plot(results).savefig(arguments.picture)
    except (OSError, ValueError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
