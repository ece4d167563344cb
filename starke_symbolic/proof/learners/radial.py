"""Gaussian, Laplacian and exponential kernels, regularized: a finite expansion's exact TD.

Kernel terms at distinct points are independent. So in the optimality condition the examples at
each point x of θ must supply its term α·k(x, ·) by themselves. That takes at least one example,
and as many as the bound of capacity.py gives for that point alone.
"""

import operator
from collections.abc import Sequence
from dataclasses import dataclass

from flint import fmpq

from starke_symbolic.algebra.decimals import in_words
from starke_symbolic.algebra.numbers import Number, ceiling, ceilings, computed, total
from starke_symbolic.errors import InputError
from starke_symbolic.learners.kernels import RadialKernel
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.radial_values import values_of_the_others
from starke_symbolic.learners.targets import Expansion, Target
from starke_symbolic.proof.findings import LabelledPoint
from starke_symbolic.proof.learners.capacity import copies_needed
from starke_symbolic.proof.learners.constants import constant_bounds, derived_constant
from starke_symbolic.proof.learners.evidence import (
    NO_BOUND,
    Lower,
    ProvedSet,
    Radial,
    require_labels,
)
from starke_symbolic.proof.learners.optimality import optimality_steps, teaching_set
from starke_symbolic.proof.learners.radial_labels import fewest_at
from starke_symbolic.proof.learners.representer import KernelTerm
from starke_symbolic.proof.reasons import Bound, require
from starke_symbolic.proof.stated import matches

_MOST_WRITTEN_SHARES = 6


@dataclass(frozen=True)
class OwnTerms:
    """An expansion whose examples sit at its own points, which are distinct."""

    target: Expansion
    learner: Learner
    terms: list[KernelTerm]
    squared_norm: Number
    omega_star: Number

    @staticmethod
    def of(target: Expansion, learner: Learner, values: Sequence[Number]) -> "OwnTerms":
        """The values are those at the points, without the bias."""
        require(learner.bias or not target.bias, "only a learner with a free bias outputs a bias")
        require(not learner.bias or sum(target.weights) == 0, "the weights do not sum to 0")
        terms = [KernelTerm(a, x, g, g * a) for (a, x), g in zip(target.terms, values, strict=True)]
        norm = total(term.share for term in terms)
        if len(terms) > _MOST_WRITTEN_SHARES and not isinstance(norm, fmpq):
            # The norm has a term for each pair of points: too many to spell out in every label.
            norm = computed(operator.pos, norm)
        biased = [term.with_bias(target.bias) for term in terms]
        return OwnTerms(target, learner, biased, norm, learner.regularizer.omega_star(norm))

    @property
    def is_constant(self) -> bool:
        return self.learner.bias and not self.terms

    def copies(self) -> list[tuple[int, int]]:
        """For each example, the copies that it is proved to need, and those that are enough."""
        if self.is_constant:
            return [(1, 1)] * (2 - self.learner.loss.fits_exactly)
        return list(map(self._copies, self.terms))

    def examples(self, copies: tuple[int, ...]) -> tuple[LabelledPoint, ...]:
        learner, target = self.learner, self.target
        if self.is_constant:
            found = derived_constant(learner.loss, len(target.variables), target.bias)
            require(copies == (1,) * len(found), "a constant's example is repeated")
        else:
            require(len(copies) == len(self.terms), "there is not one count of copies a term")
            pairs = zip(self.terms, copies, strict=True)
            found = [term.example(self.omega_star, count, learner) for term, count in pairs]
        return teaching_set(learner, found)

    def fewest_at(self, term: KernelTerm) -> int | None:
        return fewest_at(self.learner, term.alpha * self.omega_star, term.value)

    def _copies(self, term: KernelTerm) -> tuple[int, int]:
        loss, omega_star = self.learner.loss, self.omega_star
        needed = copies_needed(loss, term.share * omega_star, term.alpha * omega_star)
        # Far points add too little to be seen beside a whole number, so a tie is settled exactly.
        low, high = (ceiling(needed),) * 2 if isinstance(omega_star, fmpq) else ceilings(needed)
        return max(1, low), max(1, high)


def check_radial(target: Target, learner: Learner, evidence: Radial) -> ProvedSet:
    own = radial_terms(target, learner)
    require(matches(evidence.squared_norm, own.squared_norm), "the stated norm is wrong")
    examples = own.examples(evidence.copies)
    require_labels(evidence.labels, examples)
    return ProvedSet(examples, optimality_steps(learner), *radial_bounds(own))


def radial_expansion(target: Target, learner: Learner) -> Expansion:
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


def radial_terms(given: Target, learner: Learner) -> OwnTerms:
    kernel, target = learner.kernel, radial_expansion(given, learner)
    assert isinstance(kernel, RadialKernel)
    pairs = zip(values_of_the_others(kernel, target), target.weights, strict=True)
    return OwnTerms.of(target, learner, [rest + alpha for rest, alpha in pairs])


def radial_bounds(own: OwnTerms) -> Lower:
    if own.is_constant:
        return constant_bounds(own.learner, own.target.bias)
    if not own.terms:
        return Lower(NO_BOUND, NO_BOUND)
    counts = [needed for needed, _ in own.copies()]
    bound, each = (
        Bound.by(n, "own_points", points=len(counts)) for n in (sum(counts), len(counts))
    )
    if own.learner.labels == "sign" or own.learner.is_limited:
        counts = [
            max(n, own.fewest_at(term) or 0) for n, term in zip(counts, own.terms, strict=True)
        ]
    if sum(counts) > bound.value:
        bound = Bound.by(sum(counts), "limited_points", counts=counts)
    return Lower(bound, each)
