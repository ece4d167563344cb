"""Checked cases as sympy conditions and formulas. This imports sympy, so import it late.

Each number and each end of a case is the checker's. Nothing is solved, rounded or merged here.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

import sympy
from flint import fmpq
from sympy import Expr, S

from starke_symbolic.algebra.closed_forms import rational, root_expression, simplest_expression
from starke_symbolic.algebra.formulas import FORMULAS, traced
from starke_symbolic.algebra.numbers import ONE, ZERO, Algebraic, Formula, Number
from starke_symbolic.algebra.roots import Root
from starke_symbolic.learners.loss_families import lambert
from starke_symbolic.proof.extensions.parameters.cases import (
    Answer,
    Load,
    Quotient,
    Range,
    RegularizerMultiple,
    Roots,
    Where,
)
from starke_symbolic.proof.extensions.parameters.counts import Count, Counts
from starke_symbolic.render.formulas import regularizer_sum
from starke_symbolic.render.symbolic import symbolic

_LAMBERT = getattr(lambert(ONE), "detail", None)

Writer = Callable[[Number], Expr]


class ShownCase(NamedTuple):
    """Proved bounds where a condition holds, in sympy."""

    when: sympy.Basic
    lower: Expr
    upper: Expr


def case_formulas(answer: Answer, c: sympy.Symbol) -> list[ShownCase]:
    s = omega_star(answer.load, c) if answer.load else None
    return [
        ShownCase(condition(case.where, c, s, exact), *bounds(case, answer.load, c))
        for case in answer.cases
    ]


def bounds(case: Any, load: Load | None, c: sympy.Symbol) -> tuple[Expr, Expr]:
    def total(counts: Counts, side: int) -> Expr:
        if load is None:
            return sympy.Integer(sum(count.least for count in counts))
        rate = omega_star(load, c, side) / exact(load.unit)
        write = partial(_size if load.is_absolute else _amount, c=c)
        return sympy.Add(*(count_formula(count, rate, write) for count in counts))

    lower, upper = total(case.lower, 0), total(case.upper, 1)
    if case.other_upper:
        return lower, sympy.Min(upper, total(case.other_upper, 1), evaluate=False)
    return lower, upper


def count_formula(count: Count[Any], load: Expr, write: Writer) -> Expr:
    if count.amount is None:
        return sympy.Integer(count.least)
    step = 2 if count.rounding == "even" else 1
    need = write(count.amount) * load / step
    if not isinstance(count.amount, Quotient):
        need = sympy.factor_terms(need)
    size = sympy.floor(need) + 1 if count.rounding == "past" else step * sympy.ceiling(need)
    return sympy.Max(count.least, size, evaluate=size.is_number) if count.least else size


def omega_star(load: Load, c: sympy.Symbol, side: int = 0) -> Expr:
    """At the first of the two squared norms, or at the second."""
    norm = _amount(load.squared_norms[side], c)
    slopes = [2 * each.regularizer.slope(norm, FORMULAS) for each in load.multiples]
    return combination(load.multiples, slopes, c)


def combination(
    multiples: Sequence[RegularizerMultiple], slopes: Sequence[Expr], c: sympy.Symbol
) -> Expr:
    return sympy.Add(*(_amount(a, c) * slope for a, slope in zip(multiples, slopes, strict=True)))


def regularizer(multiples: Sequence[RegularizerMultiple], c: sympy.Symbol) -> Expr:
    return regularizer_sum((_amount(each, c), each.regularizer) for each in multiples)


def condition(where: Where, c: sympy.Symbol, s: Expr | None, write: Writer) -> Any:
    if isinstance(where.values, Roots):
        roots = sympy.Or(*(_is_root(polynomial, c) for polynomial in where.values.polynomials))
        return (~roots).to_nnf(False) if where.values.is_complement else roots
    values = sympy.Or(*(_is_within(c, each, write) for each in where.values))
    return values & _is_within(s, where.omega_star, write) if where.omega_star else values


def _is_within(x: Expr, values: Range, write: Writer) -> Any:
    low, high = values.low, values.high
    if low and high and write(low.value) == write(high.value) and low.side < high.side:
        return sympy.Eq(x, write(low.value))
    parts = [sympy.Ne(x, write(hole)) for hole in values.holes]
    if low:
        parts.append(sympy.Rel(x, write(low.value), ">" if low.side > 0 else ">="))
    if high:
        parts.append(sympy.Rel(x, write(high.value), "<" if high.side < 0 else "<="))
    return sympy.And(*parts)


def _is_root(polynomial: tuple[fmpq, ...], c: sympy.Symbol) -> Any:
    if len(polynomial) > 3:
        return sympy.Eq(_polynomial(polynomial, c), 0)
    roots = (root_expression(Root(polynomial, index)) for index in range(len(polynomial) - 1))
    return sympy.Or(*(sympy.Eq(c, root) for root in roots))


def _amount(amount: Quotient | Number, c: sympy.Symbol) -> Expr:
    if isinstance(amount, Quotient):
        return _polynomial(amount.numerator, c) / _polynomial(amount.denominator, c)
    return exact(amount)


def _size(amount: Quotient, c: sympy.Symbol) -> Expr:
    real = sympy.Dummy(real=True)
    return abs(_amount(amount, real)).xreplace({real: c})


def _polynomial(coefficients: Sequence[fmpq], c: sympy.Symbol) -> Expr:
    return sympy.Add(*(rational(a) * c**k for k, a in enumerate(coefficients)))


def exact(number: Number) -> Expr:
    """A part that is known only by its enclosures is a Float. A stated number has none."""
    if isinstance(number, Algebraic) and number.coefficients == (ZERO, ONE):
        return simplest_expression(number)
    return _tidy(traced(number, leaf))


@lru_cache(maxsize=1024)
def _tidy(number: Expr) -> Expr:
    """As a + b·√d, wherever a part has only one square root."""
    if not (number.is_Add or number.is_Mul or number.is_Pow):
        return number
    number = number.func(*map(_tidy, number.args))
    roots = [power for power in number.atoms(sympy.Pow) if not power.exp.is_Integer]
    if len(roots) != 1 or roots[0].exp != S.Half or number.has(sympy.Function, sympy.CRootOf):
        return number
    above, below = number.as_numer_denom()
    conjugate = below.xreplace({roots[0]: -roots[0]})
    return sympy.expand(above * conjugate / sympy.expand(below * conjugate))


def leaf(number: Number) -> Expr:
    if isinstance(number, Formula) and number.detail is _LAMBERT:
        return sympy.LambertW(traced(number.arguments[0], leaf))
    return symbolic(number)
