"""Gröbner bases over a number field, by sympy, since FLINT's are only over the rationals."""

from collections.abc import Sequence
from typing import Any

import sympy
from flint import fmpq, fmpq_poly
from sympy.polys.groebnertools import groebner

from starke_symbolic.algebra.closed_forms import rational, root_expression
from starke_symbolic.algebra.domains import Scalar, quotient
from starke_symbolic.algebra.forms import Terms, domain_of, value_at


def field_basis(polynomials: Sequence[Terms], names: Sequence[str]) -> list[Terms]:
    """The reduced degree-lexicographic basis: monic, and largest first."""
    generator = domain_of(c for terms in polynomials for _, c in terms).generator
    if not names:
        is_inconsistent = any(c for terms in polynomials for _, c in terms)
        return [(((), fmpq(1)),)] if is_inconsistent else []
    minimal = sympy.Poly(list(map(rational, generator.root.polynomial[::-1])), sympy.Dummy())
    field = sympy.QQ.algebraic_field((minimal, root_expression(generator.root)))
    ring = sympy.ring(list(map(sympy.Symbol, names)), field, sympy.grlex)[0]

    def element(scalar: Scalar) -> Any:
        return field([sympy.QQ(int(c.p), int(c.q)) for c in quotient(scalar)[0].coeffs()[::-1]])

    def scalar(element: Any) -> Scalar:
        parts = [fmpq(int(c.numerator), int(c.denominator)) for c in element.to_list()[::-1]]
        return value_at(fmpq_poly(parts), generator)

    basis = groebner([ring({e: element(c) for e, c in terms if c}) for terms in polynomials], ring)
    return [tuple((e, scalar(c)) for e, c in member.terms()) for member in basis]
