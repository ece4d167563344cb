"""The optimality condition, for every convex loss.

Write θ = f + b, with b = 0 unless the bias is free, and Ω* = 2Ω′(‖f‖²). The objective is convex, so
θ minimizes it exactly when each example has a dual weight uᵢ, at the value θ(xᵢ), such that

    Σ uᵢ·k(xᵢ, ·) = g,  and Σ uᵢ = U if the bias is free.

For a learner that starts with no examples, g = Ω*·f and U = 0. One that has some already takes
their part away from both. So the kernel's theorems are stated for any g = Ω*·G and U, and only the
values come from θ. Every extension is for G = f alone.
"""

import operator
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from flint import fmpq
from msgspec import Struct

from starke_symbolic.algebra.decimals import in_words
from starke_symbolic.algebra.domains import Scalar
from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.matrices import Rows, Vector
from starke_symbolic.algebra.numbers import ZERO, Number, computed, radical, sign, total
from starke_symbolic.errors import InputError
from starke_symbolic.learners.kernels import PolynomialKernel
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.loss_families import CONVEX
from starke_symbolic.learners.own_values import own_values
from starke_symbolic.learners.targets import Expansion, Polynomial, Target
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.reasons import require
from starke_symbolic.proof.kernel.tags import THEOREMS, tag_of, theorem

_LONGEST_FORMULA = 6
"""The norm of more kernel terms is held as one number, as every label would spell it out."""


@dataclass(frozen=True)
class KernelTerm:
    """α·k(x, ·), with the target's value θ(x) and the term's share α·θ(x)."""

    alpha: Number
    x: tuple[Number, ...]
    value: Number
    share: Number

    def scaled(self, factor: Number, kernel: PolynomialKernel) -> "KernelTerm":
        """The same term of a target with no bias, with k(x, ·) multiplied by a positive factor."""
        if factor == 1:
            return self
        require(not kernel.is_affine, "only a homogeneous kernel lets a point be scaled")
        stretch = radical(factor, kernel.degree)
        x = tuple(stretch * coordinate for coordinate in self.x)
        return KernelTerm(self.alpha / factor, x, self.value * factor, self.share)

    def with_bias(self, bias: fmpq) -> "KernelTerm":
        return KernelTerm(self.alpha, self.x, self.value + bias, self.share + self.alpha * bias)


class Remainder(NamedTuple):
    """G, and U/Ω*. With a free bias, the constant of G is ignored."""

    function: Target
    weight: fmpq = ZERO


