"""`teach_perceptron`: the fewest examples that bring an online perceptron to a target."""

from functools import partial
from typing import Any, get_args

from starke_symbolic.api.online import PerceptronTeacher
from starke_symbolic.errors import InputError
from starke_symbolic.learners.wording import vector_text
from starke_symbolic.parsing.learners import choice, read_positive
from starke_symbolic.parsing.points import read_weights
from starke_symbolic.parsing.text.names import numbered
from starke_symbolic.proof.extensions.perceptron_claim import (
    Goal,
    KnownStart,
    PerceptronCertificate,
)
from starke_symbolic.proof.kernel.findings import LabelledPoint
from starke_symbolic.proof.kernel.theorem import Theorem
from starke_symbolic.render.lemmas import sentences
from starke_symbolic.render.report import Cell, Fact, Report
from starke_symbolic.results.base import Bounded, bounds_facts
from starke_symbolic.results.examples import ExampleTable, HasExamples
from starke_symbolic.teaching.perceptron import from_known_start, from_unknown_start
from starke_symbolic.time_limits import within


class PerceptronResult(Bounded[PerceptronCertificate, int], HasExamples):
    """A sequence of at most `upper` examples, with a proof that none has fewer than `lower`."""

    @property
    def variables(self) -> tuple[str, ...]:
        return numbered(len(self._theorem.certificate.target))

    def teacher(self) -> PerceptronTeacher:
        """A new teacher, at the start of the sequence."""
        return PerceptronTeacher(self._theorem.certificate.plan)

    @property
    def _branches(self) -> dict[str, ExampleTable]:
        """The two sequences for an unknown start, by what the first example does; else none."""
        plan = self._theorem.certificate.plan
        if isinstance(plan, KnownStart) or not plan.is_adaptive:
            return {}
        return {
            name: ExampleTable(
                self.variables,
                [LabelledPoint(e.x, e.y) for e in plan.examples(first_updated=updated)],
            )
            for name, updated in (("updated", True), ("not_updated", False))
        }

    @property
    def _table(self) -> ExampleTable:
        if self._branches:
            raise InputError(
                "from an unknown start, the examples depend on the learner's updates, so there is "
                "no one list of them; the result's teacher() gives them one at a time"
            )
        return ExampleTable(self.variables, self._theorem.findings.examples)

    def _json(self, digits: int) -> dict[str, Any]:
        entries: dict[str, Any] = {
            **self._bounds_json(),
            "interrupted": self.interrupted,
            "variables": list(self.variables),
        }
        if not self._branches:
            return entries | _listed(self._table, digits)
        return entries | {name: _listed(table, digits) for name, table in self._branches.items()}

    def _report(self) -> Report:
        certificate, findings = self._theorem.certificate, self._theorem.findings
        plan, target = certificate.plan, vector_text(certificate.target)
        if isinstance(plan, KnownStart):
            goal = f"the direction of {target}" if plan.goal == "direction" else target
            start, notes = f"start {vector_text(plan.start)}", [sentences(findings.upper_steps)]
        else:
            goal = f"{target}, to a cosine of at least {1 - plan.epsilon}"
            start = f"unknown start of norm at most {plan.start_norm}"
            notes = ["The bounds are for a teacher whose labels never contradict the target."]
        facts: list[tuple[str, Fact]] = [
            ("target", goal),
            ("learner", f"online perceptron, rate {certificate.rate}, {start}"),
            *bounds_facts("TD", self.lower, self.upper, findings.lower_steps, interrupted=False),
        ]
        if not self._branches:
            return Report(facts, *self._table.cells(), notes)
        (header, short), (_, long) = (table.cells() for table in self._branches.values())
        whens = ["first", "then, if it updated", "otherwise", "and then"]
        rows: list[list[Cell]] = [[w, *r] for w, r in zip(whens, short + long[1:], strict=True)]
        return Report(facts, ["when", *header], rows, notes)


def teach_perceptron(
    target: Any,
    *,
    start: Any = None,
    goal: Goal = "direction",
    start_norm: object = None,
    epsilon: object = None,
    rate: object = 1,
    time_limit: float | None = None,
) -> PerceptronResult:
    """The shortest teaching sequence that brings an online perceptron to the target.

    From a known `start`, the learner ends on the target's direction, or with `goal="vector"` at
    the target itself. From an unknown start of norm at most `start_norm`, it ends at a cosine of at
    least 1 − `epsilon` with the target. A vector is a sequence of numbers, or text such as "1,2".
    """
    prove = partial(_prove, target, start, goal, start_norm, epsilon, rate)
    return PerceptronResult(within(time_limit, prove))


def _prove(
    given: Any, start: Any, goal: Goal, start_norm: object, epsilon: object, given_rate: object
) -> Theorem[PerceptronCertificate]:
    target, rate = read_weights(given, "target"), read_positive(given_rate, "rate")
    if choice("goal", goal, get_args(Goal)) == "direction" and not any(target):
        raise InputError("the target is 0, which has no direction")
    if start is not None and start_norm is None and epsilon is None:
        known = read_weights(start, "start", len(target))
        return Theorem(from_known_start(target, rate, known, goal))
    if start is not None or start_norm is None or epsilon is None:
        raise InputError("give either the start (--start), or both --start-norm and --epsilon")
    if goal == "vector":
        raise InputError("from an unknown start only a direction can be taught, not the vector")
    gap = read_positive(epsilon, "epsilon")
    if gap >= 1:
        raise InputError(f"epsilon must be below 1, since 1 − epsilon is a cosine, not {gap}")
    bound = read_positive(start_norm, "the bound on the start's norm")
    return Theorem(from_unknown_start(target, rate, bound, gap))


def _listed(table: ExampleTable, digits: int) -> dict[str, Any]:
    return {"examples": table.json(digits), "exact_examples": table.exact_json()}
