"""Matrices and polynomials over a field of coefficients: a number field Q(a), or a family's Q(t).

A scalar is a rational, an `Algebraic` or a `RationalFunction`, and is false only if it is
identically 0. A function that is not may still have zeros, so whatever depends on a scalar's being
nonzero divides by it or takes its `side`: both prove that it has none in its region.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import count, pairwise, zip_longest
from math import prod
from random import Random
from typing import Any, TypeAlias

from flint import (
    acb_poly,
    arb,
    ctx,
    fmpq,
    fmpq_mpoly,
    fmpq_mpoly_ctx,
    fmpq_poly,
    fmpz,
    nmod,
    nmod_poly,
)

from starke_symbolic.algebra.discriminants import discriminant, in_variable, without_repeats
from starke_symbolic.algebra.matrices import Vector
from starke_symbolic.algebra.numbers import ONE, ZERO, Algebraic, algebraic, enclose, sign
from starke_symbolic.algebra.rational_functions import RationalFunction, require_no_zero
from starke_symbolic.algebra.roots import ends, points_between
from starke_symbolic.effort import report

Scalar: TypeAlias = Any
Scalars = Sequence[Scalar]
_Key = tuple[str, ...]

PLANE = fmpq_mpoly_ctx.get(("x", "t"), "lex")


def side(scalar: Scalar) -> int:
    """The sign of a real scalar."""
    return scalar.sign() if isinstance(scalar, RationalFunction) else sign(scalar)


def generator_of(scalars: Iterable[Scalar]) -> Scalar:
    """The a or t of their field, and 0 if they are all rational."""
    for scalar in scalars:
        if isinstance(scalar, Algebraic):
            return Algebraic(scalar.root, (ZERO, ONE))
        if isinstance(scalar, RationalFunction):
            return RationalFunction.parameter(scalar.region)
    return ZERO


def field_degree(scalars: Iterable[Scalar]) -> int:
    """That of their number field, and 1 if they have none."""
    generator = generator_of(scalars)
    return len(generator.root.polynomial) - 1 if isinstance(generator, Algebraic) else 1


def value_at(polynomial: fmpq_poly, generator: Scalar) -> Scalar:
    if polynomial.degree() < 1 or isinstance(generator, fmpq):
        return polynomial(generator if isinstance(generator, fmpq) else ZERO)
    if isinstance(generator, Algebraic):
        return algebraic(generator.root, polynomial)
    return RationalFunction(polynomial, generator.denominator, generator.region)


def quotient(scalar: Scalar) -> tuple[fmpq_poly, fmpq_poly]:
    """A numerator and a denominator, as polynomials in the generator."""
    if isinstance(scalar, RationalFunction):
        return scalar.numerator, scalar.denominator
    coefficients = scalar.coefficients if isinstance(scalar, Algebraic) else [scalar]
    return fmpq_poly(list(coefficients)), fmpq_poly([1])


def numerators(scalars: Scalars) -> list[fmpq_poly]:
    """Those over their least common denominator."""
    parts = list(map(quotient, scalars))
    scale = reduce(lambda a, b: a * b // a.gcd(b), (below for _, below in parts))
    return [above * scale // below for above, below in parts]


def embedded(scalar: Scalar, image: Scalar) -> Scalar:
    """The same number in a larger number field, where its generator is `image`."""
    return FieldPolynomial(scalar.coefficients)(image) if isinstance(scalar, Algebraic) else scalar


def inner(first: Scalars, second: Scalars) -> Scalar:
    return sum((a * b for a, b in zip(first, second, strict=True) if a and b), ZERO)


@dataclass(frozen=True)
class FieldMatrix:
    """It answers to the few methods of FLINT's matrices that a rank or a kernel needs."""

    rows: Sequence[Scalars]
    width: int

    def __getitem__(self, place: tuple[int, int]) -> Scalar:
        return self.rows[place[0]][place[1]]

    def nrows(self) -> int:
        return len(self.rows)

    def ncols(self) -> int:
        return self.width

    def tolist(self) -> Sequence[Scalars]:
        return self.rows

    def rank(self) -> int:
        generator = generator_of(x for row in self.rows for x in row)
        if not isinstance(generator, RationalFunction):
            return len(_pivots(self.rows))
        rank, minors = self.generic_rank()
        require_no_zero(minors, generator.region)
        return rank

    def generic_rank(self) -> tuple[int, fmpq_poly]:
        """The rank over Q(t), and a polynomial that is 0 wherever the rank is less."""
        return _generic_rank(tuple(tuple(map(_key, row)) for row in self.rows))

    def pivot_minor(self) -> Scalar:
        """The minor that the entries of the reduced echelon form have as their denominator."""
        echelon = self.rref()[0].rows
        columns = [next(j for j, x in enumerate(row) if x) for row in echelon]
        return prod(_pivots([[row[j] for j in columns] for row in self.rows]), start=ONE)

    def rref(self) -> tuple[FieldMatrix, int]:
        """The nonzero rows of the reduced echelon form, and their number."""
        rows, done = list(self.rows), list[Scalars]()
        for j in range(self.width):
            if sizes := [(_size(row[j]), i) for i, row in enumerate(rows) if row[j]]:
                pivot = _normalized(rows.pop(min(sizes)[1]), j)
                rows, done = ([_cleared(row, pivot, j) for row in some] for some in (rows, done))
                done.append(pivot)
        return FieldMatrix(done, self.width), len(done)


