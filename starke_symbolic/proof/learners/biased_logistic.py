"""Logistic loss with a free bias, regularized, under the linear kernel.

Let L = Ω*‖w‖², pⱼ = 1/(1 + exp mⱼ) and τ(m) = m/(1 + eᵐ). With a nonzero label the objective is
strictly convex, and by linear.py the conditions are Σ yⱼpⱼ = 0 and Σ τ(mⱼ) = L. So
TD ≥ max(2, ⌈L/W(1/e)⌉). Equal margins meet that, with labels 1 and −n₁/n₂.

With labels ±1 and n₁ ≠ n₂, each class has the same share S = n₁p₁ = n₂p₂, and the second condition
is F(S) = Σᵢ S·log(nᵢ/S − 1) = L. F is concave and F(0) = 0, so F(A) > L gives one root below A.

For labels ±1 and any μ ≥ 0, the first condition lets us subtract μ from the margins of the larger
class in Σ mⱼpⱼ, and add it to the others. (m − μ)/(1 + eᵐ) is at most W(exp(−1 − μ)), so n examples
give at most ⌈n/2⌉·W(exp(−1 − μ)) + ⌊n/2⌋·W(exp(−1 + μ)). That can rule out an odd n.
"""

from dataclasses import dataclass

from flint import acb, arb, ctx, fmpq

from starke_symbolic.algebra.decimals import decimal
from starke_symbolic.algebra.numbers import Computed, Enclosed, Number, enclose, exponential, sign
from starke_symbolic.model.learner import Learner
from starke_symbolic.model.targets import Polynomial
from starke_symbolic.proof.findings import LabelledPoint
from starke_symbolic.proof.learners.evidence import BiasedLogistic, Lesson, require_labels
from starke_symbolic.proof.learners.linear import TWO_CLASSES, Line
from starke_symbolic.proof.learners.logistic import lambert, margin_for, peak_bound
from starke_symbolic.proof.reasons import Bound, Step, require
from starke_symbolic.proof.stated import matches

Copies = tuple[int, int]

_STEP = Step(
    "Two examples of opposite classes lie on the line through the weights, at margins where their "
    "pulls on the bias cancel and their pulls on the weights balance the regularizer. The "
    "objective is strictly convex."
)


def check_biased_logistic(target: Polynomial, learner: Learner, evidence: BiasedLogistic) -> Lesson:
    line = Line.of(target, learner)
    examples = two_classes(line, learner, evidence.copies, evidence.ample_share)
    require_labels(evidence.labels, examples)
    for stated, example in zip(evidence.points, examples, strict=True):
        require(
            len(stated) == len(example.x) and all(map(matches, stated, example.x)),
            "a point is not at the margin that balances the regularizer",
        )
    return Lesson(examples, (_STEP,), least_examples(line, learner, evidence.tilt))


def two_classes(
    line: Line, learner: Learner, copies: Copies, ample_share: fmpq
) -> tuple[LabelledPoint, ...]:
    require(min(copies) >= 1, "an example has no copies")
    labels: tuple[Number, ...] = (fmpq(1), -fmpq(*copies))
    if line.is_constant:
        require(copies == (1, 1), "a constant takes one example of each class")
        require(learner.labels == "real" or not line.bias, "a label is not ±1")
        if line.bias:
            against = margin_for(-1 / (exponential(fmpq(1)) + 1))
            labels = (1 / line.bias, against / line.bias)
        return tuple(LabelledPoint(line.step, label) for label in labels)
    if learner.labels == "real" or copies[0] == copies[1]:
        margins = [margin_for(line.needed / sum(copies))] * 2
    else:
        require(is_ample(ample_share, copies, line.needed), "the stated share pulls too little")
        share = _Share(copies, line.needed, ample_share)
        labels = (fmpq(1), fmpq(-1))
        margins = [Computed(_margin, (share, fmpq(count))) for count in copies]
    return tuple(
        LabelledPoint(tuple((margin / label - line.bias) * x for x in line.step), label, count)
        for margin, label, count in zip(margins, labels, copies, strict=True)
    )


def is_ample(share: fmpq, copies: Copies, needed: Number) -> bool:
    if not 0 < share < min(copies):
        return False
    first, second = (Computed(_margin, (share, fmpq(count))) for count in copies)
    return sign((first + second) * share - needed) > 0


def least_examples(line: Line, learner: Learner, tilt: fmpq) -> Bound:
    lower = max(TWO_CLASSES, peak_bound(line.needed), key=lambda bound: bound.value)
    if not tilt:
        return lower
    require(learner.labels == "sign" and 0 < tilt < 1, "a tilt is in (0, 1), and needs labels ±1")
    count = lower.value
    larger, smaller = (lambert(exponential(-1 - side * tilt)) for side in (1, -1))
    most = larger * (count - count // 2) + smaller * (count // 2)
    require(sign(line.needed - most) > 0, "the tilt does not rule out any count")
    return Bound.because(
        count + 1,
        "At the minimizer, m/(1 + exp m), summed over the margins m of the examples, is "
        f"2Ω′(‖w‖²)·‖w‖² = {decimal(line.needed, 12)}. The two classes must pull equally on the "
        f"bias, and then {count} examples give at most {decimal(most, 12)}.",
        "the optimality condition, with a Lagrange multiplier",
    )


def class_slope(share: arb, count: int) -> arb:
    """The derivative of one class's part of F."""
    return (count / share - 1).log() - count / (count - share)


def _margin(share: acb, count: acb) -> arb:
    return (count.real / share.real - 1).log()


@dataclass(frozen=True)
class _Share(Enclosed):
    """The root of F(S) = L below an ample share."""

    copies: Copies
    needed: Number
    ample: fmpq

    def ball(self) -> acb:
        needed = enclose(self.needed).real

        def excess(share: arb) -> arb:
            return sum((share * _margin(acb(share), acb(n)) for n in self.copies), -needed)

        # From the left, Newton's steps climb to the root; only the last test proves anything.
        share = arb(self.ample / 100).mid()
        radius = (share * arb(2) ** (-ctx.prec // 2)).mid()
        for _ in range(ctx.prec):
            step = excess(share) / sum(class_slope(share, count) for count in self.copies)
            share = (share - step).mid()
            if not abs(step.mid()) > radius:
                break
        low, high = (share - radius).mid(), (share + radius).mid()
        if 0 < low < high < arb(self.ample) and excess(low) < 0 < excess(high):
            return acb(low.union(high))
        return acb(arb(0).union(arb(self.ample)))
