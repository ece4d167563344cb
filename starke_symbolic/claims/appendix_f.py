"""Appendix F of Qian et al.: teaching sets for one linear target and one cubic."""

from collections.abc import Sequence
from functools import cache, partial
from operator import mul

from flint import fmpq

from starke_symbolic.algebra.decimals import approximate, decimal
from starke_symbolic.algebra.matrices import Rows, dot
from starke_symbolic.algebra.numbers import ONE, Number, sign, total
from starke_symbolic.claims.appendix_c3 import TARGET as CUBIC
from starke_symbolic.claims.claim import Claim, Mend, Trial
from starke_symbolic.claims.numbers import number_claim
from starke_symbolic.claims.tools import Task, expansion
from starke_symbolic.learners.functions import Function
from starke_symbolic.learners.objective import Hypothesis, Objective
from starke_symbolic.learners.targets import Expansion
from starke_symbolic.parsing.points import read_matrix
from starke_symbolic.proof.kernel.theorem import Theorem
from starke_symbolic.teaching.driver import certificates
from starke_symbolic.training.minimize import minimize
from starke_symbolic.training.settled import brief
from starke_symbolic.training.tolerance import nonnegative_root, squared_angle

Printed = Sequence[Sequence[object]]

_LINEAR = expansion([(-1, 1, 0)], [1])
_ROUNDING = fmpq(1, 100)
"""What a set may be off by when its points are printed to three digits."""

_CUBIC_TEXT = "496*x^3 + 1740*x^2*y + 2040*x*y^2 + 800*y^3"
_POINTS = (("2.22", "3.48"), ("7.86", "9.12"))
_MISPRINTED = ("2.22", "3.18")
_LABELS = ("123946.37", "3164724.12")
_VALUES = (((1, 0), "496"), ((0, 1), "800"), ((1, 2), "18536"), ((2, 1), "15808"))
_CROSS = (
    ("(1+sqrt(2))/2", "(1-sqrt(2))/2", 0, 1),
    ("sqrt(2)/2", "sqrt(2)/2", 1, 1),
    ("(-1+sqrt(2))/2", "(-1-sqrt(2))/2", 0, 1),
    ("sqrt(2)/2", "sqrt(2)/2", -1, 1),
    ("-sqrt(2)/2", "-sqrt(2)/2", 0, 1),
)
_SIX = (
    (1, 0, "1/496"),
    (0, 1, "1/800"),
    (1, 1, "1/5076"),
    (-1, 1, "1/4"),
    (2, 1, "-3e-5"),
    (1, 2, "-2e-5"),
)


def _linear(loss: str, regularizer: str) -> Task:
    return Task.of(_LINEAR, degree=1, loss=loss, regularizer=regularizer)


def _cubic(loss: str = "square", regularizer: str = "t/10^7") -> Task:
    return Task.of(CUBIC, degree=3, loss=loss, regularizer=regularizer)


def _listed(rows: Printed) -> str:
    return "; ".join(f"({', '.join(map(str, x))}) labelled {y}" for *x, y in rows)


def _teaches(task: Task, tolerance: fmpq | None, rows: Printed) -> Trial:
    decision = task.decide(task.samples(rows), tolerance)
    if decision.teaches and decision.exact:
        return Trial(True, "That set teaches the target exactly.")
    away = f"at a relative distance of {decimal(decision.distance or fmpq(0), 2)} from the target"
    if decision.teaches:
        return Trial(True, f"The learner's output is then {away}, as rounding explains.")
    several = "The minimizer is not unique, and one lies" if decision.second_minimizer else ""
    return Trial(False, f"{decision.reason} {several or 'The output lies'} {away}.")


def _output(task: Task, rows: Printed) -> tuple[Hypothesis, Hypothesis]:
    """What the learner outputs, and the target."""
    target = Function.of(task.target)
    objective = Objective.of(task.learner, task.samples(rows), target)
    found = minimize(objective)
    assert found is not None
    return found.hypothesis, objective.locate(target)


def _teaches_direction(task: Task, tolerance: fmpq, rows: Printed) -> Trial:
    angle = nonnegative_root(squared_angle(*_output(task, rows)))
    if not sign(angle):
        return Trial(True, "The output is a positive multiple of the target, exactly.")
    evidence = f"Scaled to norm 1, the output and the target are {brief(angle, 2)} apart."
    return Trial(sign(angle - tolerance) <= 0, evidence)


