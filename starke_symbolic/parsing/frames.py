"""Data frames. One whose columns have names means what the CSV file of it does."""

import os
from typing import Any

import numpy as np

from starke_symbolic import limits
from starke_symbolic.errors import InputError
from starke_symbolic.parsing.arrays import unmasked
from starke_symbolic.parsing.files.csv_files import read_table
from starke_symbolic.parsing.files.tables import Table, enforce_width


def frame_table(frame: Any, added: str = "", values: Any = None) -> Table | None:
    """The frame, and after it the values, if any, as one more column; None if it has no names."""
    names = list(getattr(frame, "columns", ()))
    if not any(isinstance(name, str) for name in names):
        return None
    header = list(map(str, names))
    if len(set(header)) < len(header):
        raise InputError("the data frame has two columns with the same name")
    limits.ROWS.enforce(len(frame))
    enforce_width(len(names))
    # A column at a time, so that each keeps its own type of number.
    columns: list[Any] = [np.asarray(frame[name]) for name in names]
    if values is not None:
        if np.shape(unmasked(values)) != (len(frame),):
            raise InputError(f"each of the data frame's {len(frame)} rows needs one {added}")
        header.append(added)
        columns.append(list(values))
    index = np.asarray(getattr(frame, "index", ()))
    words = list(map(str, index)) if index.dtype == object else []
    return Table("the data frame", tuple(header), columns, range(1, len(frame) + 1), index=words)


def table_of(given: Any, labels: Any) -> Table | None:
    """The table in a file or in a data frame; None for anything else."""
    if isinstance(given, Table):
        return given
    if not isinstance(given, str | os.PathLike):
        return frame_table(given, "label", labels)
    if labels is not None:
        raise InputError("a file of examples holds its own labels, so leave out y")
    return read_table(given)
