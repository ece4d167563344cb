"""Regularized logistic loss: a term of load α·θ(x) takes max(1, ⌈load·Ω*/W(1/e)⌉) copies."""

from collections.abc import Iterator

from starke_symbolic.algebra.numbers import ceiling, sign
from starke_symbolic.proof.learners.evidence import Representer, TermExample
from starke_symbolic.proof.learners.logistic import PEAK, logistic_example, peak_bound
from starke_symbolic.proof.stated import state
from starke_symbolic.proof.teach_claim import TeachCertificate
from starke_symbolic.proof.upper.witnesses import Decomposition
from starke_symbolic.rank.driver import narrow
from starke_symbolic.rank.parts import Floor
from starke_symbolic.teaching.request import Request
from starke_symbolic.teaching.terms import balanced_line, kernel_terms


def teach_logistic(request: Request) -> Iterator[TeachCertificate]:
    best: list[Decomposition] = []
    for bounds in narrow(request.problem, request.seed, request.known):
        # Fewer terms can take more copies, so an earlier decomposition may stay the best.
        found = {d: _certificate(request, bounds.lower, d) for d in (bounds.decomposition, *best)}
        first = found[bounds.decomposition]
        if first.lower and first.lower != first.upper and request.problem.form.degree == 1:
            line = balanced_line(request, first.lower)
            found[line] = _certificate(request, bounds.lower, line)
        best = [min(found, key=lambda decomposition: found[decomposition].upper or 0)]
        yield found[best[0]]


def _certificate(request: Request, rank: Floor, decomposition: Decomposition) -> TeachCertificate:
    expanded, scaled = kernel_terms(request, decomposition)
    examples = []
    for term, unit in zip(expanded.terms, scaled, strict=True):
        peaks = term.load * expanded.pull / PEAK
        copies = 1 if sign(peaks - 1) < 0 else ceiling(peaks)
        label = logistic_example(term, copies, expanded.pull, request.learner).y
        examples.append(TermExample(state(label), copies, unit))
    return request.certificate(
        max(rank.value, peak_bound(expanded.pull * expanded.squared_norm).value),
        sum(example.copies for example in examples),
        Representer(rank.proof, decomposition, tuple(examples)),
    )
