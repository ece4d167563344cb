"""Random sets, and the functions that they teach."""

import numpy as np
import sympy

from starke_symbolic import train
from tests.teaching import solvers

_SLOPES = {"logistic": lambda z: 1 / (1 + np.exp(z)), "exponential": lambda z: np.exp(-z)}
SHAPES = [(2, 1, 0), (1, 1, 1), (2, 1, 1), (2, 2, 0), (1, 2, 1), (2, 3, 0)]
LIMITS = ["labels", "radius", "max_label", "pool", "goal"]


def planted(random, loss, limits, root=None):
    """A set's size, a space, the function that the set teaches, and options for `teach`.

    Each limit is as tight as the set allows. For a direction, the function is a large multiple.
    A root, below 1, makes the function irrational: it multiplies the labels if they may be real,
    and else the points.
    """
    assert root is None or not {"labels", "pool"} <= set(limits), "a pool is rational"
    output = None
    while output is None or not output.free_symbols or (root and not output.has(sympy.sqrt(2))):
        space = solvers.Space(*SHAPES[random.integers(len(SHAPES))])
        size, dimension = random.integers(1, 6), len(space.variables)
        points = random.integers(-2, 3, (size, dimension))
        labels = random.choice([-1, 1] if "labels" in limits else [-2, -1, 1, 2], size)
        weight, bias = random.choice([0.5, 2, 8]), bool(random.integers(2))
        options = {"loss": loss, "bias": bias, "regularizer": f"{weight}*t", **space.options}
        scales = (1, 1) if root is None else (root, 1) if "labels" in limits else (1, root)
        trained = train((points * scales[0]).tolist(), (labels * scales[1]).tolist(), **options)
        output = trained.output if trained.unique else None
        if output is not None and loss in _SLOPES:
            output = _rounded(output, space, points, labels, weight, options)
    tightest = {
        "labels": "sign",
        "radius": f"{np.ceil(4 * np.linalg.norm(points, axis=1).max()):g}/4",
        "max_label": np.abs(labels).max() + (loss in _SLOPES) / 100,
        "pool": np.r_[random.integers(-2, 3, (2, dimension)), points],
        "goal": "direction",
    }
    kept = {name: tightest[name] for name in limits if name != "labels" or loss not in _SLOPES}
    return size, space, output * (7 if "goal" in limits else 1), options | kept


def _rounded(output, space, points, labels, weight, options):
    """A smooth loss learns irrational weights. Labels very near the set's teach them rounded."""
    symbols, bias = sympy.symbols(space.variables), int(options["bias"])
    values = np.array([output.subs(dict(zip(symbols, x, strict=True))) for x in points], float)
    duals = labels * _SLOPES[options["loss"]](labels * values)
    alphas = np.round(duals / (2 * weight) * 10**8).astype(int)
    alphas[0] -= bias * alphas.sum()
    terms = ((x @ symbols + options["coef0"]) ** options["degree"] for x in points)
    constant = round(float(output.subs(dict.fromkeys(symbols, 0))) * 10**8) * bias
    return sympy.expand((alphas @ list(terms) + constant) / sympy.S(10**8))
