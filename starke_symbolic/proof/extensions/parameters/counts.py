"""Counts of examples as formulas, and when one sum of them is at most another.

One example supplies a share of at most C, the loss's capacity. Under a loss that bounds the dual
weights instead, C is that bound. The *load* is ℓ = Ω*/C, so an amount a takes a·ℓ examples before
rounding. Every bound with a parameter is a sum of such counts.

Two sums are compared term by term on a region of the parameter. All that is asked of the region is
the least sign of a·ℓ + k there, and an answer that is too low loses only a proof.
"""

from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import Annotated, Any, Generic, Literal, TypeVar

from msgspec import Meta, Struct

from starke_symbolic.algebra.numbers import ONE, ZERO, Number, ceiling
from starke_symbolic.learners.loss_families import Loss

Amount = TypeVar("Amount")
Rounding = Literal["up", "past", "even"]
LeastSign = Callable[[Any, int], int]
"""From a and k."""


class Count(Struct, Generic[Amount], frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """max(least, x rounded), for x = amount·ℓ. The roundings are ⌈x⌉, ⌊x⌋ + 1 and 2·⌈x/2⌉."""

    least: Annotated[int, Meta(ge=0)] = 0
    """If it is 0, the maximum is not printed, so x must not be negative."""
    amount: Amount | None = None
    """With none, the count is `least`."""
    rounding: Rounding = "up"


Counts = Sequence[Count[Any]]
_ZERO: Count[Any] = Count()


def unit_of(loss: Loss) -> Number:
    """C. A loss that has none gives no count an amount."""
    return loss.capacity(ZERO) or loss.weight_bound or ONE


def size_at(count: Count[Any], load: Number) -> int:
    if count.amount is None:
        return count.least
    x = count.amount * load
    if count.rounding == "past":
        return max(count.least, 1 - ceiling(-x))
    return max(count.least, 2 * ceiling(x / 2) if count.rounding == "even" else ceiling(x))


def is_at_most(first: Counts, second: Counts, least_sign: LeastSign) -> bool:
    """Either as they stand, or once the counts that stay at their least are added up."""
    pairs = zip(first, second, strict=False)
    if len(first) == len(second) and all(_is_within(a, b, 0, least_sign) for a, b in pairs):
        return True
    (smaller, taken), (larger, given) = (_varying(each, least_sign) for each in (first, second))
    paired = max(len(smaller), 1)
    slack = given - taken + sum(count.least for count in larger[paired:])
    rest = enumerate(zip_longest(smaller or [_ZERO], larger[:paired], fillvalue=_ZERO))
    return all(_is_within(a, b, 0 if i else slack, least_sign) for i, (a, b) in rest)


def _varying(counts: Counts, least_sign: LeastSign) -> tuple[list[Count[Any]], int]:
    """Those that may exceed their least, and the sum of the others."""
    found = [count for count in counts if not _rounds_within(count, count.least, least_sign)]
    return found, sum(count.least for count in counts) - sum(count.least for count in found)


def _is_within(first: Count[Any], second: Count[Any], slack: int, least_sign: LeastSign) -> bool:
    """Whether first ≤ second + slack."""
    if not _reaches(second, first.least - slack, least_sign):
        return False
    if first.amount is not None and second.amount is not None:
        is_alike = first.rounding == second.rounding and (first.rounding != "even" or not slack % 2)
        is_comparable = is_alike or first.rounding == "up"
        if is_comparable and least_sign(second.amount - first.amount, slack) >= 0:
            return True
    return _rounds_within(first, second.least + slack, least_sign)


def _reaches(count: Count[Any], size: int, least_sign: LeastSign) -> bool:
    if size <= count.least or count.amount is None:
        return size <= count.least
    if count.rounding == "past":
        return least_sign(count.amount, 1 - size) >= 0
    below = (size - 1) // 2 * 2 if count.rounding == "even" else size - 1
    return least_sign(count.amount, -below) > 0


def _rounds_within(count: Count[Any], size: int, least_sign: LeastSign) -> bool:
    """Whether the rounded x, if there is one, is at most that size."""
    if count.amount is None:
        return True
    if count.rounding == "past":
        return least_sign(-count.amount, size) > 0
    return least_sign(-count.amount, size // 2 * 2 if count.rounding == "even" else size) >= 0
