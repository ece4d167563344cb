"""Irrational targets, under every kind of learner and teacher."""

import json

import numpy as np
import pytest
import sympy
from flint import fmpq

from starke_symbolic import CertificateError, teach, verify
from starke_symbolic.algebra.forms import domain_of
from starke_symbolic.algebra.inertia import inertia
from starke_symbolic.algebra.number_fields import value_of
from starke_symbolic.algebra.roots import Root
from tests.teaching import planting, solvers
from tests.teaching.test_planted import assert_lower_bound_allows


@pytest.mark.parametrize(
    ("target", "degree", "loss", "options", "size"),
    [
        ("sqrt(2)*x + y", 1, "hinge", {"goal": "direction"}, 1),
        ("x^2 - sqrt(5)*x*y", 2, "logistic", {"goal": "direction"}, 2),
        ("sqrt(2)*x + y", 1, "square", {"regularizer": 0}, 2),
        ("x^2 - sqrt(5)*x*y", 2, "absolute", {"regularizer": 0}, 3),
        ("sqrt(2)*x - y", 1, "logistic", {"regularizer": 0, "labels": "sign"}, 3),
        ("sqrt(2)*x - y", 1, "squared-hinge", {"regularizer": 0}, 3),
    ],
)
def test_a_solver_retrains_the_set(target, degree, loss, options, size):
    result = verify(teach(target, loss=loss, **options).certificate)
    space, weight = solvers.Space(2, degree, 0, 1), options.get("regularizer", 0.5)
    assert (result.lower, result.upper) == (size, size)
    assert solvers.teaches(result, space, f"{result.scale}*({target})", loss, weight)
    assert (
        "sqrt" in result.proof_text() and result.proof_latex() and result.to_json() and str(result)
    )


POOL = [[1, 0], [0, 1], [1, 1], [-1, 2], [2, -1]]
SIGNS = {"bias": True, "labels": "sign"}


@pytest.mark.parametrize(
    ("target", "degree", "loss", "options", "size"),
    [
        ("sqrt(2)*x + y", 1, "hinge", {"regularizer": 0}, 3),
        ("x^2 - sqrt(5)*x*y", 2, "hinge", {"regularizer": 0, "labels": "sign"}, 4),
        ("x^2 + sqrt(2)*y^2", 2, "hinge", {"regularizer": 0}, 5),
        ("sqrt(2)*x + y + sqrt(2)/3", 1, "hinge", SIGNS, 4),
        ("sqrt(2)*x/3 + 1/2 + y/4", 1, "logistic", SIGNS, 2),
        ("sqrt(2)*x + y", 1, "hinge", {"radius": 1, "max_label": "1/2"}, 4),
        ("(x + sqrt(2)*y)^2/4", 2, "square", {"max_label": "1/2"}, 5),
        ("sqrt(2)*x + y", 1, "square", {"pool": POOL}, 2),
        ("sqrt(2)*x + y", 1, "hinge", {"pool": POOL}, 3),
        ("x^2 + sqrt(2)*y^2", 2, "hinge", {}, 3),
    ],
    ids=str,
)
def test_a_solver_retrains_the_set_of_a_limited_teacher(target, degree, loss, options, size):
    result = verify(teach(target, loss=loss, **options).certificate)
    space, weight = solvers.Space(2, degree, 0, 1), options.get("regularizer", 0.5)
    assert (result.lower, result.upper) == (size, size)
    assert solvers.teaches(result, space, target, loss, weight, options.get("bias", False))
    assert "Algebraic(" not in result.proof_text() + result.proof_latex() + str(result)


@pytest.mark.parametrize(
    ("target", "size"),
    [("sqrt(2)*x + y - 1", 4), ("x^2 - cbrt(2)*y^2", 5), ("x^2 + sqrt(2)*y^2 - 1", 7)],
)
def test_perceptron_loss_leaves_only_the_targets_ray(target, size):
    result = teach(target, loss="perceptron")
    degree = int(sympy.total_degree(sympy.sympify(target), *sympy.symbols("x y")))
    space = solvers.Space(2, degree, int("1" in target))
    signed = space.features(result.X) * result.y[:, None]
    vector = space.vector(sympy.sympify(target))
    rows, limits = (
        np.r_[-signed, [vector, -vector]],
        [*[1e-9] * size, *np.r_[1, -1] * (vector @ vector)],
    )
    ends = solvers.extent(rows, limits, [(None, None)] * len(space), len(space))
    assert result.lower == result.upper == size and np.allclose(ends, vector, atol=1e-5)


@pytest.mark.parametrize(
    ("target", "options"),
    [
        ("(x - sqrt(2)*y)^2*(x + y)", {"loss": "perceptron"}),
        ("x^2 + x*y + sqrt(2)*y^2 + z^2", {"loss": "perceptron"}),
        ("x^4 - sqrt(2)*x^2*y^2 + y^4 + z^4", {"loss": "perceptron"}),
        ("sqrt(2)/3", SIGNS | {"variables": "x"}),
        ("sqrt(2)*x + y", {"pool": [[1, 1], [2, 2]]}),
        ("sqrt(2)*x + y", {"pool": POOL, "loss": "hinge", "labels": "sign"}),
        ("sqrt(2)*x + 9 + sqrt(2)", {"bias": True, "max_label": 1, "radius": 1}),
    ],
    ids=str,
)
def test_what_no_set_teaches(target, options):
    result = verify(teach(target, **options).certificate)
    assert result.status == "unteachable" and "Algebraic(" not in result.proof_text() + str(result)


def test_a_zero_of_a_conjugate_is_no_zero_of_the_target():
    certificate = json.loads(teach("sqrt(2)*x + y", loss="perceptron").certificate)
    zero = certificate["evidence"]["examples"][0]
    (root,) = (x["root"] for x in zero["x"] if isinstance(x, dict))
    root["index"] = 1 - root["index"]
    with pytest.raises(CertificateError, match=r"pins nothing|does not supply"):
        verify(json.dumps(certificate))


@pytest.mark.parametrize("loss", ["hinge", "square", "squared-hinge", "huber"])
@pytest.mark.parametrize("limit", ["labels", "radius", "max_label", "pool"])
def test_no_lower_bound_exceeds_a_planted_set(loss, limit, monkeypatch):
    monkeypatch.setattr("starke_symbolic.teaching.limited.SetSearch._of_size", lambda *_: None)
    random = np.random.default_rng(list(f"{loss} {limit}".encode()))
    size, _, target, options = planting.planted(random, loss, [limit], sympy.sqrt(2) / 2)
    assert_lower_bound_allows(size, target, options)


@pytest.mark.parametrize("seed", range(6))
def test_inertia_over_a_field_is_that_of_the_eigenvalues(seed):
    random, root = np.random.default_rng(seed), value_of(Root((fmpq(-2), fmpq(0), fmpq(1)), 1))
    a, b = (
        m + m.T - 2 * np.diag(m.diagonal()) * (seed % 2) for m in random.integers(-1, 2, (2, 4, 4))
    )
    rows = [
        [root * int(y) + int(x) for x, y in zip(*pair, strict=True)]
        for pair in zip(a, b, strict=True)
    ]
    values = np.linalg.eigvalsh(a + b * 2**0.5)
    assert inertia(domain_of(x for row in rows for x in row).matrix(rows, 4)) == (
        sum(values > 1e-9),
        sum(values < -1e-9),
    )
