"""Real numbers whose signs are decided, never guessed.

A number that is not rational is the formula that made it. A ball usually shows its sign. Only
when balls keep holding 0 is the formula brought to the normal form that can prove it to be 0.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from math import prod
from typing import Any, Literal, TypeAlias

from flint import arb, ctx, fmpq

from starke_symbolic.algebra.numbers import radical
from starke_symbolic.errors import UndecidedError
from starke_symbolic.training import sums
from starke_symbolic.training.sums import Sum, TooLarge

ZERO, ONE = fmpq(0), fmpq(1)

_QUICK_BITS = (128, 512, 2048)
_SLOW_BITS = (2**13, 2**15, 2**17)


class Formula:
    """`dot` sums the products of its arguments in pairs, and `power` takes a rational power.

    A `solution` is a number of which only enclosures are known.
    """

    __slots__ = ("_ball", "_bits", "_form", "arguments", "detail", "is_explicit", "kind")

    def __init__(
        self,
        kind: Literal["dot", "power", "exp", "solution"],
        arguments: Sequence[Real],
        detail: Any = None,
    ) -> None:
        self.kind, self.arguments, self.detail = kind, arguments, detail
        self.is_explicit: bool = kind != "solution" and all(map(is_explicit, arguments))
        self._ball, self._bits = arb(0), 0
        self._form: Sum | None = None

    def ball(self) -> arb:
        bits = ctx.prec
        for node in self._in_order(lambda node: node._bits >= bits):
            values = [a._ball if isinstance(a, Formula) else arb(a) for a in node.arguments]
            if node.kind == "dot":
                node._ball = sum(map(arb.__mul__, values[::2], values[1::2]), arb(0))
            elif node.kind == "power":
                node._ball = sums.power_of_ball(values[0], node.detail)
            else:
                node._ball = values[0].exp() if node.kind == "exp" else node.detail()
            node._bits = bits
        return self._ball

    def form(self, most_terms: int = sums.MOST_PRODUCTS) -> Sum:
        """Raises TooLarge if a part of the formula has more terms than that."""
        for node in self._in_order(lambda node: node._form is not None):
            values = [normal_form(argument) for argument in node.arguments]
            if any(len(value.terms) > most_terms for value in values):
                raise TooLarge
            if node.kind == "dot":
                products = map(Sum.__mul__, values[::2], values[1::2])
                node._form = Sum.of(term for each in products for term in each.terms.items())
            elif node.kind == "power":
                node._form = values[0] ** node.detail
            else:
                is_exp = node.kind == "exp"
                node._form = sums.exponential(values[0]) if is_exp else sums.unknown(node)
        assert self._form is not None
        return self._form

    def _in_order(self, is_done: Callable[[Formula], bool]) -> Iterator[Formula]:
        """Arguments first, and without recursion: an elimination nests thousands deep."""
        waiting = [self]
        while waiting:
            node = waiting[-1]
            if is_done(node):
                waiting.pop()
            elif first := [a for a in node.arguments if isinstance(a, Formula) and not is_done(a)]:
                waiting += first
            else:
                yield waiting.pop()

    def __add__(self, other: Real | int) -> Real:
        return dot((self, _real(other)), (ONE, ONE))

    def __sub__(self, other: Real | int) -> Real:
        return ZERO if other is self else dot((self, _real(other)), (ONE, -ONE))

    def __rsub__(self, other: Real | int) -> Real:
        return dot((self, _real(other)), (-ONE, ONE))

    def __mul__(self, other: Real | int) -> Real:
        return dot((self,), (_real(other),))

    def __truediv__(self, other: Real | int) -> Real:
        """The divisor must be known not to be 0."""
        return ONE if other is self else self * _real(other) ** -1

    def __rtruediv__(self, other: Real | int) -> Real:
        return self**-1 * other

    def __neg__(self) -> Real:
        return self * -1

    def __pow__(self, power: int) -> Real:
        if 0 <= power <= 2:
            return prod([self] * power, start=ONE)
        if power > 0:
            return (self ** (power // 2)) ** 2 * self ** (power % 2)
        return Formula("power", (self,), fmpq(power))

    __radd__ = __add__
    __rmul__ = __mul__


Real: TypeAlias = fmpq | Formula


def dot(first: Iterable[Real], second: Iterable[Real]) -> Real:
    rational = ZERO
    pairs: list[Real] = []
    for a, b in zip(first, second, strict=True):
        if isinstance(a, fmpq) and isinstance(b, fmpq):
            rational += a * b
        elif not (is_plain_zero(a) or is_plain_zero(b)):
            pairs += (a, b) if isinstance(a, Formula) else (b, a)
    if not pairs:
        return rational
    if rational:
        pairs += (rational, ONE)
    return pairs[0] if len(pairs) == 2 and pairs[1] == ONE else Formula("dot", pairs)


def total(numbers: Iterable[Real]) -> Real:
    values = list(numbers)
    return dot(values, [ONE] * len(values))


def root(number: Real, degree: int) -> Real:
    """The real root. The number must not be negative if the degree is even."""
    side = sign(number)
    if side <= 0:
        return -root(-number, degree) if side else ZERO
    if isinstance(number, fmpq) and isinstance(exact := radical(number, degree), fmpq):
        return exact
    return number if degree == 1 else Formula("power", (number,), fmpq(1, degree))


def exp(number: Real) -> Real:
    return ONE if is_plain_zero(number) else Formula("exp", (number,))


def solution(enclosure: Callable[[], arb]) -> Formula:
    """The number that a function encloses, ever more tightly as the working precision grows."""
    return Formula("solution", (), enclosure)


def enclose(number: Real) -> arb:
    return arb(number) if isinstance(number, fmpq) else number.ball()


def normal_form(number: Real) -> Sum:
    if isinstance(number, fmpq):
        return sums.constant(number)
    return number.form() if number._form is None else number._form


def simplified(number: Real) -> Real:
    """The number as a rational, if it is 0 or its normal form shows that it is one."""
    if not sign(number):
        return ZERO
    with suppress(TooLarge):
        if set(terms := normal_form(number).terms) == {sums.UNIT}:
            return terms[sums.UNIT]
    return number


def is_explicit(number: Real) -> bool:
    """Whether no part of it is a solution, whose further digits are costly."""
    return isinstance(number, fmpq) or number.is_explicit


def is_plain_zero(number: Real) -> bool:
    """A test that costs nothing, and misses a formula whose value is 0."""
    return isinstance(number, fmpq) and not number


def sign(number: Real) -> int:
    """Raises UndecidedError where no proof is found."""
    if isinstance(number, fmpq):
        return (number > 0) - (number < 0)
    if side := _seen_sign(number.ball, _QUICK_BITS):
        return side
    ball = number.ball
    with suppress(TooLarge, RecursionError):
        if sums.vanishes(form := number.form()):
            return 0
        ball = form.ball
    if side := _seen_sign(ball, _SLOW_BITS if number.is_explicit else _SLOW_BITS[:1]):
        return side
    raise UndecidedError(
        "undecided: two numbers agree to thousands of digits, and no proof was found that they "
        "are equal"
    )


def magnitude(number: Real) -> Real:
    return number * sign(number)


def least(numbers: Iterable[Real]) -> Real:
    best, *others = numbers
    for number in others:
        if sign(number - best) < 0:
            best = number
    return best


def _seen_sign(enclosure: Callable[[], arb], precisions: Iterable[int]) -> int:
    for bits in precisions:
        with ctx.workprec(bits):
            ball = enclosure()
        if ball > 0:
            return 1
        if ball < 0:
            return -1
    return 0


def _real(number: Real | int) -> Real:
    return fmpq(number) if isinstance(number, int) else number
