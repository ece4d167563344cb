"""Time and peak memory of `approximate` as the rows grow, each case in a process of its own.

python benchmarks/approximate_scaling.py
"""

import multiprocessing
import resource
import time

import numpy as np
from threadpoolctl import threadpool_limits

from starke_symbolic import LimitError, approximate

CASES = [
    ("expansion", 20, 5),
    ("expansion", 2_000, 50),
    ("expansion", 20_000, 50),
    ("expansion", 20_000, 200),
    ("square", 2_000, 50),
    ("hinge", 2_000, 50),
    ("square", 10_000, 50),
    ("square", 20_000, 50),
]


def measure(given, rows, size):
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, 10))
    y = np.sin(X[:, 0]) + X[:, 1] * X[:, 2] / 2 + random.normal(size=rows) / 3
    arguments = {
        "expansion": {"weights": y},
        "square": {"y": y},
        "hinge": {"y": np.sign(y), "loss": "hinge", "regularizer": "t/200"},
    }[given]
    started = time.process_time()
    try:
        with threadpool_limits(1):
            result = approximate(X, kernel="gaussian", sigma=3, size=size, **arguments)
        outcome = "{:g} to {:g}".format(*result.distance)
    except LimitError:
        outcome = "refused"
    seconds = time.process_time() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    name = given if given == "expansion" else f"data, {given} loss"
    return f"| {name} | {rows:,} | {size} | {seconds:.1f} | {peak:.0f} | {outcome} |"


if __name__ == "__main__":
    print("| Given | Rows | Size | CPU seconds | Peak MiB | Proved distance |")
    print("|---|---|---|---|---|---|")
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for case in CASES:
            print(pool.apply(measure, case), flush=True)
