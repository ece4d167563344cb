"""Numbers as sympy expressions. Importing sympy is slow, so import this module late."""

import operator
from collections.abc import Sequence

import sympy
from flint import fmpq

from starke_symbolic.algebra.closed_forms import rational as rational
from starke_symbolic.algebra.closed_forms import root_expression, simplest_expression
from starke_symbolic.algebra.decimals import tight_ball
from starke_symbolic.algebra.forms import Terms
from starke_symbolic.algebra.monomials import monomial_value
from starke_symbolic.algebra.numbers import Algebraic, Formula, Number

_FLOAT_DIGITS = 30


def expression(variables: Sequence[str], terms: Terms) -> sympy.Expr:
    symbols = [sympy.Symbol(name) for name in variables]
    return sympy.Add(*(simplest_expression(c) * monomial_value(e, symbols) for e, c in terms))


def symbolic(number: Number) -> sympy.Expr:
    """The exact expression, or a 30-digit Float for a number that has no closed form."""
    exact = closed_form(number)
    if exact is not None:
        return exact
    ball = tight_ball(number, _FLOAT_DIGITS)
    parts = (
        "0" if part.contains(0) else part.mid().str(40, radius=False)
        for part in (ball.real, ball.imag)
    )
    real, imaginary = (sympy.Float(part, _FLOAT_DIGITS) for part in parts)
    return real + sympy.I * imaginary


def closed_form(number: Number) -> sympy.Expr | None:
    try:
        return _closed_form(number)
    except OverflowError:
        # To simplify a radical, sympy takes a float's logarithm of the integer under it.
        return None


def _closed_form(number: Number) -> sympy.Expr | None:
    match number:
        case fmpq():
            return rational(number)
        case Algebraic(root, coefficients):
            generator = root_expression(root)
            terms = (rational(c) * generator**power for power, c in enumerate(coefficients))
            return sympy.Add(*terms)
        case Formula(kind=kind, arguments=arguments, detail=power) if kind != "call":
            parts = [_closed_form(argument) for argument in arguments]
            if any(part is None for part in parts):
                return None
            if kind == "dot":
                return sympy.Add(*map(operator.mul, parts[::2], parts[1::2]))
            if kind == "power":
                return parts[0] ** rational(power)
            return sympy.exp(parts[0]) if kind == "exp" else parts[0]
    return None
