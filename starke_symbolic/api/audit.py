"""`audit`: the statements and printed numbers of the two papers, checked afresh."""

import re
from difflib import get_close_matches
from functools import partial

from starke_symbolic.effort import report
from starke_symbolic.errors import InputError
from starke_symbolic.papers.claim import CLAIMS
from starke_symbolic.results.audit import AuditResult
from starke_symbolic.time_limits import within


def audit(claim: str | None = None, *, time_limit: float | None = None) -> AuditResult:
    """The verdict on every claim, on one such as "Lemma 3", or on a group such as "c3" or "f"."""
    return within(time_limit, partial(_judge, _chosen(claim)))


def _chosen(name: str | None) -> list[str]:
    ids = [claim.id for claim in CLAIMS]
    if name is None:
        return ids
    wanted = _words(str(name).lower().replace("c.3", "c3").removeprefix("appendix"))
    found = [each for each in ids if _words(each)[: len(wanted)] == wanted]
    if wanted and found:
        return found
    near = get_close_matches(str(name).lower(), ids)
    hint = f"did you mean {' or '.join(near)}?" if near else "`starke audit` lists them all"
    raise InputError(f"there is no claim {str(name)[:40]!r}; {hint}")


def _words(name: str) -> list[str]:
    return re.findall(r"[a-z]+|[0-9]+", name)


def _judge(ids: list[str]) -> AuditResult:
    findings = []
    for claim in CLAIMS:
        if claim.id in ids:
            report(f"checking {claim.id}")
            findings.append(claim.judge())
    return AuditResult(tuple(findings))
