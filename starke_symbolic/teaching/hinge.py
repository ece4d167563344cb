"""Regularized hinge loss: a term of load α·θ(x) takes max(1, ⌈load·Ω*⌉) copies of one example."""

from collections.abc import Iterator

from flint import fmpq

from starke_symbolic.algebra.decimals import approximate
from starke_symbolic.algebra.monomials import monomials
from starke_symbolic.algebra.numbers import Number, ceiling
from starke_symbolic.algebra.orbits import Orbit
from starke_symbolic.errors import UndecidedError
from starke_symbolic.proof.learners.evidence import Representer, TermExample
from starke_symbolic.proof.learners.hinge import hinge_example
from starke_symbolic.proof.stated import state
from starke_symbolic.proof.teach_claim import TeachCertificate
from starke_symbolic.proof.upper.witnesses import Decomposition
from starke_symbolic.rank.driver import narrow
from starke_symbolic.rank.parts import Floor
from starke_symbolic.rank.tidy import witnesses
from starke_symbolic.teaching.request import Request
from starke_symbolic.teaching.terms import kernel_terms


def teach_hinge(request: Request) -> Iterator[TeachCertificate]:
    for bounds in narrow(request.problem, request.seed, request.known):
        best = _certificate(request, bounds.lower, bounds.decomposition)
        if (
            best.lower
            and best.lower != best.upper
            and request.learner.polynomial_kernel.degree == 1
        ):
            best = _certificate(request, bounds.lower, _balanced_line(request, best.lower))
        yield best


def _balanced_line(request: Request, count: int) -> Decomposition:
    """Under ⟨x,z⟩ + c, a target without a constant is a difference of two terms on one line."""
    form = request.problem.form
    slope = [form.moment(variable) for variable in monomials(form.dimension, 1)[:-1]]
    share = fmpq(count // 2, count)
    ends = ((share, 1), (share - 1, -1))
    return witnesses(tuple(Orbit.rational([*(s * w for w in slope), 1], a) for s, a in ends), 1)


def _certificate(request: Request, rank: Floor, decomposition: Decomposition) -> TeachCertificate:
    expanded, scaled = kernel_terms(request, decomposition)
    examples = []
    for term, unit in zip(expanded.terms, scaled, strict=True):
        copies = _copies(term.load * expanded.pull)
        label = hinge_example(term, copies, expanded.pull, request.learner).y
        examples.append(TermExample(state(label), copies, unit))
    return TeachCertificate(
        lower=max(rank.value, ceiling(expanded.pull * expanded.squared_norm)),
        upper=sum(example.copies for example in examples),
        learner=request.learner,
        target=request.target,
        evidence=Representer(rank.proof, decomposition, tuple(examples)),
    )


def _copies(margin: Number) -> int:
    try:
        return max(1, ceiling(margin))
    except UndecidedError:
        # No ball proves that a margin is at most the integer that it equals.
        return max(1, ceiling(approximate(margin, 30)[0] + fmpq(1, 2)))
