"""Lean accepts what is exported, and rejects it once its claim is made false."""

import re
import subprocess
import sys
from functools import cache, partial
from pathlib import Path

import pytest

from starke_symbolic import teach, verify, waring_rank
from starke_symbolic.render.lean.document import FIELD, ORDERED_FIELD
from starke_symbolic.render.lean.export import export
from tests.render.lean.running import MODULES, compile_lemmas, run_lean, with_imports

ROOT = Path(__file__).parents[3]
WORKED, STORED = ROOT / "worked_examples", ROOT / "tests" / "fixtures" / "version1"
CUBIC = "496*x^3 + 1740*x^2*y + 2040*x*y^2 + 800*y^3"
PLANTED = "(x + 2*y - z)^4 + 3*(x - y + z)^4 - 2*(2*x + y + 3*z)^4"
STANDARD_AXIOMS = {"propext", "Classical.choice", "Quot.sound"}

real, complex_ = (partial(partial, waring_rank, field=field) for field in ("real", "complex"))
square, hinge = (partial(partial, teach, loss=loss) for loss in ("square", "hinge"))

CASES = {
    "planted": (real(PLANTED), 3, 3),
    "real-cubic": (real("x^3 - 3*x*y^2"), 3, 3),
    "complex-cubic": (complex_("x^3 - 3*x*y^2"), 2, 2),
    "real-roots": (real("(x^2 + y^2)^2"), 3, 3),
    "repeated-root": (complex_("-(x + 2*y)^3*(x - y)"), 4, 4),
    "real-quartic": (real("x*y*(x - 3*y)*(2*x + 7*y)"), 4, 4),
    "double-roots": (real("(x + z)^2*y^2"), 4, 4),
    "derivative": (complex_("x^2*y*z"), 6, 6),
    "koszul": (real("x*y*z"), 4, 4),
    "weaker-bound": (complex_("y^2*z - x^3"), 3, 4),
    "radicals": (square(CUBIC, regularizer="t/10^7"), 2, 2),
    "capacity": (hinge("2*x - y"), 5, 5),
    "signs": (hinge("2*x - y", labels="sign", gamma="1/3", regularizer="3*t"), 90, 90),
    "limits": (hinge("2*x - y", radius="1/4", max_label=9), 5, 5),
    "hinge-radicals": (hinge(CUBIC, regularizer="t/10^7"), 2, 2),
    "congruence": (partial(verify, STORED / "teach-congruence.json"), 2, 2),
    "hinge-bias": (hinge("2*x - y + 1", bias=True, regularizer="t/100"), 2, 2),
    "affine": (square("x^2 - x + 2", coef0=2, gamma=3), 2, 2),
    "affine-bias": (square("x^2 + y^2 + 1", coef0=2, bias=True), 4, 4),
    "plain-bias": (square("2*x - y + 1", bias=True, regularizer=0), 3, 3),
    "any-loss": (partial(teach, "x*y/10", loss="logistic", regularizer="t^2"), 2, None),
}


@cache
def exported(name):
    return export(CASES[name][0]()._theorem)


def short(name):
    return with_imports(exported(name).text(), exported(name).modules)


@pytest.fixture(scope="session")
def lean(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lemmas")
    compile_lemmas(folder)
    return lambda text: run_lean(text=text, lemmas=folder)


def assert_proved(run, count):
    """With no warning, and from Lean's own three axioms, so with no `sorry` either."""
    lists = re.findall(r"depends on axioms: \[([^]]*)\]", run.output)
    assert run.accepted and len(lists) == count and "warning" not in run.output, run.output
    assert {name for names in lists for name in re.split(r",\s+", names)} <= STANDARD_AXIOMS


def with_axioms(text, *theorems):
    return text + "".join(f"#print axioms {name}\n" for name in theorems), len(theorems)


@pytest.mark.parametrize("name", CASES)
def test_lean_accepts_the_export(lean, name):
    found, (_, lower, upper) = exported(name), CASES[name]
    assert (found.lower.value, found.upper and found.upper.value) == (lower, upper)
    text, count = with_axioms(short(name), "lower_bound", *["upper_bound"] * bool(upper))
    assert_proved(lean(text), count)


@pytest.mark.parametrize(
    ("name", "true", "false"),
    [
        ("real-cubic", "- 3*x*y^2", "+ 3*x*y^2"),
        ("real-cubic", "3 ≤ count", "4 ≤ count"),
        ("real-cubic", "3 target :=", "2 target :="),
        ("real-cubic", ORDERED_FIELD, FIELD),
        ("complex-cubic", "2 ≤ count", "3 ≤ count"),
        ("planted", "-28*x^4", "-27*x^4"),
        ("capacity", "2*x - y", "2*x - 2*y"),
        ("capacity", "5 ≤ S.length", "6 ≤ S.length"),
        ("capacity", "(5, [", "(4, ["),
        ("capacity", "hingeLoss", "squareLoss"),
        ("capacity", "1/2", "1/3"),
        ("limits", "1/4", "1/400"),
        ("hinge-bias", "true", "false"),
        ("radicals", "678456*", "678457*"),
    ],
)
def test_lean_rejects_a_changed_claim(lean, name, true, false):
    """Every occurrence is changed, in the proof's data as well as in the statement."""
    text = short(name)
    assert true in text
    run = lean(text.replace(true, false))
    assert not run.accepted and "error" in run.output and "unexpected token" not in run.output


def test_a_bound_is_not_raised_by_repeating_its_evidence(lean):
    text = short("planted").replace("Needs K 3", "Needs K 4")
    item = re.search(r"\n    \(0, .*\),", text)[0]
    run = lean(text.replace("3 ≤ count", "4 ≤ count").replace(item, item * 2))
    assert not run.accepted and "decide" in run.output


def test_the_hypotheses_on_the_field_are_met_by_the_rationals(lean):
    instance = "example := lower_bound (K := Rat) _ upper_bound.2\n"
    run = lean(short("capacity") + instance)
    assert run.accepted, run.output


def test_the_commands_file_needs_nothing_else(tmp_path):
    waring_rank("x^3 - 3*x*y^2", field="real").save_certificate(tmp_path / "proof.json")
    command = [sys.executable, "-m", "starke_symbolic", "verify", tmp_path / "proof.json"]
    file = subprocess.check_output([*command, "--proof", "lean"], encoding="utf-8")
    text, count = with_axioms(file, "lower_bound", "upper_bound")
    assert_proved(run_lean(text=text), count)


def test_appendix_c3():
    file = (WORKED / "appendix_c3.lean").read_text("utf-8")
    text, count = with_axioms(file, "coefficients", "two_terms", "not_one_term")
    assert_proved(run_lean(text=text), count)


def test_appendix_f(lean):
    """That its copy of the lemmas is today's is tested with the rest of the suite."""
    file = (WORKED / "appendix_f.lean").read_text("utf-8")
    file = with_imports(file, MODULES)
    cases = [name for name in re.findall(r"^namespace (\w+)", file, re.MULTILINE) if name != "Data"]
    names = [f"{case}.{side}_bound" for case in cases for side in ("lower", "upper")]
    text, count = with_axioms(file, *names, "CubicPlainHinge.sharp_lower_bound")
    assert count == 17
    assert_proved(lean(text), count)
