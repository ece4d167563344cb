"""`check`: whether a given set teaches a target."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Unpack, overload

from flint import fmpq

from starke_symbolic.algebra.decimals import decimal, to_float
from starke_symbolic.algebra.matrices import Rows
from starke_symbolic.algebra.numbers import ZERO
from starke_symbolic.api.conditions import ConditionResult
from starke_symbolic.api.parameters import check_condition, require_without
from starke_symbolic.api.train import Trained
from starke_symbolic.effort import giving_up_after
from starke_symbolic.errors import InputError, LimitError, UndecidedError
from starke_symbolic.learners.functions import Function, Sample
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.outputs import Outputs
from starke_symbolic.learners.targets import Target
from starke_symbolic.learners.wording import counted
from starke_symbolic.parsing.files.inputs import InputFile, as_file
from starke_symbolic.parsing.files.whole import FilePath, write_files
from starke_symbolic.parsing.learners import LearnerOptions, whole_number
from starke_symbolic.parsing.pools import Pool
from starke_symbolic.parsing.sets import further_names, read_set
from starke_symbolic.parsing.text.polynomials import read_rational
from starke_symbolic.proof.kernel.encoding import encode
from starke_symbolic.proof.kernel.teaching.set_claim import SetCertificate
from starke_symbolic.proof.kernel.theorem import Theorem
from starke_symbolic.render.functions import callers_symbols, function_text
from starke_symbolic.render.report import Fact, Report, read_digits
from starke_symbolic.results.base import Proved
from starke_symbolic.results.examples import ExampleTable, HasExamples
from starke_symbolic.tasks.claimed import Claimed, read_claimed
from starke_symbolic.tasks.models import read_model
from starke_symbolic.tasks.pools import pool_rows
from starke_symbolic.tasks.targets import read_target
from starke_symbolic.teaching.driver import certificates
from starke_symbolic.teaching.outputs import teach_outputs
from starke_symbolic.time_limits import best_answer
from starke_symbolic.training.decide import Decision, decisions, in_pool
from starke_symbolic.training.lower_bounds import fewest_examples
from starke_symbolic.training.rounding import up_to_rounding
from starke_symbolic.training.settled import KEPT_DIGITS, Learned

_SEARCH_SECONDS = 10
"""How long the search for a smaller set may hold up a verdict."""

NO_CERTIFICATE = (
    "only a set that teaches one output exactly has a certificate, and a direction only if its "
    "multiple is found in closed form"
)

Bounds = tuple[int | None, int | None]


@dataclass(frozen=True, repr=False)
class CheckResult(Trained):
    """A verdict on a set. It is true in a condition exactly when the set teaches the target."""

    _target: Target | Outputs | Learned
    _decision: Decision
    _tolerance: fmpq | None
    lower: int | None = 0
    """For a set that teaches: a proved lower bound on TD, or None if nothing teaches exactly."""
    upper: int | None = None
    """For a set that teaches: the size of the smallest exact teaching set that is known."""
    interrupted: bool = False
    """Whether a limit on time cut short the explanation, or the search for a smaller set."""
    _pool: Rows = ()

    def __bool__(self) -> bool:
        return self.teaches

    @property
    def teaches(self) -> bool:
        return self._decision.teaches

    @property
    def exact(self) -> bool:
        """False if the verdict is about the tolerance, or holds up to the cells' rounding."""
        return self._decision.exact

    @property
    def reason(self) -> str:
        return self._decision.reason

    @property
    def faulty_example(self) -> int | None:
        """The example that the reason names, counted from 1."""
        return self._decision.example

    @property
    def relative_distance(self) -> float | None:
        """From the output to the target, in the kernel's norm, relative to the target's norm."""
        return None if self._decision.distance is None else to_float(self._decision.distance)

    @property
    def scale(self) -> float | None:
        """For a set that teaches: the multiple of the target that it does."""
        return None if self._decision.scale is None else to_float(self._decision.scale)

    @property
    def suggested_tolerance(self) -> float | None:
        """For a set that fails by no more than rounding might: a tolerance at which it passes."""
        passing = self._decision.suggested_tolerance
        return None if passing is None else to_float(passing)

    @property
    def minimal(self) -> bool | None:
        """Whether no smaller set teaches the target exactly; None if that is not known."""
        if not self.teaches or self.lower is None:
            return None
        if self.size <= self.lower:
            return True
        return False if self.upper is not None and self.upper < self.size else None

    @property
    def certificate(self) -> str | None:
        """That the set teaches the target, as JSON text that `verify` accepts; None unless it does
        so exactly."""
        theorem = self._decision.theorem
        return None if theorem is None else encode(theorem.certificate)

    def save_certificate(self, path: FilePath) -> None:
        if (text := self.certificate) is None:
            raise InputError(NO_CERTIFICATE)
        write_files({path: text})

    def _json(self, digits: int) -> dict[str, Any]:
        decision, kept = self._decision, min(digits, self._digits)
        numbers = {
            "relative_distance": decision.distance,
            "scale": decision.scale,
            "tolerance": self._tolerance,
            "suggested_tolerance": decision.suggested_tolerance,
        }
        return {
            "teaches": self.teaches,
            "exact": self.exact,
            "reason": self.reason,
            "faulty_example": self.faulty_example,
            **{key: None if x is None else decimal(x, kept) for key, x in numbers.items()},
            "minimal": self.minimal,
            "lower": self.lower,
            "upper": self.upper,
            "interrupted": self.interrupted,
            **super()._json(digits),
        }

    def _report(self) -> Report:
        decision, target = self._decision, self._target
        what = "the target's direction" if self._learner.seeks_direction else "the target"
        verdict = f"the set {'teaches' if self.teaches else 'does not teach'} {what}"
        if self._tolerance is not None and not self.exact:
            tolerance = decimal(self._tolerance, 10)
            if decision.rounding:
                verdict += " up to the rounding of its decimals:"
            if self._learner.loss.learns_direction:
                # This bounds how far the examples move, and no distance between minimizers.
                verdict += f" once examples within {tolerance} of the boundary are moved onto it"
            else:
                verdict += f" to within {tolerance}"
        shown = target.brief() if isinstance(target, Outputs) else target
        facts: list[tuple[str, Fact]] = [
            ("target", function_text(shown) if isinstance(shown, Learned) else shown),
            *self._setting_facts(),
            *[("pool", counted(len(self._pool), "point"))] * bool(self._pool),
            ("result", f"{verdict}, exactly" if self.teaches and self.exact else verdict),
            ("why", self.reason),
        ]
        if decision.scale is not None and decision.scale != 1:
            facts.append(("taught", f"{decimal(decision.scale, 10)} × the target"))
        if not self.teaches:
            facts += self._output_facts()
        if decision.distance is not None and decision.distance != 0:
            facts.append(("distance", f"{decimal(decision.distance, 3)}, relative to the target"))
        if self.teaches:
            facts.append(("minimal", self._minimality()))
        notes = []
        if decision.suggested_tolerance is not None:
            passing = decimal(decision.suggested_tolerance, 1)
            notes.append(f"If the set is rounded: it passes with --tolerance {passing}")
        if self.interrupted:
            cut = "search for a smaller set" if self.teaches else "explanation"
            notes.append(f"The verdict is final, but the {cut} was stopped early.")
        return Report(facts, notes=notes)

    def _minimality(self) -> str:
        lower, upper = self.lower, self.upper
        if lower is None:
            return "no set teaches this target exactly"
        known = f"TD = {lower}" if lower == upper else f"{lower} ≤ TD ≤ {upper}"
        # The search ends once the lower bound is reached, however poor its upper one still is.
        if upper is None or self.size <= lower < upper:
            known = f"TD ≥ {lower}"
        if self.size < lower:
            return f"smaller than any exact teaching set: {known}"
        if self.minimal is None:
            return f"not known: {known}"
        if self.minimal or upper is None:
            return f"yes: {known}"
        return f"no: {known}, and `teach` gives a set that is smaller by {self.size - upper}"


