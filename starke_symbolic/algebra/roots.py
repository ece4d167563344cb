"""Roots of polynomials in one variable, and rationals near real numbers."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import cast

from flint import acb, arb, ctx, fmpq, fmpq_poly

from starke_symbolic.algebra.close_roots import close_roots, may_have_close_roots
from starke_symbolic.algebra.matrices import Vector, primitive
from starke_symbolic.errors import UndecidedError

_FIRST_BITS = 64
_RANGE_BITS = 2000
_LARGEST_EXPONENT = 2**24


def exact_value(number: arb) -> fmpq:
    """The midpoint of a finite ball."""
    if not number.is_finite():
        raise UndecidedError("undecided: a number could not be enclosed")
    mantissa, exponent = number.mid().man_exp()
    if abs(exponent) > _LARGEST_EXPONENT:
        raise UndecidedError("a number is too large or too small to be written as a fraction")
    return fmpq(mantissa) * fmpq(2) ** int(exponent)


def ends(ball: arb) -> tuple[fmpq, fmpq]:
    middle, radius = exact_value(ball), exact_value(ball.rad())
    return middle - radius, middle + radius


def simplest_between(low: fmpq, high: fmpq) -> fmpq:
    """The rational of least denominator strictly between low and high, for low < high."""
    if low < 0 < high:
        return fmpq(0)
    if high <= 0:
        return -simplest_between(-high, -low)
    quotients = []
    while (whole := low.floor()) + 1 >= high:
        quotients.append(whole)
        if low == whole:
            whole = (1 / (high - whole)).floor()
            break
        low, high = 1 / (high - whole), 1 / (low - whole)
    value = fmpq(whole + 1)
    for quotient in reversed(quotients):
        value = quotient + 1 / value
    return value


def complex_roots(polynomial: fmpq_poly) -> list[tuple[acb, int]]:
    """Disjoint enclosures, with multiplicities."""
    if may_have_close_roots(polynomial):
        return close_roots(polynomial)
    return cast(list[tuple[acb, int]], polynomial.complex_roots())


def real_roots(polynomial: fmpq_poly) -> list[tuple[arb, int]]:
    """FLINT gives a real root, and no other, an imaginary part of exactly 0."""
    return [(root.real, count) for root, count in complex_roots(polynomial) if root.imag.is_zero()]


def points_between_roots(polynomial: fmpq_poly) -> list[fmpq]:
    """One rational in each open interval that the real roots of a nonzero polynomial leave."""
    squarefree = polynomial // polynomial.gcd(polynomial.derivative())
    bits = _FIRST_BITS
    while True:
        with ctx.workprec(bits):
            spans = sorted(ends(root) for root, _ in real_roots(squarefree))
        if all(left[1] < right[0] for left, right in pairwise(spans)):
            return points_between(spans)
        bits *= 2


def points_between(spans: list[tuple[fmpq, fmpq]]) -> list[fmpq]:
    """A simple rational in each gap that disjoint closed intervals, in ascending order, leave."""
    if not spans:
        return [fmpq(0)]
    inner = [simplest_between(left[1], right[0]) for left, right in pairwise(spans)]
    return [fmpq(spans[0][0].ceil() - 1), *inner, fmpq(spans[-1][1].floor() + 1)]


def as_text(coefficients: Iterable[fmpq]) -> str:
    """A polynomial as the key of a cache: text hashes far quicker than FLINT's numbers do."""
    return " ".join(map(str, coefficients))


def from_text(text: str) -> fmpq_poly:
    return fmpq_poly(list(map(fmpq, text.split())))


@lru_cache(maxsize=256)
def _isolated(text: str, bits: int) -> list[acb]:
    with ctx.workprec(bits):
        return [root for root, _ in complex_roots(from_text(text))]


@dataclass(frozen=True)
class Root:
    """A root of an irreducible polynomial. The real roots come first, in ascending order."""

    polynomial: Vector
    index: int

    @property
    def is_real(self) -> bool:
        return _isolated(as_text(self.polynomial), _FIRST_BITS)[self.index].imag.is_zero()

    def ball(self) -> acb:
        """An enclosure at the working precision."""
        # The order of the non-real roots can change with the precision; an enclosure cannot.
        text, bits = as_text(self.polynomial), ctx.prec
        rough = _isolated(text, _FIRST_BITS)[self.index]
        while True:
            matches = [root for root in _isolated(text, bits) if root.overlaps(rough)]
            if len(matches) == 1:
                return matches[0]
            bits *= 2


def rounded_up(ball: arb) -> fmpq | None:
    """A rational no less than the ball's numbers, or None where that would be too long to hold."""
    reach = _RANGE_BITS + ctx.prec
    ball += arb(0, (1, -reach))
    return exact_value(ball.upper()) if abs(ball) < arb((1, reach)) else None


def irreducible_factors(polynomial: fmpq_poly) -> list[Vector]:
    """With coprime integer coefficients and the leading one positive, so that equal ones are ==."""
    return [primitive(factor.coeffs()[::-1])[::-1] for factor, _ in polynomial.factor()[1]]
