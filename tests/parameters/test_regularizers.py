"""`teach` with a parameter in the regularizer, against the answers for single regularizers."""

import json
import pickle
from random import Random

import pytest
import sympy
from sympy import Rational, ceiling, sympify

from starke_symbolic import CertificateError, InputError, check, teach, train, verify, waring_rank
from starke_symbolic.learners.losses import LOSSES

c = sympy.Symbol("c")
REGULARIZED = [name for name, loss in LOSSES.items() if not loss().learns_direction]
HINGE = {"loss": "hinge"}
FAMILIES = [
    *(("2*x - y", {"loss": loss}, "exact") for loss in REGULARIZED),
    *(("x + 2", {"loss": loss, "bias": True}, "exact") for loss in ("hinge", "huber", "logistic")),
    ("x + 3", {"loss": "absolute"}, "exact"),
    ("x - y", {"loss": "epsilon-insensitive", "coef0": 2, "gamma": 3}, "exact"),
    ("2*x + 1", HINGE | {"bias": True, "labels": "sign"}, "exact"),
    ("x + 3", {"loss": "squared-hinge", "bias": True, "labels": "sign"}, "bounded"),
    ("x^2 + 2*y^2", HINGE | {"labels": "sign"}, "exact"),
    ("x^2 - y^2", HINGE, "exact"),
    ("x^2 + y^2", {"loss": "absolute", "bias": True}, "exact"),
    ("x^2 + 1", {"loss": "huber"}, "exact"),
    ("x^2 + 1", HINGE | {"bias": True}, "exact"),
    ("x^2", HINGE | {"bias": True}, "exact"),
    ("-x^2", {"loss": "squared-hinge", "bias": True}, "exact"),
    ("x^2 - 2", HINGE | {"bias": True}, "exact"),
    ("2*x^2 - y^2 + 1", HINGE | {"bias": True}, "exact"),
    ("2*x^2 - y^2 - 1", HINGE | {"bias": True}, "exact"),
    ("x^2", HINGE | {"coef0": 1}, "exact"),
    ("x^2 - 2", HINGE, "exact"),
    ("x^2 + y^2 - 1", {"loss": "absolute"}, "exact"),
    ("x^2 - y^2 + 2", {"loss": "huber", "gamma": 2}, "exact"),
    ("x^2 + x", {"loss": "epsilon-insensitive", "coef0": 1, "bias": True}, "exact"),
    ("2*x^2 - x + 1", HINGE | {"coef0": 1, "bias": True}, "bounded"),
    ("sqrt(2)*x + y", HINGE, "exact"),
    ("x^3 + y^3", {"loss": "square"}, "exact"),
    ([[0], [1]], HINGE | {"weights": [1, -2], "kernel": "laplacian"}, "exact"),
]


def family(target, regularizer="c*t/2", **learner):
    return teach(target, regularizer=regularizer, parameter="c", **learner)


def bounds(result, value):
    """From the JSON output, which must have exactly one case there."""
    cases = [list(map(sympify, case.values())) for case in result._verdict()["cases"]]
    ((lower, upper),) = (rest for when, *rest in cases if when.subs(c, value))
    return int(lower.subs(c, value)), int(upper.subs(c, value))


def boundaries(result):
    """Where the case changes, and where the lower bound first rises, if those are rational."""
    sides = [r.lhs - r.rhs for case in result.cases for r in case.when.atoms(sympy.Rel)]
    sides += [call.args[0] - 3 for call in result.cases[-1].lower.atoms(ceiling, sympy.floor)]
    roots = {side.subs(c, 0) / -side.diff(c) for side in sides}
    return sorted(root for root in roots if root.is_Rational and root > 0)


