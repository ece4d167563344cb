"""Targets that no finite set teaches. Each reason is the whole proof, and is given in words."""

from starke_symbolic.errors import InputError
from starke_symbolic.model.kernels import PolynomialKernel
from starke_symbolic.model.learner import Learner
from starke_symbolic.model.targets import Expansion, Polynomial, Target
from starke_symbolic.proof.learners.evidence import QIAN
from starke_symbolic.proof.learners.linear import Line
from starke_symbolic.proof.learners.one_sign import one_signed_degree
from starke_symbolic.proof.learners.radial import radial_expansion
from starke_symbolic.proof.learners.space import Space
from starke_symbolic.proof.reasons import Step

_INFINITE = Step(
    "The kernel's space has infinite dimension, so infinitely many independent hypotheses vanish "
    "on any finite set. With no regularizer, adding one to the target changes nothing in the "
    "objective.",
    f"{QIAN}, Table 1",
)
_ZERO = Step(
    "At the hypothesis 0 every margin is 0, so hinge loss is linear near it, and with no "
    "regularizer it is never the only minimizer."
)


def obstacle(target: Target, learner: Learner) -> Step | None:
    """Why no set teaches the target, if that can be proved."""
    if not isinstance(learner.kernel, PolynomialKernel):
        expansion = radial_expansion(target, learner)
        if learner.family == "unregularized":
            return _INFINITE if target.variables else None
        return _unbalanced(expansion) if learner.bias else None
    if learner.loss == "square" or not isinstance(target, Polynomial):
        return None
    if learner.family == "biased":
        return _constant(Line.of(target, learner), learner)
    if learner.family == "unregularized" and learner.loss != "logistic":
        space = Space.of(target, learner)
        if learner.loss == "perceptron":
            return _too_few_zeros(space)
        return None if target.terms else _ZERO
    return None


def _too_few_zeros(space: Space) -> Step | None:
    if not space.target.terms:
        raise InputError("perceptron loss teaches a direction, and the target 0 has none")
    if space.target.degree < space.degree:
        witness = "The target's degree is below the kernel's, so its product g with a variable"
    elif space.dimension > 1 and (degree := one_signed_degree(space.form)):
        witness = (
            f"The target{', homogenized,' * space.is_affine} is s·r, for a real factor r of degree "
            f"{degree} that never changes sign, and so has no slope where it is 0. Some product g "
            "of s, a derivative of r and a variable"
        )
    else:
        return None
    return Step(
        f"Assumption 6 fails, and no set can do without it. {witness} vanishes at every real zero "
        "of the target, and is no multiple of it. If the target has no loss on a set, neither has "
        "its sum with a small multiple of g.",
        f"{QIAN}, Assumption 6",
    )


def _unbalanced(target: Expansion) -> Step | None:
    weight = sum(target.weights)
    if weight == 0:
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
