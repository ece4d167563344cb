"""Perceptron loss max(0, −y·f), in a space of dimension N with features Φ.

The minimizers are the cone where every yⱼf(xⱼ) ≥ 0. A set teaches θ's direction if that cone is the
ray through θ. This takes an example with yθ(x) > 0, and zeros of θ whose yⱼΦ(xⱼ) positively span
the N − 1 dimensions orthogonal to θ. So TD ≥ N + 1 if N > 1. If the form is binary, its zeros have
at most N − 1 directions, with independent features, so each is needed twice and TD ≥ 2N − 1.
A set that teaches a form with a free bias teaches it without one, so the bound for that holds too.

No set teaches if some other function vanishes at every real zero of θ. That is so if θ's degree is
below the kernel's, or if it has a factor that never changes sign, and so has no slope where it is
0.
"""

from math import inf

from starke_symbolic.errors import InputError
from starke_symbolic.learners.losses import PerceptronLoss
from starke_symbolic.proof.extensions.teaching.one_sign import one_signed_degree
from starke_symbolic.proof.kernel.reasons import Fewest, require
from starke_symbolic.proof.kernel.teaching.condition import Condition
from starke_symbolic.proof.kernel.teaching.parts import FewZeros, Zeros
from starke_symbolic.proof.kernel.teaching.space import Space


def _space(condition: Condition) -> Space:
    require(isinstance(condition.learner.loss, PerceptronLoss), "zeros bound only perceptron loss")
    space = Space.of(condition.polynomial, condition.learner)
    if not space.target.terms:
        raise InputError("perceptron loss teaches a direction, and the target 0 has none")
    return space


def check_few_zeros(condition: Condition, argument: FewZeros) -> Fewest:
    space, degree = _space(condition), 0
    if space.is_forms_and_bias and space.target.constant:
        # Along a ray the form takes every value of its sign, so one sign means no zero at all.
        require(
            not space.target.degree
            or one_signed_degree(space.form, argument.cell_degree) == space.degree,
            "the target is not proved to have no zero",
        )
        return Fewest.by(inf, "no_zeros", cell_degree=argument.cell_degree)
    if space.target.degree == space.degree:
        if space.form.dimension > 1:
            degree = one_signed_degree(space.form, argument.cell_degree)
        require(degree > 0, "no factor of the target is proved to keep its sign")
    return Fewest.by(
        inf,
        "too_few_zeros",
        degree=degree,
        is_affine=space.is_affine,
        cell_degree=argument.cell_degree,
    )


def check_zeros(condition: Condition, _argument: Zeros) -> Fewest:
    space = _space(condition)
    size = space.dimension
    if size == 1:
        return Fewest.by(1, "no_example")
    if space.form.dimension == 2 and size > 2:
        if space.is_forms_and_bias:
            return Fewest.by(2 * space.degree + 1, "binary_zeros_and_bias", degree=space.degree)
        return Fewest.by(2 * size - 1, "binary_zeros", size=size)
    return Fewest.by(size + 1, "inequalities", size=size)
