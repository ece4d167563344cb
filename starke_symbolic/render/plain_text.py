"""Reports as plain text."""

import io
from collections.abc import Sequence

from flint import fmpq
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from starke_symbolic.learners.wording import shortened
from starke_symbolic.render.report import Report, TableCell, root_notes, rounded, short_exact_text

SHOWN_ROWS = 30
SHOWN_COLUMNS = 12
LONGEST_EXACT = 44
_UNLIMITED = 10**6
_NARROWEST = 20
_ANSWERS = ("result", "verdict")


def as_text(report: Report, digits: int, width: int = 100) -> str:
    facts = Table.grid(padding=(0, 2))
    facts.add_column(no_wrap=True)
    facts.add_column(overflow="fold")
    for name, fact in sorted(report.facts, key=lambda pair: pair[0] not in _ANSWERS):
        facts.add_row(Text(name), Text(shortened(fact if isinstance(fact, str) else fact.brief())))
    # Rich drops a column that has no room.
    width = max(width, max((len(name) for name, _ in report.facts), default=0) + _NARROWEST)
    blocks = [_rendered(facts, width)]
    header, rows, notes = abridged(report)
    if rows and report.is_prose:
        blocks.append(_table(header, [list(map(str, row)) for row in rows], is_prose=True))
    elif rows:
        rows = [[shortened(c) if isinstance(c, str) else c for c in row] for row in rows]
        decimals = [[rounded(cell, digits) for cell in row] for row in rows]
        exact = [[_exact(cell) for cell in row] for row in rows]
        if all(text is not None for row in exact for text in row):
            if not all(isinstance(cell, str | fmpq) for row in rows for cell in row):
                blocks += [_table(header, decimals), "The same, exactly:"]
            blocks.append(_table(header, [[text or "" for text in row] for row in exact]))
        else:
            blocks.append(_table(header, decimals))
            notes += root_notes(rows, digits)
    if notes:
        blocks.append(_rendered(Text("\n".join(notes)), width))
    return "\n\n".join(blocks)


def abridged(report: Report) -> tuple[list[str], list[list[TableCell]], list[str]]:
    """The header, rows and notes, cut down to what fits on a screen."""
    shown = report.rows if report.is_prose else report.rows[:SHOWN_ROWS]
    header, rows = list(report.header), [list(row) for row in shown]
    notes = list(report.notes)
    if len(header) > SHOWN_COLUMNS:
        header[SHOWN_COLUMNS - 3 : -2] = ["…"]
        for row in rows:
            row[SHOWN_COLUMNS - 3 : -2] = ["…"]
    if len(report.rows) > len(rows) or len(report.header) > SHOWN_COLUMNS:
        notes.append(
            f"The whole table has {len(report.rows)} rows and {len(report.header)} columns; "
            "the JSON output holds it all."
        )
    return header, rows, notes


def _exact(cell: TableCell) -> str | None:
    return cell if isinstance(cell, str) else short_exact_text(cell, LONGEST_EXACT)


def _table(header: Sequence[str], rows: Sequence[Sequence[str]], *, is_prose: bool = False) -> str:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column, name in enumerate(header):
        left = is_prose or any(row[column][:1].isalpha() and "(" not in row[column] for row in rows)
        table.add_column(Text(name), justify="left" if left else "right", no_wrap=True)
    for row in rows:
        table.add_row(*map(Text, row))
    # A number is never folded or cut to fit the screen.
    return _rendered(table, _UNLIMITED)


def _rendered(item: Table | Text, width: int) -> str:
    text = io.StringIO()
    Console(file=text, width=width, color_system=None, force_jupyter=False).print(item)
    return "\n".join(line.rstrip() for line in text.getvalue().splitlines())
