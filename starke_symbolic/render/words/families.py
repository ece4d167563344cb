"""A family's cells, and its formulas in the parameter τ."""

from typing import Any

import sympy
from flint import fmpq

from starke_symbolic.algebra.decimals import decimal
from starke_symbolic.algebra.number_fields import value_of
from starke_symbolic.algebra.rational_functions import Interval
from starke_symbolic.algebra.roots import Root
from starke_symbolic.learners.wording import join_terms, monomial_text
from starke_symbolic.proof.extensions.fields.family_claim import member
from starke_symbolic.proof.extensions.fields.teach_family_claim import needs_copies
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.teaching.condition import Condition
from starke_symbolic.render.cases import bounds, case_formulas, omega_star
from starke_symbolic.render.page import Name
from starke_symbolic.render.words import Objects
from starke_symbolic.render.words.displays import Symbol, in_tau, new_symbol

_TAU = sympy.Symbol("τ")


def is_taught(at: Objects) -> bool:
    return hasattr(at.certificate, "learner")


def field(at: Objects) -> str:
    return getattr(at.certificate, "field", "real")


def name(at: Objects) -> Name:
    return Name(at.answer.parameter)


def other_variables(at: Objects) -> Any:
    return at.certificate.family.variables[1:]


def cases(at: Objects) -> list[dict[str, Any]]:
    return [case._asdict() for case in case_formulas(at.answer, _TAU)]


def is_point(at: Objects) -> bool:
    return isinstance(at.cell, Root)


def is_between(at: Objects) -> bool:
    return isinstance(at.cell, Interval) and bool(at.cell.low or at.cell.high)


def has_conjugates(at: Objects) -> bool:
    return at.field == "complex" and len(at.cell.polynomial) > 2


def excluded(at: Objects) -> tuple[Any, ...]:
    return tuple(map(in_tau, getattr(at.cell, "polynomials", ())))


def root_value(root: Root) -> Any:
    return value_of(root)


def in_digits(root: Root) -> str:
    value = value_of(root)
    return str(value) if isinstance(value, fmpq) else f"{decimal(value, 10)}…"


def minimal_in_words(at: Objects) -> str:
    """The polynomial of a cut that is not rational."""
    terms = [
        (c, monomial_text((k,), (at.parameter,))) for k, c in enumerate(at.cell.polynomial) if c
    ]
    return join_terms(reversed(terms)) if len(at.cell.polynomial) > 2 else ""


def own_target(at: Objects) -> Any:
    return member(at.family, at.cell)


def own_form(at: Objects) -> Symbol:
    if at.is_taught:
        return new_symbol(at.page, Condition(at.own_target, at.learner).problem)
    return new_symbol(at.page, RankProblem(at.own_target.form(), at.field == "real"))


def own_bounds(at: Objects) -> tuple[sympy.Expr, sympy.Expr]:
    return bounds(at.case.bounds, at.load, _TAU)


def strength(at: Objects) -> sympy.Expr:
    return omega_star(at.load, _TAU)


def has_copies(at: Objects) -> bool:
    return needs_copies(at.learner)
