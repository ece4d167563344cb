"""Seeded calls with numbers from 1e-400 to 1e400. Each must end in an answer or a stated limit.

python benchmarks/extreme_scales.py [CALLS [FIRST_SEED [SECONDS_A_CALL]]]
"""

import sys
import traceback
from collections import Counter
from functools import partial
from importlib import import_module
from random import Random

import starke_symbolic
from starke_symbolic import InputError, UndecidedError
from starke_symbolic.learners import losses
from starke_symbolic.time_limits import within

EXPONENTS = (20, 46, 100, 160, 200, 308, 330, 400)
FORMS = (
    "x",
    "x y z",
    "x^2 y^2",
    "x^2 x*y z^2",
    "x^2 x*y y^2 z^2",
    "x^3 x*y^2 y^3",
    "x^4 x^2*y^2 x*y^3 y^4",
    "x^5 x^3*y^2 x*y^4 y^5",
    "x*y*z x^3 y^3 z^3",
    "x*y^2 x*z^2",
    "x^2*y^2 y^3*z x*z^3",
)
POLYNOMIALS = (*FORMS, "x 1", "x^2 y 1", "x^3 x*y y", "x^4 x^2 x 1")
LOSSES = tuple(losses.LOSSES)


def extreme(random):
    return f"{random.choice((1, 3, 7))}e{random.choice((1, -1)) * random.choice(EXPONENTS)}"


def number(random):
    size = extreme(random) if random.random() < 0.35 else random.randint(1, 3)
    return f"{random.choice(('', '', '-'))}{size}"


def numbers(random, count):
    return [number(random) for _ in range(count)]


def polynomial(random, shapes):
    """Extreme as a whole, in one variable, or term by term."""
    terms, way = random.choice(shapes).split(), random.randrange(3)
    sizes = numbers(random, len(terms)) if way == 2 else random.choices((1, 2, -1), k=len(terms))
    text = " + ".join(f"({size})*{term}" for size, term in zip(sizes, terms, strict=True))
    return (f"{extreme(random)}*({text})", text.replace("x", f"({extreme(random)}*x)"), text)[way]


def learner(random, losses=LOSSES):
    options = {"loss": random.choice(losses)}
    if options["loss"] != "perceptron":
        options["regularizer"] = random.choice(("t/2", "t/2", "t^2", "0", f"{extreme(random)}*t"))
    rare = {"bias": True, "labels": "sign", "gamma": extreme(random), "coef0": extreme(random)}
    return options | {name: value for name, value in rare.items() if random.random() < 0.12}


def teacher(random):
    size = random.choice((1, extreme(random)))
    return random.choice(({"goal": "direction"}, {"radius": size}, {"max_label": size}))


def with_kernel(random, options):
    kernel = random.choice(("polynomial", "polynomial", "gaussian", "laplacian", "exponential"))
    if kernel == "polynomial":
        return options | {"degree": random.randint(1, 3)}
    return {name: value for name, value in options.items() if name != "coef0"} | {"kernel": kernel}


def drawn(seed):
    """The name of a function, its arguments and its options."""
    random = Random(seed)
    target, form = polynomial(random, POLYNOMIALS), polynomial(random, FORMS)
    points = [numbers(random, 2) for _ in range(random.randint(2, 4))]
    weighted = {"weights": numbers(random, len(points))}
    examples = [[*x, random.choice(("1", "-1", number(random)))] for x in points]
    plane = polynomial(random, ("x y", "x^2 x*y y^2", "x^2 y 1"))
    start = {"start": numbers(random, 2), "goal": random.choice(("direction", "vector"))}
    unknown_start = {"start_norm": extreme(random), "epsilon": extreme(random)}
    smooth = learner(random, LOSSES[:2])
    calls = [
        *[("teach", [target], learner(random))] * 5,
        *[("teach", [target], learner(random) | teacher(random))] * 2,
        *[("waring_rank", [form], {"field": random.choice(("real", "complex"))})] * 3,
        ("teach", [points], weighted | with_kernel(random, learner(random))),
        ("teach", [points], weighted | with_kernel(random, learner(random)) | teacher(random)),
        ("teach", [plane], learner(random) | {"pool": points}),
        ("check", [plane, examples], learner(random) | random.choice(({}, teacher(random)))),
        ("train", [examples], with_kernel(random, learner(random))),
        ("approximate", [], smooth | {"target": target, "size": 2}),
        ("approximate", [], weighted | with_kernel(random, smooth) | {"target": points, "size": 1}),
        ("groebner", [form], {}),
        ("teach_perceptron", [points[0]], random.choice((start, unknown_start))),
    ]
    return random.choice(calls)


def outcome(seed, seconds):
    """Any other exception is a fault, and so is the checker's refusal of the search's result."""
    name, arguments, options = drawn(seed)
    try:
        result = getattr(starke_symbolic, name)(*arguments, **options, time_limit=seconds)
        within(seconds, partial(show_and_verify, result))
    except InputError:
        return "refused"
    except UndecidedError as error:
        if "died" in str(error):
            raise
        return "undecided"
    return "answered"


def show_and_verify(result):
    result.to_text()
    result.to_json()
    if certificate := getattr(result, "certificate", None):
        starke_symbolic.verify(certificate)


def sweep(seeds, seconds):
    """How many calls had each outcome. Faults are printed."""
    # Each call runs in a child process, which would otherwise load these anew.
    for module in ("scipy.optimize", "scipy.spatial", "sympy"):
        import_module(module)
    starke_symbolic.check("sqrt(2)*x", [[1, 1]]).to_text()
    starke_symbolic.teach("x^2 - 2*y^2", loss="hinge").to_text()
    counts = Counter()
    for seed in seeds:
        try:
            counts[outcome(seed, seconds)] += 1
        except Exception as error:
            counts["faults"] += 1
            print(seed, *drawn(seed))
            print(
                *"".join(traceback.format_exception(error)).splitlines()[-7:], sep="\n", flush=True
            )
    return counts


def main(calls=500, first=0, seconds=2):
    counts = sweep(range(int(first), int(first + calls)), seconds)
    print(dict(counts))
    return bool(counts["faults"])


if __name__ == "__main__":
    sys.exit(main(*map(float, sys.argv[1:])))
