"""Targets given as points and weights: a CSV file, or arrays."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from flint import fmpq

from starke_symbolic import limits
from starke_symbolic.algebra.matrices import Rows, Vector
from starke_symbolic.errors import InputError
from starke_symbolic.formats.files import FilePath
from starke_symbolic.formats.names import numbered
from starke_symbolic.formats.polynomials import read_rational
from starke_symbolic.formats.tables import read_table
from starke_symbolic.model.targets import Expansion


def read_points_file(path: FilePath, variables: Sequence[str] | None) -> Expansion:
    table = read_table(path)
    if not table.rows:
        raise InputError(f"{path} has no row of numbers")
    weight = table.column("weight")
    columns = [j for j in range(table.width) if j != weight]
    found = tuple(table.header[j] for j in columns) if table.header else numbered(len(columns))
    if variables is not None and set(variables) == set(found):
        columns = [columns[found.index(name)] for name in variables]
    values = [
        [read_rational(cell, table.place(row, j)) for j, cell in enumerate(row.cells)]
        for row in table.rows
    ]
    return Expansion(
        found if variables is None else tuple(variables),
        tuple(tuple(row[j] for j in columns) for row in values),
        tuple(fmpq(1) if weight is None else row[weight] for row in values),
    )


def read_points(points: Any, weights: Any, variables: Sequence[str] | None) -> Expansion:
    rows = read_matrix(points, "points")
    return Expansion(
        numbered(len(rows[0])) if variables is None else tuple(variables),
        rows,
        (fmpq(1),) * len(rows) if weights is None else read_vector(weights, "weights"),
    )


def read_matrix(given: Any, what: str) -> Rows:
    array = _array(given)
    if array.ndim != 2 or not len(array):
        raise InputError(f"{what} must be a two-dimensional array with rows of equal length")
    limits.ROWS.enforce(len(array))
    return tuple(read_vector(row, f"{what}[{i}]") for i, row in enumerate(array))


def read_vector(given: Any, what: str) -> Vector:
    array = _array(given)
    if array.ndim != 1:
        raise InputError(f"{what} must be a one-dimensional array")
    return tuple(read_rational(value, f"{what}[{i}]") for i, value in enumerate(array))


def _array(given: Any) -> Any:
    """Lists become object arrays, so that numpy rounds no long integer or fraction."""
    return given if isinstance(given, np.ndarray) else np.array(given, dtype=object)
