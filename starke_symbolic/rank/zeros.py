"""Finitely many common zeros of some forms, from the joint eigenproblem of their slices.

The slices are Aⱼ = U·diag(coordinate j of the r points)·V, for invertible r × r matrices U and V.
With A and B two random combinations of them, each A⁻¹Aⱼ is a polynomial in M = A⁻¹B, so the points
are those polynomials at the roots of M's characteristic polynomial. Modulo a prime this is quick,
and finds rational points; only irrational ones need the same computation over the rationals.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from random import Random
from typing import Any

from flint import (
    fmpq,
    fmpq_mat,
    fmpq_mpoly,
    fmpq_poly,
    fmpz,
    fmpz_mat,
    fmpz_mod_ctx,
    fmpz_mod_mat,
    fmpz_mod_poly_ctx,
    nmod_mat,
)

from starke_symbolic.algebra.ideals import combined, multiples, slices
from starke_symbolic.algebra.matrices import (
    PRIME,
    Vector,
    columns_at,
    content,
    independent_columns,
    kernel,
    matrix,
    modular,
    primary_spaces,
    rank_at_least,
)
from starke_symbolic.algebra.monomials import count_monomials
from starke_symbolic.algebra.orbits import Orbit
from starke_symbolic.effort import report

_MOST_ENTRIES, _SMALL_ENTRIES = 1_500_000, 50_000
_MOST_EXACT_WORK = 30_000_000
"""Entries of a matrix, times the bits in one."""
_LARGE_PRIME = 2**521 - 1
_SAFETY_BITS = 12
_SMALL_SIZE = 8


@dataclass(frozen=True)
class CommonZeros:
    degree: int
    """One in which the count of the zeros, with multiplicity, has settled."""
    slices: Sequence[fmpq_mat] = ()
    """Square, one a variable; none if there are no zeros, or exact work on them is too long."""


def is_within_reach(dimension: int, forms: int, first: int, degree: int) -> bool:
    """Whether to list the multiples, in this degree, of so many forms of degree `first`."""
    height = forms * count_monomials(dimension, degree - first)
    return (
        degree <= dimension * first and height * count_monomials(dimension, degree) <= _MOST_ENTRIES
    )


def common_zeros(forms: Sequence[fmpq_mpoly], random: Random) -> CommonZeros | None:
    """Of independent forms of one degree; None unless they turn out to be finitely many."""
    dimension, first = forms[0].context().nvars(), int(forms[0].total_degree())
    bits = max(c.height_bits() for form in forms for c in form.coeffs())
    before = count_monomials(dimension, first) - len(forms)
    growth = 0
    for degree in count(first + 1):
        if not is_within_reach(dimension, len(forms), first, degree):
            break
        ideal = multiples(forms, dimension, degree)
        zeros, entries = ideal.ncols() - rank_at_least(ideal), ideal.nrows() * ideal.ncols()
        if zeros == 0 or (zeros == before and entries * bits > _MOST_EXACT_WORK):
            return CommonZeros(degree)
        if zeros == before:
            values = slices(kernel(ideal), dimension, degree)
            chosen = independent_columns(combined(values, random_vector(dimension, random)))
            if len(chosen) == zeros:
                return CommonZeros(degree, [columns_at(value, chosen) for value in values])
        # A count that grows no slower than before is most likely that of a curve or more.
        if zeros - before >= growth > 0 and entries > _SMALL_ENTRIES:
            break
        before, growth = zeros, zeros - before
    return None


def rational_zeros(forms: Sequence[fmpq_mpoly], random: Random) -> Iterator[Vector]:
    """A multiple zero is found too: a trace over its eigenspace averages the repeats."""
    found = common_zeros(forms, random)
    values = found.slices if found else ()
    if not values:
        return
    simple = next(eigenpoints(values, random), None)
    if simple:
        yield from (orbit.rational_point for orbit in simple if orbit.size == 1)
        return
    first, second = (combined(values, random_vector(len(values), random, 30)) for _ in range(2))
    if rank_at_least(first) < first.nrows():
        return
    # A count may stand still once by chance, and then the slices do not commute.
    if not _commute(*map(modular, (first, second, values[0]))):
        return
    for factor, space in primary_spaces(first.solve(second), generalized=True):
        if factor.degree() == 1:
            rows = matrix(space, first.nrows())
            gram = rows * rows.transpose()
            blocks = (gram.solve(rows * first.solve(a) * rows.transpose()) for a in values)
            yield tuple(sum((b[i, i] for i in range(len(space))), fmpq(0)) for b in blocks)


def random_vector(dimension: int, random: Random, reach: int = 1000) -> Vector:
    return tuple(fmpq(random.choice((-1, 1)) * random.randint(1, reach)) for _ in range(dimension))


def eigenpoints(slices: Sequence[fmpq_mat], random: Random) -> Iterator[list[Orbit]]:
    """Guesses at the points, each surer and slower than the last; none if there are no points."""
    integral, size = _integral(slices), slices[0].nrows()
    first, second, third = (_combination(integral, 2**20, random) for _ in range(3))
    start = fmpz_mat(size, 1, [random.randrange(1, 2**20) for _ in range(size)])

    def solved(convert: Callable[[fmpz_mat], Any]) -> list[list[Any]]:
        a, b, v, *values = map(convert, (first, second, start, *integral))
        return as_polynomials(a, b, v, values, lambda *shape: convert(fmpz_mat(*shape)))

    try:
        if not _commute(*(nmod_mat(entries, PRIME) for entries in (first, second, third))):
            return
        residues = solved(lambda entries: nmod_mat(entries, PRIME))
        if not fmpz_mod_poly_ctx(PRIME)(list(map(int, residues[0]))).is_squarefree():
            return
        yield from _reconstructed(residues, PRIME)
        if size > _SMALL_SIZE:
            large = fmpz_mod_ctx(_LARGE_PRIME)
            residues = solved(lambda entries: fmpz_mod_mat(entries, large))
            yield from _reconstructed(residues, _LARGE_PRIME)
    except ZeroDivisionError:
        return
    report(f"recovering {size} algebraic points")
    characteristic, *coordinates = map(fmpq_poly, solved(fmpq_mat))
    yield Orbit.split(characteristic, coordinates)


def as_a_curve(slices: Sequence[fmpq_mat], random: Random) -> list[fmpq_poly] | None:
    """A polynomial, which may have multiple roots, and then the coordinates modulo it."""
    integral, size = _integral(slices), slices[0].nrows()
    # Small combinations keep the numbers short, but may fail to tell the points apart.
    for reach in (2, 2, 3, 3, 5, 10, 100):
        first, second = (fmpq_mat(_combination(integral, reach, random)) for _ in range(2))
        start = fmpq_mat(size, 1, [random.randint(-99, 99) for _ in range(size)])
        with suppress(ZeroDivisionError):
            found = as_polynomials(first, second, start, map(fmpq_mat, integral), fmpq_mat)
            return list(map(fmpq_poly, found))
    return None


def _commute(a: nmod_mat, b: nmod_mat, c: nmod_mat) -> bool:
    """Whether A⁻¹B and A⁻¹C do."""
    return bool(b * a.solve(c) == c * a.solve(b))


def _integral(slices: Sequence[fmpq_mat]) -> list[fmpz_mat]:
    scale = content(fmpq(1, entries.numer_denom()[1]) for entries in slices)
    return [(entries / scale).numer_denom()[0] for entries in slices]


def _combination(slices: list[fmpz_mat], reach: int, random: Random) -> fmpz_mat:
    return sum((a * random.randrange(reach) for a in slices), slices[0] * 0)


def as_polynomials(
    first: Any, second: Any, start: Any, slices: Iterable[Any], zeros: Callable[[int, int], Any]
) -> list[list[Any]]:
    """The coefficients of the characteristic polynomial, then of each coordinate, in any field."""
    size, step = first.nrows(), first.solve(second)
    krylov = [start]
    for _ in range(size):
        krylov.append(step * krylov[-1])

    def side_by_side(columns: list[Any]) -> Any:
        block = zeros(size, len(columns))
        for j, column in enumerate(columns):
            for i, entry in enumerate(column.entries()):
                block[i, j] = entry
        return block

    images = side_by_side([first * krylov.pop() * -1, *(a * start for a in slices)])
    lower, *coordinates = (first * side_by_side(krylov)).solve(images).transpose().tolist()
    return [[*lower, 1], *coordinates]


def _reconstructed(residues: list[list[Any]], prime: int) -> Iterator[list[Orbit]]:
    polynomials = fmpz_mod_poly_ctx(prime)
    characteristic, *coordinates = (polynomials(list(map(int, row))) for row in residues)
    roots = [root for root, _ in characteristic.roots()]
    if len(roots) < characteristic.degree():
        return
    points = []
    for root in roots:
        values = [coordinate(root) for coordinate in coordinates]
        lead = next(value for value in values if value != 0)
        point = [_small_fraction(int(value / lead), prime) for value in values]
        if any(entry is None for entry in point):
            return
        points.append(Orbit.rational(entry for entry in point if entry is not None))
    yield points


def _small_fraction(residue: int, prime: int) -> fmpq | None:
    """Wang's rational reconstruction, with a margin that makes a chance success rare."""
    bound = int(fmpz(prime >> _SAFETY_BITS).isqrt())
    previous, numerator, earlier, denominator = prime, residue, 0, 1
    while numerator > bound:
        quotient = previous // numerator
        previous, numerator = numerator, previous - quotient * numerator
        earlier, denominator = denominator, earlier - quotient * denominator
    return fmpq(numerator, denominator) if abs(denominator) <= bound else None
