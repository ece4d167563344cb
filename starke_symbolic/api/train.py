"""`train`: what a learner outputs on a set."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Unpack

from starke_symbolic.api.questions import Question
from starke_symbolic.learners.targets import Expansion
from starke_symbolic.parsing.learners import LearnerOptions, read_learner
from starke_symbolic.parsing.sets import read_set
from starke_symbolic.parsing.text import names
from starke_symbolic.render.functions import (
    callers_symbols,
)
from starke_symbolic.results.check import TrainResult
from starke_symbolic.training.minimize import learn
from starke_symbolic.training.settled import KEPT_DIGITS


def train(
    examples: Any,
    y: Any = None,
    *,
    variables: str | Sequence[object] | None = None,
    digits: int = KEPT_DIGITS,
    time_limit: float | None = None,
    **learner: Unpack[LearnerOptions],
) -> TrainResult:
    """The minimizer of the learner's objective on a set, and whether it is the only one.

    The examples are a CSV file, rows that end in the label, pairs (x, y), or points with their
    labels in `y`. Entries may be radicals. The output is exact where it has a short closed form,
    and otherwise right to `digits` digits. Raises UndecidedError at the time limit.
    """
    result = Question.of("train", locals()).answer(_train)
    return replace(result, _symbols=callers_symbols(None, variables))


def _train(question: Question) -> TrainResult:
    options, digits = question.learner, question.digits
    variables = None if question.variables is None else names.declared(question.variables)
    given = read_set(question.examples, question.y, variables)
    learner = read_learner(options, Expansion(given.variables, (), ()))
    learner.require_no_teacher("train")
    if learner.loss.is_classifier:
        given = given.for_a_classifier()
    found = [learn(learner, samples, given.variables, digits) for samples in given.outputs]
    return TrainResult(given.size, given.variables, learner, found, digits, _classes=given.classes)
