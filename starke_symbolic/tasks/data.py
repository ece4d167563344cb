"""Labelled data in floating point."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from starke_symbolic.errors import InputError
from starke_symbolic.estimators.fitted import Floats
from starke_symbolic.parsing.files.columns import match_columns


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

    def with_signs(self, classes: Sequence[Any] = ()) -> "Data":
        """With the two classes as −1 and 1. Unless they are given, 0 may stand for −1."""
        if not classes:
            others = self.labels[np.isin(self.labels, (-1, 0))]
            classes = (others[0] if len(others) else -1, 1)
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