def _set_claim(
    name: str,
    title: str,
    task: Task,
    rows: Printed,
    right: Printed = (),
    advice: str = "",
    tolerance: fmpq | None = None,
) -> Claim:
    mend = Mend("misprint", f"{advice} Take {_listed(right)}.", right)
    statement = f"This set teaches {task}: {_listed(rows)}."
    test = partial(_teaches, task, tolerance)
    return Claim(name, title, statement, test, rows, mend if right else None)


def _is_orthogonal_basis(vectors: Printed) -> Trial:
    rows = (*read_matrix(vectors, "the basis"), *_LINEAR.points)
    products = [bool(dot(a, b)) == (a is b) for a in rows for b in rows]
    holds = len(rows) == 3 and all(products)
    return Trial(holds, f"With the target they are {'' if holds else 'not '}an orthogonal basis.")


@cache
def _solution() -> Rows:
    """The two points that solve system (6), in ascending order, to 30 digits."""
    task = _cubic()
    *_, tightest = certificates(task.target, task.learner, 0)
    examples = Theorem(tightest).findings.examples
    return tuple(sorted(tuple(approximate(c, 30)[0] for c in example.x) for example in examples))


def _coordinate(point: int, axis: int) -> Number:
    return _solution()[point][axis]


def _label(points: Rows, index: int) -> Number:
    """Lemma 3's label, as mended, for the sum of the terms at these points."""
    task = Task(Expansion(CUBIC.variables, points, (ONE, ONE)), _cubic().learner)
    _, values, slope = task.terms()
    return values[index] + slope


def _exact_label(index: int) -> str:
    return f"At the exact point, the label is {brief(_label(_solution(), index))}."


def _value(point: tuple[int, int]) -> Number:
    objective = _cubic().objective([tuple(map(fmpq, point))])
    return objective.predictions(objective.locate(Function.of(CUBIC)))[0]


def _is_teachable(claimed: bool) -> Trial:
    task = _cubic("hinge", "0")
    teaches = task.decide(task.samples(_SIX)).teaches
    evidence = f"This set {'teaches' if teaches else 'does not teach'} it: {_listed(_SIX)}."
    return Trial(
        teaches == claimed, "The target is teachable." if claimed and teaches else evidence
    )


def _another_classifier() -> str:
    task = _cubic("hinge")
    features = task.objective([]).basis.features((fmpq(-4), fmpq(3)))
    pair = _output(task, [(*x, 1) for x in _POINTS])
    taught, wanted = (sign(total(map(mul, features, f.values))) for f in pair)
    return (
        "The misprint of 3.18 for 3.48 is not the cause. With 3.48, the output has the sign "
        f"{taught:+} at (−4, 3), where the target has {wanted:+}."
    )


def _half_the_target() -> str:
    task = _linear("hinge", "t/2")
    taught, wanted = _output(task, [(-1, 1, 0, 1)])
    factor = nonnegative_root(taught.squared_norm / wanted.squared_norm)
    return (
        f"The multiple is {brief(factor)}. The target itself takes {task.bounds()[0]} examples, as "
        "Lemma 4 says: this Ω does not meet Theorem 2's condition."
    )


