"""`pytest --every-require`: some test must make each `require` of the checker fire.

A call that no certificate can fail has a comment `# Cannot fire: REASON` on or just above it.
A partial run lists the calls that it missed, and does not fail for them.
"""

import ast
import os
import re
import sys
import tempfile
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
    error, seen = reasons.CertificateError, set()

    def logged_error(complaint):
        caller = sys._getframe(2)
        if (place := (caller.f_code.co_filename, caller.f_lineno)) not in seen:
            seen.add(place)
            with open(log, "a", encoding="utf-8") as file:
                file.write(f"{os.path.realpath(place[0])}:{place[1]}\n")
        return error(complaint)

    reasons.CertificateError = logged_error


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
        source = path.read_text("utf-8")
        lines = source.splitlines()
        for call in sorted(filter(is_require, ast.walk(ast.parse(source))), key=lambda c: c.lineno):
            span = range(call.lineno, call.end_lineno + 1)
            above = takewhile(lambda s: s.lstrip().startswith("#"), reversed(lines[: span[0] - 1]))
            is_excused = any(map(EXCUSE.search, [*above, *lines[span[0] - 1 : span[-1]]]))
            if is_excused == any(f"{path}:{line}" in fired for line in span):
                fault = "fired, against its comment" if is_excused else "never fired"
                yield f"{path.relative_to(CHECKER.parents[1])}:{call.lineno}: this require {fault}"


def is_require(node):
    return isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] == "require"
