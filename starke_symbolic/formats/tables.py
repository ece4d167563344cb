"""CSV files, as spreadsheets save them: the one place where they are read and written."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from starke_symbolic import limits
from starke_symbolic.errors import InputError
from starke_symbolic.formats.files import FilePath, read_text
from starke_symbolic.formats.number_styles import is_numeric, plain_numbers
from starke_symbolic.model.wording import counted

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")
_SEPARATORS = "\t;|,"
"""The comma is last, because it may also be the decimal mark."""
_ANNOUNCED_SEPARATOR = re.compile(r'"?sep=(.)"?\s*$', re.IGNORECASE | re.MULTILINE)
_QUOTED = re.compile(r'"[^"]*"')
_DISGUISED = re.compile(r"^(?:(\([0-9., ]+\))|[0-9]{1,4}([-/])[0-9]{1,2}\2[0-9]{1,4})$", re.M)
"""An accountant's (2) and a date such as 1/2/2024, which would pass for arithmetic."""
_SAMPLED_CHARACTERS = 1_000_000
_USUAL_NAMES = {"label", "target", "class", "weight"}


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
    text = read_text(path)
    if announced := _ANNOUNCED_SEPARATOR.match(text):
        separator, text = announced[1], text[announced.end(1) :].lstrip('"')
    else:
        separator = _separator(text)
    rows = _without_titles(_rows(text, separator, path))
    if not rows:
        raise InputError(f"{path} is empty")
    table = _rectangle(str(path), _without_margins(rows))
    cells = plain_numbers(
        [row.cells for row in table.rows], separator, lambda i, j: table.place(table.rows[i], j)
    )
    return replace(table, rows=tuple(map(Row, (row.line for row in table.rows), cells)))


def table_text(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The rows hold numbers. A name that a spreadsheet would run gets an apostrophe."""
    text = io.StringIO()
    names = ["'" * name.lstrip(" ").startswith(_FORMULA_STARTS) + name for name in header]
    # Unquoted, a name such as a;=b would be two cells to a spreadsheet that splits at semicolons.
    splits = any(mark in name for name in names for mark in _SEPARATORS)
    csv.writer(
        text, lineterminator="\n", quoting=csv.QUOTE_ALL if splits else csv.QUOTE_MINIMAL
    ).writerow(names)
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _separator(text: str) -> str:
    """The first one that at least half of the last lines hold. Titles come before those."""
    unquoted = _QUOTED.sub("q", text[:_SAMPLED_CHARACTERS])
    lines = [line.strip() for line in unquoted.split("\n") if line.strip()]
    last = lines[len(lines) // 2 :]
    for mark in _SEPARATORS:
        # A tab beside another separator is only padding.
        if mark == "\t" and any(",\t" in line or ";\t" in line for line in last):
            continue
        if 2 * sum(mark in line for line in last) >= max(len(last), 1):
            return mark
    return ","


def _rows(text: str, separator: str, path: FilePath) -> list[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows = []
    try:
        for record in reader:
            if any(cells := tuple(map(str.strip, record))):
                rows.append(Row(reader.line_num, cells))
                limits.ROWS.enforce(len(rows) - 1)
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}") from None
    return rows


def _is_header(row: Row) -> bool:
    """Numbers may name columns too, if they count from 0 as in pandas, or stand beside "label"."""
    numbers = [cell for cell in row.cells if is_numeric(cell)]
    names = {cell.casefold() for cell in row.cells if cell} - set(numbers)
    is_count = len(numbers) > 1 and numbers == [str(i) for i in range(len(numbers))]
    return not numbers or bool(names & _USUAL_NAMES) or (is_count and names == {"y"})


def _filled(row: Row) -> int:
    return len(row.cells) - row.cells.count("")


def _without_titles(rows: list[Row]) -> list[Row]:
    """A title stands above the header, starts with words, and is short or set off by a gap."""
    width = max(Counter(map(_filled, rows[len(rows) // 2 :])).most_common(1), default=(0, 0))[0]
    start = 0
    for index, (row, following) in enumerate(pairwise(rows), 1):
        if is_numeric(next(filter(None, row.cells))):
            break
        if _filled(row) == width and following.line == row.line + 1:
            break
        if _is_header(following) and _filled(following) >= max(width - 1, 1):
            start = index
    return rows[start:]


def _without_margins(rows: list[Row]) -> list[Row]:
    """Drop the columns that are empty throughout, and an unnamed first column of row numbers."""
    width = max(len(row.cells) for row in rows)
    kept = [j for j in range(width) if any(any(row.cells[j : j + 1]) for row in rows)]
    first = [row.cells[0] for row in rows]
    countings = (["", *map(str, range(start, start + len(rows) - 1))] for start in (0, 1))
    if kept[0] == 0 and _is_header(rows[0]) and first in countings:
        kept.pop(0)
    if len(kept) == width:
        return rows
    return [Row(r.line, tuple(r.cells[j] for j in kept if j < len(r.cells))) for r in rows]


def _rectangle(path: str, rows: list[Row]) -> Table:
    header = None
    if _is_header(rows[0]):
        header = tuple(map(_unescaped, rows[0].cells))
        if "" in header:
            place = f"{path}, line {rows[0].line}"
            raise InputError(f"{place}: column {header.index('') + 1} has no name")
    table = Table(path, header, tuple(rows[header is not None :]))
    for row in table.rows:
        if len(row.cells) != table.width:
            raise InputError(
                f"{path}, line {row.line}: {counted(len(row.cells), 'field')}, not {table.width}"
            )
        if "" in row.cells:
            raise InputError(f"{table.place(row, row.cells.index(''))}: the value is missing")
        if disguised := _DISGUISED.search("\n".join(row.cells)):
            column = next(j for j, cell in enumerate(row.cells) if _DISGUISED.search(cell))
            raise InputError(
                f"{table.place(row, column)}: {disguised[0]} may be a "
                f"{'negative number' if disguised[1] else 'date'}; write it as a plain number"
            )
    return table


def _unescaped(name: str) -> str:
    """Undo `table_text`'s apostrophe, and join a name that was wrapped inside its cell."""
    escaped = name.startswith("'") and name[1:].lstrip(" ").startswith(_FORMULA_STARTS)
    return " ".join(name[escaped:].split())
