"""The claim that a target's teaching dimension, for one learner, lies between two bounds."""

from starke_symbolic.errors import CertificateError
from starke_symbolic.model.learner import Learner
from starke_symbolic.model.targets import Polynomial, Target
from starke_symbolic.proof.findings import Findings, require_bounds
from starke_symbolic.proof.header import Header
from starke_symbolic.proof.learners.evidence import Evidence
from starke_symbolic.proof.learners.hinge import check_hinge
from starke_symbolic.proof.learners.square import check_square


class TeachCertificate(Header, frozen=True, kw_only=True, tag="teach"):
    lower: int | None
    upper: int | None
    """Both are None if no set teaches the target."""
    learner: Learner
    target: Target
    evidence: Evidence


def check_teach(certificate: TeachCertificate) -> Findings:
    target, learner = certificate.target, certificate.learner
    if not isinstance(target, Polynomial) or learner.bias or learner.regularizer.is_zero:
        raise CertificateError(f"no rule covers the learner with {learner}")
    check = {"square": check_square, "hinge": check_hinge}[learner.loss]
    lesson = check(target, learner, certificate.evidence)
    size = sum(example.copies for example in lesson.examples)
    bounds = require_bounds((certificate.lower, certificate.upper), lesson.lower.value, size)
    return Findings(
        f"For the learner with {learner}, the teaching dimension of {target.brief()} is {bounds}.",
        lesson.lower.steps,
        lesson.steps,
        examples=lesson.examples,
    )
