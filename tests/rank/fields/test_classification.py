"""The classification, against the rules and the decompositions that rational forms have."""

from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest
from flint import fmpq

from starke_symbolic.algebra.forms import Form, ring
from starke_symbolic.algebra.monomials import monomials
from starke_symbolic.algebra.rational_functions import FunctionField, Interval, Vanishes
from starke_symbolic.algebra.roots import Root
from starke_symbolic.certificates import classification
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.rank.driver import narrow

SHAPES = [(3, 1, 2), (3, 2, 3), (2, 3, 3), (2, 4, 3), (2, 5, 4), (2, 6, 4), (3, 3, 3), (3, 3, 4)]
"""Variables, degree and terms. With so few terms, most forms are special."""


def agrees(dimension, degree, terms, random):
    exponents = random.sample(monomials(dimension, degree), terms)
    pairs = ((e, fmpq(random.choice((-3, -1, 1, 1, 2)))) for e in exponents)
    problem = RankProblem(Form.from_terms(dimension, degree, pairs), real=True)
    for each in (problem, replace(problem, real=False), replace(problem, affine=True)):
        found = classification.classified(each, range(degree))
        if found and found.upper is not None:
            bounds = next(
                b for b in narrow(each, 0) if b.lower.value == b.upper or b.upper <= found.upper
            )
            assert bounds.lower.value <= found.lower == found.upper == bounds.upper, each


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_the_search_for_rational_forms_finds_the_classified_rank(shape):
    random = Random(str(shape))
    for _ in range(3):
        agrees(*shape, random)


x, y, z = ring(3).gens()
CUBICS = {
    "three cubes": x**3 + y**3 + z**3,
    "conjugate cubes": x**3 - 3 * x * y**2 + z**3,
    "smooth": x**3 + y**3 + z**3 + x * y * z,
    "cusp": y**2 * z - x**3,
    "node": y**2 * z - x**3 - x**2 * z,
    "isolated point": y**2 * z - x**3 + x**2 * z,
    "empty conic and line": x * (x**2 + y**2 + z**2),
    "conic and missing line": x * (y**2 + z**2 - x**2),
    "conic and secant": x * (x**2 + y * z),
    "conic and tangent": y * (x**2 + y * z),
    "triangle": x * y * z,
    "triangle with one real line": x * (y**2 + z**2),
}
"""Every real orbit of singular cubics in three essential variables, and three smooth ones."""


def classified(form, real):
    return classification.classified(RankProblem(form, real), ())[:2]


@pytest.mark.parametrize("real", [True, False])
@pytest.mark.parametrize("name", CUBICS)
def test_other_rules_and_a_decomposition_give_each_orbit_its_classified_rank(name, real):
    problem = RankProblem(Form.from_polynomial(CUBICS[name], 3), real)
    rank = next(b.upper for b in narrow(problem, 0) if b.lower.value == b.upper)
    moved = CUBICS[name].compose(x + 2 * y, z - y, x + y + 3 * z)
    assert classified(Form.from_polynomial(moved, 3), real) == (rank, rank)


def test_a_classification_that_holds_on_an_interval_holds_at_its_special_member():
    near_zero = Interval(*(Root((fmpq(end), fmpq(1000)), 0) for end in (1, -1)))
    t, held = FunctionField(near_zero).generator, []
    for cubic in CUBICS.values():
        for step in (x**3, z**3, x * y * z):
            form, direction = (Form.from_polynomial(each, 3) for each in (cubic, step))
            with suppress(Vanishes):
                held.append(classified(form + direction * t, True))
                assert held[-1] == classified(form, True), (cubic, step)
    assert 0 < len(held) < 3 * len(CUBICS)
