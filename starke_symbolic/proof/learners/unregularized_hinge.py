"""Hinge loss with no regularizer, in a space of dimension N with features Φ.

θ is the only minimizer exactly when 0 is interior to the subdifferential. That is so if N examples
of margin 1 have independent features, the others have margins below 1, and
Σ λⱼyⱼΦ(xⱼ) over the first plus Σ yⱼΦ(xⱼ) over the others is 0, with every λⱼ strictly in (0, 1).

Any teaching set has N examples of margin 1, or the loss is linear along a line through θ. Write
θ = s·r, where r has degree 2h and never changes sign, say r ≥ 0. If q has degree h and vanishes at
every example of margin at most 0, then adding s·q² to θ lowers no margin. So, if the space holds
every s·q², those examples are at least as many as the monomials of degree h. With r = 1 it does,
so TD ≥ N + 1.
"""

from starke_symbolic.algebra.matrices import matrix
from starke_symbolic.algebra.monomials import count_monomials
from starke_symbolic.algebra.numbers import sign
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.targets import Polynomial
from starke_symbolic.proof.findings import LabelledPoint
from starke_symbolic.proof.learners.evidence import Corner, ProvedSet
from starke_symbolic.proof.learners.one_sign import one_signed_degree
from starke_symbolic.proof.learners.optimality import with_allowed_label
from starke_symbolic.proof.learners.space import Space
from starke_symbolic.proof.reasons import Bound, Step, require


def check_corner(target: Polynomial, learner: Learner, evidence: Corner) -> ProvedSet:
    space, on_margin, misclassified = (
        Space.of(target, learner),
        evidence.on_margin,
        evidence.misclassified,
    )
    copies = {e.copies for e in on_margin} | {e.copies for e in misclassified}
    require(copies <= {1}, "an example is repeated")
    require(
        not any(sign(e.y * space.value(e.x) - 1) for e in on_margin), "an example is off the margin"
    )
    require(
        all(sign(1 - e.y * space.value(e.x)) > 0 for e in misclassified),
        "a misclassified example has no loss",
    )
    require(
        len(on_margin) == space.dimension and space.is_spanned_by(e.x for e in on_margin),
        "the examples on the margin are not a basis",
    )
    gradient = space.feature_matrix(e.x for e in misclassified) * matrix(
        [[e.y] for e in misclassified], 1
    )
    shares = space.feature_matrix(e.x for e in on_margin).solve(-gradient).entries()
    multipliers = (share / e.y for share, e in zip(shares, on_margin, strict=True))
    require(
        all(sign(each) > 0 > sign(each - 1) for each in multipliers),
        "the examples on the margin do not balance the others with multipliers strictly in (0, 1)",
    )
    step = Step.of("corner", multipliers=tuple(shares))
    weighted = [(e.x, e.y, u) for e, u in zip(on_margin, shares, strict=True)]
    weighted += [(e.x, e.y, e.y) for e in misclassified]
    points = (LabelledPoint(x, y, dual=(space.value(x), u)) for x, y, u in weighted)
    examples = tuple(with_allowed_label(point, learner) for point in points)
    bound = least_examples(space)
    return ProvedSet(examples, (step,), bound, bound)


def least_examples(space: Space) -> Bound:
    holds_products = space.is_affine or not space.is_homogenized
    half = one_signed_degree(space.form) // 2 if holds_products else 0
    count = count_monomials(space.form.dimension, half)
    return Bound.by(
        space.dimension + count,
        "margin_and_misclassified",
        dimension=space.dimension,
        is_affine=space.is_affine,
        half=half,
        count=count,
    )
