"""No smaller set, and no nearer one: planted sets, brute force, and the checker's refusals."""

import json
from copy import deepcopy
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from flint import fmpq, fmpq_mat

from starke_symbolic import CertificateError, approximate, teach, verify
from starke_symbolic.approximation.proofs import Prover, least_distance, set_for
from starke_symbolic.learners.outputs import Outputs
from starke_symbolic.learners.targets import Expansion
from starke_symbolic.parsing.floats import exact_rows
from starke_symbolic.parsing.learners import read_learner
from starke_symbolic.proof.extensions.distance.doubles import Balls
from starke_symbolic.proof.extensions.distance.smaller_sets import Barrier
from starke_symbolic.proof.kernel.theorem import Theorem

NAMES = ("x", "y", "z", "w")
KERNELS = [
    {"kernel": "gaussian", "gamma": "1/2"},
    {"kernel": "laplacian", "gamma": "1/3"},
    {"kernel": "exponential", "gamma": "1/3"},
    {"degree": 2, "gamma": "1/3"},
    {"degree": 3, "gamma": "2", "coef0": "1/5"},
    {"degree": 4, "gamma": "1/7", "coef0": "3"},
]


def function(points, weights):
    rows = exact_rows(np.round(points, 3)), exact_rows(np.round(weights.T, 7))
    outputs = Outputs(NAMES, *rows, (fmpq(0),) * weights.shape[1])
    return outputs if weights.shape[1] > 1 else outputs.each()[0]


def learner_of(**options):
    return read_learner(options, Expansion(NAMES, (), ()))


@pytest.mark.parametrize("options", KERNELS, ids=str)
@pytest.mark.parametrize(("outputs", "noise"), [(1, 1e-2), (1, 1e-5), (3, 1e-3)])
def test_a_planted_set_is_not_ruled_out_at_its_own_distance(options, outputs, noise):
    """The noise is far from the planted terms, so the bound is close, and an error would show."""
    random, learner = np.random.default_rng(outputs), learner_of(**options)
    spread = 20 if "kernel" in options else 2
    points, weights = spread * random.normal(size=(14, 4)), random.normal(size=(14, outputs))
    weights[2:] *= noise
    target, planted = function(points, weights), function(points[:2], weights[:2])
    targets = [target]
    if "degree" in options and outputs == 1:
        targets.append(learner.kernel.expand(target))
    for each in targets:
        found = Theorem(Prover(each, learner).completed(set_for(planted, each, learner)))
        stated = found.certificate
        assert stated.lower <= 2 and 0 < stated.least_distance <= stated.distance[1]
        if "kernel" in options:
            assert stated.least_distance > stated.distance[1] * fmpq(95, 100)


@pytest.mark.parametrize("seed", range(3))
def test_a_quadratic_has_exactly_the_distance_of_its_eigenvalues(seed):
    random = np.random.default_rng(seed)
    points, weights = random.integers(-4, 5, size=(7, 4)), random.normal(size=(7, 1))
    learner, target = learner_of(degree=2, gamma="1/3", coef0=2), function(points, weights)
    lifted = np.c_[points / 3**0.5, np.full(7, 2**0.5)]
    sizes = np.sort(np.linalg.eigvalsh((lifted.T * np.round(weights, 7).T) @ lifted) ** 2)
    for each in (target, learner.kernel.expand(target)):
        barrier = Prover(each, learner).barrier(fmpq(1, 10**9), fmpq(0), 4)[1]
        for size in range(5):
            truth = sizes[: 5 - size].sum() ** 0.5
            assert 0.999 * truth < float(least_distance(barrier, size)) <= truth


@pytest.mark.parametrize("regularizer", ["t/2", "t^2", "t^(3/2) + exp(t/9)"])
@pytest.mark.parametrize(
    "options",
    [
        {"loss": "hinge"},
        {"loss": "logistic", "bias": True},
        {"loss": "hinge", "bias": True, "labels": "sign"},
    ],
    ids=str,
)
def test_the_least_norm_asks_no_more_than_a_shrunk_target_takes(options, regularizer):
    shrunk = teach("3*x/2 + 2*y", regularizer=regularizer, **options)
    barrier = Barrier(shrunk._theorem.certificate.learner, fmpq(25))
    assert shrunk.upper - 1 <= barrier.fewest(fmpq(25, 4)).value <= shrunk.upper


