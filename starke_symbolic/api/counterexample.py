"""`find_counterexample`: try a conjecture on small targets."""

from __future__ import annotations

import math
import numbers
import warnings
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Literal, Unpack, overload

from flint import fmpq

from starke_symbolic.api.check import CheckResult, check
from starke_symbolic.api.teach import teach
from starke_symbolic.effort import report
from starke_symbolic.errors import InputError, InputWarning, UndecidedError
from starke_symbolic.extras import require_library
from starke_symbolic.learners.functions import Function
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.targets import Expansion, Target
from starke_symbolic.learners.wording import counted
from starke_symbolic.parsing.learners import LearnerOptions, read_learner, whole_number
from starke_symbolic.parsing.sets import read_set
from starke_symbolic.parsing.text.names import numbered
from starke_symbolic.parsing.text.polynomials import read_rational
from starke_symbolic.proof.kernel.encoding import to_plain
from starke_symbolic.render.functions import function_text
from starke_symbolic.render.report import Fact, Report
from starke_symbolic.results.base import Result
from starke_symbolic.results.teach import TeachResult
from starke_symbolic.time_limits import best_answer, within
from starke_symbolic.training.decide import decisions
from starke_symbolic.training.settled import Learned

if TYPE_CHECKING:
    from starke_symbolic.claims.conjectures import SmallLearner, SmallTarget

    Conjecture = Callable[[SmallTarget, SmallLearner], Any]


_SHOWN_CASES = 3


@dataclass(frozen=True, repr=False, kw_only=True)
class _Tally(Result):
    decided: int = 0
    """On how many targets the claim was shown to be right, or to be wrong."""
    abstained: int = 0
    """On how many the conjecture made no claim."""
    undecided_cases: tuple[tuple[SmallTarget, str], ...] = ()
    """Each of the other targets, and why it is open."""

    @property
    def undecided(self) -> int:
        return len(self.undecided_cases)

    def _tally_json(self) -> dict[str, Any]:
        cases = [{"target": to_plain(t._target), "reason": why} for t, why in self.undecided_cases]
        counts = {
            key: getattr(self, key) for key in ("proved", "decided", "undecided", "abstained")
        }
        return {**counts, "undecided_cases": cases}

    def _tally_facts(self) -> list[tuple[str, Fact]]:
        counts = f"{self.decided} decided, {self.undecided} undecided"
        counts += f", {self.abstained} with no claim" * bool(self.abstained)
        cases = [f"{_text(t._target)}: {why}" for t, why in self.undecided_cases[:_SHOWN_CASES]]
        cases += ["…"] * (self.undecided > _SHOWN_CASES)
        return [("targets", counts), *[("undecided", "\n".join(cases))] * bool(cases)]


@dataclass(frozen=True, repr=False)
class Counterexample(_Tally):
    """The arguments on which a conjecture fails, what it claimed, and what is true."""

    target: SmallTarget
    learner: SmallLearner
    claimed: Any
    refutation: TeachResult | CheckResult
    """A proved teaching dimension, or the verdict on the claimed set."""

    @property
    def proved(self) -> bool:
        """Always true: a claim that is not proved wrong counts as undecided."""
        return True

    def _json(self, digits: int) -> dict[str, Any]:
        return {
            "target": to_plain(self.target._target),
            "claimed": str(self.claimed),
            "refutation": self.refutation.to_json(digits),
            **self._tally_json(),
        }

    def _report(self) -> Report:
        shown = self.refutation._report()
        facts = {
            **dict(shown.facts),
            "target": _text(self.target._target),
            **dict(self._tally_facts()),
        }
        claimed = f"TD = {self.claimed}" if _is_count(self.claimed) else str(self.claimed)
        setting = [(name, facts.pop(name)) for name in ("target", "learner")]
        return replace(shown, facts=[*setting, ("claimed", claimed), *facts.items()])


