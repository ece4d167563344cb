"""An answer that depends on a parameter: bounds as formulas, case by case."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from starke_symbolic.errors import InputError
from starke_symbolic.proof.kernel.theorem import Certificate
from starke_symbolic.render.report import Fact, Report
from starke_symbolic.results.base import Proved, Status

if TYPE_CHECKING:
    import sympy
    from matplotlib.figure import Figure

_BOUNDARY_DIGITS = 12
_ROUNDED = "The decimals are rounded roots of polynomials, which the JSON and `cases` give exactly."


class Case(NamedTuple):
    """Proved bounds where a condition holds, in sympy. Both are oo if nothing teaches there."""

    when: sympy.Basic
    lower: sympy.Expr
    upper: sympy.Expr


@dataclass(frozen=True, repr=False)
class CasesResult(Proved[Certificate]):
    """Bounds as functions of a parameter. Exactly one case holds at each allowed value of it."""

    _symbol: Any = field(default=None, compare=False, kw_only=True)

    @property
    @abstractmethod
    def _parameter_name(self) -> str: ...

    @property
    @abstractmethod
    def _quantity(self) -> str:
        """What is bounded, such as "TD"."""

    @abstractmethod
    def _cases(self) -> list[Case]: ...

    @abstractmethod
    def _setting(self) -> list[tuple[str, Fact]]:
        """The first lines of the report: the target, and the learner if there is one."""

    @property
    def parameter(self) -> sympy.Symbol:
        """The symbol in the formulas. It is the caller's own, if one was given."""
        import sympy

        return sympy.Symbol(self._parameter_name) if self._symbol is None else self._symbol

    @cached_property
    def cases(self) -> tuple[Case, ...]:
        """Those with the same bounds are one case."""
        import sympy

        conditions: dict[tuple[sympy.Expr, sympy.Expr], list[sympy.Basic]] = {}
        for when, lower, upper in self._cases():
            conditions.setdefault((sympy.S(lower), sympy.S(upper)), []).append(when)
        return tuple(Case(sympy.Or(*whens), *bounds) for bounds, whens in conditions.items())

    @property
    def status(self) -> Status:
        """`exact` if the bounds meet in every case."""
        return "exact" if all(case.lower == case.upper for case in self.cases) else "bounded"

    @property
    def lower(self) -> sympy.Expr:
        """A sympy `Piecewise`, which is nan where the parameter's value is not allowed."""
        import sympy

        return sympy.Piecewise(*((case.lower, case.when) for case in self.cases))

    @property
    def upper(self) -> sympy.Expr:
        import sympy

        return sympy.Piecewise(*((case.upper, case.when) for case in self.cases))

    @property
    def piecewise(self) -> sympy.Expr:
        """The answer itself, if the bounds meet in every case."""
        if self.status != "exact":
            raise InputError("the bounds do not meet in every case; take `lower` or `upper`")
        return self.upper

    def plot(self, start: float | None = None, end: float | None = None) -> Figure:
        """Both bounds against the parameter; by default, over a range that shows each case."""
        from starke_symbolic.render.cases_figure import draw

        return draw(self.parameter, self._quantity, self.cases, start, end)

    def _verdict(self) -> dict[str, Any]:
        from starke_symbolic.render.formulas import readable

        cases = [dict(zip(Case._fields, map(readable, case), strict=True)) for case in self.cases]
        return {"claim": self.claim, "status": self.status, "cases": cases}

    def _json(self, digits: int) -> dict[str, Any]:
        return self._verdict() | {
            "parameter": self._parameter_name,
            "interrupted": self.interrupted,
        }

    def _report(self) -> Report:
        import sympy

        from starke_symbolic.render.formulas import shown

        def verdict(case: Case) -> str:
            lower, upper = shown(case.lower), shown(case.upper)
            if case.lower.is_infinite:
                return "unteachable"
            exact = f"{self._quantity} = {lower}"
            return exact if case.lower == case.upper else f"{lower} ≤ {self._quantity} ≤ {upper}"

        ending = "the search was stopped early" if self.interrupted else "the bounds do not meet"
        proved = "proved" if self.status == "exact" else f"both bounds proved; {ending}"
        always = f"for every {self._parameter_name}"
        # A root's polynomial may fill several lines, so a reader gets its digits.
        sides = {side for case in self.cases for r in case.when.atoms(sympy.Rel) for side in r.args}
        rounded = {s: s.n(_BOUNDARY_DIGITS) for s in sides if s.is_number and s.has(sympy.CRootOf)}
        lines = [
            f"{verdict(case)} {always if when is sympy.true else 'if ' + shown(when)}"
            for case in self.cases
            for when in [case.when.xreplace(rounded)]
        ]
        result = f"{lines[0]}, {proved}" if len(lines) == 1 else "\n".join([*lines, f"({proved})"])
        return Report([*self._setting(), ("result", result)], notes=[_ROUNDED] * bool(rounded))
