"""Sums of a given number of powers near a form, in floating point, for exact and rounded targets.

Effort is counted in steps, priced by their size, so a seed gives the same run on a slow machine.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from starke_symbolic.effort import report
from starke_symbolic.rank.floats import Array
from starke_symbolic.rank.generic import generic_rank
from starke_symbolic.rank.numerical.descent import SOLVED, Fit, descend
from starke_symbolic.rank.numerical.float_forms import Veronese
from starke_symbolic.rank.numerical.subspace import normal_like, subspace_fit, suits_subspace

_MOST_STEPS = 600
_STEPS_A_SIZE = 10_000
_LEAST_STEPS_A_SIZE = 400
_SMALL_STEP = 150
"""With this many unknowns, factoring the normal matrix starts to outweigh a step's other work."""
_LOW_DEGREE = 12
"""Past this, so does raising the points to their powers."""


@dataclass(frozen=True)
class Engine:
    tables: Veronese
    moments: Array
    """Their norm is near 1. The terms are complex if their type is."""
    generator: np.random.Generator
    goal: float | None = None
    """The distance that will do, if the form is not to be met exactly."""

    def fits(self, size: int, patience: float, given: Fit | None) -> Iterator[tuple[Fit, float]]:
        """Where each descent ends, and its distance, until the effort is spent.

        The subspace power method gives the first start, and then the caller may. One that is stuck
        gives way to a random one.
        """
        tables, hold = self.tables, False
        price = max(1, tables.degree / _LOW_DEGREE) ** 2
        price += (size * tables.dimension / _SMALL_STEP) ** 2
        left = patience * max(_STEPS_A_SIZE / price, _LEAST_STEPS_A_SIZE)
        if start := self.from_subspace(size):
            yield self.polished(start)
        while left > 0:
            report(f"looking for {size} terms numerically")
            fit, error, steps = self._descended(given or self.at_random(size), hold=hold)
            given, left = None, left - steps
            # If the caller comes back, that solution was too special to be proved or allowed.
            hold = error < SOLVED and size > generic_rank(tables.dimension, tables.degree)
            yield fit, error

    def polished(self, fit: Fit) -> tuple[Fit, float]:
        return descend(self.tables, self.moments, fit, 0, _MOST_STEPS, self.goal or SOLVED)[:2]

    def from_subspace(self, size: int) -> Fit | None:
        if not suits_subspace(self.tables.dimension, self.tables.degree, size):
            return None
        (generator,), is_exact = self.generator.spawn(1), self.goal is None
        return subspace_fit(self.tables, self.moments, size, generator, is_exact=is_exact)

    def by_eigenvectors(self, size: int) -> Fit:
        """The nearest sum outright, at degree 1 or 2, or with no terms."""
        degree, dimension = self.tables.degree, self.tables.dimension
        if degree == 1 or not size:
            return Fit(self.moments[None, :dimension], np.ones(1)).keeping(np.arange(1)[:size])
        square = self.tables.catalecticant(self.moments, 1)
        if np.isrealobj(square):
            values, vectors = np.linalg.eigh(square)
        else:
            # Takagi's factorization: the eigenvalues of this real matrix come in pairs ±σ.
            a, b = square.real, square.imag
            values, vectors = np.linalg.eigh(np.block([[a, b], [b, -a]]))
            vectors = vectors[:dimension, dimension:] + 1j * vectors[dimension:, dimension:]
            values = np.abs(values[dimension:])
        return Fit.of(values, vectors.T, 2).keeping(np.argsort(-np.abs(values))[:size])

    def at_random(self, size: int) -> Fit:
        points = normal_like(self.moments, (size, self.tables.dimension), self.generator)
        length = size ** (-0.5 / self.tables.degree)
        points *= length / np.linalg.norm(points, axis=1, keepdims=True)
        return Fit(points, self._signs(size))

    def _descended(self, start: Fit, *, hold: bool) -> tuple[Fit, float, int]:
        """Holding one term at random leaves the others a general form to decompose."""
        penalty, goal = 10 ** self.generator.uniform(-7, -2), self.goal or SOLVED
        held, moving = map(start.keeping, np.split(np.arange(len(start)), [int(hold)]))
        rest = -held.residual(self.tables, self.moments)
        fit, error, steps = descend(self.tables, rest, moving, penalty, _MOST_STEPS, goal)
        return held + fit, error, steps

    def _signs(self, size: int) -> Array:
        """At even degree, the middle catalecticant's signature bounds the count of each sign."""
        signs, degree = np.ones(size), self.tables.degree
        if np.isrealobj(self.moments) and degree % 2 == 0:
            values = np.linalg.eigvalsh(self.tables.catalecticant(self.moments, degree // 2))
            values, zero = values[np.argsort(-np.abs(values))[:size]], self.goal or 1e-10
            positive, negative = int(sum(values > zero)), int(sum(values < -zero))
            share = (negative + 0.5) / (positive + negative + 1)
            signs[: negative + self.generator.binomial(size - positive - negative, share)] = -1
        return signs
