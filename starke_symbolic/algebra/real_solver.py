"""Whether formulas in real parameters can have given signs together, asked of Z3.

Z3 decides polynomial inequalities. A root, a quotient, exp or a ceiling becomes a new variable with
some facts that are true of it. So "impossible" is always right, and "possible" may mean undecided.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import starmap
from typing import Any

import sympy
import z3
from flint import arb, ctx, fmpq

from starke_symbolic.algebra.formulas import Signs
from starke_symbolic.algebra.roots import ends
from starke_symbolic.effort import report

Case = Mapping[sympy.Expr, Signs]
"""Where each of some formulas has one of its signs."""

_STEPS = 300_000
"""For one question. Unlike seconds, steps give the same answer on every machine."""
_MILLISECONDS = 2000
"""For one question too, since a step with algebraic numbers can take any time."""
_BITS = 128


class RealSolver:
    def __init__(self) -> None:
        self._context = z3.Context()
        self._solver = z3.Tactic("qfnra-nlsat", self._context).solver()
        # Left to catch Ctrl-C, Z3 would answer "unknown", and Python would never hear of it.
        self._solver.set(rlimit=_STEPS, timeout=_MILLISECONDS, ctrl_c=False)
        self._terms: dict[sympy.Expr, Any] = {}
        self._facts: list[Any] = []
        self._literal = cache(self._new_literal)

    def is_possible(self, case: Case, *others: Any) -> bool:
        """Whether the case may hold, together with conditions from `any_of` or `none_of`."""
        report("comparing formulas")
        self._solver.reset()
        for condition in (*starmap(self._literal, case.items()), *others, *self._facts):
            # The solver's own `add` takes longer to look at a condition than Z3 does to decide it.
            z3.Z3_solver_assert(self._context.ref(), self._solver.solver, condition.as_ast())
        return bool(self._solver.check() != z3.unsat)

    def any_of(self, cases: Sequence[Case]) -> Any:
        each = (z3.And(*starmap(self._literal, case.items()), self._context) for case in cases)
        return z3.Or(*each, self._context)

    def none_of(self, cases: Sequence[Case]) -> Any:
        return z3.Not(self.any_of(cases))

    def _new_literal(self, formula: sympy.Expr, signs: Signs) -> Any:
        x = self._term(formula)
        tests = {-1: x >= 0, 0: x != 0, 1: x <= 0}
        return z3.And(*(test for side, test in tests.items() if side not in signs), self._context)

    def _term(self, formula: sympy.Expr) -> Any:
        if formula not in self._terms:
            self._terms[formula] = self._translated(formula)
        return self._terms[formula]

    def _number(self, value: object) -> Any:
        return z3.RealVal(str(value), self._context)

    def _translated(self, formula: sympy.Expr) -> Any:
        if formula.is_Rational:
            return self._number(fmpq(formula.p, formula.q))
        if formula.is_Add or formula.is_Mul:
            return (z3.Sum if formula.is_Add else z3.Product)(*map(self._term, formula.args))
        base, exponent = formula.as_base_exp()
        count, rest = exponent.as_coeff_Mul(rational=True)
        if abs(count.p) > 1 or (count.p < 0 and (count.q, rest) != (1, 1)):
            unit = self._term(base ** (rest / count.q))
            power = z3.Product(*[unit] * abs(count.p))
            return power if count > 0 else self._inverse(power)
        if exponent == -1:
            return self._inverse(self._term(base))
        new = z3.FreshReal("v", self._context)
        if base is sympy.E:
            x = self._term(exponent)
            self._facts += [new > 0, z3.If(x == 0, new == 1, new > 1 + x), (x < 0) == (new < 1)]
            if exponent.is_Rational:
                with ctx.workprec(_BITS):
                    low, high = ends(arb(fmpq(exponent.p, exponent.q)).exp())
                self._facts += [self._number(low) <= new, new <= self._number(high)]
        elif exponent != 1 and exponent.is_Rational:
            x = self._term(base)
            is_root = z3.And(new >= 0, z3.Product(*[new] * exponent.q) == x)
            self._facts.append(z3.Implies(x >= 0, is_root))
        elif isinstance(formula, sympy.Abs | sympy.sign):
            x = self._term(formula.args[0])
            size = x if isinstance(formula, sympy.Abs) else self._number(1)
            return z3.If(x > 0, size, z3.If(x < 0, -size, 0))
        elif isinstance(formula, sympy.ceiling | sympy.floor):
            gap = (new - self._term(formula.args[0])) * (1 if formula.func is sympy.ceiling else -1)
            self._facts += [gap >= 0, gap < 1, *(z3.Or(new <= k, new >= k + 1) for k in (-1, 0, 1))]
        return new

    def _inverse(self, x: Any) -> Any:
        new = z3.FreshReal("v", self._context)
        self._facts.append(z3.Or(x == 0, new * x == 1))
        return new
