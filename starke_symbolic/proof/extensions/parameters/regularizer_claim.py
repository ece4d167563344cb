"""Bounds on TD for every regularizer Σ aⱼ(c)·Ωⱼ whose coefficients are not negative, nor all 0.

Such a sum is a regularizer, and it enters the optimality theorem only as s = Ω* = Σ aⱼ(c)·Ωⱼ*. So
it is enough to bound TD for every s > 0. A term α·k(x, ·) must be supplied the dual weight s·α, and
one example can do that exactly if s times the term's share is at most the loss's capacity. Under a
loss that bounds the dual weights, read |α| and that bound for these. The loss's inverse formula
then gives the label.

Under a radial kernel, each term is repeated as often as its share asks, and no fewer will do.
polynomial.py has the bounds for a polynomial kernel.
"""

from msgspec import UNSET, Struct

from starke_symbolic.algebra.matrices import Vector
from starke_symbolic.algebra.numbers import Number
from starke_symbolic.errors import InputError
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.loss_families import CONVEX
from starke_symbolic.learners.regularizer import Regularizer
from starke_symbolic.learners.targets import AlgebraicPolynomial, Polynomial, Target
from starke_symbolic.proof.extensions.parameters.polynomial import (
    PolynomialEvidence,
    polynomial_spans,
)
from starke_symbolic.proof.extensions.parameters.spans import Count, Span, copies_rate, repeated
from starke_symbolic.proof.kernel.findings import Findings
from starke_symbolic.proof.kernel.header import Header
from starke_symbolic.proof.kernel.reasons import Step, require
from starke_symbolic.proof.kernel.teaching.claim import require_real_target
from starke_symbolic.proof.kernel.teaching.condition import Condition
from starke_symbolic.proof.kernel.teaching.optimality import (
    can_move_labels,
)


class Multiple(Struct, frozen=True, forbid_unknown_fields=True):
    """A regularizer times a rational function of the parameter, whose coefficients ascend."""

    numerator: Vector
    denominator: Vector
    regularizer: Regularizer


class RegularizerCertificate(Header, frozen=True, kw_only=True, tag="teach-regularizers"):
    parameter: str
    regularizers: tuple[Multiple, ...]
    learner: Learner
    """Its own regularizer stands in for their sum, and plays no part."""
    target: Target | AlgebraicPolynomial
    evidence: PolynomialEvidence | None
    """A radial kernel needs none."""


def require_covered(learner: Learner, target: Target) -> None:
    for name in ("goal", "radius", "max_label"):
        if getattr(learner, name) is not UNSET:
            option = name.replace("_", "-")
            raise InputError(f"--parameter in the regularizer does not go with --{option}")
    if not isinstance(learner.loss, CONVEX) or learner.regularizer.is_zero:
        raise InputError(f"no theorem covers a parameter with {learner.loss_name} loss")
    is_line = learner.family == "polynomial" and learner.polynomial_kernel.degree == 1
    is_balanced = is_line and learner.bias and learner.loss.is_classifier
    if learner.labels == "sign" and not (can_move_labels(learner) or is_balanced):
        raise InputError(
            "--parameter goes with --labels sign only for a classifier that has coef0 = 0 and no "
            "bias, or a linear kernel and a bias"
        )
    is_constant = not target.degree if isinstance(target, Polynomial) else not target.merged().terms
    if learner.bias and is_constant:
        raise InputError(
            "with --bias, a constant has one answer for every regularizer; leave out --parameter"
        )


def check_regularizers(certificate: RegularizerCertificate) -> Findings:
    learner, target, evidence = certificate.learner, certificate.target, certificate.evidence
    require_covered(learner, target)
    require_real_target(target)
    parts = certificate.regularizers
    require(
        certificate.parameter.isidentifier()
        and bool(parts)
        and all(
            any(p.numerator) and any(p.denominator) and not p.regularizer.is_zero for p in parts
        ),
        "the parameter has no name, or a part of the regularizer is 0 or undefined",
    )
    norm: Number
    above: list[Step]
    if learner.family == "radial" and evidence is None:
        own = Condition(target, learner)
        require(not learner.bias or sum(own.expansion.weights) == 0, "the weights do not sum to 0")
        lower = [Count(1, copies_rate(learner.loss, term)) for term in own.own_terms]
        spans = [Span(None, lower, repeated(learner, own.own_terms), own.own_terms)]
        norm = own.squared_norm
        below, above = [Step.of("own_points_for_all", points=len(own.own_terms))], []
    else:
        require(
            learner.family == "polynomial" and isinstance(target, Polynomial) and bool(evidence),
            "the evidence is not for this kernel and target",
        )
        assert isinstance(target, Polynomial) and evidence is not None
        condition = Condition(target, learner)
        (spans, below, above), norm = (
            polynomial_spans(target, condition, evidence),
            condition.squared_norm,
        )
    slopes = [part.regularizer.omega_star(norm) for part in parts]
    objects = {"certificate": certificate, "slopes": slopes, "spans": spans}
    above += [Step.of("sets_for_all", **objects)]
    return Findings(Step.of("regularizer_claim", **objects), tuple(below), tuple(above))
