"""Targets that no finite set teaches. Each reason is the whole proof, and is given in words."""

from starke_symbolic.model.learner import Learner
from starke_symbolic.model.targets import Polynomial, Target
from starke_symbolic.proof.learners.linear import Line
from starke_symbolic.proof.learners.radial import radial_expansion
from starke_symbolic.proof.reasons import Step


def obstacle(target: Target, learner: Learner) -> Step | None:
    """Why no set teaches the target, if that can be proved."""
    if learner.family == "radial":
        return _unbalanced(target, learner)
    if learner.family == "biased" and learner.loss != "square" and isinstance(target, Polynomial):
        return _constant(Line.of(target, learner), learner)
    return None


def _unbalanced(target: Target, learner: Learner) -> Step | None:
    weight = sum(radial_expansion(target, learner).weights)
    if not learner.bias or weight == 0:
        return None
    return Step(
        "A free bias makes the weights of the learner's output sum to 0. Kernel terms at distinct "
        "points are independent and vanish at infinity, so the target has no other weights than "
        f"its own, and they sum to {weight}."
    )


def _constant(line: Line, learner: Learner) -> Step | None:
    if not line.is_constant:
        return None
    signs = learner.labels == "sign"
    if learner.loss == "hinge" and (abs(line.bias) != 1 if signs else line.bias == 0):
        return Step(
            f"No {'label ±1' if signs else 'label'} puts an example on the margin of the constant "
            f"{line.bias}, so the loss is linear in the bias near it, and it is not the only "
            "minimizer."
        )
    if learner.loss == "logistic" and signs and line.bias:
        return Step(
            "With labels ±1, a constant b is the minimizer only if exp b is the ratio of the sizes "
            "of the classes, and exp b is irrational for every rational b but 0.",
            "the Hermite–Lindemann theorem",
        )
    return None
