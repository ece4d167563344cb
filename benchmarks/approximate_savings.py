"""Examples needed for an excess risk of 1% of the zero hypothesis's: ours against Nyström's.

python benchmarks/approximate_savings.py DATA_FOLDER

The data is standardized and σ is about √d. Each count is that of a proved set on which the learner
was retrained, except Nyström's: `approximate` would return θ*'s own terms wherever they are fewer.
"""

import sys
import time

import numpy as np
from paper_data import DataSet, classes, paper_data
from sklearn import datasets
from threadpoolctl import threadpool_limits

from starke_symbolic import approximate
from starke_symbolic.approximation.copies import count_examples
from starke_symbolic.approximation.driver import Nystrom
from starke_symbolic.tasks.problems import read_problem


def row(data, loss, regularizer, sigma=None):
    X, y = data.points, data.labels
    sigma = sigma or round(X.shape[1] ** 0.5, 1)
    options = {"sigma": sigma, "loss": loss, "regularizer": regularizer}
    goal = read_problem(X, y, None, None, None, options)[0].goal
    level = goal.nothing.error / 100
    trials = Nystrom(goal, X, np.random.default_rng(0), 30).reaching(level, len(y))
    theirs = min(count_examples(goal, trial) for trial in trials if trial.error <= level)
    on_rows = approximate(X, y, epsilon=level / len(y), on_rows=True, **options)
    started = time.process_time()
    ours = approximate(X, y, epsilon=level / len(y), **options)
    seconds = time.process_time() - started
    assert ours.reached and on_rows.reached
    return (
        f"| {data.name} | {len(y)} × {X.shape[1]} | {sigma} | {loss}, {regularizer} | {theirs} "
        f"| {on_rows.size} | {ours.size} | {theirs / ours.size:.1f} | {seconds:.1f} |"
    )


def main(folder):
    paper, (wine, grape) = paper_data(folder), datasets.load_wine(return_X_y=True)
    pixels, digit = datasets.load_digits(return_X_y=True)
    sets = [
        DataSet("Diabetes", *datasets.load_diabetes(return_X_y=True)),
        classes("Breast cancer", *datasets.load_breast_cancer(return_X_y=True)),
        classes("Wine, class 1", wine, grape == 1),
        classes("Digits, odd", pixels, digit % 2),
        *(paper[name] for name in ("Eunite", "Sonar", "Adult")),
    ]
    print("| Data | Shape | σ | Loss, Ω | Nyström | On rows | Ours | Ratio | CPU seconds |")
    print("|---|---|---|---|---|---|---|---|---|")
    print(row(sets[0].standardized(), "square", "t", sigma=3), flush=True)
    for data in sets:
        print(row(data.standardized(), "square", "t"), flush=True)
    for data in (sets[1], sets[2], paper["Sonar"]):
        print(row(data.standardized(), "hinge", "t/200"), flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main(*sys.argv[1:])
