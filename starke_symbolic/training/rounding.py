"""Whether a set of long decimals teaches a target but for their rounding.

A yes is always the exact verdict for a stated tolerance. The rounding only chooses that tolerance.
"""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

from flint import fmpq

from starke_symbolic.algebra.decimals import decimal
from starke_symbolic.algebra.numbers import ZERO, Number
from starke_symbolic.errors import UndecidedError
from starke_symbolic.learners.functions import Function, RealExample
from starke_symbolic.training.decide import Decision
from starke_symbolic.training.settled import rough

Decide = Callable[[Sequence[RealExample], fmpq | None], Iterator[Decision]]
"""The verdicts on these samples, at this tolerance."""

WIDEST = fmpq(1, 10**6)
"""No rounding excuses a greater distance."""
_FEWEST_DIGITS, _SURE_DIGITS, _NUMPY_DIGITS = 15, 16, 19
_MARGIN = 10


def up_to_rounding(
    decide: Decide, samples: Sequence[RealExample], target: Function
) -> Decision | None:
    """The verdict, if it is yes, at about the distance that the last digits can account for."""
    counts = {_rounded_digits(c) for s in samples for c in (*s.x, s.y)} - {0}
    if not counts:
        return None
    # A double that is printed with more digits, as numpy does, is still right to only 16.
    doubles = [min(count, _SURE_DIGITS) for count in counts if count <= _NUMPY_DIGITS]
    sure = max(doubles or counts)
    step = _MARGIN * fmpq(10) ** (1 - sure)
    with suppress(UndecidedError):
        near = _passing(decide, samples, step)
        if near:
            return near
        loose = _passing(decide, samples, WIDEST)
        if not loose:
            return None
        if not loose.distance:
            # Under perceptron loss the examples move, by up to their rounding times the degree.
            return _passing(decide, samples, _MARGIN**2 * step)
        if _is_sensitive(decide, samples, target, step, loose.distance):
            tolerance = fmpq(10) ** (Decimal(decimal(loose.distance, 3)).adjusted() + 1)
            return _passing(decide, samples, min(max(tolerance, step), WIDEST))
    return None


def _passing(decide: Decide, samples: Sequence[RealExample], tolerance: fmpq) -> Decision | None:
    decision = next(decide(samples, tolerance))
    if not decision.teaches:
        return None
    return decision if decision.exact else replace(decision, rounding=tolerance)


def _is_sensitive(
    decide: Decide, samples: Sequence[RealExample], target: Function, step: fmpq, distance: Number
) -> bool:
    """Whether changing the last digits, one way or the other, takes the output twice as far."""
    own = {x for _, x in target.terms}
    for size in (step, -step):
        draw = random.Random(0)

        def shaken(cell: Number, size: fmpq = size, draw: random.Random = draw) -> Number:
            factor = 1 + size * draw.choice((-9, -7, -5, 4, 6, 8))
            return cell * factor if _rounded_digits(cell) else cell

        moved = [
            replace(s, x=s.x if s.x in own else tuple(map(shaken, s.x)), y=shaken(s.y))
            for s in samples
        ]
        other = next(decide(moved, WIDEST))
        if not other.teaches or rough(other.distance or ZERO) > 2 * rough(distance):
            return True
    return False


def _rounded_digits(cell: Number) -> int:
    """Its significant digits, if it is a decimal of 15 or more, and otherwise 0."""
    if not isinstance(cell, fmpq):
        return 0
    shifted = cell * 10 ** cell.q.bit_length()
    if shifted.q != 1:
        return 0
    digits = str(abs(shifted)).rstrip("0")
    # A long number that ends in 0000000001 or 9999999999 was typed to be just off a short one.
    is_typed = len(digits) > _NUMPY_DIGITS and re.search("(0{10}|9{10}).?.?$", digits)
    return 0 if len(digits) < _FEWEST_DIGITS or is_typed else len(digits)
