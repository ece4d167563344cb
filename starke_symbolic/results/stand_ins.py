"""What a result can do when its set may stand in for a fitted model."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

import numpy as np

from starke_symbolic.errors import InputError
from starke_symbolic.extras import require_library
from starke_symbolic.results.examples import HasExamples

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from starke_symbolic.estimators.fitted import FittedModel


class StandsIn(HasExamples):
    """For a result whose set may stand in for a fitted model."""

    if TYPE_CHECKING:

        @property
        def _model(self) -> FittedModel | None: ...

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


class ShowsAccuracy(StandsIn):
    """For a result of `approximate`, which can search again at other sizes."""

    if TYPE_CHECKING:

        @property
        def _rerun(self) -> Callable[..., Any] | None: ...

    def plot_accuracy(self, sizes: Sequence[int] | None = None) -> Figure:
        """Accuracy on the data against set size, or R² for an estimator that predicts values.

        It searches again at each size: by default an eighth, a quarter and a half of this one.
        """
        require_library("matplotlib", "a picture")
        from starke_symbolic.render.approximate_figure import draw_accuracy

        own: Any = self
        if self._rerun is None or (own.error_rate is None and not hasattr(own, "score")):
            raise InputError("accuracy needs data with classes; plot() shows size against ε")
        if sizes is None:
            least = 1 if own.error_rate is None else max(len(self._table.classes), 2)
            sizes = [max(own.size // part, least) for part in (8, 4, 2)]
        results = [own, *(self._rerun(size=size) for size in set(sizes) - {own.size})]
        curve = [(r.size, r.score if r.error_rate is None else 1 - r.error_rate) for r in results]
        return draw_accuracy(curve, "R²" if own.error_rate is None else "accuracy")
