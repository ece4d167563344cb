"""A classifier made of a regressor that has learned another classifier's decision function."""

from typing import Any

import numpy as np
from scipy.special import expit, softmax
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.metaestimators import available_if

from starke_symbolic.approximation.classes import Classes
from starke_symbolic.parsing.floats import Floats


class DecisionClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """`fit` takes a teaching set with its real labels, and `predict` gives class names.

    The other parameters say how the model that it stands in for reads its decision function.
    """

    def __init__(
        self,
        regressor: Any,
        classes: tuple[Any, ...],
        *,
        pairwise: bool = False,
        decision_function_shape: str = "ovr",
        break_ties: bool = False,
        link: str | None = None,
    ) -> None:
        self.regressor, self.classes, self.pairwise, self.link = regressor, classes, pairwise, link
        self.decision_function_shape, self.break_ties = decision_function_shape, break_ties

    def fit(self, X: Any, y: Any) -> "DecisionClassifier":
        self.regressor_ = clone(self.regressor).fit(X, y)
        self.classes_, self.n_features_in_ = np.array(self.classes), self.regressor_.n_features_in_
        return self

    def decision_function(self, X: Any) -> Floats:
        return self.decisions(self.regressor_.predict(X))

    def predict(self, X: Any) -> Any:
        return self.classes_[self.choices(self.regressor_.predict(X))]

    @available_if(lambda self: self.link is not None)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Floats:
        return self.probabilities(self.regressor_.predict(X))

    def decisions(self, values: Floats) -> Floats:
        if not self.pairwise or self.decision_function_shape == "ovo":
            return values
        # As in SVC: the votes, and less than a third of a vote for the margins.
        classes = Classes(self.classes, pairwise=True)
        margins = values @ classes.codes.T
        return classes.votes(values) + margins / (3 * (abs(margins) + 1))

    def choices(self, values: Floats) -> Any:
        """The number of each row's class."""
        if self.break_ties:
            return Classes(self.classes).chosen(self.decisions(values))
        return Classes(self.classes, self.pairwise).chosen(values)

    def probabilities(self, values: Floats) -> Floats:
        if values.ndim == 1:
            values = np.column_stack([-values, values])
        shares = softmax(values, axis=1) if self.link == "softmax" else expit(values)
        return np.asarray(shares / shares.sum(axis=1, keepdims=True))
