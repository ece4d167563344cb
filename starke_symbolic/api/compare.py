"""`compare`: one target's TD for each loss, with and without regularization."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, Unpack, get_args

from flint import fmpq
from msgspec import UNSET
from msgspec.structs import replace as replace_fields

from starke_symbolic.api.questions import Question, checked
from starke_symbolic.errors import InputError, UndecidedError
from starke_symbolic.learners.learner import Labels, Learner
from starke_symbolic.learners.losses import LOSSES
from starke_symbolic.learners.regularizer import Regularizer
from starke_symbolic.learners.targets import Target
from starke_symbolic.parsing.learners import LearnerOptions, choice, read_positive
from starke_symbolic.results.compare import COLUMNS, CompareResult, Place, ResultOrRefusal
from starke_symbolic.results.teach import TeachResult
from starke_symbolic.tasks.targets import read_source
from starke_symbolic.teaching.driver import certificates


def compare(
    target: Any,
    *,
    variables: str | Sequence[object] | None = None,
    weights: Any = None,
    time_limit: float | None = None,
    seed: int = 0,
    **learner: Unpack[LearnerOptions],
) -> CompareResult:
    """The target's TD for every loss, with the regularizer and with none.

    The arguments are those of `teach`, less the loss. A loss width goes to each loss that has
    one. The time limit is for the whole table.
    """
    return Question.of("--compare", locals()).best(_search)


def _search(question: Question) -> Iterator[CompareResult]:
    """The searches take turns, so that every entry has bounds before any is narrowed."""
    given, variables, weights = question.target, question.variables, question.weights
    options: LearnerOptions = question.learner
    source = read_source(given, variables, weights)
    stated = options.get("loss_width")
    width = None if stated is None else read_positive(stated, "the loss width")
    labels = choice("labels", options.get("labels") or "real", get_args(Labels))
    plainest: LearnerOptions = {"loss": "square", "labels": "real", "loss_width": None}
    target, learner = source.task(options | plainest)
    if learner.regularizer.is_zero:
        raise InputError("a comparison needs a regularizer other than 0")
    places = [Place(loss, column) for loss in LOSSES for column in COLUMNS]
    entries: dict[Place, ResultOrRefusal] = dict.fromkeys(places, "the search did not reach it")
    results_at = partial(_results, target, learner, labels, width, question.seed)
    turns = deque((place, results_at(place)) for place in places)
    while turns:
        place, results = turns.popleft()
        try:
            entries[place] = next(results)
            turns.append((place, results))
        except StopIteration:
            continue
        except (InputError, UndecidedError) as error:
            # What the plainest learner refuses, such as a target outside the space, is bad input.
            if place == places[0] and isinstance(entries[place], str):
                raise
            if isinstance(entries[place], str):
                entries[place] = str(error)
        yield CompareResult(target, learner, labels, width, tuple(entries.items()))


def _results(
    target: Target,
    model: Learner,
    labels: Labels,
    stated_width: fmpq | None,
    seed: int,
    place: Place,
) -> Iterator[TeachResult]:
    regularizer = model.regularizer if place.column == "regularized" else Regularizer(())
    loss = LOSSES[place.loss]()
    allowed = labels if loss.is_classifier else "real"
    width = UNSET if loss.default_width is None else stated_width or loss.default_width
    learner = replace_fields(
        model, loss_name=place.loss, regularizer=regularizer, labels=allowed, loss_width=width
    )
    yield from checked(certificates(target, learner, seed))
