"""`approximate`: a small set that teaches a hypothesis near the target, with a proved distance."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import TYPE_CHECKING, Any, NoReturn, Unpack, get_args, overload

import numpy as np
from flint import fmpq
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from starke_symbolic import limits
from starke_symbolic.algebra.decimals import decimal, to_float
from starke_symbolic.api.distilled import DistilledResult
from starke_symbolic.effort import showing_progress
from starke_symbolic.errors import InputError, UndecidedError
from starke_symbolic.estimators.fitted import FittedModel
from starke_symbolic.extras import require_library
from starke_symbolic.learners.kernels import PolynomialKernel
from starke_symbolic.learners.wording import counted
from starke_symbolic.parsing.files.inputs import as_file
from starke_symbolic.parsing.learners import LearnerOptions, choice, whole_number
from starke_symbolic.parsing.text.polynomials import read_rational
from starke_symbolic.proof.extensions.distance.claim import DISTANCE_DIGITS, ApproximateCertificate
from starke_symbolic.proof.kernel.encoding import to_plain
from starke_symbolic.render.report import DIGITS, Fact, Report, read_digits
from starke_symbolic.results.base import Proved
from starke_symbolic.results.examples import ExampleTable
from starke_symbolic.results.stand_ins import ShowsAccuracy
from starke_symbolic.time_limits import best_answer, read_time_limit
from starke_symbolic.turns import turn

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from starke_symbolic.approximation.driver import Settings
    from starke_symbolic.approximation.scores import Sample
    from starke_symbolic.approximation.search import Outcome
    from starke_symbolic.estimators.refits import Refit

_QUIET_SECONDS = 0.1
_SCREENING_ROWS = 2000
_UNPROVED = "the distance is not proved, because the search was stopped before the proof ended"


@dataclass(frozen=True)
class _Run:
    """What the search knows beyond its certificate."""

    outcome: Outcome
    epsilon: fmpq
    measure: str
    origin: str
    sample: Sample | None
    target: str
    """In brief."""


class _NoTheorem:
    """In place of an unproved set's theorem, so that whatever would show a proof refuses."""

    @property
    def certificate(self) -> NoReturn:
        raise UndecidedError(f"there is no certificate: {_UNPROVED}")

    findings = extensions = certificate


