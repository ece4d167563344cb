"""`find_counterexample`: try a conjecture on small targets."""

from __future__ import annotations

import math
import warnings
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Unpack, overload

from flint import fmpq

from starke_symbolic.api.check import check
from starke_symbolic.api.questions import Question
from starke_symbolic.api.teach import teach
from starke_symbolic.effort import report
from starke_symbolic.errors import InputError, InputWarning, UndecidedError
from starke_symbolic.extras import require_library
from starke_symbolic.learners.functions import Function
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.targets import Expansion, Target
from starke_symbolic.learners.wording import counted
from starke_symbolic.parsing.learners import LearnerOptions, read_learner
from starke_symbolic.parsing.sets import read_set
from starke_symbolic.parsing.text.names import numbered
from starke_symbolic.results.counterexample import ConjectureResult, Counterexample, Tally, is_count
from starke_symbolic.training.decide import decisions

if TYPE_CHECKING:
    from starke_symbolic.papers.conjectures import SmallLearner, SmallTarget

    Conjecture = Callable[[SmallTarget, SmallLearner], Any]


@overload
def find_counterexample(
    conjecture: Conjecture, *, full_output: Literal[True], **options: Any
) -> ConjectureResult: ...
@overload
def find_counterexample(
    conjecture: Conjecture, *, full_output: Literal[False] = False, **options: Any
) -> Counterexample | None: ...
def find_counterexample(  # type: ignore[misc]
    conjecture: Conjecture,
    *,
    max_dimension: int = 2,
    max_degree: int = 3,
    tries: int = 100,
    tolerance: object = None,
    time_limit: float | None = None,
    seed: int = 0,
    full_output: bool = False,
    **learner: Unpack[LearnerOptions],
) -> Counterexample | ConjectureResult | None:
    """The simplest small target found on which the conjecture is proved wrong, or None.

    `conjecture(target, learner)` returns a teaching dimension (math.inf for unteachable), a set as
    `check` takes it, or None where it makes no claim. About `tries` targets are tried for each
    dimension and degree, the least first. None is no proof that the conjecture holds, and comes
    with a warning if any target was left undecided. With `full_output`, the result is always a
    `ConjectureResult`, which counts them.
    """
    question = Question.of("find_counterexample", locals())
    require_library("hypothesis", "find_counterexample")
    if not callable(conjecture):
        raise InputError("a conjecture is a function of a target and a learner")
    if full_output:
        return question.best(_search)
    result = question.answer(_last)
    if result.undecided and not result.proved:
        tally = f"{counted(result.decided, 'target')} decided and {result.undecided} undecided"
        message = f"no counterexample, with {tally}; full_output=True lists them"
        warnings.warn(message, InputWarning, stacklevel=2)
    return result.counterexample


def _last(question: Question) -> ConjectureResult:
    return deque(_search(question), maxlen=1)[0]


def _settings(question: Question) -> Iterator[tuple[tuple[str, ...], LearnerOptions]]:
    """Each list of variables and kernel. No option is left to default by the target."""
    options: LearnerOptions = question.learner
    degrees = range(1, question.max_degree + 1)
    kernel, choices = options.get("kernel"), [options]
    if kernel in (None, "linear", "polynomial"):
        fixed = options.get("degree") or (1 if kernel == "linear" else None)
        coef0 = options.get("coef0") or 0
        choices = [
            {**options, "degree": p, "coef0": coef0} for p in ([fixed] if fixed else degrees)
        ]
    for dimension in range(1, question.max_dimension + 1):
        variables = tuple("xyz"[:dimension]) if dimension <= 3 else numbered(dimension)
        yield from ((variables, choice) for choice in choices)


def _search(question: Question) -> Iterator[ConjectureResult]:
    """The result so far, after each target. Those met while shrinking are not counted."""
    from starke_symbolic.papers.conjectures import drawn, simplest, small_targets

    so_far, tries, seed = ConjectureResult(), question.tries, question.seed
    for variables, options in _settings(question):
        trial = _Trial(question.conjecture, variables, options, question.tolerance)
        targets = small_targets(trial.variables, trial.learner)
        for target in drawn(targets, tries, seed):
            so_far = trial.counting(target, so_far)
            if trial.refutes(target):
                yield trial.refuted(target, so_far)
                # The same seed leads to the same target, which is then shrunk.
                yield trial.refuted(simplest(trial.refutes, targets, tries, seed) or target, so_far)
                return
            yield so_far


@dataclass(frozen=True)
class _Case:
    claimed: Any = None
    is_refuted: bool = False
    why_open: str = ""


@dataclass(frozen=True)
class _Trial:
    conjecture: Conjecture
    variables: tuple[str, ...]
    options: LearnerOptions
    tolerance: fmpq | None
    cases: dict[Target, _Case] = field(default_factory=dict)

    @cached_property
    def learner(self) -> Learner:
        return read_learner(self.options, Expansion(self.variables, (), ()))

    def refutes(self, target: Target) -> bool:
        return self._case(target).is_refuted

    def counting(self, target: Target, so_far: ConjectureResult) -> ConjectureResult:
        case = self._case(target)
        if case.why_open:
            entry = (self._arguments(target)[0], case.why_open)
            return replace(so_far, undecided_cases=(*so_far.undecided_cases, entry))
        if case.claimed is None:
            return replace(so_far, abstained=so_far.abstained + 1)
        return replace(so_far, decided=so_far.decided + 1)

    def refuted(self, target: Target, so_far: ConjectureResult) -> ConjectureResult:
        claimed = self._case(target).claimed
        refutation = (
            teach(target, **self.options)
            if is_count(claimed)
            else check(target, claimed, tolerance=self.tolerance, **self.options)
        )
        tally = {each.name: getattr(so_far, each.name) for each in fields(Tally)}
        found = Counterexample(*self._arguments(target), claimed, refutation, **tally)
        return replace(so_far, counterexample=found)

    def _case(self, target: Target) -> _Case:
        if target not in self.cases:
            report("trying the conjecture")
            try:
                self.cases[target] = self._judged(target, self.conjecture(*self._arguments(target)))
            except UndecidedError as error:
                self.cases[target] = _Case(why_open=str(error))
        return self.cases[target]

    def _judged(self, target: Target, claimed: Any) -> _Case:
        if claimed is None:
            return _Case()
        if not is_count(claimed):
            samples = read_set(claimed, None, self.variables).samples
            verdicts = decisions(self.learner, samples, Function.of(target), self.tolerance)
            return _Case(claimed, not next(verdicts).teaches)
        proved = teach(target, **self.options)
        lower, upper = (math.inf if n is None else n for n in (proved.lower, proved.upper))
        if lower <= claimed <= upper and lower != upper:
            return _Case(
                why_open=f"the claim is {claimed}, and only {lower} ≤ TD ≤ {upper} is proved"
            )
        return _Case(claimed, claimed != lower)

    def _arguments(self, target: Target) -> tuple[SmallTarget, SmallLearner]:
        from starke_symbolic.papers.conjectures import SmallLearner, SmallTarget

        learner, options = self.learner, {**self.options, "variables": self.variables}
        return SmallTarget(target, learner.kernel, learner.bias), SmallLearner(options, learner)
