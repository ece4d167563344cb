"""‖Σ wᵢk(xᵢ, ·)‖² under a radial kernel, as a ball whose midpoint is summed in doubles.

Arb takes microseconds for a pair of terms, and a fitted model has up to billions of pairs. This
trusts only that + − × √ on doubles round correctly, with relative error u = 2⁻⁵³, and that a sum of
n terms is made of such additions, in any order. It calls no library's exp.

The points are moved to start at the origin, and the weights scaled to Σ|wᵢ| = 1, both exactly. With
d coordinates, R the largest norm of a point, and k = exp(−s), the errors in units of u are:

- 2RL from rounding the points, where L, the kernel's Lipschitz constant in the norm of x − z, is at
  most √γ for the Gaussian kernel and γ for the others;
- d + 6 from computing s to that relative error, because s·exp(−s) < 1;
- 8 from `_decay`;
- 2B + 4 from rounding the weights, summing a block of side B, and the exact sum of the blocks.

The radius is twice their sum, which covers products of errors and, within `_RANGE`, underflow.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from math import fsum

import numpy as np
from flint import arb, ctx, fmpq
from numpy.typing import NDArray

from starke_symbolic.algebra.roots import exact_value
from starke_symbolic.effort import report
from starke_symbolic.learners.kernels import RadialKernel
from starke_symbolic.learners.targets import Expansion

Floats = NDArray[np.float64]

_BLOCK = 192
_RANGE = fmpq(10) ** 100
_STEPS = 1024
_LAST = 40
"""exp(−40) is less than u."""


def squared_norm_in_doubles(kernel: RadialKernel, functions: Sequence[Expansion]) -> arb | None:
    """Summed over functions at the same points, each with some weight. None if out of range."""
    from scipy.spatial.distance import cdist  # Slow to load, and no other claim needs it.

    own, (power, root) = functions[0].points, kernel.shape
    origin = own[0]
    shifted = [[a - b for a, b in zip(x, origin, strict=True)] for x in own]
    if not 1 / _RANGE < kernel.gamma < _RANGE or any(abs(a) > _RANGE for x in shifted for a in x):
        return None
    masses = [sum(map(abs, function.weights), fmpq(0)) for function in functions]
    points = np.array([_rounded(x) for x in shifted])
    pairs = zip(functions, masses, strict=True)
    scaled = [_rounded(weight / mass for weight in function.weights) for function, mass in pairs]
    gamma, metric = _rounded([kernel.gamma])[0], "sqeuclidean" if power == 2 else "cityblock"

    def block_sum(first: int, second: int) -> list[float]:
        rows, columns = slice(first, first + _BLOCK), slice(second, second + _BLOCK)
        spreads = cdist(points[rows], points[columns], metric)
        values = _decay(gamma * (np.sqrt(spreads) if root == 2 else spreads))
        twice = 1 if first == second else 2
        return [float(weights[rows] @ (values @ weights[columns])) * twice for weights in scaled]

    sums = []
    for first in range(0, len(points), _BLOCK):
        report(f"enclosing the distance: term {first + 1:,} of {len(points):,}")
        sums += [block_sum(first, second) for second in range(0, first + 1, _BLOCK)]
    reach = arb(float(np.linalg.norm(points, ord=power, axis=1).max()))
    steepness = arb(kernel.gamma).sqrt() if kernel.shape == (2, 1) else arb(kernel.gamma)
    units = 2 * reach * steepness + (len(origin) + 6) + 8 + (2 * _BLOCK + 4)
    error, totals = arb(0, 1) * units * fmpq(2, 2**53), map(fsum, zip(*sums, strict=True))
    return sum(((arb(t) + error) * m**2 for t, m in zip(totals, masses, strict=True)), arb(0))


def _rounded(values: Iterable[fmpq]) -> Floats:
    """Python rounds a quotient of integers correctly."""
    return np.array([int(value.p) / int(value.q) for value in values], dtype=np.float64)


def _decay(exponents: Floats) -> Floats:
    """exp(−s) for s ≥ 0, to within 8u: a table's entry, times a Taylor polynomial of the rest.

    The split is exact. The rest is below 2⁻¹⁰, so the first term left out is below u/10.
    """
    scaled = np.minimum(exponents, _LAST) * _STEPS
    whole = scaled.astype(np.intp)
    rest = (whole - scaled) / _STEPS
    values: Floats = rest * (1 / 24)
    for coefficient in (1 / 6, 1 / 2, 1):
        values += coefficient
        values *= rest
    values += 1
    values *= _table()[whole]
    return values


@cache
def _table() -> Floats:
    with ctx.workprec(128):
        balls = [arb(fmpq(-step, _STEPS)).exp() for step in range(_LAST * _STEPS + 1)]
        return _rounded(map(exact_value, balls))
