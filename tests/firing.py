"""`pytest --every-require`: each condition of each `require` must be the only false one in a test.

The conditions are the parts of an `and`, of a `not (… or …)` and of a chain of comparisons.
One that no certificate can fail by itself has a comment `# Cannot fire: REASON` on or just above
it, or above its call. A partial run lists what it missed, and does not fail for that.
"""

import ast
import re
import sys
import tempfile
from contextlib import suppress
from functools import cache
from itertools import takewhile
from pathlib import Path

import pytest

from starke_symbolic.proof.kernel import reasons

CHECKER = Path(reasons.__file__).resolve().parent.parent
EXCUSE = re.compile(r"# Cannot fire: \S")
NARROWING = "keyword markexpr deselect ignore ignore_glob lf stepwise collectonly setuponly"


def pytest_addoption(parser):
    parser.addoption("--every-require", action="store_true", help=__doc__.splitlines()[0])


def pytest_configure(config):
    if not config.option.every_require:
        return
    # One file, appended to, hears from xdist's workers and from the searches that they fork.
    if hasattr(config, "workerinput"):
        log = config.workerinput["firings"]
    else:
        folder = tempfile.TemporaryDirectory()
        config.add_cleanup(folder.cleanup)
        (log := Path(folder.name, "firings")).touch()
        config.pluginmanager.register(Judge(log))
    error, seen, judging = reasons.CertificateError, set(), []

    def logged_error(complaint):
        caller = sys._getframe(2)
        path = Path(caller.f_code.co_filename).resolve()
        for call in () if judging else requires(path):
            places = [f"{path}:{call.lineno}:{i}" for i in range(len(conditions(call.args[0])))]
            if call.lineno <= caller.f_lineno <= call.end_lineno and not seen >= set(places):
                judging.append(call)
                try:
                    false = false_places(places, conditions(call.args[0]), caller)
                finally:
                    judging.pop()
                if len(false) == 1 and false[0] not in seen:
                    seen.add(false[0])
                    with open(log, "a", encoding="utf-8") as file:
                        file.write(f"{false[0]}\n")
        return error(complaint)

    reasons.CertificateError = logged_error


def false_places(places, parts, frame):
    """A condition that raises is guarded by an earlier one, and does not count as false."""
    if len(parts) == 1:
        return places
    false = []
    for place, part in zip(places, parts, strict=True):
        with suppress(Exception):
            if not eval(f"({ast.unparse(part)})", frame.f_globals | frame.f_locals):
                false.append(place)
    return false


def conditions(test):
    match test:
        case ast.BoolOp(ast.And(), parts):
            return [condition for part in parts for condition in conditions(part)]
        case ast.UnaryOp(ast.Not(), ast.BoolOp(ast.Or(), parts)):
            return [ast.copy_location(ast.UnaryOp(ast.Not(), part), part) for part in parts]
        case ast.Compare(first, signs, others):
            links = zip([first, *others], signs, others, strict=False)
            return [ast.copy_location(ast.Compare(a, [sign], [b]), test) for a, sign, b in links]
    return [test]


@cache
def requires(path):
    calls = filter(is_require, ast.walk(ast.parse(path.read_text("utf-8"))))
    return sorted(calls, key=lambda call: call.lineno)


class Judge:
    def __init__(self, log):
        self.log, self.complaints = log, []

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node):
        node.workerinput["firings"] = str(self.log)

    def pytest_sessionfinish(self, session):
        self.complaints = list(complaints(set(self.log.read_text("utf-8").splitlines())))
        if self.complaints and session.exitstatus == 0 and is_whole_suite(session.config):
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter, config):
        if self.complaints:
            verdict = "FAILED" if is_whole_suite(config) else "not judged in a partial run"
            terminalreporter.section(f"--every-require: {verdict}")
            terminalreporter.line("\n".join(self.complaints))


def is_whole_suite(config):
    suite = Path(__file__).resolve().parent
    asked = [(config.invocation_params.dir / argument).resolve() for argument in config.args]
    is_narrowed = any(config.getoption(name, None) for name in NARROWING.split())
    return not is_narrowed and any(map(suite.is_relative_to, asked))


def complaints(fired):
    for path in sorted(CHECKER.rglob("*.py")):
        lines = path.read_text("utf-8").splitlines()
        for call in requires(path):
            for i, part in enumerate(conditions(call.args[0])):
                comments = [*above(lines, call), *above(lines, part), lines[part.end_lineno - 1]]
                is_excused = any(map(EXCUSE.search, comments))
                if is_excused == (f"{path}:{call.lineno}:{i}" in fired):
                    fault = "fired, against its comment" if is_excused else "never fired alone"
                    place = f"{path.relative_to(CHECKER.parents[1])}:{part.lineno}"
                    yield f"{place}: this condition {fault}: {ast.unparse(part)}"


def above(lines, node):
    earlier = reversed(lines[: node.lineno - 1])
    return takewhile(lambda line: line.lstrip().startswith("#"), earlier)


def is_require(node):
    return isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] == "require"
