"""`teach`: the smallest training set that makes a learner output a target."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Unpack, overload

import numpy as np
from msgspec import UNSET
from numpy.typing import NDArray

from starke_symbolic.algebra.decimals import decimal, to_float
from starke_symbolic.api.cases import CasesResult
from starke_symbolic.api.examples import ExampleTable
from starke_symbolic.api.parameters import require_without, teach_cases
from starke_symbolic.api.results import Bounded, bounds_facts
from starke_symbolic.api.rounded_targets import rounding_notes
from starke_symbolic.api.stand_ins import StandsIn
from starke_symbolic.effort import Attempts, best_answer
from starke_symbolic.errors import InputError
from starke_symbolic.estimators.fitted import FittedModel
from starke_symbolic.extras import require_library
from starke_symbolic.learners.targets import Polynomial
from starke_symbolic.learners.wording import counted
from starke_symbolic.parsing.files.inputs import as_file
from starke_symbolic.parsing.learners import LearnerOptions, whole_number
from starke_symbolic.parsing.pools import Pool
from starke_symbolic.proof.checker import Theorem
from starke_symbolic.proof.encoding import to_plain
from starke_symbolic.proof.pool.claim import PoolCertificate
from starke_symbolic.proof.teach_claim import TeachCertificate
from starke_symbolic.render.report import DIGITS, Report, read_digits
from starke_symbolic.tasks.models import outputs_task, read_model
from starke_symbolic.tasks.pools import pool_rows
from starke_symbolic.tasks.targets import read_source
from starke_symbolic.tasks.with_learner import task_of
from starke_symbolic.teaching.driver import certificates
from starke_symbolic.teaching.outputs import teach_outputs

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from starke_symbolic.estimators.refits import Refit


_NOTABLE_ERROR = 1e-5
_MOST_REFITTED_ROWS = 10_000
"""Past this, scikit-learn's fit needs gigabytes, so nobody is made to wait for it unasked."""


@dataclass(frozen=True, repr=False)
class TeachResult(Bounded[TeachCertificate, int | None], StandsIn):
    """A teaching set of `upper` examples, with a proof that none has fewer than `lower`."""

    _model: FittedModel | None = field(default=None, compare=False, kw_only=True)

    @property
    def scale(self) -> float | None:
        """The multiple of the target that the set teaches, which is 1 unless a direction is."""
        return None if self.lower is None else to_float(self._theorem.findings.scale)

    @cached_property
    def refit_error(self) -> float | None:
        """For a fitted model: how far the refit is from its own values, relative to their size.

        With a direction for a goal, that is from `scale` times the model. It is measured, not
        proved. None if the target is no model, or scikit-learn cannot refit it.
        """
        refit, model, scale = self._model_refit, self._model, self.scale
        if refit is None or model is None or scale is None:
            return None
        return refit.error(model, scale)

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """Where a rounded target, or a fitted model's learner or refit, may surprise."""
        if self._model is None:
            return tuple(rounding_notes(self._theorem.certificate.target, len(self._table.points)))
        notes, refit = self._model.notes(self._theorem.certificate.learner), self._model_refit
        if self._multiple:
            kept = "keeps the model's classes, but not its scores" if self._model.classes else ""
            notes.append(
                f"The set teaches {self._multiple} times the model's function. That "
                f"{kept or 'changes its predictions by the same factor'}."
            )
        if refit and refit.note:
            notes.append(refit.note)
        error = self.refit_error or 0
        if error > _NOTABLE_ERROR or np.isnan(error):
            notes.append(
                "The set is exact, but float64 loses digits on this model, in its own predictions "
                "or in the refit. Standardizing the features before fitting usually mends that."
            )
        return tuple(notes)

    def refit(self) -> Any:
        if self._multiple and self._model and not self._model.classes:
            raise InputError(
                "refit does not go with goal='direction' for a model that predicts values: they "
                f"would be {self._multiple} times the model's. Leave the goal out, or take "
                "to_sklearn"
            )
        refit, model = self._refit(), self._model
        from starke_symbolic.estimators.own_methods import Reference

        return refit.stand_in(model, Reference.of_model(model, self.scale or 1) if model else None)

    def to_sklearn(self) -> tuple[Any, NDArray[np.float64], NDArray[Any]]:
        """An unfitted scikit-learn estimator, X and y, whose fit is `scale` times the target.

        X and y are this result's, except where scikit-learn needs a second class or a first row.
        A classifier that was read from a fitted one gets that model's classes in y.
        """
        refit = self._refit()
        return refit.estimator, refit.points, refit.labels

    def plot(self) -> Figure:
        """For one or two variables: the target's curve or regions, with the set on top."""
        from starke_symbolic.render.teach_figure import draw

        if self._table.outputs > 1:
            raise InputError("a picture shows one function, and this model has several outputs")
        return draw(self._theorem, self._model)

    def to_json(self, digits: int = DIGITS, *, distinct: bool = False) -> dict[str, Any]:
        """The object that `--json` prints. `distinct` lists a repeated example once."""
        return self._json(read_digits(digits), distinct=distinct)

    @property
    def _table(self) -> ExampleTable:
        return ExampleTable.of(self._theorem)

    @property
    def _multiple(self) -> str:
        """The scale in decimals, unless the set teaches the target itself."""
        return "" if self.scale in (None, 1) else decimal(self._theorem.findings.scale, 10)

    def _refit(self) -> Refit:
        require_library("sklearn", "an estimator")
        from starke_symbolic.estimators.refits import refit_of

        if self.status == "unteachable":
            raise InputError(f"no set teaches this target. {self.reason}")
        return refit_of(self._theorem.certificate.learner, self.X, self.y, self._model)

    @cached_property
    def _model_refit(self) -> Refit | None:
        if self._model is None or (self.upper or 0) > _MOST_REFITTED_ROWS:
            return None
        try:
            return self._refit()
        except InputError:
            return None

    def _json(self, digits: int, *, distinct: bool = False) -> dict[str, Any]:
        return {
            **self._bounds_json(),
            "scale": None if self.lower is None else decimal(self._theorem.findings.scale, digits),
            "interrupted": self.interrupted,
            **self._gap_json(),
            "refit_error": self.refit_error,
            "notes": list(self.notes),
            "learner": to_plain(self._theorem.certificate.learner),
            "variables": list(self.variables),
            "examples": self._table.json(digits, distinct=distinct),
            "exact_examples": self._table.exact_json(),
        }

    def _report(self) -> Report:
        certificate, steps = self._theorem.certificate, self._theorem.findings.lower_steps
        verdict = bounds_facts("TD", self.lower, self.upper, steps, interrupted=self.interrupted)
        verdict += self._gap_facts()
        if isinstance(certificate, PoolCertificate):
            verdict.insert(0, ("pool", counted(len(certificate.pool), "point")))
        if certificate.learner.goal is not UNSET and self.lower is not None:
            verdict.insert(
                1, ("taught", f"{decimal(self._theorem.findings.scale, 10)} × the target")
            )
        if self.refit_error is not None:
            gap = f"relative error {self.refit_error:.1e}"
            gap += " from the multiple taught" * bool(self._multiple)
            verdict.append(("refit", f"{gap}, measured with scikit-learn in float64"))
        target = certificate.target if self._model is None else str(self._model)
        return Report(
            [("target", target), ("learner", str(certificate.learner)), *verdict],
            *self._table.cells(),
            [*["The set is empty."] * (self.upper == 0), *self.notes],
        )


