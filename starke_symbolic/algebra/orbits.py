"""Sums of powers over all the roots of a polynomial. Such a sum has rational coefficients."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from flint import fmpq, fmpq_poly

from starke_symbolic.algebra.forms import Form, enforce_digits
from starke_symbolic.algebra.matrices import Rows, Vector, dot
from starke_symbolic.algebra.monomials import (
    Exponent,
    count_monomials,
    enforce_size,
    monomials,
    shifted,
)
from starke_symbolic.algebra.roots import real_roots

T = fmpq_poly([0, 1])
_ONE = fmpq_poly([1])


@dataclass(frozen=True)
class Orbit:
    """The terms w(t)·⟨x(t), z⟩ᵖ at the roots t of a polynomial; one term if that is linear."""

    polynomial: fmpq_poly
    point: tuple[fmpq_poly, ...]
    weight: fmpq_poly

    @staticmethod
    def rational(point: Iterable[fmpq | int], weight: fmpq | int = 1) -> Orbit:
        return Orbit(T, tuple(fmpq_poly([c]) for c in point), fmpq_poly([weight]))

    @staticmethod
    def split(polynomial: fmpq_poly, point: Sequence[fmpq_poly]) -> list[Orbit]:
        """One orbit of weight 1 for each irreducible factor."""
        factors = [factor for factor, _ in polynomial.factor()[1]]
        return [Orbit(factor, tuple(x % factor for x in point), _ONE) for factor in factors]

    @property
    def size(self) -> int:
        return self.polynomial.degree()

    @property
    def is_real(self) -> bool:
        return self.size == 1 or len(real_roots(self.polynomial)) == self.size

    @property
    def rational_point(self) -> Vector:
        return tuple(x[0] for x in self.point)

    def lifted(self, basis: Rows) -> Orbit:
        """The orbit whose point is the combination of the basis with this one's coordinates."""
        point = tuple(
            sum((x * c for x, c in zip(self.point, column, strict=True) if c), fmpq_poly([]))
            for column in zip(*basis, strict=True)
        )
        return Orbit(self.polynomial, point, self.weight)

    def traces(self, count: int) -> list[fmpq]:
        """The sums over the roots of t⁰, …, t^(count−1), by Newton's identities."""
        monic, size = self.polynomial / self.polynomial.leading_coefficient(), self.size
        sums = [fmpq(size)]
        for k in range(1, count):
            known = sum(
                (monic[size - i] * sums[k - i] for i in range(1, min(k - 1, size) + 1)), fmpq(0)
            )
            sums.append(-known - (k * monic[size - k] if k <= size else 0))
        return sums

    def monomial_values(self, exponents: Iterable[Exponent]) -> list[fmpq_poly]:
        """x(t)^β for each β, reduced modulo the polynomial."""
        known = {(0,) * len(self.point): _ONE}

        def value(exponent: Exponent) -> fmpq_poly:
            if exponent not in known:
                i = next(i for i, power in enumerate(exponent) if power)
                known[exponent] = value(shifted(exponent, i, -1)) * self.point[i] % self.polynomial
            return known[exponent]

        return [value(exponent) for exponent in exponents]

    def form(self, degree: int) -> Form:
        support = [i for i, x in enumerate(self.point) if x]
        count, exponents = count_monomials(len(support), degree), []
        enforce_size(count, len(self.point))
        parts = (self.polynomial, self.weight, *self.point)
        enforce_digits(count, degree, (c for part in parts for c in part.coeffs()))
        for powers in monomials(len(support), degree):
            placed = dict(zip(support, powers, strict=True))
            exponents.append(tuple(placed.get(i, 0) for i in range(len(self.point))))
        traces, moments = self.traces(self.size), {}
        for exponent, value in zip(exponents, self.monomial_values(exponents), strict=True):
            coefficients = (value * self.weight % self.polynomial).coeffs()
            if moment := dot(coefficients, traces[: len(coefficients)]):
                moments[exponent] = moment
        return Form(len(self.point), degree, moments)


def sum_of_orbits(dimension: int, degree: int, orbits: Sequence[Orbit]) -> Form:
    """The coordinates and weight of each orbit must be reduced modulo its polynomial."""
    powers = [(orbit.weight[0], orbit.rational_point) for orbit in orbits if orbit.size == 1]
    rational = Form.from_powers(dimension, degree, powers)
    return sum((orbit.form(degree) for orbit in orbits if orbit.size > 1), rational)
