"""Exactly defined numbers: rationals, algebraic numbers, and whatever can be enclosed in a ball.

They mix freely under + − × ÷. Arithmetic inside one number field stays exact; anything else is
kept as a recipe that is evaluated in ball arithmetic when a sign or a digit is wanted.
"""

from __future__ import annotations

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

from flint import acb, acb_poly, ctx, fmpq, fmpq_poly, fmpz

from starke_symbolic import limits
from starke_symbolic.algebra.matrices import Vector
from starke_symbolic.algebra.roots import Root
from starke_symbolic.errors import UndecidedError

_FIRST_BITS = 128
_MOST_BITS = 2**15


class Enclosed(ABC):
    """A number that is not known to be rational."""

    @abstractmethod
    def ball(self) -> acb:
        """An enclosure that shrinks to the number as the working precision grows."""

    def __add__(self, other: Number | int) -> Number:
        return _combine(operator.add, self, other)

    def __sub__(self, other: Number | int) -> Number:
        return _combine(operator.sub, self, other)

    def __rsub__(self, other: Number | int) -> Number:
        return _combine(operator.sub, other, self)

    def __mul__(self, other: Number | int) -> Number:
        return _combine(operator.mul, self, other)

    def __truediv__(self, other: Number | int) -> Number:
        return _combine(operator.truediv, self, other)

    def __rtruediv__(self, other: Number | int) -> Number:
        return _combine(operator.truediv, other, self)

    def __neg__(self) -> Number:
        return self * -1

    def __pow__(self, power: int) -> Number:
        return Computed(operator.pow, (self, fmpq(power)))

    __radd__ = __add__
    __rmul__ = __mul__


Number: TypeAlias = fmpq | Enclosed


@dataclass(frozen=True)
class Algebraic(Enclosed):
    """An irrational number q(root), with q of lower degree than the root's polynomial."""

    root: Root
    coefficients: Vector

    def ball(self) -> acb:
        return acb_poly([acb(c) for c in self.coefficients])(self.root.ball())

    def __pow__(self, power: int) -> Number:
        return algebraic(self.root, fmpq_poly(list(self.coefficients)) ** power)


@dataclass(frozen=True)
class Computed(Enclosed):
    """A function of other numbers. The function takes balls, and must be picklable."""

    function: Callable[..., Any]
    arguments: tuple[Number, ...]

    def ball(self) -> acb:
        return acb(self.function(*map(enclose, self.arguments)))


@dataclass(frozen=True)
class Radical(Enclosed):
    """The positive root of a positive number."""

    radicand: Number
    degree: int

    def ball(self) -> acb:
        return acb(enclose(self.radicand).real.root(self.degree))


@dataclass(frozen=True)
class Exponential(Enclosed):
    exponent: Number

    def ball(self) -> acb:
        return enclose(self.exponent).exp()


def enclose(number: Number) -> acb:
    """A ball around the number, at the working precision."""
    return acb(number) if isinstance(number, fmpq) else number.ball()


def algebraic(root: Root, polynomial: fmpq_poly) -> Number:
    reduced = polynomial % fmpq_poly(list(root.polynomial))
    return reduced[0] if reduced.degree() < 1 else Algebraic(root, tuple(reduced.coeffs()))


def radical(radicand: Number, degree: int) -> Number:
    """The nonnegative root of a nonnegative number, as a rational where it is one."""
    if isinstance(radicand, fmpq):
        guess = fmpq(radicand.p.root(degree), radicand.q.root(degree))
        if guess**degree == radicand:
            return guess
    return radicand if degree == 1 else Radical(radicand, degree)


def exponential(exponent: Number) -> Number:
    return fmpq(1) if exponent == 0 else Exponential(exponent)


def is_exact(number: Number) -> bool:
    """Whether equality with the number can be decided."""
    return isinstance(number, fmpq | Algebraic)


def apply(function: Callable[..., Any], arguments: Iterable[Number]) -> Number:
    """A polynomial function's value: exact if the arguments are, else one flat recipe."""
    values = tuple(arguments)
    if all(map(is_exact, values)):
        result: Number = function(*values)
        return result
    return Computed(function, values)


def sum_of(*values: Any) -> Any:
    return sum(values[1:], values[0])


def total(numbers: Iterable[Number]) -> Number:
    """The sum as one flat recipe; chained additions would nest as deep as the list is long."""
    values = tuple(numbers)
    if all(isinstance(value, fmpq) for value in values):
        return sum(values, fmpq(0))
    return Computed(sum_of, values)


def enclosures(number: Number, bits: int = _FIRST_BITS) -> Iterator[acb]:
    """Ever tighter balls. They never end for an exact number, and soon do for a recipe."""
    most = max(_MOST_BITS, 8 * bits)
    while bits <= most or is_exact(number):
        with ctx.workprec(bits):
            ball = enclose(number)
        yield ball
        bits *= 2


def sign(number: Number) -> int:
    """The sign of a real number. A recipe whose value is 0 has no provable sign."""
    if isinstance(number, fmpq):
        return (number > 0) - (number < 0)
    for ball in enclosures(number):
        if ball.real > 0:
            return 1
        if ball.real < 0:
            return -1
    raise UndecidedError("a number is too close to 0 for its sign to be proved")


def is_nonzero(number: Number) -> bool:
    """True only if that is proved."""
    if is_exact(number):
        return number != 0
    return any(ball.abs_lower() > 0 for ball in enclosures(number))


def as_count(whole: fmpz | int) -> int:
    """A count that Python will print."""
    limits.COUNT_DIGITS.enforce(whole.bit_length() * 3 // 10)
    return int(whole)


def ceiling(number: Number) -> int:
    if isinstance(number, fmpq):
        return as_count(number.ceil())
    for ball in enclosures(number):
        with ctx.workprec(max(_FIRST_BITS, ball.bits())):
            whole = ball.real.ceil().unique_fmpz()
        if whole is not None:
            return as_count(whole)
    raise UndecidedError("a number is too close to an integer to be rounded up with proof")


def _combine(
    operation: Callable[[Any, Any], Any], left: Number | int, right: Number | int
) -> Number:
    first, second = (
        value if isinstance(value, Enclosed) else fmpq(value) for value in (left, right)
    )
    if operation is operator.mul and second in (0, 1):
        return first if second == 1 else fmpq(0)
    roots = {value.root for value in (first, second) if isinstance(value, Algebraic)}
    if len(roots) != 1 or not (is_exact(first) and is_exact(second)):
        return Computed(operation, (first, second))
    root = roots.pop()
    a, b = map(_element, (first, second))
    if operation is operator.truediv:
        return algebraic(root, a * inverse_modulo(b, fmpq_poly(list(root.polynomial))))
    return algebraic(root, operation(a, b))


def _element(number: Any) -> fmpq_poly:
    return fmpq_poly(list(number.coefficients) if isinstance(number, Algebraic) else [number])


def inverse_modulo(element: fmpq_poly, modulus: fmpq_poly) -> fmpq_poly:
    divisor, inverse, _ = element.xgcd(modulus)
    if not divisor.is_one():
        raise ZeroDivisionError("the element shares a root with the modulus")
    return inverse
