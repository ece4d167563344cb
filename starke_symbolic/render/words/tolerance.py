"""Distances in decimals, rounded so that what is said of them stays true."""

from decimal import MAX_EMAX, MIN_EMIN, ROUND_FLOOR, Context, Decimal

from flint import fmpq

from starke_symbolic.algebra.decimals import decimal

_DIGITS, _MOST_DIGITS = 7, 20


def down(number: fmpq) -> str:
    return decimal(_floor(number, _DIGITS), _DIGITS)


def up(number: fmpq) -> str:
    return decimal(-_floor(-number, _DIGITS), _DIGITS)


def exactly(number: fmpq) -> str:
    return decimal(number, _MOST_DIGITS) if _floor(number, _MOST_DIGITS) == number else str(number)


def _floor(number: fmpq, digits: int) -> fmpq:
    context = Context(digits, ROUND_FLOOR, MIN_EMIN, MAX_EMAX)
    return fmpq(*context.divide(Decimal(str(number.p)), Decimal(str(number.q))).as_integer_ratio())
