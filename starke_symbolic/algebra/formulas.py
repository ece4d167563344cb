"""Formulas in real parameters, held by sympy. Importing sympy is slow, so import this late.

Code that is written for exact numbers gives formulas too. Hand it an `unknown`, and read the
operations that it applied from its result. The signs that it tested are those at the sample.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import sympy
from flint import fmpq

from starke_symbolic.algebra.arithmetic import Arithmetic
from starke_symbolic.algebra.closed_forms import rational as rational
from starke_symbolic.algebra.numbers import Algebraic, Formula, Number, computed

Signs = frozenset[int]
ANY, NULL, NONZERO = Signs({-1, 0, 1}), Signs({0}), Signs({-1, 1})
POSITIVE, NONNEGATIVE = Signs({1}), Signs({0, 1})
_MOST_PARTS = 1500


def symbol(name: str) -> sympy.Symbol:
    return sympy.Symbol(name, real=True)


FORMULAS = Arithmetic(rational, sympy.exp, sympy.root, abs)


@dataclass(frozen=True)
class _Unknown:
    formula: sympy.Expr

    def __call__(self, ball: Any) -> Any:
        return ball


def unknown(formula: sympy.Expr, sample: Number) -> Number:
    return computed(_Unknown(formula), sample)


def is_short(number: Number, most_roots: int | None = None) -> bool:
    """Whether its formula can be written out. A limit on roots allows one that has no radicals."""
    waiting, roots, unsolved = [number], set[object](), set[object]()
    for _ in range(_MOST_PARTS):
        if most_roots is not None and (len(roots) > most_roots or len(unsolved) > 1):
            return False
        if not waiting:
            return True
        part = waiting.pop()
        if isinstance(part, Formula):
            waiting += part.arguments
            if part.kind == "power" and part.detail.q > 1:
                roots.add(part)
        elif isinstance(part, Algebraic):
            roots.add(part.root)
            if len(part.root.polynomial) > 3:
                unsolved.add(part.root)
        elif not isinstance(part, fmpq):
            return False
    return False


def traced(number: Number, other: Callable[[Any], sympy.Expr] = rational) -> sympy.Expr:
    """The formula that made a number from unknowns. `other` gives the parts it cannot open."""
    if not isinstance(number, Formula):
        return other(number)
    if number.kind == "call":
        return number.detail.formula if isinstance(number.detail, _Unknown) else other(number)
    parts = [traced(argument, other) for argument in number.arguments]
    if number.kind == "dot":
        return sympy.Add(*map(sympy.Mul, parts[::2], parts[1::2]))
    if number.kind == "power":
        return parts[0] ** rational(number.detail)
    return sympy.exp(parts[0]) if number.kind == "exp" else parts[0]
