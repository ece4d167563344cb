"""The Hilbert function, the apolar ideal and uniqueness, as `rank` reports them."""

import json
from contextlib import suppress
from random import Random

import pytest
import sympy
from hypothesis import given, settings

from starke_symbolic import CertificateError, verify, waring_rank
from starke_symbolic.certificates.uniqueness import criteria_for_one
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.ranks.witnesses import Term
from starke_symbolic.proof.kernel.tags import tag_of, theorem
from tests.rank.forms import CASES, changed, planted, power_sum, problem, rows

FORMS = {case["id"]: case["form"] for case in CASES}


@pytest.mark.parametrize(
    ("form", "hilbert", "degrees"),
    [
        ("x*y^2*z^3", (1, 3, 5, 6, 5, 3, 1), [2, 3, 4]),
        ("x^3 + (y + z)^3", (1, 2, 2, 1), [1, 2, 3]),
        ("x^3 + y^3 + z^3", (1, 3, 3, 1), [2, 2, 2, 3, 3]),
        ("(x - y)^4", (1, 1, 1, 1, 1), [1, 5]),
    ],
)
def test_the_generators_annihilate_the_form_and_leave_its_apolar_length(form, hilbert, degrees):
    moved = changed(form, Random(1))
    result = waring_rank(moved, field="complex")
    names = sympy.symbols(result.variables)
    generators = [sympy.Poly(g, names) for g in result.apolar_generators]
    assert result.hilbert_function == hilbert == tuple(result.to_json()["hilbert_function"])
    assert [g.total_degree() for g in generators] == degrees
    polynomial = sympy.Poly(moved, names)
    for g in generators:
        assert not sum(c * polynomial.diff(*zip(names, e, strict=True)) for e, c in g.terms())
    leads = [g.monoms("grevlex")[0] for g in sympy.groebner(generators, order="grevlex").polys]
    powers = (sympy.Poly(m, names).monoms()[0] for m in sympy.itermonomials(names, len(hilbert)))
    left = [e for e in powers if not any(all(map(int.__ge__, e, lead)) for lead in leads)]
    assert len(left) == sum(hilbert)


@pytest.mark.parametrize(
    ("form", "field", "unique", "because"),
    [
        ("x^3 - 3*x*y^2", "complex", True, "Kruskal"),
        ("x^3 - 3*x*y^2", "real", False, "6 unknowns"),
        (FORMS["pentahedral-clebsch-diagonal"], "real", True, "any (4, 4, 4)"),
        (FORMS["quintic3-hilbert-real"], "real", True, "7 zeros"),
        ("x^2 - y^2", "real", False, "continuous"),
        ("a*b*c*d", "real", False, "continuous"),
        (FORMS["generic-3-4"], "real", False, "15 independent"),
        (FORMS["quartic3-clebsch"], "complex", None, "No criterion"),
    ],
    ids=range(8),
)
def test_uniqueness_is_as_the_classical_theorems_say(form, field, unique, because):
    result = waring_rank(form, field=field)
    assert result.unique is verify(result.certificate).unique is unique
    assert because in result.to_json()["unique_reason"]


@settings(max_examples=40)
@given(planted((2, 3, 4), (3, 4, 5), most=7, reach=1))
def test_planted_terms_are_called_unique_only_if_the_search_finds_no_others(drawn):
    terms, degree = drawn
    form, dimension = power_sum(terms, degree), len(terms[0][1])
    stated = [Term(rows((w,))[0][0], rows(x)[0], True) for w, x in terms]
    if is_proved_unique(problem(form, dimension=dimension).form, stated):
        result = waring_rank(form, variables=[f"x{i + 1}" for i in range(dimension)])
        assert len(terms) == result.upper and result.unique
        for power in result.powers:
            assert any(sympy.Matrix([power.point, x]).rank() == 1 for _, x in terms)


@pytest.mark.parametrize(
    ("points", "degree"),
    [
        ([(1, t, t * t) for t in range(5)], 4),
        ([(1, t, t * t) for t in range(7)], 5),
        ([(1, t, 0) for t in range(4)] + [(0, 1, 1), (1, 1, 3), (2, 1, -1)], 5),
    ],
)
def test_too_many_points_on_a_rational_curve_are_not_called_unique(points, degree):
    form = problem(power_sum([(1, x) for x in points], degree)).form
    assert not is_proved_unique(form, [Term(rows((1,))[0][0], x, True) for x in rows(*points)])


def test_a_large_form_prints_without_its_apolar_ideal():
    result = waring_rank(" + ".join(f"x{i}^5" for i in range(12)))
    assert result.to_json()["apolar_generators"] is None and "Hilbert" not in result.to_text()
    assert result.unique and result.hilbert_function == (1, 12, 12, 12, 12, 1)


def is_proved_unique(form, terms):
    for rule in criteria_for_one(form, terms):
        with suppress(CertificateError):
            return bool(theorem(tag_of(rule))(RankProblem(form, real=False), terms, rule))
    return False


@pytest.mark.parametrize(("target", "unique"), [("x^3 + y^3", True), ("x^2*y", False)])
def test_the_certificate_proves_whether_the_terms_are_unique(target, unique):
    stated = json.loads(waring_rank(target).certificate)
    assert verify(json.dumps(stated)).unique is unique
    opposite = {"rule": "symmetry" if unique else "unique-by-flattening"}
    for changes in ({"unique": opposite}, {"lower": 1}):
        with pytest.raises(CertificateError):
            verify(json.dumps(stated | changes))
