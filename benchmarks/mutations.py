"""Mutation tests of the kernel: `python benchmarks/mutations.py [WORDS ...]`, from the top folder.

A mutant is one small change to one function. Some quick test in tests/proof/ must fail for it, or
else mutations.txt must say why it is harmless. With words, only mutants whose names hold one of
them are tried. Assertions, limits on size and the objects of a proof's wording are not changed.
"""

import ast
import gc
import os
import resource
import signal
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path
from types import CodeType, FunctionType
from typing import NamedTuple

import pytest
from _pytest.runner import runtestprotocol

TOP = Path(__file__).resolve().parent.parent
KERNEL = TOP / "starke_symbolic" / "proof" / "kernel"
REASONS = Path(__file__).with_suffix(".txt")
SLOW_TESTS = (
    "no_rule_exceeds or no_scheme or planted_sum or a_solver or opens_whole or a_changed_bound"
    " or test_teach_certificates or gets_a_verdict or borrowed"
)
QUICK, PATIENCE = 0.2, 1
"""CPU seconds: the most that a test takes if it is used, and after which a mutant has hung."""

SWAPS = [
    *((ast.Lt, ast.LtE), (ast.Gt, ast.GtE), (ast.Eq, ast.NotEq), (ast.Is, ast.IsNot)),
    *((ast.In, ast.NotIn), (ast.And, ast.Or), (ast.Add, ast.Sub), (ast.Mult, ast.Div)),
    *(("min", "max"), ("any", "all"), ("ZERO", "ONE")),
]
OTHER = dict(SWAPS) | {b: a for a, b in SWAPS} | {ast.FloorDiv: ast.Mult, ast.Pow: ast.Mult}


class Mutant(NamedTuple):
    name: str
    path: Path
    function: ast.FunctionDef
    lines: range
    old: ast.AST
    new: ast.AST


def replacements(node):
    match node:
        case ast.Compare(left, signs, others):
            for i, sign in enumerate(signs):
                yield ast.Compare(left, [*signs[:i], OTHER[type(sign)](), *signs[i + 1 :]], others)
        case ast.BoolOp(sign, values):
            yield ast.BoolOp(OTHER[type(sign)](), values)
        case ast.BinOp(left, sign, right) if type(sign) in OTHER:
            yield ast.BinOp(left, OTHER[type(sign)](), right)
        case ast.AugAssign(target, sign, value) if type(sign) in OTHER:
            yield ast.AugAssign(target, OTHER[type(sign)](), value)
        case ast.UnaryOp(ast.Not() | ast.USub(), operand):
            yield operand
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value)):
            yield ast.Constant(value + 1)
        case ast.Name(name) if name in OTHER:
            yield ast.Name(OTHER[name], ast.Load())
        case ast.Expr(ast.Call(ast.Name(name))) if name.lstrip("_").startswith("require"):
            yield ast.Pass()


def deciding_nodes(node):
    """The node and those under it that bear on what is accepted."""
    called = ast.unparse(node.func) if isinstance(node, ast.Call) else ""
    is_wording = isinstance(node, ast.JoinedStr) or called == "Step.of"
    is_strictness = isinstance(node, ast.keyword) and node.arg == "strict"
    if is_wording or is_strictness or isinstance(node, ast.Assert) or called.endswith(".enforce"):
        return
    yield node
    for child in node.args if called.endswith(".by") else ast.iter_child_nodes(node):
        if child not in (getattr(node, "annotation", None), getattr(node, "returns", None)):
            yield from deciding_nodes(child)


def brief(node):
    text = ast.unparse(node)
    return text if len(text) <= 90 else f"{text[:60]} … {text[-25:]}"


def mutants(path):
    """A name shows the change among its neighbours, and has no line number."""
    tree = ast.parse(path.read_text("utf-8"))
    members = [m for top in tree.body for m in (top.body if type(top) is ast.ClassDef else [top])]
    for function in (member for member in members if isinstance(member, ast.FunctionDef)):
        parents = {c: node for node in ast.walk(function) for c in ast.iter_child_nodes(node)}
        seen = Counter()
        for old in (node for statement in function.body for node in deciding_nodes(statement)):
            for new in replacements(old):
                name = f"{path.relative_to(KERNEL)} {function.name}: {brief(old)} → {brief(new)}"
                if isinstance(old, ast.Constant | ast.Name):
                    name += f" in {brief(parents[old])}"
                seen[name] += 1
                name += f" ({seen[name]})" if seen[name] > 1 else ""
                lines = range(old.lineno, old.end_lineno + 1)
                yield Mutant(" ".join(name.split()), path, function, lines, old, new), tree


