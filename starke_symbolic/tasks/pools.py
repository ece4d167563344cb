"""A pool of points: a table, a data frame or an array."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from starke_symbolic import limits
from starke_symbolic.algebra.decimals import to_float
from starke_symbolic.algebra.matrices import Rows, Vector
from starke_symbolic.errors import InputError
from starke_symbolic.estimators.fitted import FittedModel
from starke_symbolic.parsing.arrays import read_matrix
from starke_symbolic.parsing.files.columns import match_columns
from starke_symbolic.parsing.files.inputs import InputFile
from starke_symbolic.parsing.files.roles import further_variables, has_role, roles_of
from starke_symbolic.parsing.files.tables import Table
from starke_symbolic.parsing.floats import exact_rows
from starke_symbolic.parsing.frames import table_of
from starke_symbolic.parsing.text.pasted import note
from starke_symbolic.parsing.text.polynomials import read_cell


class Pool:
    """Making one only opens it, since a pipe cannot be read twice, or by a child process."""

    def __init__(self, given: Any) -> None:
        self.given = InputFile.of(given) if isinstance(given, str | os.PathLike) else given
        if not isinstance(given, os.PathLike | Sequence) and not hasattr(given, "__array__"):
            raise InputError(f"a pool is a CSV file or rows of numbers, not {type(given).__name__}")

    def further_variables(self, variables: Sequence[str]) -> list[str] | None:
        """The names of the columns, if they hold these variables and more."""
        table = self._table
        found = further_variables(table, "pool", variables) if table else None
        if table and found:
            added = ", ".join(name for name in found if name not in variables)
            note(f"{table.path}: these columns are taken as variables of the target too: {added}")
        return found

    def rows(self, variables: Sequence[str], model: FittedModel | None = None) -> Rows:
        """The distinct rows, with the coordinates in the order of the variables.

        For a pipeline the rows are raw data, like those it predicts from, and pass its steps.
        """
        if model is None or model.preprocessing is None:
            return tuple(dict.fromkeys(self._rows(variables)))
        raw, steps = self.given, model.preprocessing
        if isinstance(raw, InputFile):
            rows = self._rows(steps.raw_variables(len(variables)))
            raw = np.array([list(map(to_float, row)) for row in rows])
        points = steps.dense_transform(raw)
        if points.shape[1:] != (len(variables),) or not np.isfinite(points).all():
            raise InputError(
                "the pipeline's steps do not turn each row of the pool into "
                f"{len(variables)} numbers"
            )
        limits.POOL_ROWS.enforce(len(points))
        return tuple(dict.fromkeys(exact_rows(model.in_order(points))))

    def _rows(self, variables: Sequence[str]) -> Sequence[Vector]:
        table = self._table
        if table is None:
            rows = read_matrix(self.given, "the pool")
            if not rows:
                raise InputError("the pool must be a two-dimensional array with at least one row")
            match_columns("the pool", None, len(rows[0]), variables)
            return rows
        if not table.lines:
            raise InputError(f"{table.path} has no row of numbers")
        limits.POOL_ROWS.enforce(len(table.lines))
        _, roles = roles_of(table, "pool", variables).matched(variables)
        if labels := ", ".join(map(table.name, roles.labels)):
            note(f"{table.path}: the teacher ignores the labels in {labels}, and chooses its own.")
        left_out = [j for j in range(table.width) if j not in roles.coordinates]
        unused = [
            j for j in left_out if j in (roles.weight, roles.copies) or not has_role(table.name(j))
        ]
        if names := ", ".join(map(table.name, unused)):
            note(f"{table.path}: these columns are no part of a point: {names}")
        return table.values(roles.coordinates, read_cell)

    @cached_property
    def _table(self) -> Table | None:
        return table_of(self.given, None)
