"""Linear and quadratic models of many rows, as polynomials.

Such a polynomial is far shorter than the model. Integer matrix products give it exactly, in
half the time that it takes to make a fraction of every entry and expand those.
"""

from itertools import combinations_with_replacement
from math import prod

import numpy as np
from flint import fmpq, fmpz, fmpz_mat

from starke_symbolic.algebra.forms import Terms
from starke_symbolic.algebra.monomials import count_monomials, enforce_size
from starke_symbolic.effort import report
from starke_symbolic.estimators.fitted import FittedModel
from starke_symbolic.learners.kernels import PolynomialKernel
from starke_symbolic.parsing.floats import BLOCK_ENTRIES, over_one_unit
from starke_symbolic.parsing.scalars import from_python

_LEAST_ROWS = 500


def is_tall(model: FittedModel) -> bool:
    kernel, (rows, width) = model.kernel, model.points.shape
    is_low = isinstance(kernel, PolynomialKernel) and kernel.degree <= 2
    return is_low and model.width == 1 and rows > max(_LEAST_ROWS, 2 * width)


def tall_terms(model: FittedModel) -> Terms:
    kernel, variables = model.kernel, model.variables
    assert isinstance(kernel, PolynomialKernel)
    enforce_size(count_monomials(len(variables) + 1, kernel.degree), len(variables) + 1)
    padded = np.c_[model.points, np.ones(len(model.points))]
    width, step = padded.shape[1], BLOCK_ENTRIES // padded.shape[1]
    # The column of ones is all that a linear kernel multiplies by.
    kept = slice(-1 if kernel.degree == 1 else 0, None)
    sums, denominator = fmpz_mat(len(range(width)[kept]), width), fmpz(1)
    for start in range(0, len(padded), step):
        report(f"expanding the model, at row {start:,}")
        rows, unit = over_one_unit(padded[start : start + step])
        weights, weight_unit = over_one_unit(model.weights[start : start + step])
        product = fmpz_mat((rows.T[kept] * weights).tolist()) * fmpz_mat(rows.tolist())
        own = weight_unit * unit**2
        common = denominator.lcm(own)
        sums, denominator = sums * (common // denominator) + product * (common // own), common
    factors, last = [*[kernel.gamma] * (width - 1), kernel.coef0], width - 1
    terms = {}
    for slots in combinations_with_replacement(range(width), kernel.degree):
        entry = fmpq(sums[slots[0] if kernel.degree == 2 else 0, slots[-1]], denominator)
        exponent = [0] * width
        for slot in slots:
            exponent[slot] += 1
        terms[tuple(exponent[:last])] = entry * prod(factors[i] for i in slots) * len(set(slots))
    terms[(0,) * last] += from_python(model.intercept or 0)
    ordered = sorted(terms.items(), key=lambda term: (sum(term[0]), term[0]), reverse=True)
    return tuple(term for term in ordered if term[1])
