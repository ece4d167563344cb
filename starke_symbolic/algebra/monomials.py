"""Monomials, as tuples of exponents."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import combinations_with_replacement, compress
from math import comb, factorial, prod
from typing import Any

from starke_symbolic import limits

Exponent = tuple[int, ...]


def count_monomials(dimension: int, degree: int) -> int:
    if degree < 0:
        return 0
    return comb(dimension + degree - 1, degree) if dimension else int(degree == 0)


def enforce_size(count: int, dimension: int) -> None:
    limits.MONOMIALS.enforce(count)
    limits.EXPONENTS.enforce(count * dimension)


@lru_cache(maxsize=64)
def monomials(dimension: int, degree: int) -> tuple[Exponent, ...]:
    """Every monomial of one degree, in descending lexicographic order."""
    if degree < 0:
        return ()
    enforce_size(count_monomials(dimension, degree), dimension)
    if dimension == 2:
        # Counting each monomial's factors, as below, is slow at the degrees of binary forms.
        return tuple((degree - k, k) for k in range(degree + 1))
    found = []
    for variables in combinations_with_replacement(range(dimension), degree):
        exponent = [0] * dimension
        for variable in variables:
            exponent[variable] += 1
        found.append(tuple(exponent))
    return tuple(found)


@lru_cache(maxsize=2**16)
def multinomial(exponent: Exponent) -> int:
    powers = list(filter(None, exponent))
    return factorial(sum(powers)) // prod(map(factorial, powers))


def support(exponent: Exponent) -> Iterable[int]:
    """The variables that occur. Of thousands they are few, so the scan is left to C."""
    return compress(range(len(exponent)), exponent)


def shifted(exponent: Exponent, variable: int, by: int = 1) -> Exponent:
    powers = list(exponent)
    powers[variable] += by
    return tuple(powers)


def product(first: Exponent, second: Exponent) -> Exponent:
    return tuple(map(int.__add__, first, second))


def lowered(exponents: Iterable[Exponent]) -> tuple[Exponent, ...]:
    """The monomials of one degree less that divide one of these."""
    found = {shifted(e, i, -1) for e in exponents for i in support(e)}
    return tuple(sorted(found, reverse=True))


def monomial_value(exponent: Exponent, point: Sequence[Any]) -> Any:
    """The point's coordinates may come from any ring."""
    return prod(point[i] ** exponent[i] for i in support(exponent))
