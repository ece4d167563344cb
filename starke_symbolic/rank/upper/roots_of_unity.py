"""Complex decompositions of a sparse form, at points whose coordinates are 0 or roots of unity.

A monomial is a sum of fewer powers than its rank if some other monomials may come with it. With
the right phases those cancel between the monomials of a form. Floating point finds such
decompositions too, but the equations are singular there, so that no box proves them.
"""

from collections.abc import Iterator
from itertools import combinations, product

import numpy as np
from flint import fmpq, fmpq_poly, fmpz_poly

from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.matrices import matrix, solve
from starke_symbolic.algebra.monomials import Exponent, monomials, support
from starke_symbolic.algebra.orbits import T
from starke_symbolic.effort import report
from starke_symbolic.proof.kernel.ranks.witnesses import ScaledTerms
from starke_symbolic.rank.floats import Array
from starke_symbolic.rank.state import Found, Search
from starke_symbolic.rank.symmetries import Symmetric, most_symmetric

Turns = dict[int, int]
"""A point: for each coordinate that is not 0, its power of the primitive root."""

_ORDERS = (4, 6, 8, 9, 10, 12)
_MOST_VARIABLES, _MOST_DEGREE, _MOST_POINTS = 12, 8, 300
_STARTS, _STEPS = 30, 40
_ZERO = 1e-6


def at_roots_of_unity(search: Search) -> Iterator[Found]:
    problem, form = search.problem, search.problem.form
    is_small = form.dimension <= _MOST_VARIABLES and form.degree <= _MOST_DEGREE
    if problem.real or problem.affine or not is_small:
        return
    symmetric = most_symmetric(search)
    if symmetric is None:
        return
    form, generator = symmetric.form, np.random.default_rng(search.random.getrandbits(64))
    faces = _faces(form)
    for order in _ORDERS:
        if sum(order ** (len(face) - 1) for face in faces) > _MOST_POINTS:
            return
        report(f"solving on a grid of roots of unity of order {order}")
        points = [
            dict(zip(face, (0, *turns), strict=True))
            for face in sorted(faces)
            for turns in product(range(order), repeat=len(face) - 1)
        ]
        exponents = [
            e for e in monomials(form.dimension, form.degree) if tuple(support(e)) in faces
        ]
        turns = np.array([[_turn(point, e) for point in points] for e in exponents], dtype=float)
        powers = np.nan_to_num(np.exp(2j * np.pi * turns / order))
        unit = max(map(abs, form.moments.values()))
        wanted = np.array([float(form.moment(e) / unit) for e in exponents])
        used = min((_few_columns(powers, wanted, generator) for _ in range(_STARTS)), key=len)
        if len(used) < search.upper:
            yield _weighted(symmetric, [points[i] for i in used], exponents, order)


def _faces(form: Form) -> set[tuple[int, ...]]:
    """The sets of variables that occur together in a monomial."""
    supports = {tuple(support(exponent)) for exponent in form.moments}
    return {face for s in supports for k in range(len(s)) for face in combinations(s, k + 1)}


def _turn(point: Turns, exponent: Exponent) -> int | None:
    """The monomial's value at the point, as a power of the root; None where it is 0."""
    variables = tuple(support(exponent))
    return sum(point[i] * exponent[i] for i in variables) if {*variables} <= {*point} else None


def _few_columns(columns: Array, wanted: Array, generator: np.random.Generator) -> Array:
    """Reweighted least squares: a column that is little used costs more the next time."""
    ease: Array = generator.exponential(size=[columns.shape[1]]) ** 2
    for floor in np.geomspace(1e-2, 1e-12, _STEPS):
        eased = columns.conj().T * ease[:, None]
        gram = columns @ eased + floor / 100 * np.eye(len(wanted))
        sizes = abs(eased @ np.linalg.solve(gram, wanted))
        ease = sizes**2 + floor
    return np.flatnonzero(sizes > _ZERO)


def _weighted(
    symmetric: Symmetric, points: list[Turns], exponents: list[Exponent], order: int
) -> Found:
    """Each weight is a polynomial in the root, whose coefficients solve a rational system."""
    cyclotomic = fmpq_poly(fmpz_poly.cyclotomic(order))
    width, roots = cyclotomic.degree(), [T**k % cyclotomic for k in range(order)]
    rows, wanted = [], []
    for exponent, k in product(exponents, range(width)):
        values = product((_turn(point, exponent) for point in points), range(width))
        rows.append([fmpq(0) if t is None else roots[(t + j) % order][k] for t, j in values])
        wanted.append(fmpq(0) if k else symmetric.form.moment(exponent))
    solution = solve(matrix(rows, len(points) * width), wanted)
    if solution is None:
        return None
    weights = (fmpq_poly(list(solution[i * width : (i + 1) * width])) for i in range(len(points)))
    terms = [(weight, point) for weight, point in zip(weights, points, strict=True) if weight]
    axes = range(symmetric.form.dimension)
    found = ScaledTerms(
        symmetric.basis,
        symmetric.squares,
        tuple(cyclotomic.coeffs()),
        0,
        tuple(tuple(weight.coeffs()) for weight, _ in terms),
        tuple(tuple(tuple(roots[x[i]].coeffs()) if i in x else () for i in axes) for _, x in terms),
    )
    return (found,)
