"""Logistic loss log(1 + exp(−y·f)), regularized.

With the margins mⱼ = yⱼθ(xⱼ), the optimality condition is Ω*·θ = Σ yⱼk(xⱼ, ·)/(1 + exp mⱼ). Its
inner product with θ is Ω*‖θ‖² = Σ τ(mⱼ), where τ(m) = m/(1 + eᵐ) has the maximum W(1/e), and W is
Lambert's function. So every teaching set has at least ⌈Ω*‖θ‖²/W(1/e)⌉ examples.

n copies of (x, y) supply the term α·k(x, ·) if y = (1 + eᵐ)·αΩ*/n. Times θ(x), that reads τ(m) = s
for s = αθ(x)Ω*/n, and if s < W(1/e) then m = s − W(−s·eˢ) solves it.
"""

from flint import acb, arb, fmpq

from starke_symbolic.algebra.decimals import decimal
from starke_symbolic.algebra.numbers import Computed, Number, ceiling, exponential, sign
from starke_symbolic.model.learner import Learner
from starke_symbolic.model.targets import Polynomial
from starke_symbolic.model.wording import counted
from starke_symbolic.proof.findings import LabelledPoint
from starke_symbolic.proof.learners.evidence import LIU, Lesson, Representer, require_labels
from starke_symbolic.proof.learners.labels import with_allowed_label
from starke_symbolic.proof.learners.representer import KernelTerm, check_representer
from starke_symbolic.proof.reasons import Bound, Step, require

LOGISTIC_STEP = Step(
    "Each term α·k(x, ·) is supplied by n copies of an example whose margin m has "
    "n·m/(1 + exp m) = 2Ω′(‖θ‖²)·α·θ(x), so the gradient of the strictly convex objective vanishes "
    "at θ."
)


def _lambert(ball: acb) -> arb:
    return ball.real.lambertw()


def lambert(number: Number) -> Number:
    """The principal branch of W, for a number above −1/e."""
    return Computed(_lambert, (number,))


PEAK = lambert(exponential(fmpq(-1)))


def check_logistic(target: Polynomial, learner: Learner, evidence: Representer) -> Lesson:
    expanded, expansion_step, rank = check_representer(target, learner, evidence)
    examples = tuple(
        logistic_example(term, example.copies, expanded.pull, learner)
        for term, example in zip(expanded.terms, evidence.examples, strict=True)
    )
    require_labels([example.label for example in evidence.examples], examples)
    peaks = peak_bound(expanded.pull * expanded.squared_norm)
    lower = peaks if peaks.value > rank.value else rank
    return Lesson(examples, (expansion_step, LOGISTIC_STEP), lower)


def logistic_example(
    term: KernelTerm, copies: int, pull: Number, learner: Learner
) -> LabelledPoint:
    require(copies >= 1, "an example has no copies")
    margin = margin_for(term.load * pull / copies)
    label = (exponential(margin) + 1) * (term.alpha * pull / copies)
    return with_allowed_label(term.x, label, copies, learner, term.alpha)


def margin_for(share: Number) -> Number:
    """The least m with τ(m) = share."""
    require(sign(PEAK - share) > 0, "an example has too few copies to pull as hard as it must")
    return fmpq(0) if share == 0 else share - lambert(-share * exponential(share))


def peak_bound(needed: Number) -> Bound:
    count = ceiling(needed / PEAK)
    return Bound.because(
        count,
        "At the minimizer, m/(1 + exp m), summed over the margins m of the examples, is "
        f"2Ω′(‖θ‖²)·‖θ‖² = {decimal(needed, 12)}, and no summand exceeds W(1/e) = "
        f"{decimal(PEAK, 6)}, so {counted(count - 1, 'example')} cannot do.",
        f"the optimality condition; for linear kernels, {LIU}",
    )
