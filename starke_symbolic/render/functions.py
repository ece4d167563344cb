"""A learner's output, in each form that a user may want it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from flint import fmpq

from starke_symbolic.algebra.decimals import decimal
from starke_symbolic.algebra.monomials import monomial_value
from starke_symbolic.algebra.numbers import Number
from starke_symbolic.learners.kernels import Kernel, RadialKernel
from starke_symbolic.learners.wording import counted, monomial_text
from starke_symbolic.render.report import exact_text, short_exact_text

if TYPE_CHECKING:
    import sympy

    from starke_symbolic.training.settled import Learned

_SHOWN_TERMS = 12
_SHOWN_DIGITS = 10
_LONGEST_EXACT = 32


def function_text(function: Learned) -> str:
    """Short exact coefficients as they are, and others rounded, after a leading ≈."""
    pairs = [(w, f"k(({', '.join(map(_short, x))}), ·)") for w, x in function.terms[:_SHOWN_TERMS]]
    pairs += [(c, monomial_text(e, function.variables)) for e, c in function.monomials]
    pieces = [_term(_short(coefficient), factor) for coefficient, factor in pairs[:_SHOWN_TERMS]]
    count = len(function.terms) + len(function.monomials)
    rest = f" + … ({counted(count, 'term')})" if count > _SHOWN_TERMS else ""
    is_exact = not function.is_trimmed and all(_exact(c) for c, _ in pairs[:_SHOWN_TERMS])
    text = (" + ".join(pieces).replace("+ -", "- ") or "0") + rest
    return text if is_exact else f"≈ {text}"


def function_json(function: Learned | None, digits: int) -> dict[str, Any] | None:
    if function is None:
        return None
    return {
        "monomials": [
            {"exponents": list(e), "coefficient": decimal(c, digits), "exact": exact_text(c)}
            for e, c in function.monomials
        ],
        "terms": [
            {
                "point": [decimal(coordinate, digits) for coordinate in x],
                "weight": decimal(weight, digits),
                "exact": exact_text(weight),
            }
            for weight, x in function.terms
        ],
    }


def callers_symbols(target: Any, variables: Any) -> tuple[sympy.Basic, ...]:
    """The sympy symbols among the arguments. With assumptions, they equal no others of a name."""
    listed = [] if variables is None or isinstance(variables, str) else list(variables)
    given = [each for each in (*listed, target) if hasattr(each, "free_symbols")]
    if not given:
        return ()
    from starke_symbolic.parsing.sympy_input import symbols_of

    return tuple(symbol for each in given for symbol in symbols_of(each))


def function_expression(
    function: Learned | None, kernel: Kernel, digits: int, own: Sequence[sympy.Basic]
) -> sympy.Expr | None:
    if function is None:
        return None
    import sympy

    from starke_symbolic.algebra.formulas import FORMULAS
    from starke_symbolic.render.symbolic import closed_form

    def value(number: Number) -> sympy.Expr:
        exact = closed_form(number)
        return sympy.Float(decimal(number, digits), digits) if exact is None else exact

    named = {str(symbol): symbol for symbol in own}
    symbols = [named.get(name, sympy.Symbol(name)) for name in function.variables]
    parts = [value(c) * monomial_value(e, symbols) for e, c in function.monomials]
    for weight, x in function.terms:
        assert isinstance(kernel, RadialKernel)
        parts.append(value(weight) * kernel(symbols, list(map(value, x)), FORMULAS))
    return sympy.Add(*parts)


def _term(coefficient: str, factor: str) -> str:
    if not factor:
        return coefficient
    if coefficient in ("1", "-1"):
        return coefficient[:-1] + factor
    return f"({coefficient})*{factor}" if " " in coefficient else f"{coefficient}*{factor}"


def _exact(number: Number) -> str | None:
    return short_exact_text(number, _LONGEST_EXACT // (2 if isinstance(number, fmpq) else 1))


def _short(number: Number) -> str:
    return _exact(number) or decimal(number, _SHOWN_DIGITS)
