"""What a result can do when it holds a training set."""

from __future__ import annotations

import warnings
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from starke_symbolic.algebra.decimals import to_float
from starke_symbolic.errors import InputWarning
from starke_symbolic.extras import require_library
from starke_symbolic.parsing.files.whole import FilePath, write_files
from starke_symbolic.render.report import (
    DIGITS,
    read_digits,
)
from starke_symbolic.results.base import Grid, Result
from starke_symbolic.results.examples import Example, ExampleTable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from starke_symbolic.estimators.fitted import FittedModel


class HasExamples(Result):
    """For a result that holds a training set."""

    @property
    def _table(self) -> ExampleTable:
        raise NotImplementedError

    @property
    def variables(self) -> tuple[str, ...]:
        return tuple(self._table.variables)

    @property
    def examples(self) -> tuple[Example, ...]:
        """Each distinct example once, with its number of copies."""
        from starke_symbolic.render.symbolic import symbolic

        table = self._table
        labels = (table.label(point, symbolic) for point in table.points)
        return tuple(
            Example(tuple(map(symbolic, p.x)), tuple(y) if table.outputs > 1 else y, p.copies)
            for p, y in zip(table.points, labels, strict=True)
        )

    @property
    def X(self) -> NDArray[np.float64]:
        """The points as floats, one row an example, a repeated example repeated."""
        table = self._table
        rows = np.array([[to_float(x) for x in point.x] for point in table.points], dtype=float)
        return rows.reshape(len(table.points), len(table.variables))[list(table.repeated())]

    @property
    def y(self) -> NDArray[np.float64]:
        """The labels as floats, in the order of X; with several outputs, a column each."""
        table = self._table
        labels = np.array([table.label(point, to_float) for point in table.points], dtype=float)
        shape = (-1, table.outputs) if table.outputs > 1 else (-1,)
        return labels.reshape(shape)[list(table.repeated())]

    def to_csv(
        self, digits: int | None = None, *, exact: bool = False, distinct: bool = False
    ) -> str:
        """A header, then a row an example with the label last.

        By default there are 17 digits, or as many as it takes to retrain the target. `exact` writes
        fractions and radicals instead. `distinct` writes a repeated example once, with its copies.
        """
        if digits is None:
            digits = DIGITS if exact else self._digits_to_write(None)[0]
        return self._table.csv(read_digits(digits), exact=exact, distinct=distinct)

    def save_csv(
        self,
        path: FilePath,
        digits: int | None = None,
        *,
        exact: bool = False,
        distinct: bool = False,
    ) -> None:
        """As `to_csv`. It warns if the digits asked for are too few to retrain the target."""
        write_files({path: self._checked_csv(digits, exact=exact, distinct=distinct)})

    def _grid(self) -> Grid:
        return self._table.cells()

    def _checked_csv(self, digits: int | None, *, exact: bool, distinct: bool) -> str:
        count, note = (digits, "") if exact else self._digits_to_write(digits)
        if note:
            warnings.warn(note, InputWarning, stacklevel=3)
        return self.to_csv(count, exact=exact, distinct=distinct)

    def _digits_to_write(self, digits: int | None) -> tuple[int, str]:
        from starke_symbolic.training.rounding import written_digits

        asked = None if digits is None else read_digits(digits)
        theorem = self._table.teaching
        return written_digits(theorem, asked, DIGITS) if theorem else (asked or DIGITS, "")


@dataclass(frozen=True, repr=False, eq=False)
class StandsIn(HasExamples):
    """For a result whose set may stand in for a fitted model."""

    _model: FittedModel | None = field(default=None, compare=False, kw_only=True)

    def refit(self) -> Any:
        """A scikit-learn estimator, fitted to the set alone, that can be used in the model's place.

        It takes the same raw features, and gives the same class names or values. A pipeline's
        earlier steps stay as they were fitted.
        """
        raise NotImplementedError

    @property
    def raw_X(self) -> Any:
        """X before a pipeline's steps; a data frame, if the model was fitted to one."""
        model, points = self._model, self.X
        if model is None:
            return points
        points, names = model.in_own_order(points), model.feature_names
        if steps := model.preprocessing:
            points, names = steps.inverse(points), steps.raw_names
        if not (names and len(points) and find_spec("pandas")):
            return points
        return import_module("pandas").DataFrame(points, columns=names)

    def plot_examples(self, shape: tuple[int, ...] | None = None) -> Figure:
        """Each example's raw features as an image: a square, or of a shape such as (8, 16)."""
        require_library("matplotlib", "a picture")
        from starke_symbolic.render.approximate_figure import draw_images

        labels, model = self.y, self._model
        if labels.ndim > 1:
            coding = model.coding if model and model.classes else None
            labels = np.array(coding.names)[coding.chosen(labels)] if coding else labels.argmax(1)
        titles = [f"{y:.3g}" if isinstance(y, float) else str(y) for y in labels.tolist()]
        return draw_images(np.asarray(self.raw_X), titles, shape)
