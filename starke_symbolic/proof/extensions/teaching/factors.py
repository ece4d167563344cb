"""A binary form, regularized, with no bias: a dual form other than θ.

Write θ = s·σ²·r, where σ² is θ's largest square factor, and r > 0 is the product of some of the
other quadratic factors with no real root. Take h = s·σ²·q, for a form with 0 < q ≤ r. An example
with u·s(x) ≤ 0 then gives nothing to the sum Σ u·h(x) = Ω*⟨θ, h⟩, and any other gives at most its
share u·θ(x), so at most the capacity C.

The matrix M = Σ u·s(x)·v(x)·v(x)ᵀ, where v lists the monomials of half the degree of σ²·r, depends
on the target alone. Only an example of the first kind can lower it. So if M is negative definite on
a space of dimension k, there are k of those, and TD ≥ k + Ω*⟨θ, h⟩/C.

The factors are irrational, so they are held in balls.
"""

from collections.abc import Sequence

from flint import arb, arb_mat, arb_poly, ctx, fmpq, fmpq_poly

from starke_symbolic.algebra.binary import BinaryForm
from starke_symbolic.algebra.numbers import ZERO, as_count, enclose
from starke_symbolic.algebra.roots import complex_roots, ends, exact_value, real_roots
from starke_symbolic.proof.kernel.reasons import Fewest, require
from starke_symbolic.proof.kernel.teaching.condition import Condition, require_the_target_itself
from starke_symbolic.proof.kernel.teaching.parts import Factor

BITS = 512


def square_part(condition: Condition) -> tuple[fmpq_poly, int, fmpq_poly]:
    """σ² in t = x/y, its degree as a form, and θ/σ²."""
    values = BinaryForm.of(condition.learner.polynomial_kernel.dual_form(condition.problem.form))
    square = fmpq_poly([1])
    for factor, count in values.polynomial.factor_squarefree()[1]:
        square *= factor ** (count - count % 2)
    degree = square.degree() + values.roots_at_infinity // 2 * 2
    return square, degree, values.polynomial // square


def positive_factors(condition: Condition) -> list[arb_poly]:
    """The monic quadratic factors of θ/σ², in t = x/y, that have no real root."""
    roots = complex_roots(square_part(condition)[2])
    return [arb_poly([abs(z) ** 2, -2 * z.real, 1]) for z, _ in roots if z.imag > 0]


def localized_moments(condition: Condition, factor: arb_poly) -> list[arb]:
    """Σ α·s(x)·tʲ over the terms of any decomposition, for each power tʲ up to σ²·r's degree."""
    _, degree, squarefree = square_part(condition)
    form, rest = condition.problem.form, (arb_poly(squarefree.coeffs()) // factor).coeffs()
    return [
        sum((c * form.moment((i + j, form.degree - i - j)) for i, c in enumerate(rest)), arb(0))
        for j in range(degree + factor.degree() + 1)
    ]


def check_factor(condition: Condition, rule: Factor) -> Fewest:
    require_the_target_itself(condition)
    capacity, form, half = (
        condition.learner.loss.capacity(ZERO),
        condition.problem.form,
        len(rule.factors),
    )
    require(
        capacity is not None
        and not condition.learner.bias
        and form.dimension == 2
        and bool(form.moments),
        "a dual form from a factor needs a binary form, a loss with a capacity and no bias",
    )
    with ctx.workprec(BITS):
        factors, factor = positive_factors(condition), arb_poly([1])
        chosen = {_nearest(factors, stated) for stated in rule.factors if factors}
        require(len(chosen) == half, "the stated factors are not distinct ones of the target")
        for index in chosen:
            factor *= factors[index]
        # Each |t|ʲ is at most 1 + t^(2·half), so this lies below r.
        error = sum((exact_value(c.rad()) for c in factor.coeffs()), ZERO)
        below = fmpq_poly(list(map(exact_value, factor.coeffs())))
        below -= fmpq_poly([1, *[0] * (2 * half - 1), 1]) * error
        lower = fmpq_poly(list(rule.lower))
        require(
            _is_positive(lower, 2 * half)
            and (below == lower or _is_positive(below - lower, 2 * half)),
            "the stated form does not lie between 0 and the factor",
        )
        moments = localized_moments(condition, factor)
        require(_is_negative(moments, rule.negative), "the stated directions are not negative")
        raised = (lower * square_part(condition)[0]).coeffs()
        paired = sum((m * c for m, c in zip(moments, raised, strict=False)), arb(0))
        needed = paired * enclose(condition.omega_star).real
        count = max(0, as_count(ends(needed / enclose(capacity or ZERO).real)[0].ceil()))
    return Fewest.by(
        len(rule.negative) + count,
        "factor_dual_form",
        rule=rule,
        square=tuple(square_part(condition)[0].coeffs()),
        count=count,
        capacity=capacity,
        needed=exact_value(needed),
        factor=tuple(map(exact_value, factor.coeffs())),
        moments=tuple(map(exact_value, moments)),
    )


def _nearest(factors: list[arb_poly], stated: tuple[fmpq, fmpq]) -> int:
    gaps = [sum(abs(exact_value(q[i]) - stated[i]) for i in (0, 1)) for q in factors]
    return gaps.index(min(gaps))


def _is_positive(polynomial: fmpq_poly, degree: int) -> bool:
    return polynomial.degree() == degree and polynomial[0] > 0 and not real_roots(polynomial)


def _is_negative(moments: list[arb], rows: Sequence[Sequence[fmpq]]) -> bool:
    """By Sylvester's criterion, on the span of the rows."""
    size = len(moments) // 2 + 1
    if any(len(row) != size for row in rows):
        return False
    negated = arb_mat([[-moments[i + j] for j in range(size)] for i in range(size)])
    leading = (arb_mat([list(row) for row in rows[: k + 1]]) for k in range(len(rows)))
    return all((part * negated * part.transpose()).det() > 0 for part in leading)
