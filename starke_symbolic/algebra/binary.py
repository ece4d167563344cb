"""Binary forms, and the spaces of forms apolar to them.

A binary form of degree r is held as a polynomial in t = x/y. It has the root (1, 0), at infinity,
as many times as that polynomial's degree falls short of r.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce

from flint import fmpq, fmpq_mat, fmpq_mpoly, fmpq_poly

from starke_symbolic.algebra.cells import cell_samples
from starke_symbolic.algebra.fields import FieldPolynomial
from starke_symbolic.algebra.forms import Form, ring
from starke_symbolic.algebra.matrices import kernel
from starke_symbolic.algebra.monomials import monomials
from starke_symbolic.algebra.roots import real_roots


def apolar_equations(form: Form, degree: int) -> fmpq_mat:
    """The Hankel matrix whose kernel is the apolar forms of this degree."""
    return form.hankel(monomials(2, form.degree - degree), monomials(2, degree)[::-1])


def dehomogenized(form: Form) -> FieldPolynomial:
    """Over any field."""
    coefficients = dict(form.terms)
    return FieldPolynomial(coefficients.get(e, fmpq(0)) for e in monomials(2, form.degree)[::-1])


def real_root_count(form: Form) -> int:
    """With multiplicity, over any real field."""
    if form.is_rational:
        return BinaryForm.of(form).real_root_count
    polynomial = dehomogenized(form)
    return polynomial.real_root_count() + form.degree - polynomial.degree


@dataclass(frozen=True)
class BinaryForm:
    polynomial: fmpq_poly
    degree: int

    @staticmethod
    def of(form: Form) -> BinaryForm:
        return BinaryForm(fmpq_poly(dehomogenized(form).coefficients), form.degree)

    @property
    def roots_at_infinity(self) -> int:
        return self.degree - self.polynomial.degree()

    @property
    def is_squarefree(self) -> bool:
        repeated = self.polynomial.gcd(self.polynomial.derivative())
        return repeated.degree() == 0 and self.roots_at_infinity <= 1

    @property
    def real_root_count(self) -> int:
        """With multiplicity."""
        return self.roots_at_infinity + sum(count for _, count in real_roots(self.polynomial))

    def splits(self, *, real: bool, finite: bool) -> bool:
        """Whether the roots are distinct and, where that is asked, real and finite."""
        if not self.is_squarefree or (finite and self.roots_at_infinity):
            return False
        return not real or self.real_root_count == self.degree


@dataclass(frozen=True)
class BinarySpace:
    """A linear space of binary forms of one degree."""

    basis: tuple[fmpq_poly, ...]
    degree: int

    @staticmethod
    def apolar(form: Form, degree: int) -> BinarySpace:
        """The forms of this degree that annihilate the form, as differential operators."""
        hankel = apolar_equations(form, degree)
        return BinarySpace(tuple(fmpq_poly(list(v)) for v in kernel(hankel)), degree)

    def member(self, coefficients: Sequence[fmpq | int]) -> BinaryForm:
        parts = (b * c for b, c in zip(self.basis, coefficients, strict=True))
        return BinaryForm(sum(parts, fmpq_poly([])), self.degree)

    def common_factor(self) -> BinaryForm:
        """The greatest common divisor of a space that is not 0."""
        divisor = reduce(fmpq_poly.gcd, self.basis)
        at_infinity = self.degree - max(b.degree() for b in self.basis)
        return BinaryForm(divisor, divisor.degree() + at_infinity)

    def without_common_factor(self) -> BinarySpace:
        common = self.common_factor()
        quotients = tuple(b // common.polynomial for b in self.basis)
        return BinarySpace(quotients, self.degree - common.degree)

    def representatives(self) -> Iterator[BinaryForm]:
        """Squarefree members that show every number of real roots that any squarefree one has.

        The space has no common factor. The number of real roots can change only where the
        discriminant vanishes, and the members whose first coefficient is 1 are dense.
        """
        for sample in cell_samples(self.discriminant(), len(self.basis) - 1):
            yield self.member([1, *sample])

    def discriminant(self) -> fmpq_mpoly:
        """That of the member whose coefficients are 1 and then the ring's first variables."""
        parameters = len(self.basis) - 1
        space = ring(parameters + 1)
        *unknowns, t = space.gens()
        general = space.constant(0)
        for unknown, member in zip([space.constant(1), *unknowns], self.basis, strict=True):
            for power, coefficient in enumerate(member.coeffs()):
                general += unknown * t**power * coefficient
        return general.discriminant(parameters) if self.degree > 1 else space.constant(1)
