"""Substitution, added powers, operators and Descartes' rule, against planted decompositions."""

from itertools import product
from math import prod
from random import Random
from unittest.mock import patch

import pytest
from flint import fmpq

from starke_symbolic import CertificateError
from starke_symbolic.algebra.forms import Form, ring, terms_of
from starke_symbolic.algebra.matrices import identity, kernel, matrix
from starke_symbolic.algebra.monomials import monomial_value, monomials
from starke_symbolic.proof.kernel.ranks import rules
from starke_symbolic.proof.kernel.ranks.lower import check_lower
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.rank.parts import LowerBound
from starke_symbolic.rank.state import Search
from starke_symbolic.rank.upper.low_rank import by_extension
from tests.rank.forms import problem, rows

X, Y, Z = ring(3).gens()
ONE = rules.Flattening(1)
TANGENT = rules.Curvilinear(*rows((0, 0, 1), (1,)), rows((1,), (0, 1)))
LIGHT = rules.Koszul(identity(4)[:3], 1, 1)


@pytest.mark.parametrize(
    ("form", "rule", "value"),
    [
        ("a^2*d + a*b*c", rules.Substitution((0, 1, 1, 2), (0,), ONE), 7),
        ("a^2*d + a*b*c + a^3 + a^2*b", rules.Substitution((0, 1, 1, 2), (0,), ONE), 7),
        ("a^2*c + a*b*d + b^2*e", rules.Substitution((0, 0, 1, 1, 1), (0, 0), ONE), 9),
        ("a^6*c + a^5*b^2", rules.Substitution((0, 1, 2), (0,) * 5, ONE), 13),
        ("x^3*y^2 + z^5", rules.AddedPowers((2,), rules.RealRoots()), 6),
        ("x*y^2*z^3", rules.Operator(terms_of(X)), 12),
        ("x^2*y^2*z^2", rules.ApolarLength(3), 9),
        ("x^2*y^2*z^2 + (x+y+z)^6", rules.BaseLocus(3, 6, rows((3, 5, 7), (11, -2, 19))), 9),
        ("5*x^4*y", TANGENT, 5),
        ("x^12 + x^6*y^6 + y^12", rules.Sylvester(9, (4, 4)), 10),
    ],
)
def test_a_rule_proves_a_published_bound(form, rule, value):
    assert check_lower(problem(form), rule).value == value


def test_a_substitution_leaves_a_koszul_flattening_that_settles_the_permanent():
    permanent = "a*e*i + a*f*h + b*d*i + b*f*g + c*d*h + c*e*g"
    weights, random = (0, 1, 2, 1, 2, 3, 2, 3, 4), Random(0)
    light = rows(*([random.randint(-9, 9) * (w <= 2) for w in weights] for _ in range(5)))
    rule = rules.Substitution(weights, (2,), rules.Koszul(light, 2, 1))
    assert check_lower(problem(permanent, real=False), rule).value == 16


@pytest.mark.parametrize(
    ("form", "rule", "complaint"),
    [
        ("x^2*y", rules.Substitution((0,), (0,), ONE), "a weight for each"),
        ("x^2*y", rules.Substitution((0, 1), (0, 0, 0), ONE), "one factor unused"),
        ("x^2*y", rules.Substitution((0, 1), (0, 0), rules.Flattening(2)), "more factors"),
        ("a^2*d + a*b*c", rules.Substitution((0, 1, 1, 2), (0,), LIGHT), "light variables"),
        ("a^2*d + a*b*c", rules.Substitution((0, 1, 1, 2), (1, 1), LIGHT), "just one"),
        ("x + y", rules.AddedPowers((1,), ONE), "degree of 2"),
        ("x^3 + y^3 + z^3", rules.AddedPowers((1, 1), ONE), "distinct"),
        ("x^3 + y^3 + z^3", rules.AddedPowers((-1,), ONE), "distinct"),
        ("(x + y)^3", rules.AddedPowers((1,), ONE), "nowhere else"),
        ("x^3 + 0*y", rules.AddedPowers((1,), ONE), "must occur"),
        ("x*y*z", rules.Operator(terms_of(X**0)), "out of range"),
        ("x*y*z", rules.ApolarLength(0), "out of range"),
        ("x^3 + y^3 + z^3", rules.ApolarLength(2), "common zero"),
        ("x*y*z", TANGENT, "a point modulo"),
        ("x^4*y", TANGENT, "does not lie"),
        ("5*x^4*y + x^5", TANGENT, "does not lie"),
        ("x^5 + 0*y", rules.Curvilinear(*rows((0, 0, 1), (0, 1)), TANGENT.point), "need all"),
        ("(x+y)^5 - x^5", rules.Curvilinear(*rows((0, -1, 1), (1,)), TANGENT.point), "forbidden"),
        ("x*y*z", rules.Sylvester(2, (0, 0)), "binary form"),
        ("x^3 + y^3", rules.Sylvester(2, (2, 0)), "out of range"),
        ("x^3 + y^3", rules.Sylvester(2, (1, 0)), "distinct real roots"),
    ],
)
def test_a_rule_refuses_what_its_theorem_does_not_cover(form, rule, complaint):
    with pytest.raises(CertificateError, match=complaint):
        check_lower(problem(form), rule)