def test_bounded_dual_weights_need_copies_of_a_lone_term():
    """Within 2 of 10·k(0, ·) lies 8·k(0, ·), and no example's weight is above 1/2."""
    options = {"weights": [10], "kernel": "gaussian", "loss": "huber", "loss_width": "1/2"}
    result = teach([[0]], tolerance="0.2001", **options)
    assert result.lower == result.upper == 16 and result.proof_text()


def test_a_product_of_balls_holds_the_exact_one():
    random = np.random.default_rng(0)
    rows = [[fmpq(int(a), 7) for a in row] for row in random.integers(-(10**9), 10**9, (6, 40))]
    exact, balls = fmpq_mat(rows), Balls.near(rows)
    squares = fmpq_mat([[a * a for a in row] for row in rows])
    found = ((balls * balls) @ balls.T @ balls).in_arb()
    for ball, truth in zip(
        found.entries(), (squares * exact.transpose() * exact).entries(), strict=True
    ):
        middle, radius = (Fraction(float(part)) for part in (ball.mid(), ball.rad()))
        assert abs(middle - Fraction(str(truth))) <= radius < abs(middle) / 10**9


def test_the_result_has_the_bounds_and_the_weights():
    result = approximate("5*x^2 + 3*y^2 + z^2/2 + w^2/2", epsilon=1)
    assert result.lower == result.size == 2 and result.norm == pytest.approx(34.5**0.5)
    assert result.least_distance == pytest.approx(0.5**0.5, rel=1e-4)
    moments = (result.X.T * result.weights) @ result.X
    assert np.linalg.eigvalsh(moments) == pytest.approx([0, 0, 3, 5], abs=1e-3)
    assert verify(result.certificate).to_json()["lower"] == 2


def test_an_epsilon_that_bounds_keep_out_of_reach_still_has_its_bound():
    result = approximate(
        [[0], [5], [10]], weights=[1, 1, 1], kernel="gaussian", epsilon=0.5, bounds=(0, 0)
    )
    assert not result.reached and result.size < result.lower == 3


@cache
def stored(kind):
    if kind == "sum":
        found = approximate([[0], [3], [9]], weights=[3, 2, 1], kernel="gaussian", size=1)
    elif kind == "powers":
        found = approximate([[1, 0], [0, 1]], weights=[3, 2], degree=4, size=1)
    elif kind == "form":
        found = teach("5*x^2 + 3*y^2 + z^2/2", tolerance="1/5")
    elif kind == "affine":
        found = teach("3*x + 4*y + 1", bias=True, coef0=1, tolerance="1/5")
    else:
        found = teach("3*x + 4*y", loss="hinge", tolerance="1/5")
    return json.loads(found.certificate)


def changed(kind, **edits):
    certificate = deepcopy(stored(kind))
    for path, value in edits.items():
        *parents, key = (int(part) if part.isdigit() else part for part in path.split("__"))
        holder = certificate
        for parent in parents:
            holder = holder[parent]
        holder[key] = value
    return json.dumps(certificate)


