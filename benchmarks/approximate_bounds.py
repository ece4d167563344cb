"""The lower bounds of `approximate`, against those from every eigenvalue, and what they cost.

python benchmarks/approximate_bounds.py

The reference is the tail of the eigenvalues of K^½·diag(α)·K^½ in floating point, for the whole
Gram matrix K at γ/2. The bound's time is that of finding and checking it; the search's is that of
the trials alone, without any proof.
"""

import time
import tracemalloc
from unittest.mock import patch

import numpy as np
from scipy.spatial.distance import cdist
from sklearn import datasets
from sklearn.kernel_ridge import KernelRidge
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_limits

from starke_symbolic import approximate
from starke_symbolic.approximation import proofs, search
from starke_symbolic.proof.extensions.distance import claim


def timed(size, target, **options):
    """The result, the seconds of the bound, and those of the search."""
    spent, searched, trials = [], [], search.Problem._trials

    def clocked(function):
        def call(*arguments):
            started = time.process_time()
            answer = function(*arguments)
            spent.append(time.process_time() - started)
            return answer

        return call

    def clocked_trials(*arguments):
        started = time.process_time()
        for trial in trials(*arguments):
            searched.append(time.process_time() - started)
            yield trial
            started = time.process_time()
        searched.append(time.process_time() - started)

    with (
        patch.object(search.Problem, "_trials", clocked_trials),
        patch.object(proofs.Prover, "barrier", clocked(proofs.Prover.barrier)),
        patch.object(claim, "barrier_of", clocked(claim.barrier_of)),
    ):
        result = approximate(target=target, size=size, **options)
    return result, sum(spent), sum(searched)


def tails(model):
    points = model.X_fit_
    squares, axes = np.linalg.eigh(np.exp(-model.gamma / 2 * cdist(points, points, "sqeuclidean")))
    features = axes * np.sqrt(np.maximum(squares, 0))
    values = np.linalg.eigvalsh((features.T * model.dual_coef_) @ features)
    return np.sqrt(np.cumsum(np.sort(values**2))[::-1])


def models():
    line = np.linspace(0, 10, 300)[:, None]
    moons, side = datasets.make_moons(400, noise=0.2, random_state=0)
    iris, species = datasets.load_iris(return_X_y=True)
    cells, benign = datasets.load_breast_cancer(return_X_y=True)
    for name, X, y, gamma in [
        ("A sine", line, np.sin(2 * line[:, 0]), 1),
        ("Moons", moons, 2 * side - 1, 1),
        ("Iris", scale(iris), species - 1, 1 / 4),
        ("Breast cancer", scale(cells), 2 * benign - 1, 1 / 30),
    ]:
        yield name, KernelRidge(kernel="rbf", gamma=gamma, alpha=0.1).fit(X, y)


def main():
    print(
        "| Data, size | Bound ÷ reference | Distance ÷ bound | `lower` | Seconds: bound, search |"
    )
    print("|---|---|---|---|---|")
    for name, model in models():
        reference = tails(model)
        for size in (2, 4, 8, 16):
            result, bound, rest = timed(size, model)
            least = result.least_distance
            print(
                f"| {name}, {size} | {least / reference[size]:.3f} "
                f"| {result.distance[1] / least:.2f} | {result.lower} | {bound:.2f}, {rest:.2f} |"
            )
    random = np.random.default_rng(0)
    points = random.normal(size=(10_000, 5))
    weights = np.sin(2 * points[:, 0]) * points[:, 1] + random.normal(size=len(points))
    options = {"weights": weights, "kernel": "gaussian", "gamma": "1/5"}
    result, bound, rest = timed(16, points, **options)
    ratio = result.distance[1] / result.least_distance
    print(f"| 10,000 terms, 16 | | {ratio:.2f} | {result.lower} | {bound:.2f}, {rest:.2f} |")
    tracemalloc.start()
    approximate(target=points, size=2, **options)
    print(f"At size 2, its peak is {tracemalloc.get_traced_memory()[1] / 2**20:.0f} MiB.")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
