"""The signs of a symmetric matrix's eigenvalues."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from flint import fmpq, fmpq_mat, fmpq_poly

from starke_symbolic.algebra.domains import Scalar, Scalars
from starke_symbolic.algebra.forms import domain_of
from starke_symbolic.algebra.numbers import ZERO


def roots_beyond(polynomial: fmpq_poly, point: fmpq) -> tuple[int, int]:
    """How many roots lie above and below. They are all real, so Descartes's rule is exact."""
    shifted = (polynomial(fmpq_poly([point, step])).coeffs() for step in (1, -1))
    above, below = (sum(a * b < 0 for a, b in pairwise(filter(None, c))) for c in shifted)
    return above, below


def inertia(symmetric: fmpq_mat) -> tuple[int, int]:
    """How many are positive, and how many negative, over any real domain."""
    if isinstance(symmetric, fmpq_mat):
        return roots_beyond(symmetric.charpoly(), ZERO)
    weights = [weight for weight, _ in completed_squares(symmetric.tolist())]
    signs = list(map(domain_of(weights).sign, weights))
    return signs.count(1), signs.count(-1)


def completed_squares(rows: Sequence[Scalars]) -> Iterator[tuple[Scalar, Scalars]]:
    """Lagrange's reduction: as few pairs (w, a) as the rank, with Σ w·aaᵀ the matrix."""
    while places := [(i != j, i, j) for i, r in enumerate(rows) for j, x in enumerate(r) if x]:
        is_mixed, i, j = min(places)
        column = [a + b for a, b in zip(rows[i], rows[j], strict=True)] if is_mixed else rows[i]
        value = column[i] + column[j] if is_mixed else column[i]
        yield value, [c / value for c in column]
        rows = less_square(rows, column, value)


def less_square(rows: Sequence[Scalars], column: Scalars, value: Scalar) -> list[Scalars]:
    """The matrix less column·columnᵀ/value."""
    steps = (c / value for c in column)
    return [
        [x - step * c for x, c in zip(row, column, strict=True)]
        for row, step in zip(rows, steps, strict=True)
    ]
