"""The cases that a certificate with a parameter states, from what its evidence proves."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cmp_to_key, partial
from typing import Any

from flint import fmpq
from msgspec import ValidationError
from msgspec.structs import replace

from starke_symbolic.algebra.decimals import short_rational
from starke_symbolic.algebra.numbers import Number, sign
from starke_symbolic.algebra.rational_functions import REAL_LINE
from starke_symbolic.algebra.roots import Root
from starke_symbolic.errors import LimitError, UndecidedError
from starke_symbolic.proof.extensions.fields.family_claim import RankFamily
from starke_symbolic.proof.extensions.fields.teach_family_claim import (
    TeachFamily,
    load_of,
    taught_cells,
)
from starke_symbolic.proof.extensions.parameters.cases import (
    POSITIVE,
    Cell,
    Edge,
    Load,
    Quotient,
    Range,
)
from starke_symbolic.proof.extensions.parameters.counts import Count, Counts, is_at_most
from starke_symbolic.proof.extensions.parameters.far_points import has_far_points
from starke_symbolic.proof.extensions.parameters.follows import CellCase, OnCell, follows, verdicts
from starke_symbolic.proof.extensions.parameters.polynomial import LoadBounds, PolynomialEvidence
from starke_symbolic.proof.extensions.parameters.regularizer_claim import (
    LoadCase,
    RegularizerCertificate,
    proved_bounds,
)
from starke_symbolic.proof.extensions.parameters.scaled_blocks import only_sign
from starke_symbolic.proof.kernel.encoding import from_plain, to_plain
from starke_symbolic.proof.kernel.teaching.condition import Condition
from starke_symbolic.proof.kernel.written import Written

MOST_SQUARES = 20
"""Sets as formulas are long: blocks for r squares hold 3r²/2 examples."""
ROTATION_BITS = 2048
_DIGITS = 20

_Stated = tuple[Range, Counts, Counts]
"""Loads, a lower bound and an upper one."""


@cmp_to_key
def _position(first: Edge, second: Edge) -> int:
    return second.precedes(first) - first.precedes(second)


def with_rank_cases(certificate: RankFamily) -> RankFamily:
    cases = _grouped([CellCase.of(proof.lower, proof.upper) for proof in certificate.proofs])
    # The case of all other complex values reads best last.
    return replace(
        certificate, cases=cases if certificate.field == "real" else cases[1:] + cases[:1]
    )


def with_teaching_cases(certificate: TeachFamily) -> TeachFamily:
    proved, load = taught_cells(certificate), load_of(certificate)
    parts = [part for cell, proof in proved for part in _parts(cell, proof.bounds, load)]
    cases = [case for _, case in parts]
    for i, (cell, own) in enumerate(parts):
        if not isinstance(cell, Root) or own in (cases[i - 1], cases[i + 1]):
            continue
        # A neighbour's formulas may give just these numbers here.
        for near in (cases[i - 1], cases[i + 1]):
            if follows(own, near, load, cell) and follows(near, own, load, cell):
                cases[i] = near
    splits = (cell for cell, _ in parts if isinstance(cell, Root) and cell not in certificate.cuts)
    return replace(certificate, cases=_grouped(cases), splits=tuple(splits))


def _parts(cell: Cell, bounds: CellCase, load: Load | None) -> list[tuple[Cell, CellCase]]:
    """The cell, cut if the bounds meet on only a part of it."""
    plain = partial(_plain, load=load, cell=cell)
    own = CellCase(plain(bounds.lower), plain(bounds.upper), plain(bounds.other_upper))
    for counts in (own.upper, own.lower):
        if follows(bounds, CellCase(counts, counts), load, cell):
            return [(cell, CellCase(counts, counts))]
    # A shortest decomposition meets the lower bound wherever no term of it is repeated.
    least = _least(bounds.upper)
    exact = CellCase.of(least, least)
    found = verdicts(bounds, exact, load, cell) if least == _least(bounds.lower) else []
    if not any(is_exact for _, is_exact in found):
        return [(cell, own)]
    return [(part, exact if is_exact else own) for part, is_exact in found]


def _plain(counts: Counts, load: Load | None, cell: Cell) -> tuple[Count[Quotient], ...]:
    """The same sum on the cell, without amounts and maxima that decide nothing."""
    sizes = [OnCell(load, cell).size(count) for count in counts]
    if counts and None not in sizes:
        return (Count(sum(filter(None, sizes))),)
    found: list[Count[Quotient]] = []
    for count, size in zip(counts, sizes, strict=True):
        bare = replace(count, least=0)
        if size is not None:
            found.append(Count(size))
        elif follows(CellCase((), (count,)), CellCase((), (bare,)), load, REAL_LINE):
            found.append(bare)
        else:
            found.append(count)
    return tuple(found)


def _grouped(each_cell: Sequence[CellCase]) -> tuple[CellCase, ...]:
    places = defaultdict(list)
    for place, case in enumerate(each_cell):
        places[case].append(place)
    return tuple(replace(case, cells=tuple(own)) for case, own in places.items())


def with_theorems(condition: Condition, evidence: PolynomialEvidence) -> PolynomialEvidence:
    """Naming those for a quadratic that apply, unless its sets would be too long."""
    if condition.form.dimension > MOST_SQUARES + 1:
        return evidence
    has_one_sign = bool(only_sign(condition))
    return replace(evidence, uses_far_points=has_far_points(condition), has_one_sign=has_one_sign)


def with_load_cases(certificate: RegularizerCertificate, *, parted: bool) -> RegularizerCertificate:
    """If `parted`, loads at which the bounds meet make a case of their own."""
    norm, bounds = proved_bounds(certificate)
    low, high = _written(norm, -1), _written(norm, 1)
    found = list(_stretches(bounds))
    is_linear = all(m.regularizer.linear_coefficient is not None for m in certificate.regularizers)
    if parted and (is_linear or not sign(high - low)):
        found = [part for each in found for part in _parted(*each)]
    cases = []
    for loads, lower, upper in found:
        end, side = loads.high or (None, 1)
        cases.append(LoadCase(_without_maxima(lower), _without_maxima(upper), end, side < 0))
    return replace(certificate, squared_norm=(low, high), cases=tuple(cases))


def _stretches(bounds: LoadBounds) -> Iterator[_Stated]:
    """Round an end that has no short formula lies a sliver, with the weaker of each bound."""
    needed = [(each.loads, _written_counts(each.counts, -1)) for each in bounds.needed]
    enough = [(each.loads, _written_counts(each.counts, 1)) for each in bounds.sets]
    ends = [Edge(_written(r.high.value, -1), r.high.side) for r, _ in enough if r.high]
    ends += [Edge(_written(r.low.value, 1), r.low.side) for r, _ in needed[:-1] if r.low]
    start = POSITIVE.low
    for end in [*sorted(ends, key=_position), None]:
        loads = Range(start, None).meet(Range(None, end))
        if loads:
            lower = next(counts for where, counts in needed if loads.is_within(where))
            upper = next(counts for where, counts in enough if loads.is_within(where))
            least: Counts = [Count(_least(lower))]
            is_constant = all(count.amount is None for count in upper)
            if is_constant and is_at_most(lower, least, loads.least_sign):
                lower = least
            yield loads, lower, upper
            start = end


def _parted(loads: Range, lower: Counts, upper: Counts) -> list[_Stated]:
    """Until a count of the upper bound first rises, it may be the least of the lower one."""
    ends = [
        Edge(count.least / count.amount, -1 if count.rounding == "past" else 1)
        for count in upper
        if count.amount is not None
    ]
    if not ends or _least(upper) != _least(lower) or is_at_most(upper, lower, loads.least_sign):
        return [(loads, lower, upper)]
    end, exact = min(ends, key=_position), [Count[Any](_least(upper))]
    parts = [(Range(None, end), exact, exact), (Range(end, None), lower, upper)]
    met = [(loads.meet(part), first, second) for part, first, second in parts]
    return [(part, first, second) for part, first, second in met if part]


def _without_maxima(counts: Counts) -> tuple[Count[Number], ...]:
    """Those that decide nothing."""
    pairs = ((count, replace(count, least=0)) for count in counts)
    return tuple(bare if is_at_most([c], [bare], POSITIVE.least_sign) else c for c, bare in pairs)


def _least(counts: Counts) -> int:
    return sum(count.least for count in counts)


def _written_counts(counts: Counts, side: int) -> Counts:
    return [c if c.amount is None else replace(c, amount=_written(c.amount, side)) for c in counts]


def _written(number: Number, side: int) -> Number:
    """A number that is not negative, or else a rational on that side of it."""
    from starke_symbolic.algebra.formulas import is_short

    if isinstance(number, fmpq):
        return number
    with suppress(ValidationError, LimitError, UndecidedError):
        if is_short(number):
            copy: Number = from_plain(to_plain(number), Written)
            if not sign(copy - number):
                return copy
    return short_rational(number * (1 + fmpq(side, 10 ** (_DIGITS - 2))), _DIGITS)
