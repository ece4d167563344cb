"""‖θ̂ − θ*‖ at equal size: ours against dlib.reduce, on an SVM that dlib trained.

python benchmarks/approximate_dlib.py DATA_FOLDER

It needs dlib. dlib tunes its SVM against the clock, so the target differs a little between runs.
Its `reduce` takes points that are already normalized, and runs here at two tolerances, of which
the better counts. Both errors are computed by the same few lines below.
"""

import sys
import time

import dlib
import numpy as np
from paper_data import classes, paper_data
from sklearn import datasets
from sklearn.metrics.pairwise import rbf_kernel

from starke_symbolic import approximate

SIZES = (2, 5, 10, 20, 40)
TOLERANCES = (1e-3, 1e-9)


def terms(function):
    return np.array([list(x) for x in function.basis_vectors]), np.array(list(function.alpha))


def distance(first, second, gamma):
    points, weights = np.vstack([first[0], second[0]]), np.concatenate([first[1], -second[1]])
    return np.sqrt(max(weights @ rbf_kernel(points, gamma=gamma) @ weights, 0))


def rows(data):
    points = np.ascontiguousarray(data.points)
    function = dlib.auto_train_rbf_classifier(points, data.labels, 5, False)
    target, gamma = terms(function), function.kernel_function.gamma
    normalized = (points - np.array(list(function.means))) * list(function.invstd_devs)
    norm = distance(target, (target[0], 0 * target[1]), gamma)
    for size in (size for size in SIZES if size < len(target[1])):
        started = time.process_time()
        reduced = [dlib.reduce(function, normalized, size, eps) for eps in TOLERANCES]
        theirs = min(distance(target, terms(f), gamma) for f in reduced)
        middle = time.process_time()
        result = approximate(
            target[0], weights=target[1], kernel="gaussian", gamma=gamma, size=size
        )
        finished = time.process_time()
        gram = rbf_kernel(result.X, gamma=gamma)
        retrained = np.linalg.solve(gram + np.eye(result.size) / 2, result.y)
        ours = distance(target, (result.X, retrained), gamma)
        yield (
            f"| {data.name} | {len(target[1])} | {size} | {theirs / norm:.3g} | {ours / norm:.3g} "
            f"| {ours / theirs:.3f} | {middle - started:.1f} | {finished - middle:.1f} |"
        )


def main(folder):
    paper = paper_data(folder)
    print("| Data | Terms | Size | dlib | Ours | Ratio | dlib, s | Ours, s |")
    print("|---|---|---|---|---|---|---|---|")
    for data in (
        classes("Moons", *datasets.make_moons(500, noise=0.3, random_state=0)),
        classes("Breast cancer", *datasets.load_breast_cancer(return_X_y=True)),
        paper["Sonar"],
    ):
        for row in rows(data):
            print(row, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
