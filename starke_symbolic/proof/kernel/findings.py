"""What the check of one claim establishes."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from starke_symbolic.algebra.numbers import ONE, Number, as_count
from starke_symbolic.proof.kernel.ranks.witnesses import Term
from starke_symbolic.proof.kernel.reasons import Step, require


@dataclass(frozen=True)
class LabelledPoint:
    x: tuple[Number, ...]
    y: Number
    copies: int = 1
    alpha: Number | None = None
    """The weight of k(x, ·) in the target, where the proof speaks of it."""
    dual: tuple[Number, Number] | None = field(default=None, compare=False)
    """The target's value here and each copy's dual weight, where the proof speaks of them."""
    pins: frozenset[int] = field(default=frozenset(), compare=False)
    """The sides, of 1 and −1, to which that value cannot move and keep that weight."""

    @property
    def weight(self) -> Number:
        assert self.dual is not None
        return self.dual[1]


@dataclass(frozen=True)
class Findings:
    claim: Step
    lower_steps: tuple[Step, ...] = ()
    upper_steps: tuple[Step, ...] = ()
    terms: tuple[Term, ...] = ()
    examples: tuple[LabelledPoint, ...] = ()
    scale: Number = ONE
    """The multiple of the target that the examples teach."""
    uniqueness: Step | None = None
    """Why the terms are the only ones so few, or why they are not."""


def require_bounds(stated: tuple[int, int], lower: float, upper: int) -> None:
    """The stated bounds may be weaker than the proved ones."""
    require(
        0 <= stated[0] <= lower,
        f"the stated lower bound is {stated[0]}, but the proof gives {lower}",
    )
    require(
        stated[1] >= upper, f"the stated upper bound is {stated[1]}, but the proof gives {upper}"
    )
    require(lower <= upper, "the proved bounds contradict each other, so the checker has a fault")
    as_count(stated[1])


def size_of(examples: Iterable[LabelledPoint]) -> int:
    return as_count(sum(example.copies for example in examples))


def labels_of(example: LabelledPoint) -> tuple[Number, ...]:
    """With several outputs, an example's `y` is a tuple."""
    label: Any = example.y
    return label if isinstance(label, tuple) else (label,)
