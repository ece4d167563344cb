"""The signed permutations of the variables that keep a form, in coordinates that show the most."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice, product
from math import prod

from flint import fmpq

from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.matrices import (
    Rows,
    Vector,
    identity,
    matrix,
    rows_of,
)
from starke_symbolic.algebra.monomials import Exponent, support
from starke_symbolic.algebra.numbers import radical
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.rank.essential import changed
from starke_symbolic.rank.rescaling import evening_squares
from starke_symbolic.rank.state import Search
from starke_symbolic.rank.upper.quadratic import diagonalize

Signed = tuple[tuple[int, int], ...]
"""For each variable, the one that it goes to and a sign."""

_MOST_MONOMIALS = 400
_MOST_STEPS = 20_000


@dataclass(frozen=True)
class Symmetric:
    form: Form
    basis: Rows
    squares: Vector
    """A point of this form has coordinate i multiplied by √squaresᵢ, and is read in the basis."""
    levels: list[list[Signed]]
    """Those of level i fix the variables before i, and take i to each place that it can go."""

    @property
    def order(self) -> int:
        return prod(len(level) + 1 for level in self.levels)


def most_symmetric(search: Search) -> Symmetric | None:
    found = (
        Symmetric(form, basis, squares, _levels(form))
        for form, basis, squares in _scalings(search)
        if len(form.moments) <= _MOST_MONOMIALS
    )
    return max(found, key=lambda each: each.order, default=None)


def _scalings(search: Search) -> Iterator[tuple[Form, Rows, Vector]]:
    """Quadric factors become sums of squares. In other frames, moments get equal sizes."""
    problem, dimension = search.problem, search.problem.form.dimension
    ones = (fmpq(1),) * dimension
    yield problem.form, identity(dimension), ones
    quadrics = [
        diagonalize(RankProblem(Form.from_polynomial(factor, 2), True), search.random)
        for factor, _ in problem.form.polynomial().factor()[1]
        if factor.total_degree() == 2
    ]
    for terms in (*quadrics, tuple(chain(*quadrics))):
        points = matrix([term.rational_point for term in terms], dimension)
        if len(terms) == dimension and points.det():
            change = changed(problem, rows_of(points.inv().transpose()))
            ratios = [term.weight[0] / terms[0].weight[0] for term in terms]
            squares = tuple(map(abs, ratios) if problem.real else ratios)
            if found := _scaled(change.problem.form, change.basis, squares):
                yield found
                return
    for frame in search.sparse_frames:
        if len(frame.form.moments) <= _MOST_MONOMIALS and (
            found := _scaled(frame.form, frame.change.basis, evening_squares(frame.form))
        ):
            yield found


def _scaled(form: Form, basis: Rows, squares: Vector) -> tuple[Form, Rows, Vector] | None:
    """Rational roots go into the basis. None if the other roots would leave the form irrational."""
    roots = [r if s > 0 and isinstance(r := radical(s, 2), fmpq) else fmpq(1) for s in squares]
    left = tuple(s / root**2 for s, root in zip(squares, roots, strict=True))
    if any(e[i] % 2 and left[i] != 1 for e in form.moments for i in support(e)):
        return None
    moments = {
        e: moment / prod(roots[i] ** e[i] * left[i] ** (e[i] // 2) for i in support(e))
        for e, moment in form.moments.items()
    }
    rows = tuple(tuple(x * root for x in row) for row, root in zip(basis, roots, strict=True))
    return Form(form.dimension, form.degree, moments), rows, left


def _levels(form: Form) -> list[list[Signed]]:
    """By backtracking, one variable at a time. Past a number of steps, a symmetry may be missed."""
    dimension, steps = form.dimension, iter(range(_MOST_STEPS))
    ending: defaultdict[int, list[Exponent]] = defaultdict(list)
    for exponent in form.moments:
        ending[max(support(exponent))].append(exponent)
    sizes = [(e, abs(moment)) for e, moment in form.moments.items()]
    pairs = {
        (i, j): Counter((e[i], e[j], size) for e, size in sizes if e[i] or e[j])
        for i, j in product(range(dimension), repeat=2)
    }

    def is_kept(exponent: Exponent, images: Signed) -> bool:
        moved, moment = [0] * dimension, form.moments[exponent]
        for power, (place, sign) in zip(exponent, images, strict=False):
            moved[place], moment = power, moment * sign**power
        return form.moment(tuple(moved)) == moment

    def extended(images: Signed) -> Iterator[Signed]:
        last, place = len(images) - 1, images[-1][0]
        if (
            next(steps, None) is None
            or any(place == other for other, _ in images[:-1])
            or any(pairs[i, last] != pairs[other, place] for i, (other, _) in enumerate(images))
            or not all(is_kept(exponent, images) for exponent in ending[last])
        ):
            return
        if len(images) == dimension:
            yield images
        for image in product(range(dimension), (1, -1)) if len(images) < dimension else ():
            yield from extended((*images, image))

    fixed = tuple((i, 1) for i in range(dimension))
    return [
        [
            found
            for image in product(range(i, dimension), (1, -1))
            if image != fixed[i]
            for found in islice(extended((*fixed[:i], image)), 1)
        ]
        for i in range(dimension)
    ]
