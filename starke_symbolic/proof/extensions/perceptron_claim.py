"""The claim that an online perceptron with rate η is taught w* by so many examples.

A known start w₀. The checker runs the learner. An update adds some z with ⟨z, w₀⟩ ≤ 0, so one
example reaches the vector w* itself only if ⟨w₀, w*⟩ ≤ ‖w₀‖².

An unknown start with ‖w₀‖ ≤ b, to be brought within the angle δ of w*, for cos δ = 1 − ε. No label
may contradict w*: y⟨x, w*⟩ ≥ 0. Let u ⊥ w*, and let v be a positive multiple of w*. One of (u, −1)
and (−u, −1) causes an update, and leaves w₀ ∓ ηu. Then (v ± u, +1) causes another if
b‖u + v‖ ≤ η‖u‖², and leaves w₀ + ηv, which is within δ of w* if b ≤ η‖v‖·sin δ. In one dimension,
(v, +1) is enough if η‖v‖ > b.

In more dimensions, let z = yx for the first example, and let u ⊥ w* have ⟨z, u⟩ ≥ 0. A tiny start
just over δ from w*, towards u, is not moved by it. The second example must move all such starts to
within δ of w*, so its yx is within δ of w*. If δ < 45°, that makes an acute angle with them, and
causes no update. So 2 examples are needed, and 3 if δ < 45°.
"""

from typing import Literal

from flint import fmpq
from msgspec import Struct

from starke_symbolic import limits
from starke_symbolic.algebra.matrices import Vector, dot
from starke_symbolic.learners.perceptron import points_along, update
from starke_symbolic.proof.kernel.findings import Findings, LabelledPoint, require_bounds
from starke_symbolic.proof.kernel.header import Header
from starke_symbolic.proof.kernel.reasons import Bound, Step, require

PerceptronGoal = Literal["direction", "vector"]


class RationalExample(Struct, frozen=True, forbid_unknown_fields=True):
    x: Vector
    y: fmpq
    copies: int = 1


class _Plan(Struct, frozen=True, forbid_unknown_fields=True, tag_field="kind"):
    pass


class KnownStart(_Plan, frozen=True, tag="known-start"):
    start: Vector
    goal: PerceptronGoal
    examples: tuple[RationalExample, ...]


class UnknownStart(_Plan, frozen=True, tag="unknown-start"):
    start_norm: fmpq
    epsilon: fmpq
    probe: Vector
    """u, which is 0 in one dimension."""
    push: Vector
    """v"""

    @property
    def is_adaptive(self) -> bool:
        return len(self.push) > 1

    def examples(self, *, first_updated: bool) -> tuple[RationalExample, ...]:
        """The whole sequence, given what the learner did with its first example."""
        if not self.is_adaptive:
            return (RationalExample(self.push, fmpq(1)),)
        probes = [self.probe] if first_updated else [self.probe, tuple(-u for u in self.probe)]
        last = tuple(v + u for v, u in zip(self.push, probes[-1], strict=True))
        return (*(RationalExample(u, fmpq(-1)) for u in probes), RationalExample(last, fmpq(1)))


class PerceptronCertificate(Header, frozen=True, kw_only=True, tag="perceptron"):
    lower: int
    upper: int
    target: Vector
    rate: fmpq
    plan: KnownStart | UnknownStart


def check_perceptron(certificate: PerceptronCertificate) -> Findings:
    limits.VARIABLES.enforce(len(certificate.target))
    require(certificate.rate > 0, "the learning rate is not positive")
    if isinstance(certificate.plan, KnownStart):
        return _check_known(certificate, certificate.plan)
    return _check_unknown(certificate, certificate.plan)


def least_for_known_start(target: Vector, start: Vector, goal: PerceptronGoal) -> Bound:
    if _is_reached(start, target, goal):
        return Bound.by(0, "no_count")
    if goal == "vector" and dot(start, target) > dot(start, start):
        return Bound.by(2, "one_update", start=start, target=target)
    return Bound.by(1, "other_start", goal=goal)


def least_for_unknown_start(dimension: int, epsilon: fmpq) -> Bound:
    if dimension == 1:
        return Bound.by(1, "wrong_sign")
    if 2 * (1 - epsilon) ** 2 <= 1:
        return Bound.by(2, "first_ignored")
    return Bound.by(3, "second_ignored")


def _is_reached(weights: Vector, target: Vector, goal: PerceptronGoal) -> bool:
    return weights == target if goal == "vector" else points_along(weights, target)


def _check_known(certificate: PerceptronCertificate, plan: KnownStart) -> Findings:
    target, weights = certificate.target, plan.start
    require(len(weights) == len(target), "the start and the target differ in length")
    for example in plan.examples:
        require(len(example.x) == len(target), "an example and the target differ in length")
        require(abs(example.y) == example.copies == 1, "an example is not given once, labelled ±1")
        weights = update(weights, certificate.rate, example.x, example.y) or weights
    require(_is_reached(weights, target, plan.goal), "the learner does not end at the target")
    lower = least_for_known_start(target, plan.start, plan.goal)
    require_bounds((certificate.lower, certificate.upper), lower.value, len(plan.examples))
    return Findings(
        Step.of("known_start_claim", certificate=certificate),
        lower.steps,
        (Step.of("perceptron_run", weights=weights),),
        examples=tuple(LabelledPoint(example.x, example.y) for example in plan.examples),
    )


def _check_unknown(certificate: PerceptronCertificate, plan: UnknownStart) -> Findings:
    target, u, v = certificate.target, plan.probe, plan.push
    require(plan.start_norm > 0 and 0 < plan.epsilon < 1, "the start's norm or ε is out of range")
    require(len(u) == len(v) == len(target), "the probe, the push and the target differ in length")
    require(points_along(v, target), "the push is not a positive multiple of the target")
    require(dot(u, target) == 0, "the probe is not orthogonal to the target")
    reach = (plan.start_norm / certificate.rate) ** 2
    if plan.is_adaptive:
        require(reach <= dot(v, v) * (1 - (1 - plan.epsilon) ** 2), "the push is too short")
        require(reach * (dot(u, u) + dot(v, v)) <= dot(u, u) ** 2, "the probe is too short")
    else:
        require(reach < dot(v, v), "the push is too short")
    lower = least_for_unknown_start(len(target), plan.epsilon)
    longest = plan.examples(first_updated=False)
    require_bounds((certificate.lower, certificate.upper), lower.value, len(longest))
    return Findings(
        Step.of("unknown_start_claim", certificate=certificate),
        lower.steps,
        (Step.of("unknown_start", is_adaptive=plan.is_adaptive),),
        examples=() if plan.is_adaptive else (LabelledPoint(v, fmpq(1)),),
    )
