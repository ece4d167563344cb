"""The online perceptron, and the teacher that reacts to its updates."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from starke_symbolic.algebra.matrices import Vector
from starke_symbolic.errors import InputError
from starke_symbolic.learners.perceptron import update
from starke_symbolic.learners.wording import vector_text
from starke_symbolic.parsing.learners import choice, read_positive
from starke_symbolic.parsing.points import read_weights
from starke_symbolic.parsing.text.polynomials import read_rational
from starke_symbolic.proof.extensions.perceptron_claim import (
    KnownStart,
    UnknownStart,
)

Fractions = tuple[Fraction, ...]


class Perceptron:
    """The online perceptron, in exact arithmetic. It updates whenever y·⟨x, w⟩ ≤ 0."""

    def __init__(self, start: Any, rate: object = 1) -> None:
        self._weights, self._rate = read_weights(start, "start"), read_positive(rate, "rate")

    def __repr__(self) -> str:
        return f"Perceptron at {vector_text(self._weights)}, rate {self._rate}"

    @property
    def weights(self) -> Fractions:
        return _fractions(self._weights)

    def learn(self, x: Any, y: object) -> bool:
        """Take one example, labelled 1 or −1, and say whether it caused an update."""
        point, label = read_weights(x, "x", len(self._weights)), read_rational(y, "y")
        if abs(label) != 1:
            raise InputError(f"a perceptron's label is 1 or -1, not {label}")
        updated = update(self._weights, self._rate, point, label)
        self._weights = updated or self._weights
        return updated is not None


class PerceptronTeacher:
    """Gives one learner its examples, one at a time. `PerceptronResult.teacher()` makes one."""

    def __init__(self, plan: KnownStart | UnknownStart) -> None:
        self._plan = plan
        self._updates: list[bool] = []

    def __repr__(self) -> str:
        state = "finished" if self.next_example() is None else "not finished"
        return f"PerceptronTeacher after {len(self._updates)} of its examples, {state}"

    def next_example(self) -> tuple[Fractions, int] | None:
        """The x and y to give now, or None once the learner is taught."""
        plan, given = self._plan, len(self._updates)
        if isinstance(plan, KnownStart):
            examples = plan.examples
        else:
            examples = plan.examples(first_updated=any(self._updates[:1]))
        if given == len(examples):
            return None
        return _fractions(examples[given].x), int(examples[given].y)

    def observe(self, updated: bool) -> None:
        """Hear whether that example caused an update."""
        if self.next_example() is None:
            raise InputError("the sequence is over, so there is no example to report on")
        if choice("updated", updated, (True, False)) or (
            isinstance(self._plan, UnknownStart) and not self._updates
        ):
            self._updates.append(bool(updated))
        else:
            raise InputError(
                "this example must cause an update; the learner's start or rate is not as stated"
            )

    def teach(self, learn: Callable[[Fractions, int], bool]) -> int:
        """Give the remaining examples to a function like `Perceptron.learn`, and count them."""
        while (example := self.next_example()) is not None:
            self.observe(learn(*example))
        return len(self._updates)


def _fractions(vector: Vector) -> Fractions:
    return tuple(Fraction(int(entry.p), int(entry.q)) for entry in vector)