HUGE = str(10**101)
REFUSALS = [
    ("lower bound, 2, is not proved", "sum", {"lower": 2}),
    ("lower bound, -1, is not proved", "sum", {"lower": -1}),
    ("lower bound, 3, is not proved", "form", {"lower": 3}),
    ("lower bound, 2, is not proved", "form", {"vectors": None}),
    ("lower bound, 17, is not proved", "capacity", {"lower": 17}),
    ("least distance is not proved", "sum", {"least_distance": "9/4"}),
    ("least distance is not proved", "sum", {"least_distance": "-1"}),
    ("not proved to be within", "form", {"tolerance": "1/100"}),
    (
        "not proved to be within",
        "affine",
        {"target__terms__2__1": "2", "distance": ["0", "9"], "tolerance": "1", "lower": 0},
    ),
    ("both a tolerance and", "form", {"epsilon": "1"}),
    ("is negative", "form", {"tolerance": "-1/5"}),
    ("is negative", "sum", {"epsilon": "-1"}),
    ("not its direction", "sum", {"learner__goal": "direction"}),
    ("past the teacher's", "sum", {"learner__max_label": "1"}),
    ("just when it has evidence", "capacity", {"evidence": None}),
    ("just when it has evidence", "powers", {"evidence": {"kind": "terms", "copies": [1]}}),
    ("not both", "capacity", {"copies": [1]}),
    ("has no landmarks", "form", {"landmarks": [0]}),
    ("have no landmarks", "sum", {"landmarks": []}),
    ("no point of the target", "sum", {"landmarks__0": 3}),
    ("no point of the target", "sum", {"landmarks__0": -1}),
    ("no Koszul", "sum", {"vectors__wedge": 1}),
    ("has no singular vector", "sum", {"vectors__right": []}),
    ("needs 3 entries", "sum", {"vectors__left__0": [1]}),
    ("needs 3 entries", "sum", {"vectors__left__0__0": 2**53 + 1}),
    ("points or γ are out of", "sum", {"target__points__2__0": HUGE}),
    (
        "a number is out of",
        "powers",
        {"target__points__1__1": HUGE, "target__weights__1": f"2/{10**404}"},
    ),
    (
        "could not be enclosed",
        "powers",
        {"target__points__1__1": str(10**90), "target__weights__1": f"2/{10**360}"},
    ),
]


@pytest.mark.parametrize(("complaint", "kind", "edits"), REFUSALS, ids=[r[0] for r in REFUSALS])
def test_a_missed_hypothesis_gets_its_own_complaint(complaint, kind, edits):
    with pytest.raises(CertificateError, match=complaint):
        verify(changed(kind, **edits))


@pytest.mark.parametrize(
    "stated",
    [{"lower": 2, "epsilon": "0"}, {"least_distance": "9/10"}, {"tolerance": "1"}],
    ids=str,
)
@pytest.mark.parametrize("variables", [["x"], []], ids=str)
def test_a_constant_among_the_terms_is_no_obstacle_to_a_free_bias(variables, stated):
    """The target is the constant 1, which one example teaches."""
    certificate = json.loads(teach("x + 100", tolerance=0.1, bias=True, coef0=1).certificate)
    if not variables:
        certificate["learner"]["kernel"] = {"name": "gaussian", "gamma": "1"}
    taught = {"kind": "expansion", "variables": variables, "points": [], "weights": []}
    target = taught | {"points": [["0"] * len(variables)], "weights": ["1"]}
    certificate |= {"taught": taught, "target": target, "evidence": None, "copies": [1]}
    certificate |= {"distance": ["0", "2"], "lower": 0, "tolerance": None}
    assert verify(json.dumps(certificate)).size == 1
    with pytest.raises(CertificateError, match="belongs in its bias"):
        verify(json.dumps(certificate | stated))


@pytest.mark.parametrize("kind", ["sum", "powers", "form", "capacity"])
def test_each_kind_of_bound_has_a_written_proof(kind):
    result = verify(changed(kind))
    assert "The lower bound" in result.proof_text() and result.proof_latex()


@pytest.mark.parametrize("seed", range(10))
def test_no_vectors_prove_more_than_is_true(seed):
    """The terms are far apart, so the heaviest alone is at a distance of √5, and none is nearer."""
    random = np.random.default_rng(seed)
    left, right = (random.integers(-9, 10, (random.integers(1, 5), 3)).tolist() for _ in range(2))
    vectors = {"left": np.repeat(left, 2, axis=0).tolist() if seed % 2 else left, "right": right}
    with pytest.raises(CertificateError, match="least distance"):
        verify(changed("sum", vectors=vectors, lower=0, least_distance="2237/1000"))
