"""Hinge loss with a free bias, regularized, under the linear kernel: the support vector machine.

Let L = Ω*‖w‖². As in hinge.py, L ≤ Σλⱼ, so with real labels TD ≥ max(2, ⌈L⌉). With labels ±1 the
multipliers λⱼ ≤ 1 of each class have the same sum, which is at least L/2, so TD ≥ 2⌈L/2⌉.

Take n₁ and n₂ copies of two examples of margin 1 with labels of opposite signs. They meet the
optimality condition if each class can supply the pull S = L/(1/|y₁| + 1/|y₂|), so if nᵢ|yᵢ| ≥ S.
Ω makes w unique, and then b is unique, since moving it either way gives one class a loss.

If w = 0, the loss must fall strictly up to b and rise after it. With labels ±1, that takes more
examples at the kink than against it, so 3. Examples at one point then exert no pull on w.
"""

from starke_symbolic.algebra.decimals import decimal
from starke_symbolic.algebra.numbers import ceiling, sign
from starke_symbolic.model.learner import Learner
from starke_symbolic.model.targets import Polynomial
from starke_symbolic.model.wording import counted
from starke_symbolic.proof.findings import LabelledPoint
from starke_symbolic.proof.learners.evidence import LIU, BiasedHinge, Lesson
from starke_symbolic.proof.learners.hinge import margin_bound
from starke_symbolic.proof.learners.linear import TWO_CLASSES, Line
from starke_symbolic.proof.reasons import Bound, Step, require

_ON_THE_MARGIN = Step(
    "Two examples of opposite classes lie on the margin, on the line through the weights, with "
    "enough copies to balance the regularizer. Moving the bias either way gives one a loss.",
    LIU,
)
_AT_THE_KINK = Step(
    "At one point, an example on the margin outweighs one of the other class, so the loss falls "
    "strictly up to the target's bias and rises after it."
)


def check_biased_hinge(target: Polynomial, learner: Learner, evidence: BiasedHinge) -> Lesson:
    line, (first, second) = Line.of(target, learner), evidence.examples
    require(first.y * second.y < 0, "the labels do not have opposite signs")
    for example in evidence.examples:
        require(example.copies >= 1, "an example has no copies")
        require(learner.labels == "real" or abs(example.y) == 1, "a label is not ±1")
        require(
            example.x == line.point_at(1 / example.y),
            "an example is not where the margin meets the line through the weights",
        )
    strengths = [example.copies * abs(example.y) for example in evidence.examples]
    if line.is_constant:
        require(first.y * line.bias == 1, "the first example is not on the margin")
        require(strengths[0] > strengths[1], "the first example does not outweigh the second")
    else:
        most = min(strengths) * (1 / abs(first.y) + 1 / abs(second.y))
        require(sign(most - line.needed) >= 0, "a class has too few copies to balance Ω")
    return Lesson(
        tuple(LabelledPoint(e.x, e.y, e.copies) for e in evidence.examples),
        (_AT_THE_KINK if line.is_constant else _ON_THE_MARGIN,),
        least_examples(line, learner),
    )


def least_examples(line: Line, learner: Learner) -> Bound:
    if learner.labels == "real":
        return max(TWO_CLASSES, margin_bound(line.needed), key=lambda bound: bound.value)
    if line.is_constant:
        return Bound.because(
            3, "A constant is the only minimizer only if both classes occur, in unequal numbers."
        )
    half = ceiling(line.needed / 2)
    return Bound.because(
        2 * half,
        "A free bias gives the multipliers of the two classes equal sums. Together they are at "
        f"least 2Ω′(‖w‖²)·‖w‖² = {decimal(line.needed, 12)}, and none exceeds 1, so each class "
        f"needs {counted(half, 'example')}.",
        "the optimality condition",
    )
