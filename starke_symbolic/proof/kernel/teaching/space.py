"""No regularizer: the hypotheses are the span of N monomials, with the features Φ.

Some hypothesis other than 0 vanishes at any N − 1 points, and adding it changes no loss. So TD ≥ N.
With N examples the features are independent, so every dual weight is 0, and each value can move on
its own. Unless the loss fits exactly, one then has a second best value, so TD ≥ N + 1. Under a
radial kernel N is infinite, and no set teaches.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf, prod
from typing import Any

from flint import fmpq, fmpq_mat, fmpq_poly

from starke_symbolic import limits
from starke_symbolic.algebra.forms import Form, on_line
from starke_symbolic.algebra.matrices import Vector, matrix, rank_at_least
from starke_symbolic.algebra.monomials import Exponent, count_monomials, monomial_value, monomials
from starke_symbolic.errors import InputError
from starke_symbolic.learners.kernels import PolynomialKernel
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.targets import Polynomial
from starke_symbolic.proof.kernel.reasons import Fewest, require
from starke_symbolic.proof.kernel.teaching.condition import Condition
from starke_symbolic.proof.kernel.teaching.parts import Dimension


@dataclass(frozen=True)
class Space:
    target: Polynomial
    degree: int
    is_affine: bool
    """Whether it holds every polynomial up to the degree."""
    exponents: tuple[Exponent, ...]

    @staticmethod
    def of(target: Polynomial, learner: Learner) -> "Space":
        kernel, width = learner.polynomial_kernel, len(target.variables)
        if not width:
            raise InputError("an unregularized learner needs at least one variable")
        # This refuses a target that is outside the space.
        kernel.form(target.without_constant() if learner.bias else target)
        limits.MATRIX_ENTRIES.enforce(count_monomials(width + kernel.is_affine, kernel.degree) ** 2)
        exponents = [e[:width] for e in monomials(width + kernel.is_affine, kernel.degree)]
        is_affine = kernel.is_affine or (learner.bias and kernel.degree == 1)
        return Space(target, kernel.degree, is_affine, (*exponents, *[(0,) * width] * learner.bias))

    @property
    def dimension(self) -> int:
        return len(self.exponents)

    @property
    def width(self) -> int:
        return len(self.target.variables)

    @property
    def is_forms_and_bias(self) -> bool:
        """Whether it holds the forms of a degree above 1, the constants, and nothing between."""
        return not self.is_affine and not any(self.exponents[-1])

    @property
    def is_homogenized(self) -> bool:
        return self.is_affine or bool(self.target.constant)

    @cached_property
    def form(self) -> Form:
        """The target, with one more variable if `is_homogenized`."""
        return PolynomialKernel(self.degree, fmpq(1), fmpq(self.is_homogenized)).form(self.target)

    def value(self, x: Sequence[Any]) -> Any:
        """The target's value. The coordinates may come from any ring."""
        self._require_fit(x)
        return sum((monomial_value(e, x) * c for e, c in self.target.terms), fmpq(0))

    def along(self, x: Vector, direction: Vector) -> fmpq_poly:
        """The target's value at x + t·direction."""
        self._require_fit(x)
        return on_line(self.target.terms, x, direction)

    def features(self, x: Sequence[Any]) -> list[Any]:
        self._require_fit(x)
        return [prod(x[i] ** power for i, power in support) for support in self._supports]

    def feature_matrix(self, points: Iterable[Vector]) -> fmpq_mat:
        """One column a point."""
        listed = list(points)
        limits.MATRIX_ENTRIES.enforce(len(listed) * self.dimension)
        return matrix([self.features(x) for x in listed], self.dimension).transpose()

    def is_spanned_by(self, points: Iterable[Vector]) -> bool:
        return rank_at_least(self.feature_matrix(points)) == self.dimension

    def _require_fit(self, x: Sequence[Any]) -> None:
        require(len(x) == self.width, "a point does not have one coordinate a variable")

    @cached_property
    def _supports(self) -> list[list[tuple[int, int]]]:
        return [[(i, power) for i, power in enumerate(e) if power] for e in self.exponents]


def check_dimension(condition: Condition, _argument: Dimension) -> Fewest:
    learner = condition.learner
    require(learner.family == "unregularized", "a dimension bounds only a learner with Ω = 0")
    if not isinstance(learner.kernel, PolynomialKernel):
        require(bool(condition.expansion.variables), "with no variable, the space is finite")
        return Fewest.by(inf, "infinite_space")
    require(not learner.loss.learns_direction, "a ray of minimizers has a bound of its own")
    size = Space.of(condition.polynomial, learner).dimension
    if learner.loss.fits_exactly:
        return Fewest.by(size, "dimension", size=size)
    return Fewest.by(size + 1, "dimension_and_one", size=size)
