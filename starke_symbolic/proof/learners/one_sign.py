"""Real factors of a form that never change sign.

A square is one. So is a binary form's part without real roots; a sum of even monomials with
coefficients of one sign; and a form whose middle catalecticant is semidefinite, since that matrix
is a Gram matrix of it. In three variables, one point in each open cell shows every sign.
"""

from collections.abc import Iterator
from itertools import pairwise

from flint import fmpq, fmpq_mat

from starke_symbolic.algebra.binary import BinaryForm
from starke_symbolic.algebra.cells import cell_samples
from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.matrices import Vector, pivots, unit_vector
from starke_symbolic.algebra.numbers import sign

_MOST_TERNARY_DEGREE = 10


def factors(form: Form) -> list[tuple[Form, int]]:
    """The irreducible factors over Q, with multiplicities."""
    found = form.polynomial().factor()[1]
    return [(Form.from_polynomial(f, int(f.total_degree())), int(count)) for f, count in found]


def one_signed_degree(form: Form) -> int:
    """The degree, which is even, of a real factor that is proved never to change sign."""
    return sum(
        factor.degree * (count - count % 2) + (_of_irreducible(factor) if count % 2 else 0)
        for factor, count in factors(form)
    )


def point_in_each_cell(form: Form) -> Iterator[Vector]:
    """For a form of low degree in three essential variables; for any other, no point."""
    variables = _essential_variables(form)
    if len(variables) == 3 and form.degree <= _MOST_TERNARY_DEGREE:
        chart = _restricted(form, variables).polynomial().subs({2: 1})
        for sample in cell_samples(chart, 2):
            placed = dict(zip(variables, (*sample, fmpq(1)), strict=True))
            yield tuple(placed.get(i, fmpq(0)) for i in range(form.dimension))


def _of_irreducible(form: Form) -> int:
    variables = _essential_variables(form)
    if len(variables) == 2:
        return form.degree - BinaryForm.of(_restricted(form, variables)).real_root_count
    return form.degree if form.degree % 2 == 0 and _has_one_sign(form) else 0


def _has_one_sign(form: Form) -> bool:
    even = not any(power % 2 for exponent in form.moments for power in exponent)
    if even and len(set(map(sign, form.moments.values()))) == 1:
        return True
    if _is_semidefinite(form.catalecticant(form.degree // 2)):
        return True
    return len({sign(form(*point)) for point in point_in_each_cell(form)}) == 1


def _is_semidefinite(symmetric: fmpq_mat) -> bool:
    """The eigenvalues are real, so Descartes's rule of signs counts them exactly."""
    coefficients = symmetric.charpoly().coeffs()
    lowest = next(i for i, c in enumerate(coefficients) if c)
    return {sign(a * b) for a, b in pairwise(coefficients[lowest:])} in ({1}, {-1})


def _essential_variables(form: Form) -> list[int]:
    """Setting the other variables to 0 leaves the same form, up to a change of coordinates."""
    used = form.divisors(1)
    return [used[j].index(1) for j in pivots(*form.catalecticant(form.degree - 1).rref())]


def _restricted(form: Form, variables: list[int]) -> Form:
    return form.mapped(tuple(unit_vector(form.dimension, i) for i in variables))
