"""Labelled data in floating point."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from starke_symbolic.errors import InputError
from starke_symbolic.estimators.fitted import Floats
from starke_symbolic.parsing.files.columns import match_columns

_MOST_CLASSES = 20


@dataclass(frozen=True, eq=False)
class Data:
    variables: tuple[str, ...]
    points: Floats
    labels: Floats
    place: Callable[[int], str]
    """Where a row's label stands, for a message."""
    has_names: bool = False
    is_sparse: bool = False
    """Whether columns of zeros may have been left out at the end."""
    may_lack_first: bool = False
    """Whether the indices may count from 0, although none is 0."""

    def two_classes(self, *, required: bool) -> tuple[int, ...]:
        """−1 and 1, or 0 and 1, if those are the labels or the labels have to be classes."""
        others = self.labels[np.isin(self.labels, (-1, 0))]
        classes = (int(others[0]) if len(others) else -1, 1)
        return classes if required or np.array_equal(np.unique(self.labels), classes) else ()

    def require_values(self) -> None:
        """Refuse a few whole numbers that recur, since a regression on class numbers is useless."""
        found = np.unique(self.labels)
        is_numbering = found[0] in (0, 1) and (np.diff(found) == 1).all()
        is_few = len(found) <= _MOST_CLASSES or is_numbering
        if is_few and 2 <= len(found) <= len(self.labels) / 3 and not (found % 1).any():
            raise InputError(
                f"the labels are {len(found)} whole numbers, which may be classes or values. For "
                "values, pass --loss square. For classes, label two as 0 and 1, or pass a fitted "
                "classifier as the --target, or in Python an estimator such as SVC()"
            )

    def with_signs(self, classes: Sequence[Any] = ()) -> "Data":
        """With the two classes as −1 and 1. Unless they are given, 0 may stand for −1."""
        classes = classes or self.two_classes(required=True)
        if len(wrong := np.flatnonzero(~np.isin(self.labels, classes))):
            raise InputError(
                f"{self.place(int(wrong[0]))}: the class label is {self.labels[wrong[0]]:g}, "
                f"and must be {classes[0]:g} or {classes[1]:g}"
            )
        return replace(self, labels=np.where(self.labels == classes[1], 1.0, -1.0))

    def with_classes(self, classes: Sequence[Any]) -> "Data":
        """With each of more than two classes as its number."""
        return replace(self, labels=class_numbers(self.labels, classes, self.place))

    def named(self, variables: Sequence[str]) -> "Data":
        """The same data, with its columns matched to the variables."""
        points, missing = self.points, len(variables) - len(self.variables)
        if self.is_sparse and missing > 0:
            if self.may_lack_first:
                raise InputError(
                    f"there are {len(variables)} variables, and the data has neither index 0 nor "
                    f"index {len(variables)}, so it may count from 0 or from 1; put 0:0 after the "
                    f"first label, or {len(variables)}:0 at the end of that line"
                )
            points = np.pad(points, ((0, 0), (0, missing)))
        names = self.variables if self.has_names else None
        found, order = match_columns("the data", names, points.shape[1], variables)
        return replace(self, variables=found, points=points[:, order])


def class_numbers(labels: Any, classes: Sequence[Any], place: Callable[[int], str]) -> Floats:
    numbers = {name: number for number, name in enumerate(classes)}
    for row, label in enumerate(given := labels.tolist()):
        if label not in numbers:
            raise InputError(f"{place(row)}: {label!r:.40} is not one of the model's classes")
    return np.array([numbers[label] for label in given], dtype=float)