@pytest.mark.usefixtures("few_tries")
@pytest.mark.parametrize(("target", "learner", "status"), FAMILIES, ids=str)
def test_random_values_and_boundaries_agree_with_single_answers(target, learner, status):
    result, random = family(target, **learner), Random(str((target, learner)))
    assert result.status == status
    for value in [Rational(random.randint(1, 40), 17), *boundaries(result)]:
        (lower, upper), single = bounds(result, value), learner | {"regularizer": f"{value}*t/2"}
        examples = result.examples_at(value)
        assert sum(example.copies for example in examples) == upper
        if "LambertW" in str(examples) or sympy.Tuple(*(e.y for e in examples)).has(sympy.Float):
            rounded = [([sympy.N(a, 30) for a in x], sympy.N(y, 30), n) for x, y, n in examples]
            assert check(target, rounded, tolerance=1e-12, **single).teaches
        else:
            assert check(target, examples, **single).teaches
        alone = teach(target, **single)
        assert max(lower, alone.lower) <= min(upper, alone.upper)


@pytest.mark.parametrize("seed", range(12))
def test_no_lower_bound_exceeds_a_planted_set(seed):
    """Under hinge loss, terms whose shares are at most 1/c give a set of one example each."""
    random, (x, y) = Random(seed), sympy.symbols("x y")
    z, coef0 = ((x, y), 0) if seed % 3 else ((x, 1), 1)
    points = [(a, random.randint(1, 3) ** (1 - coef0)) for a in random.sample([-5, -1, 0, 1, 7], 3)]
    terms = list(
        zip([random.randint(1, 4), -random.randint(1, 4), 1][: 2 + seed % 2], points, strict=False)
    )
    target = sympy.expand(sum(w * (a * z[0] + b * z[1]) ** 2 for w, (a, b) in terms))
    most = max(w * target.subs({x: a, y: b}) for w, (a, b) in terms)
    result = family(target, degree=2, coef0=coef0, **HINGE)
    assert result.lower.subs(c, 1 / most) <= len(terms)
    assert coef0 or result.status == "exact"


@pytest.mark.parametrize("loss", ["hinge", "squared-hinge", "absolute", "huber"])
@pytest.mark.parametrize("seed", range(6))
def test_no_lower_bound_exceeds_a_set_that_was_trained_on(loss, seed):
    random, output = Random(f"{loss} {seed}"), None
    learner = {"loss": loss, "degree": 2, "bias": bool(seed % 2), "coef0": int(seed % 3 > 0)}
    while output is None or not output.free_symbols:
        size, value = random.randint(2, 4), Rational(random.randint(1, 8), 2)
        points = [[random.randint(-2, 2)] * (1 + seed // 4) for _ in range(size)]
        labels = [random.choice([-9, -1, 1, 2, 9]) for _ in points]
        trained = train(points, labels, regularizer=f"{value}*t/2", **learner)
        output = trained.output if trained.unique else None
    assert bounds(family(output, **learner), value)[0] <= size


def test_a_coordinate_that_is_zero_among_nested_roots_is_written():
    target = "-x^2 + x*z - y^2"
    examples = family(target, **HINGE).examples_at(Rational(15, 8))
    rounded = [([sympy.N(a, 30) for a in x], sympy.N(y, 30), n) for x, y, n in examples]
    assert check(target, rounded, tolerance=1e-12, regularizer="15*t/16", **HINGE).teaches


def test_a_set_is_given_at_the_end_of_a_case():
    result = family("2*x^2 - y^2", loss="logistic")
    end = max(side for test in result.cases[0].when.args for side in test.args if side.is_number)
    assert end.has(sympy.LambertW) and len(result.examples_at(end)) == 2


def test_an_end_with_no_short_formula_is_rounded_to_both_sides(monkeypatch):
    monkeypatch.setattr("starke_symbolic.algebra.formulas._MOST_PARTS", 1)
    result, end = family("2*x^2 - y^2 + x*y", **HINGE), (44 - 8 * sympy.sqrt(10)) / 81
    assert [bounds(result, end * k) for k in (0.999, 1, 1.001)] == [(2, 2), (2, 3), (3, 3)]


@pytest.mark.parametrize(
    ("target", "learner"),
    [
        ("x^2 + 2", {"loss": "absolute"}),
        ("x^2 + x", {"loss": "absolute"}),
        ("x^2 + 1", HINGE | {"bias": True}),
    ],
)
def test_a_set_that_moves_with_the_parameter_is_checked_for_every_value(target, learner):
    ((_, examples),) = family(target, **learner).sets
    assert check(target, examples, regularizer="c*t/2", parameter="c", **learner).when == (c > 0)


def test_long_formulas_in_a_table_are_named():
    lines = str(family("x^2 + y^2 - 1", loss="absolute")).splitlines()
    assert max(map(len, lines)) <= 100 and any(line.startswith("Here a1 = ") for line in lines)


def test_a_quadratic_whose_eigenvalues_are_not_radicals_is_exact():
    result = family("9*x^2 + x*y + 8*y^2 + y*z - z^2 + x*z", **HINGE)
    values = sympy.Matrix([[18, 1, 1], [1, 16, 1], [1, 1, -2]]).charpoly().nroots()
    end = 2 / sum((value / 2) ** 2 for value in values if value > 0)
    near = [result.piecewise.subs(c, Rational(str(end * k))) for k in (0.999, 1.001)]
    assert near == [3, 4]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("1/(2*c)", "0"),
        ("1/(1 - c)", "0"),
        ("(3 - c)/4", "0"),
        ("c^2/2", "0"),
        ("c^2 - 2", "0"),
        ("c", "(1 - c)/4"),
        ("c/2", "(1 - c)/16"),
        ("1/4", "c/16"),
    ],
)
def test_the_cases_hold_just_the_values_that_give_their_strengths(first, second):
    """Here ‖f‖² = 2, and plain `teach` gives 2 up to Ω* = 1, and max(4, ⌈2Ω*⌉) past it."""
    result = family("x^2 - y^2", f"({first})*t + ({second})*t^2", **HINGE)
    for value in (Rational(k, 2) for k in range(-5, 9)):
        a, b = (sympify(factor).subs(c, value) for factor in (first, second))
        found = [
            (k.lower.subs(c, value), k.upper.subs(c, value))
            for k in result.cases
            if k.when.subs(c, value)
        ]
        if a.is_finite and min(a, b) >= 0 < a + b:
            size = 2 if 2 * a + 8 * b <= 1 else max(4, ceiling(4 * a + 16 * b))
            assert found == [(size, size)]
            assert sum(example.copies for example in result.examples_at(value)) == size
        else:
            assert found == []
            with pytest.raises(InputError, match="none of the cases"):
                result.examples_at(value)


