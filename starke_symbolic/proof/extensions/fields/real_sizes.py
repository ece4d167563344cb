"""Whether a real binary form, over any field, is a sum of a given number of real terms.

The apolar forms of that degree have no common root, so their equations are independent. They then
move continuously with a parameter, and having one with distinct real roots is an open condition.
It can change only at finitely many *critical* values. For a pencil these are where roots of its
discriminant meet, and for p − 2 terms they are those of polars.py. So one rational sample decides
each interval between them. A critical value has no such form if an interval beside it has none.

A form over Q(a) is the member at t = a of a family, and is decided in the same way. Where both
intervals beside a have such a form, one of a nearby member is tried at a itself.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import pairwise

from flint import arb_mat, arb_poly, ctx, fmpq, fmpq_poly

from starke_symbolic.algebra.discriminants import coefficients_in, in_variable, without_repeats
from starke_symbolic.algebra.fields import (
    Scalar,
    field_degree,
    generator_of,
    numerators,
    quotient,
    value_at,
)
from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.number_fields import value_of
from starke_symbolic.algebra.numbers import ZERO, Algebraic, enclose
from starke_symbolic.algebra.rational_functions import (
    REAL_LINE,
    Interval,
    RationalFunction,
    Vanishes,
    compare,
)
from starke_symbolic.algebra.roots import Root, exact_value, points_between_roots, simplest_between
from starke_symbolic.proof.extensions.fields.apolar_space import (
    apolar_basis,
    equations,
    general_member,
    moments_of,
    real_members,
)
from starke_symbolic.proof.extensions.fields.polars import (
    PARAMETER,
    OutOfReach,
    closing_gaps,
    within_reach,
)

_NEARNESS_BITS = (3, 8, 20, 50, 160)
_SMALL_FIELD = 8
"""Up to this degree, exact work in the field is quick."""
_LARGEST_PENCIL = 200
"""The squared degree of a pencil's members, times the parameter's highest power in the form."""


def has_real_member(form: Form, size: int) -> bool:
    """Raises OutOfReach, or Vanishes if the answer is not one throughout a family's region."""
    generator, is_pencil = generator_of(form.moments.values()), 2 * size == form.degree + 2
    text = tuple(" ".join(map(str, m.coeffs())) for m in numerators(moments_of(form)))
    family = _family(text, size)
    if isinstance(generator, RationalFunction):
        assert isinstance(generator.region, Interval)
        return family.throughout(generator.region)
    if not isinstance(generator, Algebraic):
        return bool(family.at(ZERO))
    is_small = field_degree([generator]) <= _SMALL_FIELD
    if not (is_pencil and is_small):
        with suppress(OutOfReach):
            if (answer := family.near(generator.root)) is not None:
                return answer
    if not (is_pencil or is_small):
        raise OutOfReach
    return any(real_members(form, size))


@lru_cache(maxsize=256)
def _family(moments: tuple[str, ...], size: int) -> "_Family":
    """Every case of a family asks about the same one. Text hashes quicker than FLINT's numbers."""
    return _Family([fmpq_poly(list(map(fmpq, text.split()))) for text in moments], size)


@dataclass
class _Family:
    moments: Sequence[fmpq_poly]
    size: int
    _found: dict[fmpq, fmpq_poly | None] = field(default_factory=dict)

    def member(self, value: Scalar) -> Form:
        degree = len(self.moments) - 1
        values = {(k, degree - k): value_at(m, value) for k, m in enumerate(self.moments)}
        return Form(2, degree, {exponent: m for exponent, m in values.items() if m})

    def at(self, value: fmpq) -> fmpq_poly | None:
        """An apolar form with distinct real roots, if this member has one."""
        if value not in self._found:
            h = next(real_members(self.member(value), self.size), None)
            self._found[value] = fmpq_poly(h.coefficients) if h else None
        return self._found[value]

    @cached_property
    def cuts(self) -> list[Root]:
        """The real critical values, in ascending order."""
        return REAL_LINE.zeros_of(self._critical())

    def _critical(self) -> fmpq_poly:
        general = self.member(RationalFunction.parameter(None))
        if 2 * self.size > general.degree + 2:
            if self.size != general.degree - 2:
                raise OutOfReach
            gaps = closing_gaps([in_variable(m, PARAMETER) for m in self.moments], ZERO)
            return gaps * equations(general, self.size).generic_rank()[1]
        if self.size**2 * max(m.degree() for m in self.moments) > _LARGEST_PENCIL:
            raise OutOfReach
        boundary = general_member(apolar_basis(general, self.size)).discriminant(1)
        pivot = quotient(equations(general, self.size).pivot_minor())[0]
        meetings = within_reach(without_repeats(boundary, 0), 0)
        return meetings * coefficients_in(boundary, 0)[-1] * pivot

    def _between(self, number: int) -> bool:
        """The answer on the interval that has so many critical values below it."""
        return bool(self.at(Interval(*[None, *self.cuts, None][number : number + 2]).sample))

    def throughout(self, region: Interval) -> bool:
        first = sum(compare(cut, region.low) <= 0 for cut in self.cuts) if region.low else 0
        inside = [c for c in self.cuts[first:] if not region.high or compare(c, region.high) < 0]
        answers = [self._between(first + k) for k in range(len(inside) + 1)]
        changes = [
            cut
            for cut, (left, right) in zip(inside, pairwise(answers), strict=True)
            if left != right or (left and not self._has_a_member_at(cut))
        ]
        if changes:
            raise Vanishes(changes)
        return answers[0]

    def near(self, root: Root) -> bool | None:
        """The answer at an irrational value, if the members near it give one."""
        try:
            below = sum(compare(cut, root) < 0 for cut in self.cuts)
        except OutOfReach:
            return self._has_a_member_at(root, _NEARNESS_BITS[1:2]) or None
        if root not in self.cuts:
            return self._between(below)
        if not (self._between(below) and self._between(below + 1)):
            return False
        return self._has_a_member_at(root) or None

    def _has_a_member_at(self, root: Root, nearness: Sequence[int] = _NEARNESS_BITS) -> bool:
        """True only if that is proved."""
        if isinstance(value := value_of(root), fmpq):
            return bool(self.at(value))
        for bits in nearness:
            with ctx.workprec(128 + 8 * bits):
                middle, step = exact_value(root.ball().real), fmpq(1, 2**bits)
                moments = [enclose(value_at(m, value)).real for m in self.moments]
                rows = range(len(moments) - self.size)
                hankel = arb_mat([moments[i : i + self.size + 1] for i in rows])
                h = self.at(simplest_between(middle - step, middle + step))
                if h and _stays_real(h, hankel):
                    return True
        return False


def _stays_real(h: fmpq_poly, hankel: arb_mat) -> bool:
    """Whether its projection on the kernel changes sign so often that its roots are all real.

    One root may lie beyond the points, and is then real and simple too.
    """
    size, rows = hankel.ncols() - 1, hankel.transpose()
    column = arb_mat([[h[k]] for k in range(size + 1)])
    with suppress(ZeroDivisionError):
        projected = arb_poly((column - rows * (hankel * rows).solve(hankel * column)).entries())
        values = [projected(x) for x in points_between_roots(h)]
        return len(values) >= size and all(a * b < 0 for a, b in pairwise(values))
    return False
