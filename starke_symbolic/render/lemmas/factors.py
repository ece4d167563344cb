"""A dual form that is made from a factor of the target."""

from collections.abc import Iterable

from flint import fmpq

from starke_symbolic.algebra.decimals import decimal
from starke_symbolic.learners.wording import counted
from starke_symbolic.proof.extensions.teaching.factors import BITS
from starke_symbolic.render.lemmas import Objects, in_full, lemma, statement
from starke_symbolic.render.lemmas.decompositions import in_t
from starke_symbolic.render.lemmas.learners import state_capacity
from starke_symbolic.render.page import Math, Matrix, Page

_NOISE = fmpq(1, 2 ** (BITS - 100))
"""The midpoint of a ball around 0 is no larger."""

statement(
    "factor_dual_form",
    "a dual form from a factor",
    "With no bias, let $F$ have two variables, and write $θ(x)$ as a form in the point $a$ of "
    "$k(x, ·)$ (@polynomial_space). Let that form be $s·σ²·r$, and take a form $q$ with "
    "$0 < q ≤ r$. Let $v$ list the monomials of half the degree of $σ²·r$. Then "
    "$M = Σ_i u_i s(a_i) v(a_i) v(a_i)ᵀ/Ω*$ and $T = Σ_i u_i (s·σ²·q)(a_i)$ are the same for every "
    "set that teaches $θ$. If $M$ is negative definite on a space of dimension $d$, and no share "
    "exceeds $C$ (@capacity), then $TD ≥ d + T/C$.",
    proof="By @optimality, $Σ_i u_i a_i^β = Ω*·m_β$ for each moment of $F$, which fixes $M$ and "
    "$T$. Only examples with $u·s(a) < 0$ lower $M$, so there are at least $d$, and they add "
    "nothing positive to $T$. Any other adds at most its share.",
)


@lemma("the optimality condition, paired with a dual form")
def factor_dual_form(at: Objects) -> str:
    return (
        f"The target is s·r, for a factor r ≥ 0 of degree {len(at.moments) - 1}. Its "
        f"moments ask for {counted(len(at.rule.negative), 'example')} with u·s(x) < 0. For a form "
        f"q between 0 and r, the others' u·s(x)·q(x) sum to at least {decimal(at.needed, 6)}, and "
        f"none exceeds {decimal(at.capacity, 6)}, so they are at least {at.count}."
    )


@in_full
def factor_dual_form_in_full(at: Objects, page: Page) -> None:
    def rounded(numbers: Iterable[fmpq]) -> list[Math]:
        return [
            Math(decimal(number if abs(number) > _NOISE else fmpq(0), 12)) for number in numbers
        ]

    page.say(
        "Apply @factor_dual_form, with $t = a_1/a_2$ and $σ² = {square}$. The factor $r$ has no "
        "real root, and its coefficients, from that of $t⁰$ up, are about {r}. Take this $q$: by "
        "Sturm's theorem, $0 < q ≤ r$.",
        square=in_t(at.square),
        r=rounded(at.factor),
    )
    page.show("q", in_t(at.rule.lower), "lower")
    page.say(
        "To twelve digits, the moments of $F$ give this $M$, and $T = {T}$.",
        T=rounded([at.needed])[0],
    )
    size = len(at.moments) // 2 + 1
    page.show("M", Matrix([rounded(at.moments[i : i + size]) for i in range(size)]))
    if at.rule.negative:
        page.say("By Sylvester's criterion, it is negative definite on the rows of $N$.")
        page.show("N", Matrix(at.rule.negative), "negative")
    state_capacity(page, page.certificate.learner.loss)
    page.say("So $TD ≥ {d} + {count} = {bound}$.", d=len(at.rule.negative))
