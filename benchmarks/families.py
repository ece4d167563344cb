"""What a family costs against its single members, and what rational targets cost against a release.

    python benchmarks/families.py [CHECKOUT]

Each figure is a ratio of CPU times in one run. CHECKOUT is another copy of the project.
"""

import gc
import os
import subprocess
import sys
import time
from pathlib import Path
from random import Random
from statistics import median

import numpy as np

import starke_symbolic as starke

FAMILIES, MEMBERS, ROUNDS = 30, 10, 5
RATIONAL = """
import time, starke_symbolic as starke
forms = ["x^2 + x*y - 3*y*z", "x^5 - 3*x^2*y^3 + x*y^4", "x*y*z + x^3 + 2*y^3 - z^3", "x^2*y*z"]
calls = [(verb, form) for form in forms for verb in (starke.waring_rank, starke.teach)]
def seconds(verb, form):
    start = time.process_time()
    verb(form)
    return time.process_time() - start
print(*(min(seconds(*call) for _ in range(15)) for call in calls))
"""


def seconds(target, **options):
    gc.collect()
    start = time.process_time()
    assert starke.waring_rank(target, **options).status == "exact"
    return time.process_time() - start


def quartic(random):
    return " + ".join(f"({random.randint(-9, 9)})*x^{k}*y^{4 - k}" for k in range(5))


def quartic_families(field):
    random, ratios = Random(0), []
    seconds("x^4 + c*x*y^3", parameter="c")
    gc.freeze()
    for _ in range(FAMILIES):
        family = f"{quartic(random)} + c*({quartic(random)})"
        values = (f"({random.randint(-99, 99)}/{random.randint(1, 9)})" for _ in range(MEMBERS))
        single = median(seconds(family.replace("c", value), field=field) for value in values)
        ratios.append(seconds(family, field=field, parameter="c") / single)
    print(
        f"A family of binary quartics, {field} rank: {median(ratios):.1f} members in the median, "
        f"and {max(ratios):.1f} at most, over {FAMILIES} families."
    )


def dense_families():
    """The degrees at which real ranks take polar curves."""
    for degree in (6, 7, 8):
        random = Random(degree)
        lines = (f"({random.randint(-3, 3)} + ({random.randint(-3, 3)})*c)" for _ in range(99))
        family = " + ".join(f"{next(lines)}*x^{k}*y^{degree - k}" for k in range(degree + 1))
        single = median(seconds(family.replace("c", f"({k}/3)")) for k in range(-4, 5))
        whole = seconds(family, parameter="c")
        print(f"A dense family of degree {degree}: {whole:.1f} s, or {whole / single:.0f} members.")


def rational_targets(other):
    """The two copies take turns, and each target keeps its least time."""
    places = [Path(__file__).resolve().parent.parent, Path(other).resolve()]
    rounds = [[times_in(place) for place in places] for _ in range(ROUNDS)]
    here, there = np.min(rounds, axis=0)
    print(f"Rational targets take {here.sum() / there.sum():.2f} times as long as in {other}.")
    print("Each form's rank, then its set:", *np.round(here / there, 2))


def times_in(place):
    command, environment = [sys.executable, "-c", RATIONAL], os.environ | {"PYTHONPATH": str(place)}
    return list(map(float, subprocess.check_output(command, cwd=place, env=environment).split()))


if __name__ == "__main__":
    quartic_families("real")
    quartic_families("complex")
    dense_families()
    for checkout in sys.argv[1:]:
        rational_targets(checkout)
