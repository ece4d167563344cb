"""Training sets and targets whose numbers need not be rational."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from starke_symbolic.algebra.monomials import Exponent
from starke_symbolic.algebra.numbers import Number, simplified
from starke_symbolic.learners.targets import Polynomial, Target

Point = tuple[Number, ...]


@dataclass(frozen=True)
class RealExample:
    x: Point
    y: Number
    copies: int = 1
    number: int = 1
    """Where the example first stands in the user's list, counted from 1."""


@dataclass(frozen=True)
class Function:
    """A polynomial plus a sum of terms weight·k(point, ·)."""

    variables: tuple[str, ...]
    monomials: Mapping[Exponent, Number] = field(default_factory=dict)
    terms: Sequence[tuple[Number, Point]] = ()

    @staticmethod
    def of(target: Target) -> "Function":
        if isinstance(target, Polynomial):
            return Function(target.variables, dict(target.terms))
        constant = {(0,) * len(target.variables): target.bias} if target.bias else {}
        return Function(target.variables, constant, target.terms)

    def scaled(self, factor: Number) -> "Function":
        monomials = {e: simplified(c * factor) for e, c in self.monomials.items()}
        terms = [(simplified(weight * factor), x) for weight, x in self.terms]
        return Function(self.variables, monomials, terms)


def numbered_samples(rows: Sequence[tuple[Point, Number, int]]) -> list[RealExample]:
    """One sample for each distinct (x, y, copies), with the copies of its repeats added up."""
    merged: dict[tuple[Point, Number], tuple[int, int]] = {}
    for number, (x, y, copies) in enumerate(rows, 1):
        so_far, first = merged.get((x, y), (0, number))
        merged[x, y] = so_far + copies, first
    return [RealExample(x, y, copies, number) for (x, y), (copies, number) in merged.items()]
