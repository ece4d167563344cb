"""Lower bounds on a Waring rank that compare the apolar lengths of a form and its derivatives."""

from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.matrices import Rows, Vector, completed, unit_vector
from starke_symbolic.learners.wording import counted
from starke_symbolic.proof.extensions.ranks.colon import kept_ranks
from starke_symbolic.render.lemmas import Objects, definition, in_full, lemma, statement
from starke_symbolic.render.lemmas.forms import (
    polynomial,
    symbol_of,
)
from starke_symbolic.render.page import Math, Matrix, Page, Text

BUCZYNSKI_TEITLER = "Buczyński and Teitler, Some examples of forms of high rank"
_COLON = (
    "Carlini, Catalisano, Chiantini, Geramita and Woo, Symmetric tensors: rank, Strassen's "
    "conjecture and e-computability"
)

definition(
    "apolar_length",
    "apolar length",
    "The apolar length of a form is $al(F) = Σ_k rank C_k(F)$, with $C_k$ as in @catalecticant. We "
    "write $∂_u F$ for its derivative along $u$, divided by $p$. That takes a term "
    "$w ⟨a, z⟩^p$ to $w ⟨u, a⟩ ⟨a, z⟩^(p−1)$.",
)
statement(
    "length_bound",
    "points off a hyperplane",
    "If $F$ has a decomposition of length $r$ in which every $⟨u, a_i⟩ ≠ 0$, then "
    "$r ≥ al(F) − al(∂_u F)$, in the terms of @apolar_length.",
    proof="We may take the points to be distinct up to scale. Let $S$ be the ring of polynomials, "
    "$I$ the ideal of the forms that vanish at the points, and $J$ that of the apolar forms, so "
    "that $dim S/J = al(F)$. In high degrees $S/I$ has dimension $r$, and multiplying by "
    "$h = ⟨u, z⟩$ is injective on it. So $dim S/(I, h) = r$. As $J$ holds $I$, by @apolarity, "
    "$r ≥ dim S/(J, h)$. Last, $g·h$ is apolar to $F$ just when $g$ is apolar to $∂_u F$, so the "
    "multiples of $h$ in $S/J$ have dimension $al(∂_u F)$.",
    source=BUCZYNSKI_TEITLER,
)
statement(
    "kept_rank",
    "terms that a derivative removes",
    "Call a monomial marked if it holds one of $z_1, …, z_m$. Let $ρ_k$ be the rank of the marked "
    "rows of $C_k(F)$ (@catalecticant), plus that of its marked columns, less that of the block "
    "where they cross. If $F − G$ holds none of $z_1, …, z_m$, then $rank C_k(G) ≥ ρ_k$.",
    proof="The two catalecticants agree in the marked rows and columns. Any matrix has at least "
    "the rank of some rows plus that of some columns, less that of their crossing, by Frobenius's "
    "rank inequality.",
)


def direction_text(direction: Vector) -> str:
    text = f"({', '.join(map(str, direction))})"
    return f"along {text}" if len(text) <= 40 else "along the stated direction"


def show_length(page: Page, name: str, form: Form, *, is_new: bool = True) -> None:
    if is_new:
        page.show(name, polynomial(form))
    page.say(
        "The catalecticants $C_0, C_1, …$ of {F} have the ranks {ranks}, so $al({F}) = {length}$.",
        F=Math(name),
        ranks=form.hilbert_function or (0,),
        length=form.apolar_length,
    )


def _adapted(page: Page, at: Objects, directions: Rows) -> Form:
    symbol, basis = symbol_of(page, at.problem), completed(directions, at.problem.form.dimension)
    page.say("Change coordinates by an invertible matrix.")
    page.show("A", Matrix(basis))
    page.say(
        "Let $G(z) = {F}(Aᵀz)$. A decomposition of {F} gives one of $G$ that is as long.", F=symbol
    )
    page.show("G", polynomial(form := at.problem.form.mapped(basis)))
    return form  # type: ignore[no-any-return]


@lemma(BUCZYNSKI_TEITLER)
def finite_points(at: Objects) -> str:
    return (
        f"No point may be at infinity. The homogenized form has apolar length {at.whole}, and its "
        f"derivative in the added variable {at.derived}, so the terms number at least the "
        f"difference, {at.whole - at.derived}."
    )


@in_full
def finite_points_in_full(at: Objects, page: Page) -> None:
    symbol, form = symbol_of(page, at.problem), at.problem.form
    page.say("Let $u$ be the last unit vector, so that every allowed point has $⟨u, a⟩ ≠ 0$.")
    show_length(page, symbol, form, is_new=False)
    show_length(
        page, f"∂_u {symbol}", form.derivative(unit_vector(form.dimension, form.dimension - 1))
    )
    page.say("By @length_bound, $R({F}) ≥ {whole} − {derived} = {bound}$.", F=symbol)


