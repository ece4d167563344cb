"""The words for each step that the checker returns. Every module here words one topic's lemmas.

A step has a short reason, in plain text, which results print. For the written proof it has a
longer wording too, which applies general statements to the step's objects. page.py has the markup.

    @lemma("where the theorem is found")
    def flattening(at: Objects) -> str:
        return f"A matrix has rank {at.rank}, and one term adds at most 1."

    statement("rank_bound", "Title", "If $F$ is a sum of $r$ terms, then ...", proof="...")

    @in_full
    def flattening_in_full(at: Objects, page: Page) -> None:
        page.say("This matrix has rank {rank}, so $r ≥ {rank}$ by @rank_bound.")
        page.show("C_{k}", Matrix(rows), k=at.rule.order)
"""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from types import SimpleNamespace
from typing import NamedTuple

from starke_symbolic.proof.kernel.reasons import Step
from starke_symbolic.render.page import Page, Statement, Text, worded
from starke_symbolic.render.words import Objects as Named
from starke_symbolic.render.words import entries, plain
from starke_symbolic.render.words import sentence as sentence
from starke_symbolic.render.words import sentences as sentences

Objects = SimpleNamespace
"""What a lemma was applied to, by the names that the checker gave."""
Wording = Callable[[Objects], str]
FullWording = Callable[[Objects, Page], None]


class Lemma(NamedTuple):
    applied: Wording
    source: str
    """Where the theorem is found."""


_LEMMAS: dict[str, Lemma] = {}
IN_FULL: dict[str, FullWording] = {}
STATEMENTS: dict[str, Statement] = {}
"""Like IN_FULL, this is complete once `lemmas` has been called."""


def lemma(source: str = "") -> Callable[[Wording], Wording]:
    """The decorated function words the steps whose lemma has its name."""

    def register(applied: Wording) -> Wording:
        assert applied.__name__ not in _LEMMAS
        _LEMMAS[applied.__name__] = Lemma(applied, source)
        return applied

    return register


def in_full(write: FullWording) -> FullWording:
    """The decorated function, `name_in_full`, writes out the steps whose lemma has that name."""
    name = write.__name__.removesuffix("_in_full")
    assert name not in IN_FULL
    IN_FULL[name] = write
    return write


def statement(name: str, title: str, text: str, *, proof: str = "", source: str = "") -> None:
    """A general lemma, which `@name` cites."""
    proved = Text.of(proof) if proof else None
    STATEMENTS[name] = Statement("Lemma", title, Text.of(text), proved, source)


def definition(name: str, title: str, text: str) -> None:
    assert name not in STATEMENTS
    STATEMENTS[name] = Statement("Definition", title, Text.of(text))


@cache
def lemmas() -> dict[str, Lemma]:
    for module in iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    for name, it in entries()["statement"].items():
        at = Named({})
        proof = worded(it.proof, at) if it.proof else None
        text, where = worded(it.text, at), plain(it.source, at)
        STATEMENTS[name] = Statement(it.kind.title(), it.title, text, proof, where)
    return _LEMMAS


def old_sentence(step: Step) -> str:
    return lemmas()[step.lemma].applied(Objects(**step.objects))


def source(step: Step) -> str:
    return lemmas()[step.lemma].source
