"""A written proof's layout: the setting, the claim, the lemmas that it cites, and numbered steps.

It is set here as plain text, and in paper_latex.py as LaTeX.
"""

import re
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from flint import fmpq, fmpz

from starke_symbolic.algebra.decimals import decimal
from starke_symbolic.algebra.numbers import Enclosed, Number
from starke_symbolic.learners.targets import Polynomial
from starke_symbolic.proof.kernel.theorem import Theorem
from starke_symbolic.render.page import (
    Citation,
    Display,
    Listing,
    Math,
    Matrix,
    Page,
    PageFormula,
    Passage,
    Text,
    lowered,
)
from starke_symbolic.render.report import short_exact_text
from starke_symbolic.render.words import Objects, entries, plain

_LONGEST_EXACT = 80
_LONGEST_UNBROKEN = 32
_GLUE = "\0"


def _texts(passages: Iterable[Passage]) -> Iterator[Text]:
    for block in (block for passage in passages for block in passage.blocks):
        if not isinstance(block, Display):
            yield from block.lines if isinstance(block, Listing) else [block]


def _cited(texts: Iterable[Text], found: dict[str, None]) -> dict[str, None]:
    """Each statement that the texts need, after those that it needs itself."""
    for piece in (piece for text in texts for piece in text.pieces):
        if isinstance(piece, Citation) and piece.name not in found:
            statement = entries()["statement"][piece.name]
            _cited([Text.of(statement.text), Text.of(statement.proof)], found)
            found[piece.name] = None
    return found


@dataclass
class Typesetter(ABC):
    """The layout that text and LaTeX share."""

    page: Page
    digits: int

    def __post_init__(self) -> None:
        self.notes: dict[str, None] = {}
        assert self.page.claimed is not None
        self.claim = self.page.claimed
        cited = _cited([*_texts(self.page.passages), self.claim], {})
        kinds = {name: entries()["statement"][name].kind.title() for name in cited}
        names = sorted(cited, key=lambda name: kinds[name] != "Definition")
        self.labels = {name: f"{kinds[name]} {i}" for i, name in enumerate(names, 1)}

    def paragraphs(self) -> list[str]:
        setting, *steps = self.page.passages
        opening = [self.passage(setting), self.headed("Claim.", self.text(self.claim))]
        proof = [
            self.headed("", self.text(step.heading)) if step.heading else self.passage(step)
            for step in steps
        ]
        ending = [self.end_of_proof()]
        if self.page.appendix:
            ending += [self.headed("Appendix.", ""), *map(self.passage, self.page.appendix)]
        statements = [part for name in self.labels for part in self._statement(name)]
        start = [self.headed("Proof of the claim." if statements else "Proof.", "")]
        if self.notes:
            start.append(self.passage(Passage("", [Text.of(" ".join(self.notes))])))
        return [*opening, *statements, *start, *proof, *ending]

    def text(self, text: Text) -> str:
        return "".join(map(self._piece, text.pieces))

    def _piece(self, piece: str | Citation | PageFormula) -> str:
        if isinstance(piece, Citation):
            return self.labels[piece.name]
        return (
            self.inline(self.value(piece)) if isinstance(piece, PageFormula) else self.words(piece)
        )

    def value(self, value: Any) -> str:
        match value:
            case Math():
                return self.math(value)
            case int() | fmpz():
                return self.value(fmpq(value))
            case fmpq() | Enclosed():
                exact = short_exact_text(value, _LONGEST_EXACT)
                if exact is not None:
                    return self.exact(value, exact)
                self.notes["{use rounded}"] = None
                return self.decimal(decimal(value, self.digits))
            case tuple() | list():
                return self.vector(list(map(self.value, value)))
            case PageFormula(parts):
                return "".join(map(self.value, parts))
            case Polynomial():
                return self.polynomial(value)
        if not isinstance(value, str) and "LambertW" in str(value):
            self.notes["{use lambert}"] = None
        return self.other(value)

    def _statement(self, name: str) -> Iterator[str]:
        statement = entries()["statement"][name]
        text = self.text(Text.of(statement.text))
        if statement.source:
            text += self.words(f" [{plain(statement.source, Objects({}))}]")
        yield self.headed(f"{self.labels[name]} ({statement.title}).", text)
        if statement.proof:
            yield self.headed("Proof.", self.text(Text.of(statement.proof)), is_minor=True)

    @abstractmethod
    def words(self, words: str) -> str: ...

    @abstractmethod
    def math(self, source: Math) -> str: ...

    @abstractmethod
    def inline(self, formula: str) -> str: ...

    @abstractmethod
    def exact(self, number: Number, text: str) -> str: ...

    @abstractmethod
    def decimal(self, digits: str) -> str: ...

    @abstractmethod
    def vector(self, entries: Sequence[str]) -> str: ...

    @abstractmethod
    def polynomial(self, polynomial: Polynomial) -> str: ...

    @abstractmethod
    def other(self, value: Any) -> str:
        """A name, words, or a sympy expression."""

    @abstractmethod
    def headed(self, heading: str, body: str, *, is_minor: bool = False) -> str: ...

    @abstractmethod
    def passage(self, passage: Passage) -> str: ...

    @abstractmethod
    def end_of_proof(self) -> str: ...


