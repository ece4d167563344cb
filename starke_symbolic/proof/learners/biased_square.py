"""Square loss with a free bias, regularized, under a polynomial kernel.

Write θ = f + b, with b the constant term. The objective is strictly convex if the set is not empty,
and its derivative in b is 0 exactly when the weights of f = Σ αᵢk(xᵢ, ·) sum to 0. So TD(θ) is the
least number of terms, at least 1, in such a balanced sum, and it is at least the rank of f.

If c > 0, every sum is balanced, because 0 = f(0) = cᵖ·Σαᵢ. If c = 0, scaling points balances any
sum with weights of both signs; for odd p, −x changes a sign; and the origin, where k is 0, takes
any weight.

A balanced sum for f ≠ 0 has a weight of each sign. If p is even and f is a sum of terms of one
sign, its middle catalecticant is semidefinite, so any sum has at least rank Cat terms of that sign,
and a balanced sum has one more.
"""

from dataclasses import replace

from flint import fmpq

from starke_symbolic.algebra.matrices import rank_at_least
from starke_symbolic.algebra.numbers import sign, total
from starke_symbolic.model.kernels import PolynomialKernel
from starke_symbolic.model.learner import Learner
from starke_symbolic.model.targets import Polynomial
from starke_symbolic.model.wording import counted
from starke_symbolic.proof.findings import LabelledPoint
from starke_symbolic.proof.learners.evidence import BiasedSquare, Lesson, require_labels
from starke_symbolic.proof.learners.representer import (
    REPRESENTER_STEP,
    KernelTerm,
    expand_target,
)
from starke_symbolic.proof.learners.square import SQUARE_STEP, square_example
from starke_symbolic.proof.lower.check import check_lower
from starke_symbolic.proof.lower.rules import LowerProof
from starke_symbolic.proof.problem import RankProblem
from starke_symbolic.proof.reasons import Bound, Step
from starke_symbolic.proof.upper.decomposition import describe_decomposition
from starke_symbolic.proof.upper.witnesses import Decomposition

BIAS_STEP = Step("The weights α sum to 0, so the derivative in the bias vanishes too.")
NEEDS_AN_EXAMPLE = Bound.because(1, "With no example, every bias is as good as any other.")
_BOTH_SIGNS = "A free bias makes the weights of the output sum to 0, so both signs occur."


def check_biased_square(target: Polynomial, learner: Learner, evidence: BiasedSquare) -> Lesson:
    lesson = balanced_lesson(target, learner, evidence.decomposition, evidence.lower_proof)
    require_labels(evidence.labels, lesson.examples)
    return lesson


def balanced_lesson(
    target: Polynomial, learner: Learner, decomposition: Decomposition, proof: LowerProof
) -> Lesson:
    kernel, penalized = learner.polynomial_kernel, target.without_constant()
    expanded = expand_target(penalized, learner, decomposition)
    # Not the decomposition's terms: those can cancel, and the bounds below need f ≠ 0.
    if not penalized.terms:
        example = LabelledPoint((fmpq(0),) * len(target.variables), target.constant)
        step = Step("The objective is at its least at the constant that fits the one example.")
        return Lesson((example,), (step,), NEEDS_AN_EXAMPLE)
    terms = list(expanded.terms)
    examples = tuple(
        square_example(replace(term, value=term.value + target.constant), expanded.pull)
        for term in (terms if kernel.is_affine else _balanced(terms, kernel))
    )
    problem = RankProblem(kernel.form(penalized), True, kernel.is_affine)
    rank = check_lower(problem, proof)
    bounds = [Bound(rank.value, (REPRESENTER_STEP, *rank.steps)), Bound.because(2, _BOTH_SIGNS)]
    if kernel.degree % 2 == 0 and len({sign(term.alpha) for term in terms}) == 1:
        count = rank_at_least(problem.form.catalecticant(kernel.degree // 2))
        text = (
            f"{_BOTH_SIGNS} The middle catalecticant is semidefinite, which takes "
            f"{counted(count, 'term')} of one sign."
        )
        bounds.append(Bound.because(count + 1, text, "Sylvester's law of inertia"))
    steps = (describe_decomposition(decomposition, len(terms)), SQUARE_STEP, BIAS_STEP)
    return Lesson(examples, steps, max(bounds, key=lambda bound: bound.value))


def _balanced(terms: list[KernelTerm], kernel: PolynomialKernel) -> list[KernelTerm]:
    """The same function under a homogeneous kernel, with weights that sum to 0."""
    signs = [sign(term.alpha) for term in terms]
    if len(set(signs)) == 1:
        last = terms[-1]
        if kernel.degree % 2 == 0 or len(terms) == 1:
            rest = -total(term.alpha for term in terms)
            return [*terms, KernelTerm(rest, (fmpq(0),) * len(last.x), fmpq(0), fmpq(0))]
        mirrored = KernelTerm(-last.alpha, tuple(-x for x in last.x), -last.value, last.load)
        terms, signs = [*terms[:-1], mirrored], [*signs[:-1], -signs[-1]]
    pairs = list(zip(terms, signs, strict=True))
    up, down = (total(term.alpha for term, s in pairs if s == side) for side in (1, -1))
    return [term if side > 0 else term.scaled(-down / up, kernel) for term, side in pairs]
