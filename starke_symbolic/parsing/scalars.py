"""Exact rationals from what users give. 0.1 is 1/10, and a float is the decimal that prints it."""

import math
import numbers
import re
import sys
from decimal import Decimal, InvalidOperation

from flint import fmpq, fmpz

from starke_symbolic import limits
from starke_symbolic.errors import InputError, LimitError

DECIMAL = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_SIGNED_DECIMAL = re.compile(f"[-+]?{DECIMAL}")


def is_decimal(text: str) -> bool:
    return _SIGNED_DECIMAL.fullmatch(text) is not None


def from_decimal(text: str) -> fmpq:
    """The text matches DECIMAL, after an optional sign."""
    limits.DIGITS.enforce(len(text))
    if text.isdigit():
        return fmpq(fmpz(text))
    try:
        value = Decimal(text)
    except InvalidOperation:
        value = Decimal(f"1e{10**16}")
    limits.DIGITS.enforce(abs(value.adjusted()))
    return fmpq(*value.as_integer_ratio())


def from_python(value: object) -> fmpq:
    """An int, a float, a Fraction, a Decimal, or a numpy or sympy number."""
    if isinstance(value, fmpq | fmpz):
        return fmpq(value)
    if isinstance(value, numbers.Rational):
        exact = fmpq(int(value.numerator), int(value.denominator))
        enforce_digits(exact)
        return exact
    if isinstance(value, numbers.Number):
        text = shown(value, None)
        # sympy prints a float that it was given with 15 digits, which can lose the last two.
        if getattr(value, "_prec", None) == 53:
            double = float(value)  # type: ignore[arg-type]
            text = repr(double) if sys.float_info.min <= abs(double) <= sys.float_info.max else text
        if is_decimal(text):
            return from_decimal(text)
    raise InputError(f"{shown(value)!r} is not a finite real number")


def enforce_digits(number: fmpq, power: int = 1) -> None:
    """For a power of the number, before it is worked out."""
    height, count = int(max(abs(number.p), number.q)), abs(power)
    if count == 1:
        limits.DIGITS.enforce(limits.digits_in(height))
    else:
        # Even a power of 1 or 0 is limited, so that no exponent is too long for FLINT.
        limits.DIGITS.enforce(int(math.log10(max(height, 2)) * min(count, 10**18)) + 1)


def shown(value: object, longest: int | None = 60) -> str:
    """The value as text, though Python refuses to print an integer of thousands of digits."""
    try:
        return str(fmpz(value) if type(value) is int else value)[:longest]
    except ValueError:
        most = sys.get_int_max_str_digits()
        raise LimitError(f"too many digits in a number: Python prints at most {most:,}") from None
