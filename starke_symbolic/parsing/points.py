"""Targets given as points and weights: a table, or arrays."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from flint import fmpq

from starke_symbolic import limits
from starke_symbolic.algebra.matrices import Rows, Vector
from starke_symbolic.errors import InputError
from starke_symbolic.learners.targets import Expansion
from starke_symbolic.parsing.files.columns import match_columns
from starke_symbolic.parsing.files.number_styles import is_numeric
from starke_symbolic.parsing.files.roles import read_terms
from starke_symbolic.parsing.files.tables import Table
from starke_symbolic.parsing.floats import exact_rows
from starke_symbolic.parsing.scalars import is_decimal
from starke_symbolic.parsing.text.names import numbered
from starke_symbolic.parsing.text.polynomials import read_rational


def read_points_table(table: Table, variables: Sequence[str] | None) -> Expansion:
    found, terms = read_terms(table, variables, read_cell)
    return Expansion(found, tuple(x for _, x in terms), tuple(weight for weight, _ in terms))


def read_cell(cell: str, place: str) -> fmpq:
    if is_decimal(cell) or is_numeric(cell):
        return read_rational(cell, place)
    raise InputError(f"{place}: {cell[:40]!r} is not a number")


def in_order(target: Expansion, variables: Sequence[str] | None) -> Expansion:
    """The target, with its coordinates matched to the variables."""
    found, order = match_columns("the target", target.variables, len(target.variables), variables)
    points = tuple(tuple(point[j] for j in order) for point in target.points)
    return Expansion(found, points, target.weights, target.bias)


def read_points(points: Any, weights: Any, variables: Sequence[str] | None) -> Expansion:
    rows = read_matrix(points, "points")
    return Expansion(
        numbered(len(rows[0])) if variables is None else tuple(variables),
        rows,
        (fmpq(1),) * len(rows) if weights is None else read_vector(weights, "weights"),
    )


def read_matrix(given: Any, what: str) -> Rows:
    array = as_array(given)
    if array.ndim != 2 or not len(array):
        raise InputError(f"{what} must be a two-dimensional array with rows of equal length")
    limits.ROWS.enforce(len(array))
    limits.VARIABLES.enforce(array.shape[1])
    if array.dtype == np.float64 and np.isfinite(array).all():
        return exact_rows(array)
    return tuple(read_vector(row, f"{what}[{i}]") for i, row in enumerate(array))


def read_vector(given: Any, what: str) -> Vector:
    array = as_array(given)
    if array.ndim != 1:
        raise InputError(f"{what} must be a one-dimensional array")
    return tuple(read_rational(value, f"{what}[{i}]") for i, value in enumerate(array))


def as_array(given: Any) -> Any:
    """Lists become object arrays, so that numpy rounds no long integer or fraction."""
    if isinstance(unmasked(given), np.ndarray) or getattr(given, "ndim", None) == 1:
        return np.asarray(given)
    try:
        return np.array(given, dtype=object)
    except ValueError:
        # Arrays of unlike shapes, which every caller refuses by the count of dimensions.
        return np.array(None)


def unmasked(given: Any) -> Any:
    """numpy would drop a mask, and read the numbers beneath it."""
    rows = given if isinstance(given, list | tuple) else [given]
    if any(isinstance(row, np.ma.MaskedArray) and np.ma.is_masked(row) for row in rows):
        raise InputError("the array has masked entries; fill them in, or leave out their rows")
    return given


def read_weights(given: Any, what: str, length: int | None = None) -> Vector:
    """A perceptron's weights."""
    if isinstance(given, str):
        bare = given.strip()
        bare = bare[1:-1] if "," in bare and bare[0] + bare[-1] in ("()", "[]") else bare
        given = [entry.strip() for entry in bare.split(",")]
    vector = read_vector(given, what)
    limits.VARIABLES.enforce(len(vector))
    if not vector:
        raise InputError(f"{what} has no entries")
    if length not in (None, len(vector)):
        raise InputError(f"{what} has length {len(vector)}, and must have length {length}")
    return vector
