"""Looking for proofs that no set of a size teaches the target, past the rank and the capacity."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from math import atan, pi, prod, tan

import numpy as np
from flint import arb_poly, ctx, fmpq
from msgspec import UNSET, UnsetType
from msgspec.structs import replace
from numpy.lib.stride_tricks import sliding_window_view

from starke_symbolic.algebra.decimals import approximate, from_float, to_float
from starke_symbolic.algebra.numbers import ZERO
from starke_symbolic.algebra.roots import exact_value, simplest_between
from starke_symbolic.effort import report
from starke_symbolic.errors import CertificateError, LimitError, UndecidedError
from starke_symbolic.learners.targets import Polynomial
from starke_symbolic.proof.learners.classes import Classes, check_no_classes, working_bits
from starke_symbolic.proof.learners.dual_forms import (
    BITS,
    localized_moments,
    positive_factors,
    square_part,
)
from starke_symbolic.proof.learners.evidence import (
    ApolarRefutation,
    ClassRefutation,
    DualForm,
    FactorRefutation,
    Refutation,
    UniqueRefutation,
)
from starke_symbolic.proof.learners.representer import Penalized
from starke_symbolic.proof.learners.shares import check_apolar, is_within_reach
from starke_symbolic.proof.teach_claim import REFUTATIONS
from starke_symbolic.proof.upper.witnesses import Decomposition
from starke_symbolic.teaching.least_squares import Array

_SLOPES = (1, 0, -1)
_EXTRAS = ((0, 1), (1, 1), (2, 1), (1, 2))
"""Pairs of a slope and what one class adds to it."""
_SIMPLE_SHIFTS = (0, 1, -1)
_LARGEST_FACTORED_DEGREE = 20
_ANGLES = 400
_CLEARANCE = 1e-3
"""It keeps a form between its bounds at the angles that are not tried."""
_MOST_FORMS = 40
_LARGEST_CATALECTICANT = 60


class Refuter:
    def __init__(self, target: Polynomial, f: Penalized) -> None:
        form = f.problem.form
        is_small = len(form.divisors(form.degree // 2)) <= _LARGEST_CATALECTICANT
        self._target, self._f, self._inertia = target, f, is_small and form.degree % 2 == 0
        self._splits: dict[int, int] = {}

    def of_every_size(self) -> DualForm | None:
        bias = Classes(self._target, self._f, uses_inertia=False).bias
        shifts = {*map(fmpq, _SIMPLE_SHIFTS), *(bias + y for y in _SIMPLE_SHIFTS)}
        for h in (DualForm(fmpq(a), b * (a or 1)) for a in _SLOPES for b in sorted(shifts)):
            with suppress(CertificateError):
                check_no_classes(self._target, self._f, h)
                return h
        return None

    def best(
        self, lower: int, upper: int, shortest: Decomposition = ()
    ) -> tuple[int, Refutation | UnsetType]:
        """The best lower bound up to `upper`, with its proof unless it is `lower` still."""
        found: Refutation | UnsetType = UNSET
        step = 1
        unique: list[Refutation] = [UniqueRefutation(shortest)] * bool(shortest)
        is_rational = type(self._target) is Polynomial
        for rule in chain[Refutation](unique, _by_factors(self._f)) if is_rational else ():
            if lower >= upper:
                break
            with suppress(CertificateError, LimitError, UndecidedError):
                value = REFUTATIONS[type(rule)](self._target, self._f, rule).value
                found, lower = (rule, value) if value > lower else (found, lower)
        while lower < upper:
            size = min(lower + step - 1, (lower + upper) // 2)
            report(f"ruling out {size} examples")
            if proof := self._by_classes(size) or self._by_apolar_forms(size):
                found, lower, step = proof, size + 1, 2 * step
            else:
                upper = size
        return lower, found

    def open_split(self, size: int) -> int | None:
        """A size of the class + that is not refuted, and so is worth a search."""
        if size not in self._splits:
            self._by_classes(size)
        return self._splits.get(size)

    def _by_classes(self, size: int) -> ClassRefutation | None:
        classes, forms = Classes(self._target, self._f, self._inertia), list[DualForm]()
        with ctx.workprec(working_bits(size)), suppress(LimitError):
            first, final = classes.least_sizes[0], size - classes.least_sizes[1]
            while first <= final and len(forms) < _MOST_FORMS:
                reaches = (_extended(classes, h, first, size) for h in _forms(classes, first, size))
                if not (best := max(filter(None, reaches), key=lambda h: h.last, default=None)):
                    self._splits[size] = first
                    return None
                forms.append(best)
                first = best.last + 1
            return ClassRefutation(size, self._inertia, tuple(forms)) if first > final else None
        return None

    def _by_apolar_forms(self, size: int) -> ApolarRefutation | None:
        if not has_apolar_search(self._f, size):
            return None
        rule = ApolarRefutation(size, share_near_capacity(self._f, 1))
        with suppress(CertificateError):
            check_apolar(self._target, self._f, rule)
            return rule
        return None


def _by_factors(f: Penalized) -> Iterator[FactorRefutation]:
    """For each positive factor of a binary form, and for their product, by a linear program."""
    form = f.problem.form
    is_bounded = f.learner.loss.capacity(ZERO) is not None and not f.learner.bias
    if not (is_bounded and form.dimension == 2 and 2 < form.degree <= _LARGEST_FACTORED_DEGREE):
        return
    with ctx.workprec(BITS):
        factors, found = positive_factors(f), []
        for chosen in [[q] for q in factors] + [factors] * (len(factors) != 1):
            factor = prod(chosen, start=arb_poly([1]))
            moments = localized_moments(f, factor)
            largest = max(abs(m).upper() for m in moments) or 1
            scaled = np.array([float(m / largest) for m in moments])
            found.append((chosen, np.array(list(map(float, factor.coeffs()))), scaled))
    short = partial(from_float, digits=8)
    square = np.array(list(map(to_float, square_part(f)[0].coeffs())))
    for chosen, coefficients, scaled in found:
        if not np.isfinite(np.r_[coefficients, scaled, square]).all():
            continue
        values, vectors = np.linalg.eigh(sliding_window_view(scaled, len(scaled) // 2 + 1))
        paired = sliding_window_view(scaled, len(coefficients))[: len(square)].T @ square
        if values[0] < -1e-9 and (lower := _best_below(coefficients, paired)) is not None:
            yield FactorRefutation(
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


def has_apolar_search(f: Penalized, size: int) -> bool:
    is_bounded = f.learner.loss.capacity(ZERO) is not None
    form = f.problem.form
    return is_bounded and not f.learner.bias and form.is_rational and is_within_reach(form, size)


def share_near_capacity(f: Penalized, side: int) -> fmpq:
    """A short rational a little above or below the α·θ(x) that one example can carry."""
    share = approximate((f.learner.loss.capacity(ZERO) or ZERO) / f.omega_star, 20)[0]
    return simplest_between(*sorted(share * (1 + fmpq(side * k, 10**5)) for k in (1, 2)))


def _forms(classes: Classes, first: int, size: int) -> Iterator[DualForm]:
    sizes = (first, size - first)
    starts = [DualForm(fmpq(base), ZERO) for base in _SLOPES]
    for side, share in enumerate(classes.least_shares):
        if share is not None and sizes[side] == classes.inertia[side]:
            for base, extra in _EXTRAS:
                extras = (fmpq(extra), ZERO)
                starts.append(DualForm(fmpq(base), ZERO, extras[::-1] if side else extras))
    for h in starts:
        yield h
        if classes.f.total_weight is not None:
            # A shift that makes h vanish on a margin is a corner, which no iteration hits.
            for slope in {h.slope + extra for extra in h.extra}:
                bias = slope * classes.bias
                yield from (replace(h, shift=bias + (slope or 1) * y) for y in _SIMPLE_SHIFTS)
            if h.slope > 0 and (classes.f.learner.labels == "sign" or classes.f.learner.is_limited):
                yield _best_shift(classes, h, sizes)


def _best_shift(classes: Classes, h: DualForm, sizes: tuple[int, int]) -> DualForm:
    """The shortfall is concave in the shift, which is searched as an angle to be bounded."""
    from scipy.optimize import minimize_scalar  # It is slow to load, and seldom needed.

    def shifted(angle: float) -> DualForm:
        offset = simplest_between(*(fmpq(round(tan(angle) * 2**40) + k, 2**40) for k in (-1, 1)))
        return replace(h, shift=h.slope * classes.bias + offset)

    def surplus(angle: float) -> float:
        needed, most = classes.sides(shifted(angle))
        if any(size and each is None for size, each in zip(sizes, most, strict=True)):
            return 2 + abs(angle)
        given = sum((each or 0) * size for size, each in zip(sizes, most, strict=True))
        return atan(float((given - needed) / (sum(sizes) + 1)))

    edge = pi / 2 - 1e-3
    return shifted(minimize_scalar(surplus, bounds=(-edge, edge), options={"xatol": 1e-9}).x)


def _extended(classes: Classes, h: DualForm, first: int, size: int) -> DualForm | None:
    """The form, with the last size of the class + that it refutes; None if it fails at once."""
    if not (gap := classes.shortfall(h, (first, size - first))) > 0:
        return None
    plus, minus = classes.sides(h)[1]
    last = size
    if plus is not None and minus is not None and plus > minus:
        last = min(size, first + int(exact_value(gap / (plus - minus)).floor()))
    reach = (n for n in (last, last - 1) if n > first and classes.shortfall(h, (n, size - n)) > 0)
    return replace(h, last=next(reach, first))
