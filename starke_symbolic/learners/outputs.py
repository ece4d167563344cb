"""A function with several outputs, each a sum of kernel terms at the same points."""

from collections.abc import Sequence
from operator import add

from flint import fmpq
from msgspec import Struct

from starke_symbolic.algebra.matrices import Rows, Vector
from starke_symbolic.errors import InputError
from starke_symbolic.learners.kernels import PolynomialKernel
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.targets import Expansion, Target
from starke_symbolic.learners.wording import counted


class Outputs(Struct, frozen=True, forbid_unknown_fields=True):
    variables: tuple[str, ...]
    points: Rows
    weights: Rows
    """A row for each output."""
    biases: Vector

    def __post_init__(self) -> None:
        if not self.variables or not 0 < len(self.weights) == len(self.biases):
            raise InputError("a function needs a variable, and weights and a bias for each output")
        self.each()

    def each(self) -> list[Expansion]:
        pairs = zip(self.weights, self.biases, strict=True)
        return [Expansion(self.variables, self.points, weights, bias) for weights, bias in pairs]

    def merged(self) -> "Outputs":
        """The same function, at distinct points each of which some output uses."""
        sums: dict[Vector, Vector] = {}
        for point, *weights in zip(self.points, *self.weights, strict=True):
            so_far = sums.get(point)
            sums[point] = tuple(weights if so_far is None else map(add, so_far, weights))
        kept = [(point, weights) for point, weights in sums.items() if any(weights)]
        rows = tuple(tuple(weights[j] for _, weights in kept) for j in range(len(self.biases)))
        return Outputs(self.variables, tuple(point for point, _ in kept), rows, self.biases)

    def without_biases(self) -> "Outputs":
        return Outputs(self.variables, self.points, self.weights, (fmpq(0),) * len(self.biases))

    def as_learned(self, learner: Learner) -> "Outputs":
        """The same function, merged, with the biases and the weights' sums that the learner gives.

        Under a polynomial kernel the term at the origin is the constant cᵖ, which makes up both.
        """
        kernel, rows, biases = learner.kernel, [], []
        if not isinstance(kernel, PolynomialKernel):
            return self.merged()
        unit = kernel.coef0**kernel.degree
        for weights, bias in zip(self.weights, self.biases, strict=True):
            weight = -sum(weights, fmpq(0)) if learner.bias else bias / unit if unit else unit
            rows.append((*weights, weight))
            biases.append(bias - weight * unit)
        if any(biases) and not learner.bias:
            raise InputError(
                f"the target has a constant term, which {kernel} gives only with a bias"
            )
        points = (*self.points, (fmpq(0),) * len(self.variables))
        return Outputs(self.variables, points, tuple(rows), tuple(biases)).merged()

    def with_a_point(self, learner: Learner) -> "Outputs":
        """Constants have no term, and yet a free bias needs an example."""
        if self.points or not learner.bias:
            return self
        origin, weights = (fmpq(0),) * len(self.variables), ((fmpq(0),),) * len(self.biases)
        return Outputs(self.variables, (origin,), weights, self.biases)

    def brief(self) -> str:
        return (
            f"a function of {counted(len(self.variables), 'variable')} with "
            f"{counted(len(self.weights), 'output')}"
        )


def each_output(function: Target | Outputs) -> Sequence[Target]:
    return function.each() if isinstance(function, Outputs) else [function]
