"""Picking one member of a family of decompositions, by pinning coordinates at simple rationals.

If the pins leave a single member, it is fixed by conjugation, so its points are rational or come
in whole orbits. Pinning one point as far as it goes before the next makes that likely.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from flint import fmpq

from starke_symbolic.algebra.matrices import Vector
from starke_symbolic.algebra.roots import simplest_between
from starke_symbolic.effort import report
from starke_symbolic.rank.numerical.balance import Balanced
from starke_symbolic.rank.numerical.descent import Fit
from starke_symbolic.rank.numerical.veronese import Array

_ZERO = 1e-7
_SOLVED = 1e-13
_NEWTON_STEPS = 12
_PATH_STEPS = 4
_LARGEST_GROWTH = 30


@dataclass(frozen=True)
class Pinned:
    """A solution with more equations: a pin is a point's number and a form that is 0 there."""

    balanced: Balanced
    fit: Fit
    pins: tuple[tuple[int, Vector], ...] = ()

    def jacobian(self) -> Array:
        moments = self.balanced.tables.jacobian(self.fit.points, self.fit.signs)
        return np.vstack([moments, self.pin_rows()])

    def pin_rows(self) -> Array:
        rows = np.zeros((len(self.pins), *self.fit.points.shape))
        for row, (point, coefficients) in zip(rows, self.pins, strict=True):
            row[point] = [float(c) for c in coefficients]
        return rows.reshape(len(rows), self.fit.points.size)

    def motions(self) -> Array:
        """A basis of the directions in which the points can move together."""
        jacobian = self.jacobian()
        _, sizes, directions = np.linalg.svd(jacobian, len(jacobian) < jacobian.shape[1])
        loose: Array = directions[np.sum(sizes > _ZERO * sizes[0]) :].conj()
        return loose.reshape(-1, *self.fit.points.shape)


def isolated(balanced: Balanced, fit: Fit, *, finite: bool) -> Pinned | None:
    """A member of the fit's family that its pins hold still. `finite` keeps it off infinity."""
    pinned = _settled(Pinned(balanced, fit), np.zeros(0))
    while pinned is not None and len(motions := pinned.motions()):
        report(f"choosing among the decompositions into {len(fit)} terms")
        choices = _with_one_more_pin(pinned, motions, finite=finite)
        pinned = next((c for c in choices if len(c.motions()) == len(motions) - 1), None)
    return pinned


def _with_one_more_pin(pinned: Pinned, motions: Array, *, finite: bool) -> Iterator[Pinned]:
    columns = tuple(zip(*pinned.balanced.basis, strict=True))
    largest = max(abs(entry) for column in columns for entry in column)
    basis = np.array([[float(entry / largest) for entry in row] for row in pinned.balanced.basis])
    point = _loosest_point(pinned, motions)
    x, moves = pinned.fit.points[point] @ basis, motions[:, point] @ basis
    pivot = len(x) - 1 if finite else int(np.argmax(np.abs(x)))
    speeds = np.linalg.norm(moves * x[pivot] - np.outer(moves[:, pivot], x), axis=0)
    axis = int(np.argmax(speeds))
    for value in _simple_values(complex(x[axis] / x[pivot])):
        row = [a - value * b for a, b in zip(columns[axis], columns[pivot], strict=True)]
        scaled = tuple(entry / max(map(abs, row)) for entry in row)
        moved: Pinned | None = replace(pinned, pins=(*pinned.pins, (point, scaled)))
        assert moved is not None
        gaps = moved.pin_rows() @ moved.fit.points.ravel()
        for left in np.linspace(1, 0, _PATH_STEPS + 1)[1:]:
            moved = moved and _settled(moved, left * gaps)
        if moved is not None:
            yield moved


def _loosest_point(pinned: Pinned, motions: Array) -> int:
    units = pinned.fit.points / np.linalg.norm(pinned.fit.points, axis=1, keepdims=True)
    sideways = motions - np.sum(motions * units.conj(), axis=2, keepdims=True) * units
    freedoms = np.linalg.matrix_rank(sideways.swapaxes(0, 1), tol=1e3 * _ZERO)
    if pinned.pins and freedoms[pinned.pins[-1][0]]:
        return pinned.pins[-1][0]
    return int(np.argmax(freedoms))


def _simple_values(ratio: complex) -> list[fmpq]:
    """Rationals near the ratio, simplest first. Over C any value will do, if it is not special."""
    centre = fmpq(*(abs(ratio) if ratio.real >= 0 else -abs(ratio)).as_integer_ratio())
    reaches = (fmpq(3, 5) / 4**k for k in range(8))
    values = [simplest_between(centre - reach, centre + reach) for reach in reaches]
    return list(dict.fromkeys(values + [fmpq(k) for k in (1, -1, 2, -2, 3) if ratio.imag]))


def _settled(pinned: Pinned, offsets: Array) -> Pinned | None:
    """Gauss–Newton, until the pins have the values `offsets`; None if the terms degenerate."""
    balanced, sizes = pinned.balanced, pinned.fit.sizes(pinned.balanced.form.degree)
    for _ in range(_NEWTON_STEPS):
        fit = pinned.fit
        growth = fit.sizes(balanced.form.degree) / sizes
        if not np.all((growth < _LARGEST_GROWTH) & (growth > 1 / _LARGEST_GROWTH)):
            return None
        slips = pinned.pin_rows() @ fit.points.ravel() - offsets
        residual = np.concatenate([fit.residual(balanced.tables, balanced.moments), slips])
        if np.abs(residual).max() < _SOLVED * max(1, sizes.max()):
            return pinned
        # Off the family, the directions along it are only nearly null.
        cutoff = np.clip(np.abs(residual).max() / 10, _ZERO, 1e-3)
        step = np.linalg.lstsq(pinned.jacobian(), residual, rcond=cutoff)[0]
        pinned = replace(pinned, fit=Fit(fit.points - step.reshape(len(fit), -1), fit.signs))
    return None
