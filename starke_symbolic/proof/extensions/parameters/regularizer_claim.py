"""Bounds on TD for every regularizer Σ aⱼ(c)·Ωⱼ whose coefficients are not negative, nor all 0.

Such a sum is a regularizer, and it enters the optimality theorem only as s = Ω* = Σ aⱼ(c)·Ωⱼ*. So
it is enough to bound TD at every load ℓ = s/C > 0. A term α·k(x, ·) must be supplied the dual
weight s·α, and one example can do that exactly if ℓ times the term's share is at most 1. Under a
loss that bounds the dual weights, read |α| for the share. The loss's inverse formula then gives the
label.

Under a radial kernel, each term is repeated as often as its share asks, and no fewer will do.
polynomial.py has the bounds for a polynomial kernel.

The stated cases part the loads. Each of their bounds must follow from one that is proved on the
whole case. Where s or 1/s is linear in c, a case is then solved for c.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod

from flint import fmpq, fmpq_poly
from msgspec import UNSET, Struct
from msgspec.structs import replace

from starke_symbolic.algebra.number_fields import value_of
from starke_symbolic.algebra.numbers import ONE, Number, dot, is_plain_zero, sign
from starke_symbolic.algebra.rational_functions import REAL_LINE, Interval
from starke_symbolic.algebra.roots import Root
from starke_symbolic.errors import InputError
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.loss_families import CONVEX
from starke_symbolic.learners.regularizer import Regularizer
from starke_symbolic.learners.targets import AlgebraicPolynomial, Polynomial, Target
from starke_symbolic.proof.extensions.parameters.cases import (
    POSITIVE,
    Answer,
    Case,
    Cell,
    Edge,
    Load,
    Range,
    RegularizerMultiple,
    Where,
    cells,
    union,
)
from starke_symbolic.proof.extensions.parameters.counts import Count, is_at_most, unit_of
from starke_symbolic.proof.extensions.parameters.polynomial import (
    LoadBounds,
    Needed,
    PolynomialEvidence,
    polynomial_bounds,
)
from starke_symbolic.proof.extensions.parameters.sets import (
    Repeated,
    Sets,
    checked_set,
    count_for,
    repeats,
)
from starke_symbolic.proof.kernel.findings import Findings, LabelledPoint
from starke_symbolic.proof.kernel.header import Header
from starke_symbolic.proof.kernel.reasons import Step, require
from starke_symbolic.proof.kernel.teaching.claim import require_real_target
from starke_symbolic.proof.kernel.teaching.condition import Condition
from starke_symbolic.proof.kernel.teaching.optimality import can_move_labels
from starke_symbolic.proof.kernel.written import Written

_HALF_T = Regularizer(((ONE, fmpq(1, 2)),))
"""Its s is 1."""


class LoadCase(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """For the loads past the case before it, up to the end. Only the last case has none."""

    lower: tuple[Count[Written], ...]
    upper: tuple[Count[Written], ...]
    end: Written | None = None
    is_open: bool = False
    """Whether the end itself belongs to the next case."""


class RegularizerCertificate(Header, frozen=True, kw_only=True, tag="teach-regularizers"):
    parameter: str
    regularizers: tuple[RegularizerMultiple, ...]
    learner: Learner
    """Its own regularizer stands in for their sum, and plays no part."""
    target: Target | AlgebraicPolynomial
    squared_norm: tuple[Written, Written]
    """‖f‖² lies between these. A lower bound takes s at the first, and an upper at the second."""
    cases: tuple[LoadCase, ...]
    evidence: PolynomialEvidence | None
    """A radial kernel needs none."""


def require_covered(learner: Learner, target: Target) -> None:
    for name in ("goal", "radius", "max_label"):
        if getattr(learner, name) is not UNSET:
            option = name.replace("_", "-")
            raise InputError(f"--parameter in the regularizer does not go with --{option}")
    if not isinstance(learner.loss, CONVEX) or learner.regularizer.is_zero:
        raise InputError(f"no theorem covers a parameter with {learner.loss_name} loss")
    is_line = learner.family == "polynomial" and learner.polynomial_kernel.degree == 1
    is_balanced = is_line and learner.bias and learner.loss.is_classifier
    if learner.labels == "sign" and not (can_move_labels(learner) or is_balanced):
        raise InputError(
            "--parameter goes with --labels sign only for a classifier that has coef0 = 0 and no "
            "bias, or a linear kernel and a bias"
        )
    is_constant = not target.degree if isinstance(target, Polynomial) else not target.merged().terms
    if learner.bias and is_constant:
        raise InputError(
            "with --bias, a constant has one answer for every regularizer; leave out --parameter"
        )


def proved_bounds(certificate: RegularizerCertificate) -> tuple[Number, LoadBounds]:
    """‖f‖², and what the evidence proves, whatever is stated."""
    learner, evidence = certificate.learner, certificate.evidence
    require_covered(learner, certificate.target)
    require_real_target(certificate.target)
    condition = Condition(certificate.target, replace(learner, regularizer=_HALF_T))
    require(
        (evidence is None) == (learner.family == "radial"), "the evidence is not for this kernel"
    )
    if evidence is not None:
        require(not condition.has_own_terms, "the target is not stated as a polynomial")
        return condition.squared_norm, polynomial_bounds(condition, evidence)
    terms = condition.own_terms
    require(not learner.bias or not sum(condition.expansion.weights), "the weights do not sum to 0")
    needed = Needed(POSITIVE, [count_for(learner.loss, 1, t.share, t.alpha) for t in terms])
    sets = Sets(POSITIVE, repeats(learner, terms), [Repeated(terms)])
    step = Step.of("own_points_for_all", points=len(terms))
    return condition.squared_norm, LoadBounds([needed], [sets], [step], [])


def check_regularizers(certificate: RegularizerCertificate) -> Findings:
    require(certificate.parameter.isidentifier(), "the parameter has no name")
    require(certificate.parameter != "t", "t is the regularizer's own variable, and no parameter")
    require(bool(certificate.regularizers), "the regularizer has no part")
    multiples, stated = certificate.regularizers, certificate.cases
    for each in multiples:
        require(any(each.denominator), "a part of the regularizer is undefined")
        require(not each.regularizer.is_zero, "a part of the regularizer is 0")
    norm, bounds = proved_bounds(certificate)
    low, high = certificate.squared_norm
    require(sign(low) >= 0, "a squared norm is stated to be negative")
    require(sign(norm - low) >= 0, "the squared norm is less than is stated")
    require(sign(high - norm) >= 0, "the squared norm is more than is stated")
    if any(each.regularizer.linear_coefficient is None for each in multiples):
        require(len(stated) < 2 or not sign(high - low), "several cases need the exact norm")
    slopes = [each.regularizer.omega_star(norm) for each in multiples]
    answer = AllRegularizers(certificate, slopes, unit_of(certificate.learner.loss), bounds.sets)
    require(
        [case.end is None for case in stated] == [*(False for _ in stated[1:]), True],
        "the last case, and no other, must have no end",
    )
    cases, start = [], POSITIVE.low
    for number, case in enumerate(stated, 1):
        end = None if case.end is None else Edge(case.end, -1 if case.is_open else 1)
        loads = Range(start, None).meet(Range(None, end))
        require(loads is not None, f"case {number} does not end after it starts")
        assert loads is not None
        amounts = (count.amount for count in (*case.lower, *case.upper) if count.amount is not None)
        require(min(map(sign, amounts), default=0) >= 0, f"case {number} has a negative amount")
        needed = (each.counts for each in bounds.needed if loads.is_within(each.loads))
        enough = (each.counts for each in bounds.sets if loads.is_within(each.loads))
        require(
            any(is_at_most(case.lower, counts, loads.least_sign) for counts in needed),
            f"the lower bound of case {number} does not follow",
        )
        require(
            any(is_at_most(counts, case.upper, loads.least_sign) for counts in enough),
            f"the upper bound of case {number} does not follow",
        )
        where, start = answer.where(loads), end
        if where.values:
            cases.append(Case(where, case.lower, case.upper))
    load = Load(multiples, certificate.squared_norm, answer.unit)
    found = {"answer": Answer(certificate.parameter, cases, load), "sets": answer}
    claim = Step.of("regularizer_claim", certificate=certificate, **found)
    upper_steps = (*bounds.upper_steps, Step.of("sets_for_all", certificate=certificate, **found))
    return Findings(claim, tuple(bounds.lower_steps), upper_steps)


@dataclass(frozen=True)
class AllRegularizers:
    """The way from c to s = Σ aⱼ(c)·slopeⱼ, and so to the sets."""

    certificate: RegularizerCertificate
    slopes: Sequence[Number]
    unit: Number
    sets: Sequence[Sets]

    def in_turn(self) -> list[tuple[Where, Sets]]:
        """Each is used where no earlier one holds."""
        starts = [POSITIVE.low, *(each.loads.high for each in self.sets)]
        pairs = zip(starts, self.sets, strict=False)
        found = [(self.where(Range(start, each.loads.high)), each) for start, each in pairs]
        return [(where, sets) for where, sets in found if where.values]

    def set_at(self, value: Number) -> list[LabelledPoint] | None:
        """None if the value is not allowed."""
        factors = self._factors(value)
        if factors is None:
            return None
        s = dot(factors, self.slopes)
        sets = next((each for each in self.sets if each.loads.holds(s / self.unit)), self.sets[-1])
        return checked_set(self.certificate.learner, sets, s, self.unit)

    def where(self, loads: Range) -> Where:
        """The allowed values of c that give one of these loads."""
        low, high = (
            None
            if edge is None or is_plain_zero(edge.value)
            else Edge(edge.value * self.unit, edge.side)
            for edge in (loads.low, loads.high)
        )
        if not (low or high) or not self._allowed:
            return Where(self._allowed)
        above, below = self._quotient
        if len(above) == len(below) == 1:
            return Where(self._allowed if Range(low, high).holds(above[0] / below[0]) else [])
        if sorted((len(above), len(below))) != [1, 2]:
            return Where(self._allowed, Range(low, high))
        # Solve start + rate·c = s, or the same for 1/s, which falls as s rises.
        is_inverse = len(below) == 2
        (start, rate), (scale,) = (below, above) if is_inverse else (above, below)
        direction = sign(rate * scale) * (-1 if is_inverse else 1)

        def solved(edge: Edge) -> Edge:
            line = scale / edge.value if is_inverse else scale * edge.value
            return Edge((line - start) / rate, edge.side * direction)

        first, second = [edge and solved(edge) for edge in (low, high)][::direction]
        values = Range(first, second)
        return Where([part for part in (each.meet(values) for each in self._allowed) if part])

    def _factors(self, value: Number) -> list[Number] | None:
        """The aⱼ at a value, if it is allowed."""
        found = []
        for each in self.certificate.regularizers:
            parts = (each.numerator, each.denominator)
            above, below = (dot(part, [value**k for k in range(len(part))]) for part in parts)
            if not sign(below) or sign(above) == -sign(below):
                return None
            found.append(above / below)
        return found if any(map(sign, found)) else None

    @cached_property
    def _allowed(self) -> list[Range]:
        def is_allowed(cell: Cell) -> bool:
            assert isinstance(cell, Root | Interval)
            return bool(self._factors(value_of(cell) if isinstance(cell, Root) else cell.sample))

        parts = (p for m in self.certificate.regularizers for p in (m.numerator, m.denominator))
        product = prod((fmpq_poly(list(part)) for part in parts if any(part)), start=fmpq_poly([1]))
        every = cells(REAL_LINE.zeros_of(product), REAL_LINE)
        found = union(every, {i for i, cell in enumerate(every) if is_allowed(cell)})
        assert isinstance(found, list)
        return found

    @cached_property
    def _quotient(self) -> tuple[list[Number], list[Number]]:
        """The coefficients of a numerator and a denominator of s. The last of each is not 0."""
        multiples, common = self.certificate.regularizers, fmpq_poly([1])
        belows = [fmpq_poly(list(each.denominator)) for each in multiples]
        for below in belows:
            common *= below // common.gcd(below)
        pairs = zip(multiples, belows, strict=True)
        aboves = [fmpq_poly(list(each.numerator)) * common // below for each, below in pairs]
        length = max(map(len, aboves), default=0)
        sums = [dot([above[k] for above in aboves], self.slopes) for k in range(length)]
        while sums and not sign(sums[-1]):
            sums.pop()
        return sums, list(common.coeffs())
