"""`audit`: the statements and printed numbers of the two papers, checked afresh."""

import re
from collections import Counter
from dataclasses import asdict, dataclass
from difflib import get_close_matches
from functools import partial
from typing import Any, get_args

from starke_symbolic.claims.catalogue import CLAIMS
from starke_symbolic.claims.claim import KINDS, STANDARD, Finding, Verdict
from starke_symbolic.effort import report
from starke_symbolic.errors import InputError
from starke_symbolic.learners.wording import counted
from starke_symbolic.render.report import Fact, Report
from starke_symbolic.results.base import Result
from starke_symbolic.time_limits import within


@dataclass(frozen=True, repr=False)
class AuditResult(Result):
    """The verdicts. Each of `claims` has the attributes that the JSON has as keys."""

    claims: tuple[Finding, ...]

    def _json(self, digits: int) -> dict[str, Any]:
        return {"claims": list(map(asdict, self.claims))}

    def _report(self) -> Report:
        if len(self.claims) == 1:
            (finding,) = self.claims
            facts: list[tuple[str, Fact]] = [
                ("claim", f"{finding.id} of {finding.paper}"),
                ("verdict", _verdict(finding)),
                ("kind", f"{finding.kind}. {KINDS[finding.kind][1]}"),
                *finding.passages(),
            ]
            return Report(facts + [("reproduce", finding.command or "")] * bool(finding.command))
        counts = Counter(finding.verdict for finding in self.claims)
        kinds = {finding.kind for finding in self.claims}
        summary = ", ".join(f"{name} {counts[name]}" for name in get_args(Verdict) if counts[name])
        return Report(
            [("verdicts", summary)],
            ["claim", "verdict", "kind", "about"],
            [[each.id, _verdict(each), each.kind, each.title] for each in self.claims],
            [
                STANDARD,
                *(f"{kind}: {meaning}" for kind, (_, meaning) in KINDS.items() if kind in kinds),
                "`starke audit CLAIM` shows the statement, the evidence and the mend.",
            ],
            is_prose=True,
        )


def _verdict(finding: Finding) -> str:
    if finding.verdict != "holds" or finding.instances is None:
        return finding.verdict
    return f"{finding.verdict} on {counted(finding.instances, 'instance')}"


def audit(claim: str | None = None, *, time_limit: float | None = None) -> AuditResult:
    """The verdict on every claim, on one such as "Lemma 3", or on a group such as "c3" or "f"."""
    return within(time_limit, partial(_judge, _chosen(claim)))


def _chosen(name: str | None) -> list[str]:
    ids = [claim.id for claim in CLAIMS]
    if name is None:
        return ids
    wanted = _words(str(name).lower().replace("c.3", "c3").removeprefix("appendix"))
    if wanted and (found := [each for each in ids if _words(each)[: len(wanted)] == wanted]):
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
