"""A regularized learner under a polynomial kernel: the decomposition that takes the fewest copies.

A loss with a capacity takes max(1, ⌈share·Ω*/capacity⌉) copies at a term. The shortest
decomposition need not take the fewest, so others are searched for, with shares that waste less.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from random import Random

from flint import fmpq, fmpz
from msgspec import UNSET
from msgspec.structs import replace as with_fields

from starke_symbolic.algebra.decimals import approximate
from starke_symbolic.algebra.monomials import monomials
from starke_symbolic.algebra.numbers import (
    ONE,
    ZERO,
    Number,
    ceilings,
    magnitude,
)
from starke_symbolic.errors import CertificateError
from starke_symbolic.proof.learners.capacity import copies_needed
from starke_symbolic.proof.learners.constants import constant_bounds, derived_constant
from starke_symbolic.proof.learners.evidence import Representer, TermExample
from starke_symbolic.proof.learners.representer import Penalized
from starke_symbolic.proof.learners.shares import light_members
from starke_symbolic.proof.lower.rules import Flattening
from starke_symbolic.proof.reasons import Bound
from starke_symbolic.proof.stated import state
from starke_symbolic.proof.teach_claim import TeachCertificate
from starke_symbolic.proof.upper.witnesses import (
    Decomposition,
    RationalTerm,
)
from starke_symbolic.rank.fields.driver import over_field_of
from starke_symbolic.rank.parts import LowerBound
from starke_symbolic.rank.to_witnesses import witnesses
from starke_symbolic.rank.upper.residues import weighted
from starke_symbolic.rank.upper.sylvester import orbits_of
from starke_symbolic.teaching.refutations import Refuter, has_apolar_search, share_near_capacity
from starke_symbolic.teaching.request import Request
from starke_symbolic.teaching.semidefinite import whole_squares
from starke_symbolic.teaching.term_sets import TermSet, set_at

_NEAR_MISSES = 3


def fewest_copies(request: Request) -> Iterator[TeachCertificate]:
    f = Penalized.of(request.target, request.learner)
    if request.learner.bias and not f.squared_norm:
        yield _constant(request, f)
        return
    best: TermSet | None = None
    if f.learner.loss.capacity(ZERO) is not None:
        # Where a point lies matters less here than what its share is.
        request = replace(request, scale=None)
    for bounds in request.bounds():
        if (shortest := set_at(f, bounds.decomposition)) and (
            not best or shortest.size <= best.size
        ):
            best = shortest
        if best is not None:
            yield (proved := _certificate(request, f, best, bounds.lower))
            if proved.lower == proved.upper:
                return
    if best is None or shortest is None or request.learner.is_limited:
        return
    assert proved.lower is not None
    refuter = Refuter(request.target, f)
    lower, refutation = refuter.best(proved.lower, best.size, shortest.decomposition)
    if refutation is not UNSET:
        yield with_fields(proved, lower=lower, refutation=refutation)
    for decomposition in _with_even_shares(request, f, shortest, lower, best.size):
        # A box for a badly scaled target may fail here, and the set so far still stands.
        with suppress(CertificateError):
            if (found := set_at(f, decomposition)) and found.size < best.size:
                proved = _certificate(request, f, best := found, bounds.lower)
                yield (
                    with_fields(proved, lower=lower, refutation=refutation)
                    if refutation
                    else proved
                )
        if best.size == lower:
            return


def _certificate(
    request: Request, f: Penalized, found: TermSet, rank: LowerBound
) -> TeachCertificate:
    evidence = Representer(rank.proof, found.decomposition, found.examples, found.stretch)
    lower = f.lower_bounds(Bound(rank.value, ()), found.terms).target.value
    return request.certificate(lower, found.size, evidence)


def _constant(request: Request, f: Penalized) -> TeachCertificate:
    found = derived_constant(f.learner.loss, len(request.target.variables), f.bias)
    examples = tuple(TermExample(state(example.point.y)) for example in found)
    lower = constant_bounds(f.learner, f.bias).target.value
    return request.certificate(lower, len(found), Representer(Flattening(0), (), examples))


def _with_even_shares(
    request: Request, f: Penalized, shortest: TermSet, lower: int, upper: int
) -> Iterator[Decomposition]:
    problem, kernel = request.problem, request.learner.polynomial_kernel
    if lower == upper:
        return
    if kernel.degree == 1:
        yield over_field_of(problem.form, _opposite_points(f, lower))
        return
    if (capacity := f.learner.loss.capacity(ZERO)) is None or not problem.form.is_rational:
        return
    dual_form, total = kernel.dual_form(problem.form), f.squared_norm
    rate = _rounded_up(f.omega_star / capacity, len(str(fmpz(lower))) + 30)
    signs = {t.weight > 0 if isinstance(t, RationalTerm) else None for t in shortest.decomposition}
    if kernel.degree == 2 and signs in ({True}, {False}):
        for copies in range(lower, min(lower + 2, upper)):
            if orbits := whole_squares(problem, dual_form * rate, copies):
                yield witnesses(orbits, 2)
                upper = copies
                break
    if problem.form.dimension == 2 and has_apolar_search(f, lower):
        with suppress(CertificateError):
            for member in light_members(f, lower, share_near_capacity(f, -1)):
                if member.splits(real=True, finite=problem.affine):
                    yield witnesses(weighted(problem.form, orbits_of(member)), kernel.degree)
    from starke_symbolic.teaching.equalize_shares import Equalizer  # It loads scipy.

    if Equalizer.applies_to(problem.form):
        setting = (problem, dual_form, total, 1 / rate, len(shortest.terms), Random(request.seed))
        equalizers = [Equalizer(*setting, is_balanced=each) for each in (False, True)]
        near = range(lower, min(lower + _NEAR_MISSES, upper))
        farther = [lower + (upper - lower) // share for share in (16, 4, 2)]
        for copies in sorted({*near, *farther} - {upper}):
            if parts := next(filter(None, (e.decomposition(copies) for e in equalizers)), None):
                yield witnesses(parts, kernel.degree)
                return


def _rounded_up(number: Number, digits: int) -> fmpq:
    if isinstance(number, fmpq):
        return number
    return approximate(number, digits)[0] * (1 + fmpq(1, 10**digits))


def _opposite_points(f: Penalized, count: int) -> tuple[RationalTerm, ...]:
    """A linear form with no constant, as two terms on one line whose weights sum to 0.

    Their shares are as even as so many copies allow, and no dual weight is past its bound.
    """
    form, kernel, loss = f.problem.form, f.learner.polynomial_kernel, f.learner.loss
    slope = [form.moment(e) for e in monomials(form.dimension, 1)][
        : form.dimension - kernel.is_affine
    ]
    # The values of f are chosen to make those of θ 1 and −first/second.
    first, second = count - count // 2, count // 2
    values = [ONE, -fmpq(first, second)]
    weight = magnitude(f.share) / (values[0] - values[1])
    spread = max(1, ceilings(copies_needed(loss, ZERO, weight))[1])
    values = [value * spread for value in values]
    alpha = f.squared_norm / (values[0] - values[1])
    points = [[w * (g - f.bias) / f.squared_norm / kernel.gamma for w in slope] for g in values]
    pairs = zip((alpha, -alpha), map(tuple, points), strict=True)
    if kernel.is_affine:
        return tuple(RationalTerm(a, kernel.power_point(x)) for a, x in pairs)
    # A term at the origin is 0, and the checker puts it back to balance the other.
    return tuple(RationalTerm(a * kernel.gamma, x) for a, x in pairs if any(x))