@dataclass(frozen=True, repr=False)
class ApproximateResult(Proved[ApproximateCertificate], ShowsAccuracy):
    """A set that is proved to teach θ̂, with a proved enclosure of ‖θ̂ − θ*‖.

    The scores on the data are measured, not proved. A result that `verify` returns has none. If
    the search is stopped before the proof ends, there is the set alone, and `proved` is false.
    """

    _run: _Run | None = None
    _model: FittedModel | None = field(default=None, compare=False)
    _rerun: Callable[..., Any] | None = field(default=None, compare=False)

    @property
    def proved(self) -> bool:
        return self._run is None or self._run.outcome.is_proved

    @property
    def claim(self) -> str:
        """What was proved, in one sentence."""
        return super().claim if self.proved else f"A set was found, but {_UNPROVED}."

    @property
    def size(self) -> int:
        """The number of examples, copies counted."""
        return self._table.size

    @property
    def centres(self) -> int:
        """The number of distinct examples."""
        return len(self._table.points)

    @property
    def distance(self) -> tuple[float, float] | None:
        """Bounds on ‖θ̂ − θ*‖. At any x, predictions differ by at most the second times √k(x,x)."""
        if not self.proved:
            return None
        low, high = self._theorem.certificate.distance
        return to_float(low), to_float(high)

    @property
    def notes(self) -> tuple[str, ...]:
        """What the labels stand for, and which of a model's settings are frozen or dropped."""
        return tuple(self._model.reading_notes()) if self._model else ()

    @property
    def reached(self) -> bool | None:
        """Whether ε was reached, or None if a size was asked for."""
        return self._run.outcome.reached if self._run else None

    @property
    def excess_risk(self) -> float | None:
        """The retrained learner's objective on the data, less θ*'s, divided by the rows."""
        scores = self._run.outcome.scores if self._run else None
        return scores.excess_risk if scores else None

    @property
    def error_rate(self) -> float | None:
        """The share of the data that the retrained learner misclassifies, if it has classes."""
        scores = self._run.outcome.scores if self._run else None
        return scores.error_rate if scores else None

    @property
    def agreement(self) -> float | None:
        """The share of the data on which the retrained learner gives the class that θ* does."""
        scores = self._run.outcome.scores if self._run else None
        return scores.agreement if scores else None

    def to_json(self, digits: int = DIGITS, *, distinct: bool = False) -> dict[str, Any]:
        """The object that `--json` prints. `distinct` lists a repeated example once."""
        return self._json(read_digits(digits), distinct=distinct)

    def to_sklearn(self) -> tuple[Any, NDArray[np.float64], NDArray[Any]]:
        """An unfitted scikit-learn estimator, X and y, such that one fit gives θ̂."""
        refit = self._refit_for(None)
        return refit.estimator, refit.points, refit.labels

    def refit(self) -> Any:
        refit, model, certificate = self._refit_for(self._model), self._model, self._set.certificate
        from starke_symbolic.approximation.exact import in_floats
        from starke_symbolic.approximation.training import FloatLearner
        from starke_symbolic.estimators.own_methods import Reference

        taught: Any = in_floats(certificate.taught, FloatLearner(certificate.learner))
        rows, values = Reference.of(taught)
        return refit.stand_in(model, Reference(model.in_own_order(rows) if model else rows, values))

    def _refit_for(self, model: FittedModel | None) -> Refit:
        require_library("sklearn", "an estimator")
        from starke_symbolic.estimators.refits import refit_of

        return refit_of(self._set.certificate.learner, self.X, self.y, model)

    def plot(self) -> Figure:
        """Size against ε, and for one or two features, θ* beside θ̂ and its set."""
        from starke_symbolic.render.approximate_figure import draw

        run = self._run
        if run is None:
            return draw(self._theorem, self.size, None, (), "")
        theorem = self._theorem if self.proved else None
        return draw(theorem, self.size, run.sample, run.outcome.frontier, run.measure)

    @property
    def _set(self) -> Any:
        """A theorem that gives the examples, the learner and θ̂. Its target may not be θ*."""
        return self._run.outcome.theorem if self._run else self._theorem

    @property
    def _table(self) -> ExampleTable:
        return ExampleTable.of(self._set)

    def _json(self, digits: int, *, distinct: bool = False) -> dict[str, Any]:
        return {
            "size": self.size,
            "centres": self.centres,
            "reached": self.reached,
            "excess_risk": self.excess_risk,
            "error_rate": self.error_rate,
            "agreement": self.agreement,
            "proved": self.proved,
            "distance": self._ends if self.proved else None,
            "claim": self.claim,
            "interrupted": self.interrupted,
            "notes": list(self.notes),
            "learner": to_plain(self._set.certificate.learner),
            "variables": list(self.variables),
            "examples": self._table.json(digits, distinct=distinct),
        }

    @property
    def _ends(self) -> list[str]:
        return [decimal(end, DISTANCE_DIGITS) for end in self._theorem.certificate.distance]

    def _report(self) -> Report:
        certificate, run = self._set.certificate, self._run
        target: Fact = certificate.target
        if run and (run.origin or not self.proved):
            target = ", ".join(filter(None, (run.target, run.origin)))
        size = counted(self.size, "example")
        size += f" at {counted(self.centres, 'centre')}" * (self.centres < self.size)
        if run and self.reached is not None:
            verdict = "is reached" if self.reached else "is NOT reached; this is the best set found"
            if not (self.reached or self.proved):
                verdict = "is not known to be reached"
            size += f"; ε = {decimal(run.epsilon, 6)} in {run.measure} {verdict}"
        size += "; the search was stopped early" * self.interrupted
        facts: list[tuple[str, Fact]] = [
            ("target θ*", target),
            ("learner", str(certificate.learner)),
            ("result", size),
        ]
        if self.proved:
            low, high = self._ends
            growth = "·√k(x,x)" if isinstance(certificate.learner.kernel, PolynomialKernel) else ""
            facts.append(("distance", f"{low} ≤ ‖θ̂ − θ*‖ ≤ {high}, proved"))
            facts.append(("at every x", f"|θ̂(x) − θ*(x)| ≤ {high}{growth}, proved"))
        else:
            facts.append(("distance", "not proved; that needs more time"))
        if run and (scores := run.outcome.scores):
            if scores.excess_risk is not None:
                facts.append(("excess risk", f"{scores.excess_risk:.4g}, measured by retraining"))
            if scores.error_rate is not None:
                rates = f"{scores.error_rate:.2%}, and θ* has {scores.target_error_rate:.2%}"
                facts.append(("error rate", f"{rates}, measured"))
                facts.append(("agreement", f"{scores.agreement:.2%} of the rows, measured"))
        return self._table.rounded_report(facts, list(self.notes))


