"""A target whose coefficients are polynomials in one parameter."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from starke_symbolic.algebra.numbers import ONE
from starke_symbolic.errors import InputError
from starke_symbolic.learners.targets import AlgebraicPolynomial, Polynomial
from starke_symbolic.parsing.text import names
from starke_symbolic.tasks.targets import Source, read_source


def read_family(
    given: Any, parameter: str, variables: str | Sequence[object] | None
) -> tuple[Polynomial, Source]:
    """The family, with the parameter as its first variable; and a target with its monomials."""
    if variables is not None:
        variables = tuple(dict.fromkeys((parameter, *names.declared(variables))))
    source = read_source(given, variables, None, algebraic=True, parameters=[parameter])
    target = source.target
    if not isinstance(target, Polynomial) or isinstance(target, AlgebraicPolynomial):
        raise InputError(
            "--parameter needs a target that is a polynomial in the variables and the parameter, "
            "with rational coefficients"
        )
    place = names.Variables(target.variables).find(parameter)
    if place is None:
        raise InputError(
            f"the parameter {parameter} occurs neither in the target nor in a regularizer"
        )

    def others(entries: tuple[Any, ...]) -> tuple[Any, ...]:
        return entries[:place] + entries[place + 1 :]

    terms = [((e[place], *others(e)), c) for e, c in target.terms]
    terms.sort(key=lambda term: (sum(term[0][1:]), term[0][1:], term[0][0]), reverse=True)
    rest = others(target.variables)
    shape = Polynomial(rest, tuple({e[1:]: ONE for e, _ in terms}.items()))
    return Polynomial((target.variables[place], *rest), tuple(terms)), replace(source, target=shape)
