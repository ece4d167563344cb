"""Kernels and hypotheses in floating point, and their derivatives in the centres."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from starke_symbolic.algebra.arithmetic import FLOATS
from starke_symbolic.algebra.decimals import to_float
from starke_symbolic.effort import report
from starke_symbolic.errors import InputError
from starke_symbolic.learners.kernels import Kernel, PolynomialKernel, RadialKernel
from starke_symbolic.learners.targets import Polynomial

Floats = NDArray[np.float64]

_CANCELLED = 1e-5
_FEW = 60
_BLOCK_ENTRIES = 2**19
_RANGE = 1e30


def _floored_exp(exponents: Floats) -> Floats:
    """In place. Subnormal numbers would slow every later product."""
    return np.exp(np.maximum(exponents, -300, out=exponents), out=exponents)


_ARRAYS = FLOATS._replace(number=lru_cache(64)(to_float), exp=_floored_exp)


class _Squaring(np.ndarray[Any, Any]):
    """An array that takes powers by squaring: numpy's are many times slower on negative entries."""

    def __pow__(self, degree: Any) -> Any:  # type: ignore[override]
        if degree == 1:
            return np.asarray(self)
        square = np.square(self ** (degree // 2))
        return square * np.asarray(self) if degree % 2 else square


@dataclass(frozen=True)
class FloatKernel(ABC):
    exact: Kernel

    @cached_property
    def gamma(self) -> float:
        return to_float(self.exact.gamma)

    @abstractmethod
    def matrix(self, rows: Floats, centres: Floats) -> Floats: ...

    @abstractmethod
    def gradient(self, rows: Floats, weights: Floats, centres: Floats, matrix: Floats) -> Floats:
        """The gradient of Σᵢ weightᵢⱼ·k(rowᵢ, ·) at each centre j, given the matrix of the two."""

    def diagonal(self, points: Floats) -> Floats:
        return np.ones(len(points))

    def diagonal_gradient(self, points: Floats) -> Floats:
        return np.zeros_like(points)


def blocks(rows: int, columns: int) -> list[slice]:
    """Runs of rows, each with few enough entries that its temporaries stay small."""
    step = max(1, _BLOCK_ENTRIES // max(1, columns))
    return [slice(start, start + step) for start in range(0, rows, step)]


def as_columns(array: Floats) -> Floats:
    """With a column for each output. A function with one output is held in vectors."""
    return array[:, None] if array.ndim == 1 else array


class _Polynomial(FloatKernel):
    exact: PolynomialKernel

    def matrix(self, rows: Floats, centres: Floats) -> Floats:
        return self._of(self.exact, rows @ centres.T)

    def gradient(self, rows: Floats, weights: Floats, centres: Floats, matrix: Floats) -> Floats:
        if self.exact.degree == 1:
            return self.gamma * weights.T @ rows
        return (self._slopes(rows @ centres.T) * weights).T @ rows

    def diagonal(self, points: Floats) -> Floats:
        return self._of(self.exact, np.square(points).sum(axis=1))

    def diagonal_gradient(self, points: Floats) -> Floats:
        return 2 * self._slopes(np.square(points).sum(axis=1))[:, None] * points

    def _slopes(self, products: Floats) -> Floats:
        """The derivative in ⟨x, z⟩, which is a multiple of the kernel of one degree less."""
        degree, gamma, coef0 = self.exact.degree, self.exact.gamma, self.exact.coef0
        if degree == 1:
            return np.full_like(products, self.gamma)
        return degree * self.gamma * self._of(PolynomialKernel(degree - 1, gamma, coef0), products)

    @staticmethod
    def _of(kernel: PolynomialKernel, products: Floats) -> Floats:
        return np.asarray(kernel.of_product(products.view(_Squaring), _ARRAYS))


class _Radial(FloatKernel):
    exact: RadialKernel  # type: ignore[assignment]

    def matrix(self, rows: Floats, centres: Floats) -> Floats:
        return np.asarray(self.exact.of_spread(self._spreads(rows, centres), _ARRAYS))

    def _spreads(self, rows: Floats, centres: Floats) -> Floats:
        return _squared_distances(rows, centres)


class _Gaussian(_Radial):
    def gradient(self, rows: Floats, weights: Floats, centres: Floats, matrix: Floats) -> Floats:
        return 2 * self.gamma * _attraction(rows, centres, weights * matrix)


class _Euclidean(_Radial):
    def gradient(self, rows: Floats, weights: Floats, centres: Floats, matrix: Floats) -> Floats:
        # A row has slope 0 at its own cusp.
        apart = (matrix > 0) & (matrix < 1)
        strength = np.where(apart, -matrix / np.log(np.where(apart, matrix, 0.5)), 0)
        return self.gamma**2 * _attraction(rows, centres, weights * strength)


class Manhattan(_Radial):
    def _spreads(self, rows: Floats, centres: Floats) -> Floats:
        return np.asarray(cdist(rows, centres, "cityblock"))

    def gradient(self, rows: Floats, weights: Floats, centres: Floats, matrix: Floats) -> Floats:
        if not len(centres):
            return centres
        weighted = np.multiply(matrix.T, weights.T, order="C")
        sides = np.sign(rows - centres.min(axis=0))
        gradient: Floats = weighted @ sides
        # That is right in each column where no row lies among the centres, as with 0s and 1s.
        mixed = (sides != np.sign(rows - centres.max(axis=0))).any(axis=0)
        columns = rows[:, mixed]
        for j, centre in enumerate(centres[:, mixed]):
            gradient[j, mixed] = weighted[j] @ np.sign(columns - centre)
        return self.gamma * gradient


_SHAPES: dict[tuple[int, int], type[_Radial]] = {
    (2, 1): _Gaussian,
    (2, 2): _Euclidean,
    (1, 1): Manhattan,
}


def float_kernel(kernel: Kernel) -> FloatKernel:
    if isinstance(kernel, PolynomialKernel):
        return _Polynomial(kernel)
    return _SHAPES[kernel.shape](kernel)


def require_in_range(kernel: FloatKernel, points: Floats, values: Floats) -> None:
    """Refuse numbers whose products would overflow, or would all underflow."""
    with np.errstate(all="ignore"):
        arrays = (points, values, np.sqrt(kernel.diagonal(points)), kernel.gamma)
        sizes = [np.max(np.abs(array), initial=0) for array in arrays]
    if not kernel.gamma or not all(size == 0 or 1 / _RANGE < size < _RANGE for size in sizes):
        raise InputError(
            "the search works in floating point, and needs points, labels, weights, γ and √k(x,x) "
            f"on a scale between {1 / _RANGE:g} and {_RANGE:g}; rescale them"
        )


def _squared_distances(rows: Floats, centres: Floats) -> Floats:
    """By one matrix product, except in the rows where that would cancel."""
    if not len(rows) or not len(centres):
        return np.zeros((len(rows), len(centres)))
    if rows is centres and len(rows) <= _FEW:
        return np.asarray(cdist(rows, rows, "sqeuclidean"))
    origin = centres.mean(axis=0)
    # Only points that are far from 0 for their spread are worth moving.
    is_far = origin @ origin * len(centres) >= 0.99 * np.vdot(centres, centres)
    left, right = (rows - origin, centres - origin) if is_far else (rows, centres)
    lengths = np.einsum("ij,ij->i", left, left)
    squares: Floats = left @ (-2 * right.T)
    squares += lengths[:, None]
    squares += np.einsum("ij,ij->i", right, right)
    if squares.min() <= _CANCELLED * lengths.max():
        close = squares.min(axis=1) <= _CANCELLED * lengths
        squares[close] = cdist(rows[close], centres, "sqeuclidean")
    return squares


def _attraction(rows: Floats, centres: Floats, strength: Floats) -> Floats:
    """Σᵢ strengthᵢⱼ·(rowᵢ − centreⱼ) for each j."""
    return strength.T @ rows - (np.ones(len(rows)) @ strength)[:, None] * centres


@dataclass(frozen=True, eq=False)
class KernelSum:
    """Σ weightᵢ·k(pointᵢ, ·) + bias. For several outputs, the weights have a column each."""

    kernel: FloatKernel
    points: Floats
    weights: Floats
    bias: float | Floats = 0.0

    def __call__(self, inputs: Floats) -> Floats:
        values = np.empty((len(inputs), *self.weights.shape[1:]))
        for block in blocks(len(inputs), len(self.points)):
            if block.start:
                report(f"evaluating {len(self.points):,} terms, at row {block.start:,}")
            values[block] = self.kernel.matrix(inputs[block], self.points) @ self.weights
        return values + self.bias

    @cached_property
    def squared_norm(self) -> float:
        """The bias has no part in it."""
        return max(float(np.vdot(self.weights, replace(self, bias=0.0)(self.points))), 0.0)


class FloatPolynomial:
    """Each monomial is held as the list of its factors, padded with a coordinate that is 1."""

    def __init__(self, polynomial: Polynomial, squared_norm: float, bias: float) -> None:
        self.dimension, self.squared_norm, self.bias = len(polynomial.variables), squared_norm, bias
        degree = max(polynomial.degree, 1)
        slots = np.arange(self.dimension + 1)
        factors = [np.repeat(slots, (*e, degree - sum(e))) for e, _ in polynomial.terms]
        self._factors = np.array(factors, dtype=int).reshape(-1, degree)
        self._coefficients = np.array([to_float(c) for _, c in polynomial.terms])

    def __call__(self, inputs: Floats) -> Floats:
        values = np.empty(len(inputs))
        for block in blocks(len(inputs), self._factors.size):
            padded = np.insert(inputs[block], self.dimension, 1, axis=1)
            values[block] = padded[:, self._factors].prod(axis=2) @ self._coefficients
        return values

    def gradient(self, inputs: Floats) -> Floats:
        gradients = np.empty_like(inputs)
        for row, point in enumerate(inputs):
            factors = np.append(point, 1)[self._factors]
            others = np.ones_like(factors) * self._coefficients[:, None]
            others[:, 1:] *= np.cumprod(factors[:, :-1], axis=1)
            others[:, :-1] *= np.cumprod(factors[:, :0:-1], axis=1)[:, ::-1]
            sums = np.bincount(self._factors.ravel(), others.ravel(), self.dimension + 1)
            gradients[row] = sums[:-1]
        return gradients


Hypothesis = KernelSum | FloatPolynomial
