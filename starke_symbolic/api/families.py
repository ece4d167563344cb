"""A family of targets in one parameter: its rank or its teaching dimension, case by case."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from starke_symbolic.api.cases import Case, CasesResult
from starke_symbolic.parsing.learners import LearnerOptions
from starke_symbolic.proof.extensions.fields.family_claim import RankFamily
from starke_symbolic.proof.extensions.fields.teach_family_claim import TeachFamily
from starke_symbolic.proof.kernel.ranks.claim import Field
from starke_symbolic.proof.kernel.theorem import Theorem
from starke_symbolic.rank.fields.families import rank_certificates
from starke_symbolic.render.report import Fact
from starke_symbolic.tasks.families import read_family
from starke_symbolic.tasks.with_learner import task_of
from starke_symbolic.teaching.families import family_certificates
from starke_symbolic.time_limits import best_answer

Variables = str | Sequence[object] | None


class FamilyResult(CasesResult[RankFamily | TeachFamily]):
    """Proved bounds for every member of a family of targets."""

    @property
    def _parameter_name(self) -> str:
        return self._theorem.certificate.family.variables[0]

    @property
    def _quantity(self) -> str:
        certificate = self._theorem.certificate
        return f"{certificate.field} rank" if isinstance(certificate, RankFamily) else "TD"

    def _cases(self) -> list[Case]:
        from starke_symbolic.render.family_cases import merged_cases

        learner = getattr(self._theorem.certificate, "learner", None)
        cases = self._theorem.findings.claim.objects["cases"]
        return [Case(*case) for case in merged_cases(cases, self.parameter, learner)]

    def _setting(self) -> list[tuple[str, Fact]]:
        certificate = self._theorem.certificate
        if isinstance(certificate, RankFamily):
            return [("target", certificate.family)]
        return [("target", certificate.family), ("learner", str(certificate.learner))]


def rank_family(
    target: Any,
    parameter: str,
    variables: Variables,
    time_limit: float | None,
    seed: int,
    field: Field,
) -> FamilyResult:
    search = partial(_rank, target, parameter, variables, seed, field)
    theorem, interrupted = best_answer(search, time_limit)
    return FamilyResult(theorem, interrupted=interrupted)


def teach_family(
    target: Any,
    parameter: str,
    variables: Variables,
    time_limit: float | None,
    seed: int,
    options: LearnerOptions,
) -> FamilyResult:
    search = partial(_teach, target, parameter, variables, seed, options)
    theorem, interrupted = best_answer(search, time_limit)
    return FamilyResult(theorem, interrupted=interrupted)


def _rank(
    given: Any, parameter: str, variables: Variables, seed: int, field: Field
) -> Iterator[Theorem[RankFamily]]:
    for certificate in rank_certificates(read_family(given, parameter, variables)[0], field, seed):
        yield Theorem(certificate)


def _teach(
    given: Any, parameter: str, variables: Variables, seed: int, options: LearnerOptions
) -> Iterator[Theorem[TeachFamily]]:
    family, shape = read_family(given, parameter, variables)
    for certificate in family_certificates(family, task_of(shape, options)[1], seed):
        yield Theorem(certificate)
