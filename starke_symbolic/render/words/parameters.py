"""The formulas in a parameter of the regularizer."""

from types import SimpleNamespace
from typing import Any

import sympy
from msgspec.structs import asdict

from starke_symbolic.proof.kernel.teaching.condition import Condition
from starke_symbolic.render import set_formulas
from starke_symbolic.render.cases import case_formulas, regularizer
from starke_symbolic.render.formulas import learner_text, shown
from starke_symbolic.render.words import Objects
from starke_symbolic.render.words.displays import Symbol, new_symbol


def c(at: Objects) -> sympy.Symbol:
    return sympy.Symbol(at.certificate.parameter)


def formula(value: sympy.Basic) -> str:
    return shown(value)


def omega(at: Objects) -> sympy.Expr:
    return regularizer(at.certificate.regularizers, at.c)


def strength(at: Objects) -> sympy.Expr:
    return set_formulas.omega_star(at.sets, at.c)


def learner_in_words(at: Objects) -> str:
    return learner_text(at.certificate.learner, at.omega)


def learner_with_symbol(at: Objects) -> Any:
    learner = at.certificate.learner
    return SimpleNamespace(**asdict(learner) | {"regularizer": "Ω_0(t)"}, loss=learner.loss)


def own_form(at: Objects) -> Symbol:
    return new_symbol(at.page, Condition(at.certificate.target, at.certificate.learner).problem)


def cases(at: Objects) -> list[dict[str, Any]]:
    return [case._asdict() for case in case_formulas(at.answer, at.c)]


def set_cases(at: Objects) -> list[dict[str, Any]]:
    return [{"when": w, "rows": rows} for w, rows in set_formulas.set_formulas(at.sets, at.c)]
