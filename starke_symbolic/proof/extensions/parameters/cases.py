"""What every claim with a parameter establishes: cases, each a set of values and two bounds.

These are printed as they stand. So whatever solves for the parameter, or joins sets of its values,
is in the checker.
"""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from flint import fmpq_poly
from msgspec import Struct

from starke_symbolic import limits
from starke_symbolic.algebra.domains import Scalar, quotient
from starke_symbolic.algebra.forms import value_at
from starke_symbolic.algebra.matrices import Vector
from starke_symbolic.algebra.number_fields import value_of
from starke_symbolic.algebra.numbers import ONE, ZERO, Number, sign
from starke_symbolic.algebra.rational_functions import Complement, FunctionField, Region
from starke_symbolic.algebra.roots import Root
from starke_symbolic.learners.regularizer import Regularizer
from starke_symbolic.proof.extensions.parameters.counts import Counts

Cell = Root | Region


class Quotient(Struct, frozen=True, forbid_unknown_fields=True):
    """Of two polynomials in the parameter, whose coefficients ascend."""

    numerator: Vector
    denominator: Vector

    @staticmethod
    def of(scalar: Scalar) -> "Quotient":
        return Quotient(*(tuple(part.coeffs()) for part in quotient(scalar)))

    def at(self, value: Scalar) -> Scalar:
        """Raises ZeroDivisionError at a pole, and Vanishes on a region that holds one."""
        parts = (self.numerator, self.denominator)
        above, below = (value_at(fmpq_poly(list(part)), value) for part in parts)
        return above / below


class RegularizerMultiple(Quotient, frozen=True):
    """A regularizer times that quotient."""

    regularizer: Regularizer


class Edge(NamedTuple):
    """The place on the real line just below a number, for the side −1, or just above it."""

    value: Number
    side: int

    def precedes(self, other: "Edge") -> bool:
        return (sign(other.value - self.value) or other.side - self.side) > 0


@dataclass(frozen=True)
class Range:
    """The real numbers between two edges, of which None is infinitely far."""

    low: Edge | None
    high: Edge | None
    holes: tuple[Number, ...] = ()
    """Numbers that are left out."""

    def meet(self, other: "Range") -> "Range | None":
        """The other has no holes."""
        low, high = self.low, self.high
        if other.low and (low is None or low.precedes(other.low)):
            low = other.low
        if other.high and (high is None or other.high.precedes(high)):
            high = other.high
        for hole in self.holes:
            if low and not sign(hole - low.value):
                low = Edge(hole, 1)
            if high and not sign(hole - high.value):
                high = Edge(hole, -1)
        if low and high and not low.precedes(high):
            return None
        return Range(low, high, tuple(filter(Range(low, high).holds, self.holes)))

    def holds(self, number: Number) -> bool:
        point = Range(Edge(number, -1), Edge(number, 1))
        is_between = point.meet(Range(self.low, self.high)) is not None
        return is_between and all(sign(number - hole) for hole in self.holes)

    def is_within(self, other: "Range") -> bool:
        return self.meet(other) == self

    def least_sign(self, amount: Number, shift: int) -> int:
        """That of amount·x + shift, for x in the range."""
        slope = sign(amount)
        if not slope:
            return sign(ZERO + shift)
        edge = self.low if slope > 0 else self.high
        if edge is None:
            return -1
        return sign(amount * edge.value + shift) or int(edge.side == slope)


POSITIVE = Range(Edge(ZERO, 1), None)


class Roots(NamedTuple):
    """The complex roots of some polynomials, or else all the other numbers."""

    polynomials: Sequence[Vector]
    is_complement: bool


class Where(NamedTuple):
    values: Sequence[Range] | Roots
    omega_star: Range | None = None
    """If given, only those of the values at which Ω* is in this range."""


class Case(NamedTuple):
    where: Where
    lower: Counts
    upper: Counts
    other_upper: Counts = ()
    """A second upper bound, if there is one."""


class Load(NamedTuple):
    """ℓ = 2Ω′(‖f‖²)/C, where Ω is the sum of the multiples."""

    multiples: Sequence[RegularizerMultiple]
    squared_norms: tuple[Any, Any]
    """For lower bounds and for upper ones. In a family, both are one `Quotient`."""
    unit: Number = ONE
    is_absolute: bool = False
    """Whether an amount counts by its size."""


class Answer(NamedTuple):
    """Exactly one case holds at each allowed value of the parameter."""

    parameter: str
    cases: Sequence[Case]
    load: Load | None = None


def cells(cuts: Sequence[Root], whole: Region) -> list[Cell]:
    """The cells of a region, in ascending order if it is an interval."""
    limits.CASES.enforce(2 * len(cuts) + 1)
    if isinstance(whole, Complement):
        return [Complement((*whole.polynomials, *(cut.polynomial for cut in cuts))), *cuts]
    gaps = whole.parts(cuts)
    return [gaps[0], *(cell for pair in zip(cuts, gaps[1:], strict=True) for cell in pair)]


def parameter_in(cell: Cell) -> Scalar:
    return value_of(cell) if isinstance(cell, Root) else FunctionField(cell).generator


def union(every: Sequence[Cell], chosen: Container[int]) -> Sequence[Range] | Roots:
    """Of the cells that have these places among all those of the line, or of the plane."""
    cuts = {i: cell for i, cell in enumerate(every) if isinstance(cell, Root)}
    if isinstance(every[0], Complement):
        named = [cut.polynomial for i, cut in cuts.items() if (i in chosen) != (0 in chosen)]
        return Roots(named, 0 in chosen)
    edges = [Edge(value_of(cut), side) for cut in cuts.values() for side in (-1, 1)]
    ends, found = list(pairwise([None, *edges, None])), []

    def is_spanned(i: int) -> bool:
        return i in chosen or (i in cuts and i - 1 in chosen and i + 1 in chosen)

    for is_kept, places in groupby(range(len(every)), is_spanned):
        run = list(places)
        if is_kept:
            holes = tuple(value_of(cuts[i]) for i in run if i not in chosen)
            found.append(Range(ends[run[0]][0], ends[run[-1]][1], holes))
    return found
