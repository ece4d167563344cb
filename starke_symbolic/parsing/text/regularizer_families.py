"""Typed regularizers with parameters: sums of regularizers, each times a formula."""

from collections import defaultdict
from typing import Any

import sympy

from starke_symbolic.algebra.formulas import symbol
from starke_symbolic.errors import InputError
from starke_symbolic.learners.regularizer import Regularizer
from starke_symbolic.parsing.scalars import from_python
from starke_symbolic.parsing.text.formulas import FormulaReader, as_text
from starke_symbolic.parsing.text.grammar import NAMES, parse, tokens
from starke_symbolic.parsing.text.regularizers import read_regularizer
from starke_symbolic.proof.extensions.parameters.cases import RegularizerMultiple


def read_parts(given: Any, read: FormulaReader) -> list[tuple[sympy.Expr, Regularizer]]:
    """Here t is always the squared norm. Terms whose factors are proportional make one part."""
    own = FormulaReader([name for name in read.parameters if name != "t"])
    t = sympy.Symbol("t", positive=True)
    formula = own(given, "the regularizer", ["t"]).subs(symbol("t"), t)
    read.domain += [each for each in own.domain if not each[0].has(symbol("t"))]
    factors: defaultdict[sympy.Expr, sympy.Expr] = defaultdict(int)
    for term in sympy.Add.make_args(sympy.expand(formula)):
        factor, shape = term.as_independent(t, as_Add=False)
        if shape.free_symbols - {t}:
            raise InputError("the regularizer: a parameter may only multiply a term, as in c*t^2")
        factors[shape] += factor
    parts: defaultdict[sympy.Expr, sympy.Expr] = defaultdict(int)
    # The term that grows fastest comes first, since its coefficient is the one that is positive.
    for shape in sorted(set(factors) - {1, 0}, key=_growth, reverse=True):
        ratios = ((first, sympy.cancel(factors[shape] / first)) for first in parts)
        first, ratio = next((pair for pair in ratios if pair[1].is_Rational), (factors[shape], 1))
        parts[first] += ratio * shape
    return [(factor, read_regularizer(shape)) for factor, shape in parts.items()]


def _growth(shape: sympy.Expr) -> tuple[bool, Any, str]:
    power = shape.exp if shape.is_Pow else 1
    return shape.has(sympy.exp), power, str(shape)


def read_multiples(given: Any, parameter: str) -> tuple[RegularizerMultiple, ...]:
    """For one parameter, in which each factor is a rational function."""
    found = []
    for factor, regularizer in read_parts(given, FormulaReader([parameter])):
        sides = [side.as_poly(symbol(parameter)) for side in sympy.fraction(sympy.cancel(factor))]
        if not all(side is not None and side.domain in (sympy.ZZ, sympy.QQ) for side in sides):
            raise InputError(
                f"the regularizer: `teach` needs {factor} to be a quotient of polynomials in "
                f"{parameter} with rational coefficients"
            )
        above, below = (tuple(map(from_python, side.all_coeffs()[::-1])) for side in sides)
        if any(above):
            found.append(RegularizerMultiple(above, below, regularizer))
    if not found:
        raise InputError(f"the regularizer is constant in t, whatever {parameter} is")
    return tuple(found)


def holds_parameter(given: object, parameter: str) -> bool:
    """Whether a regularizer has any name but t. The parameter may also stand before a bracket."""
    try:
        found = tokens(parse(as_text(given)), *NAMES, "FUNCTION")
    except InputError as error:
        raise error.at("the regularizer") from None
    names = {name for name in found if name.type != "FUNCTION" or name == f"{parameter}("}
    return bool(names - {"t", "t("})
