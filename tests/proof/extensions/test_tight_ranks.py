"""Each rank rule, where it is tight and beside it, over Q, a number field and Q(t)."""

from dataclasses import replace
from functools import cache

import pytest
from flint import fmpq

from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.matrices import identity
from starke_symbolic.algebra.number_fields import value_of
from starke_symbolic.algebra.rational_functions import REAL_LINE, FunctionField, Vanishes
from starke_symbolic.algebra.roots import Root
from starke_symbolic.proof.kernel.ranks import rules
from starke_symbolic.proof.kernel.ranks.decomposition import check_decomposition
from starke_symbolic.proof.kernel.ranks.witnesses import RationalTerm, RootTerms
from starke_symbolic.rank.driver import narrow
from starke_symbolic.rank.parts import LowerBound
from tests.rank.forms import problem, rows

ROOT_TWO = value_of(Root(*rows((-2, 0, 1)), 1))
X, Y, Z = identity(3)
AXES = tuple(((exponent, fmpq(1)),) for exponent in ((1, 0, 0), (0, 1, 0)))
CONJUGATES = RootTerms(*rows((1, 0, 1), (1,)), rows((1,), (0, 1)))
CUBE = rules.Flattening(0)

OVER_ANY_DOMAIN = {
    "sylvester, repeated": ("x^3*y", rules.Sylvester(3), 4),
    "sylvester, not real": ("x^3 - 3*x*y^2", rules.Sylvester(2), 3),
    "sylvester, cells": ("x^3*y - x*y^3", rules.Sylvester(3), 4),
    "descartes": ("x^3*y^2", rules.Sylvester(4, (2, 1)), 5),
    "real-roots": ("x^3*y^2", rules.RealRoots(), 5),
    "operator": ("x^2*y*z", rules.Operator.along(Y), 6),
    "apolar-length": ("x*y*z", rules.ApolarLength(2), 4),
    "koszul": ("x*y*z", rules.Koszul(identity(3), 1, 1), 4),
    "colon": ("a^2*b + c^2*d", rules.Colon(rows((0, 1, 0, 0), (0, 0, 0, 1))), 6),
    "line": ("x^2*y + y^2*z", rules.Line(Z), 5),
    "singularities": ("x*y*z", rules.Singularities(1, AXES), 4),
    "substitution": (
        "a^2*d + a*b*c",
        rules.Substitution((0, 1, 1, 2), (0,), rules.Flattening(1)),
        7,
    ),
    "added-powers": ("x^2*y + z^3", rules.AddedPowers((2,), rules.Sylvester(2)), 4),
    "direct-sum": (
        "x^2*y^2 + z^4",
        rules.DirectSum(2, ((0, 1), (2,)), (rules.RealRoots(), CUBE)),
        5,
    ),
    "classified binary": ("x^3*y - x*y^3", rules.Classification(), 4),
    "classified cubic": ("x^2*y + y^2*z", rules.Classification(), 5),
}
OVER_Q = {
    "base-locus": ("x^3 - 3*x*y^2 + z^3", rules.BaseLocus(2, 3, rows((3, 5, 7), (11, -2, 19))), 4),
    "conics": (
        "x*(y^2 + z^2)",
        rules.Restriction(rows((1, 2, 1), (1, -1, 3), (2, 1, 1)), rules.Conics()),
        5,
    ),
    "curvilinear": ("3*x^2*y", rules.Curvilinear(*rows((0, 0, 1), (1,)), rows((1,), (0, 1))), 3),
    "groebner": ("x^2*y", rules.Groebner(2), 3),
    "quadric-power": ("(a^2 + b^2 + c^2 + d^2)^2", rules.QuadricPower(), 11),
    "uniqueness": ("2*x^3 - 6*x*y^2", rules.Uniqueness((CONJUGATES,), (1, 1, 1), (2, 2, 2)), 3),
}
TIGHT = OVER_ANY_DOMAIN | OVER_Q


@cache
def shortest(name):
    """The form's problem, and the summands of a checked decomposition that the search found."""
    text, _, rank = TIGHT[name]
    task = problem(text)
    found = next(bounds for bounds in narrow(task, 0) if bounds.upper <= rank)
    assert len(check_decomposition(task, found.decomposition)) == rank
    terms = (w for w in found.decomposition if isinstance(w, RationalTerm))
    shape = (task.form.dimension, task.form.degree)
    return task, [Form.from_powers(*shape, [(term.weight, term.point)]) for term in terms]


def bound(task, form, rule):
    """0 if the rule refuses the form."""
    found = LowerBound.attempt(replace(task, form=form), rule)
    return found.value if found else 0


@pytest.mark.parametrize("name", TIGHT)
def test_a_rule_reaches_a_decomposition_and_does_not_pass_it_less_a_term(name):
    (task, summands), (_, rule, rank) = shortest(name), TIGHT[name]
    assert bound(task, task.form, rule) == rank
    for summand in summands:
        assert bound(task, task.form - summand, rule) < rank
        assert bound(task, task.form - summand * fmpq(3), rule) <= rank


@pytest.mark.parametrize("name", OVER_ANY_DOMAIN)
def test_a_variable_times_root_two_changes_no_bound(name):
    (task, summands), (_, rule, rank) = shortest(name), TIGHT[name]

    def stretched(form):
        terms = ((e, c * ROOT_TWO ** e[0] * (1 + ROOT_TWO)) for e, c in form.terms)
        return Form.from_terms(form.dimension, form.degree, terms)

    assert bound(task, stretched(task.form), rule) == rank
    for summand in summands:
        assert bound(task, stretched(task.form - summand), rule) < rank
        assert bound(task, task.form + summand * ROOT_TWO, rule) <= rank


def bounds_by_interval(task, step, rule):
    """Those of the form plus t times the step, on intervals where each test has one outcome."""
    waiting = [REAL_LINE]
    while waiting:
        region = waiting.pop()
        try:
            yield region, bound(task, task.form + step * FunctionField(region).generator, rule)
        except Vanishes as error:
            waiting += region.parts(error.zeros)


@pytest.mark.parametrize("name", OVER_ANY_DOMAIN)
def test_a_bound_on_an_interval_holds_at_each_value_in_it(name):
    """At t = −1 a term, a monomial or the whole form cancels."""
    (task, summands), (_, rule, rank) = shortest(name), TIGHT[name]
    form, reached = task.form, 0
    monomials = (form.with_moments(form.degree, {e: m}) for e, m in form.moments.items())
    for step in (*summands[:2], *monomials, form):
        for region, value in bounds_by_interval(task, step, rule):
            reached = max(reached, value)
            for t in (region.sample, *map(fmpq, range(-3, 4))):
                assert t not in region or value <= bound(task, form + step * t, rule), (step, t)
    assert reached == rank or name == "sylvester, cells"


@pytest.mark.parametrize("name", OVER_Q)
def test_a_rule_for_rational_forms_proves_nothing_of_a_family(name):
    task, rule = problem(TIGHT[name][0]), TIGHT[name][1]
    assert bound(task, task.form * FunctionField(REAL_LINE).generator, rule) == 0
