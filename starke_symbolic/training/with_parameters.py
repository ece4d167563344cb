"""Whether a set teaches a target, when both hold parameters and signs are asked of a `Branch`.

This is outside the checker, and rests on sympy and Z3. The theorem is that of
proof/kernel/teaching/optimality.py, but each example here has an interval of dual weights.
The target is a minimizer if weights from those intervals sum the features to Ω* times its own. It
is the only one if, in the coordinates that Ω leaves free, 0 is inside what the examples can supply
as their values move a little: weights from those wider, open intervals cancel, and span.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import combinations
from math import prod
from typing import NamedTuple

import sympy
from flint import fmpq
from sympy import Expr, S, oo

from starke_symbolic.algebra.closed_forms import rational
from starke_symbolic.algebra.conditions import Branch
from starke_symbolic.algebra.formulas import (
    FORMULAS,
    NONNEGATIVE,
    NULL,
    POSITIVE,
    Signs,
    traced,
    unknown,
)
from starke_symbolic.algebra.monomials import Exponent
from starke_symbolic.algebra.numbers import ONE
from starke_symbolic.effort import report
from starke_symbolic.errors import UndecidedError
from starke_symbolic.learners.bases import KernelBasis, MonomialBasis
from starke_symbolic.learners.functions import Function
from starke_symbolic.learners.kernels import PolynomialKernel, RadialKernel
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.loss_families import Loss, PiecewiseLoss, SmoothLoss
from starke_symbolic.learners.regularizer import Regularizer

FormulaVector = Sequence[Expr]

_MOST_OPERATIONS = 3000
"""In a formula with roots. Past this, one step of sympy's takes minutes."""


class _Duals(NamedTuple):
    low: Expr
    high: Expr
    pins: frozenset[int]
    """The sides to which the value cannot move and keep these weights."""


class _Coordinates(NamedTuple):
    """As in learners/bases.py, without the bias."""

    features: Sequence[FormulaVector]
    weights: FormulaVector
    values: FormulaVector
    bias: Expr


