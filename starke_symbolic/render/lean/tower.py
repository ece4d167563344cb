"""Algebraic numbers as polynomials in roots, each defined by a monic equation in earlier ones.

This mirrors Starke/Identities.lean and Starke/Signs.lean, so that what passes here passes there.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from math import prod

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from starke_symbolic.algebra.decimals import approximate, decimal
from starke_symbolic.algebra.forms import terms_of
from starke_symbolic.algebra.matrices import Vector, matrix, solve
from starke_symbolic.algebra.monomials import monomial_value
from starke_symbolic.algebra.numbers import Algebraic, Formula, Number, radical
from starke_symbolic.algebra.roots import Root
from starke_symbolic.algebra.squares import SquareEntry
from starke_symbolic.render.lean import syntax
from starke_symbolic.render.lean.syntax import COMPUTED, Monomials, NotExportable

MOST_ROOTS = 16
LARGEST_FIELD = 5
_LONGEST_INVERSE = 16
_DIGITS = (3, 12, 48)


@dataclass(frozen=True)
class _Adjoined:
    value: Number
    equation: fmpq_mpoly
    shortest: fmpq_mpoly
    """The equation that says what it is: a conjugate's own one also involves those before it."""


class Tower:
    def __init__(self, names: Sequence[str]) -> None:
        # Later roots come first, so that each equation's leading term is a power of its own root.
        self._names = [*names, *reversed(syntax.numbered("r", MOST_ROOTS))]
        self.ring = fmpq_mpoly_ctx.get(("u", len(self._names)), "lex")
        self.zero = self.ring.constant(0)
        self.variables = self.ring.gens()[: len(names)]
        self._roots = self.ring.gens()[len(names) :][::-1]
        self._adjoined: list[_Adjoined] = []
        self._read: dict[Number, fmpq_mpoly] = {}
        self._fields: dict[Vector, dict[int, fmpq_mpoly]] = {}

    @property
    def names(self) -> list[str]:
        return syntax.numbered("r", len(self._adjoined))

    def text(self, element: fmpq_mpoly) -> str:
        return syntax.polynomial(terms_of(element), self._names)

    def point(self, elements: Sequence[fmpq_mpoly]) -> str:
        return syntax.listed(map(self.text, elements))

    def element(self, number: Number) -> fmpq_mpoly:
        # A formula shares its parts, so without this each would be read many times.
        if number not in self._read:
            self._read[number] = self._element(number)
        return self._read[number]

    def _element(self, number: Number) -> fmpq_mpoly:
        if isinstance(number, fmpq | SquareEntry):
            return self.ring.constant(number if isinstance(number, fmpq) else number.exact())
        if isinstance(number, Algebraic):
            return self._at(number.coefficients, self._root(number.root))
        if not isinstance(number, Formula) or number.kind in ("exp", "call"):
            raise NotExportable("its numbers are known only by enclosures, or are not algebraic")
        parts = list(map(self.element, number.arguments))
        if number.kind == "dot":
            return self.shortened(sum(map(fmpq_mpoly.__mul__, parts[::2], parts[1::2]), self.zero))
        if number.kind == "unexpanded":
            return parts[0]
        base = self.inverse(parts[0]) if number.detail < 0 else parts[0]
        return self.shortened(self._radical(base, int(number.detail.q)) ** abs(number.detail.p))

    def value(self, terms: Monomials, x: Sequence[fmpq_mpoly]) -> fmpq_mpoly:
        return self.shortened(sum((monomial_value(e, x) * c for e, c in terms), self.zero))

    def product(self, x: Sequence[fmpq_mpoly]) -> fmpq_mpoly:
        """⟨x, z⟩, for the variables z."""
        return sum(map(fmpq_mpoly.__mul__, x, self.variables), self.zero)

    def shortened(self, element: fmpq_mpoly) -> fmpq_mpoly:
        """The same number in the same roots, with their powers reduced."""
        for root in reversed(self._adjoined):
            element %= root.shortest
        return element

    def reduced(self, element: fmpq_mpoly) -> fmpq_mpoly:
        """The remainder that Lean computes, up to a positive factor."""
        element = self.shortened(element)
        for root in reversed(self._adjoined):
            element %= root.equation
        return element

    def combination(self, parts: Sequence[fmpq_mpoly], whole: fmpq_mpoly) -> Vector | None:
        """Rational weights with which the parts sum to the whole."""
        *columns, wanted = (dict(terms_of(self.reduced(each))) for each in (*parts, whole))
        monomials = sorted({e for terms in (*columns, wanted) for e in terms})
        rows = [[terms.get(e, 0) for terms in columns] for e in monomials]
        return solve(matrix(rows, len(parts)), [wanted.get(e, fmpq(0)) for e in monomials])

    def inverse(self, element: fmpq_mpoly) -> fmpq_mpoly:
        powers = [element]
        for _ in range(_LONGEST_INVERSE):
            found = self.combination(powers, self.ring.constant(1))
            if found is not None:
                return self.shortened(self._at(found, element))
            powers.append(self.shortened(powers[-1] * element))
        raise NotExportable("a number is a quotient in too large a field")

    def is_positive(self, element: fmpq_mpoly) -> bool:
        return any(self._least(self.reduced(element), digits) > 0 for digits in _DIGITS)

    def declarations(self) -> str:
        """The roots and their equations, as Lean data."""
        pairs = list(enumerate(self._adjoined))[::-1]
        tower = [self._equation(i, root.equation) for i, root in pairs]
        more = [self._equation(i, r.shortest) for i, r in pairs if r.shortest != r.equation]
        return "".join(
            [
                *(f"def {name} : Expr := .root {i}\n" for i, name in enumerate(self.names)),
                f"def equations : List Equation := {syntax.column(tower)}\n",
                f"def shortcuts : List Equation := {syntax.column(more)}\n",
            ]
        )

    def complex_roots(self) -> str:
        """A tactic that gives the roots `ρ`, and `roots`, the proof of their equations."""
        return (
            f"obtain ⟨ρ, roots⟩ := complex_roots closed Data.equations {COMPUTED}\n"
            f"  have roots := roots.prepend Data.shortcuts {COMPUTED}"
        )

    def real_roots(self, positive: Sequence[fmpq_mpoly] = ()) -> str:
        """The same with intervals, which are narrow enough to show that these are positive."""
        for digits in _DIGITS:
            intervals = self._intervals(digits)
            changes = []
            for i, (low, scale) in enumerate(intervals):
                equation, place = self._adjoined[i].equation, self._place(i)
                first, last = (equation.subs({place: fmpq(low + k, scale)}) for k in (0, 1))
                rises = self._least(self.reduced(last), digits) > 0
                changes += [-first, last] if rises else [first, -last]
            if all(self._least(self.reduced(each), digits) > 0 for each in (*changes, *positive)):
                return (
                    f"obtain ⟨ρ, roots⟩ := real_roots ivt Data.equations {intervals}\n"
                    f"    {COMPUTED} {COMPUTED}\n"
                    f"  have roots := roots.prepend Data.shortcuts {COMPUTED}"
                )
        raise NotExportable("the sign of one of its numbers is too close to call")

    def definitions(self) -> list[tuple[str, str]]:
        """Each real root's polynomial, and its value in words."""
        pairs = zip(self.names, self._adjoined, strict=True)
        return [(self.text(r.shortest), f"{name} ≈ {decimal(r.value, 10)}") for name, r in pairs]

    def _at(self, coefficients: Sequence[fmpq | fmpq_mpoly], t: fmpq_mpoly) -> fmpq_mpoly:
        return sum((t**k * c for k, c in enumerate(coefficients)), self.zero)

    def _root(self, root: Root) -> fmpq_mpoly:
        """Its equation is its polynomial, with the roots that came before it divided out."""
        monic = tuple(c / root.polynomial[-1] for c in root.polynomial)
        conjugates = self._fields.setdefault(monic, {})
        if root.index not in conjugates:
            if conjugates and len(monic) - 1 > LARGEST_FIELD:
                raise NotExportable(f"a number field has a degree above {LARGEST_FIELD}")
            rest = [self.ring.constant(c) for c in monic]
            for earlier in conjugates.values():
                rest = [self._at(rest[k:], earlier) for k in range(1, len(rest))]
            conjugates[root.index] = new = self._next_root()
            value = Algebraic(root, (fmpq(0), fmpq(1)))
            self._adjoined.append(_Adjoined(value, self._at(rest, new), self._at(monic, new)))
        return conjugates[root.index]

    def _next_root(self) -> fmpq_mpoly:
        if len(self._adjoined) == MOST_ROOTS:
            raise NotExportable(f"it needs more than {MOST_ROOTS} irrational numbers")
        return self._roots[len(self._adjoined)]

    def _place(self, index: int) -> int:
        return len(self._names) - 1 - index

    def _radical(self, base: fmpq_mpoly, degree: int) -> fmpq_mpoly:
        if degree == 1:
            return base
        for root, known in zip(self._roots, self._adjoined, strict=False):
            if known.equation == root**degree - base and self.is_positive(root):
                return root
        numbers = [root.value for root in self._adjoined]
        parts = (
            prod((x ** e[self._place(i)] for i, x in enumerate(numbers)), start=c)
            for e, c in terms_of(base)
        )
        value = radical(sum(parts, fmpq(0)), degree)
        if isinstance(value, fmpq):
            return self.ring.constant(value)
        root = self._next_root()
        self._adjoined.append(_Adjoined(value, root**degree - base, root**degree - base))
        return root

    def _equation(self, index: int, equation: fmpq_mpoly) -> str:
        coefficients = []
        while not equation.is_one():
            equation, lowest = divmod(equation, self._roots[index])
            coefficients.append(lowest)
        return f"⟨{index}, {self.point(coefficients)}⟩"

    def _intervals(self, digits: int) -> list[tuple[int, int]]:
        """A root is narrower than the later ones whose equations involve it."""
        places = [digits] * len(self._adjoined)
        for later, earlier in product(range(len(places))[::-1], repeat=2):
            if earlier < later and self._adjoined[later].equation.degrees()[self._place(earlier)]:
                places[earlier] = max(places[earlier], places[later] + digits)
        values = (approximate(r.value, 4 * max(places) + 50)[0] for r in self._adjoined)
        return [(int((x * 10**k).floor()), 10**k) for x, k in zip(values, places, strict=True)]

    def _least(self, element: fmpq_mpoly, digits: int) -> fmpq:
        """A lower bound, as each root runs over its interval."""
        images = list(self.ring.gens())
        for i, (low, scale) in enumerate(self._intervals(digits)):
            images[self._place(i)] = (self._roots[i] + low) / scale
        return sum(
            (c for e, c in terms_of(element.compose(*images)) if c < 0 or not any(e)), fmpq()
        )
