"""Radial kernels: the examples sit at the target's own points."""

from collections.abc import Iterator

from starke_symbolic.certificates.arguments import LABEL_TRIES, direct_bound
from starke_symbolic.certificates.sets import written_set
from starke_symbolic.effort import report
from starke_symbolic.proof.extensions.teaching.constants import at_one_point
from starke_symbolic.proof.extensions.teaching.label_counts import label_counts
from starke_symbolic.proof.kernel.findings import LabelledPoint, size_of
from starke_symbolic.proof.kernel.teaching.condition import Condition
from starke_symbolic.proof.kernel.teaching.parts import TermSet
from starke_symbolic.proof.kernel.teaching.terms import constant_examples
from starke_symbolic.teaching.request import Found
from starke_symbolic.teaching.term_sets import examples_at


def teach_radial(condition: Condition) -> Iterator[Found]:
    report("labelling the points")
    if condition.learner.bias and condition.is_constant:
        examples: list[LabelledPoint] | None = constant_examples(condition)
    elif condition.learner.labels == "sign":
        examples = _with_signs(condition)
    else:
        examples = examples_at(condition, condition.own_terms)
    if examples is not None:
        at_terms = TermSet(tuple(example.copies for example in examples))
        evidence = written_set(examples) if condition.learner.labels == "sign" else at_terms
        yield Found(evidence, size_of(examples), direct_bound(condition))


def _with_signs(condition: Condition) -> list[LabelledPoint] | None:
    examples = []
    for term in condition.own_terms:
        total = term.alpha * condition.omega_star
        if not (counts := label_counts(condition.learner, total, term.value, LABEL_TRIES)):
            return None
        points = [LabelledPoint(term.x, label, copies) for label, copies in counts.items()]
        examples += at_one_point(condition.learner.loss, points, term.value, total)
    return examples
