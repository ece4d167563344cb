"""What each column of a table is: a variable, a label, the weights, the copies or row names.

Every reader of files and data frames asks here. A column with two readings is refused.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

from starke_symbolic.errors import InputError
from starke_symbolic.parsing.files.columns import letters_and_digits, match_columns
from starke_symbolic.parsing.files.number_styles import is_numeric
from starke_symbolic.parsing.files.tables import UNNAMED, Table
from starke_symbolic.parsing.scalars import is_decimal
from starke_symbolic.parsing.text.pasted import note

Holds = Literal["target", "examples", "pool", "features"]
"""Features are examples whose labels are given apart."""

_ROLES = {
    "label": re.compile("labels?|targets?|class(?:es)?"),
    "output": re.compile("label[0-9]+"),
    "weight": re.compile("(?:sample)?weights?"),
    "copies": re.compile("copies"),
    "names": re.compile("(?:row|sample|record)?(?:id|idx|index|names?)|rownumber|level0"),
}
_AN_ID = re.compile(r".+(?:[ _.](?i:id)|[a-z]I[Dd])")
_REMARKS = re.compile("(?i)(?:note|remark|comment|description)s?")
_TOTAL = re.compile(r"(?i).*\b(?:sub)?totals?\b.*|(?:sum|mean|average|median|all|overall)\W*")
_DATE = re.compile(r"[0-9]+([-/.])[0-9]+\1[0-9]+(?:[ T].*)?|[0-9]+-[0-9]+")
_FEWEST_SUMMED = 3
_SETTLE = "rename it, or list the variables with --variables"


@dataclass(frozen=True)
class Roles:
    """Each entry is the number of a column."""

    table: Table
    coordinates: list[int]
    labels: list[int]
    weight: int | None
    copies: int | None

    @property
    def names(self) -> list[str] | None:
        """Those of the coordinates."""
        return [self.table.header[j] for j in self.coordinates] if self.table.header else None

    @property
    def left_out(self) -> tuple[str, ...]:
        """The names of the columns that are neither coordinates nor labels."""
        used = {*self.coordinates, *self.labels}
        return tuple(self.table.name(j) for j in range(self.table.width) if j not in used)

    def matched(self, variables: Sequence[str] | None) -> tuple[tuple[str, ...], "Roles"]:
        """The variables, and these roles with the coordinates in their order."""
        found, order = match_columns(self.table.path, self.names, len(self.coordinates), variables)
        return found, replace(self, coordinates=[self.coordinates[j] for j in order])


def has_role(name: str) -> bool:
    """Whether a column of this name is anything but a variable, unless a variable has the name."""
    return _role(name) != "variable"


def is_reserved(name: str) -> bool:
    """Whether a set's column of this name would not be read as a variable."""
    return has_role(name) and letters_and_digits(name) not in ("weight", "weights")


def roles_of(table: Table, holds: Holds, variables: Sequence[str] | None) -> Roles:
    """A column that one of the variables names is that variable, whatever the name."""
    header = table.header or ()
    own = _own_columns(table, variables or ())
    has_all = bool(variables) and len(own) >= len(variables or ())
    roles = [_role(name) for name in header] or ["variable"] * table.width
    for j in range(table.width):
        if j in own:
            roles[j] = "variable"
        elif roles[j] == "variable" and _is_remarks(table, j, holds):
            roles[j] = "names"
        elif roles[j] == "names":
            _require_row_names(table, j)

    def having(role: str) -> list[int]:
        return [j for j, each in enumerate(roles) if each == role]

    labels, outputs = having("label"), having("output")
    if len(outputs) == 1 and not labels:
        labels, outputs = outputs, []
    for role, columns in (("labels", labels + outputs[:1]), ("copies", having("copies"))):
        if len(columns) > 1 and holds != "pool":
            first, second = (header[j] for j in columns[:2])
            raise InputError(
                f"{table.path}: the {role} may be the column {first} or the column {second}; "
                f"for the one that is a variable, {_SETTLE}"
            )
    labels += sorted(outputs, key=lambda j: int(letters_and_digits(header[j])[len("label") :]))
    copies, weights, coordinates = having("copies"), having("weight"), having("variable")
    if holds == "target":
        _require_target(table, labels + copies, weights)
    elif holds == "pool":
        if weights and not has_all:
            raise _two_readings(table, weights[0], "a coordinate, or weights that a pool ignores")
    else:
        coordinates = sorted(coordinates + weights)
        if holds == "features" and labels + copies:
            raise _two_readings(table, (labels + copies)[0], "a feature, or belong with y")
        if holds == "examples" and not labels:
            labels = [_last_as_label(table, coordinates, weights, own, has_all=has_all)]
            coordinates.pop()
        for j in weights:
            follows_label = bool(labels) and coordinates[0] < labels[0] < j
            if has_all or follows_label or is_reserved(header[j]):
                raise _two_readings(table, j, "a variable, or weights, which examples cannot have")
        weights = []
    _require_no_totals(table, having("names"), coordinates)
    return Roles(table, coordinates, labels, min(weights, default=None), min(copies, default=None))


