"""Each hypothesis of a rank theorem outside the kernel, broken by itself."""

import pytest
from flint import fmpq
from msgspec.structs import replace

from starke_symbolic import CertificateError, LimitError, limits
from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.matrices import identity
from starke_symbolic.algebra.rational_functions import FunctionField, Interval
from starke_symbolic.algebra.roots import Root
from starke_symbolic.proof.extensions.ranks.scaled import check_scaled
from starke_symbolic.proof.kernel.ranks import rules
from starke_symbolic.proof.kernel.ranks.lower import check_lower
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.ranks.witnesses import RationalTerm, ScaledTerms, Term
from starke_symbolic.proof.kernel.tags import tag_of, theorem
from tests.rank.forms import problem, rows

CUBE, TANGENT = rules.Flattening(0), rows((1,), (0, 1))
AXES = tuple(RationalTerm(fmpq(1), axis) for axis in identity(2))


@pytest.mark.parametrize(
    ("form", "rule", "complaint"),
    [
        ("x^2*y", rules.Sylvester(-1), "size exceeds"),
        ("x^3 + y^3", rules.AddedPowers((0, 1), CUBE), "left over"),
        ("x*y*z", rules.BaseLocus(2, 13, ()), "out of range"),
        ("x^3 + 0*y", rules.Curvilinear(*rows((0, 1), (1,)), rows((1,), ())), "a scheme needs"),
        ("x^2*y", rules.Curvilinear(*rows((0, 1, 0), (1,)), TANGENT), "a scheme needs"),
        ("x^2*y", rules.Curvilinear(*rows((0, 0, 1), (1, 0, 1)), TANGENT), "a scheme needs"),
        ("x^3 + y^3", rules.DirectSum(4, ((0,), (1,)), (CUBE,) * 2), "out of range"),
        ("x^3 + y^3", rules.DirectSum(2, ((0,), (1,)), (CUBE,) * 3), "a partition"),
        ("x^3 + y^3", rules.DirectSum(2, ((0, 1),), (CUBE,)), "a partition"),
        ("x^3 + y^3", rules.DirectSum(2, ((0, 1), ()), (CUBE,) * 2), "a partition"),
        ("x^2*y", rules.Conics(), "real ternary cubic"),
        ("x*y*z", rules.RealRoots(), "real binary form"),
        ("x^3 + y^3", rules.Uniqueness(AXES, (1, 1, 1), (3, 2, 2)), "too small"),
        ("x^2*y", rules.Groebner(0), "at least one term"),
        ("x^2*y", rules.Substitution((0, 1), (0,), CUBE), "more factors"),
        ("x^3 + y^3", rules.Uniqueness(AXES, (1, 1, 2), (2, 2, 2)), "sum to the form's"),
    ],
)
def test_a_lower_bound(form, rule, complaint):
    with pytest.raises(CertificateError, match=complaint):
        check_lower(problem(form), rule)


@pytest.mark.parametrize(
    ("form", "rule"), [("x^6*y^6", rules.Sylvester(10)), ("x*y*z", rules.Groebner(4))]
)
def test_a_computation_past_its_limit(form, rule):
    with pytest.raises(LimitError):
        check_lower(problem(form), rule)


def test_descartes_rule_over_the_complex_numbers():
    with pytest.raises(CertificateError, match="real binary form"):
        check_lower(problem("x^3*y^2", real=False), rules.Sylvester(4, (2, 1)))


def test_an_unfinished_groebner_basis(monkeypatch):
    monkeypatch.setattr(limits, "GROEBNER_MEMBERS", limits.Limit("polynomials", 1))
    with pytest.raises(CertificateError, match="not shown"):
        check_lower(problem("x^2*y"), rules.Groebner(2))


@pytest.mark.parametrize("rule", [rules.Sylvester(2), rules.Uniqueness(AXES, (1, 1, 1), (2, 2, 2))])
def test_a_rule_that_needs_numbers(rule):
    t = FunctionField(Interval(Root(*rows((0, 1)), 0), None)).generator
    with pytest.raises(CertificateError, match="a family's"):
        check_lower(RankProblem(problem("x^3 + y^3").form * t, real=True), rule)


PLANE, LINE = identity(3), rows((1, 1, 0), (1, 2, 0), (1, 3, 0))


