"""The apolar forms of one degree of a binary form, and those of them whose roots are all real.

Among the forms of a pencil or a net, the number of real roots changes only where the discriminant
is 0, so one member of each cell decides. A larger space is cut down by choosing a root s: what is
left is apolar to the derivative along s. If the degree is p − 2, polars.py gives the values of s
between which the answer stays the same. It applies, since with no common root the derivative's
equations are independent for every s. An open set of s will do if any does, and at almost none of
them is s forced to be a double root.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import count, islice, pairwise
from math import prod
from random import Random
from typing import cast

from flint import fmpq, fmpq_mpoly

from starke_symbolic.algebra.binary import apolar_equations
from starke_symbolic.algebra.cells import cell_samples
from starke_symbolic.algebra.discriminants import coefficients_in, in_variable
from starke_symbolic.algebra.fields import (
    FieldMatrix,
    FieldPolynomial,
    Scalars,
    combination,
    field_degree,
    generator_of,
    quotient,
    value_at,
)
from starke_symbolic.algebra.forms import Form, ring
from starke_symbolic.algebra.matrices import Vector, kernel
from starke_symbolic.algebra.monomials import monomials
from starke_symbolic.algebra.number_fields import as_root, norm_in
from starke_symbolic.algebra.numbers import ONE, Algebraic
from starke_symbolic.algebra.rational_functions import REAL_LINE, Interval
from starke_symbolic.effort import report
from starke_symbolic.proof.extensions.fields.polars import (
    GENERATOR,
    PARAMETER,
    OutOfReach,
    closing_gaps,
)
from starke_symbolic.proof.kernel.ranks.problem import RankProblem

_GUESSES, _LARGEST_GUESSED = 8, 8
"""How many pencils are tried first, and their largest degree."""
_REACH = {2: 700, 3: 16}
"""By the dimension of the space: the largest degree of a polynomial whose cells are found."""


def moments_of(form: Form) -> Scalars:
    """By the power of the first variable."""
    return [form.moment(e) for e in reversed(monomials(2, form.degree))]


def equations(form: Form, size: int) -> FieldMatrix:
    """For a form whose coefficients are not all rational."""
    return cast(FieldMatrix, apolar_equations(form, size))


def apolar_basis(form: Form, size: int) -> list[FieldPolynomial]:
    """These are monic, and their degrees ascend."""
    return list(map(FieldPolynomial, kernel(apolar_equations(form, size))))


def general_member(basis: list[FieldPolynomial]) -> fmpq_mpoly:
    """The variables are the coefficients of all but the first member, then x and the generator."""
    *unknowns, x, generator = ring(len(basis) + 1).gens()
    first, *others = (member.lifted(x, generator) for member in basis)
    return sum((u * member for u, member in zip(unknowns, others, strict=True)), first)


@dataclass(frozen=True)
class ApolarSpace:
    """The common factor times any combination of the basis, as in algebra/binary.py."""

    common: FieldPolynomial
    at_infinity: int
    basis: list[FieldPolynomial]

    @staticmethod
    def of(form: Form, size: int) -> "ApolarSpace":
        """The size is at least the rank of the middle catalecticant, so the space is not 0."""
        members = apolar_basis(form, size)
        common = reduce(FieldPolynomial.gcd, members)
        basis = [member // common for member in members]
        if field_degree(form.moments.values()) > 2:
            # In a large field, a quotient has far longer coefficients than its numerator.
            scale = equations(form, size).pivot_minor()
            basis = [member * scale for member in basis]
        return ApolarSpace(common, size - members[-1].degree, basis)

    def obstacle(self, problem: RankProblem) -> str:
        """Why the common factor's roots cannot be points, if they cannot."""
        if self.at_infinity > 1 or not self.common.is_squarefree():
            return "repeated"
        if problem.affine and self.at_infinity:
            return "infinite"
        return (
            "complex" if problem.real and self.common.real_root_count() < self.common.degree else ""
        )

    def cell_members(self, avoided: Vector) -> Iterator[FieldPolynomial]:
        """A combination of the basis from each cell, with no root among those to be avoided."""
        unknowns, scalars = len(self.basis) - 1, [c for b in self.basis for c in b.coefficients]
        degree = (2 * self.basis[-1].degree - 2) * (field_degree(scalars) if unknowns > 1 else 1)
        if degree > _REACH.get(len(self.basis), 0):
            raise OutOfReach
        general, generator = general_member(self.basis), generator_of(scalars)
        values = (general.subs({unknowns: node}) for node in avoided)
        boundary = prod(values, start=general.discriminant(unknowns))
        samples: Iterable[Vector]
        if isinstance(generator, Algebraic) and unknowns == 1:
            line = FieldPolynomial(value_at(c, generator) for c in coefficients_in(boundary, 0))
            samples = zip(line.points_between_roots())
        else:
            # The cells of the product of its conjugates are smaller, and so will do.
            samples = cell_samples(norm_in(boundary, generator), unknowns)
        return (combination([1, *sample], self.basis) for sample in samples)


def real_members(form: Form, size: int, chosen: Vector = ()) -> Iterator[FieldPolynomial]:
    """Apolar forms with distinct real roots; some, if there are any. Raises OutOfReach.

    The coefficients are numbers. Where that can be helped, no root is one of those chosen before.
    """
    space = ApolarSpace.of(form, size)
    spare = len(space.basis) - 1
    if space.obstacle(RankProblem(form, real=True)):
        return
    if space.basis[-1].degree == spare:
        # Every multiple of the common factor is apolar.
        unused = (s for s in map(fmpq, count()) if s not in chosen and space.common(s))
        yield prod(map(_linear, islice(unused, spare)), start=space.common)
        return
    is_guessed = spare > 1 and not chosen and size - spare < _LARGEST_GUESSED
    for nodes in _guesses(spare - 1) if is_guessed else ():
        yield from filter(FieldPolynomial.is_squarefree, _with_roots(form, size, nodes, chosen))
    if size == form.degree - 2 and spare > 1:
        moments = [in_variable(quotient(m)[0], GENERATOR) for m in moments_of(form)]
        derivative = [b - a * PARAMETER for a, b in pairwise(moments)]
        critical = closing_gaps(derivative, generator_of(form.moments.values()))
        for gap in REAL_LINE.parts(REAL_LINE.zeros_of(critical)):
            yield from _with_roots(form, size, (_new_root(gap, chosen),), chosen)
    else:
        members = space.cell_members(chosen)
        yield from (member for member in members if member.real_root_count() == member.degree)


def _with_roots(form: Form, size: int, nodes: Vector, chosen: Vector) -> Iterator[FieldPolynomial]:
    report("going through the apolar forms")
    for s in nodes:
        form = form.derivative((ONE, -s))
    for member in real_members(form, size - len(nodes), (*chosen, *nodes)):
        yield prod(map(_linear, nodes), start=member)


def _new_root(gap: Interval, chosen: Vector) -> fmpq:
    while gap.sample in chosen:
        gap = Interval(gap.low, as_root(gap.sample))
    return gap.sample


def _guesses(count: int) -> Iterator[Vector]:
    """Roots that leave a pencil. Most spaces that have a real member show one among these."""
    random, nodes = Random(0), [fmpq(k, 2) ** 3 / 2 for k in range(-count - 2, count + 3)]
    return (tuple(random.sample(nodes, count)) for _ in range(_GUESSES))


def _linear(root: fmpq) -> FieldPolynomial:
    return FieldPolynomial([-root, ONE])
