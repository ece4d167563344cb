"""Numbers as a certificate states them, for the checker to compare with its own.

A rational is "p/q". An element of a term's number field is the list of its coefficients in t.
Any other number is "~" and its value rounded to 20 significant digits.
"""

from flint import fmpq

from starke_symbolic.algebra.decimals import approximate, decimal
from starke_symbolic.algebra.numbers import Algebraic, Number, is_exact

Stated = str | tuple[str, ...]

_DIGITS = 20
_TIE = fmpq(1, 10 ** (_DIGITS + 6))


def state(number: Number) -> Stated:
    if isinstance(number, Algebraic):
        return tuple(map(str, number.coefficients))
    return str(number) if isinstance(number, fmpq) else "~" + decimal(number, _DIGITS)


def matches(stated: Stated, number: Number) -> bool:
    if is_exact(number):
        return stated == state(number)
    # Either rounding of a near tie is right, so that no platform rejects another's certificate.
    value = approximate(number, _DIGITS)[0]
    return stated in ["~" + decimal(value * (1 + nudge), _DIGITS) for nudge in (-_TIE, _TIE)]
