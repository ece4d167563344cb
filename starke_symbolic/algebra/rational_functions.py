"""Rational functions of a parameter, on a region where every test has one outcome.

Dividing by a function, or asking for its sign, first proves that it has no zero in the region.
So a computation that ends here takes the same branches, and gets the same result, at every value
of the parameter in the region. One that cannot raises `Vanishes`, which says where to cut.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, cmp_to_key, lru_cache
from itertools import pairwise
from typing import Any

from flint import arb, ctx, fmpq, fmpq_poly

from starke_symbolic.algebra.matrices import Vector, primitive
from starke_symbolic.algebra.roots import Root, ends, real_roots, simplest_between

_ONE = fmpq_poly([1])
_FIRST_BITS = 64


class Vanishes(Exception):
    """A function that was tested has zeros in the region."""

    def __init__(self, zeros: Sequence[Root]) -> None:
        self.zeros = zeros


def irreducible_factors(polynomial: fmpq_poly) -> list[Vector]:
    """With coprime integer coefficients and the leading one positive, so that equal ones are ==."""
    return [primitive(factor.coeffs()[::-1])[::-1] for factor, _ in polynomial.factor()[1]]


def apart(first: Root, second: Root) -> tuple[arb, arb]:
    """Disjoint enclosures of two different real roots."""
    bits = _FIRST_BITS
    while True:
        with ctx.workprec(bits):
            balls = first.ball().real, second.ball().real
        if not balls[0].overlaps(balls[1]):
            return balls
        bits *= 2


def compare(first: Root, second: Root) -> int:
    """The sign of the difference of two real roots of polynomials from `irreducible_factors`."""
    if first == second:
        return 0
    a, b = apart(first, second)
    return -1 if a < b else 1


@lru_cache(maxsize=1024)
def _real_zeros(text: str) -> list[tuple[Root, arb]]:
    """The key is text, which hashes far quicker than FLINT's numbers do."""
    factors = irreducible_factors(fmpq_poly(list(map(fmpq, text.split()))))
    roots = [Root(f, i) for f in factors for i in range(len(real_roots(fmpq_poly(list(f)))))]
    return [(root, root.ball().real) for root in roots]


@dataclass(frozen=True)
class Interval:
    """The real numbers strictly between two roots. None is an infinite end."""

    low: Root | None
    high: Root | None

    @cached_property
    def sample(self) -> fmpq:
        if self.low and self.high:
            low, high = apart(self.low, self.high)
            return simplest_between(ends(low)[1], ends(high)[0])
        if self.low:
            return fmpq(ends(self._balls[0])[1].floor() + 1)
        return fmpq(ends(self._balls[1])[0].ceil() - 1) if self.high else fmpq(0)

    def __reduce__(self) -> tuple[Any, ...]:
        return Interval, (self.low, self.high)

    def zeros_of(self, polynomial: fmpq_poly) -> list[Root]:
        """In ascending order."""
        low, high = self._balls
        inside = [
            root
            for root, ball in _real_zeros(" ".join(map(str, polynomial.coeffs())))
            if not (ball < low or ball > high)
            and (self.low is None or compare(self.low, root) < 0)
            and (self.high is None or compare(root, self.high) < 0)
        ]
        return sorted(inside, key=cmp_to_key(compare))

    def parts(self, cuts: Sequence[Root]) -> list[Interval]:
        """What these numbers, which ascend within it, leave."""
        return [Interval(*ends) for ends in pairwise([self.low, *cuts, self.high])]

    @cached_property
    def _balls(self) -> tuple[arb, arb]:
        low = self.low.ball().real if self.low else arb("-inf")
        return low, self.high.ball().real if self.high else arb("inf")


@dataclass(frozen=True)
class Complement:
    """The complex numbers that are roots of none of these irreducible polynomials."""

    polynomials: tuple[Vector, ...]

    def zeros_of(self, polynomial: fmpq_poly) -> list[Root]:
        """One root of each factor, which stands for them all."""
        return [Root(f, 0) for f in irreducible_factors(polynomial) if f not in self.polynomials]


Region = Interval | Complement
REAL_LINE = Interval(None, None)


def require_no_zero(polynomial: fmpq_poly, region: Region | None) -> None:
    """The polynomial is not identically 0."""
    if region and polynomial.degree() > 0 and (zeros := region.zeros_of(polynomial)):
        raise Vanishes(zeros)


@dataclass(eq=True, slots=True)
class RationalFunction:
    """Not a constant, and in lowest terms. The denominator is monic, with no zero in the region."""

    numerator: fmpq_poly
    denominator: fmpq_poly
    region: Region | None = field(compare=False)

    @staticmethod
    def parameter(region: Region | None) -> RationalFunction:
        return RationalFunction(fmpq_poly([0, 1]), _ONE, region)

    def __add__(self, other: Any) -> Any:
        top, bottom = self.numerator, self.denominator
        if not isinstance(other, RationalFunction):
            return RationalFunction(top + bottom * other, bottom, self.region)
        if bottom == other.denominator:
            return self._reduced(top + other.numerator, bottom)
        below = other.denominator
        return self._reduced(top * below + other.numerator * bottom, bottom * below)

    def __mul__(self, other: Any) -> Any:
        top, bottom = self.numerator, self.denominator
        if isinstance(other, RationalFunction):
            return self._reduced(top * other.numerator, bottom * other.denominator)
        return RationalFunction(top * other, bottom, self.region) if other else fmpq(0)

    def __pow__(self, power: int) -> Any:
        if power >= 0:
            return self._reduced(self.numerator**power, self.denominator**power)
        self.require_nonzero()
        lead = self.numerator.leading_coefficient()
        return self._reduced((self.denominator / lead) ** -power, (self.numerator / lead) ** -power)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> RationalFunction:
        return RationalFunction(-self.numerator, self.denominator, self.region)

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __truediv__(self, other: Any) -> Any:
        return self * (fmpq(1) / other)

    def __rtruediv__(self, other: Any) -> Any:
        return self**-1 * other

    def __reduce__(self) -> tuple[Any, ...]:
        """FLINT's polynomials do not pickle."""
        return _restored, (self.numerator.coeffs(), self.denominator.coeffs(), self.region)

    def __call__(self, value: fmpq) -> fmpq:
        return self.numerator(value) / self.denominator(value)

    def require_nonzero(self) -> None:
        require_no_zero(self.numerator, self.region)

    def sign(self) -> int:
        assert isinstance(self.region, Interval)
        self.require_nonzero()
        return 1 if self(self.region.sample) > 0 else -1

    def _reduced(self, top: fmpq_poly, bottom: fmpq_poly) -> Any:
        if not bottom.is_one() and not (common := top.gcd(bottom)).is_one():
            top, bottom = top // common, bottom // common
        if top.degree() < 1 and bottom.is_one():
            return top[0]
        return RationalFunction(top, bottom, self.region)


def _restored(top: list[fmpq], bottom: list[fmpq], region: Region) -> RationalFunction:
    return RationalFunction(fmpq_poly(top), fmpq_poly(bottom), region)
