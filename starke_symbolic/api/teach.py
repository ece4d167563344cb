"""`teach`: the smallest training set that makes a learner output a target."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, Unpack

from starke_symbolic.api.examples import ExampleTable, HasExamples
from starke_symbolic.api.report import DIGITS, Report, read_digits
from starke_symbolic.api.results import Proved, Status, bounds_facts, sentences, status_of
from starke_symbolic.effort import best_answer
from starke_symbolic.formats.learners import LearnerOptions, whole_number
from starke_symbolic.formats.tasks import read_task
from starke_symbolic.proof.checker import Theorem
from starke_symbolic.proof.encoding import to_plain
from starke_symbolic.proof.teach_claim import TeachCertificate
from starke_symbolic.teaching.driver import certificates


class TeachResult(Proved[TeachCertificate], HasExamples):
    """A teaching set of `upper` examples, with a proof that none has fewer than `lower`."""

    @property
    def lower(self) -> int | None:
        return self._theorem.certificate.lower

    @property
    def upper(self) -> int | None:
        return self._theorem.certificate.upper

    @property
    def status(self) -> Status:
        return status_of(self.lower, self.upper)

    @property
    def reason(self) -> str:
        """Why no smaller set than `lower` teaches the target, or why none does."""
        return sentences(self._theorem.findings.lower_steps)

    def to_json(self, digits: int = DIGITS, *, distinct: bool = False) -> dict[str, Any]:
        """The object that `--json` prints. `distinct` lists a repeated example once."""
        return self._json(read_digits(digits), distinct=distinct)

    @property
    def _table(self) -> ExampleTable:
        theorem = self._theorem
        return ExampleTable(theorem.certificate.target.variables, theorem.findings.examples)

    def _json(self, digits: int, *, distinct: bool = False) -> dict[str, Any]:
        return {
            "status": self.status,
            "lower": self.lower,
            "upper": self.upper,
            "claim": self.claim,
            "reason": self.reason,
            "interrupted": self.interrupted,
            "learner": to_plain(self._theorem.certificate.learner),
            "variables": list(self.variables),
            "examples": self._table.json(digits, distinct=distinct),
            "exact_examples": self._table.exact_json(),
        }

    def _report(self) -> Report:
        certificate, steps = self._theorem.certificate, self._theorem.findings.lower_steps
        verdict = bounds_facts("TD", self.lower, self.upper, steps, interrupted=self.interrupted)
        return Report(
            [("target", certificate.target), ("learner", str(certificate.learner)), *verdict],
            *self._table.cells(),
            ["The set is empty."] * (self.upper == 0),
        )


def teach(
    target: Any,
    *,
    variables: str | Sequence[object] | None = None,
    weights: Any = None,
    time_limit: float | None = None,
    seed: int = 0,
    **learner: Unpack[LearnerOptions],
) -> TeachResult:
    """The smallest teaching set that the search finds, with proved bounds on the least size.

    The target is a polynomial (text or sympy), a file, or an array of points with optional
    `weights`. At the time limit, or on Ctrl-C, the result holds the best bounds proved so far.
    """
    search = partial(_search, target, variables, weights, whole_number("seed", seed, 0), learner)
    return TeachResult(*best_answer(search, time_limit))


def _search(
    given: Any,
    variables: str | Sequence[object] | None,
    weights: Any,
    seed: int,
    options: LearnerOptions,
) -> Iterator[Theorem[TeachCertificate]]:
    target, learner = read_task(given, variables, weights, options)
    return map(Theorem, certificates(target, learner, seed))
