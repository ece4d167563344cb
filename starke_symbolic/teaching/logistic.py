"""Regularized logistic loss: one copy of an example carries a load times Ω* of less than W(1/e)."""

from collections.abc import Iterator

from starke_symbolic.proof.learners.logistic import PEAK, logistic_example
from starke_symbolic.proof.teach_claim import TeachCertificate
from starke_symbolic.teaching.copies import fewest_copies
from starke_symbolic.teaching.request import Request


def teach_logistic(request: Request) -> Iterator[TeachCertificate]:
    return fewest_copies(request, PEAK, logistic_example)
