"""Numbers as a result keeps them: a short closed form, or else so many digits."""

from contextlib import suppress
from dataclasses import dataclass
from math import prod

from flint import acb, arb, ctx, fmpq

from starke_symbolic.algebra import numbers
from starke_symbolic.algebra.decimals import decimal
from starke_symbolic.algebra.numbers import Enclosed, Number
from starke_symbolic.algebra.roots import exact_value
from starke_symbolic.errors import UndecidedError
from starke_symbolic.training.reals import Real, sign
from starke_symbolic.training.sums import UNIT, Base, Sum, TooLarge

_SHORT_TERMS = 12
_SHORT_DEPTH = 3
_MOST_BITS = 2**18


@dataclass(frozen=True)
class Rounded(Enclosed):
    value: fmpq

    def ball(self) -> acb:
        return acb(self.value)


def settled(number: Real, digits: int) -> Number:
    if isinstance(number, fmpq):
        return number
    try:
        return _closed(number.form(_SHORT_TERMS))
    except TooLarge:
        value = approximation(number, digits)
        return value if value == 0 and number.is_explicit else Rounded(value)


def approximation(number: Real, digits: int) -> fmpq:
    """Right to so many digits. What can be told from 0 neither way is given as 0."""
    if isinstance(number, fmpq):
        return number
    with suppress(UndecidedError):
        if number.is_explicit and not sign(number):
            return fmpq(0)
    wanted = digits * 10 // 3 + 40
    bits = 1 << wanted.bit_length()
    while bits <= _MOST_BITS:
        with ctx.workprec(bits):
            ball = number.ball()
            if ball.rel_accuracy_bits() >= wanted and abs(abs(ball).log()) < _MOST_BITS:
                return exact_value(ball)
            is_spent = bits == _MOST_BITS or not number.is_explicit
            if is_spent and ball.contains(0) and ball.rad() < arb((1, -4 * wanted)):
                return fmpq(0)
        bits *= 2
    raise UndecidedError("a number is too large or too small for its digits to be worked out")


def brief(number: Real, digits: int = 12) -> str:
    """For a sentence: a short fraction as it is, and anything else as a decimal."""
    if isinstance(number, fmpq) and len(text := str(number)) <= digits:
        return text
    return decimal(approximation(number, digits), digits)


def _closed(form: Sum) -> Number:
    if len(form.terms) > _SHORT_TERMS or form.depth > _SHORT_DEPTH:
        raise TooLarge
    terms: list[Number] = []
    for monomial, coefficient in form.terms.items():
        factors = [numbers.radical(_base(b), int(q.q)) ** int(q.p) for b, q in monomial.powers]
        if monomial != UNIT:
            factors.append(numbers.exponential(_closed(monomial.exponent)))
        terms.append(prod(factors, start=coefficient))
    return numbers.total(terms)


def _base(base: Base) -> Number:
    if isinstance(base, Sum):
        return _closed(base)
    if isinstance(base, int):
        return fmpq(base)
    raise TooLarge
