"""‖Σ αᵢk(xᵢ, ·)‖² = Σᵢ αᵢ·Σⱼ αⱼk(xᵢ, xⱼ): exactly under a polynomial kernel, else in a ball."""

from collections.abc import Sequence

from flint import ctx, fmpq

from starke_symbolic.algebra.matrices import dot
from starke_symbolic.algebra.monomials import count_monomials
from starke_symbolic.algebra.numbers import enclosures, total
from starke_symbolic.algebra.roots import ends, exact_value
from starke_symbolic.effort import report
from starke_symbolic.learners.kernels import Kernel, PolynomialKernel, RadialKernel
from starke_symbolic.learners.own_values import polynomial_values, values_of_the_others
from starke_symbolic.learners.targets import Expansion, Polynomial, Target
from starke_symbolic.proof.extensions.distance.doubles import squared_norm_in_doubles
from starke_symbolic.proof.kernel.reasons import require

TIGHT = fmpq(1, 10**5)
"""An enclosure whose ends differ by this share is not narrowed further."""
_MOST_TERMS_IN_ARB = 1000


def squared_distance(kernel: Kernel, taught: Expansion, target: Target) -> tuple[fmpq, fmpq]:
    """Two numbers between which ‖taught − target‖² lies."""
    require(taught.variables == target.variables, "the two hypotheses differ in their variables")
    if isinstance(target, Polynomial):
        require(isinstance(kernel, PolynomialKernel), "a polynomial needs a polynomial kernel")
        assert isinstance(kernel, PolynomialKernel)
        terms = dict(kernel.expand(taught).terms)
        for exponent, coefficient in target.terms:
            terms[exponent] = terms.get(exponent, fmpq(0)) - coefficient
        gap = Polynomial(target.variables, tuple((e, c) for e, c in terms.items() if c))
        exact = kernel.squared_norm(kernel.form(gap))
        return exact, exact
    return summed_squared_distance(kernel, [taught], [target])


def summed_squared_distance(
    kernel: Kernel, taught: Sequence[Expansion], target: Sequence[Expansion]
) -> tuple[fmpq, fmpq]:
    """The same, summed over outputs. Those of each list have the same points."""
    differences = []
    for own, wanted in zip(taught, target, strict=True):
        require(own.bias == wanted.bias, "the two hypotheses differ in their bias")
        weights = (*wanted.weights, *(-weight for weight in own.weights))
        if own != wanted and any(weights):
            differences.append(Expansion(own.variables, wanted.points + own.points, weights))
    if not differences:
        return fmpq(0), fmpq(0)
    if isinstance(kernel, PolynomialKernel):
        exact = _polynomial_squared_norm(kernel, differences)
        return exact, exact
    return _radial_squared_norm(kernel, differences)


def _polynomial_squared_norm(kernel: PolynomialKernel, functions: Sequence[Expansion]) -> fmpq:
    """By pairs of terms or by monomials, whichever are fewer. The functions have no bias."""
    report("measuring the distance exactly")
    monomials = count_monomials(len(functions[0].variables) + kernel.is_affine, kernel.degree)
    if len(functions[0].points) < monomials:
        norms = map(dot, (f.weights for f in functions), polynomial_values(kernel, functions))
        return sum(norms, fmpq(0))
    return sum((kernel.squared_norm(kernel.form(kernel.expand(f))) for f in functions), fmpq(0))


def _radial_squared_norm(kernel: RadialKernel, functions: Sequence[Expansion]) -> tuple[fmpq, fmpq]:
    with ctx.workprec(128):
        ball = squared_norm_in_doubles(kernel, functions)
    if ball is not None:
        low, high = ends(ball)
        if high - low <= TIGHT * high or len(functions[0].points) > _MOST_TERMS_IN_ARB:
            return max(low, fmpq(0)), high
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
