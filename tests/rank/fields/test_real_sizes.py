"""Real binary forms of p − 2 terms: the polars' critical values, against other methods."""

from contextlib import suppress
from functools import reduce
from math import comb
from random import Random

import pytest
import sympy
from flint import fmpq, fmpq_poly
from msgspec.structs import replace

from starke_symbolic import CertificateError, verify, waring_rank
from starke_symbolic.algebra.discriminants import discriminant, in_variable, univariate
from starke_symbolic.algebra.domains import RATIONALS
from starke_symbolic.algebra.forms import Form, ring
from starke_symbolic.algebra.number_fields import NumberField
from starke_symbolic.algebra.numbers import ONE
from starke_symbolic.algebra.orbits import Orbit
from starke_symbolic.algebra.roots import Root
from starke_symbolic.certificates.classification import classified
from starke_symbolic.parsing.text.polynomials import read_polynomial
from starke_symbolic.proof.extensions.fields.classification import classify
from starke_symbolic.proof.extensions.fields.family_claim import member
from starke_symbolic.proof.extensions.fields.polars import PARAMETER, closing_gaps
from starke_symbolic.proof.extensions.fields.real_sizes import has_no_real_member
from starke_symbolic.proof.kernel.encoding import encode
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.ranks.rules import Classification, Sylvester
from starke_symbolic.rank.parts import LowerBound
from tests.rank.fields.test_families import bounds_at, c, values


def binary_form(moments):
    degree = len(moments) - 1
    return Form(2, degree, {(k, degree - k): fmpq(m) for k, m in enumerate(moments) if m})


def test_an_interpolated_discriminant_is_flints():
    random, (x, t) = Random(0), ring(2).gens()
    curve = sum(random.randint(1, 9) * x**i * t**j for i in range(8) for j in range(7))
    # The leading coefficient then vanishes at the node t = 0.
    curve -= curve.subs({1: 0}).derivative(0).derivative(0) * x**2 / 42
    assert discriminant(curve, 0) == univariate(curve.discriminant(0))


@pytest.mark.parametrize(("degree", "total"), [(6, 18 + 12), (7, 24 + 36)])
def test_a_general_family_meets_the_published_boundaries(degree, total):
    """They are the duals of the loci of forms with two distinct roots, and have these degrees."""
    random = Random(degree)
    lines = [fmpq_poly([random.randint(-9, 9), random.randint(1, 9)]) for _ in range(degree + 1)]
    critical = closing_gaps([in_variable(line, PARAMETER) for line in lines], RATIONALS)
    assert critical.degree() == total


@pytest.mark.parametrize(
    "moments",
    [
        (1, 0, 0, 0, 1, 0, 0, 1),
        (1, 2, 0, 0, 0, 1, -1, 1),
        (1, 2, 0, 0, 0, -1, -1, 1),
        (1, -1, 0, 0, 0, 0, 1, 2),
        (0, 0, 0, 1, 2, -1, 0, 3),
        (0, 0, 0, 0, 1, 0, 1, 0),
        (1, 0, 0, 0, 2, 1, -3, 1),
        (3, 1, -2, 1, 0, 2, -1, 1),
        (1, 0, -1, 0, 2, 0, -3, 1),
    ],
    ids=str,
)
def test_the_cells_of_a_net_agree_on_septics_with_a_run_of_zero_moments(moments):
    form = binary_form(moments)
    is_refuted = LowerBound.attempt(RankProblem(form, real=True), Sylvester(5)) is not None
    assert has_no_real_member(form, 5) == is_refuted


@pytest.mark.parametrize("seed", range(4))
def test_no_planted_sum_is_refuted(seed):
    """Close points with weights of alternating sign are near the edge of the sums of six terms."""
    random = Random(seed)
    nodes = sorted(fmpq(k, 7) for k in random.sample(range(-9, 9), 6))
    terms = [
        (fmpq((-1) ** k * (comb(5, k) + random.randint(0, 1))), (node, fmpq(1)))
        for k, node in enumerate(nodes)
    ]
    lower, upper, _ = classified(RankProblem(Form.from_powers(2, 8, terms), real=True), range(8))
    assert lower == upper <= 6


@pytest.mark.parametrize(
    "family", ["x^7 + c*x^3*y^4 + y^7", "x^3*(x + c*y)^2*(x^2 + y^2)", "x^8 + c*x^2*y^6 + y^8"]
)
def test_each_member_of_a_septic_or_octic_has_the_rank_of_its_case(family):
    result = waring_rank(family, parameter="c")
    assert result.status == "exact" and "Riemann" in result.proof_text()
    for value in values(result, Random(family)):
        single = waring_rank(sympy.sympify(family).subs(c, value))
        assert bounds_at(result, value) == (single.lower, single.upper)


