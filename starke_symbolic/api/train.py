"""`train`: what a learner outputs on a set."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Unpack

from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.targets import Expansion
from starke_symbolic.learners.wording import counted
from starke_symbolic.parsing.learners import LearnerOptions, read_learner
from starke_symbolic.parsing.sets import read_set
from starke_symbolic.parsing.text import names
from starke_symbolic.proof.kernel.encoding import to_plain
from starke_symbolic.render.functions import (
    callers_symbols,
    function_expression,
    function_json,
    function_text,
)
from starke_symbolic.render.report import Fact, Report, read_digits
from starke_symbolic.results.base import Result
from starke_symbolic.time_limits import within
from starke_symbolic.training.decide import NO_MINIMIZER
from starke_symbolic.training.minimize import learn
from starke_symbolic.training.settled import KEPT_DIGITS, Learned

if TYPE_CHECKING:
    import sympy

_NAMED = 12


@dataclass(frozen=True, repr=False)
class Trained(Result):
    """For a result that shows what a learner outputs."""

    size: int
    """The number of examples, copies included."""
    variables: tuple[str, ...]
    _learner: Learner
    _minimizers: Sequence[tuple[Learned | None, Learned | None]]
    """For each output: a minimizer, and a second one."""
    _digits: int
    _classes: tuple[str, ...] = field(default=(), kw_only=True)
    _symbols: tuple[sympy.Basic, ...] = field(default=(), kw_only=True)

    @property
    def output(self) -> Any:
        """A minimizer of the objective, the bias included, as a sympy expression; for several
        outputs, a tuple of them. A number with no short closed form is a Float. None if there is no
        minimizer, or it could not be worked out."""
        return self._each(0, self._expression)

    @property
    def second_minimizer(self) -> Any:
        """Another one, where the minimizer is not unique."""
        return self._each(1, self._expression)

    def _expression(self, function: Learned | None) -> sympy.Expr | None:
        return function_expression(function, self._learner.kernel, self._digits, self._symbols)

    def _each(self, which: int, convert: Callable[[Learned | None], Any]) -> Any:
        found = tuple(convert(pair[which]) for pair in self._minimizers)
        return found[0] if len(found) == 1 or all(each is None for each in found) else found

    def _json(self, digits: int) -> dict[str, Any]:
        convert = partial(function_json, digits=min(digits, self._digits))
        return {
            "learner": to_plain(self._learner),
            "variables": list(self.variables),
            "size": self.size,
            "output": self._each(0, convert),
            "second_minimizer": self._each(1, convert),
        }

    def _setting_facts(self) -> list[tuple[str, Fact]]:
        # A stray column of the set becomes a variable, so the reader must see them.
        names = self.variables
        space = ", ".join(names) if 0 < len(names) <= _NAMED else counted(len(names), "variable")
        size = counted(self.size, "example")
        facts: list[tuple[str, Fact]] = [("learner", str(self._learner))]
        facts.append(("set", f"{size} in {space}"))
        if len(self._classes) == 2:
            facts.append(("classes", "{} as −1, and {} as 1".format(*self._classes)))
        elif self._classes:
            facts.append(("classes", f"{', '.join(self._classes)}: each as 1, against the rest"))
        return facts

    def _output_facts(self) -> list[tuple[str, Fact]]:
        facts: list[tuple[str, Fact]] = []
        for number, (output, second) in enumerate(self._minimizers, 1):
            if output:
                name = "output" if len(self._minimizers) == 1 else f"output {number}"
                facts.append((name, function_text(output)))
            if second:
                facts.append(("or else", function_text(second)))
        return facts


class TrainResult(Trained):
    """A learner's output on a set."""

    @property
    def unique(self) -> bool:
        """Whether there is exactly one minimizer; for perceptron loss, one direction."""
        return all(output and not second for output, second in self._minimizers)

    def _json(self, digits: int) -> dict[str, Any]:
        return {"unique": self.unique, **super()._json(digits)}

    def _report(self) -> Report:
        has_minimizer = all(output for output, _ in self._minimizers)
        verdict = "the minimizer is not unique" if has_minimizer else NO_MINIMIZER
        if self.unique:
            scale = ", up to a nonnegative factor" * self._learner.loss.learns_direction
            verdict = f"the minimizer is unique{scale}"
        return Report([*self._setting_facts(), ("result", verdict), *self._output_facts()])


def train(
    examples: Any,
    y: Any = None,
    *,
    variables: str | Sequence[object] | None = None,
    digits: int = KEPT_DIGITS,
    time_limit: float | None = None,
    **learner: Unpack[LearnerOptions],
) -> TrainResult:
    """The minimizer of the learner's objective on a set, and whether it is the only one.

    The examples are a CSV file, rows that end in the label, pairs (x, y), or points with their
    labels in `y`. Entries may be radicals. The output is exact where it has a short closed form,
    and otherwise right to `digits` digits. Raises UndecidedError at the time limit.
    """
    listed = None if variables is None else names.declared(variables)
    result = within(time_limit, partial(_train, examples, y, listed, read_digits(digits), learner))
    return replace(result, _symbols=callers_symbols(None, variables))


def _train(
    examples: Any, y: Any, variables: Sequence[str] | None, digits: int, options: LearnerOptions
) -> TrainResult:
    given = read_set(examples, y, variables)
    learner = read_learner(options, Expansion(given.variables, (), ()))
    learner.require_no_teacher("train")
    if learner.loss.is_classifier:
        given = given.for_a_classifier()
    found = [learn(learner, samples, given.variables, digits) for samples in given.outputs]
    return TrainResult(given.size, given.variables, learner, found, digits, _classes=given.classes)