def decimal_parts(digits: str) -> list[tuple[str, str, str]]:
    """The signed digits, the power of ten and the unit i, of the real and the imaginary part."""
    found = re.findall(r"([-+]?[0-9.]+)(?:e\+?(-?[0-9]+))?(j?)", digits)
    return [(a, "" if a == "0" else power, "i" if unit else "") for a, power, unit in found]


@dataclass
class _PlainText(Typesetter):
    width: int

    def words(self, words: str) -> str:
        return words

    def math(self, source: Math) -> str:
        return re.sub(r"_([0-9]+|[ijkmn+−])", lambda match: lowered(match[1]), source)

    def inline(self, formula: str) -> str:
        return formula.replace(" ", _GLUE) if len(formula) <= _LONGEST_UNBROKEN else formula

    def exact(self, number: Number, text: str) -> str:
        return text

    def decimal(self, digits: str) -> str:
        return "".join(f"{a}…{n and 'e'}{n}{i}" for a, n, i in decimal_parts(digits))

    def vector(self, entries: Sequence[str]) -> str:
        return f"({', '.join(entries)})"

    def polynomial(self, polynomial: Polynomial) -> str:
        return str(polynomial)

    def other(self, value: Any) -> str:
        if isinstance(value, str):
            return value
        from starke_symbolic.render.formulas import shown

        return shown(value)

    def headed(self, heading: str, body: str, *, is_minor: bool = False) -> str:
        return self._wrapped(f"{heading} {body}".strip(), "  " if is_minor else "")

    def passage(self, passage: Passage) -> str:
        first = f"{passage.label}. " if passage.label else ""
        lines, indent = [], " " * len(first)
        for block in passage.blocks:
            if isinstance(block, Text):
                lines.append(self._wrapped(self.text(block), indent))
            elif isinstance(block, Listing):
                items = enumerate(map(self.text, block.lines), 1)
                lines += [self._wrapped(item, f"{indent}  ({i}) ") for i, item in items]
            else:
                lines += self._display(f"{indent}  {self.text(block.name)} = ", block.value)
        return first + "\n".join(lines)[len(first) :]

    def end_of_proof(self) -> str:
        return "∎"

    def _display(self, start: str, value: Any) -> list[str]:
        start = start.replace(_GLUE, " ")
        if not isinstance(value, Matrix):
            return [self._wrapped(self.value(value), start)]
        cells = [list(map(self.value, row)) for row in value.rows]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        rows = (f"[ {'  '.join(map(str.rjust, row, widths))} ]" for row in cells)
        return [(" " * len(start) if i else start) + row for i, row in enumerate(rows)]

    def _wrapped(self, text: str, first: str) -> str:
        options: dict[str, Any] = {"break_long_words": False, "break_on_hyphens": False}
        indents: dict[str, Any] = {"initial_indent": first, "subsequent_indent": " " * len(first)}
        return textwrap.fill(text, self.width, **indents, **options).replace(_GLUE, " ")


def proof_text(theorem: Theorem[Any], digits: int, width: int) -> str:
    return "\n\n".join(_PlainText(Page.of(theorem), digits, width).paragraphs())
