"""What the checker proves for every Ω* > 0, as formulas in the regularizer's parameter."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import islice, pairwise
from typing import Any, NamedTuple

import sympy
from flint import fmpq
from sympy import Expr, Interval, S, oo

from starke_symbolic.algebra.closed_forms import rational
from starke_symbolic.algebra.decimals import decimal, rational_near
from starke_symbolic.algebra.formulas import traced, unknown
from starke_symbolic.algebra.numbers import ONE, ZERO, Formula, Number, enclosures, least, sign
from starke_symbolic.learners.loss_families import lambert
from starke_symbolic.learners.targets import Polynomial
from starke_symbolic.proof.extensions.parameters.regularizer_claim import RegularizerCertificate
from starke_symbolic.proof.extensions.parameters.spans import (
    Count,
    Moving,
    Span,
    Stretch,
    light_weight,
)
from starke_symbolic.proof.kernel.findings import LabelledPoint
from starke_symbolic.proof.kernel.teaching.condition import KernelTerm
from starke_symbolic.proof.kernel.teaching.optimality import with_allowed_label
from starke_symbolic.render.formulas import regularizer_sum, shown
from starke_symbolic.render.plain_text import LONGEST_EXACT
from starke_symbolic.render.report import DIGITS
from starke_symbolic.render.symbolic import symbolic

_MOST_PARTS = 1500
"""Of a number that is written out exactly."""
_MOST_ROOTS = 2
"""In a cell of a set. sympy is slow with nested ones, and nobody reads them."""
_SHOWN_DIGITS, _ZERO_BITS = 10, 2048
_WIDEST_CELL, _SHORTEST_NAMED = 70, 14
_NEARLY_ONE = 1 - fmpq(1, 10**6)
_LAMBERT = getattr(lambert(ONE), "detail", None)


class Row(NamedTuple):
    x: tuple[Expr, ...]
    y: Expr
    copies: Expr


@dataclass(frozen=True)
class RegularizerFormulas:
    """The objects of the step `regularizer_claim`, and the symbol for the parameter."""

    certificate: RegularizerCertificate
    slopes: Sequence[Number]
    spans: Sequence[Span]
    parameter: sympy.Symbol

    @property
    def regularizer(self) -> Expr:
        parts = (part.regularizer for part in self.certificate.regularizers)
        return regularizer_sum(zip(self._coefficients, parts, strict=True))

    def cases(self) -> list[tuple[Any, Expr, Expr]]:
        spans = self._with_conditions(list(self._parted_where_the_bounds_meet()))
        return [(when, self._sum(s.lower, -1), self._sum(s.upper, 1)) for when, s in spans]

    def sets(self) -> Iterator[tuple[Any, list[Row]]]:
        """Each holds where its condition does."""
        for when, span in self._with_conditions(self.spans):
            counts = [self._sum([count], 1) for count in span.upper]
            if span.moving:
                yield when, self._moving_rows(span.moving, counts[0])
                continue
            size = counts.pop(0) if span.blocks else S.One
            scale = self._scale(span.stretch, size)
            pairs = zip(span.terms, counts, strict=True)
            single = [self._row(term, n, 1 / n, scale) for term, n in pairs]
            if not span.blocks:
                yield when, single
                continue
            first, period = span.blocks[0], len(span.blocks[0])
            # Its rows recur in every case, so their numbers are worked out once.
            repeated = self._rows(first, size, scale)
            for block in span.blocks:
                repeats = sympy.expand((size - len(block)) / period)
                rows = [] if block is first else self._rows(block, size, scale)
                repeats += int(block is first)
                rows += [row._replace(copies=row.copies * repeats) for row in repeated] + single
                if self.certificate.learner.labels == "sign" and self.certificate.learner.bias:
                    rows = _with_signs(rows)
                is_own = sympy.Eq(sympy.Mod(size, period, evaluate=False), len(block) % period)
                yield when & is_own if len(span.blocks) > 1 else when, rows

    def omega_star(self, side: int = 0) -> Expr:
        pairs = zip(self._coefficients, self.slopes, strict=True)
        return sympy.Add(*(a * number_formula(slope, side) for a, slope in pairs))

    @cached_property
    def allowed(self) -> Any:
        """The set of values at which the coefficients are not negative, nor all 0."""
        c, parts = self.parameter, self._coefficients
        signs = [*((a, ">=") for a in parts), (sympy.cancel(sum(parts)), ">")]
        inequalities = [(tuple(sympy.Poly(p, c) for p in sympy.fraction(a)), r) for a, r in signs]
        return sympy.solve_rational_inequalities([inequalities])

    @cached_property
    def _coefficients(self) -> list[Expr]:
        def polynomial(coefficients: Sequence[fmpq]) -> Expr:
            return sympy.Add(*(rational(a) * self.parameter**k for k, a in enumerate(coefficients)))

        parts = self.certificate.regularizers
        return [sympy.cancel(polynomial(p.numerator) / polynomial(p.denominator)) for p in parts]

    def _parted_where_the_bounds_meet(self) -> Iterator[Span]:
        """Until a count of the upper bound first rises, it may be the least of the lower one."""
        start: Number | None = ZERO
        for span in self.spans:
            rising = [count for count in span.upper if sign(count.rate) > 0]
            size = sum(max(count.least, count.is_strict) for count in span.upper)
            has_gap = self._sum(span.lower, -1) != self._sum(span.upper, 1)
            if has_gap and rising and size == sum(count.least for count in span.lower):
                end = least(each.least // each.step * each.step / each.rate for each in rising)
                is_strict = any(count.is_strict for count in rising)
                exact = replace(span, lower=[Count(size)], upper=[Count(size)])
                if span.end is not None and _is_surely_below(span.end, end):
                    span = exact
                elif _is_surely_below(start, end) and _is_surely_below(end, span.end):
                    yield replace(exact, end=end, is_open=is_strict)
            yield span
            start = span.end

    def _with_conditions(self, every: Sequence[Span]) -> list[tuple[Any, Span]]:
        """Those that some allowed value is in, each with its condition."""
        c, s, found = self.parameter, self.omega_star(), []
        ends, spans = zip(*_ends(every), strict=True)
        after_open = [False, *(span.is_open for span in spans)]
        for low, high, has_low, span in zip((S.Zero, *ends), ends, after_open, spans, strict=False):
            values, has_high = self.allowed, not span.is_open
            rest = [s >= low if has_low else s > low] * (low != 0)
            rest += [s <= high if has_high else s < high] * (high != oo)
            for line, limits in (
                (s, [(low, has_low), (high, has_high)]),
                (1 / s, [(1 / high, has_high), (1 / low if low != 0 else oo, has_low)]),
            ):
                if rest and (polynomial := line.as_poly(c)) and polynomial.degree() == 1:
                    values, rest = values & _between(polynomial, limits), []
            if values is not S.EmptySet:
                found.append((sympy.And(_membership(c, values), *rest), span))
        return found

    def _sum(self, counts: Sequence[Count], side: int) -> Expr:
        """A number with no short formula is rounded to the side on which the bound stays true."""
        parts = []
        for fewest, rate, step, is_strict in counts:
            amount = sympy.factor_terms(number_formula(rate, side) * self.omega_star(side) / step)
            count = sympy.floor(amount) + 1 if is_strict else step * sympy.ceiling(amount)
            parts.append(count if fewest <= step and amount != 0 else sympy.Max(fewest, count))
        return sympy.Add(*parts)

    def _rows(self, block: Sequence[KernelTerm], size: Expr, scale: Expr) -> list[Row]:
        return [self._row(term, n, len(block) / size, scale) for term, n in Counter(block).items()]

    def _scale(self, stretch: Stretch | None, room: Expr) -> Expr:
        if stretch is None:
            return S.One
        growth, rate = (number_formula(each) for each in stretch[1:])
        return stretch.start + growth * self.omega_star() / (room - rate * self.omega_star())

    def _moving_rows(self, moving: Moving, count: Expr) -> list[Row]:
        s, size = unknown(self.omega_star(), moving.sample[0]), fmpq(moving.sample[1])
        return [
            self._labelled(tuple(x), value, alpha * s, traced(copies, _leaf))
            for alpha, x, value, copies in moving.terms(s, unknown(count, size), _sealed)
        ]

    def _row(self, term: KernelTerm, copies: Expr, part: Expr, scale: Expr = S.One) -> Row:
        """Each copy supplies that part of the term's dual weight."""
        learner, target = self.certificate.learner, self.certificate.target
        formula = (
            number_formula(term.alpha, most_roots=_MOST_ROOTS) * self.omega_star() * part / scale
        )
        weight, value = unknown(formula, light_weight(learner.loss, term)), _sealed(term.value)
        x = tuple(map(_sealed, term.x))
        if scale != 1:
            assert isinstance(target, Polynomial)
            value = (value - target.constant) * unknown(scale, ONE) + target.constant
            stretch = unknown(sympy.root(scale, learner.polynomial_kernel.degree), ONE)
            x = tuple(stretch * c for c in x)
        return self._labelled(x, value, weight, copies)

    def _labelled(self, x: tuple[Number, ...], value: Number, weight: Number, copies: Expr) -> Row:
        learner = self.certificate.learner
        point = LabelledPoint(x, learner.loss.label(value, weight, pinning=learner.bias))
        point = with_allowed_label(point, learner)
        return Row(tuple(traced(c, _leaf) for c in point.x), traced(point.y, _leaf), S(copies))


