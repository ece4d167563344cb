"""Every package that is imported directly is declared, in the group of those who import it."""

import re
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
DISTRIBUTIONS = {
    "flint": "python-flint",
    "sklearn": "scikit-learn",
    "z3": "z3-solver",
    "_pytest": "pytest",
}
IMPORT = re.compile(r"^ *(import [\w.]+|from [\w.]+ import)\b", re.MULTILINE)


def imported(folder):
    paths = list((ROOT / folder).rglob("*.py"))
    names = set()
    for path in paths:
        source = path.read_text("utf-8")
        names |= {line.split()[1].split(".")[0] for line in IMPORT.findall(source)}
    own = {path.stem for path in (*ROOT.iterdir(), *(ROOT / folder).glob("*.py"))}
    return {DISTRIBUTIONS.get(name, name) for name in names - own - sys.stdlib_module_names}


def declared(*extras):
    lines = PROJECT["dependencies"] + [
        line for extra in extras for line in PROJECT["optional-dependencies"][extra]
    ]
    return {re.match(r"[\w-]+", line)[0] for line in lines} - {"starke_symbolic"}


def test_the_product_declares_exactly_what_it_imports():
    assert imported("starke_symbolic") == declared("sklearn", "plot", "conjectures")


@pytest.mark.parametrize(
    ("folder", "extras"),
    [
        ("tests", ["sklearn", "plot", "conjectures", "dev"]),
        ("benchmarks", ["sklearn", "plot", "benchmarks"]),
        ("worked_examples", ["sklearn", "plot"]),
    ],
)
def test_what_is_imported_beside_the_product_is_declared(folder, extras):
    assert imported(folder) <= declared(*extras)
