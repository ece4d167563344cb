"""Reports as LaTeX, for a notebook."""

import re
import textwrap

import sympy
from flint import fmpq

from starke_symbolic.learners.targets import Polynomial
from starke_symbolic.render.plain_text import LONGEST_EXACT, abridged
from starke_symbolic.render.report import (
    Fact,
    Report,
    TableCell,
    root_notes,
    rounded,
    short_exact_text,
)
from starke_symbolic.render.symbolic import closed_form, expression

_DIGITS = 10
_SPECIAL = re.compile(r"([\\{}$&#%_^~<>])")
_IN_MATH = {"\\": r"\backslash ", "^": r"\hat{\ }", "~": r"\sim ", "<": "{<}", ">": "{>}"}


def as_latex(report: Report) -> str:
    lines = []
    for name, fact in report.facts:
        first, *rest = _fact(fact)
        lines += [f"{text(name)} & {first}", *(f" & {line}" for line in rest)]
    blocks = [_array("ll", lines)]
    header, rows, notes = abridged(report)
    if rows:
        body = [" & ".join(map(_cell, row)) for row in rows]
        body[0] = r"\hline " + body[0]
        side = "l" if report.is_prose else "r"
        blocks.append(_array(side * len(header), [" & ".join(map(text, header)), *body]))
    for note in (*notes, *root_notes(rows, _DIGITS)):
        blocks += _fact(note)
    return "$\\displaystyle " + _array("l", blocks) + "$"


def text(words: str) -> str:
    """Words in math mode. MathJax has no escapes inside \\text, so specials go outside it."""
    pieces = _SPECIAL.split(words)
    return "".join(
        _IN_MATH.get(piece, "\\" + piece) if i % 2 else rf"\text{{{piece}}}"
        for i, piece in enumerate(pieces)
        if piece
    )


def polynomial(target: Polynomial) -> str:
    symbols = [sympy.Symbol(name) for name in target.variables]
    plain = re.compile(r"[A-Za-z]+[0-9]*(_[0-9]+)*")
    names = {s: "{" + text(s.name) + "}" for s in symbols if not plain.fullmatch(s.name)}
    return str(sympy.latex(expression(target.variables, target.terms), symbol_names=names))


def _fact(fact: Fact) -> list[str]:
    words = fact if isinstance(fact, str) else fact.brief()
    if isinstance(fact, Polynomial) and "…" not in words:
        return [polynomial(fact)]
    return [
        _with_powers(line) for part in words.splitlines() for line in textwrap.wrap(part, 90)
    ] or [""]


def _with_powers(words: str) -> str:
    pieces = re.split(r"\^([0-9]+)", words)
    return "".join(f"{{}}^{{{piece}}}" if i % 2 else text(piece) for i, piece in enumerate(pieces))


def _cell(cell: TableCell) -> str:
    if isinstance(cell, str):
        return text(cell)
    digits = re.sub(r"e\+?(-?\d+)", r"\\cdot 10^{\1}", rounded(cell, _DIGITS)).replace("j", "i")
    if short_exact_text(cell, LONGEST_EXACT) is None:
        return digits
    shown = str(sympy.latex(closed_form(cell)))
    return shown if isinstance(cell, fmpq) else rf"{shown} \approx {digits}"


def _array(columns: str, lines: list[str]) -> str:
    return rf"\begin{{array}}{{{columns}}}" + r" \\ ".join(lines) + r"\end{array}"
