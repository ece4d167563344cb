"""A line of the table that gives a result its JSON and its rows of text."""

from collections.abc import Callable
from typing import Any, NamedTuple

from msgspec import UNSET, Struct

from starke_symbolic.algebra.decimals import decimal
from starke_symbolic.learners.outputs import Outputs
from starke_symbolic.learners.targets import Target
from starke_symbolic.proof.kernel.encoding import to_plain
from starke_symbolic.render.report import Fact


def _as_fact(value: object) -> Fact:
    return value if isinstance(value, Target | Outputs) else str(value)


class Field(NamedTuple):
    key: str | None
    """The name of the attribute, and of the JSON key. None is for a row of text alone."""
    label: str | None = None
    """That of its row of text, if it has one. The row is left out if the value is None."""
    text: Callable[[Any], Fact | None] = _as_fact
    """The row's words, from the value. With none, the row is left out."""
    value: Any = UNSET
    """In the attribute's place: the exact number that it rounds, or what has no attribute."""
    json: Callable[[int], Any] | None = None
    """The JSON's entry to so many digits, where it is not the value, or is slow to work out."""


def keys(*names: str) -> list[Field]:
    """Attributes that the JSON holds, and that have no row of their own."""
    return [Field(name) for name in names]


def row(label: str, value: object) -> Field:
    return Field(None, label, value=value)


def as_json(value: Any, digits: int, *, distinct: bool = False) -> Any:
    """Plain data, with each exact number in decimals."""
    if value is None or isinstance(value, str | int | float):
        return value
    if hasattr(value, "to_json"):
        return value.to_json(digits, distinct=distinct)
    if isinstance(value, dict):
        return {key: as_json(entry, digits, distinct=distinct) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return [as_json(entry, digits, distinct=distinct) for entry in value]
    if isinstance(value, Struct):
        return as_json(to_plain(value), digits)
    return decimal(value, digits)