def test_an_exponential_term_is_as_for_one_regularizer():
    result = family("x^2 - y^2", "t/9 + c*exp(t)", **HINGE)
    for value in (0, 1):
        alone = teach("x^2 - y^2", regularizer=f"t/9 + {value}*exp(t)", **HINGE)
        assert bounds(result, value) == (alone.lower, alone.upper)


def test_a_norm_with_no_short_formula_is_rounded_outward():
    terms = {"weights": [1, -2, 3, 1, -2, 3, 1], "kernel": "gaussian"} | HINGE
    points = [[k] for k in range(7)]
    result, alone = family(points, "c*t^2", **terms), teach(points, regularizer="t^2", **terms)
    assert bounds(verify(result.certificate), 1) == (alone.lower, alone.upper)


def test_a_set_at_one_value_is_refused_if_its_construction_errs(monkeypatch):
    result = family("2*x - y", **HINGE)
    monkeypatch.setattr("starke_symbolic.proof.extensions.parameters.sets.size_at", lambda *_: 4)
    with pytest.raises(CertificateError, match="too few copies"):
        result.examples_at(1)


@pytest.mark.parametrize("value", [sympy.pi, sympy.I, sympy.oo])
def test_a_value_that_has_no_exact_set_is_refused(value):
    with pytest.raises(InputError, match="must be real"):
        family("2*x - y", **HINGE).examples_at(value)


def test_the_result_in_python():
    strength = sympy.Symbol("lambda", positive=True)
    result = teach(
        "2*x - y", regularizer=strength * sympy.Symbol("t") / 2, parameter=strength, **HINGE
    )
    assert pickle.loads(pickle.dumps(result)).piecewise == ceiling(5 * strength)
    assert sympify(result.to_json()["cases"][0]["upper"]) == ceiling(5 * sympy.Symbol("lambda"))
    with pytest.raises(InputError, match="do not meet"):
        _ = family("x*y*z", **HINGE).piecewise


