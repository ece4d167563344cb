"""A whole certificate. The target, the learner and the bounds are carried over as they stand."""

from collections.abc import Sequence
from typing import Any

from flint import fmpq

from starke_symbolic.algebra.decimals import approximate, decimal
from starke_symbolic.algebra.numbers import Algebraic, Number, total
from starke_symbolic.certificates.version1 import format as old
from starke_symbolic.certificates.version1.classification import completed_claim
from starke_symbolic.certificates.version1.ranks import with_current_rules
from starke_symbolic.certificates.version1.teaching import teach_certificate
from starke_symbolic.errors import CertificateError, InputError, LimitError, UndecidedError
from starke_symbolic.proof.kernel.encoding import decode, read_part
from starke_symbolic.proof.kernel.findings import LabelledPoint
from starke_symbolic.proof.kernel.header import VERSION, Header
from starke_symbolic.proof.kernel.reasons import require
from starke_symbolic.proof.kernel.teaching.claim import TeachCertificate
from starke_symbolic.proof.kernel.theorem import Theorem

_DIGITS = 20
_TIE = fmpq(1, 10 ** (_DIGITS + 6))
_MALFORMED = (ArithmeticError, LookupError, TypeError, ValueError, UndecidedError, InputError)
"""What the builders may raise on data that no search of ours would give them."""


def migrated(entries: dict[str, Any]) -> Theorem[Header]:
    claim, entries = entries.get("claim"), with_current_rules(entries) | {"version": VERSION}
    if claim in ("teach", "pool"):
        body = {key: entries[key] for key in entries.keys() - {"format", "version", "claim"}}
        given: old.Teach = read_part(body, old.Teach)
        require((claim == "pool") == (given.pool is not None), "only the claim pool has a pool")
        theorem: Theorem[Header] = Theorem(_translated(given))
        _require_stated(given.evidence, theorem.findings.examples)
        return theorem
    if claim == "approximate":
        labels = read_part(entries.pop("labels", None), tuple[old.Stated, ...])
        theorem = Theorem(decode(entries))
        _require_equal(labels, [example.y for example in theorem.findings.examples])
        return theorem
    if claim in ("rank-family", "teach-family", "teach-regularizers"):
        from starke_symbolic.certificates.version1.parameters import with_cases

        return Theorem(with_cases(entries, _translated))
    return Theorem(completed_claim(decode(entries)))


def _translated(given: old.Teach) -> TeachCertificate:
    try:
        return teach_certificate(given)
    except LimitError:
        raise
    except _MALFORMED as error:
        raise CertificateError(f"the evidence does not fit the claim: {error}") from None


def _require_stated(evidence: old.Evidence, examples: Sequence[LabelledPoint]) -> None:
    """Version 1 repeats numbers that the checker derives. A file where they differ is damaged."""
    labels = [example.y for example in examples]
    if isinstance(evidence, old.Representer):
        _require_equal([example.label for example in evidence.examples], labels)
    elif isinstance(evidence, old.BiasedSquare | old.Radial | old.BiasedLogistic | old.Relation):
        _require_equal(evidence.labels, labels)
    if isinstance(evidence, old.Radial):
        shares = (e.alpha * e.dual[0] for e in examples if e.alpha is not None and e.dual)
        _require_equal([evidence.squared_norm], [total(shares)])
    if isinstance(evidence, old.BiasedLogistic):
        _require_equal(sum(evidence.points, ()), [x for example in examples for x in example.x])


def _require_equal(stated: Sequence[old.Stated], derived: Sequence[Number]) -> None:
    require(
        len(stated) == len(derived) and all(map(_matches, stated, derived)),
        "a stated label, point or norm is not the one that the proof gives",
    )


def _matches(stated: old.Stated, number: Number) -> bool:
    if isinstance(stated, tuple):
        return isinstance(number, Algebraic) and stated == tuple(map(str, number.coefficients))
    if not stated.startswith("~"):
        return stated == str(number)
    # Either rounding of a near tie is right.
    value = approximate(number, _DIGITS)[0]
    return stated in ["~" + decimal(value * (1 + nudge), _DIGITS) for nudge in (-_TIE, _TIE)]