@overload
def approximate(
    data: Any = ..., y: Any = ..., *, estimator: None = ..., **rest: Any
) -> ApproximateResult: ...
@overload
def approximate(data: Any, y: Any = ..., *, estimator: Any, **rest: Any) -> DistilledResult: ...
def approximate(  # type: ignore[misc]
    data: Any = None,
    y: Any = None,
    *,
    size: int | None = None,
    epsilon: object = None,
    target: Any = None,
    estimator: Any = None,
    weights: Any = None,
    variables: str | Sequence[object] | None = None,
    bounds: Any = None,
    method: str = "greedy",
    on_rows: bool = False,
    draws: int = 30,
    time_limit: float | None = None,
    progress: bool = False,
    seed: int = 0,
    **learner: Unpack[LearnerOptions],
) -> ApproximateResult | DistilledResult:
    """The best set found of at most `size` examples, or the smallest found within `epsilon`.

    `data` is a file, or rows with their labels `y`. θ* is then the learner's fit to it, and ε
    bounds the excess risk. A `target` is anything that `teach` takes, such as a fitted model; it
    may stand in the place of the data. ε then bounds ‖θ̂ − θ*‖. Any data scores the set, and for a
    given size it steers the search toward the rows.

    With an unfitted `estimator` there is no θ*, and nothing is proved: the set is one on which that
    estimator does well on the data.

    `bounds` is a pair such as (0, 1), or "data", and keeps each feature within it. `method` is
    "greedy", which moves the centres unless `on_rows` is set, or "nystrom", the best of `draws`
    random choices of rows. `progress` reports on a long search even in a log. At the time limit, or
    on Ctrl-C, the result is the best so far, which may not be `proved`.
    """
    # The search loads scipy, which `verify` should not wait for to make a result.
    with turn():
        from starke_symbolic.approximation.driver import Method, Settings

    if (size is None) == (epsilon is None):
        raise InputError("give either a size or an epsilon: --size M, or --epsilon E")
    count = None if size is None else whole_number("size", size, 1)
    # Only under hinge loss does a size count copies, which the limit leaves out.
    if count and learner.get("loss") != "hinge":
        limits.CENTRES.enforce(count)
    tolerance = fmpq(0) if epsilon is None else read_rational(epsilon, "epsilon")
    if size is None and tolerance <= 0:
        raise InputError(f"epsilon must be positive, not {epsilon}; `teach` gives exact sets")
    settings = Settings(
        choice("method", method, get_args(Method)),
        on_rows,
        whole_number("draws", draws, 1),
        whole_number("seed", seed, 0),
    )
    limits.DRAWS.enforce(settings.draws)
    search: Callable[..., Iterator[Any]]
    if estimator is None:
        given = (as_file(data), y, as_file(target), weights, variables, learner, bounds)
        search = partial(_search, given, settings, read_time_limit(time_limit))
    else:
        others = {"epsilon": epsilon, "target": target, "weights": weights, "variables": variables}
        others |= {"method": None if method == "greedy" else method, "on_rows": on_rows or None}
        if named := [name for name, value in (others | learner).items() if value is not None]:
            raise InputError(f"estimator does not go with {named[0]}; it takes data and a size")
        require_library("sklearn", "an estimator")
        search = partial(_distil, (as_file(data), y, estimator, bounds), settings)
    result: ApproximateResult | DistilledResult
    with showing_progress(always=progress):
        result, interrupted = best_answer(partial(search, count, tolerance), time_limit)
    rerun = _Rerun(search, time_limit)
    return replace(result, interrupted=interrupted, _rerun=rerun)


