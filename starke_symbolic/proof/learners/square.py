"""Square loss (f − y)², regularized: TD(θ) is the rank of θ.

For θ = Σ αᵢk(xᵢ, ·), the optimality condition holds if 2(yᵢ − θ(xᵢ)) = αᵢΩ* for each i.
Lemma 3 of Qian et al. prints this with the other sign.
"""

from starke_symbolic.model.learner import Learner
from starke_symbolic.model.targets import Polynomial
from starke_symbolic.proof.findings import LabelledPoint
from starke_symbolic.proof.learners.evidence import QIAN, Lesson, Representer
from starke_symbolic.proof.learners.representer import check_representer
from starke_symbolic.proof.reasons import Step, require
from starke_symbolic.proof.stated import matches


def check_square(target: Polynomial, learner: Learner, evidence: Representer) -> Lesson:
    expanded, expansion_step, lower = check_representer(target, learner, evidence)
    examples = []
    for number, (term, example) in enumerate(
        zip(expanded.terms, evidence.examples, strict=True), 1
    ):
        label = term.value + term.alpha * expanded.pull / 2
        require(
            example.copies == 1 and matches(example.label, label),
            f"example {number} does not make the objective's gradient vanish at the target",
        )
        examples.append(LabelledPoint(term.x, label))
    step = Step(
        "With the label θ(x) + α·Ω′(‖θ‖²) at each term α·k(x, ·), the gradient of the strictly "
        "convex objective vanishes at θ.",
        f"{QIAN}, Lemma 3, with its sign corrected",
    )
    return Lesson(tuple(examples), (expansion_step, step), lower)
