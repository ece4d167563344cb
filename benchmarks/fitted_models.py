"""Shrinks fitted KernelRidge models, and sets each time beside scikit-learn's fit in the same run.

python benchmarks/fitted_models.py [--threads N] [quadratic] [cubic]
"""

import argparse
import time

import numpy as np
from sklearn import datasets
from sklearn.kernel_ridge import KernelRidge
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_limits

import starke_symbolic

ROWS = 10_000
TOLERANCE = 1e-8
HEADER = (
    "| Model | Rows | Features | Examples | Lower bound | Goal | Fit, s | Teach, s | Teach ÷ fit "
    "| Error on rows | Error on new points | Farthest point | Met |"
)


def generated(features):
    random = np.random.default_rng(features)
    X = random.normal(size=(ROWS, features))
    signal = X[:, 0] * X[:, 1] + np.sin(X @ random.normal(size=features) / features**0.5)
    return X, signal + random.normal(size=ROWS) / 10


def cases(kinds):
    if "quadratic" in kinds:
        for features in (10, 30, 100):
            yield "quadratic, generated", 2, *generated(features), features + 1
    if "cubic" in kinds:
        for name, goal in (("iris", 9), ("diabetes", 27), ("wine", 41)):
            X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
            yield f"cubic, {name}", 3, scale(X), y.astype(float), goal


def relative_error(refit, model, points):
    wanted, found = (
        np.concatenate([fitted.predict(block) for block in np.array_split(points, 10)])
        for fitted in (model, refit)
    )
    return abs(found - wanted).max() / abs(wanted).max()


def measure(name, degree, X, y, goal, clock):
    started = clock()
    model = KernelRidge(kernel="poly", degree=degree).fit(X, y)
    fitted = clock()
    result = starke_symbolic.teach(model)
    estimator, points, labels = result.to_sklearn()
    fit_time, teach_time = fitted - started, clock() - fitted

    refit = estimator.fit(points, labels)
    new = np.random.default_rng(0).normal(size=(1000, X.shape[1]))
    errors = [relative_error(refit, model, rows) for rows in (X, new)]
    met = result.upper <= goal and max(errors) < TOLERANCE
    if degree == 2:
        met = met and result.status == "exact" and teach_time < fit_time
    cells = [
        *(name, f"{len(X):,}", X.shape[1], result.upper, result.lower, goal),
        *(f"{fit_time:.2f}", f"{teach_time:.1f}"),
        f"{teach_time / fit_time:.2f}" if degree == 2 else "",
        *(f"{error:.0e}" for error in errors),
        f"{np.sqrt((points**2).mean(axis=1)).max():.1f}",
        "yes" if met else "NO",
    ]
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
    return met


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=["quadratic", "cubic"])
    parser.add_argument(
        "--threads", type=int, default=1, help="with 1, times are CPU time; with more, wall time"
    )
    arguments = parser.parse_args()
    clock = time.process_time if arguments.threads == 1 else time.perf_counter
    print(HEADER, "|---" * (HEADER.count("|") - 1) + "|", sep="\n")
    with threadpool_limits(arguments.threads):
        met = [measure(*case, clock) for case in cases(arguments.kinds)]
    raise SystemExit(not all(met))


if __name__ == "__main__":
    main()
