"""`groebner`: the route of Qian et al., through system (6)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import TYPE_CHECKING, Any

from starke_symbolic.algebra.forms import Form, terms_of
from starke_symbolic.algebra.monomials import monomials
from starke_symbolic.algebra.power_sums import basis_at, system, unknowns
from starke_symbolic.api.forms import read_form
from starke_symbolic.learners.targets import Polynomial, polynomial_of
from starke_symbolic.learners.wording import counted
from starke_symbolic.parsing.learners import whole_number
from starke_symbolic.render.report import Fact, Report
from starke_symbolic.results.base import Result
from starke_symbolic.time_limits import within

if TYPE_CHECKING:
    import sympy


@dataclass(frozen=True, repr=False)
class GroebnerResult(Result):
    """System (6) with m = `terms`, and its reduced degree-lexicographic Gröbner basis."""

    terms: int
    _target: Polynomial
    _sides: tuple[tuple[Polynomial, Polynomial], ...]
    _basis: tuple[Polynomial, ...]
    _is_least: bool

    @property
    def solvable(self) -> bool:
        """Whether the system has a complex solution, that is, whether the basis is not {1}."""
        return not any(member.degree == 0 for member in self._basis)

    @property
    def system(self) -> tuple[sympy.Eq, ...]:
        import sympy

        from starke_symbolic.render.symbolic import expression

        return tuple(
            sympy.Eq(
                expression(left.variables, left.terms), expression((), right.terms), evaluate=False
            )
            for left, right in self._sides
        )

    @property
    def basis(self) -> tuple[sympy.Expr, ...]:
        from starke_symbolic.render.symbolic import expression

        return tuple(expression(member.variables, member.terms) for member in self._basis)

    def _json(self, digits: int) -> dict[str, Any]:
        return {
            "terms": self.terms,
            "solvable": self.solvable,
            "claim": self.claim,
            "system": [f"{left} = {right}".replace("^", "**") for left, right in self._sides],
            "basis": [str(member).replace("^", "**") for member in self._basis],
        }

    def _report(self) -> Report:
        facts: list[tuple[str, Fact]] = [("target", self._target), ("result", self.claim)]
        equations = [f"{left} = {right}" for left, right in self._sides]
        facts += [("system (6)" * (i == 0), equation) for i, equation in enumerate(equations)]
        title = f"basis ({len(self._basis)})"
        facts += [(title * (i == 0), str(member)) for i, member in enumerate(self._basis)]
        return Report(facts)

    @property
    def claim(self) -> str:
        """What the basis shows, in words."""
        if not self.solvable:
            return (
                f"At m = {self.terms} the basis is {{1}}, so the complex rank exceeds {self.terms}."
            )
        found = (
            f"The least m whose basis is not {{1}} is {self.terms}. That is the complex rank."
            if self._is_least
            else f"At m = {self.terms} the basis is not {{1}}, so the complex rank is at most m."
        )
        more = f"more than {counted(self.terms, 'example')}"
        return f"{found} Teaching needs real points, and may take {more}."


def groebner(
    target: Any,
    *,
    terms: int | None = None,
    variables: str | Sequence[object] | None = None,
    weights: Any = None,
    degree: int | None = None,
    time_limit: float | None = None,
) -> GroebnerResult:
    """System (6) and its basis at m = `terms`, or at the least m where the basis is not {1}.

    That m is the complex Waring rank. The work grows so fast that m = 5 is out of reach;
    `waring_rank` is the quick route. Raises UndecidedError at the time limit.
    """
    size = None if terms is None else whole_number("terms", terms, 0)
    read = partial(read_form, target, variables, weights, degree)
    return within(time_limit, partial(_solve, read, size))


def _solve(read: partial[Any], terms: int | None) -> GroebnerResult:
    target, _ = read()
    form = target.form()
    for size in count() if terms is None else [terms]:
        names, exponents = unknowns(form.dimension, size), monomials(form.dimension, form.degree)
        left = list(map(terms_of, system(Form(form.dimension, form.degree, {}), size)))
        sides = list(zip(left, map(form.moment, exponents), strict=True))
        if form.is_rational:
            basis = list(map(terms_of, basis_at(form, size)))
        else:
            from starke_symbolic.algebra.field_groebner import field_basis

            basis = field_basis([(*sums, ((0,) * len(names), -m)) for sums, m in sides], names)
        result = GroebnerResult(
            size,
            target,
            tuple((Polynomial(names, sums), polynomial_of((), [((), m)])) for sums, m in sides),
            tuple(polynomial_of(names, member) for member in basis),
            terms is None,
        )
        if result.solvable:
            break
    return result
