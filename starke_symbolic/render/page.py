"""The page on which a proof is written: sentences with marked mathematics, and typed objects.

words/README.md describes the markup. An object is a number, a tuple, a `Polynomial`, a sympy
expression, a `Math`, a `Text`, or a plain `str`. It is never read as markup, so a user's words are
safe there, and only there.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from flint import fmpq

from starke_symbolic.learners.targets import Polynomial
from starke_symbolic.proof.kernel.findings import Findings
from starke_symbolic.proof.kernel.reasons import Step
from starke_symbolic.proof.kernel.theorem import Theorem
from starke_symbolic.render.words import (
    Layout,
    Markup,
    Objects,
    each_of,
    entries,
    evaluate,
    expand,
    plain,
    sentence,
    spaced,
)

MOST_IN_APPENDIX = 2000
"""Past so many numbers, an object is named by its place in the certificate."""
_MOST_IN_PLACE = 100
_MOST_LINES_IN_PLACE = 12
_LOWERED = str.maketrans("0123456789ijkmn+−", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₘₙ₊₋")
_CITATION = re.compile(r"@(\w+)")


class Math(str):
    """Mathematics in the notation above, without its dollar signs."""


class Name(str):
    """What a user calls a variable."""


class Citation(NamedTuple):
    name: str


@dataclass(frozen=True)
class PageFormula:
    parts: Sequence[Any]
    """Each is a `Math` or an object."""


@dataclass(frozen=True)
class Matrix:
    rows: Sequence[Sequence[Any]]


@dataclass(frozen=True)
class Text:
    pieces: tuple[str | Citation | PageFormula, ...]

    @staticmethod
    def of(template: str, /, **objects: Any) -> Text:
        return worded(template, Objects(objects))

    @staticmethod
    def read(given: Iterable[Any]) -> Text:
        """Find the formulas and the citations in the markup, and set the objects among them."""
        pieces: list[str | Citation | PageFormula] = []
        parts: list[Any] | None = None
        for value in given:
            if isinstance(value, Markup):
                for i, run in enumerate(value.split("$")):
                    if i and parts is None:
                        parts = []
                        pieces.append(PageFormula(parts))
                    elif i:
                        parts = None
                    if parts is not None:
                        _extend(parts, Math(run))
                    else:
                        words = enumerate(_CITATION.split(run))
                        pieces += [Citation(word) if j % 2 else word for j, word in words]
            elif parts is not None:
                _extend(parts, Math(value) if isinstance(value, int) else value)
            elif isinstance(value, Text):
                pieces += value.pieces
            else:
                pieces.append(str(value) if type(value) in (str, int) else PageFormula([value]))
        assert parts is None, f"a dollar sign is not closed in {pieces}"
        return Text(tuple(pieces))

    def __add__(self, other: Text) -> Text:
        return Text((*self.pieces, " ", *other.pieces))


def _extend(parts: list[Any], value: Any) -> None:
    """A script and its base may come from different places, and must be set together."""
    if isinstance(value, Math) and parts and isinstance(parts[-1], Math):
        parts[-1] = Math(parts[-1] + value)
    else:
        parts.append(value)


@dataclass(frozen=True)
class Display:
    name: Text
    value: Any


@dataclass(frozen=True)
class Listing:
    lines: Sequence[Text]


@dataclass
class Passage:
    """A step, with its number. A heading has no blocks."""

    label: str = ""
    blocks: list[Text | Display | Listing] = field(default_factory=list)
    heading: Text | None = None


@dataclass
class Page:
    """What the words of the steps are written on."""

    certificate: Any
    findings: Findings
    passages: list[Passage] = field(default_factory=lambda: [Passage()])
    appendix: list[Passage] = field(default_factory=list)
    claimed: Text | None = None
    quantity: Math | None = None
    """What the claim bounds, such as TD."""
    named: list[tuple[Any, Any]] = field(default_factory=list)
    """The forms that have a symbol already, each with its symbol."""
    _numbers: list[int] = field(default_factory=lambda: [0])

    @staticmethod
    def of(theorem: Theorem[Any]) -> Page:
        certificate, findings = theorem.certificate, theorem.findings
        page = Page(certificate, findings)
        lower, upper = (getattr(certificate, side, None) for side in ("lower", "upper"))
        has_upper = bool(findings.examples or findings.upper_steps)
        page.use("proof", lower=lower, upper=upper, has_upper=has_upper)
        return page

    def use(self, phrase: str, /, **objects: Any) -> None:
        self._write(f"{{use {phrase}}}", Objects({**objects, "page": self}))

    def _write(self, template: str, at: Objects) -> None:
        words: list[Any] = []
        for piece in expand(template, at):
            if not isinstance(piece, Layout | Step):
                words.append(piece)
                continue
            self._add(words)
            words = []
            if isinstance(piece, Step):
                self._write_step(piece)
            else:
                self._lay_out(*piece)
        self._add(words)

    def _add(self, words: Iterable[Any]) -> None:
        pieces, blocks = spaced(words), self.passages[-1].blocks
        if pieces == [""]:
            return
        if blocks and isinstance(blocks[-1], Text):
            blocks[-1] += Text.read(pieces)
        else:
            blocks.append(Text.read(pieces))

    def _write_step(self, step: Step) -> None:
        entry = entries()["step"][step.lemma]
        at = Objects({**step.objects, "page": self}, entry.topic)
        if entry.quantity:
            self.quantity = Math(plain(entry.quantity, at))
        if entry.proof:
            self._write(entry.proof, at)
        else:
            self._add([sentence(step)])
        if entry.claim:
            self.claimed = worded(entry.claim, at)

    def _lay_out(self, word: str, argument: str, body: str, at: Objects) -> None:
        expression, _, key = argument.partition(" in ")
        key = key and str(evaluate(key, at))
        match word:
            case "new" if argument == "heading":
                self.passages.append(Passage(heading=worded(body, at)))
            case "new":
                self._begin_step()
                self._write(body, at)
            case "steps":
                for step in evaluate(expression, at):
                    self._begin_step()
                    self._write_step(step)
            case "case":
                self._write_case(evaluate(expression, at), body, at)
            case "show":
                value = evaluate(expression, at)
                lines = len(value.rows) if isinstance(value, Matrix) else 0
                self._place(Display(worded(f"${body}$", at), value), size(value), lines, key)
            case "list":
                items = each_of(evaluate(expression, at), at)
                self._list((worded(body, item) for item in items), key)

    def _begin_step(self) -> None:
        self._numbers[-1] += 1
        self.passages.append(Passage(".".join(map(str, self._numbers))))

    def _write_case(self, findings: Findings | None, body: str, at: Objects) -> None:
        """Its steps are numbered below the current one, as 2.1 is, and it has its own symbols.

        A case that is a claim of its own has its own findings and certificate too.
        """
        outer = self.certificate, self.findings, self.named
        if findings is not None:
            self.certificate, self.findings = findings.claim.objects["certificate"], findings
        self.named = []
        self._numbers.append(0)
        self._write(body, at)
        self._numbers.pop()
        self.certificate, self.findings, self.named = outer

    def _list(self, lines: Iterable[Text], key: str) -> None:
        """Lines that would not be printed are never made."""
        made, count = [], 0
        for line in lines:
            made.append(line)
            count += max(size(line), 1)
            if count > MOST_IN_APPENDIX:
                break
        if made:
            self._place(Listing(made), count, len(made), key)

    def _place(self, block: Display | Listing, count: int, lines: int, key: str) -> None:
        """Here, or in the appendix, or only named by its key in the certificate."""
        if count <= _MOST_IN_PLACE and lines <= _MOST_LINES_IN_PLACE:
            self.passages[-1].blocks.append(block)
            return
        label = ""
        if count <= MOST_IN_APPENDIX:
            label = f"A.{len(self.appendix) + 1}"
            self.appendix.append(Passage(label, [block]))
        name = block.name if isinstance(block, Display) else None
        self.use("elsewhere", name=name, label=label, key=key)


def worded(template: str, at: Objects) -> Text:
    return Text.read(spaced(expand(template, at)))


def lowered(index: object) -> str:
    return str(index).translate(_LOWERED)


def size(value: Any) -> int:
    """How many short numbers take as much room."""
    match value:
        case Math():
            return 0
        case Polynomial():
            return sum(3 + size(coefficient) for _, coefficient in value.terms)
        case fmpq():
            return 1 + value.height_bits() // 32
        case Text(pieces):
            return sum(size(piece) for piece in pieces if isinstance(piece, PageFormula))
        case PageFormula(parts) | Matrix(parts) | (tuple() | list() as parts):
            return sum(map(size, parts))
    return 1