@overload
def teach(target: Any, *, parameter: None = None, **options: Any) -> TeachResult: ...
@overload
def teach(target: Any, *, parameter: Any, **options: Any) -> CasesResult[Any]: ...
def teach(  # type: ignore[misc]
    target: Any,
    *,
    variables: str | Sequence[object] | None = None,
    weights: Any = None,
    parameter: Any = None,
    pool: Any = None,
    time_limit: float | None = None,
    seed: int = 0,
    **learner: Unpack[LearnerOptions],
) -> TeachResult | CasesResult[Any]:
    """The smallest teaching set that the search finds, with proved bounds on the least size.

    The target is a polynomial (text or sympy), a file, an array of points with optional `weights`,
    or a fitted scikit-learn estimator, which brings its learner with it. At the time limit, or on
    Ctrl-C, the result holds the best bounds proved so far. With a `pool` (a file, an array or a
    data frame), every example is at one of its rows; for a pipeline, those are raw data.

    With a `parameter`, a name in the target or the regularizer, the bounds are formulas in it.
    """
    seed = whole_number("seed", seed, 0)
    if parameter is not None:
        require_without({"pool": pool})
        return teach_cases(target, parameter, variables, weights, time_limit, seed, learner)
    pool = None if pool is None else Pool(pool)
    search = partial(_search, target, variables, weights, pool, seed, learner)
    (theorem, model), interrupted = best_answer(search, time_limit, attempts := Attempts())
    return TeachResult(theorem, interrupted, _attempts=attempts, _model=model)


def _search(
    given: Any,
    variables: str | Sequence[object] | None,
    weights: Any,
    pool: Pool | None,
    seed: int,
    options: LearnerOptions,
) -> Iterator[tuple[Theorem[TeachCertificate], FittedModel | None]]:
    model = read_model(given := as_file(given), variables, weights)
    if model and model.width > 1:
        if pool:
            raise InputError("--pool does not go with a model of several outputs")
        certificate: Any = teach_outputs(*outputs_task(model, options), seed)
        yield Theorem(certificate), model
        return
    source = read_source(given, variables, weights, expand=True, algebraic=True)
    is_open = variables is None and source.model is None and isinstance(source.target, Polynomial)
    if pool and is_open and (named := pool.further_variables(source.target.variables)):
        source = read_source(given, named, weights, algebraic=True)
    sample = source.sample
    if source.model:
        source.model.require_teachable()
        sample = source.model.sample().target()
    target, learner = task_of(source, options)
    found = certificates(target, learner, seed, sample)
    if pool:
        from starke_symbolic.teaching.pool.driver import pool_certificates

        rows = pool_rows(pool, target.variables, source.model)
        found = pool_certificates(target, learner, rows, seed)
    for certificate in found:
        yield Theorem(certificate), source.model