def planted_without(absent, dimension, degree, random, reach=2):
    """A sum of few powers in which some monomials cancel, and the number of its terms."""
    grid = [x for x in product(range(-reach, reach + 1), repeat=dimension) if x > (0,) * dimension]
    points = rows(*random.sample(grid, min(len(grid), len(absent) + 1)))
    table = matrix([[monomial_value(e, x) for x in points] for e in absent], len(points))
    weights = min(kernel(table) or [[fmpq(1)] * len(points)], key=lambda v: sum(map(bool, v)))
    form = Form.from_powers(dimension, degree, zip(weights, points, strict=True))
    return RankProblem(form, real=True), sum(map(bool, weights))


def assert_sound(cases):
    """No bound exceeds the planted terms, and some meet them, so a bound too large by 1 is seen."""
    gaps = [
        size - found.value
        for task, size, proofs in cases
        for found in filter(None, (LowerBound.attempt(task, proof) for proof in proofs))
        if size > 2
    ]
    assert min(gaps) == 0


def test_no_substitution_exceeds_a_planted_sum_whose_heavy_monomials_cancel(count=150):
    def case(random):
        dimension, degree = random.choice([(2, 4), (3, 3), (3, 4), (4, 3), (4, 3)])
        weights = tuple(sorted(random.randint(0, 3) for _ in range(dimension)))
        most = random.randint(degree * weights[0], degree * weights[-1])
        heavy = [
            e for e in monomials(dimension, degree) if sum(map(int.__mul__, e, weights)) > most
        ]
        proofs = [
            rules.Substitution(weights, tuple(random.choices(weights, k=k)), rules.Flattening(j))
            for k in range(1, degree)
            for j in (1, 1, 2)
        ]
        proofs.append(rules.Substitution(weights, (weights[-2],), LIGHT))
        return *planted_without(heavy, dimension, degree, random, 1 + (dimension < 4)), proofs

    assert_sound(case(Random(seed)) for seed in range(count))


def test_no_operator_or_base_locus_exceeds_a_planted_sum(count=60):
    def case(random):
        degree = random.randint(3, 6)
        absent = random.sample(monomials(3, degree), random.randint(2, 9))
        operators = (X * Y, X**2, X**2 - Y**2, X**2 + Y * Z, X * Y * Z, X + Y)
        proofs = [rules.Operator(terms_of(t)) for t in operators]
        proofs += map(rules.ApolarLength, range(2, degree + 1))
        proofs += [rules.BaseLocus(k, degree, rows((3, 5, 17), (1, -2, 0))) for k in (2, 3, 4)]
        return *planted_without(absent, 3, degree, random, 1), proofs

    assert_sound(case(Random(seed)) for seed in range(count))


def test_descartes_rule_never_exceeds_a_planted_sum_with_a_run_of_zeros(count=60):
    def case(random):
        degree = random.randint(4, 9)
        first, last = sorted(random.sample(range(degree + 1), 2))
        task, size = planted_without(monomials(2, degree)[first:last], 2, degree, random, 3)
        proofs = [
            rules.Sylvester(r, (a, r - a - kept))
            for r in (size - 1, size)
            for kept in (1, 2)
            for a in range(r)
        ]
        return task, size, proofs

    assert_sound(case(Random(seed)) for seed in range(count))


@patch("starke_symbolic.rank.upper.curves._MOST_BINARY_DEGREE", 0)  # Only bounds are wanted.
def test_no_scheme_exceeds_a_sum_that_is_planted_on_its_curves(count=60):
    """On a curve of degree e, a scheme of length b holds a sum of e·p + 2 − b points."""

    def case(random):
        degree, order, length = random.randint(4, 8), random.randint(1, 2), random.randint(2, 4)
        extra = [fmpq(t) for t in range(1, random.randint(1, 3))]
        # A divided difference has moments that vanish, but for the last few.
        nodes = random.sample(range(-9, 10), order * degree + 2 - length)
        weights = [1 / prod(fmpq(t - u) for u in nodes if u != t) for t in nodes]
        points = rows(*((t**order, t ** (order - 1), order - 1) for t in nodes))
        others = rows(*([random.randint(-2, 2) for _ in range(2)] + [1] for _ in extra))
        terms = [*zip(weights, points, strict=True), *zip(extra, others, strict=True)]
        task = RankProblem(Form.from_powers(3, degree, terms), real=random.random() < 0.5)
        found = by_extension(Search(task, random, LowerBound(0, ONE)))
        proofs = [getattr(each, "proof", None) for each in found]
        return task, len(terms), [p for p in proofs if isinstance(p, rules.Curvilinear)]

    assert_sound(case(Random(seed)) for seed in range(count))
