"""Where `teach`, `rank` and `check` send a call that names parameters."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from starke_symbolic.api.questions import Question, checked
from starke_symbolic.certificates.arguments import obstacle
from starke_symbolic.conflicts import IN_TARGET
from starke_symbolic.effort import giving_up_after
from starke_symbolic.errors import InputError
from starke_symbolic.learners.losses import LOSSES
from starke_symbolic.parsing.files.target_files import TargetFile, as_target_file
from starke_symbolic.parsing.text import names
from starke_symbolic.parsing.text.spellings import as_word
from starke_symbolic.proof.extensions.parameters.regularizer_claim import require_covered
from starke_symbolic.proof.kernel.teaching.condition import Condition
from starke_symbolic.proof.kernel.theorem import Theorem
from starke_symbolic.rank.fields.families import rank_certificates
from starke_symbolic.render.functions import callers_symbols
from starke_symbolic.render.words import sentences
from starke_symbolic.results.cases import CasesResult, ConditionResult
from starke_symbolic.tasks.targets import read_family, read_source
from starke_symbolic.teaching.driver import require_real
from starke_symbolic.teaching.families import family_certificates
from starke_symbolic.teaching.regularizers import regularizer_certificates
from starke_symbolic.teaching.request import unteachable

if TYPE_CHECKING:
    import sympy

_PATIENCE_SECONDS = 60
"""For a condition, if no time limit is given: its formulas can swell without end."""


def teach_cases(question: Question) -> CasesResult[Any]:
    symbol, *others = _symbols(question)
    if others:
        raise InputError("`teach` takes one parameter; `check` takes any number")
    return question.best(partial(_teach, symbol))


def rank_cases(question: Question) -> CasesResult[Any]:
    symbol, *others = _symbols(question)
    if others:
        raise InputError("`rank` takes one parameter")
    return question.best(partial(_rank_family, symbol))


def check_condition(question: Question) -> ConditionResult:
    return question.answer(partial(_condition, _symbols(question)))


def _symbols(question: Question) -> tuple[sympy.Symbol, ...]:
    """From "a,b", a name or a sympy symbol, or a list of those. The caller's symbols are kept."""
    import sympy

    parameter = question.parameter
    given = parameter if isinstance(parameter, Sequence) else [parameter]
    found = tuple(map(as_word, names.declared(given)))
    if not found or not all(name.isidentifier() for name in found):
        raise InputError(f"a parameter is a name, such as c, and not {str(parameter)[:60]!r}")
    formulas = (question.target, getattr(question, "learner", {}).get("regularizer"))
    own = {str(symbol): symbol for each in formulas for symbol in callers_symbols(each, given)}
    return tuple(own.get(name, sympy.Symbol(name)) for name in found)


def _rank_family(symbol: sympy.Symbol, question: Question) -> Iterator[CasesResult[Any]]:
    family, _ = read_family(question.target, symbol.name, question.variables)
    yield from checked(rank_certificates(family, question.field, question.seed), _symbol=symbol)


def _teach(symbol: sympy.Symbol, question: Question) -> Iterator[CasesResult[Any]]:
    """A JSON target's regularizer may hold the parameter, as a typed one may."""
    from starke_symbolic.parsing.text.regularizer_families import holds_parameter

    question.target = as_target_file(question.target)
    if question.learner.get("regularizer") is None and isinstance(question.target, TargetFile):
        question.learner["regularizer"] = question.target.options.get("regularizer")
    if holds_parameter(question.learner.get("regularizer") or 0, symbol.name):
        return _teach_regularizers(symbol, question)
    question.refuse_conflicts(IN_TARGET)
    return _teach_family(symbol, question)


def _teach_family(symbol: sympy.Symbol, question: Question) -> Iterator[CasesResult[Any]]:
    family, shape = read_family(question.target, symbol.name, question.variables)
    _, learner = shape.task(question.learner)
    yield from checked(family_certificates(family, learner, question.seed), _symbol=symbol)


def _teach_regularizers(symbol: sympy.Symbol, question: Question) -> Iterator[CasesResult[Any]]:
    from starke_symbolic.parsing.text.regularizer_families import read_multiples

    parameter, options = symbol.name, question.learner
    source = read_source(question.target, question.variables, question.weights).expanded()
    multiples = read_multiples(options["regularizer"], parameter)
    if any(names.Variables([parameter]).find(name) is not None for name in source.variables):
        raise InputError(
            f"`teach` takes the parameter {parameter} in the target or in the regularizer, not in "
            "both; `check` takes it in both"
        )
    loss = (source.options | {k: v for k, v in options.items() if v is not None}).get("loss")
    if loss in [name for name, kind in LOSSES.items() if kind().learns_direction]:
        raise InputError(
            f"{loss} loss needs the regularizer 0, so it does not go with --parameter there"
        )
    if source.model:
        source.model.require_teachable()
    target, learner = source.task(options | {"regularizer": "t/2"})
    require_covered(learner, target)
    require_real(target)
    condition = Condition(target, learner)
    argument = obstacle(condition) if learner.family == "radial" else None
    if argument:
        reason = sentences(Theorem(unteachable(condition, argument)).findings.lower_steps)
        raise InputError(f"no regularizer lets a set teach this target. {reason}")
    certificates = regularizer_certificates(condition, parameter, multiples, question.seed)
    for result in checked(certificates, _symbol=symbol):
        if not result._answer.cases:
            raise InputError(
                f"at every value of {parameter}, the regularizer is 0 or has a negative term"
            )
        yield result


def _condition(symbols: tuple[sympy.Symbol, ...], question: Question) -> ConditionResult:
    from starke_symbolic.algebra.conditions import condition_for
    from starke_symbolic.algebra.formulas import symbol
    from starke_symbolic.render.formulas import learner_text, regularizer_sum
    from starke_symbolic.tasks.with_parameters import read_parametric

    given = read_parametric(
        question.target,
        question.examples,
        question.y,
        list(map(str, symbols)),
        question.variables,
        question.weights,
        question.learner,
    )
    with giving_up_after(_PATIENCE_SECONDS if question.time_limit is None else math.inf):
        when = condition_for(given.teaches)
    if when is None:
        raise InputError(
            "at no value of the parameters is every cell defined, every count of copies at least "
            "1, and the regularizer increasing and convex"
        )
    own = {symbol(str(each)): each for each in symbols}
    learner = learner_text(given.learner, regularizer_sum(given.regularizer))
    return ConditionResult(when.xreplace(own), symbols, given.variables, learner)
