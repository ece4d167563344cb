"""Perceptron loss max(0, −y·f), in a space of dimension N with features Φ.

The minimizers are the cone where every yⱼf(xⱼ) ≥ 0. A set teaches θ's direction if that cone is the
ray through θ. This takes an example with yθ(x) > 0, and zeros of θ whose yⱼΦ(xⱼ) positively span
the N − 1 dimensions orthogonal to θ. So TD ≥ N + 1 if N > 1. If the form is binary, its zeros have
at most N − 1 directions, with independent features, so each is needed twice and TD ≥ 2N − 1.
A set that teaches a form with a free bias teaches it without one, so the bound for that holds too.

Let N − 1 zeros and the one other point have independent features. If the sum of yΦ(x) over some
more zeros is a combination of those with a negative weight on each of the N − 1, then every
minimizer vanishes on the N − 1, and is a multiple of θ.
"""

from collections.abc import Sequence

from flint import arb, arb_mat, ctx, fmpq, fmpq_poly

from starke_symbolic import limits
from starke_symbolic.algebra.fields import FieldPolynomial
from starke_symbolic.algebra.number_fields import roots_of
from starke_symbolic.algebra.numbers import Number, algebraic, enclose, sign
from starke_symbolic.algebra.roots import Root
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.targets import Polynomial
from starke_symbolic.proof.findings import LabelledPoint
from starke_symbolic.proof.learners.evidence import ProvedSet, Ray, Zero
from starke_symbolic.proof.learners.space import Space
from starke_symbolic.proof.reasons import Bound, Step, require

PRECISIONS = (128, 512, 2048, 8192)


def check_ray(target: Polynomial, learner: Learner, evidence: Ray) -> ProvedSet:
    space, inside = Space.of(target, learner), evidence.inside
    require(
        abs(inside.y) == inside.copies == 1 and sign(inside.y * space.value(inside.x)) > 0,
        "the inside point is not labelled, once, with the sign of the target",
    )
    require(len(evidence.basis) == space.dimension - 1, "the basis has the wrong number of zeros")
    basis, opposing = (
        [LabelledPoint(zero_point(space, zero), fmpq(zero.y)) for zero in zeros]
        for zeros in (evidence.basis, evidence.opposing)
    )
    last = LabelledPoint(inside.x, inside.y)
    require(
        any(_is_opposed(space, [*basis, last], opposing, bits) for bits in PRECISIONS),
        "the zeros are not proved to span positively the space orthogonal to the target",
    )
    step = Step.of("ray")
    bound = least_examples(space)
    return ProvedSet((*basis, *opposing, last), (step,), bound, bound)


def zero_point(space: Space, zero: Zero) -> tuple[Number, ...]:
    if not zero.polynomial:
        require(space.value(zero.x) == 0, "a point is not a zero of the target")
        return zero.x
    polynomial = fmpq_poly(list(zero.polynomial))
    limits.FIELD_DEGREE.enforce(polynomial.degree())
    require(
        0 <= zero.root < polynomial.degree() and [n for _, n in polynomial.factor()[1]] == [1],
        "a zero does not name a root of an irreducible polynomial",
    )
    require(len(zero.direction) == len(zero.x), "a zero's direction does not fit its point")
    root, own = Root(tuple(polynomial.coeffs()), zero.root), FieldPolynomial(polynomial.coeffs())
    rest = space.along(zero.x, zero.direction) % own
    require(not rest or root in roots_of(own.gcd(rest)), "a point is not a zero of the target")
    require(root.is_real, "a zero is not real")
    pairs = zip(zero.x, zero.direction, strict=True)
    return tuple(algebraic(root, fmpq_poly(list(pair))) for pair in pairs)


def ball_features(space: Space, points: Sequence[Sequence[Number]]) -> arb_mat:
    """One row a point, at the working precision."""
    limits.MATRIX_ENTRIES.enforce(len(points) * space.dimension)
    rows = (space.features([enclose(x).real for x in point]) for point in points)
    return arb_mat(len(points), space.dimension, [arb(entry) for row in rows for entry in row])


def least_examples(space: Space) -> Bound:
    size = space.dimension
    if size == 1:
        return Bound.by(1, "no_example")
    if space.form.dimension == 2 and size > 2:
        if space.is_forms_and_bias:
            return Bound.by(2 * space.degree + 1, "binary_zeros_and_bias", degree=space.degree)
        return Bound.by(2 * size - 1, "binary_zeros", size=size)
    return Bound.by(size + 1, "inequalities", size=size)


def _is_opposed(
    space: Space, basis: list[LabelledPoint], opposing: list[LabelledPoint], bits: int
) -> bool:
    with ctx.workprec(bits):
        labels = arb_mat(1, len(opposing), [enclose(example.y).real for example in opposing])
        loss_gradient = labels * ball_features(space, [example.x for example in opposing])
        features = ball_features(space, [example.x for example in basis])
        try:
            weights = features.transpose().solve(loss_gradient.transpose()).entries()
        except ZeroDivisionError:
            return False
        pairs = zip(weights[:-1], basis[:-1], strict=True)
        return all(weight * enclose(example.y).real < 0 for weight, example in pairs)