def _pivots(given: Sequence[Scalars]) -> list[Scalar]:
    """Their product is a largest minor that is not 0. The simplest entry goes first."""
    rows, found = list(given), []
    while sizes := [(_size(x), i, j) for i, r in enumerate(rows) for j, x in enumerate(r) if x]:
        _, i, j = min(sizes)
        found.append(rows[i][j])
        pivot = rows.pop(i)
        if any(row[j] for row in rows):
            pivot = _normalized(pivot, j)
            rows = [_cleared(row, pivot, j) for row in rows]
    return found


def _key(scalar: Scalar) -> _Key:
    """Text hashes far quicker than FLINT's numbers do."""
    return tuple(" ".join(map(str, part.coeffs())) for part in quotient(scalar))


def _scalar(key: _Key) -> Scalar:
    """On no region, so that nothing stops a division by it."""
    top, below = (fmpq_poly(list(map(fmpq, text.split()))) for text in key)
    return RationalFunction(top, below, None) if len(top) > 1 or len(below) > 1 else top[0]


@lru_cache(maxsize=256)
def _generic_rank(keys: tuple[tuple[_Key, ...], ...]) -> tuple[int, fmpq_poly]:
    """Where the rank drops every largest minor vanishes, so the gcd of two will do.

    It has few needless zeros if one is a minor of general combinations of the rows and columns.
    """
    rows: Sequence[Scalars] = [list(map(_scalar, row)) for row in keys]
    pivots, random = _pivots(rows), Random(0)
    minor = quotient(prod(pivots, start=ONE))[0]
    if minor.degree() > 0 and len(pivots) < max(len(rows), len(rows[0])):
        for _ in range(2):
            weights = [[fmpq(random.randint(1, 99)) for _ in rows] for _ in pivots]
            rows = [[inner(w, column) for w in weights] for column in zip(*rows, strict=True)]
        if len(others := _pivots(rows)) == len(pivots):
            minor = minor.gcd(quotient(prod(others, start=ONE))[0])
    return len(pivots), minor


def _size(scalar: Scalar) -> int:
    if isinstance(scalar, RationalFunction):
        return scalar.numerator.degree()
    return not isinstance(scalar, fmpq)


def _normalized(row: Scalars, column: int) -> Scalars:
    report("eliminating in exact arithmetic")
    scale = ONE / row[column]
    return [ONE if j == column else x and x * scale for j, x in enumerate(row)]


def _cleared(row: Scalars, pivot: Scalars, column: int) -> Scalars:
    if not row[column]:
        return row
    factor, pairs = -row[column], enumerate(zip(row, pivot, strict=True))
    return [ZERO if j == column else x + factor * y if y else x for j, (x, y) in pairs]