class VerifiedSet(Proved[SetCertificate], HasExamples):
    """What `verify` gives for the certificate of a `check`."""

    @property
    def _table(self) -> ExampleTable:
        theorem = self._theorem
        return ExampleTable(theorem.certificate.target.variables, theorem.findings.examples)

    def _json(self, digits: int) -> dict[str, Any]:
        examples = self._table.json(digits, distinct=True)
        return {"claim": self.claim, "variables": list(self.variables), "examples": examples}

    def _report(self) -> Report:
        return Report([("result", self.claim)], *self._table.cells())


@overload
def check(
    target: Any, examples: Any, y: Any = None, *, parameter: None = None, **options: Any
) -> CheckResult: ...
@overload
def check(
    target: Any, examples: Any, y: Any = None, *, parameter: Any, **options: Any
) -> ConditionResult: ...
def check(  # type: ignore[misc]
    target: Any,
    examples: Any,
    y: Any = None,
    *,
    tolerance: object = None,
    variables: str | Sequence[object] | None = None,
    weights: Any = None,
    parameter: Any = None,
    pool: Any = None,
    digits: int = KEPT_DIGITS,
    time_limit: float | None = None,
    seed: int = 0,
    **learner: Unpack[LearnerOptions],
) -> CheckResult | ConditionResult:
    """Whether the target is the learner's only minimizer on the set, and if so whether it is least.

    The target is as for `teach` and the examples as for `train`; both may hold radicals. The
    decision is exact, unless a `tolerance` bounds the relative distance of every minimizer from
    the target; for perceptron loss, it bounds how far examples may move onto the target's boundary.
    With no tolerance, cells of 15 digits or more are taken as rounded; 0 takes them as exact.
    Raises UndecidedError if time runs out first, or two numbers cannot be compared.

    With a `parameter`, or several, the result is the condition on them under which the set teaches.
    """
    if parameter is not None:
        require_without({"tolerance": tolerance, "pool": pool})
        return check_condition(
            target, examples, y, parameter, variables, weights, time_limit, learner
        )
    started, seed = time.monotonic(), whole_number("seed", seed, 0)
    allowed = None if tolerance is None else read_rational(tolerance, "tolerance")
    if allowed is not None and allowed < 0:
        raise InputError(f"the tolerance must be 0 or positive, not {allowed}")
    target = as_file(target)
    if isinstance(examples, str | os.PathLike):
        examples = InputFile.of(examples)
    read = partial(_read_target, target, examples, y, variables, weights, learner)
    read_pool = None if pool is None else partial(_pool_rows, Pool(pool), target, variables)
    work = partial(_verdicts, read, examples, y, read_pool, allowed, read_digits(digits))
    result, interrupted = best_answer(work, time_limit)
    result = replace(result, interrupted=interrupted, _symbols=callers_symbols(target, variables))
    seconds = _SEARCH_SECONDS if time_limit is None else started + time_limit - time.monotonic()
    if not result.teaches or seconds <= 0 or interrupted:
        return result
    read_again = None
    if isinstance(result._target, Learned):
        if result._pool or (result.lower or 0) >= result.size:
            return result
        read_again = partial(read_target, target, result.variables, weights)
    # The verdict stands even if `teach` cannot take this target.
    with suppress(UndecidedError, InputError):
        search = partial(
            _bounds, read_again or result._target, result._learner, result._pool, result.size, seed
        )
        seconds = min(seconds, _SEARCH_SECONDS)
        if time_limit is None:
            with giving_up_after(seconds):
                (lower, upper), interrupted = best_answer(search, None)
        else:
            (lower, upper), interrupted = best_answer(search, seconds)
        sizes = [size for size in (upper, result.upper) if size is not None]
        return replace(result, lower=lower, upper=min(sizes, default=None), interrupted=interrupted)
    return result