@dataclass(frozen=True)
class Condition:
    """Forms are for a polynomial target, and own terms for an expansion."""

    target: Target
    learner: Learner
    pool: Rows | None = None
    remainder: Remainder | None = None
    """If it is left out, G = f and U = 0."""

    def __post_init__(self) -> None:
        require(
            not self.remainder or (sign(self.omega_star) > 0 and not self.learner.seeks_direction),
            "a remainder needs Ω* > 0, and the target itself for a goal",
        )
        require(self.learner.bias or not self.weight, "only a free bias fixes the weights' sum U")

    def __reduce__(self) -> tuple[Any, ...]:
        return Condition, (self.target, self.learner, self.pool, self.remainder)

    @property
    def polynomial(self) -> Polynomial:
        require(
            isinstance(self.target, Polynomial)
            and isinstance(self.learner.kernel, PolynomialKernel),
            "this theorem needs a polynomial kernel, and a target that is stated as a polynomial",
        )
        assert isinstance(self.target, Polynomial)
        return self.target

    @cached_property
    def expansion(self) -> Expansion:
        return as_expansion(self.target, self.learner)

    @property
    def has_own_terms(self) -> bool:
        return isinstance(self.target, Expansion) or self.learner.family == "radial"

    @property
    def bias(self) -> fmpq:
        if self.has_own_terms:
            return self.expansion.bias
        return self.polynomial.constant if self.learner.bias else ZERO

    @property
    def weight(self) -> fmpq:
        """U/Ω*"""
        return self.remainder.weight if self.remainder else ZERO

    @cached_property
    def form(self) -> Form:
        """That of f."""
        return self._form_of(self.polynomial)

    @cached_property
    def dual_form(self) -> Form:
        """Its value at a point is the inner product of f with that point's power."""
        return self.learner.polynomial_kernel.dual_form(self.form)

    @cached_property
    def problem(self) -> RankProblem:
        """The sums of kernel terms that give G."""
        kernel, form = self.learner.polynomial_kernel, self.form
        if self.remainder:
            form = self._form_of(replace(self, target=self.remainder.function).polynomial)
            if self.learner.bias and kernel.is_affine:
                origin = kernel.power_point((ZERO,) * (form.dimension - 1))
                form += Form.from_powers(form.dimension, form.degree, [(self.weight, origin)])
        return RankProblem(form, real=True, affine=kernel.is_affine)

    @cached_property
    def own_terms(self) -> list[KernelTerm]:
        """Those of G, at distinct points."""
        values = self._values
        return [
            KernelTerm(alpha, x, values[x], values[x] * alpha).with_bias(self.bias)
            for alpha, x in self.wanted_terms.terms
        ]

    @property
    def wanted_terms(self) -> Expansion:
        if self.remainder:
            return as_expansion(self.remainder.function, self.learner)
        return self.expansion

    @property
    def is_constant(self) -> bool:
        """Whether G = 0 and U = 0."""
        parts = self.wanted_terms.points if self.has_own_terms else self.problem.form.moments
        return not parts and not self.weight

    @cached_property
    def squared_norm(self) -> Scalar:
        if not self.has_own_terms:
            return self.with_f(self.form)
        norm = total(self._values[x] * alpha for alpha, x in self.expansion.terms)
        if len(self.expansion.points) > _LONGEST_FORMULA and not isinstance(norm, fmpq):
            return computed(operator.pos, norm)
        return norm

    @cached_property
    def omega_star(self) -> Number:
        return self.learner.regularizer.omega_star(self.squared_norm)

    @cached_property
    def share(self) -> Number:
        """L = Σ uᵢ·θ(xᵢ), which is Ω*‖f‖² if G = f."""
        paired = self.with_f(self.problem.form) if self.remainder else self.squared_norm
        return self.omega_star * (paired + self.bias * self.weight)

    @cached_property
    def total_weight(self) -> Number | None:
        """Σ uᵢ, where the condition fixes that. Every kernel term has the value cᵖ at 0."""
        form, kernel = self.problem.form, self.learner.polynomial_kernel
        if not kernel.is_affine:
            return self.omega_star * self.weight if self.learner.bias else None
        constant = form.moment((*[0] * (form.dimension - 1), form.degree))
        return self.omega_star * (constant / kernel.coef0**kernel.degree)

    def theorem(self, part: Struct) -> Callable[..., Any]:
        """The one that checks this part of a certificate."""
        tag, learner = tag_of(part), self.learner
        require(isinstance(learner.loss, CONVEX), f"no theorem covers {learner.loss_name} loss")
        require(
            not self.remainder or THEOREMS[tag].startswith("kernel"),
            f"the extension {tag} is not for a learner that has examples already",
        )
        return theorem(tag)

    def with_f(self, form: Form) -> fmpq:
        """The inner product."""
        return sum((c * form.moment(e) for e, c in self.dual_form.terms), ZERO)

    def _form_of(self, function: Polynomial) -> Form:
        penalized = function.without_constant() if self.learner.bias else function
        return self.learner.polynomial_kernel.form(penalized)

    @cached_property
    def _values(self) -> dict[Vector, Number]:
        """Of f, at its own points and at those of G."""
        weights = dict.fromkeys(self.wanted_terms.points, ZERO)
        weights |= dict(zip(self.expansion.points, self.expansion.weights, strict=True))
        padded = Expansion(self.target.variables, tuple(weights), tuple(weights.values()))
        (values,) = own_values(self.learner.kernel, [padded])
        return dict(zip(padded.points, values, strict=True))


def as_expansion(target: Target, learner: Learner) -> Expansion:
    """The target with distinct points and nonzero weights, if the learner can output it at all."""
    if not isinstance(target, Expansion):
        if target.degree > 0:
            raise InputError(
                f"the space of the kernel {learner.kernel} holds no polynomial but 0; "
                "give the target as points and weights"
            )
        target = Expansion(target.variables, (), (), target.constant)
    if target.points and not target.variables:
        raise InputError("the target's points have no coordinates")
    if target.bias and not learner.bias:
        raise InputError(
            f"the target has the constant term {in_words(target.bias)}, and under the kernel "
            f"{learner.kernel} only a learner with a free bias gives one"
        )
    return target.merged()


def require_the_target_itself(condition: Condition) -> None:
    require(
        type(condition.target) is Polynomial
        and condition.learner.family == "polynomial"
        and not condition.learner.seeks_direction,
        "this theorem needs a rational target itself, a polynomial kernel and a regularizer",
    )
