"""The values of an expansion at its own points."""

import operator
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from flint import acb, arb, ctx, fmpq

from starke_symbolic import limits
from starke_symbolic.algebra.arithmetic import BALLS
from starke_symbolic.algebra.matrices import Rows, content, matrix, rows_of
from starke_symbolic.algebra.numbers import Enclosed, Number, total
from starke_symbolic.learners.kernels import Kernel, PolynomialKernel, RadialKernel
from starke_symbolic.learners.targets import Expansion

_BLOCK = 50
_MOST_WRITTEN_POINTS = 20
_LEAST_BITS = 128
"""Fewer cost as much, and one sum then serves both a sign and the digits of a label."""


@dataclass(frozen=True, eq=False)
class _Shells(Enclosed):
    """Σ weight·exp(−γ·distance) over the distinct distances from one point.

    A distance is a root of its spread. Spreads and weights are whole multiples of their units.
    """

    kernel: RadialKernel
    spread_unit: fmpq
    weight_unit: fmpq
    shells: tuple[tuple[int, int], ...]
    _balls: dict[int, acb] = field(default_factory=dict, compare=False)

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_balls": {}}

    def ball(self) -> acb:
        bits = max(ctx.prec, _LEAST_BITS)
        if bits not in self._balls:
            with ctx.workprec(bits):
                value, unit = self.kernel.profile(BALLS), arb(self.spread_unit)
                terms = (value(unit * spread) * w for spread, w in self.shells)
                self._balls[bits] = acb(sum(terms, arb(0)) * self.weight_unit)
        return self._balls[bits]

    def written_out(self) -> Number:
        return total(
            self.kernel.of_spread(spread * self.spread_unit) * (w * self.weight_unit)
            for spread, w in self.shells
        )


def own_values(kernel: Kernel, functions: Sequence[Expansion]) -> Sequence[Sequence[Number]]:
    """For functions at the same distinct points: Σⱼ αⱼk(xᵢ, xⱼ) of each, at each point."""
    if isinstance(kernel, PolynomialKernel):
        return polynomial_values(kernel, functions)
    return [
        list(map(operator.add, values_of_the_others(kernel, function), function.weights))
        for function in functions
    ]


def polynomial_values(kernel: PolynomialKernel, functions: Sequence[Expansion]) -> Rows:
    """For functions at the same points: Σⱼ αⱼk(xᵢ, xⱼ) of each, at each of those points."""
    points, width = functions[0].points, len(functions[0].variables)
    limits.MATRIX_ENTRIES.enforce(len(points) ** 2)
    numbers = (kernel.gamma, kernel.coef0, *(x for point in points for x in point))
    bits = max(number.height_bits() for number in numbers)
    limits.CERTIFICATE_DIGITS.enforce(kernel.degree * bits)
    columns = matrix(points, width).transpose()
    values: Rows = ()
    weights = matrix([function.weights for function in functions], len(points)).transpose()
    for start in range(0, len(points), _BLOCK):
        products = rows_of(matrix(points[start : start + _BLOCK], width) * columns)
        gram = matrix([list(map(kernel.of_product, row)) for row in products], len(points))
        values += rows_of(gram * weights)
    return rows_of(matrix(values, len(functions)).transpose())


def values_of_the_others(kernel: RadialKernel, target: Expansion) -> list[Number]:
    """Σ αⱼk(xⱼ, xᵢ) over j ≠ i, for each of the distinct points xᵢ.

    Terms at equal distances are added first, so a sum that cancels is the rational 0.
    """
    count, power = len(target.points), kernel.shape[0]
    limits.RADIAL_POINTS.enforce(count)
    step, coordinates = _whole_multiples([x for point in target.points for x in point])
    weight_unit, weights = _whole_multiples(target.weights)
    points = np.array(coordinates, dtype=object).reshape(count, len(target.variables))
    values = []
    for point in points:
        sums: defaultdict[int, int] = defaultdict(int)
        for spread, weight in zip((abs(points - point) ** power).sum(axis=1), weights, strict=True):
            sums[spread] += weight
        shells = tuple((spread, weight) for spread, weight in sums.items() if spread and weight)
        value = _Shells(kernel, step**power, weight_unit, shells)
        values.append(value if shells and count > _MOST_WRITTEN_POINTS else value.written_out())
    return values


def _whole_multiples(values: Sequence[fmpq]) -> tuple[fmpq, list[int]]:
    unit = content(values) or fmpq(1)
    limits.EXPANDED_DIGITS.enforce(len(values) * unit.height_bits() * 3 // 10)
    return unit, [int((value / unit).p) for value in values]
