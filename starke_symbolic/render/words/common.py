"""Small functions for every topic. `{x|f}` shows f(x), and `{x|f y}` shows f(x, y)."""

from collections.abc import Iterable, Sized
from math import inf
from typing import Any

from starke_symbolic.algebra import decimals
from starke_symbolic.learners.wording import vector_text
from starke_symbolic.proof.kernel.reasons import Step
from starke_symbolic.render import words
from starke_symbolic.render.words import Objects


def plus(first: Any, second: Any) -> Any:
    return first + second


def minus(first: Any, second: Any) -> Any:
    return first - second


def times(first: Any, second: Any) -> Any:
    return first * second


def half(number: int) -> int:
    return number // 2


def length(items: Sized) -> int:
    return len(items)


def total(items: Iterable[Any]) -> Any:
    return sum(items)


def as_sum(items: Iterable[Any]) -> str:
    return " + ".join(map(str, items)) or "0"


def from_one(indices: Iterable[int]) -> str:
    return ", ".join(str(i + 1) for i in indices)


def digits(number: Any, count: int) -> str:
    """None stands for no limit."""
    return "∞" if number is None else decimals.decimal(number, count)


def in_words(number: Any) -> str:
    return decimals.in_words(number)


def brief(value: Any) -> str:
    """A vector or a target, cut short if it would fill the screen."""
    return vector_text(value) if isinstance(value, tuple | list) else str(value.brief())


def reasons(steps: Iterable[Step]) -> str:
    return words.sentences(steps)


def infinity(_: Objects) -> float:
    return inf
