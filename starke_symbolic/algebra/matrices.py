"""Exact linear algebra. Ranks, echelon forms and kernels take a matrix over any domain."""

from collections.abc import Iterable, Sequence
from itertools import chain, starmap
from operator import mul
from typing import Any

from flint import fmpq, fmpq_mat, fmpq_poly, fmpz, nmod_mat

from starke_symbolic import limits

Vector = tuple[fmpq, ...]
Rows = tuple[Vector, ...]

PRIME = 4_339_871_625_480_113_297
_SMALL_MATRIX = 400
_ZERO, _ONE = fmpq(0), fmpq(1)


def matrix(rows: Sequence[Sequence[fmpq | int]], width: int) -> fmpq_mat:
    """Unlike FLINT's constructor, this keeps the width of a matrix with no rows."""
    limits.MATRIX_ENTRIES.enforce(len(rows) * width)
    return fmpq_mat(len(rows), width, list(chain.from_iterable(rows)))


def rows_of(entries: fmpq_mat) -> Rows:
    return tuple(map(tuple, entries.tolist()))


def unit_vector(dimension: int, index: int) -> Vector:
    return (_ZERO,) * index + (_ONE,) + (_ZERO,) * (dimension - index - 1)


def identity(dimension: int) -> Rows:
    return tuple(unit_vector(dimension, i) for i in range(dimension))


def dot(first: Iterable[fmpq], second: Iterable[fmpq]) -> fmpq:
    return sum(starmap(mul, zip(first, second, strict=True)), _ZERO)


def modular(entries: fmpq_mat) -> nmod_mat:
    """A multiple of the matrix, modulo PRIME."""
    return nmod_mat(entries.numer_denom()[0], PRIME)


def rank_at_least(entries: Any) -> int:
    """A quick lower bound that is nearly always the rank. Never subtract it."""
    if not isinstance(entries, fmpq_mat):
        return int(entries.rank_at_least())
    if entries.nrows() * entries.ncols() <= _SMALL_MATRIX:
        return entries.rank()
    return modular(entries).rank()


def rank(entries: fmpq_mat) -> int:
    full = min(entries.nrows(), entries.ncols())
    return full if type(entries) is fmpq_mat and rank_at_least(entries) == full else entries.rank()


def pivots(echelon: fmpq_mat | nmod_mat, count: int) -> list[int]:
    """The pivot columns of a matrix in echelon form that has `count` nonzero rows."""
    found, column = [], 0
    for row in range(count):
        while echelon[row, column] == 0:
            column += 1
        found.append(column)
    return found


def independent_columns(entries: fmpq_mat | nmod_mat) -> list[int]:
    """The first columns that are independent modulo PRIME, and so over the rationals."""
    residues = modular(entries) if isinstance(entries, fmpq_mat) else entries
    return pivots(*residues.rref())


def row_basis(entries: fmpq_mat) -> Rows:
    """The reduced echelon basis of the row space."""
    echelon, count = entries.rref()
    return rows_of(echelon)[:count]


def kernel(entries: fmpq_mat) -> Rows:
    """A basis of the vectors v with entries · v = 0."""
    echelon, count = entries.rref()
    width = entries.ncols()
    limits.MATRIX_ENTRIES.enforce((width - count) * width)
    leading = pivots(echelon, count)
    basis = []
    for free in sorted(set(range(width)) - set(leading)):
        vector = list(unit_vector(width, free))
        for row, column in enumerate(leading):
            vector[column] = -echelon[row, free]
        basis.append(tuple(vector))
    return tuple(basis)


def solve(entries: fmpq_mat, wanted: Sequence[fmpq]) -> Vector | None:
    """A solution of entries · v = wanted whose free unknowns are 0, or None if there is none."""
    width = entries.ncols()
    rows = [[*row, value] for row, value in zip(entries.tolist(), wanted, strict=True)]
    echelon, count = matrix(rows, width + 1).rref()
    leading = pivots(echelon, count)
    if width in leading:
        return None
    solution = [fmpq(0)] * width
    for row, column in enumerate(leading):
        solution[column] = echelon[row, width]
    return tuple(solution)


def content(values: Iterable[fmpq]) -> fmpq:
    """The positive rational that divides the values into coprime integers; 0 if all are 0."""
    numerator, denominator = fmpz(0), fmpz(1)
    for value in values:
        numerator, denominator = numerator.gcd(value.p), denominator.lcm(value.q)
    return fmpq(numerator, denominator)


def primitive(vector: Sequence[fmpq]) -> Vector:
    """The multiple of a nonzero vector that has coprime integer entries, the first positive."""
    divisor = content(vector) * (1 if next(entry for entry in vector if entry) > 0 else -1)
    return tuple(entry / divisor for entry in vector)


def columns_at(entries: fmpq_mat, chosen: Sequence[int]) -> fmpq_mat:
    return matrix([[row[j] for j in chosen] for row in entries.tolist()], len(chosen))


def completed(rows: Rows, dimension: int) -> Rows:
    """The rows, followed by enough unit vectors to span the space."""
    vectors = rows + identity(dimension)
    chosen = pivots(*matrix(vectors, dimension).transpose().rref())
    return rows + tuple(vectors[i] for i in chosen if i >= len(rows))


def primary_spaces(square: fmpq_mat, *, generalized: bool) -> list[tuple[fmpq_poly, Rows]]:
    """Each irreducible factor of the characteristic polynomial, with its eigenvectors' span."""
    size, found = square.nrows(), []
    for factor, count in square.charpoly().factor()[1]:
        value = fmpq_mat(size, size)
        for coefficient in reversed((factor**count if generalized else factor).coeffs()):
            value = value * square + matrix(identity(size), size) * coefficient
        found.append((factor, kernel(value)))
    return found


def short_basis(rows: Rows) -> Rows:
    """A basis of all the integer vectors that some independent rows span, reduced by LLL."""
    integral = matrix(rows, len(rows[0])).numer_denom()[0]
    # The columns generate a lattice, and in a basis of that they have no common divisor left.
    divisor = fmpq_mat(integral.transpose().hnf().tolist()[: len(rows)]).transpose()
    return rows_of(fmpq_mat(divisor.solve(fmpq_mat(integral)).numer_denom()[0].lll()))
