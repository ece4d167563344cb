"""A form of lower rank that differs from a given one only as much as rounding might."""

import numpy as np

from starke_symbolic.algebra.decimals import from_float
from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.monomials import count_monomials, monomials
from starke_symbolic.rank.floats import Array
from starke_symbolic.rank.numerical.descent import Fit, descend
from starke_symbolic.rank.numerical.float_forms import Veronese, veronese

_MOST_MONOMIALS, _MOST_DEGREE, _MOST_UNKNOWNS = 2000, 20, 150
_SIZES, _STARTS, _STEPS, _NEWTON_STEPS = 3, 4, 200, 3
_NO_DISTANCE = 1e-26
"""Newton's steps get this near only if the form itself has so few terms."""


def nearby_rank(form: Form, below: int, tolerance: float) -> tuple[int, float] | None:
    """A number of real powers, less than `below`, and the relative distance of a sum of so many."""
    dimension, degree = form.dimension, form.degree
    if not 2 <= degree <= _MOST_DEGREE or count_monomials(dimension, degree) > _MOST_MONOMIALS:
        return None
    form *= 1 / max(map(abs, form.moments.values()))
    tables, random = veronese(dimension, degree), np.random.default_rng(0)
    form *= from_float(1 / tables.norm(_moments(form)))
    moments = _moments(form)
    middle = tables.catalecticant(moments, degree // 2)
    least = int(np.linalg.matrix_rank(middle, tol=tolerance))
    # At even degree, each negative eigenvalue needs a term of negative sign.
    negative = 0 if degree % 2 else sum(np.linalg.eigvalsh(middle) < -tolerance)
    for size in range(least, min(least + _SIZES, below, _MOST_UNKNOWNS // dimension + 1)):
        for _ in range(_STARTS):
            points = random.normal(size=(size, dimension)) / np.sqrt(dimension)
            start = Fit(points, np.where(np.arange(size) < negative, -1.0, 1.0))
            fit, _ = descend(tables, moments, start, 1e-6, _STEPS)
            if fit is not None and (distance := _distance(tables, form, fit)) <= tolerance:
                return (len(fit), distance) if distance > _NO_DISTANCE else None
    return None


def _distance(tables: Veronese, form: Form, fit: Fit) -> float:
    """Each residual is computed exactly, since in floating point it would be rounding alone."""
    exact, weights = np.vectorize(from_float, [object]), np.sqrt(tables.multinomials[-1])
    slopes = tables.jacobian(fit.points, fit.signs) * weights[:, None]
    points, distances = exact(fit.points), []
    for _ in range(_NEWTON_STEPS + 1):
        powers = zip(exact(fit.signs), map(tuple, points), strict=True)
        residual = _moments(Form.from_powers(form.dimension, form.degree, powers) - form)
        distances.append(tables.norm(residual))
        step = np.linalg.lstsq(slopes, residual * weights, rcond=1e-10)[0]
        points = points - exact(step.reshape(points.shape))
    return min(distances)


def _moments(form: Form) -> Array:
    return np.array([float(form.moment(e)) for e in monomials(form.dimension, form.degree)])
