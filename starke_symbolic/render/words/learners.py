"""What the steps about a regularized learner display."""

from typing import Any

from starke_symbolic.algebra.numbers import ONE, ZERO
from starke_symbolic.learners.loss_families import Loss, SmoothLoss
from starke_symbolic.render.words import Objects


def is_smooth(loss: Loss) -> bool:
    return isinstance(loss, SmoothLoss)


def term_counts(at: Objects) -> list[int]:
    """The lengths of the decompositions that the examples are made from."""
    steps = at.page.findings.upper_steps
    return [step.objects["count"] for step in steps if "decomposition" in step.objects]


def has_implicit_labels(at: Objects) -> bool:
    return is_smooth(at.learner.loss) and any(each.alpha is not None for each in at.examples)


def pins(at: Objects) -> list[int | None]:
    """The number of the first example that pins its value from above, and then from below."""
    numbered = list(enumerate(at.examples, 1))
    return [next((i for i, each in numbered if side in each.pins), None) for side in (1, -1)]


def scale_ratio(at: Objects) -> Any:
    return at.scale / at.certificate.scale


def greatest_share(at: Objects) -> Any:
    return at.learner.loss.capacity(ZERO)


def ends(at: Objects) -> list[Any]:
    return [at.learner.loss.dual_weights(at.bias, label) for label in (ONE, -ONE)]