class FieldPolynomial:
    """In one variable. Coefficients ascend, and the last is not identically 0."""

    __slots__ = ("coefficients",)

    def __init__(self, coefficients: Iterable[Scalar]) -> None:
        self.coefficients = list(coefficients)
        while self.coefficients and not self.coefficients[-1]:
            self.coefficients.pop()

    def __bool__(self) -> bool:
        return bool(self.coefficients)

    def __getitem__(self, power: int) -> Scalar:
        return self.coefficients[power] if 0 <= power <= self.degree else ZERO

    def __add__(self, other: FieldPolynomial) -> FieldPolynomial:
        pairs = zip_longest(self.coefficients, other.coefficients, fillvalue=ZERO)
        return FieldPolynomial(a + b for a, b in pairs)

    def __mul__(self, other: Scalar) -> FieldPolynomial:
        if not isinstance(other, FieldPolynomial):
            return FieldPolynomial(c * other for c in self.coefficients)
        product: list[Scalar] = [ZERO] * (self.degree + other.degree + 1)
        for i, a in enumerate(self.coefficients):
            for j, b in enumerate(other.coefficients):
                if a and b:
                    product[i + j] += a * b
        return FieldPolynomial(product)

    def __divmod__(self, other: FieldPolynomial) -> tuple[FieldPolynomial, FieldPolynomial]:
        rest, whole, scale = list(self.coefficients), [], ONE / other.coefficients[-1]
        while len(rest) > other.degree:
            whole.append(rest.pop() * scale)
            if factor := -whole[-1]:
                for i, c in enumerate(other.coefficients[:-1], len(rest) - other.degree):
                    rest[i] += factor * c
        return FieldPolynomial(reversed(whole)), FieldPolynomial(rest)

    def __floordiv__(self, other: FieldPolynomial) -> FieldPolynomial:
        return divmod(self, other)[0]

    def __mod__(self, other: FieldPolynomial) -> FieldPolynomial:
        return divmod(self, other)[1]

    def __call__(self, value: Any) -> Any:
        """The value may be a polynomial, too."""
        is_polynomial = isinstance(value, FieldPolynomial)
        result: Any = FieldPolynomial([]) if is_polynomial else ZERO
        for c in reversed(self.coefficients):
            result = result * value + (FieldPolynomial([c]) if is_polynomial else c)
        return result

    @property
    def degree(self) -> int:
        return len(self.coefficients) - 1

    def derivative(self) -> FieldPolynomial:
        return FieldPolynomial(c * k for k, c in enumerate(self.coefficients) if k)

    def monic(self) -> FieldPolynomial:
        return self * (ONE / self.coefficients[-1]) if self else self

    def gcd(self, other: FieldPolynomial) -> FieldPolynomial:
        if _are_coprime_modulo_a_prime(self, other):
            return FieldPolynomial([ONE])
        first, second = self, other.monic()
        while second:
            first, second = second, (first % second).monic()
        return first.monic()

    def is_squarefree(self) -> bool:
        if (distinct := self._distinct_roots()) is not None:
            return distinct == self.degree
        return self.gcd(self.derivative()).degree == 0

    def real_root_count(self) -> int:
        """With multiplicity, by Sturm's theorem."""
        if self._distinct_roots() is not None:
            return self.at(generator_of(self.coefficients).region.sample).real_root_count()
        if self.degree < 2:
            return self.degree
        # Sturm's chain swells, and balls decide unless roots are repeated or close.
        if (
            field_degree(self.coefficients) * self.degree > 8
            and (spans := self._real_spans(256)) is not None
        ):
            return len(spans)
        chain, rest = [self.monic()], self.monic().derivative()
        while rest:
            chain.append(rest.monic() * side(rest[rest.degree]))
            rest = chain[-2] % chain[-1] * -1
        above = [p[p.degree] for p in chain]
        below = [p[p.degree] * (-1) ** p.degree for p in chain]
        changes = [sum(a != b for a, b in pairwise(signs)) for signs in (below, above)]
        return changes[0] - changes[1] + chain[-1].real_root_count()

    def points_between_roots(self) -> list[fmpq]:
        """Over a real number field: a rational in each interval that the real roots leave."""
        distinct, bits = self, 256
        if self._real_spans(bits) is None:
            distinct = self // self.gcd(self.derivative())
        while (spans := distinct._real_spans(bits)) is None:
            bits *= 2
        return points_between(spans)

    def _real_spans(self, bits: int) -> list[tuple[fmpq, fmpq]] | None:
        """Disjoint intervals round the real roots, if this precision proves all roots distinct."""
        with ctx.workprec(bits):
            try:
                roots = acb_poly(list(map(enclose, self.coefficients))).roots(
                    arb(2) ** (-bits // 4)
                )
            except ValueError:
                return None
            # The conjugate of a root is a root, and so is the root itself if it is near no other.
            near = [root for root in roots if root.imag.contains(0)]
            if any(sum(map(root.conjugate().overlaps, roots)) > 1 for root in near):
                return None
        spans = sorted(ends(root.real) for root in near)
        is_apart = all(left[1] < right[0] for left, right in pairwise(spans))
        return spans if is_apart and len(roots) == self.degree else None

    def _distinct_roots(self) -> int | None:
        """In a family: how many, once none are shown to meet, part or escape in its region."""
        generator = generator_of(self.coefficients)
        if not isinstance(generator, RationalFunction):
            return None
        distinct, boundary = _generic_roots(tuple(map(_key, self.coefficients)))
        require_no_zero(boundary, generator.region)
        return distinct

    def at(self, value: fmpq) -> FieldPolynomial:
        """A family's member at a value of its parameter."""
        return FieldPolynomial(a(value) / b(value) for a, b in map(quotient, self.coefficients))

    def lifted(self, x: fmpq_mpoly, t: fmpq_mpoly) -> fmpq_mpoly:
        """Its multiple in Q[x, t], where t stands for the generator."""
        parts = numerators(self.coefficients)
        return sum((x**k * in_variable(part, t) for k, part in enumerate(parts)), x * 0)


def _are_coprime_modulo_a_prime(first: FieldPolynomial, second: FieldPolynomial) -> bool:
    """Then their resultant is not 0, and Euclid's algorithm, whose numbers swell, is spared."""
    generator = generator_of([*first.coefficients, *second.coefficients])
    if not (isinstance(generator, Algebraic) and first and second):
        return False
    prime, root = _root_modulo_a_prime(generator.root.polynomial)
    images = []
    for polynomial in (first, second):
        parts = [quotient(c)[0] for c in polynomial.coefficients]
        if any(part.denom() % prime == 0 for part in parts):
            return False
        values = [nmod_poly(part.numer(), prime)(root) / part.denom() for part in parts]
        images.append(nmod_poly(values, prime))
    is_whole = (images[0].degree(), images[1].degree()) == (first.degree, second.degree)
    return is_whole and images[0].gcd(images[1]).degree() == 0


@lru_cache(maxsize=64)
def _root_modulo_a_prime(minimal: Vector) -> tuple[int, nmod]:
    """A positive share of all primes have one."""
    whole = fmpq_poly(list(minimal)).numer()
    primes = (n for n in count(2**40) if fmpz(n).is_prime() and whole[whole.degree()] % n)
    return next((p, root) for p in primes for root, _ in nmod_poly(whole, p).roots())


@lru_cache(maxsize=256)
def _generic_roots(keys: tuple[_Key, ...]) -> tuple[int, fmpq_poly]:
    """The number of distinct roots over Q(t), and a polynomial that is 0 wherever it is less."""
    polynomial = FieldPolynomial(map(_scalar, keys))
    distinct = without_repeats(polynomial.lifted(*PLANE.gens()), 0)
    lead = quotient(polynomial[polynomial.degree])[0]
    return int(distinct.degrees()[0]), lead * discriminant(distinct, 0)


def combination(weights: Scalars, polynomials: Sequence[FieldPolynomial]) -> FieldPolynomial:
    return sum((p * w for w, p in zip(weights, polynomials, strict=True)), FieldPolynomial([]))
