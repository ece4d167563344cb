"""Scores the ranks proved for files of forms, as given and in random integer coordinates.

python benchmarks/known_ranks.py [--cases FILE ...] [--seconds 15] [--seed 0] [--early] [NAME ...]

Each search is stopped after so many seconds of processor time, so a busy machine scores the same.
With --early it lists instead the upper bounds after 3 and 5 seconds, for dense and symmetric forms.
"""

import argparse
import json
import math
import multiprocessing
import random
import signal
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from flint import fmpq
from peers import dense
from peers import text as text_of

import starke_symbolic
from starke_symbolic.algebra.matrices import matrix
from starke_symbolic.api.questions import Question
from starke_symbolic.api.rank import search
from starke_symbolic.learners.targets import Polynomial
from starke_symbolic.parsing.text.polynomials import read_polynomial

CASES = Path(__file__).parent.parent / "tests" / "cases"
SYMMETRIC = ("det", "perm", "trace-cube-3", "esym-4", "quadric-power-6", "quadric-power-8", "vand")


def in_random_coordinates(text, generator):
    target = read_polynomial(text, None)
    size = len(target.variables)
    while True:
        rows = tuple(
            tuple(fmpq(generator.randint(-3, 3)) for _ in range(size)) for _ in range(size)
        )
        if matrix(rows, size).det() != 0:
            return str(Polynomial(target.variables, target.form().mapped(rows).terms))


def theorems(text, field, seed):
    question = Question(
        target=text,
        field=field,
        seed=seed,
        variables=None,
        weights=None,
        degree=None,
        tolerance=None,
        size=None,
    )
    return (result._theorem for result in search(question))


def _send(produce, seconds, sender):
    signal.setitimer(signal.ITIMER_PROF, seconds)
    for value in produce():
        sender.send(value)


def forked(produce, seconds):
    """What a generator yields in a child process, before so many CPU seconds end it."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.get_context("fork").Process(
        target=_send, args=(produce, seconds, sender)
    )
    child.start()
    sender.close()
    found = []
    with suppress(EOFError):
        while True:
            found.append(receiver.recv())
    child.join()
    assert child.exitcode in (0, -signal.SIGPROF), f"the search failed: {produce}"
    return found


def answers(text, field, seconds, seed):
    """The time, the bounds and the checker's extensions, for each checked answer."""

    def produce():
        for theorem in theorems(text, field, seed):
            certificate = theorem.certificate
            yield time.process_time(), certificate.lower, certificate.upper, theorem.extensions

    return [(0, 0, math.inf, ()), *forked(produce, seconds)]


def kernel_share(needed):
    """A line on some answers, from the list of extensions that each needed."""
    alone = sum(not tags for tags in needed)
    counts = Counter(tag for tags in needed for tag in tags)
    others = ", ".join(f"{tag} {count}" for tag, count in counts.most_common())
    return f"the kernel alone checks {alone} of {len(needed)}; extensions: {others or 'none'}"


def posed(case, changed, seed):
    generator = random.Random(f"{seed} {case['id']}")
    return in_random_coordinates(case["form"], generator) if changed else case["form"]


def score(cases, field, changed, arguments):
    proved, times, contradictions, needed = 0, [], 0, []
    for case in cases:
        text, (low, high) = posed(case, changed, arguments.seed), case[field]
        if low < high and arguments.single:
            continue
        found = answers(text, field, arguments.seconds, arguments.seed)
        _, lower, upper, extensions = found[-1]
        times.append(next(seconds for seconds, *bounds, _ in found if bounds == [lower, upper]))
        wrong = lower > high or upper < low
        contradictions += wrong
        proved += low == high and lower == upper
        if lower == upper:
            needed.append(extensions)
        if wrong or (lower, upper) != (low, high) or times[-1] > 3:
            print(
                f"  {case['id']}: {lower}..{upper}, listed {low}..{high}, "
                f"{times[-1]:.1f} s{' CONTRADICTION' if wrong else ''}"
            )
    if not times:
        return 0
    single = sum(case[field][0] == case[field][1] for case in cases)
    print(
        f"{field}, {'random coordinates' if changed else 'as given'}: {proved} of {single} proved, "
        f"{contradictions} contradictions; median {sorted(times)[len(times) // 2]:.2f} s, "
        f"longest {max(times):.1f} s, {sum(times):.1f} s in all\n  settled: {kernel_share(needed)}",
        flush=True,
    )
    return contradictions


def early(cases, field, changed, arguments):
    """A dense ternary septic may take 18 terms, and a symmetric form 1.5 times the listed bound."""
    septic = {"id": "dense-3-7", "form": text_of(dense(3, 7, arguments.seed)), field: [12, 12]}
    late = 0
    for case in [septic, *(case for case in cases if case["id"].startswith(SYMMETRIC))]:
        found = answers(posed(case, changed, arguments.seed), field, 5, arguments.seed)
        first, last = (min(u for seconds, _, u, _ in found if seconds <= end) for end in (3, 5))
        is_late = last > 1.5 * case[field][1]
        late += is_late
        print(
            f"{field}{', random coordinates' if changed else ''}, {case['id']}: {first} at 3 s, "
            f"{last} at 5 s, listed {case[field][1]}{' LATE' if is_late else ''}",
            flush=True,
        )
    return late


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only the forms whose id starts with one of these")
    parser.add_argument("--cases", type=Path, nargs="+", default=sorted(CASES.glob("*ranks.json")))
    parser.add_argument("--seconds", type=float, default=15)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--single", action="store_true", help="skip ranks listed as a range")
    parser.add_argument("--early", action="store_true")
    arguments = parser.parse_args()
    cases = [case for path in arguments.cases for case in json.loads(path.read_text("utf-8"))]
    cases = [case for case in cases if case["id"].startswith(tuple(arguments.names) or "")]
    # Loaded once here, and not again in each child process.
    starke_symbolic.waring_rank("x^3*y*z + y^5")
    runs = [(field, changed) for changed in (False, True) for field in ("complex", "real")]
    measure = early if arguments.early else score
    raise SystemExit(sum(measure(cases, *run, arguments) for run in runs) > 0)


if __name__ == "__main__":
    main()
