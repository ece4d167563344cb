"""The claim that a target's teaching dimension, for one learner, lies between two bounds."""

from collections.abc import Callable
from typing import Any

from starke_symbolic.errors import CertificateError
from starke_symbolic.model.learner import Family, Learner, Loss
from starke_symbolic.model.targets import Polynomial, Target
from starke_symbolic.model.wording import counted
from starke_symbolic.proof.findings import Findings, require_bounds
from starke_symbolic.proof.header import Header
from starke_symbolic.proof.learners import evidence as kinds
from starke_symbolic.proof.learners.biased_hinge import check_biased_hinge
from starke_symbolic.proof.learners.biased_logistic import check_biased_logistic
from starke_symbolic.proof.learners.biased_square import check_biased_square
from starke_symbolic.proof.learners.evidence import Evidence, Lesson
from starke_symbolic.proof.learners.hinge import check_hinge
from starke_symbolic.proof.learners.logistic import check_logistic
from starke_symbolic.proof.learners.perceptron_loss import check_ray
from starke_symbolic.proof.learners.radial import check_radial
from starke_symbolic.proof.learners.square import check_square
from starke_symbolic.proof.learners.unregularized_hinge import check_corner
from starke_symbolic.proof.learners.unregularized_logistic import check_relation
from starke_symbolic.proof.learners.unregularized_square import check_interpolation
from starke_symbolic.proof.learners.unteachable import obstacle
from starke_symbolic.proof.reasons import require

_CHECKS: dict[tuple[Family, Loss, type], Callable[[Any, Learner, Any], Lesson]] = {
    ("regularized", "square", kinds.Representer): check_square,
    ("regularized", "hinge", kinds.Representer): check_hinge,
    ("regularized", "logistic", kinds.Representer): check_logistic,
    ("biased", "square", kinds.BiasedSquare): check_biased_square,
    ("biased", "hinge", kinds.BiasedHinge): check_biased_hinge,
    ("biased", "logistic", kinds.BiasedLogistic): check_biased_logistic,
    ("radial", "square", kinds.Radial): check_radial,
    ("radial", "hinge", kinds.Radial): check_radial,
    ("radial", "logistic", kinds.Radial): check_radial,
    ("unregularized", "square", kinds.Interpolation): check_interpolation,
    ("unregularized", "hinge", kinds.Corner): check_corner,
    ("unregularized", "logistic", kinds.Relation): check_relation,
    ("unregularized", "perceptron", kinds.Ray): check_ray,
}


class TeachCertificate(Header, frozen=True, kw_only=True, tag="teach"):
    lower: int | None
    upper: int | None
    """Both are None if no set teaches the target."""
    learner: Learner
    target: Target
    evidence: Evidence


def check_teach(certificate: TeachCertificate) -> Findings:
    target, learner, evidence = certificate.target, certificate.learner, certificate.evidence
    stated = (certificate.lower, certificate.upper)
    taught = "the direction of " * (learner.loss == "perceptron") + target.brief()
    setting = f"For the learner with {learner}"
    if learner.family == "unregularized":
        # The answer then depends on the variables that the target lacks, too.
        setting += f", in {counted(len(target.variables), 'variable')}"
    if isinstance(evidence, kinds.Unteachable):
        require(stated == (None, None), "an unteachable target has no bounds")
        reason = obstacle(target, learner)
        if reason is None:
            raise CertificateError("nothing is known that keeps this target from being taught")
        return Findings(f"{setting}, no set teaches {taught}.", (reason,))
    check = _CHECKS.get((learner.family, learner.loss, type(evidence)))
    if check is None:
        raise CertificateError(f"this kind of evidence is not for the learner with {learner}")
    require(
        isinstance(target, Polynomial) or learner.family == "radial",
        "this learner's target must be stated as a polynomial",
    )
    lesson = check(target, learner, evidence)
    bounds = require_bounds(stated, lesson.lower.value, lesson.size)
    return Findings(
        f"{setting}, the teaching dimension of {taught} is {bounds}.",
        lesson.lower.steps,
        lesson.steps,
        examples=lesson.examples,
    )
