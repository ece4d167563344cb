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
from starke_symbolic.teaching.terms import kernel_terms


def teach_logistic(request: Request) -> Iterator[TeachCertificate]:
    best: tuple[int, Decomposition] | None = None
    for bounds in narrow(request.problem, request.seed, request.known):
        # Fewer terms can take more copies, so an earlier decomposition may stay the best.
        size = _certificate(request, bounds.lower, bounds.decomposition).upper or 0
        if best is None or size <= best[0]:
            best = size, bounds.decomposition
        yield _certificate(request, bounds.lower, best[1])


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