@pytest.mark.parametrize(
    ("points", "degree", "rule", "complaint"),
    [
        ((*PLANE, LINE[0]), 4, rules.UniqueByKruskal((1, 1, 2), (3, 3, 4)), "Kruskal ranks"),
        (PLANE, 2, rules.UniqueByZeros(1, 2), "out of range"),
        (PLANE, 3, rules.UniqueByZeros(0, 2), "out of range"),
        (PLANE, 3, rules.UniqueByZeros(2, 2), "out of range"),
        (PLANE, 3, rules.UniqueByZeros(2, 5), "out of range"),
        ((*PLANE, *rows((1, 1, 1))), 3, rules.UniqueByZeros(1, 3), "rank is not r"),
        # Five points lie on a whole conic.
        ((*PLANE, *rows((1, 1, 1), (1, 2, 3))), 4, rules.UniqueByZeros(2, 3), "a further zero"),
        # These are too close for the balls to tell apart.
        (rows((1, 1), (10**200, 10**200 + 1)), 5, rules.UniqueByZeros(2, 3), "a further zero"),
        ((*PLANE, *LINE), 4, rules.SpareUnknowns(), "to spare"),
        (PLANE[:1], 2, rules.Symmetry(), "single square"),
        (PLANE, 3, rules.Symmetry(), "no continuous symmetry"),
    ],
)
def test_a_claim_of_one_or_of_many_decompositions(points, degree, rule, complaint):
    with pytest.raises(CertificateError, match=complaint):
        uniqueness(points, degree, rule)


def uniqueness(points, degree, rule):
    form = Form.from_powers(len(points[0]), degree, ((fmpq(1), point) for point in points))
    terms = [Term(fmpq(1), point, is_real=True) for point in points]
    return theorem(tag_of(rule))(RankProblem(form, real=True), terms, rule)


@pytest.mark.parametrize(
    ("points", "degree", "holds", "fails"),
    [
        # One point more, and a binary quartic's terms move.
        (rows((1, 0), (0, 1), (1, 1)), 4, rules.SpareUnknowns(), rules.UniqueByFlattening()),
        (rows((1, 0), (0, 1), (1, 1)), 5, rules.UniqueByFlattening(), rules.SpareUnknowns()),
        (
            (*PLANE, *rows((1, 1, 1))),
            4,
            rules.UniqueByKruskal((1, 1, 2), (3, 3, 4)),
            rules.SpareUnknowns(),
        ),
        ((*PLANE, *rows((1, 1, 1))), 4, rules.UniqueByZeros(2, 3), rules.Symmetry()),
        ((*PLANE, *rows((1, 1, 1))), 3, rules.SpareUnknowns(), rules.UniqueByZeros(None, 3)),
        (PLANE, 2, rules.Symmetry(), rules.UniqueByFlattening()),
    ],
)
def test_the_most_points_that_are_unique_and_the_fewest_that_are_not(points, degree, holds, fails):
    assert uniqueness(points, degree, holds).lemma
    with pytest.raises(CertificateError):
        uniqueness(points, degree, fails)


SCALED = ScaledTerms(
    basis=identity(2),
    squares=rows((2, 1))[0],
    polynomial=rows((-3, 0, 1))[0],
    root=1,
    weights=rows((1,), (1,)),
    points=(rows((1,), (0, 1)), rows((-1,), (0, 1))),
)
"""(√2·x + √3·y)² + (−√2·x + √3·y)²"""


def test_scaled_terms_sum_to_their_form():
    form = problem("4*x^2 + 6*y^2").form
    assert check_scaled(SCALED, form, None)[0] == form


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"basis": (), "squares": (), "weights": (), "points": ()}, "do not match"),
        ({"squares": rows((2,))[0]}, "do not match"),
        (
            {"basis": (*identity(2), *rows((1, 1))), "squares": rows((2, 1, 1))[0]}
            | {"weights": (), "points": ()},
            "do not match",
        ),
        ({"squares": rows((2, 0))[0]}, "do not match"),
        ({"basis": rows((1, 0), (1,))}, "do not match"),
        ({"weights": rows((1,))}, "do not match"),
        ({"points": (rows((1,)),) * 2}, "do not match"),
        ({"polynomial": rows((-4, 0, 1))[0]}, "irreducible"),
        ({"root": -1}, "irreducible"),
        ({"root": 2}, "irreducible"),
        ({"points": (rows((1,), (1,)),) * 2}, "does not cancel"),
        ({"weights": rows((1,), (2,))}, "rational form"),
    ],
)
def test_scaled_terms(changes, complaint):
    with pytest.raises(CertificateError, match=complaint):
        check_scaled(replace(SCALED, **changes), problem("x^2 + y^2").form, None)
