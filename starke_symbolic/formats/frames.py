"""Data frames. One whose columns have names means what the CSV file of it does."""

import os
from typing import Any

import numpy as np

from starke_symbolic import limits
from starke_symbolic.errors import InputError
from starke_symbolic.formats.tables import Row, Table, read_table


def column_names(given: Any) -> tuple[str, ...] | None:
    """None for anything but a data frame whose columns have names."""
    names = list(getattr(given, "columns", ()))
    return tuple(names) if names and all(isinstance(name, str) for name in names) else None


def frame_table(frame: Any, added: str, values: Any) -> Table | None:
    """The frame, and after it the values, if any, as one more column; None if it is no frame."""
    if (names := column_names(frame)) is None:
        return None
    if len(set(names)) < len(names):
        raise InputError("the data frame has two columns with the same name")
    limits.ROWS.enforce(len(frame))
    # A column at a time, so that each keeps its own type of number.
    header, columns = list(names), [list(np.asarray(frame[name])) for name in names]
    if values is not None:
        if np.shape(values) != (len(frame),):
            raise InputError(f"each of the data frame's {len(frame)} rows needs one {added}")
        header.append(added)
        columns.append(list(values))
    rows = (Row(i, tuple(map(str, cells))) for i, cells in enumerate(zip(*columns, strict=True), 1))
    return Table("the data frame", tuple(header), tuple(rows))


def table_of(given: Any, labels: Any) -> Table | None:
    """The table in a file or in a data frame; None for anything else."""
    if not isinstance(given, str | os.PathLike):
        return frame_table(given, "label", labels)
    if labels is not None:
        raise InputError("a file of examples holds its own labels, so leave out y")
    return read_table(given)
