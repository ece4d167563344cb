"""Decimal digits of numbers."""

from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal

from flint import arb, fmpq

from starke_symbolic.algebra.numbers import Number, enclosures
from starke_symbolic.algebra.roots import exact_value

_GUARD_BITS = 40
_LONGEST_PLAIN_ZEROS = 6


def decimal(number: Number, digits: int) -> str:
    """The number to so many significant digits, without trailing zeros; a+bj if it is not real."""
    real, imaginary = approximate(number, digits)
    if imaginary == 0:
        return _rounded(real, digits)
    return f"{_rounded(real, digits)}{'+' if imaginary > 0 else ''}{_rounded(imaginary, digits)}j"


def approximate(number: Number, digits: int) -> tuple[fmpq, fmpq]:
    """Real and imaginary parts, each right to some digits more than were asked for.

    A part that stays indistinguishable from 0 at many times that precision is given as 0.
    """
    if isinstance(number, fmpq):
        return number, fmpq(0)
    wanted = digits * 10 // 3 + _GUARD_BITS
    # A power of two, so that every number of a result shares the same cached enclosures.
    for ball in enclosures(number, 1 << (wanted + _GUARD_BITS).bit_length()):
        parts = (ball.real, ball.imag)
        if all(part.rel_accuracy_bits() >= wanted for part in parts):
            break
        if ball.rel_accuracy_bits() >= 8 * wanted + 1000:
            break
    return _midpoint(parts[0]), _midpoint(parts[1])


def to_float(number: Number) -> float:
    """The nearest double to a real number; infinite past the doubles' range."""
    return float(decimal(number, 30))


def _midpoint(part: arb) -> fmpq:
    return fmpq(0) if part.contains(0) else exact_value(part)


def _rounded(value: fmpq, digits: int) -> str:
    context = Context(prec=digits, Emax=MAX_EMAX, Emin=MIN_EMIN)
    # FLINT prints the integers, because Python refuses to print very long ones.
    rounded = context.normalize(context.divide(Decimal(str(value.p)), Decimal(str(value.q))))
    return format(rounded, "f" if -_LONGEST_PLAIN_ZEROS <= rounded.adjusted() < digits else "e")
