"""CSV files, as spreadsheets, numpy, pandas and R save them: their separator, header and rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from starke_symbolic import limits
from starke_symbolic.errors import InputError
from starke_symbolic.learners.wording import counted
from starke_symbolic.parsing.files.inputs import JSON_START, InputFile
from starke_symbolic.parsing.files.number_styles import is_grouped, is_numeric
from starke_symbolic.parsing.files.roles import has_role
from starke_symbolic.parsing.files.tables import (
    SEPARATORS,
    UNNAMED,
    Table,
    enforce_width,
    is_count,
    unguarded,
)
from starke_symbolic.parsing.files.whole import FilePath

_ANNOUNCED_SEPARATOR = re.compile(r'"?sep=(.)"?\s*$', re.IGNORECASE | re.MULTILINE)
_QUOTED = re.compile(r'"[^"]*"')
_COMMENT = re.compile(r"^#(?: .*)?$", re.MULTILINE)
"""As numpy writes a header or a footer. A spreadsheet's #N/A has no space, and is no comment."""
_FIRST_COMMENTS = re.compile(r"(?:\n|(?:% |//|#(?![A-Z/0]+[!?,;\t|]|[0-9,;\t|])).*)*")
"""Above the table, a comment needs no space, and may be MATLAB's or C's."""
_QUOTED_NAME = re.compile(r'"[^",]*"[^"]\s*[^"\s]')
"""R quotes a row's name, and not the number after it."""
_SYMBOL = re.compile(r"[^\W\d]|\S*[^\W\d]\S*[_\d]\S*")
"""A name that is no word of a sentence, such as x, x12 or petal_length."""
_LINE_WITH_A_DIGIT = re.compile(r"^[^\n0-9]*[0-9]", re.MULTILINE)
_SAMPLED_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class Row:
    line: int
    cells: tuple[str, ...]


def read_table(path: FilePath) -> Table:
    file = InputFile.of(path)
    kind = "JSON" if JSON_START.match(file.text) else file.kind
    if kind not in ("table", "polynomial"):
        raise InputError(f"{file} holds {kind}, and a table is needed here; save it as CSV")
    comments = _FIRST_COMMENTS.match(file.text)
    start = comments.end() if comments else 0
    text = "\n" * file.text.count("\n", 0, start) + _COMMENT.sub("", file.text[start:])
    if text.count("\n") > limits.ROWS.most:
        limits.ROWS.enforce(len(_LINE_WITH_A_DIGIT.findall(text)) - 1)
    if announced := _ANNOUNCED_SEPARATOR.match(text):
        separator, text = announced[1], text[announced.end(1) :].lstrip('"')
    else:
        separator = _separator(text, file)
    rows = _without_titles(_rows(text, separator, file))
    if not rows:
        raise InputError(f"{file} is empty")
    if _lacks_first_name(rows, text):
        rows[0] = Row(rows[0].line, ("", *rows[0].cells))
    elif rows[0].cells[0].isdigit() and _QUOTED_NAME.match(text.lstrip()):
        # R's row names with no header, given the one that pandas would write.
        rows.insert(0, Row(0, ("", *map(str, range(len(rows[0].cells) - 1)))))
    rows = _without_empty_columns(rows)
    if _is_header(rows[0]):
        return _rectangle(str(file), rows[0], rows[1:], separator)
    return _rectangle(str(file), _commented_header(file, rows[0], separator), rows, separator)


def _separator(text: str, path: FilePath) -> str:
    """The first one that at least half of the last lines hold. Titles come before those."""
    unquoted = _QUOTED.sub("q", text[:_SAMPLED_CHARACTERS])
    lines = [line.strip() for line in unquoted.split("\n") if line.strip()]
    last = lines[len(lines) // 2 :]
    for mark in SEPARATORS:
        # A tab beside another separator is only padding.
        if mark == "\t" and any(",\t" in line or ";\t" in line for line in last):
            continue
        if 2 * sum(mark in line for line in last) >= max(len(last), 1):
            return mark
    spaced = [line for line in last if _is_spaced(line)]
    if 2 * len(spaced) < max(len(last), 1):
        return ","
    numbers = [line for line in lines if is_numeric(line) and " " in line]
    if all(map(is_grouped, spaced + numbers)):
        if " " not in lines[0] and not is_numeric(lines[0]):
            return ","
        raise InputError(
            f"{path}: {spaced[0]} can be one number or several; put commas between the columns, "
            "or take the spaces out of the numbers"
        )
    return " "


def _is_spaced(line: str) -> bool:
    """Whether spaces part it into columns, as they do not part 1 + sqrt(2)."""
    words = line.split()
    return len(words) > 1 and any(map(is_numeric, words)) and not set(words) & set("+-−*/^")


def _rows(text: str, separator: str, path: FilePath) -> list[Row]:
    lines = map(str.rstrip, io.StringIO(text)) if separator == " " else io.StringIO(text)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows = []
    try:
        for record in reader:
            cells = tuple(map(str.strip, record))
            if any(cells):
                rows.append(Row(reader.line_num, cells))
                enforce_width(_filled(rows[-1]))
                limits.ROWS.enforce(len(rows) - 1)
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}") from None
    return rows


