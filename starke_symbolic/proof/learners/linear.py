"""What the linear classifiers with a free bias share: θ(x) = ⟨w, x⟩ + b.

The derivative in b makes the examples' pulls λⱼyⱼ sum to 0, so a kernel's constant c drops out,
and the inner product of the optimality condition with w is Σ λⱼyⱼθ(xⱼ) = Ω*‖w‖², as with no bias.
Conversely, for points whose differences are multiples of w, those two equations are the whole
optimality condition.
"""

from dataclasses import dataclass

from flint import fmpq

from starke_symbolic.algebra.matrices import Vector, dot
from starke_symbolic.algebra.monomials import monomials
from starke_symbolic.algebra.numbers import Number
from starke_symbolic.model.learner import Learner
from starke_symbolic.model.targets import Polynomial
from starke_symbolic.proof.reasons import Bound

TWO_CLASSES = Bound.because(
    2, "Unless there are labels of both signs, the bias can move one way and raise no loss."
)


@dataclass(frozen=True)
class Line:
    weights: Vector
    bias: fmpq
    needed: Number
    """Ω*‖w‖², in the kernel's norm."""

    @staticmethod
    def of(target: Polynomial, learner: Learner) -> "Line":
        kernel, dimension = learner.polynomial_kernel, len(target.variables)
        form = kernel.form(target.without_constant())
        weights = tuple(map(form.moment, monomials(form.dimension, 1)[:dimension]))
        squared_norm = kernel.squared_norm(form)
        needed = learner.regularizer.slope(squared_norm) * (2 * squared_norm)
        return Line(weights, target.constant, needed)

    @property
    def is_constant(self) -> bool:
        return not any(self.weights)

    @property
    def step(self) -> Vector:
        """The multiple of w along which θ rises by 1; 0 if θ is constant."""
        length = dot(self.weights, self.weights) or fmpq(1)
        return tuple(w / length for w in self.weights)

    def point_at(self, value: fmpq) -> Vector:
        return tuple((value - self.bias) * x for x in self.step)
