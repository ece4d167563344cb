"""A training set: a table, rows that end in the label, or points and labels apart."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from starke_symbolic import limits
from starke_symbolic.algebra.numbers import ONE, Number
from starke_symbolic.errors import InputError
from starke_symbolic.learners.functions import Point, RealExample, numbered_samples
from starke_symbolic.learners.wording import counted
from starke_symbolic.parsing.arrays import as_array, as_matrix, read_matrix, read_vector, unmasked
from starke_symbolic.parsing.files.columns import match_columns
from starke_symbolic.parsing.files.roles import Roles, roles_of, written_variables
from starke_symbolic.parsing.files.tables import is_word, unguarded
from starke_symbolic.parsing.frames import table_of
from starke_symbolic.parsing.learners import whole_number
from starke_symbolic.parsing.text.polynomials import ExactReader

_EXACT = ExactReader()
_Labels = Sequence[tuple[Number, ...]]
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
    def outputs(self) -> list[list[RealExample]]:
        """For each output, the examples with their labels for it."""
        columns = list(zip(*self.labels, strict=True)) or [()]
        rows = (zip(self.points, column, self.copies, strict=True) for column in columns)
        return [numbered_samples(list(each)) for each in rows]

    @property
    def samples(self) -> Sequence[RealExample]:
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


def read_set(
    given: Any, labels: Any, variables: Sequence[str] | None, read: ExactReader = _EXACT
) -> TrainingSet:
    """With the coordinates in the order of the variables, if those are known."""
    if table := table_of(given, labels):
        known = written_variables(table) if variables is None and labels is None else variables
        found, roles = roles_of(table, "examples", known).matched(variables)
        return _of_table(found, roles, read)
    if not isinstance(given, Sequence) and not hasattr(given, "__array__"):
        raise InputError(f"examples are a CSV file or a list of rows, not {type(given).__name__}")
    rows, ys, counts = _parted(given, labels)
    points = read_matrix(rows, "examples", read)
    if len(points) != len(ys):
        raise InputError(f"there are {counted(len(points), 'point')} but {len(ys)} labels")
    if variables is None and not points:
        raise InputError("an empty set does not show its dimension; list the variables")
    if points:
        variables, _ = match_columns("an example", None, len(points[0]), variables)
    classes = () if read.parameters else class_names(ys)
    signs: _Labels
    if classes:
        signs = _signs(list(map(unguarded, map(str, ys))), classes)
    elif as_array(ys).ndim == 2:
        signs = read_matrix(list(map(list, ys)), "y", read)
    else:
        signs = [(y,) for y in read_vector(ys, "y", read)]
    copies = [_copies(read, count, "copies") for count in counts]
    return TrainingSet(tuple(variables or ()), points, signs, copies, classes)


def _of_table(variables: tuple[str, ...], roles: Roles, read: ExactReader) -> TrainingSet:
    table, width = roles.table, len(variables)
    cells = list(table.cells(roles.labels[0]))
    classes = class_names(cells) if len(roles.labels) == 1 and not read.parameters else ()
    rows = table.values(roles.coordinates + ([] if classes else roles.labels), read)
    points = [row[:width] for row in rows]
    labels = _signs(list(map(unguarded, cells)), classes) if classes else [r[width:] for r in rows]
    copies = [1] * len(rows)
    if roles.copies is not None:
        copies = [count for (count,) in table.values([roles.copies], partial(_copies, read))]
    return TrainingSet(variables, points, labels, copies, classes, is_table=True)


def _copies(read: ExactReader, given: Any, place: str) -> Any:
    """A whole number, or a formula in the parameters."""
    count = read(given, place) if read.parameters else given
    return count if getattr(count, "free_symbols", ()) else whole_number(place, count, 1)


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


def _parted(given: Any, labels: Any) -> tuple[Any, list[Any], list[Any]]:
    """The points, their labels and their copies, as they were given."""
    if labels is not None:
        ys = as_array(labels)
        if ys.ndim not in (1, 2) or 0 in ys.shape[1:]:
            raise InputError("y must be a one-dimensional array, or have a column for each output")
        return given, list(ys), [1] * len(ys)
    if isinstance(given, Sequence) and all(map(_is_pair, given)):
        copies = [row[2] if len(row) == 3 else 1 for row in given]
        return [list(unmasked(row[0])) for row in given], [row[1] for row in given], copies
    rows = as_matrix(given, "examples")
    if len(rows) and not rows.size:
        raise InputError("each example must end in its label")
    return [list(row[:-1]) for row in rows], [row[-1] for row in rows], [1] * len(rows)


def _is_pair(row: Any) -> bool:
    """(x, y), or (x, y, copies)."""
    is_short = isinstance(row, tuple | list) and len(row) in (2, 3)
    return is_short and isinstance(row[0], tuple | list | np.ndarray)
