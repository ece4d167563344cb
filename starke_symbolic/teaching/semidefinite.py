"""Completing the squares of a semidefinite quadratic so that no copy of an example is wasted.

Along a direction u, the matrix R loses the square (Ru)²/uᵀRu and one of its rank. That square's
margin is a Rayleigh quotient in u, so between two directions it passes through every value, and
it is stopped just short of a whole number. Short directions keep the numbers short.
"""

from collections.abc import Iterator

import numpy as np
from flint import fmpq, fmpq_mat, fmpq_poly

from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.matrices import rank
from starke_symbolic.algebra.monomials import monomials
from starke_symbolic.algebra.orbits import Orbit
from starke_symbolic.algebra.roots import points_between_roots
from starke_symbolic.effort import report
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.rank.floats import as_floats

_DIRECTION_BITS = 30
_MOST_SPLITS = 3


def whole_squares(problem: RankProblem, dual_form: Form, copies: int) -> tuple[Orbit, ...] | None:
    """Terms that take at most so many copies; wᵢ·dual_form(xᵢ) is a term's margin.

    None if the margins must fill the copies exactly, and no rational direction happens to do so.
    """
    axes, terms = monomials(dual_form.dimension, 1), list[Orbit]()
    rest, metric = problem.form.hankel(axes, axes), dual_form.hankel(axes, axes)
    needed, left = _trace(rest * metric), rank(rest)
    while left:
        report(f"completing square {len(terms) + 1}")
        pencil = _Pencil(rest, metric, problem.affine)
        # What a square may waste: its share of the slack.
        whole = pencil.whole_square(copies - left + 1, (copies - needed) / left, last=left == 1)
        # A split doubles the length of the numbers, so there are few.
        may_split = copies > left and len(terms) + left < dual_form.dimension + _MOST_SPLITS
        square = whole or (pencil.part_of_a_square(copies - left) if may_split else None)
        if square is None:
            return None
        weight, point = square
        margin = weight * _inner(point, metric, point)
        terms.append(Orbit.rational(point.entries(), weight))
        rest -= point * weight * point.transpose()
        copies, needed, left = copies - int(margin.ceil()), needed - margin, left - bool(whole)
    return tuple(terms) if copies >= 0 else None


class _Pencil:
    def __init__(self, rest: fmpq_mat, metric: fmpq_mat, finite: bool) -> None:
        self._rest, self._metric, self._finite = rest, metric, finite
        self._rough = as_floats(rest)[0]
        self._rough_shares = self._rough @ as_floats(metric)[0] @ self._rough
        sizes, shares = np.abs(np.diag(self._rough)), np.abs(np.diag(self._rough_shares))
        live = [i for i in np.argsort(shares / np.maximum(sizes, 1e-300)).tolist() if rest[i, i]]
        self._axes = [fmpq_mat([[int(i == j)] for j in range(rest.nrows())]) for i in live]

    def whole_square(self, most: int, waste: fmpq, *, last: bool) -> tuple[fmpq, fmpq_mat] | None:
        for direction in self._axes if last else self._directions(most, waste):
            point, size = self._rest * direction, _inner(direction, self._rest, direction)
            if size and self._is_allowed(point, size, last=last):
                return 1 / size, point
        return None

    def part_of_a_square(self, most: int) -> tuple[fmpq, fmpq_mat] | None:
        """Whole copies split off one square, which spreads margins that were all alike."""
        point, margin = self._rest * self._axes[-1], self._margin(self._axes[-1])
        copies = min(int(margin.ceil()) - 1, most)
        if copies < 1 or (self._finite and not point.entries()[-1]):
            return None
        return copies / _inner(point, self._metric, point), point

    def _directions(self, most: int, waste: fmpq) -> Iterator[fmpq_mat]:
        for low, high in self._ends():
            sizes = _along(low, high, self._rest)
            shares = _along(self._rest * low, self._rest * high, self._metric)
            least, largest = self._margin(low), self._margin(high)
            wholes = (((least + largest) / 2).floor(), least.ceil(), largest.floor())
            for copies in dict.fromkeys(min(max(int(whole), 1), most) for whole in wholes):
                edges = (shares - sizes * copies) * (shares - sizes * (copies - waste))
                for t in _candidates(edges):
                    if sizes(t) and max(copies - waste, fmpq(0)) <= shares(t) / sizes(t) <= copies:
                        yield low + high * t

    def _ends(self) -> Iterator[tuple[fmpq_mat, fmpq_mat]]:
        """Directions of low and high margin: two axes, and failing that two eigenvectors."""
        yield self._axes[0], self._axes[-1]
        sizes, vectors = np.linalg.eigh(self._rough)
        kept = np.abs(sizes) > 1e-12 * np.abs(sizes).max()
        whitened = vectors[:, kept] / np.sqrt(np.abs(sizes[kept]))
        turned = whitened @ np.linalg.eigh(whitened.T @ self._rough_shares @ whitened)[1]
        rounded = np.round(turned / np.abs(turned).max(axis=0) * 2**_DIRECTION_BITS)
        extremes = [fmpq_mat([[int(x)] for x in rounded[:, j]]) for j in (0, -1)]
        low, high = sorted(extremes, key=self._margin)
        yield low, high

    def _margin(self, direction: fmpq_mat) -> fmpq:
        point, size = self._rest * direction, _inner(direction, self._rest, direction)
        return _inner(point, self._metric, point) / size if size else size

    def _is_allowed(self, point: fmpq_mat, size: fmpq, *, last: bool) -> bool:
        """With c > 0 the point must be finite, and so must some point of what it leaves."""
        height, corner = point.entries()[-1], self._rest.entries()[-1]
        return not self._finite or bool(height and (last or corner != height**2 / size))


def _candidates(edges: fmpq_poly) -> list[fmpq]:
    """Simple values first. A root of the edges is the only kind there is without slack."""
    if not edges:
        return [fmpq(0), fmpq(1)]
    inside = points_between_roots(edges * fmpq_poly([0, 1]))
    return sorted([fmpq(0), *inside, *(t for t, _ in edges.roots())], key=fmpq.height_bits)


def _inner(x: fmpq_mat, form: fmpq_mat, y: fmpq_mat) -> fmpq:
    return (x.transpose() * form * y)[0, 0]


def _along(x: fmpq_mat, y: fmpq_mat, form: fmpq_mat) -> fmpq_poly:
    """The form's value at x + t·y."""
    return fmpq_poly([_inner(x, form, x), 2 * _inner(x, form, y), _inner(y, form, y)])


def _trace(square: fmpq_mat) -> fmpq:
    return sum((square[i, i] for i in range(square.nrows())), fmpq(0))
