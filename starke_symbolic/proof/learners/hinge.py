"""Hinge loss max(0, 1 − y·f), regularized.

The optimality condition is Ω*·θ = Σ λⱼyⱼk(xⱼ, ·), with λⱼ = 1 where the margin yⱼθ(xⱼ) is below 1,
λⱼ in [0, 1] where it is 1, and λⱼ = 0 where it is above. So n copies of (x, αΩ*/n) supply the term
α·k(x, ·) if their margin αθ(x)Ω*/n is at most 1.

The inner product of the condition with θ gives Ω*‖θ‖² = Σ λⱼyⱼθ(xⱼ), and no summand exceeds 1.
So every teaching set has at least ⌈Ω*‖θ‖²⌉ examples.
"""

from starke_symbolic.algebra.decimals import decimal
from starke_symbolic.algebra.numbers import Number, ceiling, sign
from starke_symbolic.model.learner import Learner
from starke_symbolic.model.targets import Polynomial
from starke_symbolic.model.wording import counted
from starke_symbolic.proof.findings import LabelledPoint
from starke_symbolic.proof.learners.evidence import LIU, QIAN, Lesson, Representer
from starke_symbolic.proof.learners.labels import with_allowed_label
from starke_symbolic.proof.learners.representer import KernelTerm, check_representer
from starke_symbolic.proof.reasons import Bound, Step, require
from starke_symbolic.proof.stated import matches

HINGE_STEP = Step(
    "Each term α·k(x, ·) is supplied by n copies of an example of margin at most 1, so 0 is a "
    "subgradient of the strictly convex objective at θ.",
    f"{QIAN}, Lemma 4",
)


def check_hinge(target: Polynomial, learner: Learner, evidence: Representer) -> Lesson:
    expanded, expansion_step, rank = check_representer(target, learner, evidence)
    examples = []
    for number, (term, example) in enumerate(
        zip(expanded.terms, evidence.examples, strict=True), 1
    ):
        require(
            example.copies >= 1 and sign(example.copies - term.load * expanded.pull) >= 0,
            f"example {number} has too few copies: its margin exceeds 1, so the learner ignores it",
        )
        examples.append(hinge_example(term, example.copies, expanded.pull, learner))
        require(
            matches(example.label, examples[-1].y),
            f"example {number} does not pull the learner to the target",
        )
    margins = margin_bound(expanded.pull * expanded.squared_norm)
    lower = margins if margins.value > rank.value else rank
    return Lesson(tuple(examples), (expansion_step, HINGE_STEP), lower)


def hinge_example(term: KernelTerm, copies: int, pull: Number, learner: Learner) -> LabelledPoint:
    return with_allowed_label(term.x, term.alpha * pull / copies, copies, learner, term.alpha)


def margin_bound(needed: Number) -> Bound:
    count = ceiling(needed)
    return Bound.because(
        count,
        f"At the minimizer, the weighted margins of the examples sum to 2Ω′(‖θ‖²)·‖θ‖² = "
        f"{decimal(needed, 12)}, and none exceeds 1, so {counted(count - 1, 'example')} cannot do.",
        f"the optimality condition; for linear kernels, {LIU}",
    )
