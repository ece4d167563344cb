"""Labelled data in floating point: a CSV file with the label last, LIBSVM text, or arrays."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from starke_symbolic import limits
from starke_symbolic.algebra.decimals import to_float
from starke_symbolic.errors import InputError
from starke_symbolic.formats.files import FilePath, read_text
from starke_symbolic.formats.fitted import Floats, enforce_shape
from starke_symbolic.formats.frames import column_names
from starke_symbolic.formats.libsvm_models import dense_rows, is_libsvm_model, read_row
from starke_symbolic.formats.names import numbered
from starke_symbolic.formats.number_styles import is_numeric
from starke_symbolic.formats.polynomials import read_rational
from starke_symbolic.formats.scalars import is_decimal
from starke_symbolic.formats.tables import read_table

_TABLE_SUFFIXES = (".csv", ".tsv")
_SPARSE_ROW = re.compile(r"^[^\S\n]*[^\s,;\"#]+[^\S\n]+(?:qid|[0-9]+):", re.MULTILINE)
_SEPARATOR = re.compile(r"[,;]|\S\t\S")


@dataclass(frozen=True, eq=False)
class Data:
    variables: tuple[str, ...]
    points: Floats
    labels: Floats
    place: Callable[[int], str]
    """Where a row's label stands, for a message."""
    is_sparse: bool = False
    """Whether columns of zeros may have been left out at the end."""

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

    def named(self, variables: Sequence[str]) -> "Data":
        """The data's own names reorder its columns. Other names rename them."""
        points, missing = self.points, len(variables) - len(self.variables)
        if sorted(variables) == sorted(self.variables):
            points = points[:, list(map(self.variables.index, variables))]
        elif self.is_sparse and missing > 0:
            points = np.pad(points, ((0, 0), (0, missing)))
        elif missing:
            raise InputError(
                f"the data has {len(self.variables)} features, and there are {len(variables)} "
                "variables"
            )
        return replace(self, variables=tuple(variables), points=points)


def is_data_file(given: object) -> bool:
    """Whether it names a table or LIBSVM data, and not a polynomial, a model or a JSON target."""
    if not isinstance(given, str | os.PathLike):
        return False
    suffix = Path(given).suffix.lower()
    if suffix in _TABLE_SUFFIXES:
        return True
    if not os.path.isfile(given):
        if re.fullmatch(r"\.[a-z]{3,}", suffix):
            raise InputError(f"no such file: {given}")
        return False
    if suffix in (".json", ".model") or is_libsvm_model(text := read_text(given)):
        return False
    return bool(_SPARSE_ROW.search(text) or _SEPARATOR.search(text))


def read_data_file(path: FilePath) -> Data:
    if Path(path).suffix.lower() not in _TABLE_SUFFIXES:
        text = read_text(path)
        if _SPARSE_ROW.search(text):
            return _read_libsvm(text, path)
    return _read_csv(path)


def read_arrays(points: Any, labels: Any, classes: Sequence[Any] = ()) -> Data:
    """Arrays, data frames or a sparse matrix. Labels among the classes become −1 and 1."""
    names = column_names(points)
    if sparse.issparse(points):
        enforce_shape(*points.shape)
        points = points.toarray()
    matrix, vector = (
        np.asarray(a) if hasattr(a, "__array__") else np.array(a, dtype=object)
        for a in (points, labels)
    )
    if matrix.ndim != 2 or not matrix.size:
        raise InputError("the data must be a two-dimensional array with rows of equal length")
    if vector.shape not in ((len(matrix),), (len(matrix), 1)):
        raise InputError(f"y must hold one label for each of the {len(matrix)} rows of the data")
    limits.ROWS.enforce(len(matrix))
    enforce_shape(*matrix.shape)
    vector = vector.reshape(-1)
    if classes and np.isin(vector, classes).all():
        vector = np.where(vector == classes[1], 1, -1)
    variables = names or numbered(matrix.shape[1])
    return Data(variables, _floats(matrix, "data"), _floats(vector, "y"), "y[{}]".format)


def _floats(array: Any, name: str) -> Floats:
    if array.dtype.kind in "biuf" and np.isfinite(array).all():
        return np.array(array, dtype=np.float64)
    values = np.empty(array.shape)
    for index, value in np.ndenumerate(array):
        place = f"{name}[{', '.join(map(str, index))}]"
        if value is None or str(value).casefold() in ("nan", "<na>", ""):
            raise InputError(f"{place}: the value is missing")
        is_truth = isinstance(value, bool | np.bool_)
        values[index] = value if is_truth else _cell(str(value), partial(str, place))
    return values


def _cell(text: str, place: Callable[[], str]) -> float:
    if is_decimal(text):
        value = float(text)
    elif is_numeric(text):
        value = to_float(read_rational(text, place()))
    else:
        raise InputError(f"{place()}: {text[:40]!r} is not a number")
    if np.isinf(value):
        raise InputError(f"{place()}: {text[:40]} is too large for floating point")
    return value


def _read_csv(path: FilePath) -> Data:
    table = read_table(path)
    if not table.rows:
        raise InputError(f"{path} has no row of numbers")
    if table.width < 2:
        raise InputError(f"{path} has one column, and data needs features and then a label")
    if table.header and table.header[-1].casefold() in ("weight", "weights"):
        raise InputError(
            f"the last column of {path} is named {table.header[-1]}: if these are points and "
            "weights, give the file as the target (--target); if it is the label, rename it"
        )
    for name in ("label", "copies"):
        if table.column(name) not in (None, table.width - 1):
            raise InputError(
                f"{path} has a column named {name} among its features; data has one row an "
                "example, and the label last"
            )
    enforce_shape(len(table.rows), table.width - 1)
    values = np.array(
        [
            [_cell(cell, partial(table.place, row, j)) for j, cell in enumerate(row.cells)]
            for row in table.rows
        ]
    )
    variables = table.header[:-1] if table.header else numbered(table.width - 1)
    return Data(
        variables,
        values[:, :-1],
        values[:, -1],
        lambda i: table.place(table.rows[i], table.width - 1),
    )


def _read_libsvm(text: str, path: FilePath) -> Data:
    """Lines of a label and index:value pairs."""
    lines, rows = [], []
    for number, line in enumerate(text.split("\n"), 1):
        words = [word for word in line.partition("#")[0].split() if not word.startswith("qid:")]
        if words:
            try:
                rows.append(read_row(number, words))
            except InputError as error:
                raise InputError(f"{path}, {error}") from None
            lines.append(number)
            limits.ROWS.enforce(len(rows))
    variables, points = dense_rows(rows)
    labels = np.array([label for label, _ in rows])
    return Data(variables, points, labels, lambda i: f"{path}, line {lines[i]}", is_sparse=True)
