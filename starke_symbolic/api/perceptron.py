"""`teach_perceptron`, and the online perceptron that it teaches."""

from typing import Any, get_args

from starke_symbolic.api.questions import Question
from starke_symbolic.errors import InputError
from starke_symbolic.learners.perceptron import update
from starke_symbolic.learners.wording import vector_text
from starke_symbolic.parsing.arrays import read_weights
from starke_symbolic.parsing.learners import choice, read_positive
from starke_symbolic.parsing.text.polynomials import read_rational
from starke_symbolic.proof.extensions.perceptron_claim import (
    PerceptronCertificate,
    PerceptronGoal,
)
from starke_symbolic.proof.kernel.theorem import Theorem
from starke_symbolic.results.perceptron import Fractions, PerceptronResult, as_fractions
from starke_symbolic.teaching.perceptron import from_known_start, from_unknown_start


def teach_perceptron(
    target: Any,
    *,
    start: Any = None,
    goal: PerceptronGoal = "direction",
    start_norm: object = None,
    epsilon: object = None,
    rate: object = 1,
    time_limit: float | None = None,
) -> PerceptronResult:
    """The shortest teaching sequence that brings an online perceptron to the target.

    From a known `start`, the learner ends on the target's direction, or with `goal="vector"` at
    the target itself. From an unknown start of norm at most `start_norm`, it ends at a cosine of at
    least 1 − `epsilon` with the target. A vector is a sequence of numbers, or text such as "1,2".
    """
    return PerceptronResult(Question.of("perceptron", locals()).answer(_prove))


def _prove(question: Question) -> Theorem[PerceptronCertificate]:
    target, rate = read_weights(question.target, "target"), read_positive(question.rate, "rate")
    if choice("goal", question.goal, get_args(PerceptronGoal)) == "direction" and not any(target):
        raise InputError("the target is 0, which has no direction")
    if question.start is not None:
        start = read_weights(question.start, "start", len(target))
        return Theorem(from_known_start(target, rate, start, question.goal))
    gap = read_positive(question.epsilon, "epsilon")
    if gap >= 1:
        raise InputError(f"epsilon must be below 1, since 1 − epsilon is a cosine, not {gap}")
    bound = read_positive(question.start_norm, "the bound on the start's norm")
    return Theorem(from_unknown_start(target, rate, bound, gap))


class Perceptron:
    """The online perceptron, in exact arithmetic. It updates whenever y·⟨x, w⟩ ≤ 0."""

    def __init__(self, start: Any, rate: object = 1) -> None:
        self._weights, self._rate = read_weights(start, "start"), read_positive(rate, "rate")

    def __repr__(self) -> str:
        return f"Perceptron at {vector_text(self._weights)}, rate {self._rate}"

    @property
    def weights(self) -> Fractions:
        return as_fractions(self._weights)

    def learn(self, x: Any, y: object) -> bool:
        """Take one example, labelled 1 or −1, and say whether it caused an update."""
        point, label = read_weights(x, "x", len(self._weights)), read_rational(y, "y")
        if abs(label) != 1:
            raise InputError(f"a perceptron's label is 1 or -1, not {label}")
        updated = update(self._weights, self._rate, point, label)
        self._weights = updated or self._weights
        return updated is not None
