"""Ideals of forms, one degree at a time, by linear algebra."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from flint import acb, fmpq, fmpq_mat, fmpq_mpoly

from starke_symbolic import limits
from starke_symbolic.algebra.domains import RATIONALS, Domain, Scalars
from starke_symbolic.algebra.forms import Form, Terms, ring, terms_of
from starke_symbolic.algebra.matrices import content, kernel, matrix, pivots, rank_at_least
from starke_symbolic.algebra.monomials import count_monomials, monomials, product, shifted

_Member = TypeVar("_Member", fmpq_mat, fmpq_mpoly, acb)


def apolar_terms(form: Form, degree: int) -> list[Terms]:
    """A basis of the kernel of Cat_degree. Any form that vanishes at the points is in it."""
    exponents = monomials(form.dimension, degree)
    vectors = kernel(form.hankel(form.divisors(form.degree - degree), exponents))
    return [tuple((e, c) for e, c in zip(exponents, v, strict=True) if c) for v in vectors]


def apolar_forms(form: Form, degree: int) -> list[fmpq_mpoly]:
    """The same as FLINT's polynomials, for a rational form."""
    return [ring(form.dimension).from_dict(dict(terms)) for terms in apolar_terms(form, degree)]


def multiples(
    generators: Iterable[fmpq_mpoly | Terms],
    dimension: int,
    degree: int,
    domain: Domain = RATIONALS,
) -> fmpq_mat:
    """Macaulay's matrix: a row for each monomial multiple, in this degree, of a generator."""
    listed = (g if isinstance(g, tuple) else terms_of(g) for g in generators if g)
    shifts = [(terms, degree - sum(terms[0][0])) for terms in listed]
    height = sum(count_monomials(dimension, shift) for _, shift in shifts)
    limits.MATRIX_ENTRIES.enforce(height * count_monomials(dimension, degree))
    column = {exponent: j for j, exponent in enumerate(monomials(dimension, degree))}
    entries, row = domain.zeros(height, len(column)), 0
    for terms, shift in shifts:
        for factor in monomials(dimension, shift):
            for exponent, coefficient in terms:
                entries[row, column[product(exponent, factor)]] = coefficient
            row += 1
    return entries


def slices(
    functionals: Sequence[Scalars], dimension: int, degree: int, domain: Domain = RATIONALS
) -> list[fmpq_mat]:
    """For each variable zⱼ, the values of the functionals at zⱼ times each monomial of degree − 1.

    A functional is a vector with an entry for each monomial of this degree.
    """
    column = {exponent: j for j, exponent in enumerate(monomials(dimension, degree))}
    lower = monomials(dimension, degree - 1)
    places = [[column[shifted(e, j)] for e in lower] for j in range(dimension)]
    return [
        domain.matrix([[row[k] for k in ks] for row in functionals], len(lower)) for ks in places
    ]


def combined(members: Sequence[_Member], coefficients: Sequence[fmpq | int]) -> _Member:
    return sum((a * c for a, c in zip(members, coefficients, strict=True)), members[0] * 0)


def apolar_generators(form: Form) -> list[fmpq_mpoly]:
    """Minimal generators for a form that is not 0, by degree, with coprime integer coefficients."""
    found: list[fmpq_mpoly] = []
    # Only a power has a generator of degree p + 1.
    codimensions = list(form.hilbert_function[1:])
    if codimensions[0] == 1:
        codimensions.append(0)
    for degree, codimension in enumerate(codimensions, 1):
        old = multiples(found, form.dimension, degree)
        if rank_at_least(old) < old.ncols() - codimension:
            members = apolar_forms(form, degree)
            rows = old.tolist() + multiples(members, form.dimension, degree).tolist()
            chosen = (
                i - old.nrows() for i in pivots(*matrix(rows, old.ncols()).transpose().rref())
            )
            found += [members[i] / content(members[i].coeffs()) for i in chosen if i >= 0]
    return [-g if g.leading_coefficient() < 0 else g for g in found]
