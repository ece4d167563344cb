import json
import pickle
from pathlib import Path

import pytest
import sympy

from starke_symbolic import InputError, UndecidedError, check, teach

x, y = sympy.symbols("x y")
CUBIC = "496*x^3 + 1740*x^2*y + 2040*x*y^2 + 800*y^3"
POINTS = "x,y,weight\n0,0,1\n1,0,-3\n1,2,2\n"

WITH_RADICALS = [
    f"{CUBIC.replace(' ', '')} --regularizer t/10^7",
    f"{CUBIC.replace(' ', '')} --regularizer t/10^7 --loss hinge --labels sign",
    "x^3-3*x*y^2 --regularizer t+t^2",
    "x^2+x*y --regularizer t^(3/2)",
    "x/2-y/3 --regularizer exp(t)",
    "x^2+x-y --gamma 2 --loss hinge",
    "3*x-y --loss hinge",
    "x^2-y^2+5 --bias",
    "x+2*y-2 --bias --loss hinge",
    "0 --variables x",
    "x^2-x*y --regularizer 0",
    "x^3-3*x*y^2 --regularizer 0 --loss hinge",
    "x^2+2*y^2 --regularizer 0 --loss hinge --labels sign",
    "x-y+1 --regularizer 0 --loss hinge --bias",
    "x-2*y+3*z --loss perceptron",
    "x^2-2*y^2 --loss perceptron",
    "points.csv --degree 2",
    "points.csv --kernel gaussian",
    "points.csv --kernel laplacian --norm 2 --bias",
    "points.csv --kernel exponential --loss hinge --regularizer t+t^2/99",
]
ROUNDED_ONLY = [
    "x-y --loss logistic",
    "x^2-y^2 --loss logistic --labels sign",
    "x-2 --loss logistic --bias",
    "x-y --loss logistic --regularizer 0",
    "points.csv --kernel gaussian --loss logistic",
    "x^5+x^4*y+3*x^2*y^3-y^5",
]


def verdict(starke, *arguments):
    run = starke("check", *arguments, "--examples", "set.csv", "--json")
    answer = json.loads(run.stdout)
    assert run.exit_code == (0 if answer["teaches"] else 1)
    return answer


@pytest.mark.parametrize("task", WITH_RADICALS + ROUNDED_ONLY)
def test_check_reads_and_accepts_whatever_teach_writes(starke, task):
    Path("points.csv").write_text(POINTS)
    arguments = task.split()
    taught = json.loads(starke("teach", *arguments, "--output", "set.csv", "--json").stdout)
    answer = verdict(starke, *arguments)
    assert answer["teaches"]
    assert (answer["size"], answer["lower"]) == (taught["upper"], taught["lower"])
    lines = Path("set.csv").read_text().splitlines()
    if len(lines) > 1 and taught["status"] == "exact":
        Path("set.csv").write_text("\n".join(lines[:-1]))
        assert not verdict(starke, *arguments, "--tolerance", "1e-12")["teaches"]
    if task in WITH_RADICALS:
        starke("teach", *arguments, "--output", "set.csv", "--exact", "--distinct")
        answer = verdict(starke, *arguments)
        assert (answer["teaches"], answer["exact"]) == (True, True)


def test_a_label_that_is_off_by_very_little_fails_and_the_message_says_how_little():
    result = check("y - x", [[-1, 1, "5/2 + 10^-24"]])
    assert not result
    assert result.faulty_example == 1
    assert "off by 1e-24" in result.reason
    assert result.relative_distance == pytest.approx(4e-25, abs=1e-35)
    assert "--tolerance 1e-24" in repr(result)
    assert check("y - x", [[-1, 1, "5/2 + 10^-24"]], tolerance="4e-25")
    assert not check("y - x", [[-1, 1, "5/2 + 10^-24"]], tolerance="3.9e-25")


def test_a_wrong_set_shows_the_real_output_and_gets_no_hint():
    result = check("y - x", [[-1, 1, "3/2"]])
    assert result.output == 3 * (y - x) / 5
    assert "have 5/2 there" in result.reason
    assert "tolerance" not in repr(result)
    assert result.minimal is None


def test_the_example_at_fault_is_named_by_its_row():
    rows = [[1, 0, "5/4"], [1, 0, "5/4"], [0, 1, 7]]
    assert check("x^2 + y^2", rows).faulty_example == 3
    assert check("x^2 + y^2", [*rows[:2], [0, 1, "3/2"]])


