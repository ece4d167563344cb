"""The claim that one given set teaches a target. Nothing is claimed about smaller sets."""

from msgspec import Struct

from starke_symbolic.algebra.monomials import Exponent
from starke_symbolic.learners.functions import Function
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.targets import Expansion
from starke_symbolic.proof.kernel.findings import Findings, size_of
from starke_symbolic.proof.kernel.header import Header
from starke_symbolic.proof.kernel.reasons import Step, require
from starke_symbolic.proof.kernel.teaching.optimality import check_unique, require_allowed
from starke_symbolic.proof.kernel.teaching.parts import WrittenExample
from starke_symbolic.proof.kernel.teaching.written_set import written_examples
from starke_symbolic.proof.kernel.written import Written


class WrittenFunction(Struct, frozen=True, forbid_unknown_fields=True):
    """A polynomial, as pairs of exponents and a coefficient, plus terms weight·k(point, ·)."""

    variables: tuple[str, ...]
    monomials: tuple[tuple[Exponent, Written], ...]
    terms: tuple[tuple[Written, tuple[Written, ...]], ...]

    def function(self) -> Function:
        Expansion(self.variables, (), ())  # This refuses names that repeat or cannot be printed.
        require(len(dict(self.monomials)) == len(self.monomials), "a monomial is stated twice")
        return Function(self.variables, dict(self.monomials), self.terms)


class SetCertificate(Header, frozen=True, kw_only=True, tag="check"):
    size: int
    learner: Learner
    target: WrittenFunction
    examples: tuple[WrittenExample, ...]


def check_set(certificate: SetCertificate) -> Findings:
    learner = certificate.learner
    require(all(e.y is not None for e in certificate.examples), "an example has no label")
    supplied = written_examples(certificate.target.function(), learner, certificate.examples)
    steps = check_unique(learner, supplied)
    require_allowed(learner, supplied.examples)
    size = size_of(supplied.examples)
    require(certificate.size == size, f"the stated size is {certificate.size}, not {size}")
    claim = Step.of("set_claim", certificate=certificate)
    return Findings(claim, upper_steps=steps, examples=tuple(supplied.examples))
