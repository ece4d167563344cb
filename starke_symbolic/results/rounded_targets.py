"""The note on a target whose rank comes only from the rounding of its coefficients."""

import math

from flint import fmpq

from starke_symbolic.algebra.forms import Form
from starke_symbolic.learners.targets import Polynomial, Target

_LEAST_DIGITS, _DOUBLE_DIGITS = 6, 15


def rounding_notes(target: Target, terms: int) -> list[str]:
    """For a target that was written with so many terms: a note, if fewer come very near."""
    if type(target) is not Polynomial or terms < 2:
        return []
    digits = max((_decimal_digits(c) for _, c in target.terms), default=0)
    if digits < _LEAST_DIGITS:
        return []
    from starke_symbolic.rank.numerical.nearby import nearby_rank

    degree, extra = target.degree, not target.is_homogeneous
    homogenized = ((e + (degree - sum(e),) * extra, c) for e, c in target.terms)
    form = Form.from_terms(len(target.variables) + extra, degree, homogenized)
    found = nearby_rank(form, terms, 10.0 ** (2 - min(digits, _DOUBLE_DIGITS)))
    if not found:
        return []
    rank, distance = found
    return [
        f"The result is for the digits as given. If they are rounded: rank {rank} is within "
        f"1e{max(math.ceil(math.log10(distance)), -_DOUBLE_DIGITS - 1)} of the target, relative "
        f"to its norm. Give exact fractions, or use `approximate` with a size of {rank}."
    ]


def _decimal_digits(value: fmpq) -> int:
    """Its significant digits, if it may be a rounded decimal, and otherwise 0."""
    shifted = value * 10 ** value.q.bit_length()
    digits = len(str(abs(shifted)).rstrip("0")) if shifted.q == 1 else 0
    # A whole number is taken as exact, unless it has just the digits of a double.
    return digits if value.q > 1 or _DOUBLE_DIGITS <= digits <= _DOUBLE_DIGITS + 2 else 0