def _lacks_first_name(rows: list[Row], text: str) -> bool:
    """R writes no name above the row names, which it quotes or counts. pandas writes a space."""
    header, *body = rows
    width = len(header.cells) + 1
    if not body or not _is_header(header) or any(len(row.cells) != width for row in body):
        return False
    names, lines = [row.cells[0] for row in body], text.split("\n", body[0].line)
    is_indented = lines[header.line - 1].startswith(" ") and lines[body[0].line - 1][0] != " "
    # Beside one column, 1,5 above 2,5 may be two decimals.
    is_counted = width > 2 and len(body) > 1 and (is_count(names) or is_count(["0", *names]))
    is_quoted = bool(_QUOTED_NAME.match(lines[body[0].line - 1]))
    return is_indented or is_counted or is_quoted or not any(map(is_numeric, names))


def _commented_header(file: InputFile, first: Row, separator: str) -> Row | None:
    """The comment above the first row that names its columns, if there is one.

    It is a header if the file's separator parts it into names. If those may be a sentence, or
    another separator does so, it is refused.
    """
    width, doubt = len(first.cells), ""
    lines = list(enumerate(file.text.split("\n", first.line)[: first.line - 1], 1))
    for number, line in reversed(lines):
        if not line.startswith(("#", "% ", "//")):
            continue
        mark = next((mark for mark in separator.strip() + SEPARATORS if mark in line), None)
        row = Row(number, tuple(name.strip(' "') for name in line.lstrip("#%/").split(mark)))
        others = [name for name in row.cells if not has_role(name)]
        are_symbols = bool(others) and all(map(_SYMBOL.fullmatch, others))
        has_roles = are_symbols and len(others) < len(row.cells)
        if not (has_roles or (len(row.cells) == width and _is_header(row))):
            continue
        is_wordy = any(" " in name for name in row.cells) or any(map(has_role, row.cells[:-1]))
        is_prose = mark is None or (f"{mark} " in line and is_wordy)
        is_own = (mark or " ") == separator or width == 1
        if is_own and (are_symbols or not is_prose):
            return row
        if not doubt and (is_own or are_symbols or not is_prose):
            doubt = f"{file}, line {number}: {line[:60]!r} may be a comment or the header"
    if doubt:
        raise InputError(
            f"{doubt}; delete it, or write the header without # and with the rows' separator"
        )
    return None


def _is_header(row: Row) -> bool:
    """Numbers may name columns too, if they count from 0 as in pandas, or stand beside "label"."""
    numbers = [cell for cell in row.cells if is_numeric(cell)]
    names = {cell.casefold() for cell in row.cells if cell} - set(numbers)
    if not numbers or any(has_role(name) and name.isalpha() for name in names):
        return True
    is_indexed = bool(UNNAMED.fullmatch(row.cells[0]))
    return is_count(numbers) and (is_indexed or (len(numbers) > 1 and names == {"y"}))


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


def _without_empty_columns(rows: list[Row]) -> list[Row]:
    width = max(len(row.cells) for row in rows)
    empty = {j for j in range(width) if not any(any(row.cells[j : j + 1]) for row in rows)}
    if not empty:
        return rows
    return [Row(r.line, tuple(c for j, c in enumerate(r.cells) if j not in empty)) for r in rows]


def _rectangle(path: str, header: Row | None, rows: list[Row], separator: str) -> Table:
    first = header or rows[0]
    width = len(first.cells)
    if not header and width > 1 and is_count(first.cells) and _has_float_column(rows[1:]):
        raise InputError(
            f"{path}, line {first.line}: this may be a row of numbers, or pandas' names for the "
            "columns; give the file a header of words"
        )
    for row in rows:
        if len(row.cells) != width:
            is_unnamed = header and row is rows[0] and len(row.cells) == width + 1
            hint = "; if the first is a row's name, start the header with id" if is_unnamed else ""
            raise InputError(
                f"{path}, line {row.line}: {counted(len(row.cells), 'field')}, not {width}{hint}"
            )
    typed = [name.removeprefix("#") for name in header.cells] if header else []
    names = tuple(map(unguarded, typed))
    columns = list(zip(*(row.cells for row in rows), strict=True)) or [()] * width
    marked = frozenset(j for j, name in enumerate(names) if typed[j] == f"'{name}")
    return Table(path, names or None, columns, [row.line for row in rows], separator, marked)


def _has_float_column(rows: Sequence[Row]) -> bool:
    """pandas would write a 0 in such a column as 0.0, so a bare 0 above it is likely its name."""
    columns = zip(*(row.cells for row in rows), strict=False)
    return len(rows) > 1 and any(all("." in c or "e" in c for c in column) for column in columns)
