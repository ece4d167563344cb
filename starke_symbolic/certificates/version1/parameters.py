"""Claims with a parameter. Version 1 stated no cases, so they are derived from its evidence."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from starke_symbolic.certificates.cases import (
    ROTATION_BITS,
    with_load_cases,
    with_rank_cases,
    with_teaching_cases,
    with_theorems,
)
from starke_symbolic.certificates.version1 import format as old
from starke_symbolic.certificates.version1.classification import completed_claim
from starke_symbolic.errors import CertificateError, InputError, LimitError, UndecidedError
from starke_symbolic.proof.extensions.fields.family_claim import RankProof, cells_of, member
from starke_symbolic.proof.extensions.fields.teach_family_claim import TeachProof
from starke_symbolic.proof.kernel.encoding import decode, read_part
from starke_symbolic.proof.kernel.header import Header
from starke_symbolic.proof.kernel.reasons import require
from starke_symbolic.proof.kernel.teaching.claim import TeachCertificate
from starke_symbolic.proof.kernel.teaching.condition import Condition

Translation = Callable[[old.Teach], TeachCertificate]


def with_cases(entries: dict[str, Any], translated: Translation) -> Header:
    require("cases" not in entries, "the certificate is malformed: version 1 states no cases")
    entries = entries | {"cases": []}
    try:
        if entries["claim"] == "teach-regularizers":
            return _regularizers(entries)
        if entries["claim"] == "teach-family":
            return with_teaching_cases(completed_claim(_teach_family(entries, translated)))
        return with_rank_cases(completed_claim(decode(entries)))
    except LimitError:
        raise
    except (InputError, UndecidedError) as error:
        raise CertificateError(str(error)) from None


def _teach_family(entries: dict[str, Any], translated: Translation) -> Any:
    proofs = read_part(entries.get("proofs"), list[dict[str, Any]])
    given: Any = decode(entries | {"proofs": []})
    cells, converted = cells_of(given.cuts, real=True), []
    require(
        bool(given.family.variables) and len(proofs) == len(cells),
        "a family needs a parameter, and one proof a case",
    )
    for cell, proof in zip(cells, proofs, strict=True):
        if proof.get("kind") != "teach":
            converted.append(read_part(proof, RankProof))
            continue
        body = {key: value for key, value in proof.items() if key != "kind"}
        stand_in = {"learner": entries["learner"], "target": entries["family"]}
        own = replace(read_part(body | stand_in, old.Teach), target=member(given.family, cell))
        case = translated(own)
        lower, upper, evidence = case.lower, case.upper, case.evidence
        require(None not in (lower, upper, evidence), "a case has no set")
        assert lower is not None and upper is not None and evidence is not None
        converted.append(TeachProof(lower, upper, evidence, case.argument))
    return replace(given, proofs=tuple(converted))


def _regularizers(entries: dict[str, Any]) -> Header:
    evidence = read_part(entries.get("evidence"), dict[str, Any] | None)
    if evidence:
        blocks = read_part(evidence.get("blocks", []), list[dict[str, Any]])
        short = read_part(evidence.get("short_block"), dict[str, Any] | None)
        bits = {"bits": ROTATION_BITS}
        evidence |= {"blocks": [b | bits for b in blocks], "short_block": short and short | bits}
    given = completed_claim(decode(entries | {"evidence": evidence, "squared_norm": ["0", "0"]}))
    if given.evidence:
        condition = Condition(given.target, given.learner)
        given = replace(given, evidence=with_theorems(condition, given.evidence))
    return with_load_cases(given, parted=False)
