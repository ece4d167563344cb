"""Regularized hinge loss: one copy of an example carries a load times Ω* of at most 1."""

from collections.abc import Iterator

from flint import fmpq

from starke_symbolic.proof.learners.hinge import hinge_example
from starke_symbolic.proof.teach_claim import TeachCertificate
from starke_symbolic.teaching.copies import fewest_copies
from starke_symbolic.teaching.request import Request


def teach_hinge(request: Request) -> Iterator[TeachCertificate]:
    return fewest_copies(request, fmpq(1), hinge_example)
