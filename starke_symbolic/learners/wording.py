"""Polynomials and counts as text. A polynomial is written so that the grammar reads it back."""

import re
from collections.abc import Iterable, Sequence

from flint import fmpq, fmpz

from starke_symbolic.algebra.decimals import decimal
from starke_symbolic.algebra.monomials import Exponent

_SHOWN_ENTRIES = 12
_LONGEST_NUMERATOR = 10**9
_MOST_PLACES = 2000
_LONG_INTEGER = re.compile(r"(?<![\w.])\d{41,}")


def shortened(text: str) -> str:
    """Each long integer by its ends, so that it does not fill the screen."""
    return _LONG_INTEGER.sub(lambda n: f"{n[0][:10]}…{n[0][-5:]} ({len(n[0]):,} digits)", text)


def monomial_text(exponent: Exponent, variables: Sequence[str]) -> str:
    powers = ((_atom(name), n) for name, n in zip(variables, exponent, strict=True) if n)
    return "*".join(name if power == 1 else f"{name}^{power}" for name, power in powers)


def _atom(name: str) -> str:
    """A column may be called x*y or x², which unquoted would read as another polynomial."""
    # Python lets a name hold a middle dot, which the grammar reads as a product.
    is_plain = name.rstrip("₀₁₂₃₄₅₆₇₈₉").isidentifier() and re.fullmatch(r"\w+", name)
    return name if is_plain else repr(name)


def join_terms(terms: Iterable[tuple[fmpq, str]]) -> str:
    """A sum of coefficients times factors; an empty factor stands for 1."""
    pieces = []
    for coefficient, factor in terms:
        numerator, denominator = _parts(abs(coefficient))
        text = factor if numerator == "1" and factor else f"{numerator}{factor and '*'}{factor}"
        if denominator != 1:
            text += f"/{denominator}"
        pieces += ["-" if coefficient < 0 else "+", text]
    if not pieces:
        return "0"
    return ("-" if pieces[0] == "-" else "") + " ".join(pieces[1:])


def _parts(size: fmpq) -> tuple[str, fmpz]:
    """A numerator and a denominator. A double reads better as the decimal that it exactly is."""
    places = size.q.bit_length()
    if size.p > _LONGEST_NUMERATOR and 1 < places < _MOST_PLACES and 10**places % size.q == 0:
        return decimal(size, size.p.bit_length() + places), fmpz(1)
    return str(size.p), size.q


def vector_text(vector: Sequence[fmpq]) -> str:
    """The vector, cut short if it would fill the screen."""
    shown = ", ".join(map(str, vector[:_SHOWN_ENTRIES]))
    return f"({shown}, … {len(vector)} entries)" if len(vector) > _SHOWN_ENTRIES else f"({shown})"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
