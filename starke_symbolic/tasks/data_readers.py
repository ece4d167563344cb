"""Reading labelled data from a CSV file, LIBSVM text, or arrays."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from starke_symbolic import limits
from starke_symbolic.algebra.decimals import to_float
from starke_symbolic.errors import InputError
from starke_symbolic.estimators.fitted import Floats, enforce_shape
from starke_symbolic.estimators.libsvm_models import dense_rows, read_row
from starke_symbolic.parsing.files.columns import match_columns
from starke_symbolic.parsing.files.inputs import InputFile, as_file
from starke_symbolic.parsing.files.number_styles import is_numeric, require_undisguised
from starke_symbolic.parsing.files.tables import read_table
from starke_symbolic.parsing.files.whole import FilePath
from starke_symbolic.parsing.frames import named_columns
from starke_symbolic.parsing.scalars import is_decimal
from starke_symbolic.parsing.text.polynomials import read_rational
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


def read_data_file(path: FilePath) -> Data:
    file = InputFile.of(path)
    return _read_libsvm(file.text, file) if file.kind == "LIBSVM data" else _read_csv(file)


def read_arrays(points: Any, labels: Any, classes: Sequence[Any] = (), outputs: int = 1) -> Data:
    """Labels among two classes become −1 and 1, and among more their numbers."""
    variables, matrix, has_names = read_rows(points)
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


def read_rows(points: Any) -> tuple[tuple[str, ...], Floats, bool]:
    """From an array, a data frame or a sparse matrix; with the variables, and if they are named."""
    if columns := named_columns(points):
        is_plain = all(column.dtype.kind in "biuf" for column in columns.values())
        points = np.array(list(columns.values()), None if is_plain else object).T
    if sparse.issparse(points):
        enforce_shape(*points.shape)
        points = points.toarray()
    matrix = _array(points)
    if matrix.ndim != 2 or not matrix.size:
        raise InputError("the data must be a two-dimensional array with rows of equal length")
    limits.ROWS.enforce(len(matrix))
    enforce_shape(*matrix.shape)
    variables, _ = match_columns("the data", list(columns or ()), matrix.shape[1], None)
    return variables, as_floats(matrix, "data"), bool(columns)


def _array(given: Any) -> Any:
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
        values[index] = value if is_truth else _cell(str(value), partial(str, place))
    return values


def _cell(text: str, place: Callable[[], str]) -> float:
    if is_decimal(text):
        value = float(text)
    elif is_numeric(text):
        require_undisguised(text, place)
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
    features, label, copies = table.example_columns(None)
    if table.header and table.header[label].casefold() in ("weight", "weights"):
        raise InputError(
            f"the last column of {path} is named {table.header[label]}: if these are points and "
            "weights, give the file as the target (--target); if it is the label, rename it"
        )
    if copies is not None:
        raise InputError(f"{path} has a column named copies, and data has one row an example")
    enforce_shape(len(table.rows), table.width - 1)
    values = np.array(
        [
            [_cell(cell, partial(table.place, row, j)) for j, cell in enumerate(row.cells)]
            for row in table.rows
        ]
    )
    variables, _ = table.matched(features, None)
    return Data(
        variables,
        values[:, features],
        values[:, label],
        lambda i: table.place(table.rows[i], label),
        has_names=set(variables) <= set(table.header or ()),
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
