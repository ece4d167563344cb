"""Numbers as spreadsheets spell them: a decimal comma, grouped digits, a typographic minus.

A file has one decimal mark. Where its cells do not show which, it is refused.
"""

import re
from collections.abc import Callable, Sequence

from starke_symbolic.errors import InputError
from starke_symbolic.parsing.scalars import is_decimal

TextRows = Sequence[tuple[str, ...]]

_GAPS = " '’\u00a0\u202f\u2009"
_NUMBER_WORDS = re.compile(r"(?<=[0-9.,])[eE](?=[-+−]?[0-9])|(?:sqrt|cbrt|exp|log)(?=\()")
_LETTER = re.compile(r"[^\W\d_]")
_DIGIT = re.compile("[0-9]")
_STYLED = re.compile(f"[,−{_GAPS}]")
_ONLY_DIGITS_AND_MARKS = re.compile(f"[-+]?[0-9.,{_GAPS}]+(?:[eE][-+]?[0-9]+)?")
_UNSIGNED = r"[0-9]+(?:[.,][0-9]*)?"
_DISGUISES = {
    "a negative number": r"\([0-9., ]+\)",
    "a spreadsheet's error": r"#.*",
    "a date": r"[0-9]{1,4}(?P<mark>[-/.])[0-9]{1,2}(?P=mark)[0-9]{1,4}|[0-9]+/0[0-9]|0[0-9]/[0-9]+",
    "a date or a range": f"[-−]?{_UNSIGNED}(?: *[-−–] *{_UNSIGNED})+",
    "several numbers": r"[-+−]?[0-9.,/]+(?:[eE][-+]?[0-9]+)?(?: +[-+−]?[0-9.][-+0-9.,/eE]*)+",
}
_DISGUISED = re.compile("|".join(f"(?P<_{i}>{p})" for i, p in enumerate(_DISGUISES.values())))


def _style(mark: str, grouping: str) -> re.Pattern[str]:
    whole = f"[1-9][0-9]{{0,2}}(?:[{grouping}{_GAPS}][0-9]{{3}})+|[0-9]*"
    return re.compile(f"([-+]?)({whole})(?:[{mark}]([0-9]*))?([eE][-+]?[0-9]+)?")


_STYLES = {"point": _style(".", ","), "comma": _style(",", ".")}


def is_numeric(cell: str) -> bool:
    """Whether the cell is meant as a number, such as 1,5 or 2/3 or (1+sqrt(2))/2, not a name."""
    return bool(_DIGIT.search(cell)) and not _LETTER.search(_NUMBER_WORDS.sub("", cell))


def is_grouped(text: str) -> bool:
    """Whether it may be one number with spaces between its thousands."""
    return " " in text and bool(_readings(text))


def require_undisguised(cell: str, place: Callable[[], str]) -> None:
    """An accountant's (2), the month 2024-01 and the like would pass for arithmetic."""
    found = None if is_decimal(cell) else _DISGUISED.fullmatch(cell)
    if found:
        meaning = next(name for i, name in enumerate(_DISGUISES) if found[f"_{i}"])
        raise InputError(f"{place()}: {cell[:40]} may be {meaning}; write it as a plain number")


def plain_numbers(rows: TextRows, separator: str, place: Callable[[int, int], str]) -> TextRows:
    """The cells, with each decimal number spelled as Python spells it."""
    if separator != ";" and not any(_STYLED.search("".join(row)) for row in rows):
        return rows
    readings: dict[str, dict[str, str]] = {}
    shown: dict[str, str] = {}
    doubt = ""
    for i, row in enumerate(rows):
        for j, cell in enumerate(row):
            found = None if cell in readings else _readings(cell)
            if not found:
                continue
            readings[cell] = found
            if len(found) == 1:
                (mark,) = found
                shown[mark] = shown.get(mark) or f"{place(i, j)} has {cell}"
            # Beside semicolons the usual mark is a comma, and otherwise a point.
            elif not doubt and ("." if separator == ";" else ",") in cell:
                doubt = f"{place(i, j)}: {cell} can mean {found['point']} or {found['comma']}"
    if len(shown) > 1:
        raise InputError(f"{' but '.join(shown.values())}; use one decimal mark throughout")
    if doubt and not shown:
        raise InputError(
            f"{doubt}; save the file with commas between fields, a decimal point, "
            "and no thousands separators"
        )
    mark = next(iter(shown), "comma" if separator == ";" else "point")
    return [tuple(readings[c][mark] if c in readings else c for c in row) for row in rows]


def _readings(cell: str) -> dict[str, str]:
    """The number that the cell means under each decimal mark that can read it."""
    text = cell.replace("−", "-")
    found = {}
    if _ONLY_DIGITS_AND_MARKS.fullmatch(text):
        for mark, style in _STYLES.items():
            if match := style.fullmatch(text):
                sign, whole, fraction, power = match.groups("")
                plain = (
                    sign + "".join(_DIGIT.findall(whole)) + (fraction and f".{fraction}") + power
                )
                if is_decimal(plain):
                    found[mark] = plain
    return found