@dataclass(frozen=True)
class ParametricSet:
    learner: Learner
    """All but its regularizer."""
    regularizer: Sequence[tuple[Expr, Regularizer]]
    """Ω is the sum of these multiples."""
    variables: tuple[str, ...]
    monomials: Mapping[Exponent, Expr]
    terms: Sequence[tuple[Expr, FormulaVector]]
    examples: Sequence[tuple[FormulaVector, Expr, Expr]]
    """Each is a point, a label and a number of copies."""
    domain: Sequence[tuple[Expr, Signs]]

    def teaches(self, branch: Branch) -> bool | None:
        """None where the parameters give no set or no learner."""
        learner, loss = self.learner, self.learner.loss
        size = self._absolute_under_a_root
        if size is not None:
            (inside,) = size.args
            side = 1 if branch.has(inside, NONNEGATIVE) else -1
            return _replaced(self, size, side * inside).teaches(branch)
        allowed = [*self.domain, *((c, NONNEGATIVE) for c, _ in self.regularizer)]
        allowed += [(copies - 1, NONNEGATIVE) for _, _, copies in self.examples]
        if not all(branch.has(*each) for each in allowed):
            return None
        if not all(branch.has(*limit) for x, y, _ in self.examples for limit in self._limits(x, y)):
            return False
        is_regularized = not all(branch.has(c, NULL) for c, _ in self.regularizer)
        if isinstance(learner.kernel, PolynomialKernel):
            if learner.bias and learner.kernel.is_affine and not is_regularized:
                return None
            at = self._in_polynomial_space
        elif is_regularized:
            at = self._in_radial_space(learner.kernel, branch)
        else:
            return False
        norm = _dot(at.weights, at.values)
        slopes = (c * part.slope(norm, FORMULAS) for c, part in self.regularizer)
        omega_star = 2 * sum(slopes) if is_regularized else S.Zero
        needed, design = [omega_star * weight for weight in at.weights], at.features
        if learner.bias:
            needed, design = [*needed, S.Zero], [[*row, S.One] for row in design]
        duals = []
        for row, (_, label, copies) in zip(at.features, self.examples, strict=True):
            low, high, pins = _duals(loss, _dot(row, at.values) + at.bias, label, branch)
            duals.append(_Duals(low * copies, high * copies, pins))
        if not _can_supply(design, duals, needed, NONNEGATIVE, branch):
            return False
        held = len(at.weights) if is_regularized else 0
        free = [row[held:] for row in design]
        return _is_unique(
            free, len(needed) - held, duals, branch, is_ray=loss.learns_direction
        ) and (not loss.learns_direction or self._fixes_the_sign(duals, branch))

    @property
    def _absolute_under_a_root(self) -> Expr | None:
        """Formulas swell round one, as in √max(2, c), unless each of its signs is a case."""
        cells = sympy.Tuple(*(sympy.Tuple(*x, y) for x, y, _ in self.examples))
        sums = (root.base for root in _roots(cells) if root.base.is_Add)
        found = {size for each in sums for size in each.atoms(sympy.Abs)}
        return min(found, key=sympy.default_sort_key, default=None)

    def _limits(self, x: FormulaVector, y: Expr) -> Iterator[tuple[Expr, Signs]]:
        """Those that the teacher has."""
        learner = self.learner
        if learner.labels == "sign":
            yield y**2 - 1, NULL
        for most, square in ((learner.radius, _dot(x, x)), (learner.max_label, y**2)):
            if isinstance(most, fmpq):
                yield rational(most) ** 2 - square, NONNEGATIVE

    def _fixes_the_sign(self, duals: Sequence[_Duals], branch: Branch) -> bool:
        pairs = zip(duals, self.examples, strict=True)
        return any(not dual.pins and not branch.has(y, NULL) for dual, (_, y, _) in pairs)

    @property
    def _shape(self) -> Function:
        return Function(self.variables, dict.fromkeys(self.monomials, ONE))

    @cached_property
    def _in_polynomial_space(self) -> _Coordinates:
        kernel, bias = self.learner.polynomial_kernel, self.learner.bias
        points = [*(x for x, _, _ in self.examples), *(x for _, x in self.terms)]
        supports = [tuple(fmpq(c != 0) for c in x) for x in points]
        space = MonomialBasis(kernel, bias, supports, self._shape)

        def coefficient(exponent: Exponent, scale: fmpq) -> Expr:
            of_terms = sum(weight * _monomial(exponent, x) for weight, x in self.terms)
            return self.monomials.get(exponent, 0) + rational(scale) * of_terms

        values = list(map(coefficient, space.exponents, space.scales))
        return _Coordinates(
            [[_monomial(e, x) for e in space.exponents] for x, _, _ in self.examples],
            [value / rational(scale) for value, scale in zip(values, space.scales, strict=True)],
            values,
            coefficient(space.origin, kernel.coef0**kernel.degree) if bias else S.Zero,
        )

    def _in_radial_space(self, kernel: RadialKernel, branch: Branch) -> _Coordinates:
        origin = KernelBasis(kernel, self.learner.bias, [], self._shape).origin
        points: list[FormulaVector] = []

        def place(x: FormulaVector) -> int:
            for i, z in enumerate(points):
                if all(branch.has(a - b, NULL) for a, b in zip(x, z, strict=True)):
                    return i
            points.append(x)
            return len(points) - 1

        own = [(place(x), weight) for weight, x in self.terms]
        places = [place(x) for x, _, _ in self.examples]
        weights = [sum((w for i, w in own if i == j), S.Zero) for j in range(len(points))]
        return _Coordinates(
            [[S(int(i == j)) for j in range(len(points))] for i in places],
            weights,
            [_dot(weights, [kernel(x, z, FORMULAS) for z in points]) for x in points],
            self.monomials.get(origin, S.Zero),
        )


def _replaced(given: ParametricSet, old: Expr, new: Expr) -> ParametricSet:
    def put(formula: Expr) -> Expr:
        return formula.xreplace({old: new})

    examples = [(list(map(put, x)), put(y), put(copies)) for x, y, copies in given.examples]
    return replace(given, examples=examples, domain=[(put(f), signs) for f, signs in given.domain])


def _duals(loss: Loss, value: Expr, label: Expr, branch: Branch) -> _Duals:
    if isinstance(loss, SmoothLoss):
        weight = loss.dual_weight(value, label, FORMULAS)
        return _Duals(weight, weight, frozenset(() if branch.has(label, NULL) else (-1, 1)))
    assert isinstance(loss, PiecewiseLoss)
    # Only a classifier's ramps depend on the label's sign, and it ignores the label 0.
    side = branch.sign(label) if loss.is_classifier else 1
    least, most, pins = S.Zero, S.Zero, set()
    for ramp in loss.ramps(unknown(label, fmpq(side))) if side else ():
        knee, stiffness, low, high = (None if part is None else traced(part) for part in ramp)
        if stiffness is None:
            side = branch.sign(knee - value)
            least, most = least + (high if side > 0 else low), most + (low if side < 0 else high)
            pins |= set() if side else {-1, 1}
            continue
        weight = (knee - value) * stiffness
        above = 1 if low is None else branch.sign(weight - low)
        below = 1 if high is None else branch.sign(high - weight)
        weight = low if above <= 0 else high if below <= 0 else weight
        least, most = least + weight, most + weight
        if min(above, below) >= 0:
            pins |= {direction for direction, room in ((1, above), (-1, below)) if room}
    return _Duals(least, most, frozenset(pins))


