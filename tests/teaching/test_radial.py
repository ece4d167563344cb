import pickle

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from starke_symbolic import InputError, teach, verify
from tests.teaching import solvers

KERNELS = [
    ({"kernel": "gaussian", "sigma": 2}, "sqeuclidean", 1 / 8),
    ({"kernel": "exponential", "sigma": 2}, "euclidean", 1 / 8),
    ({"kernel": "laplacian", "sigma": 2}, "cityblock", 1 / 2),
    ({"kernel": "laplacian", "gamma": "1/3", "norm": 2}, "euclidean", 1 / 3),
]
GRID = np.random.default_rng(0).uniform(-4, 4, (20, 2))
small = st.integers(-3, 3)
expansions = st.lists(st.tuples(st.tuples(small, small), small), min_size=1, max_size=5)


def retrained(result, kernel, loss, weight, bias=False):
    """The values on the grid of what the learner outputs."""
    if not len(result.y):
        return np.zeros(len(GRID))
    gram, offset = kernel(result.X, result.X), 0
    if loss == "square":
        alpha, offset = solvers.ridge(gram, result.y, weight, bias)
    elif loss == "hinge":
        alpha = solvers.hinge(gram, result.y, weight)
    else:
        values, vectors = np.linalg.eigh(gram)
        values, vectors = values[values > 1e-10], vectors[:, values > 1e-10]
        alpha = vectors / values**0.5 @ solvers.logistic(vectors * values**0.5, result.y, weight)
    return kernel(GRID, result.X) @ alpha + offset


def function(metric, gamma):
    return lambda a, b: np.exp(-gamma * cdist(a, b, metric))


@pytest.mark.parametrize("loss", ["square", "hinge", "logistic"])
@given(expansions, st.sampled_from(KERNELS))
def test_the_learner_gives_the_expansion_back(loss, terms, choice):
    (points, weights), kernel = zip(*terms, strict=True), function(*choice[1:])
    result = teach(points, weights=weights, loss=loss, regularizer="t/8", **choice[0])
    assert result.status == "exact"
    wanted = kernel(GRID, points) @ weights
    assert retrained(result, kernel, loss, 1 / 8) == pytest.approx(wanted, abs=1e-7)


@given(expansions, st.sampled_from(KERNELS))
def test_a_free_bias_needs_weights_that_sum_to_0(terms, choice):
    (points, weights), kernel = zip(*terms, strict=True), function(*choice[1:])
    result = teach(points, weights=weights, bias=True, **choice[0])
    assert (result.status == "unteachable") == (sum(weights) != 0)
    points, weights = [*points, (5, 5)], [*weights, -sum(weights)]
    result = teach(points, weights=weights, bias=True, **choice[0])
    wanted = kernel(GRID, points) @ weights
    assert retrained(result, kernel, "square", 1 / 2, True) == pytest.approx(wanted, abs=1e-9)


def test_repeated_points_are_merged_and_zero_weights_dropped():
    result = teach([[0], [1], [0], [2], [3], [3]], weights=[1, 1, 2, 0, 5, -5], kernel="gaussian")
    assert (result.lower, result.upper) == (2, 2)
    near = sympy.exp(sympy.Rational(-1, 2))
    assert [(e.x, e.y) for e in result.examples] == [
        ((0,), near + sympy.Rational(9, 2)),
        ((1,), 3 * near + sympy.Rational(3, 2)),
    ]


def test_a_regularizer_that_is_not_linear_acts_by_its_slope_at_the_target():
    points, weights, kernel = [[0, 0], [1, 2]], np.array([1, -2]), function("sqeuclidean", 1 / 2)
    result = teach(points, weights=weights, kernel="gaussian", regularizer="t^(3/2) + exp(t/9)")
    t = weights @ kernel(points, points) @ weights
    slope = 1.5 * t**0.5 + np.exp(t / 9) / 9
    assert retrained(result, kernel, "square", slope) == pytest.approx(
        kernel(GRID, points) @ weights
    )


@pytest.mark.parametrize(
    ("points", "weights", "copies"),
    [
        ([[0], [10**6]], [1, 1], [2, 2]),
        ([[0], [10**6]], [1, -1], [1, 1]),
        ([[-1], [0], [1]], [1, 2, -1], [3, 4, 1]),
    ],
)
def test_a_tie_or_a_near_tie_in_the_copies_is_settled(points, weights, copies):
    result = teach(points, weights=weights, kernel="gaussian", loss="hinge")
    assert result.status == "exact"
    assert [example.copies for example in result.examples] == copies


def test_a_term_too_far_to_be_seen_still_breaks_a_tie():
    result = teach([[0], [10**6]], kernel="gaussian", loss="hinge", regularizer="t^2/8")
    assert (result.lower, result.upper) == (4, 4)


@pytest.mark.parametrize("choice", KERNELS)
def test_a_long_expansion_is_taught_and_pickles(choice):
    random, kernel = np.random.default_rng(1), function(*choice[1:])
    points, weights = random.normal(0, 3, (25, 2)), random.normal(size=25)
    result = pickle.loads(pickle.dumps(teach(points, weights=weights, **choice[0])))
    assert retrained(result, kernel, "square", 1 / 2) == pytest.approx(
        kernel(GRID, points) @ weights
    )
    assert verify(result.certificate).upper == 25


def test_of_the_polynomials_only_constants_are_in_reach():
    assert teach("0", kernel="gaussian").upper == 0
    assert teach("3", variables="x", kernel="gaussian", bias=True).y.tolist() == [3]
    with pytest.raises(InputError, match="only a learner with a free bias"):
        teach("3", kernel="gaussian")
    with pytest.raises(InputError, match="give the target as points and weights"):
        teach("x", kernel="gaussian")