def _read_target(
    given: Any,
    examples: Any,
    y: Any,
    variables: str | Sequence[object] | None,
    weights: Any,
    options: LearnerOptions,
) -> Claimed:
    """A set's header may name variables that the target does not mention."""
    claimed = read_claimed(given, variables, weights, options)
    target = claimed.outputs[0]
    if variables is None and not target.terms:
        named = further_names(examples, y, target.variables)
        if named:
            return read_claimed(given, named, weights, options)
    if not target.variables and claimed.learner.regularizer.is_zero:
        # `teach` reads a bare number this way, and its bounds must be about the same space.
        return read_claimed(given, ["x"], weights, options)
    return claimed


def _pool_rows(
    pool: Pool, target: Any, listed: str | Sequence[object] | None, variables: Sequence[str]
) -> Rows:
    return pool_rows(pool, variables, read_model(target, listed, None))


def _verdicts(
    read: partial[Claimed],
    examples: Any,
    y: Any,
    read_pool: partial[Rows] | None,
    tolerance: fmpq | None,
    digits: int,
) -> Iterator[CheckResult]:
    claimed = read()
    (target, *others), learner = claimed.outputs, claimed.learner
    given = read_set(examples, y, target.variables)
    if learner.loss.is_classifier:
        given = given.for_a_classifier()
    outputs = given.outputs if given.size else [[] for _ in claimed.outputs]
    if len(outputs) != len(claimed.outputs):
        labelled = "1" if len(outputs) == 1 else f"several outputs ({len(outputs)})"
        raise InputError(
            f"the target has {counted(len(claimed.outputs), 'output')}, and the set has labels "
            f"for {labelled}"
        )
    if others and read_pool:
        raise InputError("--pool does not go with a model of several outputs")
    shown = claimed.rational or Learned.of(target, digits)
    rows = read_pool(target.variables) if read_pool else ()
    pairs = zip(claimed.outputs, outputs, strict=True)
    streams = [_decisions(learner, *pair, rows, tolerance, digits) for pair in pairs]
    # One output's verdict is told at once, and its explanation follows.
    for each in [[list(s)[-1] for s in streams]] if others else ([d] for d in streams[0]):
        decision = _for_all(each)
        minimizers = [(d.output, d.second_minimizer) for d in each]
        result = CheckResult(
            given.size,
            given.variables,
            learner,
            minimizers,
            digits,
            shown,
            decision,
            tolerance or decision.rounding,
            upper=given.size if decision.teaches and decision.exact else None,
            _pool=rows,
            _classes=given.classes,
        )
        yield result
    if result.teaches and claimed.rational is None:
        with suppress(UndecidedError, LimitError):
            yield replace(result, lower=fewest_examples(learner, target))


