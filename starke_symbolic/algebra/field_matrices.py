"""Matrices over a number field or Q(t), with the methods of FLINT's that the algorithms use."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import prod

from flint import fmpq

from starke_symbolic.algebra.domains import Scalar, Scalars, inner, quotient
from starke_symbolic.algebra.numbers import ONE, ZERO, Algebraic
from starke_symbolic.effort import report


@dataclass
class FieldMatrix:
    rows: list[list[Scalar]]
    width: int
    rank_of: Callable[[Sequence[Scalars]], int]
    """The domain's own way to an exact rank."""

    def __bool__(self) -> bool:
        return any(map(any, self.rows))

    def __getitem__(self, place: tuple[int, int]) -> Scalar:
        return self.rows[place[0]][place[1]]

    def __setitem__(self, place: tuple[int, int], entry: Scalar) -> None:
        self.rows[place[0]][place[1]] = entry

    def __sub__(self, other: FieldMatrix) -> FieldMatrix:
        pairs = zip(self.rows, other.rows, strict=True)
        return replace(self, rows=[[a - b for a, b in zip(*p, strict=True)] for p in pairs])

    def __mul__(self, other: FieldMatrix) -> FieldMatrix:
        columns = other.transpose().rows
        rows = [[inner(row, column) for column in columns] for row in self.rows]
        return replace(self, rows=rows, width=other.width)

    def __truediv__(self, divisor: Scalar) -> FieldMatrix:
        scale = ONE / divisor
        return replace(self, rows=[[x * scale for x in row] for row in self.rows])

    def nrows(self) -> int:
        return len(self.rows)

    def ncols(self) -> int:
        return self.width

    def tolist(self) -> list[list[Scalar]]:
        return self.rows

    def entries(self) -> list[Scalar]:
        return [x for row in self.rows for x in row]

    def transpose(self) -> FieldMatrix:
        columns = [[row[j] for row in self.rows] for j in range(self.width)]
        return replace(self, rows=columns, width=len(self.rows))

    def rank(self) -> int:
        return self.rank_of(self.rows)

    def rref(self) -> tuple[FieldMatrix, int]:
        """The nonzero rows of the reduced echelon form, and their number."""
        rows, done = list(self.rows), list[list[Scalar]]()
        for j in range(self.width):
            sizes = [(_size(row[j]), i) for i, row in enumerate(rows) if row[j]]
            if sizes:
                pivot = _normalized(rows.pop(min(sizes)[1]), j)
                rows, done = ([_cleared(row, pivot, j) for row in some] for some in (rows, done))
                done.append(pivot)
        return replace(self, rows=done), len(done)

    def pivot_minor(self) -> Scalar:
        """The minor that the entries of the reduced echelon form have as their denominator."""
        columns = [next(j for j, x in enumerate(row) if x) for row in self.rref()[0].rows]
        return prod(full_pivots([[row[j] for j in columns] for row in self.rows]), start=ONE)


def full_pivots(given: Sequence[Scalars]) -> list[Scalar]:
    """Their product is a largest minor that is not 0. The simplest entry goes first."""
    rows, found = list(map(list, given)), []
    while sizes := [(_size(x), i, j) for i, r in enumerate(rows) for j, x in enumerate(r) if x]:
        _, i, j = min(sizes)
        found.append(rows[i][j])
        pivot = rows.pop(i)
        if any(row[j] for row in rows):
            pivot = _normalized(pivot, j)
            rows = [_cleared(row, pivot, j) for row in rows]
    return found


def _size(scalar: Scalar) -> int:
    """A function of low degree has few zeros. Of numbers, only a rational is quick to invert."""
    if isinstance(scalar, fmpq | Algebraic):
        return isinstance(scalar, Algebraic)
    return quotient(scalar)[0].degree()


def _normalized(row: list[Scalar], column: int) -> list[Scalar]:
    report("eliminating in exact arithmetic")
    scale = ONE / row[column]
    return [ONE if j == column else x and x * scale for j, x in enumerate(row)]


def _cleared(row: list[Scalar], pivot: Scalars, column: int) -> list[Scalar]:
    if not row[column]:
        return row
    factor, pairs = -row[column], enumerate(zip(row, pivot, strict=True))
    return [ZERO if j == column else x + factor * y if y else x for j, (x, y) in pairs]
