"""Exact numbers, recognized from the digits of an isolated floating-point solution."""

from collections.abc import Sequence
from random import Random

import numpy as np
from flint import acb, acb_mat, acb_poly, ctx, fmpq, fmpq_poly, fmpz_mat
from scipy.linalg import lstsq

from starke_symbolic.algebra.contraction import BallPoints, MomentSystem
from starke_symbolic.algebra.ideals import combined
from starke_symbolic.algebra.matrices import matrix
from starke_symbolic.algebra.numbers import inverse_modulo
from starke_symbolic.algebra.orbits import Orbit
from starke_symbolic.algebra.roots import Root, exact_value, simplest_between
from starke_symbolic.effort import report
from starke_symbolic.rank.numerical.boxes import as_balls, polish
from starke_symbolic.rank.numerical.fix_coordinates import Pinned
from starke_symbolic.rank.to_witnesses import rescaled_orbit

_FIRST_BITS = 128
_LOST_BITS = 40
BITS = 600
"""The numbers must be right to so many bits, and the working precision must exceed it."""
_MOST_DEGREE = 8


def recover(pinned: Pinned, most_bits: int, random: Random) -> list[Orbit] | None:
    """The points in the original coordinates. Only solving for the weights proves them right."""
    balanced, fit = pinned.balanced, pinned.fit
    system = MomentSystem(
        balanced.form * (1 / balanced.unit), tuple(fmpq(int(s)) for s in fit.signs)
    )
    jacobian = pinned.jacobian()
    inverse = lstsq(jacobian, np.eye(len(jacobian)), lapack_driver="gelsy")[0]

    def residuals(points: BallPoints) -> list[acb]:
        slips = [combined(points[i], row) for i, row in pinned.pins]
        return [*system.residuals(points).entries(), *slips]

    points: BallPoints | None = as_balls(fit.points)
    bits = _FIRST_BITS
    while bits <= most_bits and points:
        report(f"recovering {len(fit)} points exactly, from {bits} bits")
        with ctx.workprec(bits + 2 * _LOST_BITS):
            points = polish(points, residuals, inverse, bits + _LOST_BITS)
            if points is not None:
                basis = acb_mat(matrix(balanced.basis, balanced.form.dimension))
                if orbits := _recognised((acb_mat(points) * basis).tolist(), bits, random):
                    return orbits
        bits *= 2
    return None


def _recognised(points: BallPoints, bits: int, random: Random) -> list[Orbit] | None:
    orbits, others = [], []
    for point in points:
        pivot = max(point, key=acb.abs_upper)
        if (rational := _rationals([x / pivot for x in point], bits)) is not None:
            orbits.append(Orbit.rational(rational))
        else:
            others.append(point)
    if not others:
        return orbits
    # With t = b(x)/a(x), the polynomial h = Π(t − tᵢ) and each Σ xᵢⱼ·h/(t − tᵢ) are rational.
    a, b = ([fmpq(random.randint(-99, 99)) for _ in points[0]] for _ in range(2))
    others = [[x / combined(point, a) for x in point] for point in others]
    roots = [combined(point, b) for point in others]
    cofactors = [acb_poly.from_roots(roots[:i] + roots[i + 1 :]) for i in range(len(roots))]
    wanted = [acb_poly.from_roots(roots)] + [
        sum((cofactor * x for cofactor, x in zip(cofactors, column, strict=True)), acb_poly([]))
        for column in zip(*others, strict=True)
    ]
    found = []
    for polynomial in wanted:
        if (coefficients := _rationals(polynomial.coeffs(), bits)) is None:
            return None
        found.append(fmpq_poly(coefficients))
    for orbit in Orbit.split(found[0], found[1:]):
        # The other orbits' share of h only scales these points, and makes their numbers long.
        own = orbit.polynomial
        orbits.append(rescaled_orbit(orbit, inverse_modulo(found[0] // own, own), 0))
    return orbits


def _rationals(values: Sequence[acb], bits: int) -> list[fmpq] | None:
    """The rationals that the values are close to, if they are much closer than chance allows."""
    if not all(value.is_finite() for value in values):
        return None
    largest = max([fmpq(1), *(exact_value(abs(value)) for value in values)])
    error, found = largest / 2**bits, []
    for value in values:
        middle = exact_value(value.real)
        guess = simplest_between(middle - error, middle + error)
        if abs(exact_value(value.imag)) > error or guess.q**2 * error * 2**_LOST_BITS > 1:
            return None
        found.append(guess)
    return found


def in_one_field(values: Sequence[acb]) -> tuple[Root, list[fmpq_poly]] | None:
    """A generator of low degree, and each value as a polynomial in it, by lattice reduction."""
    mixed = sum((value * k for k, value in enumerate(values, 1)), acb(0))
    for degree in range(1, _MOST_DEGREE + 1):
        for generator in (*values, mixed) if degree > 1 else (acb(0),):
            powers = [generator**k for k in range(degree)]
            if (top := _in_basis(generator**degree, powers)) is None:
                continue
            polynomial = fmpq_poly([0] * degree + [1]) - top
            if [count for _, count in polynomial.factor()[1]] != [1]:
                continue
            found = [_in_basis(value, powers) for value in values]
            if all(element is not None for element in found):
                roots = (Root(tuple(polynomial.coeffs()), k) for k in range(degree))
                root = min(roots, key=lambda root: abs(root.ball() - generator).mid())
                return root, [element for element in found if element is not None]
    return None


def _in_basis(value: acb, basis: list[acb]) -> fmpq_poly | None:
    """Rational coefficients that give the value, if they are far shorter than chance allows."""
    numbers, size = [value, *basis], len(basis) + 1
    rows = [
        [int(i == j) for j in range(size)]
        + [(exact_value(part) * 2**BITS).round() for part in (number.real, number.imag)]
        for i, number in enumerate(numbers)
    ]
    first, *others, _, _ = shortest = fmpz_mat(rows).lll().tolist()[0]
    if not first or max(entry.bit_length() for entry in shortest) * size > BITS // 2:
        return None
    return fmpq_poly([fmpq(-entry, first) for entry in others])