def _ends(spans: Sequence[Span]) -> Iterator[tuple[Expr, Span]]:
    """Round an end that has no short formula lies a sliver, with the weaker of each bound."""
    for span, following in pairwise(spans):
        assert span.end is not None
        yield (end := number_formula(span.end, -1)), span
        if (above := number_formula(span.end, 1)) != end:
            yield above, replace(following, lower=span.lower)
    yield oo, spans[-1]


def _is_surely_below(first: Number | None, second: Number | None) -> bool:
    """None is infinity. The margin keeps apart the slivers round two ends."""
    if first is None or second is None:
        return first is not None
    return rational_near(first) < rational_near(second) * _NEARLY_ONE


def at_value(formula: Any, parameter: sympy.Symbol, value: Expr) -> Any:
    """As `subs`, but a tie in a comparison or a rounding, as at the end of a case, is seen."""
    if value.is_Rational or not formula.has(parameter):
        return formula.subs(parameter, value)
    if isinstance(formula, Expr) and formula.is_rational_function(parameter):
        return sympy.cancel(formula.subs(parameter, value))
    parts = [at_value(part, parameter, value) for part in formula.args]
    if isinstance(formula, sympy.Rel):
        parts = [_whole_if_it_is(parts[0] - parts[1]), S.Zero]
    elif isinstance(formula, sympy.ceiling | sympy.floor):
        parts = [_whole_if_it_is(parts[0])]
    return formula.func(*parts)


