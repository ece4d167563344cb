"""Bounds as functions of s = Ω*, each on a span of its values.

A free bias needs pins. An example that pins both sides at half its capacity does so at every weight
short of it, and at its capacity it still pins the side of its weight's sign.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from starke_symbolic.algebra.numbers import ONE, ZERO, Number, sign
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.loss_families import Loss
from starke_symbolic.proof.kernel.teaching.condition import KernelTerm
from starke_symbolic.proof.kernel.teaching.optimality import derived_label
from starke_symbolic.proof.kernel.teaching.supply import copies_needed


class Count(NamedTuple):
    """max(least, step·⌈rate·s/step⌉), or with ⌊rate·s⌋ + 1 if it is strict."""

    least: int
    rate: Number = ZERO
    step: int = 1
    is_strict: bool = False


class Stretch(NamedTuple):
    """Every k(x, ·) is multiplied by start + growth·s/(room − rate·s).

    With blocks, the room is the number of their examples, and otherwise 1.
    """

    start: int
    growth: Number
    rate: Number = ZERO


class Placed(NamedTuple):
    alpha: Number
    """Of each copy."""
    x: Sequence[Number]
    value: Number
    copies: Number = ONE


class Moving(Protocol):
    """Terms whose points move with s."""

    @property
    def sample(self) -> tuple[Number, int]:
        """An s and a count. No sign that a term or its label rests on differs at any other."""

    def terms(self, s: Number, count: Number, seal: Callable[[Number], Number]) -> Iterator[Placed]:
        """The count is the span's first. `seal` may shorten a long number that is constant."""


@dataclass(frozen=True)
class Span:
    """The bounds for s from the last span's end up to this one's, which an open span leaves out."""

    end: Number | None
    lower: Sequence[Count]
    upper: Sequence[Count]
    """Each bound is a sum of counts: one for the blocks if there are any, then one a term."""
    terms: Sequence[KernelTerm] = ()
    blocks: Sequence[Sequence[KernelTerm]] = ()
    stretch: Stretch | None = None
    moving: Moving | None = None
    """If given, it replaces the terms."""
    is_open: bool = False


def repeated(learner: Learner, terms: Sequence[KernelTerm]) -> list[Count]:
    """If only one sign pins, one of its terms stays short of its capacity."""
    counts = [Count(1, copies_rate(learner.loss, term)) for term in terms]
    if learner.bias and len(found := pinning(learner, terms)) < 2:
        (i,) = found.values()
        counts[i] = counts[i]._replace(is_strict=True)
    return counts


def pinning(learner: Learner, terms: Sequence[KernelTerm]) -> dict[int, int]:
    """For each sign of a weight, a term that pins, if there is one. Some share is positive."""
    loss = learner.loss
    return {
        sign(term.alpha): i
        for i, term in enumerate(terms)
        if derived_label(loss, term.x, term.value, light_weight(loss, term), 1, pinning=True).pins
        == {-1, 1}
    }


def light_weight(loss: Loss, term: KernelTerm) -> Number:
    """A dual weight for the term that takes half the capacity, or none of it."""
    return term.alpha / (2 * rate) if sign(rate := copies_rate(loss, term)) else term.alpha


def copies_rate(loss: Loss, term: KernelTerm) -> Number:
    rate = copies_needed(loss, term.share, term.alpha)
    return rate if sign(rate) > 0 else ZERO


def capacity_of(loss: Loss) -> Number:
    return 1 / copies_needed(loss, ONE, ONE)
