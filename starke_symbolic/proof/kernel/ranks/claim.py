"""The claim that a form's Waring rank lies between two bounds."""

from typing import Literal

from starke_symbolic.learners.targets import AlgebraicPolynomial, Polynomial
from starke_symbolic.proof.kernel.findings import Findings, require_bounds
from starke_symbolic.proof.kernel.header import Header
from starke_symbolic.proof.kernel.ranks.decomposition import (
    check_decomposition,
    describe_decomposition,
)
from starke_symbolic.proof.kernel.ranks.lower import check_lower
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.ranks.rules import LowerProof
from starke_symbolic.proof.kernel.ranks.witnesses import Decomposition
from starke_symbolic.proof.kernel.reasons import Step

Field = Literal["real", "complex"]


class RankCertificate(Header, frozen=True, kw_only=True, tag="rank"):
    lower: int
    upper: int
    field: Field
    target: Polynomial | AlgebraicPolynomial
    lower_proof: LowerProof
    decomposition: Decomposition


def check_rank(certificate: RankCertificate) -> Findings:
    problem = RankProblem(certificate.target.form(), real=certificate.field == "real")
    terms = check_decomposition(problem, certificate.decomposition)
    lower = check_lower(problem, certificate.lower_proof)
    require_bounds((certificate.lower, certificate.upper), lower.value, len(terms))
    return Findings(
        Step.of("rank_claim", certificate=certificate),
        lower.steps,
        (describe_decomposition(certificate.decomposition, len(terms)),),
        terms=terms,
    )