@pytest.mark.parametrize(("degree", "middle"), [(9, 4), (10, 5), (13, 3)])
def test_a_trinomials_bound_is_that_of_descartes_rule(degree, middle):
    form = binary_form([int(k in (0, middle, degree)) for k in range(degree + 1)])
    problem, size = RankProblem(form, real=True), degree - 3
    lower = classified(problem, ()).lower
    rules = (Sylvester(size, (k, size - 1 - k)) for k in range(size))
    assert lower == size + 1 and any(LowerBound.attempt(problem, rule) for rule in rules)


def test_an_interval_across_a_change_of_rank_is_refused():
    certificate = waring_rank("x^7 + c*x^3*y^4 + y^7", parameter="c")._theorem.certificate
    ranks = [proof.lower for proof in certificate.proofs]
    k = next(k for k in range(1, len(ranks), 2) if ranks[k - 1] != ranks[k + 1] and ranks[k] > 2)
    for kept in (k - 1, k + 1):
        proofs = (
            *certificate.proofs[: k - 1],
            certificate.proofs[kept],
            *certificate.proofs[k + 2 :],
        )
        cuts = (*certificate.cuts[: k // 2], *certificate.cuts[k // 2 + 1 :])
        with pytest.raises(CertificateError, match=r"do not cover|may have distinct"):
            verify(encode(replace(certificate, cuts=cuts, proofs=proofs)))


def test_a_change_of_coordinates_over_root_two_keeps_an_octics_rank():
    form = "x^8 - 5*x^6*y^2 + 3*x^4*y^4 + x^3*y^5 + 2*x^2*y^6"
    moved, single = waring_rank(form.replace("x", "(x + sqrt(2)*y)")), waring_rank(form)
    assert moved.lower == moved.upper == single.lower == single.upper


SEXTIC = "x^6 + 3*x^3*y^3 - x*y^5 + y^6"
"""Its real rank is 4, and without its apolar forms the classification gives 4 to 5."""


def test_what_the_classification_states_of_apolar_forms_is_checked():
    task = RankProblem(read_polynomial(SEXTIC).form(), real=True)
    (good,) = classified(task, [4]).rule.split
    longer, shorter = (replace(good, polynomial=p) for p in ((*good.polynomial, ONE), (ONE,) * 4))
    assert classify(task, Classification(split=(good,)))[1] == 4
    for rule, complaint in [
        (Classification(refuted=3), "not between the bounds"),
        (Classification(refuted=5), "not between the bounds"),
        (Classification(refuted=4), "may have distinct real roots"),
        (Classification(split=(good, replace(good, polynomial=good.polynomial * 2))), "one degree"),
        (Classification(split=(longer,)), "one degree"),
        (Classification(split=(shorter,)), "one degree"),
        (Classification(split=(replace(good, polynomial=(ONE,) * 5),)), "do not cover"),
        (Classification(split=(replace(good, polynomial=(fmpq(0),) * 5),)), "is 0"),
        (Classification(split=(replace(good, value=ONE),)), "do not cover"),
        (Classification(split=(replace(good, bits=1),)), "no precision"),
    ]:
        with pytest.raises(CertificateError, match=complaint):
            classify(task, rule)


def test_no_other_members_proof_passes_for_one_over_a_number_field():
    """The family has ranks 4 and 5, and each rational member's proof is tried at c = √n."""
    family = read_polynomial("x^6 + c*x^3*y^3 + x*y^5 + y^6", ["c", "x", "y"])
    values, seen = [fmpq(k) for k in (0, 1, 20, 141, -1)], set()
    rational = {v: classified(_at(family, Root((-v, ONE), 0)), [4]) for v in values}
    for square in (2, 20_002):
        task = _at(family, Root((fmpq(-square), fmpq(0), ONE), 1))
        rank, passed = classified(task, [4]).lower, set()
        for value, found in rational.items():
            split = tuple(replace(each, value=value) for each in found.rule.split)
            with suppress(CertificateError):
                rule = Classification(split=split) if split else Classification(4, nearby=value)
                lower, upper = classify(task, rule)
                passed.add((lower.value, upper))
        assert passed == {(rank, rank)}
        seen.add(rank)
    assert seen == {4, 5}


def _at(family, root):
    return RankProblem(member(family, root).form(), real=True)


def test_no_planted_sum_over_a_number_field_is_refuted():
    random, field = Random(0), NumberField(Root((fmpq(-2), fmpq(0), ONE), 1))
    nodes = [k + field.generator / 9 * random.randint(0, 3) for k in range(-2, 3)]
    terms = [
        Orbit.rational((node, ONE), fmpq((-1) ** k * (comb(4, k) + random.randint(0, 1))), field)
        for k, node in enumerate(nodes)
    ]
    form = reduce(Form.__add__, (term.form(7) for term in terms))
    found = classified(RankProblem(form, real=True), range(7))
    lower, upper = classify(RankProblem(form, real=True), found.rule)
    assert lower.value == upper <= 5
