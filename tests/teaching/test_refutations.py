"""Sizes that are refuted, against sets that are planted with no room to spare."""

import json
from random import Random

import pytest
from flint import fmpq

from starke_symbolic import StarkeError, teach, verify
from starke_symbolic.certificates.arguments import Argued
from starke_symbolic.learners.kernels import PolynomialKernel
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.regularizer import Regularizer
from starke_symbolic.learners.targets import Expansion
from starke_symbolic.proof.kernel.ranks.witnesses import RationalTerm
from starke_symbolic.proof.kernel.teaching.condition import Condition
from starke_symbolic.teaching.refutations import refuted
from tests.teaching import solvers


@pytest.mark.parametrize(("target", "degree", "size"), [("x^3 + y^3", 3, 3), ("x^2 - y^2", 2, 4)])
def test_the_gap_between_rank_and_copies_is_closed(target, degree, size):
    result = teach(target, loss="hinge", regularizer="5*t/8")
    assert (result.lower, result.upper) == (size, size)
    assert solvers.teaches(result, solvers.Space(2, degree, 0, 1), target, "hinge", 5 / 8)


@pytest.mark.parametrize(
    ("width", "degree", "coef0", "count"),
    [
        (2, 2, 0, 2),
        (3, 2, 0, 3),
        (2, 2, 1, 4),
        (2, 3, 0, 2),
        (2, 3, 0, 3),
        (1, 3, 2, 3),
        (2, 4, 0, 3),
        (2, 4, 0, 4),
        (2, 6, 0, 4),
        (3, 3, 0, 4),
    ],
)
def test_no_size_is_refuted_that_a_planted_set_has(width, degree, coef0, count):
    kernel, sharp = PolynomialKernel(degree, fmpq(2), fmpq(coef0)), 0
    for seed in range(12):
        random = Random(f"{width} {degree} {count} {seed}")
        points = [tuple(fmpq(random.randint(-9, 9), 7) for _ in range(width)) for _ in range(count)]
        weights = [
            fmpq(random.choice([-1, 1, 2]), 1)
            / kernel.of_product(sum(c * c for c in x) + fmpq(1, 99))
            for x in points
        ]
        target = kernel.expand(Expansion(tuple("xyz"[:width]), tuple(points), tuple(weights)))
        shares = [
            a
            * sum(
                b * kernel.of_product(sum(map(fmpq.__mul__, x, z)))
                for b, z in zip(weights, points, strict=True)
            )
            for a, x in zip(weights, points, strict=True)
        ]
        if not target.terms or not all(map(any, points)):
            continue
        # The heaviest example then lies on the margin with its full weight.
        learner = Learner(kernel, "hinge", Regularizer(((fmpq(1), 1 / max(shares) / 2),)))
        terms = tuple(map(RationalTerm, weights, map(kernel.power_point, points)))
        lower, _ = refuted(Condition(target, learner), Argued(0), count + 2, terms)
        assert lower <= count, (points, weights)
        sharp += lower == count
    assert sharp or count > 3


@pytest.mark.parametrize(
    ("target", "regularizer", "size", "kind"),
    [
        ("2*x^4 + x^3*y + 3*x^2*y^2", "31*t/46", 9, "factor"),
        (
            "2*x^2*y - 2*x^2*z + x*y^2 - 3*x*y*z - x*z^2 + 3*y^3 + 2*y^2*z - 3*y*z^2 - z^3",
            "12*t/115",
            5,
            "apolar-shares",
        ),
    ],
)
def test_a_square_factor_and_a_net_of_conics_refute_a_size(target, regularizer, size, kind):
    certificate = json.loads(teach(target, loss="hinge", regularizer=regularizer).certificate)
    assert (certificate["lower"], certificate["upper"]) == (size, size)
    assert certificate["argument"]["rule"] == kind
    certificate["argument"] = {"rule": "apolar-shares", "size": 4, "share": "1000"}
    with pytest.raises(StarkeError, match=r"too many cells|four examples may carry"):
        verify(json.dumps(certificate))
