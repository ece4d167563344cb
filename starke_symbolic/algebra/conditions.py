"""The condition on parameters under which a test passes.

The test asks for the signs of formulas. Where a sign depends on the parameters, it is run once for
each answer, so its runs part the parameters' space into cases. A passing case is then widened for
as long as it provably meets no other kind. So the condition is right however little Z3 decides.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

import sympy
from flint import fmpq, fmpq_mpoly_ctx

from starke_symbolic import limits
from starke_symbolic.algebra.closed_forms import rational
from starke_symbolic.algebra.formulas import ANY, NULL, POSITIVE, Signs
from starke_symbolic.algebra.real_solver import Case, RealSolver

_RELATIONS = {(0,): "==", (-1, 1): "!=", (1,): ">", (0, 1): ">=", (-1,): "<", (-1, 0): "<="}
_MIRRORED = str.maketrans("<>", "><")


class Branch:
    """One run of a test. It answers within its case, and leaves the other answers waiting."""

    def __init__(self, solver: RealSolver, case: Case, waiting: list[Case]) -> None:
        self.case, self._solver, self._waiting = dict(case), solver, waiting

    def sign(self, formula: sympy.Expr) -> int:
        if self.has(formula, NULL):
            return 0
        return 1 if self.has(formula, POSITIVE) else -1

    def has(self, formula: sympy.Expr, signs: Signs) -> bool:
        """Whether the formula's sign is one of these. It must be defined throughout the case."""
        side, factors = _factored(formula)
        if not side:
            return 0 in signs
        if len(factors) == 1 and factors[0][1] % 2:
            return self._chosen(factors[0][0], Signs(s * side for s in signs))
        if any(self._chosen(factor, NULL) for factor, _ in factors):
            return 0 in signs
        if (1 in signs) != (-1 in signs):
            for factor, power in factors:
                side *= -1 if power % 2 and not self._chosen(factor, POSITIVE) else 1
        return side in signs

    def _chosen(self, factor: sympy.Expr, signs: Signs) -> bool:
        left = self.case.get(factor, ANY)
        if left <= signs or not left & signs:
            return bool(left <= signs)
        inside, outside = ({**self.case, factor: part} for part in (left & signs, left - signs))
        is_inside = self._solver.is_possible(inside)
        if is_inside and self._solver.is_possible(outside):
            self._waiting.append(outside)
        self.case = inside if is_inside else outside
        return is_inside


def condition_for(test: Callable[[Branch], bool | None]) -> sympy.Basic | None:
    """The test gives None at values that are not allowed, and so does this if all are such."""
    solver, waiting, runs = RealSolver(), list[Case]([{}]), list[tuple[Case, bool | None]]()
    while waiting:
        limits.SIGN_CASES.enforce(len(runs) + len(waiting))
        branch = Branch(solver, waiting.pop(), waiting)
        verdict = test(branch)
        runs.append((branch.case, verdict))
    if all(verdict is None for _, verdict in runs):
        return None
    passing = sorted((case for case, verdict in runs if verdict), key=len)
    cases = _simplest(solver, passing, [case for case, verdict in runs if not verdict])
    common = [item for item in (cases or [{}])[0].items() if all(item in c.items() for c in cases)]
    rest = ([_relation(*item) for item in case.items() if item not in common] for case in cases)
    return sympy.And(
        *(_relation(*item) for item in common), sympy.Or(*(sympy.And(*r) for r in rest))
    )


def _simplest(solver: RealSolver, passing: Sequence[Case], failing: Sequence[Case]) -> list[Case]:
    found: list[Case] = []
    fails, is_new = solver.any_of(failing), solver.none_of([])
    for case in passing:
        if not solver.is_possible(case, is_new):
            continue
        wider = dict(case)
        for factor in _plainer(case):
            signs = Signs(s for s in ANY if solver.is_possible({**wider, factor: Signs({s})}))
            wider.setdefault(factor, signs)
        for factor in sorted(wider, key=_complexity, reverse=True):
            rest = {other: signs for other, signs in wider.items() if other != factor}
            if wider[factor] == ANY or not solver.is_possible(rest, fails):
                wider = rest
        for factor, side in [(f, s) for f, signs in wider.items() for s in sorted(ANY - signs)]:
            added = {**wider, factor: Signs({side})}
            if solver.is_possible(added) and not solver.is_possible(added, fails):
                wider[factor] |= {side}
        found.append({factor: signs for factor, signs in wider.items() if signs != ANY})
        is_new = solver.none_of(found)
    for case in found[::-1]:
        others = [other for other in found if other is not case]
        if not solver.is_possible(case, solver.none_of(others)):
            found = others
    return found


def _plainer(case: Case) -> Iterator[sympy.Expr]:
    """Formulas that may say the same more simply, as a² + b² − 1 does for √(a² + b²) − 1."""
    for factor in case:
        for call in sorted(factor.atoms(sympy.Function), key=sympy.default_sort_key):
            yield from (other for other, _ in _factored(call.args[0])[1])
        for root in sorted(factor.atoms(sympy.Pow), key=sympy.default_sort_key):
            if root.exp == sympy.S.Half and root.free_symbols:
                conjugate = factor.xreplace({root: -root})
                yield from (other for other, _ in _factored(factor * conjugate)[1])


def _complexity(formula: sympy.Expr) -> tuple[int, int, str]:
    roots = sum(not power.exp.is_Integer for power in formula.atoms(sympy.Pow))
    return roots + len(formula.atoms(sympy.Function)), sympy.count_ops(formula), str(formula)


@lru_cache(maxsize=4096)
def _factored(formula: sympy.Expr) -> tuple[int, tuple[tuple[sympy.Expr, int], ...]]:
    """A sign, and irreducible factors with their powers, whose product has the formula's sign."""
    side, factors = 1, []
    for part in map(sympy.expand, sympy.S(formula).as_numer_denom()):
        if part.is_Rational:
            side *= int(sympy.sign(part))
            continue
        polynomial = sympy.Poly(part, domain=sympy.QQ)
        ring = fmpq_mpoly_ctx.get(("v", len(polynomial.gens)))
        terms = {exponent: fmpq(c.p, c.q) for exponent, c in polynomial.terms()}
        content, found = ring.from_dict(terms).factor()
        side *= 1 if content > 0 else -1
        for factor, power in found:
            terms = {tuple(map(int, e)): rational(c) for e, c in factor.to_dict().items()}
            factors.append((sympy.Poly(terms, *polynomial.gens).as_expr(), int(power)))
    return side, tuple(sorted(factors, key=lambda pair: _complexity(pair[0])))


def _relation(factor: sympy.Expr, signs: Signs) -> sympy.Basic:
    """Solved for its parameter if it is linear in one, and otherwise with no minus sign."""
    relation, symbols = _RELATIONS[tuple(sorted(signs))], factor.free_symbols
    for parameter in symbols if len(symbols) == 1 else ():
        slope = factor.coeff(parameter)
        if slope.is_positive and (value := sympy.expand(parameter - factor / slope)).is_number:
            return sympy.Rel(parameter, sympy.radsimp(value), relation)
    right = -sympy.Add(*(t for t in sympy.Add.make_args(factor) if t.could_extract_minus_sign()))
    left, right = (sympy.factor_terms(side) for side in (factor + right, right))
    if left.is_number:
        return sympy.Rel(right, left, relation.translate(_MIRRORED))
    return sympy.Rel(left, right, relation)
