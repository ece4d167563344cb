"""Reduced Gröbner bases, by FLINT's Buchberger algorithm."""

from collections.abc import Sequence
from typing import Any

from flint import fmpq_mpoly, fmpz_mpoly_ctx, fmpz_mpoly_vec

from starke_symbolic.algebra.matrices import content


def reduced_basis(
    polynomials: Sequence[fmpq_mpoly], most: tuple[int, int, int] | None = None
) -> list[fmpq_mpoly] | None:
    """The basis in the ring's own order, with coprime integer coefficients, largest first.

    None if the work passes `most`: a number of polynomials, of terms in one, and of bits in a term.
    """
    generators = [polynomial for polynomial in polynomials if polynomial]
    if not generators:
        return []
    space = generators[0].context()
    if any(polynomial.is_constant() for polynomial in generators):
        return [space.constant(1)]
    integers = fmpz_mpoly_ctx.get(space.names(), space.ordering())
    scaled = (polynomial / content(polynomial.coeffs()) for polynomial in generators)
    ideal = fmpz_mpoly_vec(
        [integers.from_dict({e: c.p for e, c in p.terms()}) for p in scaled], integers
    )
    basis: Any
    basis, finished = (
        (ideal.buchberger_naive(), True) if most is None else ideal.buchberger_naive(most)
    )
    if not finished:
        return None
    reduced = [space.from_dict(member.to_dict()) for member in basis.autoreduction()]
    monic = [member / member.leading_coefficient() for member in reduced]
    place = space.from_dict({member.monomial(0): 1 for member in monic}).monoms()
    monic.sort(key=lambda member: place.index(member.monomial(0)))
    return [member / content(member.coeffs()) for member in monic]
