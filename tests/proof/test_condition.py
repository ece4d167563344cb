"""The numbers and spaces that the theorems are stated in, against floating point."""

from math import e, sqrt

import numpy as np
import pytest
from flint import fmpq

from starke_symbolic import CertificateError
from starke_symbolic.algebra.decimals import to_float
from starke_symbolic.algebra.numbers import sign
from starke_symbolic.proof.kernel.encoding import from_plain, to_plain
from starke_symbolic.proof.kernel.teaching.pools import Program
from starke_symbolic.proof.kernel.teaching.space import Space
from starke_symbolic.proof.kernel.written import Written
from tests.proof.by_hand import condition, expansion


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (["dot", "2", ["exp", "1"], "5", "7", "-1", "1/2"], 2 * e + 34.5),
        (["dot", "2", ["power", "3", "1/2"], ["exp", "-1"], "7"], 2 * sqrt(3) + 7 / e),
        (["power", ["exp", "2"], "-3/2"], e**-3),
        (["power", "-2", "3"], -8),
    ],
)
def test_a_written_number_has_its_value_and_keeps_it(text, value):
    number = from_plain(text, Written)
    assert to_float(number) == pytest.approx(value)
    assert to_float(from_plain(to_plain(number), Written)) == pytest.approx(value)


@pytest.mark.parametrize("count", [2, 8])
def test_the_norm_and_the_shares_of_a_radial_target(count):
    weights, points = np.arange(count) * 3 - 4, np.arange(count)
    target = expansion(*zip(weights.tolist(), points.tolist(), strict=True), bias=5)
    given = condition(target, degree=None, bias=True)
    values = np.exp(-((points[:, None] - points) ** 2)) @ weights
    assert to_float(given.squared_norm) == pytest.approx(weights @ values)
    shares = [to_float(term.share) for term in given.own_terms]
    assert shares == pytest.approx(weights * (values + 5))


def test_a_pool_wants_none_of_a_monomial_that_the_target_lacks():
    program = Program.of(condition("6*x + 0*y", gamma=2, pool=[[1, 1]]))
    assert (program.wanted, program.values) == ([3, 0], [6])


def test_the_rational_ends_of_a_cell_lie_outside_its_weights():
    program = Program.of(condition("x", loss="logistic", labels="sign", pool=[[1], [-3]]))
    for (low, high), choice in zip(program.ranges, program.choices, strict=True):
        assert (sign(choice.low - low), sign(high - choice.high)) == (1, 1)
        assert high - low < fmpq(1, 10**15)


@pytest.mark.parametrize(
    ("target", "options", "dimension", "is_affine", "is_forms_and_bias"),
    [
        ("x*y", {"degree": 2}, 3, False, False),
        ("x*y", {"degree": 2, "coef0": 1}, 6, True, False),
        ("x*y", {"degree": 2, "bias": True}, 4, False, True),
        ("x + y", {"bias": True}, 3, True, False),
    ],
)
def test_the_space_of_a_learner_with_no_regularizer(
    target, options, dimension, is_affine, is_forms_and_bias
):
    given = condition(target, penalty=0, **options)
    space = Space.of(given.target, given.learner)
    found = (space.dimension, space.is_affine, space.is_forms_and_bias)
    assert found == (dimension, is_affine, is_forms_and_bias)


def test_points_span_a_space_and_give_its_targets_values():
    given = condition("3*x^2 - y^2", penalty=0, degree=2)
    space = Space.of(given.target, given.learner)
    points = [(fmpq(2), fmpq(y)) for y in (0, 1, 5)]
    assert list(map(space.value, points)) == [12, 11, -13]
    assert space.is_spanned_by(points) and not space.is_spanned_by([*points[:2], points[0]])
    with pytest.raises(CertificateError, match="one coordinate a variable"):
        space.features([fmpq(1)] * 3)