@dataclass(frozen=True, repr=False)
class ConjectureResult(_Tally):
    """The whole result of a search for a counterexample, whether or not it found one."""

    counterexample: Counterexample | None = None
    interrupted: bool = False
    """Whether Ctrl-C, or a limit on time or size, stopped the search."""

    @property
    def proved(self) -> bool:
        """Whether a counterexample is proved. The conjecture itself never is."""
        return self.counterexample is not None

    def _json(self, digits: int) -> dict[str, Any]:
        found = self.counterexample and self.counterexample.to_json(digits)
        return {**self._tally_json(), "counterexample": found, "interrupted": self.interrupted}

    def _report(self) -> Report:
        if self.counterexample is not None:
            return self.counterexample._report()
        ending = "the search was stopped early" if self.interrupted else "that is no proof"
        return Report([("result", f"no counterexample found; {ending}"), *self._tally_facts()])


def _text(target: Target) -> str:
    if isinstance(target, Expansion):
        return function_text(Learned(target.variables, (), tuple(target.terms)))
    return target.brief()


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
    require_library("hypothesis", "find_counterexample")
    if not callable(conjecture):
        raise InputError("a conjecture is a function of a target and a learner")
    dimensions = range(1, whole_number("max_dimension", max_dimension, 1) + 1)
    degrees = range(1, whole_number("max_degree", max_degree, 1) + 1)
    allowed = None if tolerance is None else read_rational(tolerance, "tolerance")
    trials = [
        _Trial(conjecture, variables, options, allowed)
        for variables, options in _settings(dimensions, degrees, learner)
    ]
    counts = whole_number("tries", tries, 1), whole_number("seed", seed, 0)
    search = partial(_search, trials, *counts)
    if full_output:
        result, interrupted = best_answer(search, time_limit)
        return replace(result, interrupted=interrupted)
    result = within(time_limit, partial(_last, search))
    if result.undecided and not result.proved:
        tally = f"{counted(result.decided, 'target')} decided and {result.undecided} undecided"
        message = f"no counterexample, with {tally}; full_output=True lists them"
        warnings.warn(message, InputWarning, stacklevel=2)
    return result.counterexample


def _last(search: Callable[[], Iterator[ConjectureResult]]) -> ConjectureResult:
    return deque(search(), maxlen=1)[0]


def _settings(
    dimensions: range, degrees: range, options: LearnerOptions
) -> Iterator[tuple[tuple[str, ...], LearnerOptions]]:
    """Each list of variables and kernel. No option is left to default by the target."""
    kernel, choices = options.get("kernel"), [options]
    if kernel in (None, "linear", "polynomial"):
        fixed = options.get("degree") or (1 if kernel == "linear" else None)
        coef0 = options.get("coef0") or 0
        choices = [
            {**options, "degree": p, "coef0": coef0} for p in ([fixed] if fixed else degrees)
        ]
    for dimension in dimensions:
        variables = tuple("xyz"[:dimension]) if dimension <= 3 else numbered(dimension)
        yield from ((variables, choice) for choice in choices)


def _search(trials: list[_Trial], tries: int, seed: int) -> Iterator[ConjectureResult]:
    """The result so far, after each target. Those met while shrinking are not counted."""
    from starke_symbolic.claims.conjectures import drawn, simplest, small_targets

    so_far = ConjectureResult()
    for trial in trials:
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
            if _is_count(claimed)
            else check(target, claimed, tolerance=self.tolerance, **self.options)
        )
        tally = {each.name: getattr(so_far, each.name) for each in fields(_Tally)}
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
        if not _is_count(claimed):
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
        from starke_symbolic.claims.conjectures import SmallLearner, SmallTarget

        learner, options = self.learner, {**self.options, "variables": self.variables}
        return SmallTarget(target, learner.kernel, learner.bias), SmallLearner(options, learner)


def _is_count(claimed: Any) -> bool:
    if isinstance(claimed, bool):
        raise InputError("a conjecture returns a teaching dimension or a set, not True or False")
    return isinstance(claimed, numbers.Number)
