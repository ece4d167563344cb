"""Exact linear algebra over the reals. FLINT does the work when every entry is rational."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from flint import fmpq

from starke_symbolic import limits
from starke_symbolic.algebra import matrices
from starke_symbolic.algebra.numbers import ONE, ZERO, Number, dot, sign
from starke_symbolic.effort import report

RealVector = Sequence[Number]
RealRows = Sequence[RealVector]


@dataclass(frozen=True)
class Echelon:
    """The nonzero rows of a reduced echelon form, and the column of each one's leading 1."""

    rows: RealRows
    pivots: Sequence[int]

    def kernel(self, width: int) -> list[list[Number]]:
        """A basis of the vectors that the first `width` columns send to 0."""
        limits.MATRIX_ENTRIES.enforce(width * (width - len(self.pivots)))
        basis = []
        for free in sorted(set(range(width)) - set(self.pivots)):
            vector = unit(width, free)
            for row, pivot in zip(self.rows, self.pivots, strict=True):
                vector[pivot] = -row[free]
            basis.append(vector)
        return basis

    def solution(self, width: int) -> list[Number] | None:
        """With column `width` as the right side; the free unknowns are 0."""
        if width in self.pivots:
            return None
        vector: list[Number] = [ZERO] * width
        for row, pivot in zip(self.rows, self.pivots, strict=True):
            vector[pivot] = row[width]
        return vector


def echelon(rows: RealRows, width: int) -> Echelon:
    if all(isinstance(entry, fmpq) for row in rows for entry in row):
        reduced, rank = matrices.matrix(cast(matrices.Rows, rows), width).rref()
        return Echelon(matrices.rows_of(reduced)[:rank], matrices.pivots(reduced, rank))
    upper: list[RealVector] = []
    pivots: list[int] = []
    for row in rows:
        report("eliminating in exact arithmetic")
        if len(pivots) == width:
            break
        rest = _reduced(row, upper, pivots)
        pivot = next((j for j, entry in enumerate(rest) if sign(entry)), None)
        if pivot is not None:
            scale = 1 / rest[pivot]
            upper.append([*[ZERO] * pivot, ONE, *(entry * scale for entry in rest[pivot + 1 :])])
            pivots.append(pivot)
    for i in reversed(range(len(upper))):
        upper[i] = _reduced(upper[i], upper[i + 1 :], pivots[i + 1 :])
    return Echelon(upper, pivots)


def _reduced(row: RealVector, upper: RealRows, pivots: Sequence[int]) -> list[Number]:
    """The row less the multiples of the others that clear their pivots: one formula an entry."""
    factors: list[Number] = [ONE]
    for count, pivot in enumerate(pivots):
        factors.append(-dot(factors, (row[pivot], *(other[pivot] for other in upper[:count]))))
    cleared, columns = set(pivots), zip(row, *upper, strict=True)
    return [ZERO if j in cleared else dot(factors, column) for j, column in enumerate(columns)]


def augmented(rows: RealRows, wanted: RealVector, width: int) -> Echelon:
    return echelon([[*row, value] for row, value in zip(rows, wanted, strict=True)], width + 1)


def solve(rows: RealRows, wanted: RealVector, width: int) -> list[Number]:
    """A solution of a system that is known to have one."""
    found = augmented(rows, wanted, width).solution(width)
    assert found is not None
    return found


def transposed(rows: RealRows, width: int) -> list[list[Number]]:
    return [[row[j] for row in rows] for j in range(width)]


def combination(weights: RealVector, rows: RealRows, width: int) -> list[Number]:
    return [dot(weights, column) for column in transposed(rows, width)]


def bilinear(rows: RealRows, first: RealVector, second: RealVector) -> Number:
    return dot(first, [dot(row, second) for row in rows])


def scaled(vector: RealVector, factor: Number | int) -> list[Number]:
    return [entry * factor for entry in vector]


def moved(start: RealVector, step: Number | int, direction: RealVector) -> list[Number]:
    factors = (ONE, ONE * step)
    return [dot((a, b), factors) for a, b in zip(start, direction, strict=True)]


def unit(width: int, index: int) -> list[Number]:
    return [ONE if j == index else ZERO for j in range(width)]
