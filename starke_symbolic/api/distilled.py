"""The result of `approximate` for an unfitted estimator: a set whose worth is measured."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from starke_symbolic.estimators.fitted import FittedModel
from starke_symbolic.learners.wording import counted
from starke_symbolic.parsing.floats import exact_rows
from starke_symbolic.proof.extensions.outputs_claim import shared_point
from starke_symbolic.render.report import Fact, Report
from starke_symbolic.results.base import Result
from starke_symbolic.results.examples import ExampleTable
from starke_symbolic.results.stand_ins import ShowsAccuracy

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from starke_symbolic.estimators.unfitted import Student


@dataclass(frozen=True, repr=False, eq=False)
class DistilledResult(Result, ShowsAccuracy):
    """A small set for an estimator. Its figures are measured on the data, and none is proved."""

    _student: Student
    _set: tuple[NDArray[np.float64], NDArray[Any]]
    score: float
    """That of the estimator's `score` method: accuracy for a classifier, and R² for a regressor."""
    error_rate: float | None
    """The share of the data that it misclassifies, if the labels are classes or one-hot columns."""
    interrupted: bool = False
    _rerun: Callable[..., Any] | None = field(default=None, compare=False)

    @property
    def size(self) -> int:
        return len(self._set[0])

    @property
    def X(self) -> NDArray[np.float64]:
        """The points, one row an example."""
        return self._set[0].copy()

    @property
    def y(self) -> NDArray[Any]:
        """Class names, or values with as many columns as the data's."""
        return self._set[1].copy()

    def refit(self) -> Any:
        """The estimator, fitted to the set alone, after any steps that the data fitted."""
        return self._student.stand_in(self.X, self.y)

    def to_sklearn(self) -> tuple[Any, NDArray[np.float64], NDArray[Any]]:
        """The estimator's last step, unfitted, and X and y."""
        from sklearn.base import clone

        return clone(self._student.estimator), self.X, self.y

    def plot(self) -> Figure:
        """The same as `plot_accuracy()`."""
        return self.plot_accuracy()

    @property
    def _model(self) -> FittedModel:
        return self._student.model

    @property
    def _table(self) -> ExampleTable:
        (points, labels), classes = self._set, self._model.classes
        numbers = np.searchsorted(classes, labels) if classes else labels
        rows = exact_rows(numbers.astype(float).reshape(len(points), -1))
        pairs = zip(exact_rows(points), rows, strict=True)
        examples = [shared_point(x, y) for x, y in pairs]
        return ExampleTable(self._model.variables, examples, len(rows[0]), classes)

    def _json(self, digits: int) -> dict[str, Any]:
        measured = {
            key: getattr(self, key) for key in ("size", "score", "error_rate", "interrupted")
        }
        return measured | {"variables": list(self.variables), "examples": self._table.json(digits)}

    def _report(self) -> Report:
        early = "; the search was stopped early" * self.interrupted
        facts: list[tuple[str, Fact]] = [
            ("learner", " ".join(str(self._student.estimator).split())),
            ("result", counted(self.size, "example") + early),
        ]
        if not self._model.classes:
            facts.append(("R²", f"{self.score:.4g} on the data, measured by retraining"))
        if self.error_rate is not None:
            facts.append(
                ("error rate", f"{self.error_rate:.2%} on the data, measured by retraining")
            )
        facts.append(("proved", "nothing; a fitted model, as the target, gets a proved distance"))
        return self._table.rounded_report(facts, self._model.preprocessing_notes())
