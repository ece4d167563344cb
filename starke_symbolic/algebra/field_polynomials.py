"""Polynomials over a number field or Q(t), with the methods of FLINT's that the algorithms use."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import zip_longest
from typing import Any, TypeVar

from flint import fmpq_mpoly, fmpq_mpoly_ctx, fmpq_poly

from starke_symbolic.algebra.discriminants import in_variable
from starke_symbolic.algebra.domains import Scalar
from starke_symbolic.algebra.modular import are_coprime_at_root, numerators
from starke_symbolic.algebra.numbers import ONE, ZERO, Algebraic

_Polynomial = TypeVar("_Polynomial", "FieldPolynomial", fmpq_poly)

PLANE = fmpq_mpoly_ctx.get(("x", "t"), "lex")


class FieldPolynomial:
    """In one variable. Coefficients ascend, and the last is not identically 0."""

    __slots__ = ("_coefficients",)

    def __init__(self, coefficients: Iterable[Scalar]) -> None:
        self._coefficients = list(coefficients)
        while self._coefficients and not self._coefficients[-1]:
            self._coefficients.pop()

    def __bool__(self) -> bool:
        return bool(self._coefficients)

    def __getitem__(self, power: int) -> Scalar:
        return self._coefficients[power] if 0 <= power < len(self._coefficients) else ZERO

    def __add__(self, other: FieldPolynomial) -> FieldPolynomial:
        pairs = zip_longest(self._coefficients, other.coeffs(), fillvalue=ZERO)
        return FieldPolynomial(a + b for a, b in pairs)

    def __mul__(self, other: Scalar) -> FieldPolynomial:
        if not isinstance(other, FieldPolynomial):
            return FieldPolynomial(c * other for c in self._coefficients)
        product: list[Scalar] = [ZERO] * (self.degree() + other.degree() + 1)
        for i, a in enumerate(self._coefficients):
            for j, b in enumerate(other._coefficients):
                if a and b:
                    product[i + j] += a * b
        return FieldPolynomial(product)

    def __truediv__(self, divisor: Scalar) -> FieldPolynomial:
        scale = ONE / divisor
        return FieldPolynomial(c * scale for c in self._coefficients)

    def __divmod__(self, other: FieldPolynomial) -> tuple[FieldPolynomial, FieldPolynomial]:
        *lower, lead = other.coeffs()
        rest, whole, scale = self.coeffs(), [], ONE / lead
        while len(rest) > len(lower):
            whole.append(rest.pop() * scale)
            factor = -whole[-1]
            if factor:
                for i, c in enumerate(lower, len(rest) - len(lower)):
                    rest[i] += factor * c
        return FieldPolynomial(reversed(whole)), FieldPolynomial(rest)

    def __floordiv__(self, other: FieldPolynomial) -> FieldPolynomial:
        return divmod(self, other)[0]

    def __mod__(self, other: FieldPolynomial) -> FieldPolynomial:
        return divmod(self, other)[1]

    def __call__(self, value: Any) -> Any:
        """The value may be a polynomial, too."""
        is_polynomial = isinstance(value, FieldPolynomial)
        result: Any = FieldPolynomial([]) if is_polynomial else ZERO
        for c in reversed(self._coefficients):
            result = result * value + (FieldPolynomial([c]) if is_polynomial else c)
        return result

    def coeffs(self) -> list[Scalar]:
        return list(self._coefficients)

    def degree(self) -> int:
        return len(self._coefficients) - 1

    def leading_coefficient(self) -> Scalar:
        return self[self.degree()]

    def is_one(self) -> bool:
        return self._coefficients == [ONE]

    def left_shift(self, places: int) -> FieldPolynomial:
        return FieldPolynomial([ZERO] * places + self._coefficients)

    def right_shift(self, places: int) -> FieldPolynomial:
        return FieldPolynomial(self._coefficients[places:])

    def derivative(self) -> FieldPolynomial:
        return FieldPolynomial(c * k for k, c in enumerate(self._coefficients) if k)

    def gcd(self, other: FieldPolynomial) -> FieldPolynomial:
        # Over a number field Euclid's numbers swell, and a prime nearly always spares them.
        one, two = self.coeffs(), other.coeffs()
        root = next((c.root for c in one + two if isinstance(c, Algebraic)), None)
        if root and are_coprime_at_root(one, two, root.polynomial):
            return FieldPolynomial([ONE])
        first, second = self, monic(other)
        while second:
            first, second = second, monic(first % second)
        return monic(first)

    def xgcd(self, other: FieldPolynomial) -> tuple[FieldPolynomial, FieldPolynomial, None]:
        """The gcd, and the polynomial that times this one gives it modulo the other."""
        last, previous = (self, FieldPolynomial([ONE])), (other, FieldPolynomial([]))
        while last[0]:
            lead = last[0].leading_coefficient()
            rest, factor = last[0] / lead, last[1] / lead
            whole, remainder = divmod(previous[0], rest)
            last, previous = (remainder, previous[1] + factor * whole * -1), (rest, factor)
        return *previous, None


def monic(polynomial: _Polynomial) -> _Polynomial:
    return polynomial / polynomial.leading_coefficient() if polynomial else polynomial


def lifted(polynomial: Any, x: fmpq_mpoly, t: fmpq_mpoly) -> fmpq_mpoly:
    """The multiple in Q[x, t] of a polynomial over any domain, where t stands for the generator."""
    if isinstance(polynomial, fmpq_poly):
        return in_variable(polynomial, x)
    parts = numerators(polynomial.coeffs())
    return sum((x**k * in_variable(part, t) for k, part in enumerate(parts)), x * 0)