def _whole_if_it_is(number: Expr) -> Expr:
    nearest = number.evalf(30).round()
    return nearest if number.equals(nearest) else number


def set_table(
    variables: Sequence[str], sets: Sequence[tuple[Any, Sequence[Any]]], size: Expr
) -> tuple[list[str], list[list[str]], list[str]]:
    """A header, rows and notes. The size has a name, if that is shorter."""
    is_named = size.func in (sympy.Max, sympy.ceiling) and (len(sets) > 1 or len(shown(size)) > 9)
    name = sympy.Symbol("m" if "n" in map(str, size.free_symbols) else "n")

    def short(formula: Any) -> Any:
        formula = formula.xreplace({size: name} if is_named else {})
        is_short = len(shown(formula)) <= LONGEST_EXACT and not formula.has(sympy.Float)
        return formula if is_short else _rounded(formula)

    cells = [short(each) for _, rows in sets for x, y, copies in rows for each in (*x, y, copies)]
    parts = [(name, size)] * is_named
    if max(map(len, map(shown, cells)), default=0) > _WIDEST_CELL:
        common, cells = _with_names(cells, {*variables, *map(str, size.free_symbols)})
        parts += common
    texts = map(shown, cells)
    rows = [
        [
            *[shown(short(when)) * (not i)] * (len(sets) > 1),
            *islice(texts, len(variables) + 2),
        ]
        for when, examples in sets
        for i in range(len(examples))
    ]
    header = [*["when"] * (len(sets) > 1), *variables, "label", "copies"]
    return header, rows, [f"Here {symbol} = {shown(formula)}." for symbol, formula in parts]


def _with_names(cells: list[Expr], taken: set[str]) -> tuple[list[tuple[Expr, Expr]], list[Expr]]:
    """The long parts that recur, each with a name, and the cells in those names."""
    taken |= {str(symbol) for each in cells for symbol in each.free_symbols}
    names = (symbol for symbol in sympy.numbered_symbols("a", start=1) if str(symbol) not in taken)
    parts, cells = sympy.cse(cells, sympy.numbered_symbols(cls=sympy.Dummy))
    named: list[tuple[Expr, Expr]] = []
    meanings: dict[Expr, Expr] = {}
    for symbol, part in parts:
        meanings[symbol] = part = part.xreplace(meanings)
        if part.free_symbols and len(shown(part)) > _SHORTEST_NAMED:
            meanings[symbol] = next(names)
            named.append((meanings[symbol], part))
    return named, [each.xreplace(meanings) for each in cells]


