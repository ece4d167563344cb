"""Times the product beside the peers that are installed, in one run.

python benchmarks/peers.py [--limit SECONDS] [sums] [binary] [process] [dense]
"""

import argparse
import random
import tempfile
import time
from functools import partial
from operator import itemgetter

import peer_programs as peers
from flint import fmpq
from processes import starke

import starke_symbolic
from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.groebner import system
from starke_symbolic.algebra.monomials import monomials
from starke_symbolic.learners.targets import Polynomial
from starke_symbolic.parsing.text.names import numbered
from starke_symbolic.rank.generic import generic_rank

SUMS = [(2, 4, 3), (2, 7, 4), (3, 3, 3), (4, 3, 4), (3, 4, 4), (2, 9, 5), (5, 3, 5), (3, 5, 5)]
PROCESSES = [(10, 5, 50), (30, 3, 30), *((8, 7, r) for r in (10, 25, 50, 75, 100))]


def planted(dimension, degree, rank):
    """Distinct points of first coordinate 1, so that the weighted system has a solution."""
    generator, points = random.Random(1), set()
    while len(points) < rank:
        points.add((1, *(generator.randint(-9, 9) for _ in range(dimension - 1))))
    powers = [(fmpq(generator.randint(1, 5)), tuple(map(fmpq, x))) for x in sorted(points)]
    return Form.from_powers(dimension, degree, powers)


def dense(dimension, degree, seed=1):
    generator = random.Random(seed)
    terms = [(e, fmpq(generator.randrange(-19, 20, 2))) for e in monomials(dimension, degree)]
    return Form.from_terms(dimension, degree, terms)


def text(form):
    return str(Polynomial(numbered(form.dimension), form.terms))


def ours(form, repeats=5):
    """The least time of a library call: parsing, search and checking."""
    typed, times = text(form), []
    for _ in range(repeats):
        started = time.perf_counter()
        result = starke_symbolic.waring_rank(typed)
        times.append(time.perf_counter() - started)
    return min(times), result


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def shown(seconds, limit):
    return f"> {limit:g}" if seconds is None else f"{seconds:.3g}"


def lead(times, own, limit):
    finished = [seconds for seconds in times if seconds is not None]
    ratio = min(finished, default=limit) / own
    return "> " * (not finished) + (f"{ratio:,.0f}" if ratio >= 10 else f"{ratio:.1f}")


def sums(limit):
    columns = {"sympy": peers.sympy_loop}
    for name, solver in (("Singular", peers.singular), ("msolve", peers.msolve)):
        for label, equations in (("(6)", system), ("weighted", peers.weighted_system)):
            if peers.installed(name):
                columns[f"{name}, {label}"] = partial(on_system, solver, equations)
    header("d, p, r", *columns, "starke", "best peer ÷ starke")
    for shape in SUMS:
        form = planted(*shape)
        own, result = ours(form)
        assert result.lower == result.upper == shape[2]
        times = [timer(form, shape[2], limit) for timer in columns.values()]
        row(shape, *(shown(t, limit) for t in times), f"{own:.2g}", lead(times, own, limit))


def on_system(solver, equations, form, rank, limit):
    return solver(equations(form, rank), limit)


def binary(limit):
    if not peers.installed("M2"):
        return
    header("degree", "seed", "real rank", "Macaulay2", "starke", "Macaulay2 ÷ starke")
    for degree in (5, 6, 7, 8):
        for seed in (1, 2, 3):
            form = dense(2, degree, seed)
            own, result = ours(form, 3)
            seconds, rank = peers.realrank(form, limit) or (None, result.lower)
            assert result.lower <= rank <= result.upper
            found = result.lower if result.status == "exact" else f"{result.lower}–{result.upper}"
            row(
                degree,
                seed,
                found,
                shown(seconds, limit),
                f"{own:.2g}",
                lead([seconds], own, limit),
            )


def process(limit):
    loop = peers.sympy_loop(planted(2, 4, 3), 3, 10 * limit)
    print(f"\nsympy's loop on a binary quartic of rank 3: {loop:.2f} s")
    header("d, p, r", "seconds", "÷ sympy's loop", "peak MiB")
    for shape in PROCESSES:
        with tempfile.NamedTemporaryFile("w", suffix=".txt") as file:
            print(text(planted(*shape)), file=file, flush=True)
            seconds, peak, answer = min(
                (starke("teach", file.name) for _ in range(3)), key=itemgetter(0)
            )
        assert answer["lower"] == answer["upper"] == shape[2]
        row(shape, f"{seconds:.2f}", f"{seconds / loop:.2f}", peak)


def dense_forms(_limit):
    header("d, p", "generic rank", "proved real bounds, seeds 1 to 5", "longest, s")
    for shape in ((3, 4), (5, 3), (5, 4), (11, 3)):
        runs = [ours(dense(*shape, seed), 1) for seed in range(1, 6)]
        bounds = ", ".join(f"{result.lower}–{result.upper}" for _, result in runs)
        row(shape, generic_rank(*shape), bounds, f"{max(seconds for seconds, _ in runs):.1f}")


def main():
    parts = {"process": process, "sums": sums, "binary": binary, "dense": dense_forms}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--limit", type=float, default=20, help="seconds for a peer")
    arguments = parser.parse_args()
    for name in arguments.parts:
        parts[name](arguments.limit)


if __name__ == "__main__":
    main()
