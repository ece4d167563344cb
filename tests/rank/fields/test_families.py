"""A family's answer, against the answers for its single members."""

import json
from random import Random

import pytest
import sympy

from starke_symbolic import InputError, LimitError, check, teach, verify, waring_rank
from starke_symbolic.algebra.closed_forms import root_expression
from starke_symbolic.algebra.monomials import monomials

c = sympy.Symbol("c")


def random_family(dimension, degree, density):
    random = Random(f"{dimension} {degree} 0")
    terms = (
        f"({random.randint(-2, 2)} + ({random.randint(-2, 2)})*c)*"
        + "*".join(f"{name}^{power}" for name, power in zip("xyzw", exponent, strict=False))
        for exponent in monomials(dimension, degree)
        if random.random() < density
    )
    return " + ".join([f"c*x^{degree}", *terms])


FAMILIES = [
    *(random_family(*shape) for shape in [(3, 2, 1), (2, 3, 1), (2, 4, 0.7)]),
    random_family(2, 5, 0.5),
    "x^6 + c*x^2*y^4 - y^6",
    "x^3 + y^3 + z^3 + c*x*y*z",
    "x*(c*x^2 + y^2 + z^2)",
    "x^2*y + y^2*z + (c^2 - 2)*x*z^2",
    "x^4 + y^4 + z^4 + c*(x + y + z)^4",
]


def values(result, random):
    """Random rationals, and every point at which the certificate cuts the line."""
    certificate = result._theorem.certificate
    cuts = (*certificate.cuts, *getattr(certificate, "splits", ()))
    rationals = [sympy.Rational(random.randint(-30, 30), random.randint(1, 7)) for _ in range(2)]
    return [*rationals, *map(root_expression, cuts)]


def bounds_at(result, value):
    def holds(condition):
        # sympy is slow to find that a polynomial is 0 at a complex root, so that is done in digits.
        number = value.xreplace({r: r.eval_approx(40) for r in value.atoms(sympy.CRootOf)})
        close = {
            e: bool(abs((e.lhs - e.rhs).subs(c, number).n(30)) < 1e-25)
            for e in condition.atoms(sympy.Eq)
        }
        apart = {e: not holds(~e) for e in condition.atoms(sympy.Ne)}
        return sympy.S(condition.xreplace(close | apart)).subs(c, value)

    (case,) = (case for case in result.cases if holds(case.when))
    return case.lower.subs(c, value), case.upper.subs(c, value)


@pytest.mark.parametrize("field", ["real", "complex"])
@pytest.mark.parametrize("family", FAMILIES)
def test_each_member_has_the_rank_of_its_case(family, field):
    result, expression = waring_rank(family, parameter="c", field=field), sympy.sympify(family)
    assert result.status == "exact"
    for value in values(result, Random(family)):
        single = waring_rank(expression.subs(c, value), field=field)
        assert bounds_at(result, value) == (single.lower, single.upper)


@pytest.mark.parametrize(
    ("family", "status", "options"),
    [
        ("x^3 + c*x", "exact", {"degree": 3, "coef0": 1}),
        ("c*x^2 + (c^2 - 2)*y + x", "exact", {"degree": 2, "coef0": 1}),
        ("c*x + c^2", "exact", {"degree": 1, "coef0": 0, "bias": True}),
        ("x^2 + c*y^2", "bounded", {"degree": 2, "coef0": 0, "bias": True}),
        ("x + c*y", "exact", {"degree": 1, "loss": "logistic", "regularizer": "t^2/100"}),
        ("x^3 + c*y^3", "exact", {"degree": 3, "loss": "hinge"}),
        ("x^2 + c*x*y + 2*y^2", "bounded", {"degree": 2, "loss": "hinge"}),
        ("c*x + c - 2", "exact", {"degree": 1, "coef0": 1, "loss": "huber"}),
    ],
)
def test_each_members_teaching_dimension_is_within_its_case(family, status, options):
    result = teach(family, parameter="c", **options)
    names = sorted(map(str, sympy.sympify(family).free_symbols - {c}))
    assert result.status == status and verify(result.certificate).cases == result.cases
    for value in values(result, Random(family)):
        single = teach(sympy.sympify(family).subs(c, value), variables=names, **options)
        lower, upper = bounds_at(result, value)
        assert lower <= single.upper and single.lower <= upper
        assert status == "bounded" or lower == single.lower == single.upper


@pytest.mark.parametrize("value", [1, 2, -3])
def test_a_familys_lower_bound_is_met_by_a_planted_set(value):
    """Each example has the margin 1 and all the weight that it can have, so none is to spare."""
    rows = [([1, 0], 1, 1), ([0, 1], sympy.Rational(1, value), value**2)]
    assert check(f"x^2 + ({value})*y^2", rows, loss="hinge").teaches
    result = teach("x^2 + c*y^2", parameter="c", loss="hinge")
    assert bounds_at(result, sympy.S(value)) == (1 + value**2,) * 2
    assert bounds_at(result, value * sympy.Rational(1001, 1000)) == (2 + value**2,) * 2