_LINEAR_CLAIMS = (
    _set_claim(
        "f-linear-square",
        "The linear set for square loss",
        _linear("square", "t/2"),
        [(-1, 1, 0, "3/2")],
        [(-1, 1, 0, "5/2")],
        "The label follows Lemma 3's wrong sign.",
    ),
    Claim(
        "f-linear-hinge",
        "The linear set for hinge loss",
        f"This set teaches a positive multiple of {_linear('hinge', 't/2')}: (-1, 1, 0) labelled "
        "1. For a classifier, the appendix counts such a multiple as the target.",
        partial(_teaches_direction, _linear("hinge", "t/2"), fmpq(0)),
        [(-1, 1, 0, 1)],
        remark=_half_the_target,
    ),
    _set_claim(
        "f-linear-plain-square",
        "The linear set for unregularized square loss",
        _linear("square", "0"),
        [(1, 0, 0, -1), (0, 1, 0, 1), (0, 0, 1, 0)],
    ),
    Claim(
        "f-linear-basis",
        "The basis of the target's complement",
        "(1/2, 1/2, 0) and (0, 0, 1) are an orthogonal basis of the complement of (−1, 1, 0).",
        _is_orthogonal_basis,
        [("1/2", "1/2", 0), (0, 0, 1)],
    ),
    _set_claim(
        "f-linear-plain-hinge",
        "The linear set for unregularized hinge loss",
        _linear("hinge", "0"),
        _CROSS,
        [
            (0, 1, 0, 1),
            ("-1/2", "1/2", 1, 1),
            (-1, 0, 0, 1),
            ("-1/2", "1/2", -1, 1),
            ("1/2", "-1/2", 0, 1),
        ],
        "The points carry Proposition 3's θ/‖θ‖, with slips of sign.",
    ),
)
_CUBIC_CLAIMS = (
    *(
        number_claim(
            f"f-cubic-point-{i + 1}{'xy'[j]}",
            f"Point {i + 1} has {'xy'[j]} = {{}}",
            f"The cubic of appendix C.3 is a sum of two terms, and point {i + 1} has "
            f"{'xy'[j]} = {{}}.",
            printed,
            partial(_coordinate, i, j),
        )
        for i, point in enumerate(_POINTS)
        for j, printed in enumerate(point)
    ),
    number_claim(
        "f-cubic-example-1y",
        "The sets' first example has y = {}",
        "In the sets for both losses, the first example is the first point, with y = {}.",
        _MISPRINTED[1],
        partial(_coordinate, 0, 1),
        Mend("misprint", "The paper's line above has 3.48.", _POINTS[0][1]),
    ),
    *(
        number_claim(
            f"f-cubic-label-{i + 1}",
            f"Label {i + 1} for square loss is {{}}",
            f"For the two terms as rounded, and Ω(t) = t/10⁷, label {i + 1} is {{}}.",
            printed,
            partial(_label, read_matrix(_POINTS, "the points"), i),
            remark=partial(_exact_label, i),
        )
        for i, printed in enumerate(_LABELS)
    ),
    _set_claim(
        "f-cubic-square",
        "The cubic's set for square loss",
        _cubic(),
        [(*_MISPRINTED, _LABELS[0]), (*_POINTS[1], _LABELS[1])],
        [(*point, label) for point, label in zip(_POINTS, _LABELS, strict=True)],
        "Only 3.18 is at fault.",
        _ROUNDING,
    ),
    Claim(
        "f-cubic-hinge",
        "The cubic's set for hinge loss",
        f"This set teaches a positive multiple of {_cubic('hinge')}: "
        f"{_listed([(*_MISPRINTED, 1), (*_POINTS[1], 1)])}.",
        partial(_teaches_direction, _cubic("hinge"), _ROUNDING),
        [(*_MISPRINTED, 1), (*_POINTS[1], 1)],
        Mend(
            "counterexample",
            "Two examples do, but not with the label 1, which puts the second beyond the margin. "
            "Lemma 4's labels, 2·10⁻⁷ at both points, teach the target itself.",
            [(*point, "2e-7") for point in _POINTS],
        ),
        _another_classifier,
        command=f"printf '2.22,3.48,1\\n7.86,9.12,1' | starke check '{_CUBIC_TEXT}' --loss hinge "
        "--regularizer 't/10^7' --goal direction --examples /dev/stdin",
    ),
    *(
        number_claim(
            f"f-cubic-value-{number}",
            f"The cubic is {{}} at {point}",
            f"The cubic of appendix C.3 has the value {{}} at {point}.",
            printed,
            partial(_value, point),
        )
        for number, (point, printed) in enumerate(_VALUES, 1)
    ),
    _set_claim(
        "f-cubic-plain-square",
        "The cubic's set for unregularized square loss",
        _cubic("square", "0"),
        [(*point, value) for point, value in _VALUES],
    ),
    Claim(
        "f-cubic-plain-hinge",
        "Unregularized hinge loss cannot teach the cubic",
        "With hinge loss and no regularizer, the cubic cannot be taught, since Assumption 4 fails. "
        "Section 5 says so; the appendix says that the set cannot be constructed.",
        _is_teachable,
        False,
        Mend(
            "counterexample",
            "Assumption 4 does fail, as the target is not a single term, so the paper's "
            "construction does not apply. But the assumption is not necessary. The comparison "
            "survives: the regularized learner needs 2 examples, and this one more than 4.",
            True,
        ),
        command=f"starke teach '{_CUBIC_TEXT}' --loss hinge --regularizer 0",
    ),
)
CLAIMS = (*_LINEAR_CLAIMS, *_CUBIC_CLAIMS)
