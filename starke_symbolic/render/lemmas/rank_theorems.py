"""Bounds on a Waring rank by substitution, by differential operators, and by Descartes' rule."""

from starke_symbolic.algebra.binary import BinarySpace
from starke_symbolic.learners.wording import counted
from starke_symbolic.proof.extensions.ranks.added_powers import without_powers
from starke_symbolic.proof.extensions.ranks.substitution import Remainder
from starke_symbolic.proof.kernel.ranks.operators import applied
from starke_symbolic.proof.kernel.ranks.rules import Koszul
from starke_symbolic.proof.kernel.ranks.sylvester import derivatives
from starke_symbolic.render.lemmas import Objects, in_full, lemma, statement
from starke_symbolic.render.lemmas.apolar_length import show_length
from starke_symbolic.render.lemmas.decompositions import in_t
from starke_symbolic.render.lemmas.forms import (
    introduce,
    list_apolar,
    polynomial,
    show_rank,
    symbol_of,
)
from starke_symbolic.render.lemmas.real_roots import list_forms, show_obstacle
from starke_symbolic.render.page import Math, Matrix, Page

statement(
    "substitution",
    "the substitution method",
    "Give each variable a weight, and let $G$ be the part of $F$ whose monomials weigh most. Take "
    "thresholds $t_1, …, t_m$, with $m < p$. Call a monomial $j$-light if it is divisible by a "
    "product of $j$ variables, of which the $i$-th weighs at most $t_i$. Let $ρ_j$ be the rank of "
    "$C_1(G)$ (@catalecticant) in the rows of the variables that weigh more than $t_j$, and the "
    "columns that are $(j − 1)$-light. Let $λ$ be the rank of $C_k(G)$ in the $m$-light columns, "
    "for some $k ≤ p − m$. Then every decomposition of $F$ has length at least $Σ_j ρ_j + λ$. If "
    "$m = 1$, then $λ$ may instead be the bound of a Koszul flattening of $G$, along directions "
    "whose variables weigh at most $t_1$.",
    proof="Read $F$ as a tensor with $p$ factors. Scaling the variables makes it tend to $G$, and "
    "a matrix's rank cannot rise in a limit. So in the first factor, the slices along the heavy "
    "variables have rank at least $ρ_1$, and $ρ_1$ terms are independent on those variables. "
    "Adding multiples of the heavy slices to the light ones removes those terms, and changes only "
    "entries that weigh less than $G$'s. Do the same in the next factors. The heaviest part of "
    "what is left is the light part of $G$, so it has at least $λ$ terms.",
    source="after Alexeev, Forbes and Tsimerman, Tensor rank: some lower and upper bounds",
)


@lemma("after Alexeev, Forbes and Tsimerman, Tensor rank: some lower and upper bounds")
def substitution(at: Objects) -> str:
    return (
        f"Give the variables the weights {at.rule.weights}, and read the form as a tensor. "
        f"Substituting for the heavier variables in {counted(len(at.removed), 'factor')} removes "
        f"{' + '.join(map(str, at.removed)) or 0} terms, and however that is done, a flattening "
        f"shows that what is left needs {at.last} more."
    )


@in_full
def substitution_in_full(at: Objects, page: Page) -> None:
    symbol, rule = symbol_of(page, at.problem), at.rule
    page.say("Apply @substitution to {F}, with the weights {rule.weights}.", F=symbol)
    page.show("G", polynomial(Remainder.of(at.problem.form, rule.weights).heaviest))
    if rule.thresholds:
        page.say("The thresholds {rule.thresholds} give $ρ = {removed}$.")
    if isinstance(rule.last, Koszul):
        page.say(
            "For $λ$, apply @koszul to $G$ with $j = {rule.last.wedge}$ and $k = "
            "{rule.last.order}$, along the rows of $U$."
        )
        page.show("U", Matrix(rule.last.directions), "directions")
    else:
        page.say("For $λ$, take $k = {rule.last.order}$.")
    page.say(
        "That gives $λ = {last}$. So $R({F}) ≥ {sum} + {last} = {bound}$.",
        F=symbol,
        sum=sum(at.removed),
    )


statement(
    "added_power",
    "an added power",
    "Let $G ≠ 0$ lack the variable $y$, and let $p ≥ 2$ and $c ≠ 0$. If $G + c y^p$ has a real or "
    "complex decomposition of length $r$, then $G$ has one of length $r − 1$ of the same kind.",
    proof="Write the terms as $w (l + a y)^p$, with $l$ free of $y$, so that $Σ w a^p = c$. If one "
    "has a $t ≠ a$ with $w t^p = c$, put $l/(t − a)$ for $y$. That term and $c y^p$ become equal, "
    "and cancel. Over $ℂ$ every term has such a $t$. Over $ℝ$, for even $p$, some $w$ has the sign "
    "of $c$, and gives two values of $t$. For odd $p$ each term gives one, and if each were its "
    "$a$, then $r c = c$, so that $r = 1$ and $G = 0$.",
    source="Carlini, Catalisano and Chiantini, Progress on the symmetric Strassen conjecture",
)


