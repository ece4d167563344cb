"""The values of a parameter at which roots of a polynomial meet."""

from collections.abc import Sequence
from itertools import count, islice

from flint import fmpq, fmpq_mpoly, fmpq_poly

from starke_symbolic.effort import report

_FEW_TERMS = 50
"""With more, interpolating a discriminant is many times quicker than FLINT's subresultants."""


def univariate(polynomial: fmpq_mpoly) -> fmpq_poly:
    """For a polynomial in only one of its ring's variables."""
    found = fmpq_poly([])
    for exponent, coefficient in polynomial.terms():
        found[int(sum(exponent))] = coefficient
    return found


def in_variable(polynomial: fmpq_poly, variable: fmpq_mpoly) -> fmpq_mpoly:
    return sum((variable**k * c for k, c in enumerate(polynomial.coeffs())), variable * 0)


def coefficients_in(curve: fmpq_mpoly, variable: int) -> list[fmpq_poly]:
    """In ascending order, as polynomials in the one other variable that occurs."""
    parts = [fmpq_poly([]) for _ in range(curve.degrees()[variable] + 1)]
    for exponent, coefficient in curve.terms():
        parts[exponent[variable]][int(sum(exponent) - exponent[variable])] = coefficient
    return parts


def without_repeats(curve: fmpq_mpoly, variable: int) -> fmpq_mpoly:
    """The product of the distinct factors that hold the variable."""
    return curve / curve.gcd(curve.derivative(variable))


def discriminant_bits(curve: fmpq_mpoly, variable: int) -> int:
    """About how long the discriminant is."""
    parts, power = coefficients_in(curve, variable), 2 * int(curve.degrees()[variable])
    height = max(c.height_bits() for c in curve.coeffs())
    return power**2 * max(part.degree() for part in parts) * height


def discriminant(curve: fmpq_mpoly, variable: int) -> fmpq_poly:
    """As a polynomial in the one other variable that occurs. It is 1 if there is no second root."""
    parts = coefficients_in(curve, variable)
    if len(parts) < 3:
        return fmpq_poly([1])
    if len(curve) <= _FEW_TERMS:
        return univariate(curve.discriminant(variable))
    degree = (2 * len(parts) - 4) * max(part.degree() for part in parts)
    nodes = list(islice(filter(parts[-1], count(-degree // 2)), degree + 1))
    values = []
    for node in nodes:
        report("finding where roots meet")
        values.append(fmpq_poly([part(node) for part in parts]).discriminant())
    slope = _partial_fractions(nodes, [fmpq(0)] * len(nodes))[1].derivative()
    return _partial_fractions(nodes, [y / slope(x) for x, y in zip(nodes, values, strict=True)])[0]


def _partial_fractions(poles: Sequence[int], residues: Sequence[fmpq]) -> tuple[fmpq_poly, ...]:
    """The numerator and denominator of Σ residue/(t − pole), by halves."""
    if len(poles) == 1:
        return fmpq_poly([residues[0]]), fmpq_poly([-poles[0], 1])
    half = len(poles) // 2
    a, b = _partial_fractions(poles[:half], residues[:half])
    c, d = _partial_fractions(poles[half:], residues[half:])
    return a * d + c * b, b * d