def _rounded(formula: Any) -> Any:
    if formula.is_number and not formula.is_Rational:
        return formula.evalf(_SHOWN_DIGITS)
    if formula.is_Mul:
        constant, rest = formula.as_independent(*formula.free_symbols, as_Add=False)
        return _rounded(constant) * sympy.Mul(*map(_rounded, sympy.Mul.make_args(rest)))
    is_opened = formula.args and formula.func not in (sympy.Mod, sympy.ceiling, sympy.floor)
    return formula.func(*map(_rounded, formula.args)) if is_opened else formula


def _with_signs(rows: Sequence[Row]) -> list[Row]:
    """Two classes of opposite values and labels keep their margins if the points move apart."""
    (x, label, copies), (z, _, _) = rows
    steps = [(label - 1) * (a - b) / 2 for a, b in zip(x, z, strict=True)]
    return [
        Row(tuple(c + side * step for c, step in zip(point, steps, strict=True)), S(side), copies)
        for point, side in ((x, 1), (z, -1))
    ]


def number_formula(number: Number, side: int = 0, most_roots: int = _MOST_PARTS) -> Expr:
    """The exact formula if it is short. Otherwise a Float, or a rational on that side of it."""
    if _is_short(number, most_roots):
        formula = _tidy(traced(number, _leaf))
        if not formula.has(sympy.Float):
            return formula
    if side:
        return sympy.Rational(decimal(number * (1 + fmpq(side, 10 ** (DIGITS - 2))), DIGITS))
    # A 0 among nested roots may have no proof within reach, and a Float claims none.
    is_lost = all(ball.contains(0) for ball in enclosures(number, most=_ZERO_BITS))
    return sympy.Float(0 if is_lost else decimal(number, 30), 30)


def _is_short(number: Number, most_roots: int) -> bool:
    waiting, roots = [number], set[object]()
    for _ in range(_MOST_PARTS):
        if not waiting or len(roots) > most_roots:
            return len(roots) <= most_roots
        if isinstance(part := waiting.pop(), Formula):
            waiting += part.arguments
            roots |= {part} if part.kind == "power" and part.detail.q > 1 else set()
        elif not isinstance(part, fmpq):
            roots.add(getattr(part, "root", part))
    return False


@lru_cache(maxsize=1024)
def _tidy(number: Expr) -> Expr:
    """As a + b·√d, wherever a part has only one square root."""
    if not (number.is_Add or number.is_Mul or number.is_Pow):
        return number
    number = number.func(*map(_tidy, number.args))
    roots = [power for power in number.atoms(sympy.Pow) if not power.exp.is_Integer]
    if len(roots) != 1 or roots[0].exp != S.Half or number.has(sympy.Function, sympy.CRootOf):
        return number
    above, below = number.as_numer_denom()
    conjugate = below.xreplace({roots[0]: -roots[0]})
    return sympy.expand(above * conjugate / sympy.expand(below * conjugate))


def _sealed(number: Number) -> Number:
    formula = number_formula(number, most_roots=_MOST_ROOTS)
    return fmpq(formula.p, formula.q) if formula.is_Rational else unknown(formula, number)


def _leaf(number: Number) -> Expr:
    if isinstance(number, Formula) and number.detail is _LAMBERT:
        return sympy.LambertW(traced(number.arguments[0], _leaf))
    return symbolic(number)


def _between(line: Any, limits: Sequence[tuple[Expr, bool]]) -> Any:
    """Where a linear polynomial lies between two values. Each comes with whether it counts."""
    slope, start = line.all_coeffs()
    ends = [(_tidy((end - start) / slope), not counts) for end, counts in limits]
    (left, is_left_open), (right, is_right_open) = ends if slope > 0 else ends[::-1]
    return Interval(left, right, is_left_open, is_right_open)


def _membership(c: sympy.Symbol, values: Any) -> Any:
    if isinstance(values, sympy.Union):
        return sympy.Or(*(_membership(c, part) for part in values.args))
    if not isinstance(values, Interval):
        return values.as_relational(c)
    above = values.start == -oo or (c > values.start if values.left_open else c >= values.start)
    below = values.end == oo or (c < values.end if values.right_open else c <= values.end)
    return sympy.And(above, below)
