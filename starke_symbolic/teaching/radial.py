"""Radial kernels: the examples sit at the target's own points."""

from starke_symbolic import limits
from starke_symbolic.effort import report
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.targets import Target
from starke_symbolic.proof.findings import LabelledPoint
from starke_symbolic.proof.learners.constants import at_one_point
from starke_symbolic.proof.learners.evidence import GivenExample, Radial, WrittenSet
from starke_symbolic.proof.learners.radial import (
    OwnTerms,
    radial_bounds,
    radial_expansion,
    radial_terms,
)
from starke_symbolic.proof.learners.radial_labels import label_counts
from starke_symbolic.proof.lower.rules import Flattening
from starke_symbolic.proof.stated import state
from starke_symbolic.proof.teach_claim import TeachCertificate
from starke_symbolic.teaching.term_sets import examples_at


def teach_radial(target: Target, learner: Learner) -> TeachCertificate | None:
    limits.RADIAL_POINTS.enforce(len(radial_expansion(target, learner).points))
    report("measuring the distances between the points")
    own = radial_terms(target, learner)
    report("labelling the points")
    evidence = _with_signs(own) if learner.labels == "sign" else _with_derived_labels(own)
    if evidence is None:
        return None
    counts = (
        evidence.copies if isinstance(evidence, Radial) else [e.copies for e in evidence.examples]
    )
    lower = radial_bounds(own).target.value
    return TeachCertificate(
        lower=lower, upper=sum(counts), learner=learner, target=target, evidence=evidence
    )


def _with_derived_labels(own: OwnTerms) -> Radial | None:
    copies = [enough for _, enough in own.copies()]
    if own.is_constant:
        points = list(own.examples(tuple(copies)))
    elif (found := examples_at(own.terms, copies, own.omega_star, own.learner)) is not None:
        points = [example.point for example in found]
    else:
        return None
    labels, counts = tuple(state(p.y) for p in points), tuple(p.copies for p in points)
    return Radial(state(own.squared_norm), labels, counts)


def _with_signs(own: OwnTerms) -> WrittenSet | None:
    examples = []
    for term in own.terms:
        total = term.alpha * own.omega_star
        if not (counts := label_counts(own.learner, total, term.value)):
            return None
        points = [LabelledPoint(term.x, label, copies) for label, copies in counts.items()]
        duals = at_one_point(own.learner.loss, points, term.value, total)
        examples += [GivenExample(term.x, d.point.y, d.point.copies, d.weight) for d in duals]
    return WrittenSet(Flattening(0), tuple(examples))
