"""The claim that a target's teaching dimension, for one learner, lies between two bounds."""

from collections.abc import Callable
from typing import Any, NamedTuple, get_args

from flint import fmpq
from msgspec import UNSET, UnsetType

from starke_symbolic.algebra.numbers import ONE
from starke_symbolic.learners.learner import Family, Learner
from starke_symbolic.learners.losses.hinge import Hinge
from starke_symbolic.learners.losses.loss import CONVEX, Loss, SmoothLoss
from starke_symbolic.learners.losses.perceptron import Perceptron
from starke_symbolic.learners.targets import AlgebraicPolynomial, Polynomial, Target
from starke_symbolic.proof.findings import Findings, require_bounds
from starke_symbolic.proof.header import Header
from starke_symbolic.proof.learners import evidence as kinds
from starke_symbolic.proof.learners.boxed_set import check_boxed_set
from starke_symbolic.proof.learners.capacity import strongest
from starke_symbolic.proof.learners.classes import check_classes, check_no_classes
from starke_symbolic.proof.learners.dual_forms import check_factor
from starke_symbolic.proof.learners.evidence import Evidence, ProvedSet, Refutation, require_allowed
from starke_symbolic.proof.learners.perceptron_loss import check_ray
from starke_symbolic.proof.learners.radial import check_radial
from starke_symbolic.proof.learners.representer import Penalized, check_representer
from starke_symbolic.proof.learners.shares import check_apolar, check_unique
from starke_symbolic.proof.learners.spanning import check_spanning
from starke_symbolic.proof.learners.two_points import check_two_labels, check_two_points
from starke_symbolic.proof.learners.unregularized_hinge import check_corner
from starke_symbolic.proof.learners.unteachable import obstacle
from starke_symbolic.proof.learners.written_set import check_written_set
from starke_symbolic.proof.reasons import Bound, Step, require


class _Theorem(NamedTuple):
    families: tuple[Family, ...]
    losses: tuple[type[Loss], ...]
    check: Callable[[Any, Learner, Any], ProvedSet]


THEOREMS: dict[type, _Theorem] = {
    kinds.Representer: _Theorem(("polynomial",), CONVEX, check_representer),
    kinds.BiasedSquare: _Theorem(("polynomial",), CONVEX, check_representer),
    kinds.TwoPoints: _Theorem(("polynomial",), CONVEX, check_two_points),
    kinds.TwoLabels: _Theorem(("polynomial",), (SmoothLoss,), check_two_labels),
    kinds.Radial: _Theorem(("radial",), CONVEX, check_radial),
    kinds.Interpolation: _Theorem(("unregularized",), CONVEX, check_spanning),
    kinds.Relation: _Theorem(("unregularized",), CONVEX, check_spanning),
    kinds.Corner: _Theorem(("unregularized",), (Hinge,), check_corner),
    kinds.Ray: _Theorem(("unregularized",), (Perceptron,), check_ray),
    kinds.WrittenSet: _Theorem(get_args(Family), CONVEX, check_written_set),
    kinds.BoxedSet: _Theorem(("polynomial", "unregularized"), CONVEX, check_boxed_set),
}
REFUTATIONS: dict[type, Callable[[Polynomial, Penalized, Any], Bound]] = {
    kinds.ClassRefutation: check_classes,
    kinds.ApolarRefutation: check_apolar,
    kinds.UniqueRefutation: check_unique,
    kinds.FactorRefutation: check_factor,
}


class TeachCertificate(Header, frozen=True, kw_only=True, tag="teach"):
    lower: int | None
    upper: int | None
    """Both are None if no set teaches the target."""
    learner: Learner
    target: Target | AlgebraicPolynomial
    evidence: Evidence
    scale: fmpq | UnsetType = UNSET
    """For a direction: the evidence is about this multiple of the target."""
    refutation: Refutation | UnsetType = UNSET


def check_teach(certificate: TeachCertificate) -> Findings:
    target, learner, evidence = certificate.target, certificate.learner, certificate.evidence
    require_real_target(target)
    stated = (certificate.lower, certificate.upper)
    claim = Step.of("teach_claim", certificate=certificate)
    if isinstance(evidence, kinds.Unteachable):
        require(
            stated == (None, None) and certificate.scale is certificate.refutation is UNSET,
            "an unteachable target has no bounds",
        )
        if evidence.form is not None:
            return Findings(claim, (check_no_classes(*_penalized(certificate), evidence.form),))
        reason = obstacle(target, learner)
        require(reason is not None, "nothing is known that keeps this target from being taught")
        assert reason is not None
        return Findings(claim, (reason,))
    proved = proved_set(certificate)
    lower = proved.lower
    if (rule := certificate.refutation) is not UNSET:
        lower = strongest([lower, REFUTATIONS[type(rule)](*_penalized(certificate), rule)])
    require_bounds(stated, lower.value, proved.size)
    return Findings(claim, lower.steps, proved.steps, examples=proved.examples, scale=proved.scale)


def require_real_target(target: Target) -> None:
    require(
        not isinstance(target, AlgebraicPolynomial) or target.is_real,
        "no learner outputs a target whose coefficients are not real",
    )


def proved_set(certificate: TeachCertificate) -> ProvedSet:
    """What the evidence proves for the learner's goal, whatever bounds are stated."""
    target, learner, evidence = certificate.target, certificate.learner, certificate.evidence
    families, losses, check = THEOREMS[type(evidence)]
    require(
        learner.family in families and isinstance(learner.loss, losses),
        f"this kind of evidence is not for the learner with {learner}",
    )
    require(
        isinstance(target, Polynomial) or learner.family == "radial",
        "this learner's target must be stated as a polynomial",
    )
    multiple = ONE if certificate.scale is UNSET else certificate.scale
    require(multiple > 0, "the multiple of the target is not positive")
    proved = check(target if multiple == 1 else target.scaled(multiple), learner, evidence)
    require_allowed(learner, proved.examples)
    if learner.goal is UNSET:
        require(
            multiple == 1 == proved.scale, "only the goal of a direction allows another multiple"
        )
        return proved
    scale = proved.scale * multiple
    steps = (Step.of("multiple", scale=scale), *proved.steps)
    return ProvedSet(proved.examples, steps, proved.scale_free, proved.scale_free, scale)


def _penalized(certificate: TeachCertificate) -> tuple[Polynomial, Penalized]:
    target, learner = certificate.target, certificate.learner
    is_by_classes = isinstance(certificate.refutation, UnsetType | kinds.ClassRefutation)
    require(
        (isinstance(target, Polynomial) if is_by_classes else type(target) is Polynomial)
        and learner.family == "polynomial"
        and isinstance(learner.loss, CONVEX)
        and learner.goal is UNSET,
        "a refutation is for the target itself, under a polynomial kernel with a regularizer, and "
        "only that by classes takes irrational coefficients",
    )
    assert isinstance(target, Polynomial)
    return target, Penalized.of(target, learner)
