"""Typed polynomials and rational numbers."""

from collections.abc import Callable, Sequence
from typing import Any

from flint import fmpq, fmpq_mpoly

from starke_symbolic.errors import InputError
from starke_symbolic.learners.targets import Polynomial
from starke_symbolic.parsing.scalars import from_decimal, from_python, is_decimal
from starke_symbolic.parsing.text.algebraic import in_number_field
from starke_symbolic.parsing.text.grammar import parse
from starke_symbolic.parsing.text.names import Variables, parse_polynomial
from starke_symbolic.parsing.text.polynomial_arithmetic import NotRational, PolynomialArithmetic
from starke_symbolic.parsing.text.readings import check_letters


def read_polynomial(
    text: str,
    variables: Sequence[str] | None = None,
    parameters: Sequence[str] = (),
    *,
    algebraic: bool = False,
    stored: bool = False,
) -> Polynomial:
    tree, found = parse_polynomial(text, variables, parameters, stored=stored)
    target = evaluated(found, lambda arithmetic: arithmetic.evaluate(tree), algebraic=algebraic)
    if variables is None and not stored:
        check_letters(found.names, [exponent for exponent, _ in target.terms], text, parameters)
    return target


def evaluated(
    variables: Variables, evaluate: Callable[[Any], fmpq_mpoly], *, algebraic: bool
) -> Polynomial:
    """Over the rationals if that can be done, since it is quicker."""
    arithmetic = PolynomialArithmetic(variables)
    try:
        return arithmetic.target(evaluate(arithmetic))
    except NotRational as error:
        if not algebraic:
            raise InputError(str(error)) from None
    return in_number_field(variables, evaluate)


def read_rational(value: object, what: str) -> fmpq:
    """A number, or text such as 0.1, 1/3 or 10^-7. `what` names it in a message."""
    try:
        if not isinstance(value, str):
            return from_python(value)
        if is_decimal(value):
            return from_decimal(value)
        return PolynomialArithmetic(Variables(())).evaluate(parse(value)).leading_coefficient()
    except InputError as error:
        raise error.at(what) from None
