"""When the fewest squares of an indefinite quadratic cannot share the work evenly.

Let f have p positive and q negative eigenvalues in the kernel's norm. A set that
teaches it has at least p examples of positive dual weight, and q of negative. Suppose that no
negative eigenvalue is larger in size than a positive one. By the lemma of teaching/uneven.py, if
there are just p of the first kind, their shares α·θ(x) sum to at least Σλ₊², so one is at least
their mean. Where one example cannot supply that, a set has p + q + 1 examples or more. If all the
eigenvalues have one size this holds of both signs, and it has p + q + 2. The same holds for −f.

A free bias b > 0 adds to the shares of the first kind, so that one is more than that mean. It takes
from those of the other, of which nothing then follows.

The shares sum to Σλ₊² itself only if each kind of example lies in the span of its own eigenvectors,
and of those of the other sign whose eigenvalues have the same size. Under an affine kernel, that
puts one kind at infinity if the eigenvectors that are finite have one sign, and none is so tied.
"""

from typing import NamedTuple

from flint import fmpq_mat, fmpq_poly

from starke_symbolic.algebra.inertia import roots_beyond
from starke_symbolic.algebra.matrices import Vector, matrix
from starke_symbolic.algebra.numbers import ZERO, Number, algebraic, sign, total
from starke_symbolic.algebra.orbits import T
from starke_symbolic.algebra.roots import Root
from starke_symbolic.proof.extensions.teaching.uneven import least_square_sum, operator
from starke_symbolic.proof.kernel.teaching.classes import SIDES
from starke_symbolic.proof.kernel.teaching.condition import Condition


class UnevenShare(NamedTuple):
    share: Number
    size: int
    """Every smaller set has an example with at least that share."""
    characteristic: Vector
    is_strict: bool
    """Whether it has one with more."""


def uneven(condition: Condition) -> UnevenShare | None:
    """None unless the theorem applies."""
    if condition.form.degree != 2 or not condition.form.is_rational:
        return None
    square = operator(condition)
    characteristic = square.charpoly()
    roots = [
        algebraic(Root(tuple(factor.coeffs()), index), T)
        for factor, count in characteristic.factor()[1]
        for index in [*range(factor.degree())] * count
    ]
    classes = {side: [root for root in roots if sign(root) == side] for side in SIDES}
    sides = (side for side in SIDES if side * sign(condition.bias) >= 0)
    heavy = [classes[s] for s in sides if least_square_sum(characteristic(T * s)) is not None]
    if not heavy or not all(classes.values()):
        return None
    mean = total(root**2 for root in heavy[0]) / len(heavy[0])
    size = sum(map(len, classes.values())) + len(heavy)
    is_strict = bool(condition.bias) or (
        condition.problem.affine and _has_a_class_at_infinity(square, characteristic)
    )
    return UnevenShare(mean, size, tuple(characteristic.coeffs()), is_strict)


def _has_a_class_at_infinity(square: fmpq_mat, whole: fmpq_poly) -> bool:
    """An eigenvalue has a finite eigenvector just when it recurs less without the last variable."""
    rows = square.tolist()
    finite = whole // whole.gcd(matrix([row[:-1] for row in rows[:-1]], len(rows) - 1).charpoly())
    tied = finite.gcd(whole(-T))
    return 0 in roots_beyond(finite, ZERO) and not any(roots_beyond(tied, ZERO))
