"""What version 1 left to the checker to find among a real binary form's apolar forms."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from starke_symbolic import limits
from starke_symbolic.algebra.rational_functions import Vanishes
from starke_symbolic.certificates.classification import classified
from starke_symbolic.errors import CertificateError, InputError
from starke_symbolic.learners.targets import Polynomial
from starke_symbolic.proof.extensions.fields.classification import without_factor
from starke_symbolic.proof.extensions.fields.family_claim import (
    RankFamily,
    RankProof,
    cells_of,
    member,
)
from starke_symbolic.proof.extensions.fields.teach_family_claim import (
    TeachFamily,
    is_covered,
)
from starke_symbolic.proof.extensions.ranks.added_powers import without_powers
from starke_symbolic.proof.extensions.ranks.direct_sum import summands
from starke_symbolic.proof.kernel.ranks import rules
from starke_symbolic.proof.kernel.ranks.claim import RankCertificate
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.ranks.restriction import restrict
from starke_symbolic.proof.kernel.reasons import require
from starke_symbolic.proof.kernel.tags import tag_of
from starke_symbolic.proof.kernel.teaching.condition import Condition


def completed(problem: RankProblem, proof: rules.LowerProof, depth: int = 0) -> rules.LowerProof:
    """In the proof, as ranks.py has rewritten it, `refuted` is the largest size to go through."""
    limits.NESTING.enforce(depth)
    if isinstance(proof, rules.Classification):
        found = classified(problem, range((proof.refuted or 0) + 1))
        return found.rule if found else proof
    if isinstance(proof, rules.DirectSum):
        pairs = zip(summands(problem, proof), proof.proofs, strict=True)
        return replace(proof, proofs=tuple(completed(*pair, depth + 1) for pair in pairs))
    if isinstance(proof, rules.Restriction):
        inner = restrict(problem, proof)[0]
    elif isinstance(proof, rules.AddedPowers):
        inner = without_powers(problem, proof)[0]
    elif isinstance(proof, rules.RationalMultiple):
        inner = without_factor(problem)[0]
    else:
        return proof
    return replace(proof, proof=completed(inner, proof.proof, depth + 1))


def completed_claim(certificate: Any) -> Any:
    """A claim that cannot be read so far is left as it is, for the checker to say why."""
    with suppress(CertificateError, InputError, Vanishes):
        if isinstance(certificate, RankCertificate):
            problem = RankProblem(certificate.target.form(), certificate.field == "real")
            return _with_proof(problem, certificate)
        if isinstance(certificate, RankFamily | TeachFamily):
            return replace(certificate, proofs=tuple(_cases(certificate)))
        if (
            tag_of(certificate) == "teach-regularizers"
            and certificate.evidence
            and certificate.learner.family == "polynomial"
            and isinstance(certificate.target, Polynomial)
        ):
            problem = Condition(certificate.target, certificate.learner).problem
            return replace(certificate, evidence=_with_proof(problem, certificate.evidence))
    return certificate


def _cases(family: RankFamily | TeachFamily) -> Iterator[Any]:
    real = isinstance(family, TeachFamily) or family.field == "real"
    require(
        (isinstance(family, RankFamily) or is_covered(family.learner))
        and bool(family.family.variables),
        "a family needs a theorem and a parameter",
    )
    found = cells_of(family.cuts, real=real)
    require(len(found) == len(family.proofs), "a family needs one proof a case")
    for cell, proof in zip(found, family.proofs, strict=True):
        target = member(family.family, cell)
        if not isinstance(proof, RankProof):
            yield proof
        elif isinstance(family, TeachFamily):
            yield _with_proof(Condition(target, family.learner).problem, proof)
        else:
            yield _with_proof(RankProblem(target.form(), real), proof)


def _with_proof(problem: RankProblem, part: Any) -> Any:
    return replace(part, lower_proof=completed(problem, part.lower_proof))
