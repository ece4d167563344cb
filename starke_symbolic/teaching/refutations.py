"""Looking for proofs that no set of a size teaches the target, past the rank and the capacity."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from math import atan, inf, pi, prod, tan

import numpy as np
from flint import arb, arb_poly, ctx, fmpq
from msgspec.structs import replace
from numpy.lib.stride_tricks import sliding_window_view

from starke_symbolic.algebra.decimals import approximate, from_float, to_float
from starke_symbolic.algebra.numbers import ONE, ZERO, enclose
from starke_symbolic.algebra.roots import exact_value, simplest_between
from starke_symbolic.certificates.arguments import (
    LARGEST_INERTIA,
    Argued,
    ClassCase,
    argued,
    attempted,
    bits_for,
    by_class,
    class_case,
    class_tree,
    count_lemmas,
    strongest,
)
from starke_symbolic.certificates.reach import shares_are_quick
from starke_symbolic.certificates.uniqueness import unique_shares
from starke_symbolic.effort import report
from starke_symbolic.errors import CertificateError, LimitError, UndecidedError
from starke_symbolic.learners.targets import Polynomial
from starke_symbolic.proof.extensions.teaching.factors import (
    BITS,
    localized_moments,
    positive_factors,
    square_part,
)
from starke_symbolic.proof.extensions.teaching.pinned_bias import applies_to, check_pinned_bias
from starke_symbolic.proof.extensions.teaching.shares import check_apolar
from starke_symbolic.proof.extensions.teaching.uneven import least_shares, steeper
from starke_symbolic.proof.kernel.ranks.witnesses import Decomposition
from starke_symbolic.proof.kernel.teaching.classes import SIDES, Classes, classes_of
from starke_symbolic.proof.kernel.teaching.condition import Condition
from starke_symbolic.proof.kernel.teaching.parts import (
    ApolarShares,
    Argument,
    Factor,
    Inertia,
    Leaf,
    Pairing,
    PinnedBias,
    Split,
    Uneven,
)
from starke_symbolic.rank.floats import Array

_SLOPES = (1, 0, -1)
_EXTRAS = ((0, 1), (1, 1), (2, 1), (1, 2))
"""Pairs of a slope and what one class adds to it."""
_SIMPLE_SHIFTS = (0, 1, -1)
_LARGEST_FACTORED_DEGREE = 20
_ANGLES = 400
_CLEARANCE = 1e-3
"""It keeps a form between its bounds at the angles that are not tried."""
_MOST_FORMS = 40


class Refuter:
    def __init__(self, condition: Condition) -> None:
        form = condition.problem.form
        self._condition, self._inertia = (
            condition,
            len(form.divisors(form.degree // 2)) <= LARGEST_INERTIA,
        )
        self._splits: dict[int, int] = {}

    def of_every_size(self) -> Argument | None:
        bias = self._condition.bias if isinstance(self._condition.bias, fmpq) else ZERO
        shifts = sorted({start + y for start in (ZERO, -bias, bias) for y in _SIMPLE_SHIFTS})
        cells = by_class(self._condition, bits_for(0))
        rules = (Pairing(cells, (Leaf((fmpq(a), b)),)) for a in _SLOPES for b in shifts)
        return next(
            (found.argument for found in attempted(self._condition, rules) if found.value == inf),
            None,
        )

    def best(self, lower: Argued, upper: int, shortest: Decomposition = ()) -> Argued:
        """The best lower bound, sought up to `upper`."""
        condition, step = self._condition, 1
        if type(condition.target) is Polynomial and lower.value < upper:
            if shortest:
                with suppress(CertificateError, LimitError, UndecidedError):
                    lower = strongest(
                        [lower, argued(condition, unique_shares(condition, shortest))]
                    )
            for rule in _by_factors(condition):
                if lower.value >= upper:
                    break
                with suppress(CertificateError, LimitError, UndecidedError):
                    lower = strongest([lower, argued(condition, rule)])
        while lower.value < upper:
            size = min(int(lower.value) + step - 1, (int(lower.value) + upper) // 2)
            report(f"ruling out {size} examples")
            if proof := self._by_classes(size) or self._by_apolar_forms(size):
                lower, step = Argued(size + 1, proof), 2 * step
            else:
                upper = size
        return lower

    def open_split(self, size: int) -> int | None:
        """A size of the class + that is not refuted, and so is worth a search."""
        if size not in self._splits:
            self._by_classes(size)
        return self._splits.get(size)

    def _by_classes(self, size: int) -> Pairing | None:
        cases = list[ClassCase]()
        with ctx.workprec(bits_for(size)), suppress(LimitError):
            classes = _Classes.of(self._condition, size, uses_inertia=self._inertia)
            first, final = classes.least_sizes[0], size - classes.least_sizes[1]
            while first <= final and len(cases) < _MOST_FORMS:
                case = _longest_case(classes, first, size) or _by_pins(classes, first, size)
                if case is None:
                    self._splits[size] = first
                    return None
                cases.append(case)
                first = case.last + 1
            if first > final:
                return class_tree(self._condition, size, cases, uses_inertia=self._inertia)
        return None

    def _by_apolar_forms(self, size: int) -> ApolarShares | None:
        if not has_apolar_search(self._condition, size):
            return None
        rule = ApolarShares(size, share_near_capacity(self._condition, 1))
        with suppress(CertificateError):
            check_apolar(self._condition, rule)
            return rule
        return None


def _by_factors(condition: Condition) -> Iterator[Factor]:
    """For each positive factor of a binary form, and for their product, by a linear program."""
    form = condition.problem.form
    is_bounded = condition.learner.loss.capacity(ZERO) is not None and not condition.learner.bias
    if not (is_bounded and form.dimension == 2 and 2 < form.degree <= _LARGEST_FACTORED_DEGREE):
        return
    with ctx.workprec(BITS):
        factors, found = positive_factors(condition), []
        for chosen in [[q] for q in factors] + [factors] * (len(factors) != 1):
            factor = prod(chosen, start=arb_poly([1]))
            moments = localized_moments(condition, factor)
            largest = max(abs(m).upper() for m in moments) or 1
            scaled = np.array([float(m / largest) for m in moments])
            found.append((chosen, np.array(list(map(float, factor.coeffs()))), scaled))
    short = partial(from_float, digits=8)
    square = np.array(list(map(to_float, square_part(condition)[0].coeffs())))
    for chosen, coefficients, scaled in found:
        if not np.isfinite(np.r_[coefficients, scaled, square]).all():
            continue
        values, vectors = np.linalg.eigh(sliding_window_view(scaled, len(scaled) // 2 + 1))
        paired = sliding_window_view(scaled, len(coefficients))[: len(square)].T @ square
        if values[0] < -1e-9 and (lower := _best_below(coefficients, paired)) is not None:
            yield Factor(
                tuple((short(float(q[0])), short(float(q[1]))) for q in chosen),
                tuple(map(short, lower)),
                tuple(tuple(map(short, row)) for row in vectors.T[values < -1e-9]),
            )


def _best_below(factor: Array, moments: Array) -> Array | None:
    """The form between 0 and the factor, at many angles, that pairs best with the moments."""
    from scipy.optimize import linprog

    if len(factor) == 1:
        return factor
    angles, powers = np.linspace(0, pi, _ANGLES)[:, None], np.arange(len(factor))
    monomials = np.cos(angles) ** powers * np.sin(angles) ** powers[::-1]
    ratios = monomials / (monomials @ factor)[:, None]
    edges = np.repeat([1 - _CLEARANCE, -_CLEARANCE], _ANGLES)
    if not np.isfinite(ratios).all():
        return None
    best: Array | None = linprog(-moments, np.r_[ratios, -ratios], edges, bounds=(None, None)).x
    return best


def has_apolar_search(condition: Condition, size: int) -> bool:
    is_bounded = condition.learner.loss.capacity(ZERO) is not None
    form = condition.problem.form
    return (
        is_bounded
        and not condition.learner.bias
        and form.is_rational
        and shares_are_quick(form, size)
    )


def share_near_capacity(condition: Condition, side: int) -> fmpq:
    """A short rational a little above or below the α·θ(x) that one example can carry."""
    share = approximate((condition.learner.loss.capacity(ZERO) or ZERO) / condition.omega_star, 20)[
        0
    ]
    return simplest_between(*sorted(share * (1 + fmpq(side * k, 10**5)) for k in (1, 2)))


@dataclass(frozen=True)
class _Classes:
    """What the lemmas say of the two classes, at the working precision."""

    cells: Classes
    inertia: tuple[int, int]
    least_sizes: tuple[int, ...]
    least_shares: Sequence[fmpq | None]

    @staticmethod
    def of(condition: Condition, size: int, *, uses_inertia: bool) -> "_Classes":
        lemmas = count_lemmas(condition, uses_inertia=uses_inertia)
        sizes = {lemma: condition.theorem(lemma)(condition, lemma)[0] for lemma in lemmas}
        return _Classes(
            classes_of(condition, by_class(condition, bits_for(size))),
            sizes.get(Inertia(), (0, 0)),
            tuple(map(max, zip((0, 0), (0, 0), *sizes.values(), strict=True))),
            least_shares(condition) if Inertia() in sizes else [None, None],
        )

    def sides(self, leaf: Uneven) -> tuple[arb, Sequence[fmpq | None]]:
        """What the examples must give in all, and the most that one of each class can."""
        needed, most = (
            steeper(self.cells, leaf, self.least_shares)
            if any(leaf.extra)
            else self.cells.pair(leaf.h)
        )
        return enclose(needed).real, most

    def shortfall(self, leaf: Uneven, sizes: tuple[int, int]) -> arb:
        """It is positive if the leaf refutes classes of these sizes."""
        needed, most = self.sides(leaf)
        for size, extra, least, each in zip(sizes, leaf.extra, self.inertia, most, strict=True):
            if (extra and size != least) or (size and each is None):
                return arb(-1)
            needed -= (each or ZERO) * size
        return needed


def _longest_case(classes: _Classes, first: int, size: int) -> ClassCase | None:
    cases = (_extended(classes, leaf, first, size) for leaf in _leaves(classes, first, size))
    return max(filter(None, cases), key=lambda case: case.last, default=None)


def _by_pins(classes: _Classes, first: int, size: int) -> ClassCase | None:
    """Where the weights could only all be at the ends of their ranges, the bias is not unique."""
    cells, second = classes.cells, size - first
    if not applies_to(cells.condition.learner):
        return None
    for side, end in zip(SIDES, cells.span, strict=True):
        assert end is not None
        leaf = PinnedBias(side, end - fmpq(side, 2**40))
        if check_pinned_bias(cells, {0: (first, first), 1: (second, inf)}, leaf).value > size:
            if second == classes.least_sizes[1]:
                return ClassCase(first, (leaf,))
            fewer = (each for each in _leaves(classes, first, size - 1) if not any(each.extra))
            for other in (
                each for each in fewer if classes.shortfall(each, (first, second - 1)) > 0
            ):
                return ClassCase(first, (Split(1, second - 1), Leaf(other.h), leaf))
    return None


def _leaves(classes: _Classes, first: int, size: int) -> Iterator[Uneven]:
    condition, sizes = classes.cells.condition, (first, size - first)
    starts = [Uneven((fmpq(base), ZERO), (ZERO, ZERO)) for base in _SLOPES]
    for side, share in enumerate(classes.least_shares):
        if share is not None and sizes[side] == classes.inertia[side]:
            for base, extra in _EXTRAS:
                extras = (fmpq(extra), ZERO)
                starts.append(Uneven((fmpq(base), ZERO), extras[::-1] if side else extras))
    for leaf in starts:
        yield leaf
        if condition.total_weight is not None:
            slope = leaf.h[0]
            # A shift that makes h vanish on a margin is a corner, which no iteration hits.
            for added in set(leaf.extra):
                start = added * condition.bias if added else ZERO
                shifts = (start + (slope + added or ONE) * y for y in _SIMPLE_SHIFTS)
                yield from (replace(leaf, h=(slope, shift)) for shift in shifts)
            if slope > 0 and (condition.learner.labels == "sign" or condition.learner.is_limited):
                yield _best_shift(classes, leaf, sizes)


def _best_shift(classes: _Classes, leaf: Uneven, sizes: tuple[int, int]) -> Uneven:
    """The shortfall is concave in the shift, which is searched as an angle to be bounded."""
    from scipy.optimize import minimize_scalar  # It is slow to load, and seldom needed.

    def shifted(angle: float) -> Uneven:
        shift = simplest_between(*(fmpq(round(tan(angle) * 2**40) + k, 2**40) for k in (-1, 1)))
        return replace(leaf, h=(leaf.h[0], shift))

    def surplus(angle: float) -> float:
        needed, most = classes.sides(shifted(angle))
        if any(size and each is None for size, each in zip(sizes, most, strict=True)):
            return 2 + abs(angle)
        given = sum((each or ZERO) * size for size, each in zip(sizes, most, strict=True))
        return atan(float((given - needed) / (sum(sizes) + 1)))

    edge = pi / 2 - 1e-3
    return shifted(minimize_scalar(surplus, bounds=(-edge, edge), options={"xatol": 1e-9}).x)


def _extended(classes: _Classes, leaf: Uneven, first: int, size: int) -> ClassCase | None:
    """Up to the last size of the class + that the leaf refutes; None if it fails at once."""
    if not (gap := classes.shortfall(leaf, (first, size - first))) > 0:
        return None
    plus, minus = classes.sides(leaf)[1]
    last = size
    if plus is not None and minus is not None and plus > minus:
        last = min(size, first + int(exact_value(gap / (plus - minus)).floor()))
    ends = (n for n in (last, last - 1) if n > first)
    last = next((n for n in ends if classes.shortfall(leaf, (n, size - n)) > 0), first)
    return class_case(last, size, leaf)
