"""The target of a claimed teaching set. Unlike any other, it may hold radicals."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Rational
from typing import Any

import numpy as np

from starke_symbolic.algebra.numbers import ONE
from starke_symbolic.errors import InputError, LimitError
from starke_symbolic.learners.functions import Function
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.outputs import Outputs
from starke_symbolic.learners.targets import Expansion, Polynomial, Target
from starke_symbolic.parsing.files.csv_files import read_table
from starke_symbolic.parsing.files.inputs import InputFile, as_file
from starke_symbolic.parsing.files.roles import read_terms
from starke_symbolic.parsing.files.tables import Table
from starke_symbolic.parsing.frames import frame_table
from starke_symbolic.parsing.learners import LearnerOptions, read_learner
from starke_symbolic.parsing.points import as_array
from starke_symbolic.parsing.scalars import shown
from starke_symbolic.parsing.sets import real_rows, real_vector
from starke_symbolic.parsing.text import names
from starke_symbolic.parsing.text.radicals import read_radical_polynomial, read_real
from starke_symbolic.tasks.models import outputs_task, read_model
from starke_symbolic.tasks.with_learner import read_task

_IRRATIONAL = re.compile(
    r"[√∛]|(?:[Ss]qrt|cbrt|exp|CRootOf)[(\[]|(?:\^|\*\*)\s*(?:[({][^)}]*/|[-(\d]*\.)"
    r"|\\sqrt|\\exp|\^\s*\{?\s*\\[dt]?frac"
)


@dataclass(frozen=True)
class Claimed:
    outputs: Sequence[Function]
    learner: Learner
    rational: Target | Outputs | None
    """The same target, if it has no radicals."""


def read_claimed(
    given: Any, variables: str | Sequence[object] | None, weights: Any, options: LearnerOptions
) -> Claimed:
    given = as_file(given)
    if (model := read_model(given, variables, weights)) and model.width > 1:
        several, learner = outputs_task(model, options)
        return Claimed(list(map(Function.of, several.each())), learner, several)
    try:
        target, learner = read_task(given, variables, weights, options)
    except InputError as error:
        listed = None if variables is None else names.declared(variables)
        function = None if isinstance(error, LimitError) else _with_radicals(given, listed, weights)
        if function is None:
            raise
        # The learner's defaults depend only on which monomials there are.
        shape: Target = Polynomial(function.variables, tuple((e, ONE) for e in function.monomials))
        if function.terms:
            shape = Expansion(function.variables, (), ())
        return Claimed([function], read_learner(options, shape), None)
    return Claimed([Function.of(target)], learner, target)


def _with_radicals(given: Any, variables: Sequence[str] | None, weights: Any) -> Function | None:
    if table := frame_table(given, "weight", weights):
        cells = " ".join(cell for j in range(table.width) for cell in table.cells(j))
        return _from_table(table, variables) if _IRRATIONAL.search(cells) else None
    is_array = not isinstance(given, str) and (isinstance(given, Sequence) or np.ndim(given))
    if weights is not None and not is_array:
        return None
    if isinstance(given, InputFile):
        if given.kind == "table" and _IRRATIONAL.search(given.text):
            return _from_table(read_table(given), variables)
        given = given.text
    elif is_array:
        entries = [*np.ravel(as_array(given)), *np.ravel(as_array(weights))]
        if not any(
            _IRRATIONAL.search(shown(x, None)) for x in entries if not isinstance(x, Rational)
        ):
            return None
        points = real_rows(given, "points")
        if weights is not None and np.ndim(weights) != 1:
            raise InputError("weights must be a one-dimensional array")
        alphas = [ONE] * len(points) if weights is None else real_vector(weights, "weights")
        found = names.numbered(len(points[0])) if variables is None else tuple(variables)
        if len(alphas) != len(points) or len(found) != len(points[0]):
            raise InputError("each point needs one weight, and one coordinate for each variable")
        return Function(found, terms=list(zip(alphas, points, strict=True)))
    if isinstance(given, Rational) or not _IRRATIONAL.search(shown(given, None)):
        return None
    if hasattr(given, "free_symbols"):
        return _from_sympy(given, variables)
    return read_radical_polynomial(given, variables) if isinstance(given, str) else None


def _from_table(table: Table, variables: Sequence[str] | None) -> Function:
    found, terms = read_terms(table, variables, read_real)
    return Function(found, terms=terms)


def _from_sympy(given: Any, variables: Sequence[str] | None) -> Function | None:
    import sympy

    from starke_symbolic.parsing.sympy_input import variables_of

    expression, found = given.as_expr(), variables_of(given, variables)
    symbols = {str(symbol): symbol for symbol in expression.free_symbols}
    if not found or not expression.is_polynomial():
        return None
    polynomial = sympy.Poly(expression, *(symbols.get(n, sympy.Symbol(n)) for n in found))
    return Function(found, {e: read_real(c, "a coefficient") for e, c in polynomial.terms() if c})