def test_a_hinge_example_beyond_the_margin_has_dual_weight_0():
    result = check("y - x", [[-1, 1, 1]], loss="hinge")
    assert result.output == (y - x) / 2
    assert "1 above 1" in result.reason


def test_a_set_that_is_too_large_says_by_how_much():
    result = check("x + y", [[1, 0, "3/2"], [0, 1, "3/2"]])
    assert (result.teaches, result.minimal, result.lower, result.upper) == (True, False, 1, 1)
    assert "smaller by 1" in repr(result)


@pytest.mark.parametrize(
    ("target", "rows", "options", "cause"),
    [
        ("x + y", [[1, 0, 1]], {"regularizer": 0}, "do not span"),
        ("x", [[1, 1]], {"regularizer": 0, "loss": "hinge"}, "example 1 can move"),
        ("x", [["1/2", 1], ["-1/2", -1]], {"bias": True, "loss": "hinge"}, "fix the bias"),
        ("x", [[1, 0, 1], [0, 1, 1]], {"loss": "perceptron"}, "can move"),
        ("x", [[0, 1, 1], [0, 1, -1]], {"loss": "perceptron"}, "do not span"),
    ],
)
def test_a_target_that_is_one_of_many_minimizers_is_not_taught(target, rows, options, cause):
    variables = "x,y" if len(rows[0]) == 3 else "x"
    for tolerance in (None, 1e-6):
        result = check(target, rows, variables=variables, tolerance=tolerance, **options)
        assert not result.teaches
        assert result.second_minimizer not in (None, result.output)
        assert tolerance or cause in result.reason
    again = check(result.second_minimizer, rows, variables=variables, degree=1, **options)
    assert "is a minimizer" in again.reason


def test_many_minimizers_pass_if_all_are_within_the_tolerance():
    # The loss is level from 1 to 1 + 10⁻⁹: there the second example's fall meets the third's rise.
    rows = [[1, 1], ["1/(1 + 10^-9)", 1], ["-1/(1 + 10^-9)", 1]]
    options = {"loss": "hinge", "regularizer": 0}
    assert "not the only one" in check("x", rows, **options).reason
    assert check("x", rows, tolerance=1e-8, **options)
    assert not check("x", rows, tolerance=1e-10, **options)


def test_a_rounded_set_for_perceptron_loss_is_moved_onto_the_boundary():
    rows = [[1, 0, 1], ["-1e-12", 1, 1], ["-1e-12", -1, 1]]
    options = {"loss": "perceptron", "variables": "x,y"}
    exact = check("x", rows, **options)
    assert (exact.teaches, exact.faulty_example, exact.output) == (False, 2, 0)
    assert "--tolerance 1e-11" in repr(exact)
    assert check("x", rows, tolerance=1e-11, **options)


def test_labels_must_be_signs_if_the_learner_says_so():
    rows = [[-1, 1, "1/2"]] * 2
    assert check("y - x", rows, loss="hinge")
    assert "not ±1" in check("y - x", rows, loss="hinge", labels="sign").reason


@pytest.mark.parametrize(
    "target",
    ["sqrt(2)*x^2 + (1+√5)/2*y^2", sympy.sqrt(2) * x**2 + (1 + sympy.sqrt(5)) / 2 * y**2],
)
def test_a_target_may_have_radicals(target):
    rows = [[1, 0, "3/sqrt(2)"], [0, 1, "3/(sqrt(5) - 1)"]]
    result = check(target, rows)
    assert (result.teaches, result.minimal) == (True, True)
    assert not check(target, [rows[0], [0, 1, 2.4270509831248424]], tolerance=0)


def test_points_and_weights_may_have_radicals(starke):
    Path("points.csv").write_text("x,weight\nsqrt(2),sqrt(3)\n")
    Path("set.csv").write_text("x,label\n2/sqrt(2),sqrt(27)/2\n")
    assert verdict(starke, "points.csv", "--kernel", "gaussian")["minimal"]
    assert check([["sqrt(2)"]], "set.csv", weights=[sympy.sqrt(3)], kernel="gaussian")


def test_the_examples_of_a_result_can_be_checked_as_they_are():
    result = teach(CUBIC, regularizer="t/10^7")
    assert check(CUBIC, result.examples, regularizer="t/10^7").exact
    assert check(CUBIC, result.X, result.y, regularizer="t/10^7", tolerance=1e-14)


def test_an_exact_set_for_logistic_loss_is_proved_with_exp():
    assert not check("x", [[1, 1], [1, 1]], loss="logistic")
    assert check("0", [[1, 1], [1, -1]], loss="logistic", regularizer=0, variables="x")
    assert check("x/(1 + exp(1))^(1/2)", [["(1 + exp(1))^(1/2)", 1]], loss="logistic")


