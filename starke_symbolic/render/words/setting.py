"""The objects that a written proof defines before its claim."""

from typing import Any

from msgspec import UNSET

from starke_symbolic.algebra.numbers import ONE
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.objective import Objective
from starke_symbolic.learners.targets import Expansion, Polynomial
from starke_symbolic.proof.kernel.findings import size_of
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.teaching.claim import condition_of
from starke_symbolic.proof.kernel.teaching.condition import Condition
from starke_symbolic.proof.kernel.teaching.space import Space
from starke_symbolic.render.page import Math, Matrix
from starke_symbolic.render.words import Objects
from starke_symbolic.render.words.displays import Symbol, coordinates, new_symbol


def unset(_: Objects) -> Any:
    return UNSET


def has_formula(at: Objects) -> bool:
    return isinstance(at.certificate.target, Polynomial)


def has_expansion(at: Objects) -> bool:
    return isinstance(at.certificate.target, Expansion)


def has_learner(at: Objects) -> bool:
    return isinstance(at.learner, Learner)


def new_names(at: Objects) -> tuple[Math, ...]:
    return coordinates(range(len(at.variables)))


def loss_formula(at: Objects) -> Math:
    return Math(at.learner.loss.formula.format(f="g", y="y", w=at.learner.loss.width))


def omega_star(at: Objects) -> Any:
    return at.learner.regularizer.omega_star(at.squared_norm)


def scale(at: Objects) -> Any:
    return getattr(at.certificate, "scale", 1)


def scaled_target(at: Objects) -> Any:
    return at.certificate.target.scaled(at.scale) if at.scale != 1 else at.certificate.target


def condition(at: Objects) -> Condition:
    return Condition(at.target, at.learner)


def space(at: Objects) -> Space:
    return Space.of(at.target, at.learner)


def form_of_f(at: Objects) -> Symbol:
    return new_symbol(at.page, at.condition.problem)


def form_of_target(at: Objects) -> Symbol:
    problem = RankProblem(at.certificate.target.form(), real=at.certificate.field == "real")
    return new_symbol(at.page, problem)


def pool(at: Objects) -> Matrix:
    return Matrix(condition_of(at.certificate).pool or ())


def function(at: Objects) -> Any:
    return at.certificate.target.function()


def function_terms(at: Objects) -> list[dict[str, Any]]:
    target = at.function
    return [
        {"c": c, "monomial": Polynomial(target.variables, ((exponent, ONE),))}
        for exponent, c in target.monomials.items()
    ] + [{"c": c, "monomial": None, "x": tuple(x)} for c, x in target.terms]


def function_norm(at: Objects) -> Any:
    objective = Objective.of(at.learner, [], at.function)
    return objective.penalized_norm(objective.locate(at.function))


def set_size(at: Objects) -> int:
    return size_of(at.examples)