statement(
    "colon",
    "several derivatives at once",
    "Let $ρ_k$ and $m$ be as in @kept_rank, and let $r ≥ 1$. Suppose that "
    "$al(∂_u F) ≤ Σ_k ρ_k − r$ for each $u = (1, c, …, c^(m−1), 0, …, 0)$ with "
    "$c = 1, …, (r − 1)(m − 1) + 1$. Then no decomposition of $F$ is shorter than $r$.",
    proof="Suppose that one is. Drop the terms whose first $m$ coordinates are $0$, and call the "
    "rest $G$. Each of its points has $⟨u, a⟩ = 0$ for at most $m − 1$ values of $c$, so for some "
    "$c$ none has. As $∂_u G = ∂_u F$, @length_bound gives $G$ at least "
    "$Σ_k ρ_k − al(∂_u F) ≥ r$ terms.",
    source=f"after {_COLON}",
)


@lemma(_COLON)
def colon(at: Objects) -> str:
    return (
        f"Without the terms that the derivatives along {counted(at.count, 'stated direction')} all "
        f"remove, the form keeps an apolar length of at least {at.kept}. A general combination of "
        f"them leaves {at.lost}, and the rank is at least the difference, {at.value}."
    )


@in_full
def colon_in_full(at: Objects, page: Page) -> None:
    form = _adapted(page, at, at.rule.directions)
    page.say(
        "Apply @colon to $G$, with $m = {count}$ and $r = {value}$. The $ρ_k$ are {ranks}, and sum "
        "to {kept}. For $c$ from $1$ to {last}, $al(∂_u G) ≤ {lost}$. So "
        "$R({F}) ≥ {kept} − {lost} = {value}$.",
        ranks=kept_ranks(form, at.count),
        last=max(at.value - 1, 0) * (at.count - 1) + 1,
        F=symbol_of(page, at.problem),
    )


statement(
    "line",
    "points on a line",
    "Let a shortest decomposition of a form $F$ in three variables have $s$ points on the line "
    "$z_1 = 0$, and let $u = (1, 0, 0)$. Then its length is at least "
    "$s + Σ_k max(ρ_k, rank C_k(F) − s + e_k) − al(∂_u F)$, with $ρ_k$ as in @kept_rank for "
    "$m = 1$. Here $e_k = e_(p−k)$, and for $k ≤ p − k$ it is $2$ if the apolar forms of degree "
    "$k$ have fewer than $s$ common roots on the line; else $1$ if $s > 0$ and the order $k$ is "
    "firm; and else $0$. An order is firm if $v_(p−k)(a)ᵀ C^+ v_k(a) = 0$ at each common root $a$ "
    "on the line of the apolar forms of degree $p − k$, where $C^+$ is a generalized inverse of "
    "$C_k(F)$.",
    proof="Let $G$ be $F$ without the $s$ terms. By @length_bound it has at least "
    "$al(G) − al(∂_u F)$ terms, so it is enough to bound each $rank C_k(G)$. One bound is $ρ_k$. "
    "For the other, taking away a term lowers the rank by at most $1$. If its point is no common "
    "root in degree $k$, it is none in degree $p − k$ either, so the term lies outside the row "
    "space and the column space, and taking it away first raises the rank. A term lowers the rank "
    "only if it lies in both spaces and $v_(p−k)(a)ᵀ C^+ v_k(a) ≠ 0$, which firmness rules out.",
)


@lemma(f"after {BUCZYNSKI_TEITLER}")
def line(at: Objects) -> str:
    return (
        f"However many terms the derivative {direction_text(at.rule.direction)} removes, taking "
        "them away lowers the form's apolar length too little: they and the other terms number at "
        f"least {at.value}."
    )


@in_full
def line_in_full(at: Objects, page: Page) -> None:
    form = _adapted(page, at, (at.rule.direction,))
    page.say("Let $u = (1, 0, 0)$.")
    show_length(page, "G", form, is_new=False)
    page.say("Its derivative is this.")
    show_length(page, "∂_u G", form.derivative(unit_vector(3, 0)))
    page.say(
        "Apply @line to $G$. The $ρ_k$ are {kept}. In the degrees $0, 1, …$ the apolar forms have "
        "{roots} common roots on the line. The firm orders up to $p/2$ are {firm}. So for each $s$ "
        "the maxima, and the bound, are these.",
        roots=[Math("∞") if count is None else count for count in at.zeros],
        firm=", ".join(str(k) for k, is_firm in enumerate(at.firm) if is_firm) or "none",
    )
    page.enumerate(
        Text.of("$s = {s}$: {row}, and {n}", s=s, row=row, n=s + sum(row) - at.lost)
        for s, row in enumerate(at.least)
    )
    page.say(
        "For a larger $s$ the maxima are the $ρ_k$, and the bound grows. So $R({F}) ≥ {value}$.",
        F=symbol_of(page, at.problem),
    )
