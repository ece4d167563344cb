"""Powers of points, and moments of forms, as floating-point arrays."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from starke_symbolic.algebra.monomials import monomials, multinomial, shifted

Array = NDArray[Any]
"""Real or complex. Points are rows."""


class Veronese:
    """Index tables for the monomials of each degree up to p, in the order of `monomials`."""

    def __init__(self, dimension: int, degree: int) -> None:
        self.dimension, self.degree = dimension, degree
        levels = [monomials(dimension, k) for k in range(degree + 1)]
        places = [{exponent: i for i, exponent in enumerate(level)} for level in levels]
        self.multinomials = [np.array([float(multinomial(e)) for e in level]) for level in levels]
        self.raised = [
            np.array([[above[shifted(e, j)] for j in range(dimension)] for e in level])
            for level, above in zip(levels, places[1:], strict=False)
        ]
        """raised[k][γ, j] is the place of γ + eⱼ, for γ of degree k."""
        self._factors = [
            np.divmod(np.unique(table, return_index=True)[1], dimension) for table in self.raised
        ]
        self._exponents = np.array(levels[-1])

    def powers(self, points: Array, degree: int) -> Array:
        values = np.ones((len(points), 1), dtype=points.dtype)
        for parent, variable in self._factors[:degree]:
            values = values[:, parent] * points[:, variable]
        return values

    def norm(self, moments: Array) -> float:
        """Bombieri's norm, in which a power has norm ‖x‖ᵖ."""
        return float(np.sqrt(self.multinomials[-1] @ np.abs(moments) ** 2))

    def jacobian(self, points: Array, signs: Array) -> Array:
        """The derivative of the moments of Σ signᵢ·xᵢᵖ; column i·dimension + j is for xᵢⱼ."""
        lower = self.powers(points, self.degree - 1).T * signs
        slopes = np.zeros((len(self._exponents), *points.shape), dtype=points.dtype)
        for j, rows in enumerate(self.raised[-1].T):
            slopes[rows, :, j] = lower * self._exponents[rows, j, None]
        return slopes.reshape(len(slopes), -1)

    def mapped(self, moments: Array, change: Array) -> Array:
        """The moments after each point x becomes change·x, one of the p factors at a time."""
        mixed = moments[None, :]
        for (parent, variable), raised in zip(self._factors, self.raised[::-1], strict=True):
            mixed = (mixed[:, raised] @ change.T)[parent, :, variable]
        return mixed[:, 0]

    def catalecticant(self, moments: Array, order: int) -> Array:
        """Scaled so that its Frobenius norm is the form's norm."""
        table = moments[None, :]
        for (parent, variable), raised in zip(
            self._factors[:order], self.raised[::-1], strict=False
        ):
            table = table[:, raised][parent, :, variable]
        rows, columns = (np.sqrt(self.multinomials[k]) for k in (order, self.degree - order))
        scaled: Array = rows[:, None] * table * columns
        return scaled


veronese = lru_cache(maxsize=8)(Veronese)
