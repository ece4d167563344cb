"""Running sympy, Singular, msolve and Macaulay2 on a form, and timing them."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from flint import fmpq_mpoly_ctx

from starke_symbolic.algebra.groebner import system
from starke_symbolic.algebra.matrices import content
from starke_symbolic.algebra.monomials import monomials

SYMPY_LOOP = """
import json, sys, time, sympy
rings = json.load(open(sys.argv[1]))
started = time.perf_counter()
for names, equations in rings:
    unknowns = sympy.symbols(names)
    polynomials = [sympy.Poly.from_dict({tuple(e): c for e, c in p}, unknowns) for p in equations]
    if sympy.groebner(polynomials, *unknowns, order="grlex").exprs != [1]:
        print("answer", time.perf_counter() - started)
        break
"""


def integral(equations):
    """Integer coefficients in plain monomials, which is all that msolve reads rightly."""
    return [e / content(e.coeffs()) for e in equations if e]


def weighted_system(form, terms):
    """Σ wᵢ(1, aᵢ)^β = m_β: fewer solutions than system (6), but only one chart."""
    width = form.dimension
    space = fmpq_mpoly_ctx.get(("v", terms * width), "degrevlex")
    blank = (0,) * width
    return [
        space.from_dict(
            {blank * i + (1, *e[1:]) + blank * (terms - 1 - i): 1 for i in range(terms)}
        )
        - form.moment(e)
        for e in monomials(width, form.degree)
    ]


def run(command, source, limit):
    """The wall time and output; None at the limit. FILE in the command names the source."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input")
        path.write_text(source)
        words = [str(path) if word == "FILE" else word for word in command]
        started = time.perf_counter()
        try:
            done = subprocess.run(words, capture_output=True, text=True, timeout=limit, cwd=folder)
        except subprocess.TimeoutExpired:
            return None
        return time.perf_counter() - started, done.stdout


def reported(outcome):
    """The time that a program measured itself, without its start."""
    if outcome is None:
        return None
    found = re.search(r"answer (\S+)", outcome[1])
    if found is None:
        raise RuntimeError(f"a peer gave no answer: {outcome[1][:300]}")
    return float(found[1])


def sympy_loop(form, rank, limit):
    rings = []
    for terms in range(1, rank + 1):
        equations = integral(system(form, terms))
        listed = [[(list(map(int, e)), int(c)) for e, c in p.terms()] for p in equations]
        rings.append((equations[0].context().names(), listed))
    return reported(run([sys.executable, "-c", SYMPY_LOOP, "FILE"], json.dumps(rings), limit))


def singular(equations, limit):
    names = ",".join(equations[0].context().names())
    source = (
        f'system("--ticks-per-sec", 1000000); ring r = 0, ({names}), dp; '
        f"ideal i = {','.join(map(str, integral(equations)))}; int t = rtimer; ideal g = std(i); "
        'if (size(g) > 1) { "answer " + string(rtimer - t) + "e-6"; } quit;'
    )
    return reported(run(["Singular", "-q", "FILE"], source, limit))


def msolve(equations, limit):
    names = ",".join(equations[0].context().names())
    source = f"{names}\n0\n" + ",\n".join(str(e).replace(" ", "") for e in integral(equations))
    outcome = run(["msolve", "-f", "FILE"], source + "\n", limit)
    if outcome is not None and not outcome[1].startswith(("[0,", "[1,")):
        raise RuntimeError(f"msolve found no solution: {outcome[1][:300]}")
    return outcome and outcome[0]


def realrank(form, limit):
    """The seconds and the rank; None at the limit, or if Macaulay2 gives only bounds."""
    source = (
        f'needsPackage "CoincidentRootLoci"; R = QQ[z0, z1]; f = {form.polynomial()};\n'
        'found = elapsedTiming realrank f; print("answer " | toString found#0);\n'
        'print("rank " | toString found#1); exit 0'
    )
    outcome = run(["M2", "--script", "FILE"], source, limit)
    rank = outcome and re.search(r"rank (\d+)", outcome[1])
    return (reported(outcome), int(rank[1])) if rank else None


def installed(program):
    return shutil.which(program) is not None
