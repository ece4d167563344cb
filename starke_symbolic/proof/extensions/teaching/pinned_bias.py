"""A leaf by classes, for a classifier with labels ±1 and a radius: the bias must be pinned.

Let θ exceed v throughout the radius. A dual weight never rises with the value, so an example with
the label y has u ≤ K_y, the greatest dual weight of y at v. One that pins its value from below has
u < K_y, and a unique free bias needs such an example. So 0 = Σ u < n₊·K₊ + n₋·K₋. The same holds
from above, with every sign changed.
"""

from typing import cast

from flint import fmpq
from msgspec import UNSET

from starke_symbolic.algebra.matrices import content
from starke_symbolic.algebra.numbers import ONE, sign
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.loss_families import PiecewiseLoss
from starke_symbolic.proof.kernel.reasons import Fewest, require
from starke_symbolic.proof.kernel.teaching.classes import SIDES, LabelClasses, reach_of_values
from starke_symbolic.proof.kernel.teaching.pairing import Cells, CountRanges, Paired, fewest
from starke_symbolic.proof.kernel.teaching.parts import PinnedBias


def check_pinned_bias(cells: Cells, counts: CountRanges, leaf: PinnedBias) -> Fewest:
    learner, loss, side = cells.condition.learner, cells.condition.learner.loss, leaf.side
    require(
        isinstance(cells, LabelClasses) and applies_to(learner) and side in SIDES,
        "a pinned bias needs classes, a radius, labels ±1 and a piecewise classifier with a bias",
    )
    middle, squared = reach_of_values(cells.condition)
    gap = (middle - leaf.value) * side
    require(
        sign(gap) > 0 and sign(gap * gap - squared) > 0,
        "the stated value is not beyond all those of the target",
    )
    weights = (loss.dual_weights(leaf.value * side, fmpq(label * side))[1] for label in SIDES)
    gains = cast(list[fmpq], list(weights))
    # The sum is a whole multiple of this, so it is at least this if it is positive.
    bound = fewest(counts, Paired(content(gains) or ONE, gains))
    return Fewest.by(bound, "pinned_bias", leaf=leaf, gains=gains)


def applies_to(learner: Learner) -> bool:
    is_classifier = isinstance(learner.loss, PiecewiseLoss) and learner.loss.is_classifier
    is_limited = learner.labels == "sign" and learner.radius is not UNSET
    return is_classifier and is_limited and learner.bias and not learner.seeks_direction
