"""Forms for the tests, made with sympy and not with the package."""

import json
from pathlib import Path

import sympy
from flint import fmpq
from hypothesis import strategies as st

from starke_symbolic.parsing.text.polynomials import read_polynomial
from starke_symbolic.proof.kernel.ranks.problem import RankProblem

CASES = json.loads((Path(__file__).parent.parent / "cases" / "ranks.json").read_text("utf-8"))
"""Model-labelled from the literature."""


def symbols(dimension):
    return sympy.symbols(f"x1:{dimension + 1}")


def power_sum(terms, degree, variables=None):
    variables = variables or symbols(len(terms[0][1]))
    total = sympy.Poly(0, *variables)
    for weight, point in terms:
        linear = sum(c * x for c, x in zip(point, variables, strict=True))
        total += sympy.Poly(linear, *variables) ** degree * weight
    return total.as_expr()


def changed(text, random):
    """The form after an invertible integer change of coordinates."""
    form = sympy.parse_expr(text.replace("^", "**"))
    variables = sorted(form.free_symbols, key=str)
    size = len(variables)
    while (change := sympy.Matrix(size, size, lambda *_: random.randint(-2, 2))).det() == 0:
        pass
    return form.xreplace(dict(zip(variables, change * sympy.Matrix(variables), strict=True)))


def problem(form, *, real=True, affine=False, dimension=None):
    names = dimension and [str(x) for x in symbols(dimension)]
    return RankProblem(read_polynomial(str(form), names).form(), real, affine)


def rows(*vectors):
    return tuple(tuple(map(fmpq, vector)) for vector in vectors)


@st.composite
def planted(draw, dimensions=(2, 3), degrees=(2, 3, 4), most=5, reach=2):
    """Terms with entries so small that repeated, collinear and infinite points are common."""
    dimension, degree = draw(st.sampled_from(dimensions)), draw(st.sampled_from(degrees))
    point = st.tuples(*[st.integers(-reach, reach)] * dimension).filter(any)
    terms = st.lists(st.tuples(st.sampled_from([1, -1, 2, -2]), point), min_size=1, max_size=most)
    return draw(terms.filter(lambda chosen: power_sum(chosen, degree) != 0)), degree
