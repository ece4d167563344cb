"""`compare`: one target's TD for each loss, with and without regularization."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, Unpack, get_args

from flint import fmpq
from msgspec import UNSET
from msgspec.structs import replace as replace_fields

from starke_symbolic.errors import InputError, UndecidedError
from starke_symbolic.learners.learner import Labels, Learner
from starke_symbolic.learners.losses import LOSSES
from starke_symbolic.learners.regularizer import Regularizer
from starke_symbolic.learners.targets import Target
from starke_symbolic.parsing.learners import LearnerOptions, choice, read_positive, whole_number
from starke_symbolic.proof.kernel.encoding import to_plain
from starke_symbolic.proof.kernel.theorem import Theorem
from starke_symbolic.render.report import Report
from starke_symbolic.results.base import Result
from starke_symbolic.results.teach import TeachResult
from starke_symbolic.tasks.targets import read_source
from starke_symbolic.tasks.with_learner import task_of
from starke_symbolic.teaching.driver import certificates
from starke_symbolic.time_limits import best_answer

_COLUMNS = ("regularized", "unregularized")


class _Place(NamedTuple):
    loss: str
    column: str


_Entry = TeachResult | str
"""A result, or why there is none."""


@dataclass(frozen=True, repr=False)
class CompareResult(Result):
    """Table 1 of Qian et al., for one target. Each entry is a full result of `teach`."""

    _target: Target
    _learner: Learner
    _labels: Labels
    _width: fmpq | None
    _entries: tuple[tuple[_Place, _Entry], ...]
    interrupted: bool = False
    """Whether Ctrl-C, or a limit on time or size, stopped the search."""

    @property
    def regularized(self) -> dict[str, TeachResult | None]:
        """The result for each loss. `notes` says why one is None."""
        return self._column("regularized")

    @property
    def unregularized(self) -> dict[str, TeachResult | None]:
        return self._column("unregularized")

    @property
    def notes(self) -> tuple[str, ...]:
        """Why entries are missing. Those that share a reason share a note."""
        places: dict[str, list[str]] = {}
        for place, entry in self._entries:
            if isinstance(entry, str):
                places.setdefault(entry, []).append(f"{place.column} {place.loss}")
        return tuple(f"No entry for {', '.join(names)}: {why}." for why, names in places.items())

    def _column(self, column: str) -> dict[str, TeachResult | None]:
        return {
            place.loss: None if isinstance(entry, str) else entry
            for place, entry in self._entries
            if place.column == column
        }

    def _json(self, digits: int) -> dict[str, Any]:
        columns = {
            column: {
                loss: None if result is None else result._bounds_json()
                for loss, result in self._column(column).items()
            }
            for column in _COLUMNS
        }
        return columns | {
            "kernel": to_plain(self._learner.kernel),
            "variables": list(self._target.variables),
            "notes": list(self.notes),
            "interrupted": self.interrupted,
        }

    def _report(self) -> Report:
        learner = self._learner
        signs = ", labels ±1 for the classifiers" * (self._labels == "sign")
        details = ", free bias" * learner.bias + signs
        stopped = ["The search was stopped early."] * self.interrupted
        bounds = (("‖x‖", learner.radius), ("|y|", learner.max_label))
        setting = {
            "kernel": f"{learner.kernel}{details}",
            "goal": "the target's direction: any positive multiple" * learner.seeks_direction,
            "limits": ", ".join(f"{size} ≤ {most}" for size, most in bounds if most is not UNSET),
            "loss width": str(self._width or ""),
        }
        return Report(
            [("target", self._target), *((name, text) for name, text in setting.items() if text)],
            ["loss", f"TD with Ω(t) = {learner.regularizer}", "TD with no regularizer"],
            [[loss, *(_cell(self._column(c)[loss]) for c in _COLUMNS)] for loss in LOSSES],
            [*stopped, *self.notes],
        )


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
    if learner.get("loss") is not None:
        raise InputError("a comparison covers every loss; leave the loss out")
    search = partial(_search, target, variables, weights, whole_number("seed", seed, 0), learner)
    result, interrupted = best_answer(search, time_limit)
    return replace(result, interrupted=interrupted)


def _search(
    given: Any,
    variables: str | Sequence[object] | None,
    weights: Any,
    seed: int,
    options: LearnerOptions,
) -> Iterator[CompareResult]:
    """The searches take turns, so that every entry has bounds before any is narrowed."""
    source = read_source(given, variables, weights, algebraic=True)
    stated = options.get("loss_width")
    width = None if stated is None else read_positive(stated, "the loss width")
    labels = choice("labels", options.get("labels") or "real", get_args(Labels))
    plainest: LearnerOptions = {"loss": "square", "labels": "real", "loss_width": None}
    target, learner = task_of(source, options | plainest)
    if learner.regularizer.is_zero:
        raise InputError("a comparison needs a regularizer other than 0")
    places = [_Place(loss, column) for loss in LOSSES for column in _COLUMNS]
    entries: dict[_Place, _Entry] = dict.fromkeys(places, "the search did not reach it")
    results_at = partial(_results, target, learner, labels, width, seed)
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
    place: _Place,
) -> Iterator[TeachResult]:
    regularizer = model.regularizer if place.column == "regularized" else Regularizer(())
    loss = LOSSES[place.loss]()
    allowed = labels if loss.is_classifier else "real"
    width = UNSET if loss.default_width is None else stated_width or loss.default_width
    learner = replace_fields(
        model, loss_name=place.loss, regularizer=regularizer, labels=allowed, loss_width=width
    )
    for certificate in certificates(target, learner, seed):
        yield TeachResult(Theorem(certificate))


def _cell(result: TeachResult | None) -> str:
    if result is None:
        return "–"
    if result.status == "unteachable":
        return "∞"
    return str(result.lower) if result.status == "exact" else f"{result.lower} to {result.upper}"
