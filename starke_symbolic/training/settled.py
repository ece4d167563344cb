"""Functions and numbers as a result keeps them: a short closed form, or else so many digits."""

from dataclasses import dataclass
from itertools import count
from math import prod

from flint import acb, arb, ctx, fmpq, fmpz

from starke_symbolic.algebra.decimals import decimal, tight_ball
from starke_symbolic.algebra.monomials import Exponent
from starke_symbolic.algebra.normal_form import MOST_PRODUCTS, UNIT, Base, Sum, TooLarge
from starke_symbolic.algebra.numbers import (
    SOLVED_BITS,
    ZERO,
    Enclosed,
    Formula,
    Number,
    enclose,
    exponential,
    radical,
    simplified,
    total,
)
from starke_symbolic.learners.functions import Function

KEPT_DIGITS = 30
_SHORT_TERMS = 12
_SHORT_DEPTH = 3
_MOST_SUMS = 2000
"""Nested radicals share their parts, so written out they can be exponentially many."""
_UNWRITABLE = arb((1, -(10**15)))
"""Below this, even a decimal's exponent is too long."""

_Binary = tuple[fmpz, fmpz]


@dataclass(frozen=True)
class Learned:
    """A polynomial plus a sum of terms weight·k(point, ·). No coefficient or weight is 0."""

    variables: tuple[str, ...]
    monomials: tuple[tuple[Exponent, Number], ...]
    terms: tuple[tuple[Number, tuple[Number, ...]], ...]
    is_trimmed: bool = False
    """Whether a term was left out that is only too small to be told from 0."""

    @staticmethod
    def of(function: Function, digits: int) -> "Learned":
        monomials = [(e, settled(c, digits)) for e, c in function.monomials.items()]
        weights = [(settled(weight, digits), point) for weight, point in function.terms]
        numbers = [c for _, c in monomials] + [w for w, _ in weights]
        return Learned(
            function.variables,
            tuple((exponent, c) for exponent, c in monomials if _is_seen(c)),
            tuple((w, tuple(settled(c, digits) for c in x)) for w, x in weights if _is_seen(w)),
            any(isinstance(number, Rounded) and not _is_seen(number) for number in numbers),
        )


def _is_seen(number: Number) -> bool:
    return not number.ball().contains(0) if isinstance(number, Rounded) else number != 0


@dataclass(frozen=True)
class Rounded(Enclosed):
    """A ball that shrinks no further. Unlike the formula that made it, it can be pickled."""

    middle: _Binary
    radius: _Binary
    most_bits = SOLVED_BITS

    def ball(self) -> acb:
        with ctx.workprec(max(ctx.prec, self.middle[0].bit_length())):
            return acb(arb(arb(self.middle), arb(self.radius)))


def rounded(number: Number, digits: int) -> Number:
    if isinstance(number, fmpq):
        return number
    ball = tight_ball(number, digits).real
    if ball.is_zero():
        return ZERO
    if ball.abs_upper() < _UNWRITABLE:
        ball = arb(0, _UNWRITABLE)
    return Rounded(ball.mid().man_exp(), ball.rad().man_exp())


def settled(number: Number, digits: int) -> Number:
    try:
        short = simplified(closed(number, _SHORT_TERMS, _SHORT_DEPTH))
    except TooLarge:
        return rounded(number, digits)
    is_tiny = short != 0 and enclose(short).abs_upper() < _UNWRITABLE
    return rounded(short, digits) if is_tiny else short


def closed(number: Number, most_terms: int = MOST_PRODUCTS, most_depth: int = 20) -> Number:
    """The same number, as a sum of products of radicals. Raises TooLarge if it has no such form."""
    sums = count()

    def of_sum(form: Sum) -> Number:
        if len(form.terms) > most_terms or form.depth > most_depth or next(sums) > _MOST_SUMS:
            raise TooLarge
        terms: list[Number] = []
        for monomial, coefficient in form.terms.items():
            factors = [radical(of_base(b), int(q.q)) ** int(q.p) for b, q in monomial.powers]
            if monomial != UNIT:
                factors.append(exponential(of_sum(monomial.exponent)))
            terms.append(prod(factors, start=coefficient))
        return total(terms)

    def of_base(base: Base) -> Number:
        if not isinstance(base, Sum | int):
            raise TooLarge
        return of_sum(base) if isinstance(base, Sum) else fmpq(base)

    return of_sum(number.form(most_terms)) if isinstance(number, Formula) else number


def rough(number: Number) -> arb:
    """For choosing the largest of some numbers. One that is too near 0 to be seen counts as 0."""
    ball = arb(number) if isinstance(number, fmpq) else tight_ball(number, 6).real
    return arb(0) if ball.contains(0) else ball.mid()


def brief(number: Number, digits: int = 12) -> str:
    """For a sentence: a short fraction as it is, and anything else as a decimal."""
    if isinstance(number, fmpq) and len(str(number)) <= digits:
        return str(number)
    return decimal(number, digits)
