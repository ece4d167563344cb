"""A table of cells, from a file or a data frame; and the text that one is written as."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from starke_symbolic import limits
from starke_symbolic.effort import report
from starke_symbolic.errors import InputError
from starke_symbolic.parsing.files.number_styles import (
    is_numeric,
    plain_numbers,
    require_undisguised,
)
from starke_symbolic.parsing.scalars import is_decimal

Value = TypeVar("Value")

SEPARATORS = "\t;|,"
"""The comma is last, because it may also be the decimal mark."""
UNNAMED = re.compile(r"#?|Unnamed: [0-9.]+")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'", "#")
"""What starts a formula, the apostrophe that guards one, and what starts a comment."""
_NO_NAME = re.compile(r"|nan|NaN|NA|<NA>|None|-?inf|E|pi|.*(?:[*^]|\w\().*")
"""A missing value, a constant or a formula."""
_OTHER_COLUMNS = 4
"""Row numbers, twice if pandas has saved the file again; the label; and the copies."""


@dataclass(frozen=True)
class Table:
    path: str
    header: tuple[str, ...] | None
    """None if the first row holds numbers."""
    columns: Sequence[Iterable[object]]
    lines: Sequence[int]
    """The line of each row."""
    separator: str = ","
    marked: frozenset[int] = frozenset()
    """The columns whose names had an apostrophe, which says that they are variables."""
    index: Sequence[str] = ()
    """A data frame's names for its rows, if they are not numbers."""

    @property
    def width(self) -> int:
        return len(self.columns)

    def name(self, column: int) -> str:
        return self.header[column] if self.header else f"field {column + 1}"

    def place(self, row: int, column: int) -> str:
        return f"{self.path}, line {self.lines[row]}, {self.name(column)}"

    def cells(self, column: int) -> Iterator[str]:
        return map(str, self.columns[column])

    def counts_rows(self, column: int) -> bool:
        cells = list(self.cells(column))
        return is_count(cells) or is_count(["0", *cells])

    def values(
        self, columns: Sequence[int], read: Callable[[str, str], Value]
    ) -> list[tuple[Value, ...]]:
        """Each row's numbers in these columns. `read` takes a cell, and its place for a message.

        A repeated cell becomes one number, so that repeated rows are seen to be equal.
        """
        rows = list(zip(*map(self.cells, columns), strict=True)) or [()] * len(self.lines)
        plain = plain_numbers(rows, self.separator, lambda i, j: self.place(i, columns[j]))
        known: dict[str, Value] = {}
        for i, row in enumerate(plain):
            if i % 100 == 0:
                report("reading numbers")
            for j, cell in zip(columns, row, strict=True):
                if not cell:
                    raise InputError(f"{self.place(i, j)}: the value is missing")
                if cell not in known:
                    require_undisguised(cell, partial(self.place, i, j))
                    known[cell] = read(cell, self.place(i, j))
        return [tuple(map(known.__getitem__, row)) for row in plain]


def is_count(cells: Sequence[str]) -> bool:
    return all(cell == str(i) for i, cell in enumerate(cells))


def enforce_width(columns: int) -> None:
    """Refuse a table that has too many variables, whichever of its columns those are."""
    if columns > limits.VARIABLES.most + _OTHER_COLUMNS:
        limits.VARIABLES.enforce(columns)


def table_text(
    header: Sequence[str], rows: Iterable[Sequence[str]], marked: Collection[int] = ()
) -> str:
    """The rows hold numbers, or `class_cells`."""
    text = io.StringIO()
    names = [f"'{name}" if j in marked else _guarded(name) for j, name in enumerate(header)]
    plain = csv.writer(text, lineterminator="\n")
    # Unquoted, a name such as a;=b would be two cells to a spreadsheet that splits at semicolons.
    quoted = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL)
    splits = re.compile(f"[{SEPARATORS}]").search
    for row in (names, *rows):
        (quoted if splits("".join(row)) else plain).writerow(row)
    return text.getvalue()


def class_cells(classes: Sequence[object]) -> list[str]:
    """Unless all are numbers, each is written so that it is read as a name."""
    names = list(map(str, classes))
    if all(map(is_decimal, names)):
        return names
    return [_guarded(name) if is_word(name) else f"'{name}" for name in names]


def is_word(cell: str) -> bool:
    """Whether it can be a class's name."""
    return cell.startswith("'") or not (is_numeric(cell) or _NO_NAME.fullmatch(cell))


def unguarded(name: str) -> str:
    """Without the apostrophe that guards it. One that is wrapped inside its cell is joined."""
    is_quoted = name.endswith("'") and not name[1:].lstrip(" ").startswith(_FORMULA_STARTS)
    return " ".join((name if is_quoted else name.removeprefix("'")).split())


def _guarded(name: str) -> str:
    """A name that a spreadsheet would run gets an apostrophe."""
    return f"'{name}" if name.lstrip(" ").startswith(_FORMULA_STARTS) else name
