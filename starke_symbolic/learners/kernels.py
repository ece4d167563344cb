"""Kernels, and the dictionary between a polynomial kernel's hypotheses and forms."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

from flint import fmpq
from msgspec import Struct

from starke_symbolic import limits
from starke_symbolic.algebra.arithmetic import EXACT, Arithmetic
from starke_symbolic.algebra.forms import Form, enforce_digits
from starke_symbolic.algebra.matrices import Vector
from starke_symbolic.algebra.numbers import Number
from starke_symbolic.errors import InputError
from starke_symbolic.learners.targets import Expansion, Polynomial
from starke_symbolic.learners.wording import join_terms


class PolynomialKernel(
    Struct, frozen=True, forbid_unknown_fields=True, tag_field="name", tag="polynomial"
):
    """(γ⟨x,z⟩ + c)ᵖ.

    A hypothesis θ is held as a form f. If c = 0 then f = θ and k(x, ·) is the power of γx.
    Otherwise f is θ homogenized by one more variable, and k(x, ·) is the power of (γx, c).
    """

    degree: int
    gamma: fmpq
    coef0: fmpq

    def __post_init__(self) -> None:
        if self.degree < 1:
            raise InputError(f"the kernel's degree must be at least 1, not {self.degree}")
        limits.DEGREE.enforce(self.degree)
        if self.gamma <= 0:
            raise InputError(f"gamma must be positive, not {self.gamma}")
        if self.coef0 < 0:
            raise InputError(f"coef0 must be 0 or positive to give a kernel, not {self.coef0}")

    def __str__(self) -> str:
        terms = [(self.gamma, "⟨x,z⟩"), (self.coef0, "")]
        inner = join_terms(term for term in terms if term[0])
        if self.degree == 1:
            return inner
        bare = self.gamma == 1 and not self.is_affine
        return f"{inner}^{self.degree}" if bare else f"({inner})^{self.degree}"

    def of_product(self, product: Any, arithmetic: Arithmetic = EXACT) -> Any:
        """k(x, z), from ⟨x, z⟩."""
        gamma, coef0 = map(arithmetic.number, (self.gamma, self.coef0))
        return (product * gamma + coef0) ** self.degree

    @property
    def is_affine(self) -> bool:
        return self.coef0 != 0

    def form(self, target: Polynomial) -> Form:
        degrees = {sum(exponent) for exponent, _ in target.terms}
        if max(degrees, default=0) > self.degree:
            raise InputError(
                f"the target has degree {target.degree}, and the kernel {self} gives only "
                f"polynomials of degree up to {self.degree}; raise the kernel's degree"
            )
        if not self.is_affine and degrees - {self.degree}:
            raise InputError(
                f"the target has a term of degree {min(degrees)}, and the kernel {self} gives only "
                f"terms of degree exactly {self.degree}; a positive coef0 adds the lower ones"
            )
        terms = target.terms
        if self.is_affine:
            terms = tuple(((*e, self.degree - sum(e)), c) for e, c in terms)
        return Form.from_terms(len(target.variables) + self.is_affine, self.degree, terms)

    def polynomial(self, form: Form, variables: tuple[str, ...]) -> Polynomial:
        terms = [(exponent[: len(variables)], c) for exponent, c in form.terms]
        terms.sort(key=lambda term: (sum(term[0]), term[0]), reverse=True)
        return Polynomial(variables, tuple(terms))

    def power_point(self, x: Vector) -> Vector:
        """The point whose power is k(x, ·)."""
        scaled = tuple(self.gamma * coordinate for coordinate in x)
        return (*scaled, self.coef0) if self.is_affine else scaled

    def expand(self, target: Expansion) -> Polynomial:
        powers = ((weight, self.power_point(x)) for weight, x in target.terms)
        form = Form.from_powers(len(target.variables) + self.is_affine, self.degree, powers)
        sums, origin = self.polynomial(form, target.variables), (0,) * len(target.variables)
        terms = dict(sums.terms)
        terms[origin] = terms.get(origin, fmpq(0)) + target.bias
        return Polynomial(target.variables, tuple((e, c) for e, c in terms.items() if c))

    def kernel_term(
        self, weight: Number, point: Sequence[Number]
    ) -> tuple[Number, tuple[Number, ...]]:
        """The α and x for which α·k(x, ·) is the weight times the point's power."""
        if not self.is_affine:
            return weight / self.gamma**self.degree, tuple(point)
        scale = point[-1] / self.coef0
        shrink = 1 / (scale * self.gamma)
        return weight * scale**self.degree, tuple(x * shrink for x in point[:-1])

    def dual_form(self, form: Form) -> Form:
        """The form G with G(a) = ⟨θ, the power of a⟩ in the kernel's inner product."""
        enforce_digits(len(form.moments), self.degree, (self.gamma, self.coef0))
        moments = {}
        for exponent, moment in form.moments.items():
            constant = exponent[-1] if self.is_affine else 0
            moments[exponent] = (
                moment / self.gamma ** (self.degree - constant) / self.coef0**constant
            )
        return form.with_moments(form.degree, moments)

    def squared_norm(self, form: Form) -> fmpq:
        return sum((c * form.moments[e] for e, c in self.dual_form(form).terms), fmpq(0))


class RadialKernel(Struct, frozen=True, forbid_unknown_fields=True, tag_field="name"):
    """exp(−γ·distance(x, z)). Kernel terms at distinct points are independent."""

    gamma: fmpq

    def __post_init__(self) -> None:
        if self.gamma <= 0:
            raise InputError(f"gamma must be positive, not {self.gamma}")

    def __call__(self, x: Sequence[Any], z: Sequence[Any], arithmetic: Arithmetic = EXACT) -> Any:
        steps = (a - b for a, b in zip(x, z, strict=True))
        parts = map(arithmetic.magnitude, steps) if self.shape[0] == 1 else (s**2 for s in steps)
        return self.of_spread(sum(parts, arithmetic.number(fmpq(0))), arithmetic)

    def of_spread(self, spread: Any, arithmetic: Arithmetic = EXACT) -> Any:
        """k(x, z), from the spread Σ|xᵢ − zᵢ|ᵃ."""
        return self.profile(arithmetic)(spread)

    def profile(self, arithmetic: Arithmetic) -> Callable[[Any], Any]:
        """The same as a function, for many spreads."""
        rate, degree, (_, exp, root, _) = arithmetic.number(-self.gamma), self.shape[1], arithmetic
        return lambda spread: exp((spread if degree == 1 else root(spread, degree)) * rate)

    @property
    def shape(self) -> tuple[int, int]:
        """The (a, b) for which the distance is the b-th root of Σ|xᵢ − zᵢ|ᵃ."""
        return 2, 2

    def _text(self, distance: str) -> str:
        return f"exp({join_terms([(-self.gamma, distance)])})"


class GaussianKernel(RadialKernel, frozen=True, tag="gaussian"):
    def __str__(self) -> str:
        return self._text("‖x−z‖²")

    @property
    def shape(self) -> tuple[int, int]:
        return 2, 1


class ExponentialKernel(RadialKernel, frozen=True, tag="exponential"):
    def __str__(self) -> str:
        return self._text("‖x−z‖₂")


class LaplacianKernel(RadialKernel, frozen=True, tag="laplacian"):
    norm: Literal[1, 2]

    def __str__(self) -> str:
        return self._text("‖x−z‖₁" if self.norm == 1 else "‖x−z‖₂")

    @property
    def shape(self) -> tuple[int, int]:
        return self.norm, self.norm


Kernel = PolynomialKernel | GaussianKernel | LaplacianKernel | ExponentialKernel
