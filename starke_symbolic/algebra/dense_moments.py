"""The moments Σ wᵢxᵢ^β of many dense points, as integer matrix products.

With β = δ + ε, the moment is entry (δ, ε) of Aᵀ·diag(w)·B, where the rows of A and B hold the
points' monomials of about half the degree. Over one denominator, FLINT multiplies such matrices
far quicker than it adds up one power after another.
"""

from collections.abc import Sequence

from flint import fmpq, fmpq_mat, fmpz, fmpz_mat

from starke_symbolic import limits
from starke_symbolic.algebra.matrices import Vector, matrix
from starke_symbolic.algebra.monomials import Exponent, count_monomials, monomials, product

Powers = Sequence[tuple[fmpq, Vector]]

_BLOCK_ENTRIES = 100_000
_LONGEST_UNIT_BITS = 2000
_LEAST_POINTS = 32
_HIGHEST_DEGREE = 4
"""Above this, most entries of the product repeat one another."""
_LEAST_DENSITY = 1 / 20


def suits_products(dimension: int, degree: int, powers: Powers) -> bool:
    if len(powers) < _LEAST_POINTS or not 0 < degree <= _HIGHEST_DEGREE or not dimension:
        return False
    sample = powers[:: len(powers) // _LEAST_POINTS]
    used = sum(count_monomials(sum(map(bool, point)), degree) for _, point in sample)
    whole = count_monomials(dimension, degree)
    fits = whole <= limits.MONOMIALS.most and whole * dimension <= limits.EXPONENTS.most
    return fits and used >= _LEAST_DENSITY * len(sample) * whole and _has_short_unit(powers)


def _has_short_unit(powers: Powers) -> bool:
    """Decimals do. Fractions of many denominators would each become as long as all together."""
    unit = fmpz(1)
    for denominator in {x.q for weight, point in powers for x in (weight, *point)}:
        unit = unit.lcm(denominator)
        if unit.bit_length() > _LONGEST_UNIT_BITS:
            return False
    return True


def dense_moments(dimension: int, degree: int, powers: Powers) -> dict[Exponent, fmpq]:
    """The nonzero moments, in descending lexicographic order."""
    low, high = degree // 2, degree - degree // 2
    rows, columns = monomials(dimension, low), monomials(dimension, high)
    sums = fmpq_mat(len(rows), len(columns))
    step = max(1, _BLOCK_ENTRIES // len(columns))
    for start in range(0, len(powers), step):
        block = powers[start : start + step]
        points, unit = matrix([point for _, point in block], dimension).numer_denom()
        weights, weight_unit = matrix([[weight for weight, _ in block]], len(block)).numer_denom()
        coordinates = points.tolist()
        bits = degree * max(max(map(fmpz.bit_length, [unit, *x])) for x in coordinates)
        limits.EXPANDED_DIGITS.enforce(len(rows) * len(columns) * bits // 3)
        left = [_monomials(x, low, w) for x, w in zip(coordinates, weights.entries(), strict=True)]
        right = (
            points if high == 1 else fmpz_mat([_monomials(x, high, fmpz(1)) for x in coordinates])
        )
        sums += fmpq_mat(fmpz_mat(left).transpose() * right) / (weight_unit * unit**degree)
    # Each monomial once: the row takes its first variables, and the column the rest.
    lasts = [max((i for i, power in enumerate(e) if power), default=0) for e in rows]
    firsts = [next(i for i, power in enumerate(e) if power) for e in columns]
    return {
        product(row, column): moment
        for row, last, entries in zip(rows, lasts, sums.tolist(), strict=True)
        for column, first, moment in zip(columns, firsts, entries, strict=True)
        if last <= first and moment
    }


def _monomials(point: list[fmpz], degree: int, factor: fmpz) -> list[fmpz]:
    """The factor times each monomial of degree 0, 1 or 2, in descending lexicographic order."""
    if degree == 0:
        return [factor]
    scaled = [factor * x for x in point]
    return scaled if degree == 1 else [a * b for i, a in enumerate(scaled) for b in point[i:]]