@lemma("Carlini, Catalisano and Chiantini, Progress on the symmetric Strassen conjecture")
def added_powers(at: Objects) -> str:
    return (
        f"The form holds {counted(len(at.rule.variables), 'power')} of a variable that occurs "
        "nowhere else. Each such power adds 1 to the rank of the rest."
    )


@in_full
def added_powers_in_full(at: Objects, page: Page) -> None:
    symbol = symbol_of(page, at.problem)
    rest = introduce(
        page,
        without_powers(at.problem, at.rule)[0],
        "In {G}, each of {added} occurs only in its own $p$-th power. Without those, and with the "
        "other variables numbered from $1$, it is {F}.",
        G=symbol,
        added=tuple(Math(f"z_{i + 1}") for i in at.rule.variables),
    )
    page.say(
        "By @added_power, $R({G}) ≥ R({F}) + {n}$.", G=symbol, F=rest, n=len(at.rule.variables)
    )


statement(
    "operator",
    "points off a hypersurface",
    "Let $t$ be a form of degree $e$, and let $t·F$ be $t(∂/∂z)$ applied to $F$, up to a constant. "
    "If $F$ has a decomposition of length $r$ at whose points $t ≠ 0$, then "
    "$e·r ≥ al(F) − al(t·F)$.",
    proof="Follow the proof of @length_bound, with $t$ for $h$. Then $dim S/(I, t) = e·r$.",
    source="Ranestad and Schreyer, On the rank of a symmetric form",
)


@lemma(
    "Carlini, Catalisano, Chiantini, Geramita and Woo, Symmetric tensors: rank, Strassen's "
    "conjecture and e-computability"
)
def operator(at: Objects) -> str:
    return (
        f"Applied once and twice, the stated differential operator of order {at.operator.degree} "
        f"leaves apolar lengths {at.first} and {at.second}, and each term adds at most "
        f"{at.operator.degree} to the difference."
    )


@in_full
def operator_in_full(at: Objects, page: Page) -> None:
    symbol, once = symbol_of(page, at.problem), applied(at.operator, at.problem.form)
    page.say("Apply this operator twice, as in @operator.")
    page.show("t", polynomial(at.operator), "operator")
    show_length(page, f"t·{symbol}", once)
    show_length(page, f"t·t·{symbol}", applied(at.operator, once))
    page.say(
        "In a decomposition of {F}, the terms with $t(a) ≠ 0$ give one of $t·{F}$. So "
        "$R({F}) ≥ ⌈({first} − {second})/{operator.degree}⌉ = {bound}$.",
        F=symbol,
    )


@lemma("Ranestad and Schreyer, On the rank of a symmetric form")
def apolar_length(at: Objects) -> str:
    return (
        f"The apolar forms of degree {at.rule.order} have no common zero, so each term adds at "
        f"most {at.rule.order} to the apolar length, which is {at.length}."
    )


@in_full
def apolar_length_in_full(at: Objects, page: Page) -> None:
    symbol, form = symbol_of(page, at.problem), at.problem.form
    show_length(page, symbol, form, is_new=False)
    list_apolar(page, form, at.rule.order)
    page.say(
        "Their multiples span all the forms of degree {top}, so they have no common zero. So for "
        "any decomposition, some combination $t$ of them vanishes at no point. As $t·{F} = 0$, "
        "@operator gives $R({F}) ≥ ⌈{length}/{rule.order}⌉ = {bound}$.",
        F=symbol,
        top=form.degree + 1,
    )


@lemma("Descartes' rule of signs; see Tokcan, On the Waring rank of binary forms")
def descartes(at: Objects) -> str:
    outcome = "is 0" if at.obstacle == "none" else "lacks them"
    return (
        f"A sum of {counted(at.rule.size, 'term')} would give an apolar form of degree "
        f"{at.rule.size} with distinct real roots, which its derivatives would have too. But for "
        f"every apolar form, the derivative of orders {at.rule.orders} in the two variables "
        f"{outcome}."
    )