def _decisions(
    learner: Learner,
    target: Function,
    given: Sequence[Sample],
    pool: Rows,
    tolerance: fmpq | None,
    digits: int,
) -> Iterator[Decision]:
    def decide(samples: Sequence[Sample], allowed: fmpq | None) -> Iterator[Decision]:
        verdicts = decisions(learner, samples, target, allowed, digits)
        return in_pool(verdicts, samples, pool, allowed) if pool else verdicts

    if tolerance is None and (rounded := up_to_rounding(decide, given, target)):
        return iter([rounded])
    return decide(given, tolerance or None)


def _for_all(outputs: Sequence[Decision]) -> Decision:
    """The verdict on the output that fares worst, which bounds the others."""
    if len(outputs) == 1:
        return outputs[0]
    number, worst = max(
        enumerate(outputs, 1),
        key=lambda pair: (
            not pair[1].teaches,
            not pair[1].exact,
            to_float(pair[1].distance or ZERO),
        ),
    )
    which = "For every output" if worst.teaches else f"For output {number}"
    rounding = max((each.rounding for each in outputs if each.rounding), default=None)
    return replace(
        worst,
        reason=f"{which}: {worst.reason}",
        theorem=None,
        rounding=rounding if worst.teaches else None,
        suggested_tolerance=None,
    )


def _bounds(given: Any, learner: Learner, pool: Rows, size: int, seed: int) -> Iterator[Bounds]:
    """A target with radicals comes as the function that reads it into a number field."""
    target = given() if callable(given) else given
    if isinstance(target, Outputs):
        shared = Theorem(teach_outputs(target, learner, seed)).certificate
        yield shared.lower, shared.upper
        return
    if pool:
        from starke_symbolic.teaching.pool.driver import pool_bounds

        yield from pool_bounds(target, learner, pool, size, seed)
        return
    for certificate in certificates(target, learner, seed):
        proved = Theorem(certificate).certificate
        yield proved.lower, proved.upper
        if proved.lower is None or proved.lower >= size:
            return