@dataclass(frozen=True)
class _Rerun:
    """The same search at another size. It holds the user's data, so a pickle leaves it out."""

    search: Callable[..., Iterator[Any]]
    time_limit: float | None

    def __call__(self, size: int) -> Any:
        count = whole_number("size", size, 1)
        return best_answer(partial(self.search, count, fmpq(0)), self.time_limit)[0]

    def __reduce__(self) -> tuple[Any, ...]:
        return type(None), ()


def _search(
    given: tuple[Any, ...], settings: Settings, seconds: float, size: int | None, epsilon: fmpq
) -> Iterator[ApproximateResult]:
    from starke_symbolic.tasks.problems import read_problem

    # One proof may take all the time that there is, so the search has the first half to itself.
    first_proof = time.monotonic() + seconds / 2 if np.isfinite(seconds) else 0
    problem, origin = read_problem(*given)
    if size and origin.model and problem.sample:
        problem = replace(problem, steering_size=size)
    # The search multiplies small matrices, on which threads only get in each other's way.
    with threadpool_limits(1):
        brief = problem.target.brief()
        for outcome in problem.search(size, epsilon, settings, first_proof):
            run = _Run(outcome, epsilon, problem.measure, origin.words, problem.sample, brief)
            theorem: Any = outcome.theorem if outcome.is_proved else _NoTheorem()
            yield ApproximateResult(theorem, run, origin.model)


def _distil(
    given: tuple[Any, ...], settings: Settings, size: int, _: fmpq
) -> Iterator[DistilledResult]:
    from starke_symbolic.tasks.problems import read_distillation

    search, student, wanted = read_distillation(*given)
    classes = np.array(student.model.classes, wanted.dtype)

    def scored(found: tuple[Any, Any], step: int = 1) -> DistilledResult:
        points, labels = found
        small = points, classes[labels] if len(classes) else labels
        return DistilledResult(
            student, small, *student.scores(small, search.rows[::step], wanted[::step])
        )

    def merit(result: DistilledResult) -> float:
        return result.score if result.error_rate is None else -result.error_rate

    @cache
    def best_subset() -> DistilledResult:
        step = len(wanted) // _SCREENING_ROWS + 1
        subsets = search.random_subsets(size, settings.seed)
        return scored(max(subsets, key=lambda subset: merit(scored(subset, step))))

    with threadpool_limits(1):
        sets, best = search.sets(size, settings.seed), None
        for each in _now_and_then(sets) if search.has_free_weights else sets:
            # Where the search rounds the loss, its last set need not be the estimator's best.
            rival = best_subset() if best is None or search.has_free_weights else best
            best = max(scored(each), rival, key=merit)
            yield best


def _now_and_then(sets: Iterator[Any]) -> Iterator[Any]:
    """The last one, and any others that took a while to find."""
    due, waiting = time.monotonic() + _QUIET_SECONDS, []
    for each in sets:
        waiting = [each]
        if time.monotonic() > due:
            yield waiting.pop()
            due = time.monotonic() + _QUIET_SECONDS
    yield from waiting
