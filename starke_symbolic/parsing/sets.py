"""A training set: a table, rows that end in the label, or points and labels apart."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from starke_symbolic import limits
from starke_symbolic.algebra.numbers import ONE, Number
from starke_symbolic.errors import InputError
from starke_symbolic.learners.functions import Point, Sample, numbered_samples
from starke_symbolic.learners.wording import counted
from starke_symbolic.parsing.files.columns import match_columns
from starke_symbolic.parsing.files.roles import further_variables, roles_of
from starke_symbolic.parsing.files.tables import Table, enforce_width, is_word, unguarded
from starke_symbolic.parsing.frames import table_of
from starke_symbolic.parsing.learners import whole_number
from starke_symbolic.parsing.points import as_array, unmasked
from starke_symbolic.parsing.text.radicals import read_real

_Labels = list[tuple[Number, ...]]
"""For each example, one for each output."""


@dataclass(frozen=True)
class TrainingSet:
    variables: tuple[str, ...]
    points: Sequence[Point]
    labels: _Labels
    copies: Sequence[int]
    classes: tuple[str, ...] = ()
    """Their names, if the labels stand for classes."""
    is_table: bool = False

    @property
    def size(self) -> int:
        return sum(self.copies)

    @property
    def outputs(self) -> list[list[Sample]]:
        """For each output, the examples with their labels for it."""
        columns = list(zip(*self.labels, strict=True)) or [()]
        rows = (zip(self.points, column, self.copies, strict=True) for column in columns)
        return [numbered_samples(list(each)) for each in rows]

    @property
    def samples(self) -> Sequence[Sample]:
        samples, *others = self.outputs
        if others:
            raise InputError(f"the set has {1 + len(others)} outputs, and one is needed here")
        return samples

    def for_a_classifier(self) -> "TrainingSet":
        """A table's labels 0, 1, … are classes, as in data. As a number, 0 would teach nothing."""
        found = set(self.labels)
        if not self.is_table or len(found) < 2 or found != {(ONE * i,) for i in range(len(found))}:
            return self
        classes = tuple(map(str, range(len(found))))
        return replace(
            self, labels=_signs([str(y) for (y,) in self.labels], classes), classes=classes
        )


def read_set(given: Any, labels: Any, variables: Sequence[str] | None) -> TrainingSet:
    """With the coordinates in the order of the variables, if those are known."""
    if table := table_of(given, labels):
        return _of_table(table, variables)
    if not isinstance(given, Sequence) and not hasattr(given, "__array__"):
        raise InputError(f"examples are a CSV file or a list of rows, not {type(given).__name__}")
    points, ys, copies = _read_rows(given, labels)
    if variables is None and not points:
        raise InputError("an empty set does not show its dimension; list the variables")
    if points:
        variables, _ = match_columns("an example", None, len(points[0]), variables)
    if classes := class_names(ys):
        signs = _signs(list(map(unguarded, map(str, ys))), classes)
    elif as_array(ys).ndim == 2:
        signs = real_rows(list(map(list, ys)), "y")
    else:
        signs = [(y,) for y in real_vector(ys, "y")]
    return TrainingSet(tuple(variables or ()), points, signs, copies, classes)


def further_names(given: Any, labels: Any, variables: Sequence[str]) -> list[str] | None:
    """The set's variables, if its header names these and more."""
    table = table_of(given, labels)
    return further_variables(table, "examples", variables) if table else None


def real_rows(given: Any, what: str) -> list[Point]:
    rows = enumerate(_matrix(given, what))
    return [tuple(read_real(value, f"{what}[{i}]") for value in row) for i, row in rows]


def _matrix(given: Any, what: str) -> Any:
    array = as_array(given)
    if array.ndim == 0 or (array.ndim != 2 and len(array)):
        raise InputError(f"{what} must be a two-dimensional array with rows of equal length")
    limits.ROWS.enforce(len(array))
    enforce_width(array.shape[-1])
    return array


def real_vector(given: Any, what: str) -> list[Number]:
    return [read_real(value, f"{what}[{i}]") for i, value in enumerate(given)]


def _of_table(table: Table, variables: Sequence[str] | None) -> TrainingSet:
    found, roles = roles_of(table, "examples", variables).matched(variables)
    cells = list(table.cells(roles.labels[0]))
    classes = class_names(cells) if len(roles.labels) == 1 else ()
    rows = table.values(roles.coordinates + ([] if classes else roles.labels), read_real)
    points, labels = [row[: len(found)] for row in rows], [row[len(found) :] for row in rows]
    if classes:
        labels = _signs(list(map(unguarded, cells)), classes)
    copies = [1] * len(rows)
    if roles.copies is not None:
        counts = table.values([roles.copies], lambda cell, place: whole_number(place, cell, 1))
        copies = [count for (count,) in counts]
    return TrainingSet(found, points, labels, copies, classes, is_table=True)


def class_names(labels: Sequence[Any]) -> tuple[str, ...]:
    """In scikit-learn's order, if the labels are two names or more."""
    if not all(isinstance(y, str | bool | np.bool_) and is_word(str(y)) for y in labels):
        return ()
    names = sorted({unguarded(str(y)) for y in labels})
    return tuple(names) if len(names) > 1 else ()


def _signs(names: Sequence[str], classes: Sequence[str]) -> _Labels:
    """Of two classes the second is 1. Each of more is an output, and 1 against the rest."""
    limits.MATRIX_ENTRIES.enforce(len(names) * len(classes))
    positive = classes[1:] if len(classes) == 2 else classes
    return [tuple(ONE if name == each else -ONE for each in positive) for name in names]


def _read_rows(given: Any, labels: Any) -> tuple[list[Point], list[Any], list[int]]:
    """The points, their labels as given, and their copies."""
    if labels is not None:
        if as_array(labels).ndim not in (1, 2) or 0 in as_array(labels).shape[1:]:
            raise InputError("y must be a one-dimensional array, or have a column for each output")
        points, ys = real_rows(given, "examples"), list(as_array(labels))
        if len(points) != len(ys):
            raise InputError(f"there are {counted(len(points), 'point')} but {len(ys)} labels")
        return points, ys, [1] * len(ys)
    if isinstance(given, Sequence) and all(map(is_pair, given)):
        copies = [whole_number("copies", row[2], 1) if len(row) == 3 else 1 for row in given]
        points = real_rows([list(unmasked(row[0])) for row in given], "examples")
        return points, [row[1] for row in given], copies
    rows = _matrix(given, "examples")
    if len(rows) and not rows.size:
        raise InputError("each example must end in its label")
    points = real_rows([list(row[:-1]) for row in rows], "examples")
    return points, [row[-1] for row in rows], [1] * len(rows)


def is_pair(row: Any) -> bool:
    """(x, y), or (x, y, copies)."""
    is_short = isinstance(row, tuple | list) and len(row) in (2, 3)
    return is_short and isinstance(row[0], tuple | list | np.ndarray)
