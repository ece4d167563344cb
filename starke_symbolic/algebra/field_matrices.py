"""Matrices over a number field or Q(t), with the methods of FLINT's that the algorithms use."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from flint import fmpq

from starke_symbolic.algebra.domains import Scalar, Scalars, inner, quotient
from starke_symbolic.algebra.matrices import identity
from starke_symbolic.algebra.numbers import ONE, ZERO, Algebraic
from starke_symbolic.effort import report


@dataclass
class FieldMatrix:
    rows: list[list[Scalar]]
    width: int
    domain: Any
    """A number field or Q(t). Each has its own ways to a rank."""

    def __bool__(self) -> bool:
        return any(map(any, self.rows))

    def __getitem__(self, place: tuple[int, int]) -> Scalar:
        return self.rows[place[0]][place[1]]

    def __setitem__(self, place: tuple[int, int], entry: Scalar) -> None:
        self.rows[place[0]][place[1]] = entry

    def __add__(self, other: FieldMatrix) -> FieldMatrix:
        pairs = zip(self.rows, other.rows, strict=True)
        return replace(self, rows=[[a + b for a, b in zip(*p, strict=True)] for p in pairs])

    def __sub__(self, other: FieldMatrix) -> FieldMatrix:
        pairs = zip(self.rows, other.rows, strict=True)
        return replace(self, rows=[[a - b for a, b in zip(*p, strict=True)] for p in pairs])

    def __mul__(self, other: Scalar) -> FieldMatrix:
        if not isinstance(other, FieldMatrix):
            return replace(self, rows=[[x * other for x in row] for row in self.rows])
        columns = other.transpose().rows
        rows = [[inner(row, column) for column in columns] for row in self.rows]
        return replace(self, rows=rows, width=other.width)

    def __truediv__(self, divisor: Scalar) -> FieldMatrix:
        return self.__mul__(ONE / divisor)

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
        return int(self.domain.rank(self.rows))

    def rank_at_least(self) -> int:
        return int(self.domain.rank_at_least(self.rows))

    def solve(self, images: FieldMatrix) -> FieldMatrix:
        """For a square matrix. Like FLINT's, it raises ZeroDivisionError if that is singular."""
        pairs = zip(self.rows, images.rows, strict=True)
        rows = eliminated([[*row, *image] for row, image in pairs], upward=True)[0]
        if len(rows) < self.width or not all(row[i] for i, row in enumerate(rows)):
            raise ZeroDivisionError("the matrix is singular")
        return replace(images, rows=[row[self.width :] for row in rows])

    def inv(self) -> FieldMatrix:
        return self.solve(replace(self, rows=list(map(list, identity(self.width)))))

    def rref(self) -> tuple[FieldMatrix, int]:
        """The nonzero rows of the reduced echelon form, and their number."""
        rows = eliminated(self.rows, upward=True)[0]
        return replace(self, rows=rows), len(rows)


def eliminated(given: Sequence[Scalars], *, upward: bool = False) -> tuple[list[Any], Scalar]:
    """The nonzero rows of an echelon form, and the minor that their entries are divided by."""
    rows, done, minor = list(given), list[Scalars](), ONE
    for j in range(len(given[0]) if given else 0):
        sizes = [(_size(row[j]), i) for i, row in enumerate(rows) if row[j]]
        if sizes:
            pivot = rows.pop(min(sizes)[1])
            minor, pivot = minor * pivot[j], _normalized(pivot, j)
            rows = [_cleared(row, pivot, j) for row in rows]
            done = [*(_cleared(row, pivot, j) if upward else row for row in done), pivot]
    return done, minor


def _size(scalar: Scalar) -> int:
    """A function of low degree has few zeros. Of numbers, only a rational is quick to invert."""
    if isinstance(scalar, fmpq | Algebraic):
        return isinstance(scalar, Algebraic)
    return quotient(scalar)[0].degree()


def _normalized(row: Scalars, column: int) -> Scalars:
    report("eliminating in exact arithmetic")
    scale = ONE / row[column]
    return [ONE if j == column else x and x * scale for j, x in enumerate(row)]


def _cleared(row: Scalars, pivot: Scalars, column: int) -> Scalars:
    if not row[column]:
        return row
    factor, pairs = -row[column], enumerate(zip(row, pivot, strict=True))
    return [ZERO if j == column else x + factor * y if y else x for j, (x, y) in pairs]
