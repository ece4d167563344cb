"""What all regularized learners share: the target as a sum of kernel terms.

Ω is increasing and convex, so Ω(‖f‖²) is strictly convex, and a convex loss leaves one minimizer.
θ is that minimizer exactly when Ω*·θ = −Σ ℓ′ᵢ·k(xᵢ, ·) for some subgradients ℓ′ᵢ of the loss at
θ(xᵢ), where Ω* = 2Ω′(‖θ‖²) > 0. So a teaching set has at least as many examples as θ has rank.
"""

from dataclasses import dataclass, replace

from flint import fmpq

from starke_symbolic.algebra.numbers import Number, apply, radical, sign
from starke_symbolic.model.kernels import PolynomialKernel
from starke_symbolic.model.learner import Learner
from starke_symbolic.model.targets import Polynomial
from starke_symbolic.proof.learners.evidence import QIAN, Representer
from starke_symbolic.proof.lower.check import check_lower
from starke_symbolic.proof.problem import RankProblem
from starke_symbolic.proof.reasons import Bound, Step, require
from starke_symbolic.proof.upper.decomposition import check_decomposition, describe_decomposition
from starke_symbolic.proof.upper.witnesses import Decomposition

REPRESENTER_STEP = Step(
    "The learner's output is a sum of one kernel term an example.",
    f"the representer theorem; {QIAN}, Lemma 2",
)


@dataclass(frozen=True)
class KernelTerm:
    """α·k(x, ·), with the target's value θ(x) and the load α·θ(x). The loads sum to ‖θ‖²."""

    alpha: Number
    x: tuple[Number, ...]
    value: Number
    load: Number

    def scaled(self, factor: Number, kernel: PolynomialKernel) -> "KernelTerm":
        """The same function, with k(x, ·) multiplied by a positive factor."""
        require(not kernel.is_affine, "only a homogeneous kernel lets a point be scaled")
        stretch = radical(factor, kernel.degree)
        x = tuple(stretch * coordinate for coordinate in self.x)
        return KernelTerm(self.alpha / factor, x, self.value * factor, self.load)

    def with_unit_weight(self, kernel: PolynomialKernel) -> "KernelTerm":
        return self.scaled(self.alpha * sign(self.alpha), kernel)


@dataclass(frozen=True)
class Expanded:
    terms: tuple[KernelTerm, ...]
    squared_norm: fmpq
    pull: Number
    """Ω* = 2Ω′(‖θ‖²)"""


def expand_target(target: Polynomial, learner: Learner, decomposition: Decomposition) -> Expanded:
    """The kernel terms of a decomposition, once it is proved to sum to the target."""
    kernel = learner.polynomial_kernel
    form = kernel.form(target)
    gauge, squared_norm = kernel.gauge(form), kernel.squared_norm(form)
    terms = []
    for term in check_decomposition(
        RankProblem(form, True, kernel.is_affine), decomposition, gauge
    ):
        alpha, x = kernel.kernel_term(term.weight, term.point)
        load = term.weight * apply(gauge, term.point) if term.load is None else term.load
        terms.append(KernelTerm(alpha, x, load / alpha, load))
    # A box cannot state its last load, which would be a dependent equation.
    unknown = [i for i, term in enumerate(terms) if not isinstance(term.load, fmpq)]
    if len(unknown) == 1:
        rest = squared_norm - sum(term.load for term in terms if isinstance(term.load, fmpq))
        terms[unknown[0]] = replace(terms[unknown[0]], load=rest)
    return Expanded(tuple(terms), squared_norm, 2 * learner.regularizer.slope(squared_norm))


def check_representer(
    target: Polynomial, learner: Learner, evidence: Representer
) -> tuple[Expanded, Step, Bound]:
    """The terms that the examples sit at, the step that proves them, and the rank's lower bound."""
    kernel = learner.polynomial_kernel
    expanded = expand_target(target, learner, evidence.decomposition)
    require(len(evidence.examples) == len(expanded.terms), "there is not one example a term")
    terms = tuple(
        term.with_unit_weight(kernel) if example.unit_weight else term
        for term, example in zip(expanded.terms, evidence.examples, strict=True)
    )
    rank = check_lower(
        RankProblem(kernel.form(target), True, kernel.is_affine), evidence.lower_proof
    )
    return (
        replace(expanded, terms=terms),
        describe_decomposition(evidence.decomposition, len(terms)),
        Bound(rank.value, (REPRESENTER_STEP, *rank.steps)),
    )
