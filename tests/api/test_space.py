import json
from random import Random

import pytest
from flint import nmod_mat

from starke_symbolic import space, waring_rank
from starke_symbolic.algebra.monomials import monomial_value, monomials, shifted

PRIME = 2**31 - 1


@pytest.mark.parametrize(
    ("dimension", "degree", "witness"),
    [(3, 1, "x+y+z"), (1, 4, "x^4"), (3, 2, "x*y+z^2"), (2, 5, "x^4*y"), (3, 3, "x^2*y+y^2*z")],
)
def test_an_exact_value_is_attained(dimension, degree, witness):
    result = space(dimension=dimension, degree=degree)
    assert result.status == "exact"
    assert result.upper == result.complex_upper == waring_rank(witness).lower


@pytest.mark.parametrize(("degree", "witness"), [(4, "x^2*y^2+y^3*z"), (5, "x*y*z^3+y^4*z")])
def test_a_cited_complex_maximum_is_attained_by_a_real_form(degree, witness):
    result = space(dimension=3, degree=degree)
    assert result.cited and result.status == "bounded"
    assert result.lower == result.complex_upper == waring_rank(witness, field="complex").lower


def tangent_rank(dimension, degree, count):
    """By Terracini's lemma, the dimension of the sums of so many powers."""
    random = Random(0)
    points = [[random.randrange(PRIME) for _ in range(dimension)] for _ in range(count)]
    slopes = [
        [e[j] and e[j] * monomial_value(shifted(e, j, -1), x) for e in monomials(dimension, degree)]
        for x in points
        for j in range(dimension)
    ]
    return nmod_mat(slopes, PRIME).rank()


@pytest.mark.parametrize("dimension", range(2, 7))
@pytest.mark.parametrize("degree", range(2, 6))
def test_the_generic_rank_is_where_the_sums_first_fill_the_space(dimension, degree):
    result = space(dimension=dimension, degree=degree)
    short, enough = (tangent_rank(dimension, degree, result.generic_rank - k) for k in (1, 0))
    assert short < enough == result.monomial_count
    assert result.generic_rank <= result.lower <= result.upper <= 2 * result.generic_rank


def test_the_command(starke):
    printed = json.loads(starke("space", "--dimension", 5, "--degree", 4, "--json").output)
    assert [printed[key] for key in ("status", "lower", "upper")] == ["bounded", 15, 30]
    assert "cited, not checked" in starke("space", "--dimension", 4, "--degree", 3).output
    assert starke("space", "--dimension", 0, "--degree", 3).exit_code == 2
