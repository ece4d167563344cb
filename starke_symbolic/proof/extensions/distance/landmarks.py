"""The matrix that kernel/tolerance/eckart_young.py asks for, of a sum of kernel terms.

Write k = k₁·k₂, for kernels with the feature maps φ₁ and φ₂. A radial kernel is the square of the
one with half its γ, and a polynomial kernel's degree is split, with the larger half first. Then
M(Σ αᵢk(xᵢ, ·)) = Σ αᵢ·φ₁(xᵢ)⊗φ₂(xᵢ) has the function's norm, and rank 1 on a term: κ = ρ = 1.
Several outputs set theirs side by side.

The *landmarks* are some of the target's points z. A left vector is a combination of their φ₁(z),
and a right one of their φ₂(z). U holds the left vectors, and R the right ones. Put
N = [U·M(θ₁)·Rᵀ, U·M(θ₂)·Rᵀ, …]. Any V will do, and this one makes U·M·Vᵀ nearly diagonal if N has
orthogonal rows: row a combines the right vectors, in each output, by N's row a scaled to length 1.
"""

from collections.abc import Sequence
from functools import reduce
from operator import mul

import numpy as np
from flint import fmpq
from msgspec.structs import replace

from starke_symbolic import limits
from starke_symbolic.algebra.matrices import Rows
from starke_symbolic.learners.kernels import Kernel, PolynomialKernel
from starke_symbolic.learners.targets import Expansion
from starke_symbolic.proof.extensions.distance.doubles import Balls, RadialValues
from starke_symbolic.proof.kernel.reasons import require
from starke_symbolic.proof.kernel.tolerance.eckart_young import Spectrum
from starke_symbolic.proof.kernel.tolerance.flattenings import SingularVectors

_EXACT_DOUBLES = 2**53


@np.errstate(all="ignore")
def landmark_spectrum(
    kernel: Kernel, functions: Sequence[Expansion], landmarks: list[int], vectors: SingularVectors
) -> Spectrum:
    """The functions have the same points. A ball that overflows is refused by `Spectrum`."""
    points = functions[0].points
    require(not vectors.wedge, "a sum of kernel terms has no Koszul flattening")
    require(bool(landmarks), "the singular vectors have no landmarks")
    require(all(0 <= i < len(points) for i in landmarks), "a landmark is no point of the target")
    sides = vectors.left, vectors.left if vectors.right is None else vectors.right
    most = max(len(landmarks), *map(len, sides))
    limits.MATRIX_ENTRIES.enforce(most * max(most, len(points)))
    limits.MATRIX_ENTRIES.enforce(len(sides[0]) * len(sides[1]) * len(functions))
    left, right = (_whole(rows, len(landmarks)) for rows in sides)
    first, second = _factors(kernel, points, landmarks)
    on_left = left @ first
    on_right = on_left if second is first and vectors.right is None else right @ second
    weights = (Balls.near([function.weights]) for function in functions)
    blocks = [(on_left * row) @ on_right.T for row in weights]
    whole = Balls(*map(np.hstack, zip(*blocks, strict=True)))
    lengths = np.linalg.norm(whole.middle, axis=1, keepdims=True)
    mix = Balls.exactly(whole.middle / np.where(lengths > 0, lengths, 1))
    right_gram = on_right.columns(landmarks) @ right.T
    mixed = (mix.reshaped(-1, len(sides[1])) @ right_gram).reshaped(*mix.middle.shape)
    grams = (on_left.columns(landmarks) @ left.T).in_arb(), (mixed @ mix.T).in_arb()
    return Spectrum.of((whole @ mix.T).in_arb(), grams, 1, 1)


def _whole(rows: Sequence[Sequence[int]], width: int) -> Balls:
    require(bool(rows), "a side has no singular vector")
    require(
        all(len(row) == width and max(map(abs, row)) <= _EXACT_DOUBLES for row in rows),
        f"a singular vector needs {width} entries, of sizes up to 2^53",
    )
    return Balls.exactly(np.array(rows, dtype=np.float64))


def _factors(kernel: Kernel, points: Rows, landmarks: list[int]) -> tuple[Balls, Balls]:
    """k₁ and k₂, with a row for each landmark and a column for each point."""
    if not isinstance(kernel, PolynomialKernel):
        values = RadialValues.of(replace(kernel, gamma=kernel.gamma / 2), points)
        require(values is not None, "the points or γ are out of the doubles' range")
        assert values is not None
        middle = values.between(landmarks, slice(None))
        half = Balls(middle, np.full_like(middle, values.error))
        return half, half
    lifted = Balls.near([(*x, fmpq(1)) for x in points] if kernel.is_affine else points)
    base = Balls.near([kernel.power_point(points[i]) for i in landmarks]) @ lifted.T
    half = reduce(mul, [base] * (kernel.degree // 2), Balls.exactly(np.ones_like(base.middle)))
    return half * base if kernel.degree % 2 else half, half
