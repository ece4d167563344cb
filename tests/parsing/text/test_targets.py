"""Targets as people type and paste them."""

import json
from fractions import Fraction
from functools import partial

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from starke_symbolic import InputError, StarkeError, check, teach, waring_rank
from starke_symbolic.algebra.decimals import to_float
from starke_symbolic.parsing.text.polynomials import read_polynomial
from starke_symbolic.tasks.targets import read_source


@pytest.mark.parametrize(
    ("arguments", "size"),
    [
        (["x^4+(x+y)^4"], 2),
        *[(["x^2*y", "--seed", seed], 3) for seed in range(3)],
        (["x^3-3*x*y^2"], 3),
        (["-x^2"], 1),
        (["0"], 0),
        (["x+y", "--coef0", 1], 2),
        (["0.01*x^2+0.06*x*y+0.09*y^2"], 1),
        (["E^2+I^2+S^2+N^2+lambda^2"], 5),
        (["x1*x2+x12^2"], 3),
        *[([text], 2) for text in ("x**2+y**2", "x^2 + y^2", "x² + y²", "2x^2 − 3y^2")],
        (["x^3-3xy^2", "--variables", "x,y"], 3),
        (["xyz", "--variables", "x,y,z"], 4),
    ],
)
def test_a_typed_target(starke, arguments, size):
    printed = json.loads(starke("teach", *arguments, "--json").output)
    assert (printed["lower"], printed["upper"], len(printed["examples"])) == (size,) * 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["x^3-3xy^2"], "x*y"),
        (["xyz"], "--variables"),
        (['len("ab")*x'], "column 5"),
        (["sin(x)"], "column 1: sin(…) is a function"),
        (["1/x"], "column 2: a polynomial cannot divide"),
        (["x^2+"], "column 5: the expression ends too soon"),
        (["targets.csv"], "no such file"),
        (["x^2+y", "--coef0", 0], "a positive coef0 adds the lower ones"),
        (["x^3", "--degree", 2], "raise the kernel's degree"),
        (["(x+y+z)^100000"], "limit is 500"),
        (["(a+b+c+d+e+f)^5000"], "limit is 500"),
        (["(a+b+c+d+e+f)^400"], "monomials"),
        (["9^9^9^9*x"], "digits"),
        (["1e999999999*x"], "digits"),
        (["(" * 50_000], "nesting"),
        (["x", "--digits", 10**7], "digits"),
        (["x", "--time-limit", 0], "time limit"),
    ],
)
def test_bad_input_names_its_cause_and_spares_the_output_file(starke, tmp_path, arguments, cause):
    (tmp_path / "set.csv").write_text("kept")
    outcome = starke("teach", *arguments, "--output", "set.csv")
    assert (outcome.exit_code, outcome.stdout) == (2, "")
    assert cause in outcome.stderr
    assert (tmp_path / "set.csv").read_text() == "kept"


def test_every_kind_of_target_gives_the_same_set(tmp_path):
    x, y = sympy.symbols("x y")
    points = [[1, 0], [0, 1], [1, 1], [1, -1]]
    (tmp_path / "form.txt").write_bytes("\ufeff# a circle\r\n3*x^2\r\n + 3*y^2\r\n".encode())
    (tmp_path / "points.csv").write_text("x,y\n1,0\n0,1\n1,1\n1,-1\n")
    targets = [3 * x**2 + 3.0 * y**2, sympy.Poly(3 * x**2 + 3 * y**2), tmp_path / "form.txt"]
    targets += [tmp_path / "points.csv", points, np.array(points, dtype=float)]
    for target in targets:
        found = waring_rank(target, degree=2, variables="x,y")
        assert sum(p.weight * (p.point[0] * x + p.point[1] * y) ** 2 for p in found.powers) == (
            3 * x**2 + 3 * y**2
        )


def test_weights_are_exact_and_go_only_with_points():
    found = waring_rank([[1, 2]], weights=[Fraction(1, 3)], degree=3)
    assert found.powers == ((sympy.Rational(1, 3), (1, 2)),)
    with pytest.raises(InputError, match="weights"):
        teach("x", weights=[1])


def test_variables_sort_naturally():
    assert teach("x10 + x2 + x1").variables == ("x1", "x2", "x10")


EXPRESSIONS = st.recursive(
    st.sampled_from(["x", "y", "2", "3", "0.5", "10"]),
    lambda inner: st.one_of(
        st.builds("{} {} {}".format, inner, st.sampled_from("+-*"), inner),
        st.builds("({})**{}".format, inner, st.integers(0, 3)),
        st.builds("-{}".format, inner),
        st.builds("{}/4".format, inner),
    ),
    max_leaves=8,
)


@settings(max_examples=150)
@given(EXPRESSIONS)
def test_the_grammar_agrees_with_sympy_and_reads_its_own_output(text):
    target = read_polynomial(text, ["x", "y"])
    reference = sympy.Poly(sympy.sympify(text, rational=True), *sympy.symbols("x y"))
    assert {e: sympy.Rational(str(c)) for e, c in target.terms} == reference.as_dict()
    assert read_polynomial(str(target), ["x", "y"]) == target


PIECES = [*"xy019+-*/^() .e²⁻√,{}_\n#é\0", "**", "sqrt(", "1e9", "999", "x1", "\ud800"]
PIECES += ["[", "]", "\\", "\\frac", "\\sqrt", "\\alpha", "\\left(", "\\right)", "$", ";", "x_{1}"]


@pytest.mark.filterwarnings("ignore::starke_symbolic.InputWarning")
@settings(max_examples=600)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_gives_a_polynomial_or_our_own_error(text):
    try:
        target = read_polynomial(text)
    except StarkeError as error:
        assert str(error)
    else:
        assert str(read_polynomial(str(target), target.variables)) == str(target)


@pytest.mark.parametrize(
    "text",
    [
        "(sqrt(2)*x + cbrt(-3)*y)^3 - x/(1 + sqrt(2))",
        "sqrt(3 + 2*sqrt(2))*x - sqrt(2)*x + 8^(-2/3)*y + 2^(-3/2)",
        "sqrt(2)*sqrt(3)*x - sqrt(6)*x + CRootOf(t^3 - t - 1, 0)^2*y",
    ],
)
def test_one_reading_narrows_to_a_number_field_and_to_the_reals(text):
    source = read_source(text, "x,y")
    wanted = sympy.sympify(text.replace("cbrt(-3)", "(-cbrt(3))"))
    wanted = sympy.Poly(wanted.evalf(30), *sympy.symbols("x y")).as_dict()
    wanted = pytest.approx({e: float(c) for e, c in wanted.items() if abs(c) > 1e-20})
    (function,), _, _ = source.real_task({})
    for terms in (source.target.terms, function.monomials.items()):
        assert {e: to_float(c) for e, c in terms} == wanted


@pytest.mark.parametrize("verb", [teach, partial(check, examples=[[1, 1]])])
def test_a_divisor_that_is_secretly_0_is_refused(verb):
    with pytest.raises(InputError, match="column 2: division by 0"):
        verb("x/(sqrt(2)*sqrt(3) - sqrt(6))")