@in_full
def descartes_in_full(at: Objects, page: Page) -> None:
    symbol = symbol_of(page, at.problem)
    space = BinarySpace.apolar(at.problem.form, at.rule.size)
    if space.basis:
        page.say(
            "The forms of degree {rule.size} that are apolar to {F} have this basis.", F=symbol
        )
        list_forms(page, space, "q")
    page.say(
        "If an apolar form of degree {rule.size} has distinct real roots, then by Rolle's theorem "
        "each of its derivatives of positive degree is not $0$, and has distinct real roots too. "
        "Take the derivative of order {rule.orders[0]} in $z_1$ and {rule.orders[1]} in $z_2$."
    )
    if (derived := derivatives(space, *at.rule.orders)).basis:
        page.say("Those derivatives have this basis.")
        show_obstacle(page, derived, at.obstacle)
    else:
        page.say("It is $0$ for every apolar form.")
    page.say("By @sylvester, $R({F}) ≥ {bound}$.", F=symbol)


@lemma("the apolarity lemma")
def too_many_zeros(at: Objects) -> str:
    return (
        f"The catalecticant of order {at.rule.order} has rank {at.size}, so "
        f"{counted(at.size, 'term')} would lie at zeros of its kernel. Those are finitely many, "
        f"and no fewer than {at.needed} of them can give the form."
    )


@in_full
def too_many_zeros_in_full(at: Objects, page: Page) -> None:
    symbol, form = symbol_of(page, at.problem), at.problem.form
    show_rank(page, symbol, form, at.rule.order, at.size)
    page.say("The rank is exactly {size}.")
    list_apolar(page, form, at.rule.order)
    page.say(
        "Apply @base_locus with $d = p$, and let $s$ and $t$ have the coefficients "
        "{rule.pencil[0]} and {rule.pencil[1]}. Then $S$ is invertible, for some monomials. In a "
        "decomposition of length {size}, the moments of {F} would be a sum of {size} of those "
        "eigenvectors, so their images under the powers of $S^-1 T$ would span at most {size} "
        "dimensions. They span at least {needed}. So $R({F}) ≥ {bound}$.",
        F=symbol,
    )


@lemma("Bernardi, Gimigliano and Idà, Computing symmetric rank for symmetric tensors")
def curvilinear(at: Objects) -> str:
    degree = at.problem.form.degree
    points = "multiple or complex points" if at.problem.real else "multiple points"
    line = f"That leaves at least {at.bound} terms." if at.on_line else "No line holds them."
    return (
        f"The form is apolar to a scheme of length {at.size}, and to no shorter one. Fewer than "
        f"{2 * degree + 2 - at.size} terms would agree with it off a line that holds its {points}, "
        f"and together with it would have length {degree + 2} or more on that line. {line}"
    )


statement(
    "short_scheme",
    "forms on a short scheme",
    "Let $Z$ be the curve $a(t)$ modulo a polynomial $h$ of degree $s$, and let $F$ be the sum "
    "of the residues of $w(t)·⟨a(t), z⟩^p/h(t)$. Suppose that the middle catalecticant of $F$ "
    "has rank $s$. Call a root of $h$ forbidden if it is multiple, or is not real where points "
    "must be, and let there be one. If no line holds the part of $Z$ at those roots, then $R(F) "
    "≥ 2p + 2 − s$. If one does, and meets $Z$ in length $b$, then $R(F) ≥ min(2p + 2 − s, p + 2 "
    "+ s − 2b)$.",
    proof="The rank $s$ shows that $F$ needs all of $Z$. Take a shortest sum, with points "
    "$S$, of length at most $2p + 1 − s$. If $Z ∪ S$ were independent in degree $p$, then $S$ "
    "would hold $Z$, which is forbidden. So by the cited lemma, some line meets $Z ∪ S$ in "
    "length $p + 2$ or more. Differentiate along a general hyperplane through it. What is left "
    "of $Z ∪ S$ has length below $p$, so it is independent in degree $p − 1$, and the derivative "
    "needs all that is left of $Z$, and of $S$. Those are then equal, so the line holds the "
    "forbidden part of $Z$, and $S$ has $s − b$ points off the line and at least $p + 2 − b$ on "
    "it.",
    source="Bernardi, Gimigliano and Idà, Computing symmetric rank for symmetric tensors",
)


@in_full
def curvilinear_in_full(at: Objects, page: Page) -> None:
    symbol, form = symbol_of(page, at.problem), at.problem.form
    show_rank(page, symbol, form, form.degree // 2, at.size)
    page.say(
        "Apply @short_scheme to {F}, with $h = {h}$, $w = {w}$ and $a = {a}$.",
        F=symbol,
        h=in_t(at.rule.polynomial),
        w=in_t(at.rule.weight),
        a=tuple(map(in_t, at.rule.point)),
    )
    line = "A line holds the forbidden part, and $b = {on_line}$."
    page.say(line if at.on_line else "The forbidden part spans more than a line.")
    page.say("So $R({F}) ≥ {bound}$.", F=symbol)
