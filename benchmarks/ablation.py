"""What each method of the rank search earns: the cases that are worse with it switched off.

python benchmarks/ablation.py [--seconds 3] [--enough 2] [--record FILE] [METHOD ...]

One pass records which methods gave each case its final bounds. Then each method is switched off on
those cases alone, until enough of them are worse. A method earns its place by a better bound or a
large saving of time. A method is any public function in rank/ that takes a `Search` and yields what
it finds, so a new one is measured unasked.
"""

import argparse
import inspect
import json
import math
import pkgutil
import random
import time
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

from flint import fmpq
from known_ranks import CASES, forked, posed, theorems
from peers import dense, planted, text

from starke_symbolic import rank, waring_rank
from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.monomials import monomials
from starke_symbolic.rank.parts import LowerBound, size
from starke_symbolic.rank.state import Found

FIELDS = ("complex", "real")
SPARSE = [(2, 7), (2, 9), (3, 3), (3, 4), (3, 5), (3, 6), (4, 3), (4, 4), (5, 3), (6, 3)]
"""Variables and degree."""
PLANTED = [(10, 5, 30), (30, 3, 30), (8, 7, 25), (4, 6, 17), (6, 4, 14), (3, 10, 18)]
"""Variables, degree and rank."""
DENSE = [(2, 40), (3, 5), (3, 7), (4, 3), (4, 4)]
PRODUCTS = ["(a^2+b^2+c^2)*(x^2+y^2+z^2)", "(a^3+b^3+c^3)*(x^2+y^2)"]
"""Over C. No box proves their shortest known decompositions."""
SLOWER, NOTICEABLE = 2, 0.25
"""A large saving of time is both this factor and so many seconds."""

MODULES = [
    import_module(found.name) for found in pkgutil.walk_packages(rank.__path__, f"{rank.__name__}.")
]


def is_method(name, function):
    if name.startswith("_") or not inspect.isfunction(function):
        return False
    types = function.__annotations__
    return "search" in types and types.get("return") == Iterator[Found]


METHODS = {
    f"{function.__module__.rpartition('.')[2]}.{name}": function
    for module in MODULES
    for name, function in vars(module).items()
    if is_method(name, function)
}


def sparse(dimension, degree, seed):
    generator = random.Random(f"{dimension} {degree} {seed}")
    exponents = generator.sample(monomials(dimension, degree), generator.randint(2, dimension + 1))
    terms = [(e, fmpq(generator.choice((-2, -1, 1, 1, 3)))) for e in exponents]
    return Form.from_terms(dimension, degree, terms)


def cases():
    """Each has a name, a form and a field. The second list takes the two fields in turn."""
    tuned = [case for path in sorted(CASES.glob("*.json")) for case in json.loads(path.read_text())]
    found = {f"{case['id']}, {field}": (case["form"], field) for case in tuned for field in FIELDS}
    others = [(f"{case['id']}, disguised", posed(case, True, 0)) for case in tuned]
    others += [
        (f"sparse {shape} {seed}", text(sparse(*shape, seed)))
        for shape in SPARSE
        for seed in range(3)
    ]
    others += [(f"planted {shape}", text(planted(*shape))) for shape in PLANTED]
    others += [(f"dense {shape}", text(dense(*shape))) for shape in DENSE]
    for number, (name, form) in enumerate(others):
        field = FIELDS[number % 2]
        found[f"{name}, {field}"] = form, field
    return found | {f"{form}, complex": (form, "complex") for form in PRODUCTS}


def replacing(replacements):
    stack = ExitStack()
    for name, replacement in replacements.items():
        attribute = name.partition(".")[2]
        for module in MODULES:
            if getattr(module, attribute, None) is METHODS[name]:
                stack.enter_context(patch.object(module, attribute, replacement))
    return stack


def credited(name, credits, *arguments):
    """The method itself. It notes each bound that it improves, in this search or an inner one."""
    method = METHODS[name]
    search = inspect.signature(method).bind(*arguments).arguments["search"]
    for found in method(*arguments):
        if isinstance(found, LowerBound):
            if found.value > search.lower.value:
                credits.append((search, "lower", found.value, name))
        elif found and size(found) < search.upper:
            credits.append((search, "upper", size(found), name))
        yield found


def progress(form, field, off, wanted):
    """The seconds, the bounds and the decisive methods, until the bounds meet or are as wanted."""
    credits = []
    methods = {name: partial(credited, name, credits) for name in METHODS}
    methods |= dict.fromkeys(off, lambda *_: iter(()))
    with replacing(methods):
        for theorem in theorems(form, field, 0):
            lower, upper = theorem.certificate.lower, theorem.certificate.upper
            last = {(id(search), side): value for search, side, value, _ in credits}
            decisive = {name for s, side, value, name in credits if last[id(s), side] == value}
            yield time.process_time(), lower, upper, sorted(decisive)
            if lower == upper or (wanted and lower >= wanted[0] and upper <= wanted[1]):
                return


def outcome(case, seconds, off=(), wanted=None):
    answers = forked(partial(progress, *case, off, wanted), seconds)
    return answers[-1] if answers else (seconds, 0, math.inf, [])


def losses(names, record, posed_cases, arguments):
    """A line for each case that is worse without these methods."""
    decided = [case for case in record if set(names) & set(record[case][3])]
    random.Random(0).shuffle(decided)
    lines, tried = [], 0
    for case in decided:
        before, lower, upper, _ = record[case]
        seconds = max(arguments.seconds, SLOWER * before)
        after, low, high, _ = outcome(posed_cases[case], seconds, names, (lower, upper))
        tried += 1
        if low < lower or high > upper:
            lines.append(f"  {case}: {lower}..{upper} becomes {low}..{high}")
        elif after > max(SLOWER * before, before + NOTICEABLE):
            lines.append(f"  {case}: {before:.2f} s becomes {after:.2f} s")
        if len(lines) == arguments.enough:
            break
    summary = f"decisive in {len(decided)}; worse in {len(lines)} of {tried} tried"
    print(f"{'+'.join(names)}: {summary}", *lines, sep="\n", flush=True)
    return lines


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("methods", nargs="*", default=sorted(METHODS), help="A+B puts both off")
    parser.add_argument("--seconds", type=float, default=3)
    parser.add_argument("--enough", type=int, default=2)
    parser.add_argument("--record", type=Path, help="keeps the first pass, for another run")
    arguments = parser.parse_args()
    # Loaded once here, and not again in each child process.
    waring_rank("x^3*y*z + y^5")
    posed_cases = cases()
    if arguments.record and arguments.record.exists():
        record = json.loads(arguments.record.read_text())
    else:
        record = {name: outcome(case, arguments.seconds) for name, case in posed_cases.items()}
        if arguments.record:
            arguments.record.write_text(json.dumps(record))
    idle = [
        names
        for names in arguments.methods
        if not losses(names.split("+"), record, posed_cases, arguments)
    ]
    print(f"Of {len(record)} cases, none is worse without: {', '.join(idle) or '(no method)'}")


if __name__ == "__main__":
    main()
