"""A family's cases as sympy conditions and formulas. This imports sympy, so import it late."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from math import prod
from operator import itemgetter
from typing import Any

import sympy
from flint import fmpq, fmpq_poly

from starke_symbolic.algebra.closed_forms import rational, root_expression, simplest_expression
from starke_symbolic.algebra.domains import Scalar, quotient
from starke_symbolic.algebra.matrices import Vector
from starke_symbolic.algebra.number_fields import value_of
from starke_symbolic.algebra.numbers import ZERO
from starke_symbolic.algebra.rational_functions import Complement, Interval
from starke_symbolic.algebra.roots import Root
from starke_symbolic.learners.learner import Learner
from starke_symbolic.proof.extensions.fields.family_claim import Case, Cell, Copies
from starke_symbolic.render.regularizer_formulas import number_formula
from starke_symbolic.render.symbolic import SYMBOLS

Bounds = tuple[sympy.Expr, sympy.Expr]

_REAL = sympy.Dummy(real=True)
"""Told that the parameter is real, sympy drops a maximum that decides nothing."""


def merged_cases(
    cases: Sequence[tuple[Cell, Case]], parameter: sympy.Symbol, learner: Learner | None
) -> Iterator[tuple[Any, ...]]:
    """A condition and two bounds for each run of neighbouring cells that have the same ones."""
    cases = [part for cell, case in cases for part in _parted(cell, case, learner)]
    cells = [cell for cell, _ in cases]
    bounds = [_bounds(case, parameter, learner) for _, case in cases]
    if isinstance(cells[0], Complement):
        special = [
            (_is_root(cell.polynomial, parameter), found)
            for cell, found in zip(cells, bounds, strict=True)
            if isinstance(cell, Root) and found != bounds[0]
        ]
        yield from ((when, *found) for when, found in special)
        yield sympy.And(*(~when for when, _ in special)).to_nnf(False), *bounds[0]
        return
    for i, cell in enumerate(cells):
        # A neighbour's formulas may give just these numbers at a rational point.
        if isinstance(cell, Root) and isinstance(value := value_of(cell), fmpq):
            neighbours = (bounds[i - 1], bounds[i + 1])
            for near in () if bounds[i] in neighbours else neighbours:
                if _at(near, parameter, rational(value)) == bounds[i]:
                    bounds[i] = near
    runs = [
        (found, [cell for _, cell in run])
        for found, run in groupby(zip(bounds, cells, strict=True), itemgetter(0))
    ]
    while runs:
        (found, run), holes = runs.pop(0), []
        # Two runs that only a point parts are one case, without that point.
        while len(runs) > 1 and runs[1][0] == found and [type(c) for c in runs[0][1]] == [Root]:
            (other, (point,)), (_, rest), *runs = runs
            holes.append((_between(point, point, parameter), *other))
            run += rest
        yield _between(run[0], run[-1], parameter) & sympy.And(*(~h[0] for h in holes)), *found
        yield from holes


def _parted(cell: Cell, case: Case, learner: Learner | None) -> list[tuple[Cell, Case]]:
    """A shortest decomposition meets the lower bound wherever no term of it is repeated."""
    copies = case.copies
    if not (
        learner and copies and isinstance(cell, Interval) and len(copies.amounts) == case.lower
    ):
        return [(cell, case)]
    lower, upper = _bounds(case, _REAL, learner)
    needs = [_need(amount, copies, learner) for amount in copies.amounts]
    if learner.loss.capacity(ZERO) is None:
        needs += [-need for need in needs]
    tops = [sympy.numer(sympy.cancel(need - 1)).as_poly(_REAL) for need in needs]
    if lower == upper or any(top is None or top.domain not in (sympy.ZZ, sympy.QQ) for top in tops):
        return [(cell, case)]
    edges = (fmpq_poly([fmpq(c.p, c.q) for c in top.all_coeffs()[::-1]]) for top in tops if top)
    cuts = cell.zeros_of(prod(edges, start=fmpq_poly([1])))
    gaps, exact = cell.parts(cuts), replace(case, upper=case.lower, copies=None)
    fits = [all(need.subs(_REAL, rational(gap.sample)) <= 1 for need in needs) for gap in gaps]
    parts: list[tuple[Cell, Case]] = [(gaps[0], exact if fits[0] else case)]
    for cut, gap, (before, after) in zip(cuts, gaps[1:], pairwise(fits), strict=True):
        parts += [(cut, exact if before or after else case), (gap, exact if after else case)]
    return parts


def _at(bounds: Bounds, parameter: sympy.Symbol, value: sympy.Expr) -> tuple[Any, ...]:
    try:
        return tuple(bound.subs(parameter, value) for bound in bounds)
    except ValueError:
        # A maximum is refused at a pole.
        return ()


def _is_root(polynomial: Vector, parameter: sympy.Symbol) -> Any:
    if len(polynomial) > 3:
        return sympy.Eq(_polynomial(fmpq_poly(list(polynomial)), parameter), 0)
    roots = (root_expression(Root(polynomial, index)) for index in range(len(polynomial) - 1))
    return sympy.Or(*(sympy.Eq(parameter, root) for root in roots))


def _between(first: Cell, last: Cell, parameter: sympy.Symbol) -> Any:
    def number(root: Root) -> sympy.Expr:
        return simplest_expression(value_of(root))

    if first is last and isinstance(first, Root):
        return sympy.Eq(parameter, number(first))
    sides = []
    for cell, end, strict, weak in (
        (first, "low", sympy.Gt, sympy.Ge),
        (last, "high", sympy.Lt, sympy.Le),
    ):
        if isinstance(cell, Root):
            sides.append(weak(parameter, number(cell)))
        elif isinstance(cell, Interval) and (root := getattr(cell, end)):
            sides.append(strict(parameter, number(root)))
    return sympy.And(*sides)


def _polynomial(polynomial: fmpq_poly, parameter: sympy.Symbol) -> sympy.Expr:
    return sympy.Add(*(rational(c) * parameter**k for k, c in enumerate(polynomial.coeffs())))


def _need(amount: Scalar, copies: Copies, learner: Learner) -> sympy.Expr:
    """How many examples an amount takes, before rounding. Against a bound, its size counts."""

    def formula(scalar: Scalar) -> sympy.Expr:
        top, below = (_polynomial(part, _REAL) for part in quotient(scalar))
        return top / below

    omega_star = 2 * learner.regularizer.slope(formula(copies.squared_norm), SYMBOLS)
    unit = number_formula(learner.loss.capacity(ZERO) or learner.loss.weight_bound or ZERO)
    return omega_star * formula(amount) / unit


def _bounds(case: Case, parameter: sympy.Symbol, learner: Learner | None) -> Bounds:
    if case.copies is None or learner is None:
        return sympy.Integer(case.lower), sympy.Integer(case.upper)
    copies = case.copies

    def count(amount: Scalar, least: int) -> sympy.Expr:
        need = _need(amount, copies, learner)
        size = need if learner.loss.capacity(ZERO) else abs(need)
        whole, rest = sympy.ceiling(size).as_coeff_Add()
        return whole + sympy.Max(least - whole, rest)

    lower = count(copies.total, case.lower)
    upper = sympy.Add(*(count(amount, 1) for amount in copies.amounts))
    if copies.spare and upper != lower:
        upper = sympy.Min(upper, count(copies.total, 1) + copies.spare)
    return lower.xreplace({_REAL: parameter}), upper.xreplace({_REAL: parameter})
