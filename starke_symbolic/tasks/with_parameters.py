"""A claimed teaching set whose target, regularizer and cells may hold parameters."""

from collections.abc import Sequence
from typing import Any

import sympy
from flint import fmpq

from starke_symbolic.algebra.closed_forms import rational
from starke_symbolic.conflicts import facts_of, refuse_conflicts
from starke_symbolic.errors import InputError
from starke_symbolic.parsing.frames import table_of
from starke_symbolic.parsing.learners import LearnerOptions
from starke_symbolic.parsing.sets import read_set
from starke_symbolic.parsing.text import names
from starke_symbolic.parsing.text.formulas import FormulaReader
from starke_symbolic.parsing.text.regularizer_families import read_parts
from starke_symbolic.tasks.targets import Names, read_source
from starke_symbolic.training.with_parameters import ParametricSet


def read_parametric(
    given: Any,
    examples: Any,
    y: Any,
    parameters: Sequence[str],
    variables: Names,
    weights: Any,
    options: LearnerOptions,
) -> ParametricSet:
    """The learner's defaults are those for values at which no term of the target vanishes."""
    if both := set(names.declared(variables or ())) & set(parameters):
        raise InputError(f"{min(both)} cannot be both in --variables and in --parameter")
    read, table = FormulaReader(parameters), table_of(examples, y)
    if table:
        read.require_header(table)
    source = read_source(given, variables, weights, read).for_examples(table)
    typed = options.get("regularizer")
    if typed is None and source.model is None:
        typed = source.options.get("regularizer")
    parts = [] if typed is None else read_parts(typed, read)
    if typed is not None:
        options = options | {"regularizer": parts[0][1] if parts else 0}
    (target, *others), learner, _ = source.real_task(options)
    refuse_conflicts(facts_of("check", "--parameter", learner))
    if typed is None and not learner.regularizer.is_zero:
        parts = [(sympy.S.One, learner.regularizer)]
    found = read_set(table or examples, y, target.variables, read)
    if others or any(len(labels) > 1 for labels in found.labels):
        raise InputError("--parameter does not go with several outputs")
    rows = zip(found.points, found.labels, found.copies, strict=True)
    return ParametricSet(
        learner,
        parts,
        target.variables,
        {exponent: _formula(c) for exponent, c in target.monomials.items()},
        [(_formula(weight), list(map(_formula, x))) for weight, x in target.terms],
        [(list(map(_formula, x)), _formula(label), _formula(n)) for x, (label,), n in rows],
        read.domain,
    )


def _formula(number: Any) -> sympy.Expr:
    return number if isinstance(number, sympy.Expr) else rational(fmpq(number))