def test_an_equality_that_cannot_be_decided_is_never_guessed(starke):
    Path("set.csv").write_text("x,label\n1,3/2*sqrt(exp(2)+2*exp(1)+1)\n")
    run = starke("check", "(1 + exp(1))*x", "--examples", "set.csv")
    assert run.exit_code == 3
    assert "--tolerance" in run.stderr
    assert verdict(starke, "(1 + exp(1))*x", "--tolerance", "1e-50")["teaches"]


@pytest.mark.parametrize(
    "text",
    [
        "x,y,label\n-1,1,5/2\n",
        "-1,1,2.5\n",
        "Y;X;Label\r\n1;-1;2,5\r\n",
        "label,y,x\n5/2,1,-1\n",
        "a,b,c\n-1,1,2.5\n",
        "x,y,z,label\n-1,1,0,2.5\n",
        "x,y,copies,label\n-1,1,2,9/4\n",
    ],
)
def test_columns_are_matched_to_variables(starke, text):
    Path("set.csv").write_text(text)
    assert verdict(starke, "y - x")["teaches"]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("x,label\n1,2\n", [], "2 variables"),
        ("y,q,label\n1,2,3\n", [], "rename the columns"),
        ("x,y,label\n1,2,sqrt(-1)\n", [], "line 2, label"),
        ("x,y,copies,label\n1,2,1.5,3\n", [], "whole number"),
        ("x,y,label\n1,2,3\n", ["--tolerance", "-1"], "tolerance"),
        ("x,y,label\n1,2,3\n", ["--kernel", "gaussian"], "points and weights"),
        ("x,y,label\n1,2,3\n", ["--degree", "2"], "coef0"),
        ("x,y,label\n1,2,3\n", ["--variables", "x,y,z"], "3 variables"),
    ],
)
def test_bad_input_is_refused_with_its_cause(starke, text, options, cause):
    Path("set.csv").write_text(text)
    run = starke("check", "y - x", "--examples", "set.csv", *options)
    assert run.exit_code == 2
    assert cause in run.stderr


def test_a_stray_column_shows_as_a_variable(starke):
    Path("set.csv").write_text("age,x,y,label\n7,-1,1,2.5\n")
    assert "1 example in age, x, y" in starke("check", "y - x", "--examples", "set.csv").stdout


def test_the_time_limit_holds():
    rows = [[f"{i}^(1/2)", (-1) ** i] for i in range(900)]
    with pytest.raises(UndecidedError, match="time limit"):
        check([[0]], rows, kernel="gaussian", tolerance=1e-9, time_limit=0.3)


def test_a_result_is_picklable_and_shows_in_a_notebook():
    result = check("sqrt(2)*x", [[1, 1]])
    assert repr(pickle.loads(pickle.dumps(result))) == repr(result)
    assert "does not teach" in result._repr_latex_()


@pytest.mark.parametrize("options", [{"loss": "hinge"}, {"kernel": "gaussian"}, {}])
def test_the_empty_set_does_not_teach_a_bare_0_without_a_regularizer(options):
    assert not check("0", [], regularizer=0, **options)


def test_without_a_regularizer_a_bare_number_is_a_function_of_x_as_for_teach():
    result = check("5", [[0, 5], [1, 5]], regularizer=0)
    assert (result.teaches, result.lower, result.upper) == (True, 2, 2)
    with pytest.raises(InputError, match="1 variable"):
        check("5", [[5]], regularizer=0)


def test_weights_are_never_dropped_from_a_target_with_radicals(tmp_path):
    points = tmp_path / "points.csv"
    points.write_text("x\nsqrt(2)\n")
    rows = [[1, "3*sqrt(2)/2"]]
    for target in (points, "sqrt(2)*x", sympy.sqrt(2) * x):
        assert check(target, rows, kernel="linear")
        with pytest.raises(InputError):
            check(target, rows, kernel="linear", weights=[3])


def test_a_tolerance_for_perceptron_loss_claims_no_distance():
    # z - 100*x has no loss on this set, and is nearly orthogonal to z.
    rows = [["1e-9", 1, "1e-7", 1], ["1e-9", -1, "1e-7", 1], [-1, 0, 0, 1], [0, 0, 1, 1]]
    result = check("z", rows, loss="perceptron", variables="x,y,z", tolerance="1e-6")
    said = " ".join(repr(result).split())
    assert result.relative_distance is None
    assert "to within" not in said
    assert "once examples within 0.000001 of the boundary are moved onto it" in said
