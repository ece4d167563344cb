"""Terms at infinity, made finite at as little cost in share as s allows.

Scale the terms to weights ±1. Let a₁, …, aₖ be those at infinity, of one sign, with the mean
direction a = Σ aⱼ/√k, and let v be a finite one of the other sign. A hyperbolic rotation of v and a
keeps their sum, and leaves no point at infinity:

    v → cosh·v + sinh·a,  aⱼ → aⱼ + (sinh·v + (cosh − 1)·a)/√k.

With cosh = (1 + t²)/(1 − t²) and 0 < t ≤ 1/4, each new coefficient is at most 3t. So no share
changes by more than 21tM, where M is the largest |B| between two of these vectors.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from flint import fmpq

from starke_symbolic.algebra.matrices import Rows
from starke_symbolic.algebra.numbers import (
    ONE,
    Number,
    ceilings,
    is_nonzero,
    is_plain_zero,
    least,
    magnitude,
    radical,
    sign,
)
from starke_symbolic.algebra.real_matrices import RealVector, bilinear, combination, moved, scaled
from starke_symbolic.errors import UndecidedError
from starke_symbolic.proof.extensions.parameters.sets import Abbreviate, Placed
from starke_symbolic.proof.kernel.reasons import require


@dataclass(frozen=True)
class HyperbolicRotation:
    terms_at_rest: Sequence[tuple[int, RealVector]]
    """Each one's sign and vector. The first is v."""
    direction: RealVector
    matrix: Rows
    root: Number
    step: fmpq
    rate: Number
    """t is step·(1 − rate·s), for s below 1/rate."""

    @staticmethod
    def of(
        squares: Sequence[tuple[Number, RealVector, Number]], matrix: Rows, rate: Number
    ) -> "HyperbolicRotation":
        """From each term's weight, vector and share. The rate is the largest share over C."""
        terms = [(sign(w), scaled(v, radical(magnitude(w), 2))) for w, v, _ in squares]
        far = [v for _, v in terms if is_plain_zero(v[-1])]
        sides = {side for side, v in terms if is_plain_zero(v[-1])}
        terms.sort(key=lambda term: term[0] in sides)
        smallest = least(magnitude(share) for *_, share in squares)
        require(terms[0][0] not in sides, "a block's points at infinity cannot be made finite")
        require(sign(smallest) > 0, "a block with points at infinity has a term of no share")
        if not all(is_plain_zero(v[-1]) or is_nonzero(v[-1]) for _, v in terms):
            raise UndecidedError("undecided: whether a point of a block is at infinity")
        root = radical(fmpq(len(far)), 2)
        direction = combination([1 / root] * len(far), far, len(matrix))
        vectors = [terms[0][1], direction, *far]
        products = (bilinear(matrix, v, z) for v in vectors for z in vectors)
        # No share then changes by more than half the smallest, so each keeps its sign.
        steps = max(
            ceilings(each * 42 * side / smallest)[1] for each in products for side in (1, -1)
        )
        return HyperbolicRotation(terms, direction, matrix, root, fmpq(1, steps), rate)

    def terms(
        self, s: Number, counts: Sequence[Number], abbreviate: Abbreviate
    ) -> Iterator[Placed]:
        t = self.step * (1 - abbreviate(self.rate) * s)
        cosh, sinh = (1 + t**2) / (1 - t**2), 2 * t / (1 - t**2)
        anchor, direction = (
            list(map(abbreviate, v)) for v in (self.terms_at_rest[0][1], self.direction)
        )
        for number, (side, given) in enumerate(self.terms_at_rest):
            v = list(map(abbreviate, given))
            if not number:
                v = moved(scaled(v, cosh), sinh, direction)
            elif is_plain_zero(given[-1]):
                v = moved(v, 1 / self.root, moved(scaled(anchor, sinh), cosh - ONE, direction))
            x = [*(entry / v[-1] for entry in v[:-1]), ONE]
            yield Placed(v[-1] ** 2 * side, x[:-1], bilinear(self.matrix, x, x))
