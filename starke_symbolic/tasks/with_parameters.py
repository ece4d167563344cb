"""A claimed teaching set whose target, regularizer and cells may hold parameters."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import sympy

from starke_symbolic.algebra.closed_forms import rational
from starke_symbolic.algebra.formulas import symbol
from starke_symbolic.algebra.monomials import Exponent
from starke_symbolic.algebra.numbers import ONE
from starke_symbolic.errors import InputError
from starke_symbolic.learners.functions import Function
from starke_symbolic.learners.targets import Expansion, Polynomial
from starke_symbolic.parsing.files.columns import match_columns
from starke_symbolic.parsing.files.csv_files import read_table
from starke_symbolic.parsing.files.inputs import InputFile, as_file
from starke_symbolic.parsing.files.roles import further_variables, read_terms, roles_of
from starke_symbolic.parsing.files.tables import Table
from starke_symbolic.parsing.frames import frame_table, table_of
from starke_symbolic.parsing.learners import LearnerOptions
from starke_symbolic.parsing.points import as_array
from starke_symbolic.parsing.sets import is_pair
from starke_symbolic.parsing.text import names
from starke_symbolic.parsing.text.formulas import FormulaReader, as_text, other_names
from starke_symbolic.parsing.text.regularizer_families import read_parts
from starke_symbolic.tasks.targets import Source, read_source
from starke_symbolic.tasks.with_learner import task_of
from starke_symbolic.training.with_parameters import ParametricSet, Vector

_Monomials = dict[Exponent, sympy.Expr]
_Terms = Sequence[tuple[sympy.Expr, Vector]]


def read_parametric(
    given: Any,
    examples: Any,
    y: Any,
    parameters: Sequence[str],
    variables: str | Sequence[object] | None,
    weights: Any,
    options: LearnerOptions,
) -> ParametricSet:
    """The learner's defaults are those for values at which no term of the target vanishes."""
    read, listed = (
        FormulaReader(parameters),
        None if variables is None else names.declared(variables),
    )
    if both := set(listed or ()) & set(parameters):
        raise InputError(f"{min(both)} cannot be both in --variables and in --parameter")
    if table := table_of(examples, y):
        _require_header(table, parameters)
    source, monomials, terms = _target(as_file(given), listed, weights, read)
    if table and listed is None and not terms:
        further = further_variables(table, "examples", source.target.variables)
        if further:
            source, monomials, terms = _target(as_file(given), further, weights, read)
    typed = options.get("regularizer")
    parts = [] if typed is None else read_parts(typed, read)
    stand_in = None if typed is None else parts[0][1] if parts else 0
    target, learner = task_of(source, options | {"regularizer": stand_in})
    if learner.seeks_direction and not learner.loss.learns_direction:
        raise InputError("--parameter does not go with --goal direction; scale the target by one")
    if typed is None and not learner.regularizer.is_zero:
        parts = [(sympy.S.One, learner.regularizer)]
    if monomials is None:
        plain: Any = Function.of(target)
        monomials = {e: rational(c) for e, c in plain.monomials.items()}
        terms = [(rational(w), list(map(rational, x))) for w, x in plain.terms]
    rows = _examples(examples, y, table, target.variables, read)
    return ParametricSet(learner, parts, target.variables, monomials, terms, rows, read.domain)


def _target(
    given: Any, listed: Sequence[str] | None, weights: Any, read: FormulaReader
) -> tuple[Source, _Monomials | None, _Terms]:
    """A source of the target's shape, and its formulas; or else one that holds the target."""
    is_file = isinstance(given, InputFile)
    table = read_table(given) if is_file and given.kind == "table" else None
    if table := table or frame_table(given, "weight", weights):
        _require_header(table, read.parameters)
        found, weighted = read_terms(table, listed, read)
        terms: _Terms = [(weight, list(x)) for weight, x in weighted]
        return Source(Expansion(found, (), ())), {}, terms
    if isinstance(given, list | tuple | np.ndarray):
        points = _rows(given, "points", read)
        alphas = [1] * len(points) if weights is None else weights
        if not points or np.shape(alphas) != (len(points),):
            raise InputError("a target needs some points, and one weight for each")
        found, _ = match_columns("a point", None, len(points[0]), listed)
        terms = [(read(a, "a weight"), x) for a, x in zip(alphas, points, strict=True)]
        return Source(Expansion(found, (), ())), {}, terms
    is_formula = given.kind == "polynomial" if is_file else isinstance(given, str | sympy.Basic)
    if not is_formula or weights is not None:
        return read_source(given, listed, weights), None, []
    text = as_text(given.text if is_file else given)
    found = tuple(other_names(text, read.parameters) if listed is None else listed)
    formula = read(text, "the target", found)
    polynomial = formula.as_poly(*map(symbol, found), sympy.Dummy())
    if polynomial is None or any(f.has(*map(symbol, found)) for f, _ in read.domain if found):
        raise InputError(f"the target is not a polynomial in {', '.join(found)}")
    monomials = {e[:-1]: c for e, c in polynomial.terms() if c != 0}
    return Source(Polynomial(found, tuple((e, ONE) for e in monomials))), monomials, []


def _examples(
    given: Any, labels: Any, table: Table | None, variables: Sequence[str], read: FormulaReader
) -> list[tuple[Vector, sympy.Expr, sympy.Expr]]:
    if table:
        _, roles = roles_of(table, "examples", variables).matched(variables)
        if len(roles.labels) > 1:
            raise InputError("--parameter does not go with a set for several outputs")
        columns = roles.coordinates + roles.labels
        if roles.copies is None:
            rows = [[*row, sympy.S.One] for row in table.values(columns, read)]
        else:
            rows = list(map(list, table.values([*columns, roles.copies], read)))
    elif labels is None and isinstance(given, Sequence) and all(map(is_pair, given)):
        rows = _rows([[*row[0], row[1], *(row[2:] or [1])] for row in given], "examples", read)
    else:
        rows = _rows(given, "examples", read)
        if labels is not None and np.shape(labels) != (len(rows),):
            raise InputError(f"y must be a one-dimensional array of {len(rows)} labels")
        ends = [[] for _ in rows] if labels is None else [[read(y, "a label")] for y in labels]
        rows = [[*row, *end, sympy.S.One] for row, end in zip(rows, ends, strict=True)]
    for *x, _, copies in rows:
        match_columns("an example", None, len(x), variables)
        if copies.is_number and not (copies.is_Integer and copies >= 1):
            raise InputError(f"copies must be a whole number, at least 1, not {copies}")
    return [(row[:-2], row[-2], row[-1]) for row in rows]


def _rows(given: Any, what: str, read: FormulaReader) -> list[list[sympy.Expr]]:
    array = as_array(given)
    if array.ndim == 0 or (len(array) and (array.ndim != 2 or not array.size)):
        raise InputError(f"{what} must be a two-dimensional array with rows of equal length")
    return [[read(cell, f"{what}[{i}]") for cell in row] for i, row in enumerate(array)]


def _require_header(table: Table, parameters: Sequence[str]) -> None:
    """A first row of formulas looks like one, and would be lost."""
    try:
        for cell in table.header or [""]:
            FormulaReader(parameters)(cell, "a name")
    except InputError:
        return
    raise InputError(f"{table.path} starts with a row of formulas; put a header such as x,y,label")