def plant(mutant, tree, functions):
    """Gives the live function the mutant's code. This is done in a process that is thrown away."""

    class Replace(ast.NodeTransformer):
        def visit(self, node):
            if node is mutant.old:
                return ast.copy_location(mutant.new, node)
            return self.generic_visit(node)

    Replace().visit(mutant.function)
    first = min(node.lineno for node in (mutant.function, *mutant.function.decorator_list))
    codes = [compile(ast.fix_missing_locations(tree), str(mutant.path), "exec")]
    while (codes[0].co_name, codes[0].co_firstlineno) != (mutant.function.name, first):
        codes += [c for c in codes.pop(0).co_consts if isinstance(c, CodeType)]
    functions[str(mutant.path), first, mutant.function.name].__code__ = codes[0]


def passes(item):
    """A test with no fixtures is called directly, as pytest's reports cost more than most tests."""
    arguments = item.callspec.params if hasattr(item, "callspec") else {}
    if set(item.fixturenames) - set(arguments):
        return not any(report.failed for report in runtestprotocol(item, log=False))
    try:
        item.obj(**arguments)
    except (Exception, pytest.fail.Exception):
        return False
    return True


def trace(item):
    """The kernel's lines that a test reaches, and those that an exception passes through."""
    lines, raised, folder = set(), set(), str(KERNEL)

    def in_frame(frame, event, _):
        (raised if event == "exception" else lines).add((frame.f_code.co_filename, frame.f_lineno))
        return in_frame

    sys.settrace(lambda f, *_: in_frame if f.f_code.co_filename.startswith(folder) else None)
    started = time.process_time()
    has_passed = passes(item)
    sys.settrace(None)
    if not has_passed:
        print(f"left out, as it fails with no mutant: {item.nodeid}")
    return time.process_time() - started if has_passed else float("inf"), lines, raised


def killer(mutant, tree, functions, items):
    """The first test that fails, crashes or hangs. The child names each test before it runs it."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        status = 2
        try:
            resource.setrlimit(resource.RLIMIT_AS, (8 << 30, 8 << 30))
            plant(mutant, tree, functions)
            status = 1
            for item in items:
                os.write(writing, b".")
                signal.setitimer(signal.ITIMER_PROF, PATIENCE)
                if not passes(item):
                    break
            else:
                status = 0
        finally:
            os._exit(status)
    os.close(writing)
    with open(reading, "rb") as pipe:
        tried = len(pipe.read())
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if status == 2:
        raise RuntimeError(f"could not plant {mutant.name}")
    return items[tried - 1] if status else None


class Trial:
    """A plugin that takes the place of pytest's loop over the tests."""

    def __init__(self, words):
        self.words, self.killed, self.survivors = words, [], []

    def pytest_runtestloop(self, session):
        seconds, reaching, raising = {}, defaultdict(set), defaultdict(set)
        for item in session.items:
            seconds[item], lines, raised = trace(item)
            for table, places in ((reaching, lines), (raising, raised)):
                for place in places if seconds[item] <= QUICK else ():
                    table[place].add(item)
        gc.unfreeze()
        functions = {
            (f.__code__.co_filename, f.__code__.co_firstlineno, f.__name__): f
            for f in gc.get_objects()
            if isinstance(f, FunctionType)
        }
        gc.freeze()
        kills = defaultdict(Counter)
        for path in sorted(KERNEL.rglob("*.py")):
            for mutant, tree in mutants(path):
                if self.words and not any(word in mutant.name for word in self.words):
                    continue
                places = [(str(path), line) for line in mutant.lines]
                items, sharp = (set().union(*(t[p] for p in places)) for t in (reaching, raising))
                proven = kills[mutant.function]
                order = sorted(items, key=lambda i: (i not in sharp, -proven[i], seconds[i]))
                found = killer(mutant, tree, functions, order) if order else None
                proven[found] += 1
                (self.killed if found else self.survivors).append(mutant.name)
                if not found and mutant.name not in excused():
                    print(f"survived, line {mutant.lines[0]}: {mutant.name}", flush=True)
        return True


def excused():
    """In the file, a reason comes after a `#`, and the mutants that it excuses follow it."""
    return {line for line in REASONS.read_text("utf-8").splitlines() if line and line[0] != "#"}


def main(words):
    trial = Trial(words)
    options = [
        "-qs",
        "--tb=no",
        "-p",
        "no:cacheprovider",
        "--assert=plain",
        "-k",
        f"not ({SLOW_TESTS})",
    ]
    pytest.main([str(TOP / "tests" / "proof"), *options], [trial])
    tried, new = len(trial.killed) + len(trial.survivors), set(trial.survivors) - excused()
    stale = excused() & set(trial.killed) if words else excused() - set(trial.survivors)
    for name in sorted(stale):
        print(f"excused, but no survivor: {name}")
    counts = len(trial.killed), len(trial.survivors) - len(new), len(new)
    print("{} mutants: {} killed, {} excused, {} unexplained".format(tried, *counts))
    return int(bool(new or stale or not tried))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
