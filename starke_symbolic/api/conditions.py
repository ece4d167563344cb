"""`check` with parameters: the condition under which a set teaches."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from starke_symbolic.effort import giving_up_after
from starke_symbolic.errors import InputError
from starke_symbolic.render.report import Report
from starke_symbolic.results.base import Result

if TYPE_CHECKING:
    import sympy

    from starke_symbolic.training.with_parameters import ParametricSet


@dataclass(frozen=True, repr=False)
class ConditionResult(Result):
    """For which values of its parameters a set teaches a target."""

    when: sympy.Basic
    """A sympy condition. It is false where a cell or the learner is undefined, too."""
    parameters: tuple[sympy.Symbol, ...]
    variables: tuple[str, ...]
    _learner: str

    @property
    def teaches(self) -> bool | None:
        """None if that depends on the parameters."""
        return bool(self.when) if self.when in (True, False) else None

    def __bool__(self) -> bool:
        if self.teaches is None:
            raise InputError("whether this set teaches depends on the parameters; see `when`")
        return self.teaches

    def _json(self, digits: int) -> dict[str, Any]:
        from starke_symbolic.render.formulas import readable

        return {
            "when": readable(self.when),
            "teaches": self.teaches,
            "parameters": list(map(str, self.parameters)),
            "variables": list(self.variables),
        }

    def _report(self) -> Report:
        from starke_symbolic.render.formulas import shown

        where = f"exactly when {shown(self.when)}"
        if self.teaches is not None:
            listed = ", ".join(map(str, self.parameters))
            where = f"for {'every' if self.teaches else 'no'} value of {listed}"
        return Report(
            [("learner", self._learner), ("result", f"the set teaches the target {where}")]
        )


def decide(
    read: Callable[[], ParametricSet], symbols: tuple[sympy.Symbol, ...], seconds: float
) -> ConditionResult:
    from starke_symbolic.algebra.conditions import condition_for
    from starke_symbolic.algebra.formulas import symbol
    from starke_symbolic.render.formulas import learner_text, regularizer_sum

    given = read()
    with giving_up_after(seconds):
        when = condition_for(given.teaches)
    if when is None:
        raise InputError(
            "at no value of the parameters is every cell defined, every count of copies at least "
            "1, and the regularizer increasing and convex"
        )
    own = {symbol(str(each)): each for each in symbols}
    learner = learner_text(given.learner, regularizer_sum(given.regularizer))
    return ConditionResult(when.xreplace(own), symbols, given.variables, learner)
