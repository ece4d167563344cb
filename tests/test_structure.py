"""The layers, and the public surface that later releases keep."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import starke_symbolic
from starke_symbolic import limits
from starke_symbolic.cli.main import starke as command
from starke_symbolic.learners.losses import LOSSES

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "starke_symbolic"
LAYERS = [
    *["__main__", "cli", "__init__", "api", "results", "claims", "render"],
    *["tasks", "estimators", "parsing", "conflicts"],
    *[
        "training",
        "approximation",
        "teaching",
        "rank",
        "certificates",
        "proof",
        "learners",
        "algebra",
    ],
    *["extras", "time_limits", "effort", "turns", "limits", "errors"],
]
NODES = {path: list(ast.walk(ast.parse(path.read_text("utf-8")))) for path in PACKAGE.rglob("*.py")}


def imported_names(nodes):
    for node in nodes:
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def that_run(nodes):
    guards = (n for n in nodes if getattr(getattr(n, "test", None), "id", "") == "TYPE_CHECKING")
    return set(nodes) - {statement for guard in guards for statement in guard.body}


def imported_layers(path):
    for package, layer, *_ in (f"{name}.".split(".") for name in imported_names(NODES[path])):
        if package == "starke_symbolic":
            yield layer if layer in LAYERS else "__init__"


def test_imports_point_one_way_so_the_checker_imports_no_search():
    upward = [
        (path.name, layer)
        for path in NODES
        for layer in imported_layers(path)
        if LAYERS.index(layer) < LAYERS.index(Path(path.relative_to(PACKAGE).parts[0]).stem)
    ]
    assert upward == []


def test_no_module_imports_itself_by_way_of_others():
    """Late imports count. Those for annotations do not, as they never run."""
    modules = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): nodes
        for path, nodes in NODES.items()
    }
    graph = {
        module: {
            n if n in modules else n.rpartition(".")[0] for n in imported_names(that_run(nodes))
        }
        for module, nodes in modules.items()
    }
    assert set(TopologicalSorter(graph).static_order()) >= modules.keys()


def test_hardly_any_code_compares_the_name_of_a_loss():
    def is_name(node):
        is_literal = isinstance(node, ast.Constant) and node.value in LOSSES
        return is_literal or getattr(node, "attr", "") == "loss_name"

    comparisons = [
        f"{path.name}:{node.lineno}"
        for path, nodes in NODES.items()
        for node in nodes
        if isinstance(node, ast.Compare | ast.MatchValue) and any(map(is_name, ast.walk(node)))
    ]
    assert len(comparisons) <= 5, comparisons


@pytest.mark.parametrize(
    ("arguments", "unloaded"),
    [
        (["--help"], {"flint", "numpy", "scipy", "sympy", "rich", "lark"}),
        (["teach", "x^3 + y^3", "--json"], {"scipy", "sklearn", "matplotlib"}),
        (["verify", "tests/fixtures/version1/rank-sylvester.json"], {"scipy", "sympy"}),
    ],
)
def test_a_command_loads_no_library_that_it_does_not_need(arguments, unloaded):
    run = [sys.executable, "-X", "importtime", "-m", "starke_symbolic", *arguments]
    log = subprocess.run(run, capture_output=True, text=True, check=True, cwd=ROOT).stderr
    loaded = {line.split("|")[-1].strip() for line in log.splitlines()}
    assert "click" in loaded and not loaded & unloaded


def test_every_public_name_exists_is_described_and_is_in_the_reference():
    reference = (ROOT / "docs" / "reference.md").read_text("utf-8")
    for name in starke_symbolic.__all__:
        assert getattr(starke_symbolic, name).__doc__
        assert f"`{name}" in reference
    errors = [getattr(starke_symbolic, n) for n in starke_symbolic.__all__ if n.endswith("Error")]
    assert all(issubclass(error, starke_symbolic.StarkeError) for error in errors)


@pytest.mark.parametrize("name", command.commands)
def test_a_commands_help_has_an_example(starke, name):
    assert f"Example:\n    starke {name}" in starke(name, "--help").output


def test_the_version(starke):
    assert starke("--version").output == f"starke {starke_symbolic.__version__}\n"


def test_every_limit_is_stated_in_the_docs():
    page = (ROOT / "docs" / "limits.md").read_text("utf-8")
    stated = [value for value in vars(limits).values() if isinstance(value, limits.Limit)]
    assert [each for each in stated if f"| {each.counts} | {each.most:,} |" not in page] == []