def _is_unique(
    rows: Sequence[FormulaVector],
    width: int,
    duals: Sequence[_Duals],
    branch: Branch,
    *,
    is_ray: bool,
) -> bool:
    if all(low == high for low, high, _ in duals):
        # The weights are known to cancel, so only their changes need to.
        duals = [_Duals(S.Zero, S.Zero, pins) for _, _, pins in duals]
    wider = [
        _Duals(-oo if 1 in pins else low, oo if -1 in pins else high, pins)
        if low == high
        else _Duals(low, high, pins)
        for low, high, pins in duals
    ]
    pinning = [row for row, dual in zip(rows, duals, strict=True) if dual.pins]
    is_open = all((low, high) in ((0, 0), (-oo, oo)) for low, high, _ in wider)
    return _has_rank(pinning, width - is_ray, branch) and (
        is_open or _can_supply(rows, wider, [S.Zero] * width, POSITIVE, branch)
    )


def _can_supply(
    rows: Sequence[FormulaVector],
    duals: Sequence[_Duals],
    needed: FormulaVector,
    slack: Signs,
    branch: Branch,
) -> bool:
    """Whether weights in the intervals sum the rows to a vector: Gauss, then Fourier–Motzkin.

    A linear form in the weights that can vary is its coefficients, then its constant.
    """
    varying = [i for i, dual in enumerate(duals) if dual.low != dual.high]
    fixed = [S.Zero if i in varying else dual.low for i, dual in enumerate(duals)]
    equations = [
        [*(rows[i][j] for i in varying), _dot(fixed, [row[j] for row in rows]) - entry]
        for j, entry in enumerate(needed)
    ]
    bounds = [
        [*(S(side * (i == j)) for j in varying), -side * end]
        for i in varying
        for side, end in ((1, duals[i].low), (-1, duals[i].high))
        if end not in (oo, -oo)
    ]
    while equations:
        equation = equations.pop(0)
        simplest = sorted(range(len(varying)), key=lambda j: sympy.count_ops(equation[j]))
        j = next((j for j in simplest if not branch.has(equation[j], NULL)), None)
        if j is not None:
            equations, bounds = ([_less(f, equation, j) for f in fs] for fs in (equations, bounds))
        elif not branch.has(equation[-1], NULL):
            return False
    for j in range(len(varying)):
        above, level, below = ([f for f in bounds if branch.sign(f[j]) == s] for s in (1, 0, -1))
        bounds = level + [_less(first, second, j) for first in above for second in below]
    return all(branch.has(bound[-1], slack) for bound in bounds)


def _has_rank(rows: Sequence[FormulaVector], rank: int, branch: Branch) -> bool:
    """Whether it is at least so much. Minors give one condition where pivots would give many."""
    if rank <= 0 or len(rows) < rank:
        return rank <= 0
    for i, row in enumerate(rows):
        for j, entry in enumerate(row):
            if entry.is_Rational and entry:
                rest = [_less(other, row, j) for other in (*rows[:i], *rows[i + 1 :])]
                return _has_rank(rest, rank - 1, branch)
    matrix = sympy.Matrix([row for row in rows if any(row)])
    return any(
        not branch.has(matrix.extract(chosen, columns).det("berkowitz"), NULL)
        for chosen in combinations(range(matrix.rows), rank)
        for columns in combinations((j for j in range(matrix.cols) if any(matrix[:, j])), rank)
    )


def _less(form: FormulaVector, other: FormulaVector, j: int) -> list[Expr]:
    """The form less the multiple of the other that clears its j-th entry."""
    pairs = enumerate(zip(form, other, strict=True))
    return [S.Zero if i == j else _reduced(a - b * form[j] / other[j]) for i, (a, b) in pairs]


@lru_cache(maxsize=4096)
def _reduced(formula: Expr) -> Expr:
    report("eliminating a dual weight")
    if _roots(formula) and sympy.count_ops(formula) > _MOST_OPERATIONS:
        raise UndecidedError(
            "undecided: the roots in this set make its formulas too long; check it at single values"
        )
    return sympy.cancel(formula)


def _roots(formula: sympy.Basic) -> list[Expr]:
    return [power for power in formula.atoms(sympy.Pow) if not power.exp.is_Integer]


def _dot(first: FormulaVector, second: FormulaVector) -> Expr:
    return sympy.Add(*map(sympy.Mul, first, second))


def _monomial(exponent: Exponent, x: FormulaVector) -> Expr:
    return prod(map(pow, x, exponent), start=S.One)