def test_the_plot_has_each_bound_and_a_dot_where_the_case_changes(monkeypatch):
    monkeypatch.setattr("starke_symbolic.render.cases_figure._SAMPLES", 8)
    steps, dots = family("x^2 - y^2", **HINGE).plot(0, 4).axes[0].lines
    assert list(steps.get_ydata()) == [2, 2, 4, 4, 5, 6, 7, 8]
    assert (dots.get_xdata()[-1], dots.get_ydata()[-1]) == (1, 2)


def test_the_command_saves_a_set_and_a_proof_that_are_read_back(starke):
    task = ["2*x-y", "--loss", "hinge", "--regularizer", "c*t/2", "--parameter", "c", "--json"]
    taught = json.loads(
        starke("teach", *task, "--output", "s.csv", "--certificate", "p.json").stdout
    )
    assert taught["cases"] == [{"when": "c > 0", "lower": "ceiling(5*c)", "upper": "ceiling(5*c)"}]
    assert json.loads(starke("check", *task, "--examples", "s.csv").stdout)["when"] == "c > 0"
    assert verify("p.json").to_json() == taught
    assert "--parameter does not go with --compare" in starke("teach", *task, "--compare").output


@pytest.mark.parametrize(
    ("target", "options", "cause"),
    [
        ("x", {"regularizer": "exp(c*t)"}, "may only multiply a term"),
        ("x", {"regularizer": "sqrt(c)*t"}, "quotient of polynomials"),
        ("x", {"regularizer": "d*t"}, "list every parameter"),
        ("x", {"regularizer": "c*t - t^2"}, "at every value of c"),
        ("x", {"regularizer": "c"}, "constant in t"),
        ("x", {"regularizer": "(c + t + 1)^400"}, "too many terms"),
        ("c*x", {}, "not in both"),
        ("sqrt(-1)*x + y", {}, "not all real"),
        ("3", {"bias": True}, "with `bias`, a constant"),
        ("x + 1", {"labels": "sign"}, "`parameter` goes with `labels=.sign.` only"),
        ("x", {"goal": "direction"}, "`parameter` .* `goal"),
        ("x", {"max_label": 1}, "`parameter` .* `max_label"),
        ("x", {"pool": [[1]]}, "`parameter` .* `pool`"),
        ([[0]], {"kernel": "gaussian", "bias": True}, "no regularizer lets"),
    ],
)
def test_what_is_not_covered_is_refused(target, options, cause):
    with pytest.raises(InputError, match=cause):
        family(target, **options)


@pytest.mark.parametrize(
    ("target", "loss"), [("6*y-3*y^2+6*x*y", "logistic"), ("2*x^2 - y^2 + x*y", "hinge")]
)
def test_a_set_is_given_where_a_case_ends_or_a_count_is_about_to_rise(target, loss):
    result = family(target, "(1-c)*t/(2*c)", loss=loss)
    (end,) = (test.lhs - test.rhs for test in result.cases[0].when.args if test.lhs != c)
    (count,) = result.cases[1].upper.atoms(ceiling)
    for equation, size in ((end, 2), (count.args[0] - 7, 7)):
        (value,) = sympy.solve(equation, c, simplify=False, check=False)
        assert sum(example.copies for example in result.examples_at(value)) == size


@pytest.mark.parametrize(
    ("target", "learner", "end", "size"),
    [
        ("496*x^3 + 1740*x^2*y + 2040*x*y^2 + 800*y^3", HINGE, 3.166e-7, 2),
        ("x^3 + y^3", HINGE, 1, 2),
    ],
)
def test_where_the_bounds_meet_is_a_case_of_its_own(target, learner, end, size):
    result = family(target, **learner)
    exact, rest = result.cases
    assert exact.lower == exact.upper == size and rest.lower != rest.upper
    assert exact.when.subs(c, end * 0.999) and rest.when.subs(c, end * 1.001)
    single = teach(target, regularizer=f"{end * 0.999}*t/2", **learner)
    assert single.lower == single.upper == size and result.to_csv()


def test_a_parameter_is_told_from_the_number_of_its_name():
    assert "exp(1)*E" in teach("x", loss="exponential", regularizer="E*t", parameter="E").claim
    assert "I = sqrt(-1)" in str(waring_rank("x^2 + (I^2 + 1)*y^2", parameter="I", field="complex"))
