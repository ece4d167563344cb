"""The page on which a proof is written: sentences with marked mathematics, and typed objects.

In a sentence, mathematics stands between dollar signs, in Unicode, with x_k, x^k and x^(k−1) for
scripts. `@name` cites a general statement, which the proof then prints once. `{name}` inserts an
object: a number, a tuple, a `Polynomial`, a sympy expression, a `Math`, a `Text`, or a plain `str`.
An object is never read as markup, so a user's words are safe there, and only there.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from flint import fmpq

from starke_symbolic.learners.targets import Polynomial
from starke_symbolic.proof.kernel.findings import Findings
from starke_symbolic.proof.kernel.reasons import Step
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
class Formula:
    parts: Sequence[Any]
    """Each is a `Math` or an object."""


@dataclass(frozen=True)
class Matrix:
    rows: Sequence[Sequence[Any]]


@dataclass(frozen=True)
class Text:
    pieces: tuple[str | Citation | Formula, ...]

    @staticmethod
    def of(template: str, /, **objects: Any) -> Text:
        return Text.read(expand(template, Objects(objects)))

    @staticmethod
    def read(given: Iterable[Any]) -> Text:
        """Find the formulas and the citations in the markup, and set the objects among them."""
        pieces: list[str | Citation | Formula] = []
        parts: list[Any] | None = None
        for value in given:
            if isinstance(value, Markup):
                for i, run in enumerate(value.split("$")):
                    if i and parts is None:
                        parts = []
                        pieces.append(Formula(parts))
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
                pieces.append(str(value) if type(value) in (str, int) else Formula([value]))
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


class Statement(NamedTuple):
    """A definition, or a general lemma with its proof or its source."""

    kind: str
    title: str
    text: Text
    proof: Text | None = None
    source: str = ""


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
    """What a lemma's wording writes on. Its sentences may name the step's objects directly."""

    certificate: Any
    findings: Findings
    _wording: Callable[[Step, Page], None]
    passages: list[Passage] = field(default_factory=lambda: [Passage()])
    appendix: list[Passage] = field(default_factory=list)
    claimed: Text | None = None
    quantity: Math | None = None
    """What the claim bounds, such as TD(θ)."""
    named: list[tuple[Any, Any]] = field(default_factory=list)
    """The objects that have a symbol already."""
    _objects: Mapping[str, Any] = field(default_factory=dict)
    _numbers: list[int] = field(default_factory=lambda: [0])

    def text(self, template: str, /, **objects: Any) -> Text:
        return Text.of(template, **{**self._objects, **objects})

    def say(self, template: str, /, **objects: Any) -> None:
        self._write(template, Objects({**self._objects, **objects, "page": self}))

    def _write(self, template: str, at: Objects) -> None:
        words: list[Any] = []
        for piece in expand(template, at):
            if not isinstance(piece, Layout | Step):
                words.append(piece)
                continue
            self._add(words)
            words = []
            if isinstance(piece, Step):
                self.write(piece)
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

    def _lay_out(self, word: str, argument: str, body: str, at: Objects) -> None:
        if word == "new":
            self.begin_step()
            self._write(body, at)
            return
        expression, _, key = argument.partition(" in ")
        value, place = evaluate(expression, at), str(evaluate(key, at)) if key else ""
        if word == "show":
            self._show(worded(f"${body}$", at), value, place)
        elif word == "list":
            self.enumerate((worded(body, item) for item in each_of(value, at)), place)
        elif word == "steps":
            self.steps(value)
        else:
            with self.case(value):
                self._write(body, at)

    def claim(self, template: str, /, **objects: Any) -> None:
        """For the wording of a claim, whose other sentences are the setting."""
        self.claimed = self.text(template, **objects)

    def show(self, name: str, value: Any, place: str = "", /, **objects: Any) -> None:
        """Display name = value, or say where it is. The place is a key of the certificate."""
        self._show(self.text(f"${name}$", **objects), value, place)

    def _show(self, name: Text, value: Any, place: str) -> None:
        display = Display(name, value)
        lines = len(value.rows) if isinstance(value, Matrix) else 0
        self._place(display, self.text("Here {name}", name=display.name), size(value), lines, place)

    def enumerate(self, lines: Iterable[Text], place: str = "") -> None:
        """A numbered list, or where it is. Lines that would not be printed are never made."""
        made, count = [], 0
        for line in islice(lines, MOST_IN_APPENDIX + 1):
            made.append(line)
            if (count := count + max(size(line), 1)) > MOST_IN_APPENDIX:
                break
        if made:
            self._place(Listing(made), Text.of("The list"), count, len(made), place)

    def write(self, step: Step) -> None:
        """Word a step as part of the current one."""
        if step.lemma in entries()["step"]:
            entry = entries()["step"][step.lemma]
            at = Objects({**step.objects, "page": self}, entry.topic)
            if entry.quantity:
                self.quantity = Math(plain(entry.quantity, at))
            self._write(
                entry.proof or "{it}", at if entry.proof else Objects({"it": sentence(step)})
            )
            if entry.claim:
                self.claimed = worded(entry.claim, at)
            return
        outer, self._objects = self._objects, step.objects
        self._wording(step, self)
        self._objects = outer

    def begin_step(self) -> None:
        self._numbers[-1] += 1
        self.passages.append(Passage(".".join(map(str, self._numbers))))

    def steps(self, steps: Iterable[Step]) -> None:
        for step in steps:
            self.begin_step()
            self.write(step)

    @contextmanager
    def case(self, findings: Findings | None = None) -> Iterator[None]:
        """The steps inside are numbered below the current one, as 2.1 and 2.2 are.

        A case that is a claim of its own has its own findings, certificate and symbols.
        """
        outer = self.certificate, self.findings, self.named
        if findings is not None:
            self.certificate = findings.claim.objects["certificate"]
            self.findings = findings
        self.named = []
        self._numbers.append(0)
        yield
        self._numbers.pop()
        self.certificate, self.findings, self.named = outer

    def _place(
        self, block: Display | Listing, subject: Text, count: int, lines: int, place: str
    ) -> None:
        if count <= _MOST_IN_PLACE and lines <= _MOST_LINES_IN_PLACE:
            self.passages[-1].blocks.append(block)
        elif count <= MOST_IN_APPENDIX:
            self.appendix.append(Passage(f"A.{len(self.appendix) + 1}", [block]))
            self.say("{it} is in the appendix, as {at}.", it=subject, at=self.appendix[-1].label)
        elif place:
            self.say(
                '{it} is too long to print: see "{at}" in the certificate.', it=subject, at=place
            )
        else:
            self.say("{it} is too long to print, and is computed as just said.", it=subject)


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
            return sum(size(piece) for piece in pieces if isinstance(piece, Formula))
        case Formula(parts) | Matrix(parts) | (tuple() | list() as parts):
            return sum(map(size, parts))
    return 1