def test_the_cases_are_merged_and_make_a_piecewise():
    symbol = sympy.Symbol("c", real=True)
    result = waring_rank(
        sympy.sympify("x^4 + y^4") + symbol * sympy.sympify("x^2*y^2"), parameter=symbol
    )
    at_most = sympy.Le(symbol, -2)
    assert (at_most, 4, 4) in result.cases
    assert [result.piecewise.subs(symbol, value) for value in (-2, -1, 0, 6, 7)] == [4, 3, 2, 2, 3]


def test_a_boundary_with_no_radicals_is_printed_in_digits_and_kept_exact():
    result = waring_rank("x^2 + (c^3 - c - 1)*y^2", parameter="c")
    assert "real rank = 1 if c = 1.32471795724\n" in str(result)
    assert result.piecewise.subs(c, sympy.CRootOf(c**3 - c - 1, 0)) == 1


def test_the_hesse_pencil_has_rank_three_at_four_complex_values():
    result = waring_rank("x^3 + y^3 + z^3 + t*x*y*z", field="complex", parameter="t")
    special = [0, *sympy.solve("t^3 - 216")]
    ranks = [result.piecewise.subs("t", value) for value in (*special, -3, sympy.I)]
    assert ranks == [3, 3, 3, 3, 4, 4]


def test_a_family_past_the_rules_is_bounded():
    result = waring_rank("x^2*y*z + c*x^4", parameter="c")
    assert bounds_at(result, sympy.S(1)) == (6, 7) and bounds_at(result, sympy.S(0)) == (6, 6)


def test_the_command_gives_json_a_certificate_and_a_picture(starke, tmp_path):
    options = ["--parameter", "c", "--json", "--certificate", "proof.json", "--plot", "cases.svg"]
    cases = json.loads(starke("rank", "x^3 + c*x*y^2", *options).stdout)["cases"]
    assert {case["when"]: case["upper"] for case in cases} == {
        "c < 0": "3",
        "Eq(c, 0)": "1",
        "c > 0": "2",
    }
    assert json.loads(starke("verify", "proof.json", "--json").stdout)["cases"] == cases
    assert "<svg" in (tmp_path / "cases.svg").read_text()
    assert "needs --parameter" in starke("rank", "x*y", "--plot", "cases.svg").output


@pytest.mark.parametrize(
    ("verb", "family", "options", "error", "message"),
    [
        (waring_rank, "x*y", {}, InputError, "c occurs neither"),
        (waring_rank, "sqrt(2)*c*x", {}, InputError, "rational coefficients"),
        (waring_rank, "c*x", {"degree": 1}, InputError, "`parameter` does not go with `degree`"),
        (waring_rank, "x^2 + (c^121 - 2)*y^2", {}, LimitError, "parts a family's cases"),
        (
            waring_rank,
            "*".join(f"(c - {k})" for k in range(251)) + "*x",
            {},
            LimitError,
            "cases of",
        ),
        (teach, "c*x", {"loss": "hinge", "bias": True}, InputError, "square loss, if"),
    ],
    ids=range(6),
)
def test_what_cannot_be_taken_is_said(verb, family, options, error, message):
    with pytest.raises(error, match=message):
        verb(family, parameter="c", **options)


@pytest.mark.parametrize(
    ("family", "loss"), [("x^2 + c*x", "absolute"), ("x^2 + c*y + 1", "hinge")]
)
def test_a_cut_may_have_a_smaller_set_that_is_at_no_decomposition(family, loss):
    result = teach(family, parameter="c", loss=loss)
    assert verify(result.certificate).cases == result.cases
    single = teach(sympy.sympify(family).subs(c, 1), loss=loss)
    lower, upper = bounds_at(result, sympy.S(1))
    assert lower <= single.upper and single.lower <= upper


@pytest.mark.parametrize(
    ("family", "loss", "end"),
    [("c*x^2 + c*y^2", "hinge", 2), ("x^2 + c*x", "absolute", 4 * 2**0.5)],
)
def test_where_no_term_is_repeated_the_bounds_meet_in_a_case_of_their_own(family, loss, end):
    learner = {"loss": loss, "regularizer": "t/8" if loss == "hinge" else "t/16"}
    result = teach(family, parameter="c", **learner)
    inside, outside = (sympy.Rational(round(end * k, 2)).limit_denominator() for k in (0.99, 1.01))
    for value in (inside, -inside):
        assert any(case.when.subs(c, value) and case[1:] == (2, 2) for case in result.cases)
        assert teach(sympy.sympify(family).subs(c, value), **learner).upper == 2
    assert bounds_at(result, outside)[1] > 2
