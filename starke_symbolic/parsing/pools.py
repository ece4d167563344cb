"""A pool of points: a table, a data frame or an array."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from starke_symbolic import limits
from starke_symbolic.algebra.matrices import Rows
from starke_symbolic.errors import InputError
from starke_symbolic.parsing.files.columns import match_columns
from starke_symbolic.parsing.files.inputs import InputFile
from starke_symbolic.parsing.files.roles import further_variables, has_role, roles_of
from starke_symbolic.parsing.files.tables import Table
from starke_symbolic.parsing.frames import table_of
from starke_symbolic.parsing.points import read_cell, read_matrix
from starke_symbolic.parsing.text.pasted import note


class Pool:
    """Making one only opens it, since a pipe cannot be read twice, or by a child process."""

    def __init__(self, given: Any) -> None:
        self.given = InputFile.of(given) if isinstance(given, str | os.PathLike) else given
        if not isinstance(given, os.PathLike | Sequence) and not hasattr(given, "__array__"):
            raise InputError(f"a pool is a CSV file or rows of numbers, not {type(given).__name__}")

    def further_variables(self, variables: Sequence[str]) -> list[str] | None:
        """The names of the columns, if they hold these variables and more."""
        if not (table := self._table):
            return None
        if found := further_variables(table, "pool", variables):
            added = ", ".join(name for name in found if name not in variables)
            note(f"{table.path}: these columns are taken as variables of the target too: {added}")
        return found

    def rows(self, variables: Sequence[str]) -> Rows:
        """The distinct rows, with the coordinates in the order of the variables."""
        if not (table := self._table):
            rows = read_matrix(self.given, "the pool")
            match_columns("the pool", None, len(rows[0]), variables)
            return tuple(dict.fromkeys(rows))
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
        return tuple(dict.fromkeys(table.values(roles.coordinates, read_cell)))

    @cached_property
    def _table(self) -> Table | None:
        return table_of(self.given, None)
