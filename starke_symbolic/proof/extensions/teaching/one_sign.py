"""Real factors of a form that never change sign.

A square is one. So is a binary form's part without real roots; a sum of even monomials with
coefficients of one sign; and a form whose middle catalecticant is semidefinite, since that matrix
is a Gram matrix of it. In three variables, one point in each open cell shows every sign.
"""

from collections.abc import Iterator
from itertools import pairwise

from flint import fmpq, fmpq_poly

from starke_symbolic.algebra.binary import BinaryForm
from starke_symbolic.algebra.cells import cell_samples
from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.inertia import inertia
from starke_symbolic.algebra.matrices import Vector, pivots
from starke_symbolic.algebra.numbers import ONE, sign


def factors(form: Form) -> list[tuple[Form, int]]:
    """With multiplicities, and up to a constant. Rational ones are irreducible over Q.

    Of the others, only a binary form is split, and only by the multiplicities of its roots.
    """
    parts = [(ONE, form)] if form.is_rational else form.rational_parts()
    if len(parts) > 1:
        return _by_multiplicity(form) if form.dimension == 2 else [(form, 1)]
    found = parts[0][1].polynomial().factor()[1]
    return [(Form.from_polynomial(f, int(f.total_degree())), int(count)) for f, count in found]


def _by_multiplicity(form: Form) -> list[tuple[Form, int]]:
    rest, layers = BinaryForm.of(form).polynomial, list[fmpq_poly]()
    found = [(Form(2, 1, {(0, 1): ONE}), form.degree - rest.degree())]
    while not layers or layers[-1].degree():
        repeated = rest.gcd(rest.derivative())
        rest, layers = repeated, [*layers, rest // repeated]
    for count, (these, deeper) in enumerate(pairwise(layers), 1):
        part = these // deeper
        terms = (((k, part.degree() - k), c) for k, c in enumerate(part.coeffs()))
        found.append((Form.from_terms(2, part.degree(), terms), count))
    return [(factor, count) for factor, count in found if factor.degree and count]


def one_signed_degree(form: Form, cell_degree: int) -> int:
    """The degree, which is even, of a real factor that is proved never to change sign."""
    return sum(
        factor.degree * (count - count % 2) + (_of_factor(factor, cell_degree) if count % 2 else 0)
        for factor, count in factors(form)
    )


def point_in_each_cell(form: Form, cell_degree: int) -> Iterator[Vector]:
    """For a form of up to that degree in three essential variables; for any other, no point."""
    variables = _essential_variables(form)
    if len(variables) == 3 and form.degree * form.domain.degree <= cell_degree:
        chart = form.domain.norm(form.restricted(variables).lifted()).subs({2: 1})
        for sample in cell_samples(chart, 2):
            placed = dict(zip(variables, (*sample, fmpq(1)), strict=True))
            yield tuple(placed.get(i, fmpq(0)) for i in range(form.dimension))


def _of_factor(form: Form, cell_degree: int) -> int:
    variables = _essential_variables(form)
    if len(variables) == 2:
        return form.degree - BinaryForm.of(form.restricted(variables)).real_root_count
    return form.degree if form.degree % 2 == 0 and _has_one_sign(form, cell_degree) else 0


def _has_one_sign(form: Form, cell_degree: int) -> bool:
    even = not any(power % 2 for exponent in form.moments for power in exponent)
    if even and len(set(map(sign, form.moments.values()))) == 1:
        return True
    if 0 in inertia(form.catalecticant(form.degree // 2)):
        return True
    return len({sign(form(*point)) for point in point_in_each_cell(form, cell_degree)}) == 1


def _essential_variables(form: Form) -> list[int]:
    """Setting the other variables to 0 leaves the same form, up to a change of coordinates."""
    used = form.divisors(1)
    return [used[j].index(1) for j in pivots(*form.catalecticant(form.degree - 1).rref())]
