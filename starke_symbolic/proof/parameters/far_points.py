"""A quadratic under an affine kernel, for a loss that bounds the dual weights by B.

The weights α of a set's terms sum to a number T that the target fixes. Let T > 0, and let f have p
positive and q negative eigenvalues. At least q examples have negative weights, so the positive ones
sum to T, or to more if q > 0. That takes n = max(p, ⌈sT/B⌉) examples, or max(p, ⌊sT/B⌋ + 1).

So n + q are needed, and they are enough. Complete squares, the constant first: f is one term of
weight T at a point x, plus squares w′·⟨a, z⟩² whose points are at infinity. A term of weight w at x
and such a square make two terms, for any δ of the sign of w′ with (w − δ)/w > 0:

    the weight δ at x + ν·a, and w − δ at x − νδ/(w − δ)·a, where ν² = w′(w − δ)/(δw).

Give each negative square a tiny δ, and then each positive one an nth of the weight.

If T = 0, the first square is replaced by two terms of weights ±ε, which lie further apart as ε
falls. Then no weight need be large, and the rank is enough for every s.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from flint import fmpq

from starke_symbolic.algebra.fields import Scalar, Scalars
from starke_symbolic.algebra.inertia import completed_squares
from starke_symbolic.algebra.numbers import ONE, Number, magnitude, radical, sign
from starke_symbolic.algebra.real_matrices import moved
from starke_symbolic.proof.learners.representer import Penalized
from starke_symbolic.proof.parameters.blocks import MOST_SQUARES
from starke_symbolic.proof.parameters.spans import Placed
from starke_symbolic.proof.upper.congruence import moment_matrix


@dataclass(frozen=True)
class FarPoints:
    bound: fmpq
    total: Scalar
    centre: Scalars
    slope: Scalars
    """Σ α·x"""
    squares: Sequence[tuple[Scalar, Scalars]]
    """Those of the sign opposite to T's come first."""

    @staticmethod
    def of(f: Penalized) -> "FarPoints | None":
        form, bound = f.problem.form, f.learner.loss.weight_bound
        is_covered = f.problem.affine and form.degree == 2 and form.dimension <= MOST_SQUARES + 1
        if bound is None or not is_covered or not form.moments:
            return None
        *rows, (*slope, total) = moment_matrix(f.learner.polynomial_kernel.dual_form(form)).tolist()
        if total:
            centre = [entry / total for entry in slope]
            other = [entry / 2 for entry in centre]
        elif any(slope):
            i = next(i for i, entry in enumerate(slope) if entry)
            half = rows[i][i] / slope[i] / 2
            centre = other = [
                (a - half * b) / slope[i] for a, b in zip(rows[i], slope, strict=False)
            ]
        else:
            centre = other = slope
        pairs = list(zip(slope, other, strict=True))
        rest = [
            [entry - b * z - y * c for entry, (c, z) in zip(row, pairs, strict=False)]
            for row, (b, y) in zip(rows, pairs, strict=True)
        ]
        squares = sorted(completed_squares(rest), key=lambda each: sign(each[0] * total))
        return FarPoints(bound, total, centre, slope, squares)

    @property
    def sizes(self) -> tuple[int, int]:
        """p and q. If T = 0, all the terms are counted as the first."""
        if not self.total:
            return len(self.squares) + 2, 0
        against = sum(sign(weight * self.total) < 0 for weight, _ in self.squares)
        return len(self.squares) + 1 - against, against

    @property
    def sample(self) -> tuple[Number, int]:
        return self.bound / (2 * magnitude(self.total) + 1), self.sizes[0]

    def terms(self, s: Number, count: Number, seal: Callable[[Number], Number]) -> Iterator[Placed]:
        (least, against), most, steps = self.sizes, self.bound / s, list[Number]()
        if self.total:
            side = sign(self.total)
            tiny = (most - magnitude(self.total) / count) / (against or 1)
            each = (self.total + tiny * against * side) / count
            steps = [*[tiny * -side] * against, *[each] * (least - 1)]
            weight, x, copies = self.total, list(self.centre), count - (least - 1)
        else:
            weight, copies = most / 2, ONE
            steps = [weight * sign(w) / least for w, _ in self.squares]
            x, opposite = (moved(self.centre, side / most, self.slope) for side in (ONE, -ONE))
            yield Placed(-weight, opposite)
        for step, (own, direction) in zip(steps, self.squares, strict=True):
            rest = weight - step
            reach = radical(own * rest / (step * weight), 2)
            yield Placed(step, moved(x, reach, direction))
            weight, x = rest, moved(x, -reach * step / rest, direction)
        yield Placed(each if self.total else weight, x, copies)
