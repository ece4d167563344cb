"""The two theorems of Zhang et al., as their poster states them."""

from dataclasses import dataclass
from itertools import product

from flint import fmpq

from starke_symbolic.algebra.matrices import Vector, dot
from starke_symbolic.claims.claim import ZHANG, Claim, Mend, Trial, on_instances
from starke_symbolic.learners.perceptron import points_along, update
from starke_symbolic.learners.wording import vector_text
from starke_symbolic.proof.kernel.theorem import Theorem
from starke_symbolic.teaching.perceptron import from_unknown_start

_ONE = fmpq(1)
_RATES = (_ONE, fmpq(1, 3))
_UNIT, _ACROSS = (fmpq(3, 5), fmpq(4, 5)), (fmpq(-4, 5), fmpq(3, 5))
_STARTS = tuple((fmpq(a, 2), fmpq(b, 2)) for a, b in ((1, 0), (-2, 0), (0, 2), (1, -1), (0, 0)))
"""Of norm at most 1."""


def _times(factor: fmpq, vector: Vector) -> Vector:
    return tuple(factor * entry for entry in vector)


def _plus(first: Vector, second: Vector) -> Vector:
    return tuple(a + b for a, b in zip(first, second, strict=True))


def _is_near(weights: Vector, epsilon: fmpq) -> bool:
    inner = dot(weights, _UNIT)
    return bool(inner > 0 and inner**2 >= (1 - epsilon) ** 2 * dot(weights, weights))


def _one_example(up_to_scale: bool) -> Trial:
    def fault(target: Vector, start: Vector, rate: fmpq) -> str | None:
        inner = dot(start, target)
        # The upper end of case 1's interval. Only c = 1 can give the vector itself.
        c = dot(start, start) / inner if up_to_scale and inner > 0 else _ONE
        x = _times(1 / rate, _plus(_times(c, target), _times(-_ONE, start)))
        end = update(start, rate, x, _ONE) or start
        if points_along(end, target) if up_to_scale else end == target:
            return None
        return (
            f"From w₀ = {vector_text(start)}, the only step that ends at w* = "
            f"{vector_text(target)} is never taken: its example is classified correctly, and "
            "causes no update."
        )

    targets = ((fmpq(2), _ONE), (-_ONE, fmpq(3)), (fmpq(4), 0 * _ONE))
    cases = product(targets, _STARTS, _RATES)
    return on_instances((fault(*case) for case in cases), "Starts and targets in the plane")


@dataclass(frozen=True)
class Push:
    """Whether the last example adds a multiple of w*/‖w*‖, and not of w* as it is."""

    normalized: bool


def _three_examples(push: Push) -> Trial:
    def fault(norm: fmpq, start: Vector, rate: fmpq, epsilon: fmpq) -> str | None:
        length = 2 / (epsilon * rate)
        probe = _times(length, _ACROSS)
        if (middle := update(start, rate, probe, -_ONE)) is None:
            probe = _times(-_ONE, probe)
            middle = update(start, rate, probe, -_ONE) or start
        last = _plus(_times(length * (1 if push.normalized else norm), _UNIT), probe)
        end = update(middle, rate, last, _ONE) or middle
        if _is_near(end, epsilon):
            return None
        return (
            f"With w* = {vector_text(_times(norm, _UNIT))}, w₀ = {vector_text(start)}, b = 1, "
            f"η = {rate} and ε = {epsilon}, the learner ends at {vector_text(end)}, whose cosine "
            "with w* is below 1 − ε."
        )

    cases = product((_ONE, fmpq(1, 100), fmpq(50)), _STARTS, _RATES, (fmpq(1, 10), fmpq(1, 1000)))
    return on_instances((fault(*case) for case in cases), "Starts and targets in the plane")


@dataclass(frozen=True)
class Least:
    """The count, and whether it is only for teachers whose labels agree with the target."""

    count: int
    labels_agree: bool


def _least_count(claimed: Least) -> Trial:
    epsilon, rate = fmpq(1, 10), _ONE
    if claimed.labels_agree:
        plans = (from_unknown_start(_UNIT, rate, _ONE, e) for e in (epsilon, fmpq(1, 1000)))
        proved = (Theorem(plan).certificate for plan in plans)
        faults = (
            None if each.lower == each.upper == claimed.count else f"TD is {each.upper}."
            for each in proved
        )
        return on_instances(faults, "Two precisions in the plane, each with a certificate")
    length = 2 / (epsilon * rate)
    ends: list[Vector] = list(_STARTS)
    for x in (_times(-length, _UNIT), _times(2 * length, _UNIT)):
        ends = [update(weights, rate, x, _ONE) or weights for weights in ends]
    is_taught = all(_is_near(end, epsilon) for end in ends)
    return Trial(
        is_taught == (claimed.count == 2),
        "Two examples do, with no feedback: (−M·w*, +1), then (2M·w*, +1), where ‖w*‖ = 1 and "
        "M = 2b/(εη). The first is sure to leave ⟨w, w*⟩ < 0, so the second causes an update, and "
        f"the learner ends at w₀ + ηM·w* or w₀ + 2ηM·w*. Run with b = 1 and ε = {epsilon} from "
        f"{len(ends)} starts, it {'always ends' if is_taught else 'does not always end'} near w*.",
    )


def _the_vector_itself() -> str:
    return (
        "The poster's definition asks for w* itself, but it takes the decision boundary as the "
        "model, and its construction has a factor c. The vector can take two examples. "
        f"{_one_example(up_to_scale=False).evidence} A start that points along w* takes none."
    )


EXACT = Claim(
    "perceptron-exact",
    "One example teaches a known perceptron",
    "Whatever its start w₀ and its rate, one example gives the online perceptron the decision "
    "boundary of any target w*.",
    _one_example,
    True,
    remark=_the_vector_itself,
    paper=ZHANG,
    argument="The example ((c·w* − w₀)/η, +1) causes an update if c⟨w₀, w*⟩ ≤ ‖w₀‖², which holds "
    "for a small c > 0, and the update ends at c·w*.",
)
APPROXIMATE = Claim(
    "perceptron-approximate",
    "An unknown perceptron needs three examples",
    "For any target w* and precision ε, and an unknown start of norm at most b, the least number "
    "of examples that bring the cosine with w* to 1 − ε is 3.",
    _least_count,
    Least(3, labels_agree=False),
    Mend(
        "counterexample",
        "It is 3 if no label contradicts the target, d ≥ 2 and ε < 1 − 1/√2. The poster does not "
        "state the first condition, but the lower end of its interval for c is just what that "
        "condition asks, so the paper may well assume it.",
        Least(3, labels_agree=True),
    ),
    paper=ZHANG,
    argument="`starke perceptron --start-norm` proves it, and `starke verify --proof` writes the "
    "proof out.",
)
CONSTRUCTION = Claim(
    "perceptron-construction",
    "The three examples for an unknown perceptron",
    "These examples bring the cosine with any w* to 1 − ε: a probe x orthogonal to w* of norm "
    "M = 2b/(εη), its negative if it caused no update, and then M·w* plus the last probe. Neither "
    "b nor the labels are stated in words; we take ‖w₀‖ ≤ b, −1 for the probes and +1 for the "
    "last.",
    _three_examples,
    Push(normalized=False),
    Mend(
        "misprint",
        "Write w*/‖w*‖ for w*, which does not change the goal. The case d = 1 is left out.",
        Push(normalized=True),
    ),
    paper=ZHANG,
)
