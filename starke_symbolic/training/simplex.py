"""Exact linear programs, all of one shape: minimize Σ max(0, bᵢ − ⟨aᵢ, u⟩) over every u.

The dual maximizes Σ λᵢbᵢ subject to Σ λᵢaᵢ = 0 and 0 ≤ λᵢ ≤ 1. The simplex method starts it at
λ = 0, and when it stalls, Bland's rule, the least index first, keeps it from cycling.
"""

from dataclasses import dataclass

from starke_symbolic.algebra.numbers import ONE, ZERO, Number, dot, enclose, is_plain_zero, sign
from starke_symbolic.algebra.real_matrices import (
    RealRows,
    RealVector,
    combination,
    echelon,
    moved,
    scaled,
    solve,
    transposed,
)
from starke_symbolic.effort import report


@dataclass(frozen=True)
class Optimum:
    point: RealVector
    multipliers: RealVector
    value: Number


def least_shortfall(rows: RealRows, bounds: RealVector, width: int) -> Optimum:
    start = echelon(transposed(rows, width), len(rows))
    table, basis = [list(row) for row in start.rows], list(start.pivots)
    gains = moved(bounds, -ONE, combination([bounds[i] for i in basis], table, len(rows)))
    multipliers: list[Number] = [ZERO] * len(rows)
    stalled = 0
    while (entering := _entering(gains, multipliers, basis, stalled > len(rows))) is not None:
        report("solving a linear program exactly")
        side = sign(gains[entering])
        rates = [-row[entering] * side for row in table]
        step: Number = ONE
        leaving, stop = entering, ONE if side > 0 else ZERO
        for i, rate in zip(basis, rates, strict=True):
            heading = sign(rate)
            if heading:
                end = ONE if heading > 0 else ZERO
                room = (end - multipliers[i]) / rate
                if (sign(room - step), i) < (0, leaving):
                    step, leaving, stop = room, i, end
        for i, rate in (*zip(basis, rates, strict=True), (entering, ONE * side)):
            multipliers[i] += rate * step
        multipliers[leaving] = stop
        stalled = 0 if sign(step) else stalled + 1
        if leaving != entering:
            place = basis.index(leaving)
            *table, gains = _pivoted([*table, gains], place, entering)
            basis[place] = entering
    point = solve([rows[i] for i in basis], [bounds[i] for i in basis], width)
    return Optimum(point, multipliers, dot(multipliers, bounds))


def _entering(
    gains: RealVector, multipliers: RealVector, basis: list[int], least: bool
) -> int | None:
    """The least index that improves the dual, or else one that seems to improve it most."""
    basic = set(basis)
    improving = (
        j
        for j, (gain, multiplier) in enumerate(zip(gains, multipliers, strict=True))
        if j not in basic and sign(gain) == (1 if is_plain_zero(multiplier) else -1)
    )
    if least:
        return next(improving, None)
    return max(improving, key=lambda j: enclose(gains[j]).real.mid().abs_upper(), default=None)


def _pivoted(table: RealRows, place: int, column: int) -> list[list[Number]]:
    pivot = scaled(table[place], 1 / table[place][column])
    pivot[column] = ONE
    rows = [moved(row, -row[column], pivot) for row in table]
    for row in rows:
        row[column] = ZERO
    rows[place] = pivot
    return rows


def rising_direction(rows: RealRows, width: int) -> RealVector | None:
    """A d with every ⟨row, d⟩ ≥ 0 and at least one of them positive, if there is one."""
    whole = combination([ONE] * len(rows), rows, width)
    optimum = least_shortfall([*rows, whole], [*[ZERO] * len(rows), ONE], width)
    return None if sign(optimum.value) else optimum.point


def cone_direction(level: RealRows, rising: RealRows, width: int) -> RealVector | None:
    """A nonzero d orthogonal to the `level` rows, with ⟨row, d⟩ ≥ 0 for the `rising` ones."""
    both_ways = echelon([*level, *rising], width).kernel(width)
    if both_ways:
        return both_ways[0]
    basis = echelon(level, width).kernel(width)
    found = rising_direction([[dot(row, v) for v in basis] for row in rising], len(basis))
    return None if found is None else combination(found, basis, width)
