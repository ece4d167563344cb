"""Typed formulas in parameters, such as c/ceiling(5*c), as sympy expressions in real symbols."""

from collections.abc import Sequence
from math import prod
from typing import Any

import sympy
from flint import fmpq
from lark import Token

from starke_symbolic import limits
from starke_symbolic.algebra.closed_forms import rational
from starke_symbolic.algebra.formulas import NONNEGATIVE, NONZERO, Signs, symbol
from starke_symbolic.algebra.monomials import count_monomials
from starke_symbolic.errors import InputError
from starke_symbolic.parsing.scalars import enforce_digits, from_python, shown
from starke_symbolic.parsing.text.grammar import Arithmetic, parse
from starke_symbolic.parsing.text.names import Variables, parse_polynomial
from starke_symbolic.parsing.text.pasted import fault, unwrapped

_FUNCTIONS = {
    **dict.fromkeys(("ceiling", "ceil"), sympy.ceiling),
    **dict.fromkeys(("abs", "Abs"), sympy.Abs),
    "floor": sympy.floor,
    "sign": sympy.sign,
    "exp": sympy.exp,
}


class FormulaReader:
    def __init__(self, parameters: Sequence[str]) -> None:
        self.parameters = tuple(parameters)
        self.domain: list[tuple[sympy.Expr, Signs]] = []
        """The signs with which all that was read is defined. sympy forgets them, as in a/a."""

    def __call__(self, given: Any, what: str, variables: Sequence[str] = ()) -> sympy.Expr:
        """From a number, text or a sympy expression. `what` names it in a message."""
        try:
            if not isinstance(given, str | sympy.Basic):
                return rational(from_python(given))
            names = Variables((*variables, *self.parameters))
            return _FormulaArithmetic(names, self.domain).evaluate(parse(as_text(given)))
        except InputError as error:
            raise error.at(what) from None


def as_text(given: Any) -> str:
    """Text that the grammar reads, in which no function has two arguments."""
    if isinstance(given, sympy.Poly | sympy.Expr):
        given = given.as_expr().rewrite([sympy.Max, sympy.Min], sympy.Abs)
        given = given.xreplace({x: rational(from_python(x)) for x in given.atoms(sympy.Float)})
    return unwrapped(shown(given, None))[0]


def other_names(text: str, parameters: Sequence[str]) -> list[str]:
    """The variables of a typed polynomial, which are its names that are not parameters."""
    own = Variables(parameters)
    _, found = parse_polynomial(text, None, parameters)
    return [name for name in found.names if own.find(name) is None]


class _FormulaArithmetic(Arithmetic[sympy.Expr]):
    def __init__(self, names: Variables, domain: list[tuple[sympy.Expr, Signs]]) -> None:
        self.names, self.domain = names, domain

    def constant(self, value: fmpq) -> sympy.Expr:
        return rational(value)

    def as_rational(self, value: sympy.Expr) -> fmpq | None:
        return from_python(value) if value.is_Rational else None

    def name(self, token: Token) -> list[sympy.Expr]:
        if token == "E" and not self.is_variable(token):
            return [sympy.E]
        try:
            return [symbol(self.names.names[place]) for place in self.names.factors(token)]
        except InputError as error:
            raise InputError(f"{error}; list every parameter with --parameter") from None

    def is_variable(self, name: str) -> bool:
        return self.names.find(name) is not None

    def add(self, values: list[sympy.Expr]) -> sympy.Expr:
        return _bounded(sympy.Add(*values))

    def multiply(self, values: list[sympy.Expr]) -> sympy.Expr:
        return _bounded(sympy.Mul(*values))

    def power(self, base: sympy.Expr, exponent: fmpq, place: Token | None) -> sympy.Expr:
        for number in base.atoms(sympy.Rational):
            enforce_digits(from_python(number), int(exponent.p))
        limits.DEGREE.enforce(int(exponent.q))
        if exponent < 0:
            if base == 0:
                raise fault(place, "division by 0")
            self.domain.append((base, NONZERO))
        if exponent.q % 2 == 0:
            if base.is_negative:
                raise fault(place, "an even root of a negative number is not real")
            self.domain.append((base, NONNEGATIVE))
        elif exponent.q > 1:
            # sympy's odd root of a negative number is not the real one.
            return sympy.sign(base) ** int(exponent.p % 2) * abs(base) ** rational(exponent)
        return _bounded(base ** rational(exponent))

    def call(self, function: str, argument: sympy.Expr, place: Token) -> sympy.Expr:
        if function not in _FUNCTIONS:
            known = "sqrt, cbrt, exp, abs, sign, floor and ceiling"
            raise fault(place, f"{function[:40]}(…) is not allowed here, only {known}")
        if function == "exp" and argument.is_number:
            limits.DIGITS.enforce(int(min(abs(argument), 10**15)) * 43 // 100)
        return _FUNCTIONS[function](argument)


def _bounded(formula: sympy.Expr) -> sympy.Expr:
    limits.FORMULA_TERMS.enforce(_most_terms(formula))
    return formula


def _most_terms(formula: sympy.Expr) -> int:
    if formula.is_Pow and formula.exp.is_Rational:
        limits.DEGREE.enforce(abs(formula.exp.p))
        return count_monomials(_most_terms(formula.base), abs(formula.exp.p))
    sizes = list(map(_most_terms, formula.args))
    return sum(sizes) if formula.is_Add else prod(sizes)
