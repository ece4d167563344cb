"""Where `teach`, `rank` and `check` send a call that names parameters."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from starke_symbolic.api import regularizer_cases
from starke_symbolic.api.cases import CasesResult
from starke_symbolic.api.conditions import ConditionResult, decide
from starke_symbolic.api.families import rank_family, teach_family
from starke_symbolic.errors import InputError
from starke_symbolic.parsing.files.inputs import InputFile, as_file
from starke_symbolic.parsing.learners import LearnerOptions
from starke_symbolic.parsing.text import names
from starke_symbolic.parsing.text.regularizers import read_regularizer
from starke_symbolic.parsing.text.spellings import as_word
from starke_symbolic.proof.kernel.ranks.claim import Field
from starke_symbolic.render.functions import callers_symbols
from starke_symbolic.tasks.targets import read_source
from starke_symbolic.time_limits import best_answer, within

if TYPE_CHECKING:
    import sympy

Names = str | Sequence[object] | None

_PATIENCE_SECONDS = 60
"""For a condition, if no time limit is given: its formulas can swell without end."""


def parameter_symbols(parameter: Any, *formulas: Any) -> tuple[sympy.Symbol, ...]:
    """From "a,b", a name or a sympy symbol, or a list of those. The caller's symbols are kept."""
    import sympy

    given = parameter if isinstance(parameter, Sequence) else [parameter]
    found = tuple(map(as_word, names.declared(given)))
    if not found or not all(name.isidentifier() for name in found):
        raise InputError(f"a parameter is a name, such as c, and not {str(parameter)[:60]!r}")
    own = {str(symbol): symbol for each in formulas for symbol in callers_symbols(each, given)}
    return tuple(own.get(name, sympy.Symbol(name)) for name in found)


def require_without(others: Mapping[str, Any]) -> None:
    for name, value in others.items():
        if value is not None and value is not False:
            raise InputError(f"--parameter does not go with --{name.replace('_', '-')}")


def teach_cases(
    target: Any,
    parameter: Any,
    variables: Names,
    weights: Any,
    time_limit: float | None,
    seed: int,
    options: LearnerOptions,
) -> CasesResult[Any]:
    symbol, *others = parameter_symbols(parameter, target, options.get("regularizer"))
    if others:
        raise InputError("`teach` takes one parameter; `check` takes any number")
    options = _with_files_regularizer(target := as_file(target), options, time_limit)
    if _is_plain(options.get("regularizer")):
        require_without({"weights": weights})
        result: CasesResult[Any] = teach_family(
            target, symbol.name, variables, time_limit, seed, options
        )
    else:
        search = partial(_for_regularizers, target, symbol.name, variables, weights, seed, options)
        result, interrupted = best_answer(search, time_limit)
        result = replace(result, interrupted=interrupted)
    return replace(result, _symbol=symbol)


def rank_cases(
    target: Any, parameter: Any, variables: Names, time_limit: float | None, seed: int, field: Field
) -> CasesResult[Any]:
    symbol, *others = parameter_symbols(parameter, target)
    if others:
        raise InputError("`rank` takes one parameter")
    return replace(
        rank_family(target, symbol.name, variables, time_limit, seed, field), _symbol=symbol
    )


def check_condition(
    target: Any,
    examples: Any,
    y: Any,
    parameter: Any,
    variables: Names,
    weights: Any,
    time_limit: float | None,
    options: LearnerOptions,
) -> ConditionResult:
    from starke_symbolic.tasks.with_parameters import read_parametric

    symbols = parameter_symbols(parameter, target, options.get("regularizer"))
    listed = list(map(str, symbols))
    options = _with_files_regularizer(target := as_file(target), options, time_limit)
    read = partial(read_parametric, target, examples, y, listed, variables, weights, options)
    patience = _PATIENCE_SECONDS if time_limit is None else math.inf
    return within(time_limit, partial(decide, read, symbols, patience))


def _with_files_regularizer(
    target: Any, options: LearnerOptions, time_limit: float | None
) -> LearnerOptions:
    """A JSON target's regularizer may hold a parameter, as a typed one may."""
    if options.get("regularizer") is not None or not isinstance(target, InputFile):
        return options
    return options | {"regularizer": within(time_limit, partial(_own_regularizer, target))}


def _own_regularizer(file: InputFile) -> object:
    if file.kind != "JSON":
        return None
    return read_source(file, None, None, algebraic=True).options.get("regularizer")


def _is_plain(regularizer: Any) -> bool:
    try:
        read_regularizer(0 if regularizer is None else regularizer)
    except InputError:
        return False
    return True


def _for_regularizers(
    target: Any, parameter: str, variables: Names, weights: Any, seed: int, options: LearnerOptions
) -> Iterator[CasesResult[Any]]:
    source = read_source(target, variables, weights, expand=True, algebraic=True)
    yield from regularizer_cases.search(source, parameter, seed, options)
