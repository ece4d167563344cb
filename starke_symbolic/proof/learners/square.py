"""Square loss (f − y)², regularized: TD(θ) is the rank of θ.

For θ = Σ αᵢk(xᵢ, ·), the optimality condition holds if 2(yᵢ − θ(xᵢ)) = αᵢΩ* for each i.
Lemma 3 of Qian et al. prints this with the other sign.
"""

from starke_symbolic.algebra.numbers import Number
from starke_symbolic.model.learner import Learner
from starke_symbolic.model.targets import Polynomial
from starke_symbolic.proof.findings import LabelledPoint
from starke_symbolic.proof.learners.evidence import QIAN, Lesson, Representer, require_labels
from starke_symbolic.proof.learners.representer import KernelTerm, check_representer
from starke_symbolic.proof.reasons import Step, require

SQUARE_STEP = Step(
    "With the label θ(x) + α·Ω′(‖θ‖²) at each term α·k(x, ·), the gradient of the strictly "
    "convex objective vanishes at θ.",
    f"{QIAN}, Lemma 3, with its sign corrected",
)


def check_square(target: Polynomial, learner: Learner, evidence: Representer) -> Lesson:
    expanded, expansion_step, lower = check_representer(target, learner, evidence)
    require(all(e.copies == 1 for e in evidence.examples), "square loss repeats no example")
    examples = tuple(square_example(term, expanded.pull) for term in expanded.terms)
    require_labels([example.label for example in evidence.examples], examples)
    return Lesson(examples, (expansion_step, SQUARE_STEP), lower)


def square_example(term: KernelTerm, pull: Number) -> LabelledPoint:
    return LabelledPoint(term.x, term.value + term.alpha * pull / 2, alpha=term.alpha)
