"""Hinge loss with no regularizer, in a space of dimension N with features Φ.

Any teaching set has N examples of margin 1, or the loss is linear along a line through θ. Write
θ = s·r, where r has degree 2h and never changes sign, say r ≥ 0. If q has degree h and vanishes at
every example of margin at most 0, then adding s·q² to θ lowers no margin. So, if the space holds
every s·q², those examples are at least as many as the monomials of degree h. With r = 1 it does,
so TD ≥ N + 1. At θ = 0 no example has margin 1, so no set teaches it.
"""

from math import inf

from starke_symbolic.algebra.monomials import count_monomials
from starke_symbolic.learners.losses import Hinge
from starke_symbolic.proof.extensions.teaching.one_sign import one_signed_degree
from starke_symbolic.proof.kernel.reasons import Fewest, require
from starke_symbolic.proof.kernel.teaching.condition import Condition
from starke_symbolic.proof.kernel.teaching.parts import Margins
from starke_symbolic.proof.kernel.teaching.space import Space


def check_margins(condition: Condition, argument: Margins) -> Fewest:
    learner = condition.learner
    require(
        learner.family == "unregularized" and isinstance(learner.loss, Hinge),
        "margins bound only hinge loss with no regularizer",
    )
    space = Space.of(condition.polynomial, learner)
    if not space.target.terms:
        return Fewest.by(inf, "hinge_at_zero")
    holds_products = space.is_affine or not space.is_homogenized
    half = one_signed_degree(space.form, argument.cell_degree) // 2 if holds_products else 0
    count = count_monomials(space.form.dimension, half)
    return Fewest.by(
        space.dimension + count,
        "margin_and_misclassified",
        dimension=space.dimension,
        is_affine=space.is_affine,
        half=half,
        count=count,
        cell_degree=argument.cell_degree,
    )
