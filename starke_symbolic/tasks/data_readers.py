"""Reading labelled data from a CSV file, LIBSVM text, or arrays."""

import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from starke_symbolic import limits
from starke_symbolic.algebra.decimals import to_float
from starke_symbolic.errors import InputError
from starke_symbolic.estimators.fitted import Floats, enforce_shape
from starke_symbolic.estimators.libsvm_models import dense_rows, read_row
from starke_symbolic.parsing.files.columns import match_columns
from starke_symbolic.parsing.files.csv_files import read_table
from starke_symbolic.parsing.files.inputs import InputFile, as_file
from starke_symbolic.parsing.files.number_styles import require_undisguised
from starke_symbolic.parsing.files.roles import roles_of
from starke_symbolic.parsing.files.tables import unguarded
from starke_symbolic.parsing.files.whole import FilePath
from starke_symbolic.parsing.frames import frame_table
from starke_symbolic.parsing.points import read_cell, unmasked
from starke_symbolic.parsing.scalars import is_decimal
from starke_symbolic.parsing.sets import class_names
from starke_symbolic.tasks.data import Data, class_numbers

_STATED_START = re.compile(r"^# Column indices are (zero|one)-based", re.MULTILINE)
"""scikit-learn writes this if it is given a comment."""


def is_data_file(given: object) -> bool:
    """Whether it names a table or LIBSVM data, and not a polynomial, a model or a JSON target."""
    if isinstance(file := as_file(given), InputFile):
        return file.kind in ("table", "LIBSVM data")
    if isinstance(given, str) and re.search(r".\.[A-Za-z]{3,}$", given):
        raise InputError(f"no such file: {given}")
    return False


def read_data_file(
    path: FilePath, variables: Sequence[str] = (), *, takes_names: bool = False
) -> Data:
    """A column that one of the variables names is a feature, whatever the name.

    With `takes_names`, labels that are the names of classes stay text.
    """
    file = InputFile.of(path)
    return (
        _read_libsvm(file.text, file)
        if file.kind == "LIBSVM data"
        else _read_csv(file, variables, takes_names)
    )


def read_arrays(
    points: Any,
    labels: Any,
    classes: Sequence[Any] = (),
    outputs: int = 1,
    variables: Sequence[str] = (),
) -> Data:
    """Labels among two classes become −1 and 1, and among more their numbers."""
    variables, matrix, has_names = read_rows(points, variables)
    vector = read_labels(labels, len(matrix), outputs)
    if len(classes) > 2:
        vector = class_numbers(vector, classes, "y[{}]".format)
    elif classes and np.isin(vector, classes).all():
        vector = np.where(vector == classes[1], 1, -1)
    return Data(variables, matrix, as_floats(vector, "y"), "y[{}]".format, has_names=has_names)


def read_labels(labels: Any, rows: int, outputs: int) -> Any:
    array = _array(labels)
    if array.shape != (rows, outputs) and (outputs > 1 or array.shape != (rows,)):
        each = "one label" if outputs == 1 else f"{outputs} labels"
        several = "; for several outputs, pass an estimator" * (
            outputs == 1 and array.shape[1:] > (1,)
        )
        raise InputError(f"y must hold {each} for each of the {rows} rows of the data{several}")
    return array if outputs > 1 else array.reshape(-1)


def labels_for(labels: Any, rows: int, *, are_classes: bool) -> Any:
    """As an estimator takes them: class names as they are, or numbers in any number of columns."""
    if not are_classes:
        array = _array(labels)
        read_labels(array, rows, array.shape[1] if array.ndim == 2 else 1)
        return as_floats(array, "y")
    names = read_labels(labels, rows, 1)
    return names if hasattr(labels, "__array__") else np.array(names.tolist())


def read_rows(points: Any, variables: Sequence[str] = ()) -> tuple[tuple[str, ...], Floats, bool]:
    """From an array, a data frame or a sparse matrix; with the variables, and if they are named."""
    names = None
    if table := frame_table(points):
        roles = roles_of(table, "features", variables)
        names, columns = roles.names, [np.asarray(table.columns[j]) for j in roles.coordinates]
        is_plain = all(column.dtype.kind in "biuf" for column in columns)
        points = np.array(columns, None if is_plain else object).T
    if sparse.issparse(points):
        enforce_shape(*points.shape)
        points = points.toarray()
    matrix = _array(points)
    if matrix.ndim != 2 or not matrix.size:
        raise InputError("the data must be a two-dimensional array with rows of equal length")
    limits.ROWS.enforce(len(matrix))
    enforce_shape(*matrix.shape)
    found, _ = match_columns("the data", names, matrix.shape[1], None)
    return found, as_floats(matrix, "data"), bool(names)


def _array(given: Any) -> Any:
    unmasked(given)
    return np.asarray(given) if hasattr(given, "__array__") else np.array(given, dtype=object)


def as_floats(array: Any, name: str) -> Floats:
    if array.dtype.kind in "biuf" and np.isfinite(array).all():
        return np.array(array, dtype=np.float64)
    values = np.empty(array.shape)
    for index, value in np.ndenumerate(array):
        place = f"{name}[{', '.join(map(str, index))}]"
        if value is None or str(value).casefold() in ("nan", "<na>", ""):
            raise InputError(f"{place}: the value is missing")
        is_truth = isinstance(value, bool | np.bool_)
        values[index] = value if is_truth else _cell(str(value), place)
    return values


def _cell(text: str, place: str) -> float:
    if is_decimal(text):
        value = float(text)
    else:
        require_undisguised(text, lambda: place)
        value = to_float(read_cell(text, place))
    if math.isinf(value):
        raise InputError(f"{place}: {text[:40]} is too large for floating point")
    return value


def _read_csv(path: FilePath, variables: Sequence[str], takes_names: bool) -> Data:
    table = read_table(path)
    if not table.lines:
        raise InputError(f"{path} has no row of numbers")
    found, roles = roles_of(table, "examples", variables).matched(None)
    label, *others = roles.labels
    if not found:
        raise InputError(f"{path} has one column, and data needs features and then a label")
    if others:
        raise InputError(f"{path} has several outputs; in Python, give the rows and y apart")
    if roles.copies is not None:
        raise InputError(f"{path} has a column named copies, and data has one row an example")
    enforce_shape(len(table.lines), len(found))
    if not class_names(cells := list(table.cells(label))):
        values = np.array(table.values([*roles.coordinates, label], _cell))
        points, labels = values[:, :-1], values[:, -1]
    elif takes_names:
        points = np.array(table.values(roles.coordinates, _cell))
        labels = np.array(list(map(unguarded, cells)))
    else:
        raise InputError(
            f"{path}: the labels are names of classes; label two classes 0 and 1, or in Python "
            "pass a classifier as the estimator"
        )
    return Data(found, points, labels, lambda i: table.place(i, label), list(found) == roles.names)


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
    if (stated := _STATED_START.search(text)) and stated[1] == "zero":
        rows[0][1].setdefault(0, 0.0)
    variables, points = dense_rows(rows)
    labels = np.array([label for label, _ in rows])
    return Data(
        variables,
        points,
        labels,
        lambda i: f"{path}, line {lines[i]}",
        is_sparse=True,
        may_lack_first=not stated and variables[0] != "x0",
    )