def further_variables(table: Table, holds: Holds, variables: Sequence[str]) -> list[str] | None:
    """The coordinates' names, spelled as the variables are, if they hold all of those and more."""
    roles = roles_of(table, holds, variables)
    names = roles.names or []
    spellings = {letters_and_digits(name): name for name in variables if name not in names}
    found = [n if n in variables else spellings.get(letters_and_digits(n), n) for n in names]
    if not set(found) > set(variables):
        return None
    for j, name in zip(roles.coordinates, found, strict=True):
        if name not in variables and len(table.lines) > 2 and table.counts_rows(j):
            raise _two_readings(table, j, "a further variable, or number the rows")
        if name not in variables and not roles.labels and _is_like_a_label(table, j):
            raise _two_readings(table, j, "a further variable, or labels")
    return found


def written_variables(table: Table) -> list[str]:
    """The variables that bear a role's name, in a set whose target is not known.

    A saved set ends in `label`, or in `label1`, `label2`, …, and the first releases wrote any name
    before that as it was.
    """
    header = list(table.header or ())
    first_label = "label" if header[-1:] == ["label"] else "label1"
    ends = [j for j, name in enumerate(header) if name == first_label]
    if not ends or any(_role(name) != "output" for name in header[ends[-1] + 1 :]):
        return []
    return [header[j] for j in range(ends[-1]) if _is_written_variable(table, j, ends[-1])]


def _is_written_variable(table: Table, column: int, first_label: int) -> bool:
    name, cells = table.name(column), list(table.cells(column))
    role = _role(name)
    if role in ("variable", "weight") or column in table.marked or UNNAMED.fullmatch(name):
        return False
    if not all(map(_is_value, cells)):
        return False
    if role in ("label", "output") or first_label == 1:
        return True
    if role == "names":
        return not _numbers_rows(table, column)
    are_copies = _may_count(cells, 1)
    if are_copies and column < first_label - 1:
        note(f"{table.path}: the column {name} repeats the rows, and is no variable.")
    return not are_copies


def _is_value(cell: str) -> bool:
    return is_numeric(cell) and not _DATE.fullmatch(cell)


def _may_count(cells: Sequence[str], least: int) -> bool:
    return all(re.fullmatch(r"[0-9]+(?:\.0)?", cell) and float(cell) >= least for cell in cells)


def _numbers_rows(table: Table, column: int) -> bool:
    """Row numbers are whole and distinct, and unlike small coordinates they ascend or pass 9."""
    cells = list(table.cells(column))
    if not _may_count(cells, 0) or len(set(cells)) < len(cells):
        return False
    numbers = list(map(Decimal, cells))
    if len(numbers) > 1 and max(numbers) > (1 if numbers == sorted(numbers) else 9):
        note(f"{table.path}: the column {table.name(column)} numbers the rows, and is no variable.")
        return True
    counts_down = len(numbers) > 1 and numbers == sorted(numbers, reverse=True)
    if column == 0 and numbers and not counts_down:
        raise _two_readings(table, column, "row names, or a variable")
    return False


def _role(name: str) -> str:
    if UNNAMED.fullmatch(name) or _AN_ID.fullmatch(name):
        return "names"
    key = letters_and_digits(name)
    return next((role for role, names in _ROLES.items() if names.fullmatch(key)), "variable")


def _own_columns(table: Table, variables: Sequence[str]) -> set[int]:
    """Those that a variable names, the first if several do; and those that the file marks."""
    own: set[int] = set()
    unfound = list(variables)
    for spelling in (str, letters_and_digits):
        places: dict[str, int] = {}
        for j, name in enumerate(table.header or ()):
            if j not in own:
                places.setdefault(spelling(name), j)
        own |= {places[key] for key in map(spelling, unfound) if key in places}
        unfound = [name for name in unfound if spelling(name) not in places]
    return own | table.marked


