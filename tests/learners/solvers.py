"""Learners that retrain in floating point, and share no code with the package."""

from itertools import combinations_with_replacement
from math import factorial, prod

import numpy as np
import sympy
from hypothesis import strategies as st
from scipy.optimize import linprog, minimize
from scipy.special import expit

VARIABLES = "xyz"


def exponents(dimension, degree, affine=False):
    choices = combinations_with_replacement(range(dimension + affine), degree)
    return [tuple(choice.count(i) for i in range(dimension)) for choice in choices]


class Space:
    """Orthonormal features of the kernel (γ⟨x,z⟩ + c)ᵖ."""

    def __init__(self, dimension, degree, coef0=0, gamma=1):
        self.exponents = exponents(dimension, degree, bool(coef0))
        self.variables = list(VARIABLES[:dimension])
        self.options = {"degree": degree, "coef0": coef0, "gamma": gamma}
        self.options["variables"] = self.variables
        ways = [
            factorial(degree) / prod(map(factorial, (*e, degree - sum(e)))) for e in self.exponents
        ]
        powers = [gamma ** sum(e) * coef0 ** (degree - sum(e)) for e in self.exponents]
        self.scales = np.sqrt(np.multiply(ways, powers))

    def __repr__(self):
        return f"Space({self.options})"

    def __len__(self):
        return len(self.exponents)

    def features(self, points):
        return np.prod(np.asarray(points)[:, None, :] ** self.exponents, axis=2) * self.scales

    def vector(self, target):
        terms = sympy.Poly(target, *sympy.symbols(self.variables)).as_dict()
        return np.array([float(terms.get(e, 0)) for e in self.exponents]) / self.scales

    def polynomial(self, coefficients):
        symbols = sympy.symbols(self.variables)
        terms = zip(coefficients, self.exponents, strict=True)
        return sympy.Add(*(c * prod(map(pow, symbols, e)) for c, e in terms))


@st.composite
def tasks(draw, dimensions=(1, 2, 3), degrees=(1, 2, 3), coef0s=(0, 2), most=10):
    """A space of at most so many dimensions, and a target in it that is not 0."""
    choices = map(st.sampled_from, (dimensions, degrees, coef0s, (1, 2)))
    space = draw(st.builds(Space, *choices).filter(lambda space: len(space) <= most))
    coefficients = st.lists(st.integers(-3, 3), min_size=len(space), max_size=len(space))
    return space, space.polynomial(draw(coefficients.filter(any)))


def ridge(gram, labels, weight, bias=False):
    """The weights and bias that minimize square loss plus weight·‖f‖²."""
    count = len(labels)
    system = np.ones((count + bias, count + bias))
    system[:count, :count] = gram + weight * np.eye(count)
    system[count:, count:] = 0
    solution = np.linalg.solve(system, [*labels, *[0] * bias])
    return solution[:count], solution[count:].sum()


def logistic(features, labels, weight, bias=False):
    """The minimizer of logistic loss plus weight·‖f‖², the bias last."""
    signed = np.c_[features, np.ones((len(labels), int(bias)))] * labels[:, None]
    penalty = np.diag([2.0 * weight] * features.shape[1] + [0] * bias)

    def gradient(w):
        return penalty @ w - signed.T @ expit(-signed @ w)

    def hessian(w):
        return penalty + signed.T * expit(signed @ w) * expit(-signed @ w) @ signed

    w = minimize(
        lambda w: np.logaddexp(0, -signed @ w).sum() + w @ penalty @ w / 2,
        np.zeros(signed.shape[1]),
        jac=gradient,
        hess=hessian,
        method="trust-exact",
        options={"gtol": 1e-12},
    ).x
    return w - np.linalg.solve(hessian(w), gradient(w))


def hinge(gram, labels, weight):
    """The weights that minimize hinge loss plus weight·‖f‖², by ascent on the dual."""
    signed = gram * np.outer(labels, labels) / (2 * weight)
    multipliers = np.zeros(len(labels))
    for _ in range(20_000):
        before = multipliers.copy()
        for i, row in enumerate(signed):
            multipliers[i] = min(1, max(0, multipliers[i] + (1 - row @ multipliers) / row[i]))
        if np.abs(multipliers - before).max() < 1e-14:
            break
    return multipliers * labels / (2 * weight)


def hinge_minimizers(signed):
    """The least and greatest value of each coordinate over the minimizers of plain hinge loss."""
    count, size = signed.shape
    rows, limits = np.c_[-signed, -np.eye(count)], -np.ones(count)
    loss, bounds = (
        np.r_[np.zeros(size), np.ones(count)],
        [(None, None)] * size + [(0, None)] * count,
    )
    least = linprog(loss, rows, limits, bounds=bounds).fun
    return extent(np.r_[rows, [loss]], np.r_[limits, least + 1e-11], bounds, size)


def extent(rows, limits, bounds, size):
    """The ends of the first coordinates over a polyhedron; infinite where it has none."""
    ends = []
    for side in (1, -1):
        found = [linprog(side * e, rows, limits, bounds=bounds) for e in np.eye(len(bounds))[:size]]
        ends.append([side * (end.fun if end.status == 0 else -np.inf) for end in found])
    return np.array(ends)
