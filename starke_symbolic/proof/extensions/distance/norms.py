"""‖Σ αᵢk(xᵢ, ·)‖² = Σᵢ αᵢ·Σⱼ αⱼk(xᵢ, xⱼ): exactly under a polynomial kernel, else in a ball."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, cast

from flint import arb, ctx, fmpq

from starke_symbolic.algebra.matrices import dot
from starke_symbolic.algebra.monomials import Exponent, count_monomials
from starke_symbolic.algebra.numbers import ZERO, enclosures, total
from starke_symbolic.algebra.roots import ends, exact_value
from starke_symbolic.effort import report
from starke_symbolic.learners.kernels import PolynomialKernel, RadialKernel
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.own_values import polynomial_values, values_of_the_others
from starke_symbolic.learners.targets import Expansion, Polynomial, Target, polynomial_of
from starke_symbolic.proof.extensions.distance.doubles import squared_norms_in_doubles
from starke_symbolic.proof.kernel.reasons import require

TIGHT = fmpq(1, 10**5)
"""An enclosure whose ends differ by this share is not narrowed further."""
_MOST_TERMS_IN_ARB = 1000

Ends = tuple[fmpq, fmpq]


class Squares(NamedTuple):
    """Two numbers round each, summed over the outputs."""

    distance: Ends
    """‖θ̂ − θ*‖²"""
    norm: Ends
    """‖f*‖², where θ* = f* + b."""


def bias_of(function: Target, learner: Learner) -> fmpq:
    return function.bias if isinstance(function, Expansion) else function.constant * learner.bias


def measure(learner: Learner, taught: Sequence[Target], target: Sequence[Target]) -> Squares:
    """Each list has a function an output: one polynomial, or expansions at the same points."""
    kernel, pairs = learner.kernel, list(zip(taught, target, strict=True))
    variables = target[0].variables
    require(taught[0].variables == variables, "the two hypotheses differ in their variables")
    require(
        isinstance(target[0], Polynomial)
        or all(bias_of(own, learner) == bias_of(wanted, learner) for own, wanted in pairs),
        "the two hypotheses differ in their bias",
    )
    if isinstance(taught[0], Polynomial) or isinstance(target[0], Polynomial):
        require(isinstance(kernel, PolynomialKernel), "a polynomial needs a polynomial kernel")
        return _by_monomials(learner, pairs)
    points = target[0].points + taught[0].points
    if not points:
        return Squares((ZERO, ZERO), (ZERO, ZERO))
    gaps, wholes = [], []
    for own, wanted in cast(list[tuple[Expansion, Expansion]], pairs):
        padding = (ZERO,) * len(own.weights)
        weights = padding * 2 if own == wanted else (*wanted.weights, *(-w for w in own.weights))
        gaps.append(Expansion(variables, points, weights))
        wholes.append(Expansion(variables, points, wanted.weights + padding))
    count = len(pairs)
    if not isinstance(kernel, PolynomialKernel):
        with ctx.workprec(128):
            balls = squared_norms_in_doubles(kernel, gaps + wholes)
            sums = [sum(half, arb(0)) for half in (balls[:count], balls[count:])] if balls else []
        return Squares(_tight(kernel, gaps, *sums[:1]), _tight(kernel, wholes, *sums[1:]))
    report("measuring the distance exactly")
    if len(points) >= count_monomials(len(variables) + kernel.is_affine, kernel.degree):
        return _by_monomials(learner, pairs)
    values = polynomial_values(kernel, gaps + wholes)
    norms = list(map(dot, (f.weights for f in gaps + wholes), values))
    distance, norm = sum(norms[:count], ZERO), sum(norms[count:], ZERO)
    return Squares((distance, distance), (norm, norm))


def _by_monomials(learner: Learner, pairs: Sequence[tuple[Target, Target]]) -> Squares:
    kernel, distance, norm = learner.polynomial_kernel, ZERO, ZERO

    def squared(function: Polynomial, less: Iterable[tuple[Exponent, fmpq]]) -> fmpq:
        terms = dict(function.terms)
        for exponent, coefficient in less:
            terms[exponent] = terms.get(exponent, ZERO) - coefficient
        return kernel.squared_norm(kernel.form(polynomial_of(function.variables, terms.items())))

    for pair in pairs:
        own, wanted = (kernel.expand(f) if isinstance(f, Expansion) else f for f in pair)
        distance += squared(wanted, own.terms)
        norm += squared(wanted, [((0,) * len(wanted.variables), bias_of(pair[1], learner))])
    return Squares((distance, distance), (norm, norm))


def _tight(kernel: RadialKernel, functions: Sequence[Expansion], ball: arb | None = None) -> Ends:
    """Their summed squared norms, from the ball in doubles if that is narrow enough."""
    if ball is not None:
        low, high = ends(ball)
        if high - low <= TIGHT * high or len(functions[0].points) > _MOST_TERMS_IN_ARB:
            return max(low, ZERO), high
    report("enclosing the distance at a higher precision")
    pairs = [
        pair
        for merged in map(Expansion.merged, functions)
        for pair in zip(merged.weights, values_of_the_others(kernel, merged), strict=True)
    ]
    # Every enclosure is proved, so a wide one weakens the claim and never falsifies it.
    for enclosure in enclosures(total((rest + weight) * weight for weight, rest in pairs)):
        # Rounded outward: beside far points, the radius can be too small to write as a fraction.
        low, high = map(exact_value, (enclosure.real.lower(), enclosure.real.upper()))
        if high - low <= TIGHT * high:
            break
    return max(low, fmpq(0)), high
