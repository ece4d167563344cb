"""Each kind of set gives back the examples that were planted, or ones that retrain the target."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np
import pytest
from flint import acb, fmpq

from starke_symbolic import CertificateError
from starke_symbolic.algebra.decimals import to_float
from starke_symbolic.learners.targets import Expansion
from starke_symbolic.proof.kernel.encoding import decode, from_plain, to_plain
from starke_symbolic.proof.kernel.teaching.boxed_set import ExampleSystem, Moments
from starke_symbolic.proof.kernel.teaching.claim import condition_of
from tests.proof.by_hand import boxed, condition, kind, teach, term, terms, texts, written
from tests.proof.stored import checked, edited
from tests.teaching import solvers

NUDGE = Fraction(1, 10**8)


class Planted(NamedTuple):
    options: dict
    examples: list
    """A point, a dual weight, copies, and whether the example is at a corner, or past all."""
    free: list
    essential: int = 2
    """How many of the first coordinates fix a point."""

    def value(self, x):
        kernel = [Fraction(self.options.get(key, 0)) for key in ("gamma", "coef0", "degree")]
        products = [np.dot(z, x) * kernel[0] + kernel[1] for z, _ in self.terms()]
        return sum(a * p ** kernel[2] for p, (_, a) in zip(products, self.terms(), strict=True))

    def terms(self):
        """For Ω* = 3."""
        return [(list(map(Fraction, x)), Fraction(u) * n / 3) for x, u, n, _ in self.examples]

    def certificate(self, multiple=1):
        bias, stated = Fraction(2 * self.options.get("bias", 0)), []
        for (x, _), (_, u, copies, place) in zip(self.terms(), self.examples, strict=True):
            g, u = self.value(x) + bias, Fraction(u)
            label = {"corner": g, "past": g + 7 * u, "inside": g + u}[place]
            row = [*x[: self.essential], u]
            start = len(stated) * len(row)
            row = [c + NUDGE * (start + j in self.free) for j, c in enumerate(row)]
            stated.append((row[:-1], row[-1], label, copies, g if place == "corner" else None))
        points, weights = zip(*self.terms(), strict=True)
        plain = {"kind": "expansion", "variables": list("xyz"[: len(points[0])])}
        plain |= {"points": texts(points), "weights": texts(weights), "bias": str(bias)}
        target = condition("0", **self.options).learner.kernel.expand(from_plain(plain, Expansion))
        evidence = boxed(stated, self.free, "1/1000000")
        target = to_plain(target.scaled(1 / fmpq(str(multiple))))
        return teach(target, evidence=evidence, penalty="3/2", **self.options)


def kernel(degree, coef0=0, **options):
    return {"degree": degree, "gamma": "1/2", "coef0": coef0, **options}


HUBER, ABSOLUTE = {"loss": "huber", "loss_width": "1"}, {"loss": "absolute"}
BOXES = {
    "free weights": Planted(
        kernel(3, **HUBER),
        [((1, 2), "1/3", 2, "inside"), ((-3, 1), "-1/5", 3, "inside")],
        [0, 1, 2, 3, 4, 5],
    ),
    "fixed weights on a line": Planted(
        kernel(2, 5, **ABSOLUTE), [((2, 4), 1, 3, "past"), ((3, 6), -1, 1, "past")], [0, 2], 1
    ),
    "an unused variable": Planted(
        kernel(2, 5, **ABSOLUTE), [((2, 0), 1, 3, "past"), ((-2, 0), 1, 3, "past")], [0, 2], 1
    ),
    "one free weight": Planted(
        kernel(2, 5, **HUBER),
        [([2], "1/3", 2, "inside"), ([3], -1, 2, "past"), ([-1], 1, 2, "past")],
        [0, 1, 2, 4],
        1,
    ),
    "corners": Planted(
        kernel(2, **ABSOLUTE),
        [((1, 2), "1/3", 2, "corner"), ((-3, 1), "1/5", 3, "corner")],
        [0, 1, 3, 4],
    ),
    "one corner": Planted(
        kernel(2, **ABSOLUTE),
        [((1, 2), "1/3", 2, "corner"), ((-3, 1), 1, 3, "past")],
        [0, 1, 3, 4],
    ),
    "corners and a free weight": Planted(
        kernel(2, **ABSOLUTE),
        [((1, 2), "1/3", 2, "corner"), ((-3, 1), "1/5", 3, "corner")],
        [0, 1, 2, 3, 4],
    ),
    "a corner with no weight": Planted(
        kernel(2, **ABSOLUTE), [([2], "1/3", 2, "corner"), ([3], 0, 1, "corner")], [0, 1, 2], 1
    ),
    "a bias": Planted(
        kernel(3, bias=True, **HUBER),
        [([2], "1/3", 3, "inside"), ([-1], "-1/2", 2, "inside")],
        [0, 1, 2, 3],
        1,
    ),
    "a free multiple": Planted(
        kernel(2, 5, goal="direction", **ABSOLUTE),
        [([2], 1, 3, "past"), ([3], -1, 1, "past")],
        [0, 2, 4],
        1,
    ),
    "a free multiple and no constant": Planted(
        kernel(2, 5, goal="direction", **ABSOLUTE),
        [([2], 1, 3, "past"), ([3], -1, 3, "past")],
        [0, 4],
        1,
    ),
    "a free multiple and a corner": Planted(
        kernel(3, goal="direction", **ABSOLUTE), [([2], "1/3", 2, "corner")], [0, 2], 1
    ),
}


def assert_gives_the_planted_set(certificate, planted, multiple):
    findings, bias = checked(certificate).findings, 2 * planted.options.get("bias", 0)
    assert to_float(findings.scale) == pytest.approx(float(multiple), rel=1e-13)
    for found, (x, u, copies, _) in zip(findings.examples, planted.examples, strict=True):
        wanted = [*x, planted.value(x) + bias, Fraction(u), copies]
        numbers = [*map(to_float, (*found.x, *found.dual)), found.copies]
        assert numbers == pytest.approx(list(map(float, wanted)), rel=1e-13, abs=1e-13)


@pytest.mark.parametrize("planted", BOXES.values(), ids=BOXES)
def test_a_box_near_a_planted_set_holds_that_set(planted):
    multiple = 1 + NUDGE * ("goal" in planted.options)
    assert_gives_the_planted_set(planted.certificate(multiple), planted, multiple)


def test_a_free_multiple_of_a_scaled_target_moves_the_regularizers_slope():
    """Ω(t) = t/2 + t²/(2‖f‖²) has Ω* = 3 at the planted function."""
    planted, multiple = BOXES["a free multiple and a corner"], 5 * (1 + NUDGE)
    ((x, alpha),) = planted.terms()
    powers = [["1", "1/2"], ["2", str(1 / (2 * alpha * planted.value(x)))]]
    changes = {"scale": "5", "learner.regularizer.powers": powers}
    assert_gives_the_planted_set(edited(planted.certificate(multiple), changes), planted, multiple)


@pytest.mark.parametrize("planted", BOXES.values(), ids=BOXES)
def test_the_jacobian_of_a_box_is_the_slope_of_its_residuals(planted):
    certificate = decode(planted.certificate())
    moments, stated = Moments.of(condition_of(certificate)), certificate.evidence.examples
    system, step = ExampleSystem(moments, stated, frozenset(planted.free)), 1e-6

    def centre(index=0, by=0):
        rows = [list(map(acb, row)) for row in system.centre]
        rows[index // len(rows[0])][index % len(rows[0])] += by
        return rows

    columns = system.jacobian(centre(), planted.free).transpose().tolist()
    for index, column in zip(planted.free, columns, strict=True):
        rise = system.residuals(centre(index, step)) - system.residuals(centre(index, -step))
        slopes = [complex(entry) / (2 * step) for entry in rise.entries()]
        assert list(map(complex, column)) == pytest.approx(slopes, rel=1e-5, abs=1e-5)


@pytest.mark.parametrize(
    ("name", "edits"),
    [
        ("corners", {"evidence.examples.0.label": "0"}),
        ("corners", {"evidence.examples.1.value": "0"}),
        ("corners", {"evidence.examples.1.x": ["1"]}),
        ("corners and a free weight", {"evidence.examples.0.label": "0"}),
        ("one corner", {"evidence.examples.1.label": "-100"}),
        ("fixed weights on a line", {"evidence.examples.0.copies": 2}),
    ],
)
def test_a_box_does_not_pass_for_one_with_another_label_or_value(name, edits):
    with pytest.raises(CertificateError):
        checked(edited(BOXES[name].certificate(), edits))


@pytest.mark.parametrize(
    ("loss", "penalty", "examples", "free", "pins"),
    [
        (
            "logistic",
            "13447/100000",
            [([0], 0, 0), ([1], "26894/100000", 1)],
            [1, 2, 3],
            [(), (-1, 1)],
        ),
        ("hinge", "1/4", [([1], "1/2", "1/2")], [0, 1], [()]),
        ("huber", "1/8", [([1], "1/4", "5/4")], [0, 1], [(-1, 1)]),
    ],
)
def test_a_boxed_example_pins_its_value_if_its_weight_moves(loss, penalty, examples, free, pins):
    theorem = checked(teach("x", evidence=boxed(examples, free), loss=loss, penalty=penalty))
    assert [example.pins for example in theorem.findings.examples] == list(map(set, pins))


CUBES, SQUARES = [term(2, 1, 2), term(3, -1, 1)], [term(2, 1, 2), term(-3, -1, 1)]
CUBIC, QUADRATIC = "2*(x + 2*y)^3 + 3*(y - x)^3", "2*(x + 2*y)^2 - 3*(y - x)^2"


@pytest.mark.parametrize(
    ("target", "evidence", "options"),
    [
        (CUBIC, terms([2, 3], *CUBES), kernel(3)),
        (CUBIC, terms([1, 1], *CUBES, stretch="3/2"), kernel(3)),
        (QUADRATIC, terms([1, 1], *SQUARES, unit_weights=[1]), kernel(2)),
        (QUADRATIC, terms([1, 1], *SQUARES, unit_weights=[0], stretch="2/3"), kernel(2)),
        (f"{QUADRATIC} + 5", terms([1, 2], *SQUARES), kernel(2, bias=True)),
        (f"{CUBIC} + 5", terms([1, 2], *CUBES), kernel(3, bias=True)),
        (
            f"{CUBIC} + x^3 + 5",
            terms([1, 2, 1], *CUBES, term(1, 1, 0)),
            kernel(3, bias=True),
        ),
        ("2*(x + 2*y)^3 - 1", terms([1, 2], CUBES[0]), kernel(3, bias=True)),
        ("2*(x + 2*y)^2 + 3*(y - x)^2 + 5", terms([1, 1, 2], *CUBES), kernel(2, bias=True)),
        ("2*(x + 2)^3 + 3*(1 - x)^3", terms([1, 1], *CUBES), kernel(3, 5)),
        (
            "(x + 2)^2 - 4*(1 - x)^2 + 7",
            terms([1, 1], term(1, 1, 2), term(-4, -1, 1)),
            kernel(2, 5, bias=True),
        ),
        (
            "x^2 + 3*x*y",
            terms([1, 1], kind("congruence", directions=texts([[1, 0], [0, 1]]))),
            kernel(2),
        ),
        ("7 + 0*x", terms([1]), kernel(2, bias=True)),
    ],
)
def test_examples_at_the_terms_retrain_the_target(target, evidence, options):
    certificate = teach(target, evidence=evidence, penalty="3/2", **options)
    theorem = checked(certificate)
    found = theorem.findings.examples
    assert [example.copies for example in found] == evidence["copies"]
    rows = [[*map(to_float, (*e.x, e.y))] for e in found for _ in range(e.copies)]
    points, labels = np.array(rows)[:, :-1], np.array(rows)[:, -1]
    at = np.random.default_rng(0).normal(size=(6, points.shape[1]))
    gram, across = (
        (x @ points.T / 2 + options["coef0"]) ** options["degree"] for x in (points, at)
    )
    weights, bias = solvers.ridge(gram, labels, 1.5, options.get("bias", False))
    wanted = sum(float(c) * np.prod(at**e, axis=1) for e, c in theorem.certificate.target.terms)
    assert across @ weights + bias == pytest.approx(wanted, rel=1e-8)
    stretch = float(Fraction(evidence.get("stretch", 1))) ** options["degree"]
    for index in evidence.get("unit_weights", ()):
        assert abs(to_float(found[index].alpha)) * stretch == pytest.approx(1)


@pytest.mark.parametrize("loss", ["hinge", "squared-hinge", "logistic", "epsilon-insensitive"])
@pytest.mark.parametrize("bias", ["-9", "1/3", "40"])
def test_two_examples_at_the_origin_teach_a_constant(loss, bias):
    found = checked(teach(bias, evidence=terms([1, 1]), loss=loss, bias=True)).findings.examples
    assert [example.x for example in found] == [(0,), (0,)]
    labels = [to_float(example.y) for example in found]
    solver = solvers.Convex(loss, np.zeros((2, 1)), labels, 0.5, bias=True, width=0.5)
    value = float(Fraction(bias))
    assert all(solver(np.r_[0, value + step]) > solver(np.r_[0, value]) for step in (-1e-2, 1e-2))


def test_a_label_of_any_size_moves_into_a_point_under_a_homogeneous_kernel():
    examples = written(((2, 0), "1/8", 1, "1/12"), ((0, "1/2"), -8, 1, "-16/3"))
    options = {"loss": "hinge", "degree": 3, "penalty": "1/3", "labels": "sign"}
    found = checked(teach("x^3 - y^3", evidence=examples, **options)).findings.examples
    assert [(e.x, e.y, e.dual) for e in found] == [
        ((1, 0), 1, (1, fmpq(2, 3))),
        ((0, 1), -1, (-1, fmpq(-2, 3))),
    ]


@pytest.mark.parametrize(
    ("target", "examples", "options"),
    [
        ("x", [([2], 1)], {}),
        ("x + 0*y", [((0, 1), 1, 1, 0, -1), ((0, -3), 1, 1, 0, "-1/2"), ((1, 0), 1)], {}),
        ("x - 2", [([2], 1, 1, 0, -1), ([2], -1, 1, 0, 1), ([3], 1)], {"bias": True}),
        ("x", [([1], 1, 1, 0, -1), ([2], "1/2", 1, "1/2", 1), ([1], -1)], {"loss": "hinge"}),
        ("x", [([1], None, 1, "1/3"), ([-1], None, 1, "1/3")], {"loss": "epsilon-insensitive"}),
    ],
)
def test_pins_from_one_side_each_leave_one_minimizer_or_one_ray(target, examples, options):
    options = {"loss": "perceptron", "penalty": 0} | options
    found = checked(teach(target, evidence=written(*examples), **options)).findings
    assert (len(found.examples), found.scale) == (len(examples), 1)


@pytest.mark.parametrize(
    ("target", "evidence", "options"),
    [
        ("x", terms([1], term(1, 1)), {}),
        ("x", boxed([([1], 1, 9)], [0], "6/25"), {}),
        ("x", boxed([([1], 1, 1, 1, "1"), ([0], -1, 0, 1, "0")], [0, 2]), {"coef0": 1}),
        ("x + 1", boxed([([1], 1, 9)], [0, 2]), {"coef0": 1, "goal": "direction"}),
        ("x/2", written(([1], 9)), {"goal": "direction", "scale": 2}),
    ],
)
def test_an_example_may_have_the_full_weight_of_absolute_loss(target, evidence, options):
    found = checked(teach(target, evidence=evidence, loss="absolute", **options)).findings
    numbers = (found.examples[0].weight, *found.examples[0].x, found.scale)
    assert list(map(to_float, numbers)) == pytest.approx([1, 1, options.get("scale", 1)])
    assert (found.upper_steps[0].lemma == "multiple") == ("goal" in options)


def test_a_limit_may_be_met_exactly():
    evidence = written((["3/5", "4/5"], "3/2"))
    certificate = teach("3*x/5 + 4*y/5", evidence=evidence, radius="1", max_label="3/2", size=1)
    assert checked(certificate).findings.examples[0].y == fmpq(3, 2)
