"""CSV files: the one place where they are read and written."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from starke_symbolic import limits
from starke_symbolic.errors import InputError
from starke_symbolic.formats.files import FilePath, read_text
from starke_symbolic.formats.scalars import is_decimal

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


@dataclass(frozen=True)
class Row:
    line: int
    cells: tuple[str, ...]


@dataclass(frozen=True)
class Table:
    path: str
    header: tuple[str, ...] | None
    """None if the first row holds numbers."""
    rows: tuple[Row, ...]
    """As wide as the header, with no empty cell, and with a point as the decimal mark."""

    @property
    def width(self) -> int:
        return len(self.header or self.rows[0].cells)

    def column(self, name: str) -> int | None:
        """The column with this lower-case name, in any letter case."""
        names = [cell.casefold() for cell in self.header or ()]
        return names.index(name) if name in names else None

    def place(self, row: Row, column: int) -> str:
        name = self.header[column] if self.header else f"field {column + 1}"
        return f"{self.path}, line {row.line}, {name}"


def read_table(path: FilePath) -> Table:
    reader = csv.reader(io.StringIO(read_text(path)))
    rows = []
    try:
        for record in reader:
            if any(cells := tuple(cell.strip() for cell in record)):
                rows.append(Row(reader.line_num, cells))
                limits.ROWS.enforce(len(rows) - 1)
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}") from None
    if not rows:
        raise InputError(f"{path} is empty")
    header = None if all(map(is_decimal, rows[0].cells)) else rows.pop(0).cells
    table = Table(str(path), header, tuple(rows))
    for row in rows:
        if len(row.cells) != table.width:
            raise InputError(f"{path}, line {row.line}: {len(row.cells)} fields, not {table.width}")
        if "" in row.cells:
            raise InputError(f"{table.place(row, row.cells.index(''))}: the value is missing")
    return table


def table_text(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The rows hold numbers. A name that a spreadsheet would run gets an apostrophe."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow("'" * name.startswith(_FORMULA_STARTS) + name for name in header)
    writer.writerows(rows)
    return text.getvalue()