def _two_readings(table: Table, column: int, readings: str) -> InputError:
    return InputError(
        f"{table.path}: the column {table.name(column)} may be {readings}; delete it, {_SETTLE}"
    )


def _is_remarks(table: Table, column: int, holds: Holds) -> bool:
    """Outside a pool, other words may be a feature that needs numbers, or formulas."""
    if holds != "pool" and not _REMARKS.fullmatch(table.name(column)):
        return False
    return any(table.cells(column)) and not any(map(is_numeric, table.cells(column)))


def _require_row_names(table: Table, column: int) -> None:
    """They are words, dates or whole numbers, and differ unless the header says what they are."""
    numbers = [cell for cell in table.cells(column) if re.fullmatch(r"[-+−]?[0-9.,/e+-]+", cell)]
    is_measured = not _may_count(list(filter(_is_value, numbers)), 0)
    name = table.name(column)
    if not UNNAMED.fullmatch(name):
        if is_measured:
            raise _two_readings(table, column, "row names, or a variable")
        return
    is_first = all(map(UNNAMED.fullmatch, (table.header or ())[:column]))
    is_index = is_first or name.startswith("Unnamed: 0")
    if is_measured or not is_index or len(set(numbers)) < len(numbers):
        raise InputError(
            f"{table.path}: column {column + 1} has no name, and may be a variable or row names; "
            "name it, or if it is pandas' index, save the file with index=False"
        )


def _require_target(table: Table, of_examples: list[int], weights: list[int]) -> None:
    if of_examples:
        raise InputError(
            f"{table.path} has a column {table.name(of_examples[0])}, so it holds examples and not "
            "a target's points; `check` and `approximate` take examples"
        )
    if len(weights) > 1:
        raise InputError(f"{table.path} has more than one column of weights")


def _last_as_label(
    table: Table, columns: list[int], weights: list[int], own: set[int], *, has_all: bool
) -> int:
    """For examples whose header does not say which column is the label."""
    if not columns or (has_all and columns[-1] in own):
        raise InputError(f"{table.path} has no column of labels; name it label")
    if columns[-1] in weights:
        raise InputError(
            f"the last column of {table.path} is named {table.name(columns[-1])}: if these are "
            "points and weights, give the file as the target; if it is the label, name it label"
        )
    *others, last = columns
    for j in others:
        is_first_output = (table.name(j), table.name(last)[:1]) == ("y1", "y")
        is_likelier = _is_like_a_label(table, j) and not _is_like_a_label(table, last)
        if j not in own and (is_likelier or is_first_output):
            raise InputError(
                f"{table.path}: the label may be the column {table.name(j)}, or the last; "
                "name it label, or several label1, label2, …"
            )
    return last


def _is_like_a_label(table: Table, column: int) -> bool:
    """After x, y is a coordinate."""
    name = table.name(column).casefold()
    if name == "y":
        return "x" not in (table.name(j).casefold() for j in range(column))
    return name in ("outcome", "response", "output")


def _require_no_totals(table: Table, names: list[int], coordinates: list[int]) -> None:
    """A row of totals is known by its name, or by being the last and adding up."""
    for cells in (table.index, *(list(table.cells(j)) for j in names)):
        rows = [i for i, cell in enumerate(cells) if _TOTAL.fullmatch(cell)]
        if cells and not is_numeric(cells[-1]) and _ends_in_sums(table, coordinates, cells[-1]):
            rows.append(len(cells) - 1)
        if rows:
            raise InputError(
                f"{table.path}, line {table.lines[rows[0]]}: the row {cells[rows[0]][:40]!r} may "
                "sum up the others; delete it, or if it is a point, delete the rows' names"
            )


def _ends_in_sums(table: Table, columns: list[int], name: str) -> bool:
    """A point with a name of its own may well be the sum of two others."""
    most_terms = 0
    for j in columns:
        cells = [cell.replace(",", ".") for cell in table.cells(j)]
        if not all(map(is_decimal, cells)):
            return False
        *terms, last = map(float, cells)
        if not math.isclose(sum(terms), last):
            return False
        most_terms = max(most_terms, len(terms) - terms.count(0))
    return most_terms >= (_FEWEST_SUMMED if name else 1)
