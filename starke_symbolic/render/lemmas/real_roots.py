"""Lower bounds on a Waring rank that count the roots of binary forms."""

from starke_symbolic.algebra.binary import BinaryForm, BinarySpace
from starke_symbolic.algebra.cells import cell_samples, on_fibre
from starke_symbolic.algebra.forms import Form, ring
from starke_symbolic.algebra.ideals import apolar_forms
from starke_symbolic.algebra.roots import real_roots as roots_of
from starke_symbolic.learners.wording import counted
from starke_symbolic.render.lemmas import Objects, in_full, lemma, statement
from starke_symbolic.render.lemmas.forms import (
    polynomial,
    show_factors,
    show_rank,
    symbol_of,
)
from starke_symbolic.render.page import Page, Text, lowered

REZNICK = "Reznick, On the length of binary forms"
_OBSTACLES = {
    "none": "there is none",
    "repeated": "every one has a repeated root",
    "infinite": "every one has a root at infinity",
    "complex": "every one has a root that is not real",
    "cells": "in each cell that the discriminant cuts out of their space, some roots are not real",
}

statement(
    "sylvester",
    "Sylvester's theorem",
    "Let $F$ be a form in two variables. A root of such a form is a point other than $0$ at which "
    "it vanishes, up to scale. If $F$ has a decomposition of length at most $r$, then some apolar "
    "form of degree $r$ has $r$ distinct roots. They can be taken real if the points are, and with "
    "$z_2 ≠ 0$ if the points have that.",
    proof="Merge the terms whose points are proportional, and add further such points with the "
    "weight $0$ until there are $r$. The product of the $r$ linear forms that vanish at them is "
    "apolar, by @apolarity.",
    source=f"see {REZNICK}",
)
statement(
    "cells",
    "sample points",
    "Let a real form in two variables depend polynomially on some parameters, with a discriminant "
    "$Δ$ that is not identically $0$. Its number of real roots is constant on each connected part "
    "of the set $Δ ≠ 0$. Cylindrical decomposition finds a rational sample point in each part.",
    proof="Distinct roots move continuously, and a real one can leave the real line only by "
    "meeting its conjugate. With one parameter, take a sample between each two real roots of $Δ$, "
    "and one beyond each end. For more parameters, see the source.",
    source="McCallum, Solving polynomial strict inequalities using cylindrical algebraic "
    "decomposition",
)


def _form(binary: BinaryForm) -> Form:
    terms = enumerate(binary.polynomial.coeffs())
    return Form.from_terms(2, binary.degree, (((i, binary.degree - i), c) for i, c in terms))


def list_forms(page: Page, space: BinarySpace, letter: str) -> None:
    members = (polynomial(_form(BinaryForm(g, space.degree))) for g in space.basis)
    page.enumerate(Text.of(f"${letter}_{i} = {{g}}$", g=g) for i, g in enumerate(members))


@lemma(f"Sylvester's theorem; see {REZNICK}")
def sylvester(at: Objects) -> str:
    return (
        f"A sum of {counted(at.rule.size, 'term')} would give an apolar form of degree "
        f"{at.rule.size} whose roots are its distinct points, but {_OBSTACLES[at.obstacle]}."
    )


@in_full
def sylvester_in_full(at: Objects, page: Page) -> None:
    symbol, form, size = symbol_of(page, at.problem), at.problem.form, at.rule.size
    space = BinarySpace.apolar(form, size)
    if rank := size + 1 - len(space.basis):
        show_rank(page, symbol, form, size, rank)
    if not space.basis:
        page.say("So no form of degree {rule.size} is apolar to {F}, but $0$.", F=symbol)
    else:
        page.say(
            "Solving for the rows that it sends to $0$ gives this basis of the apolar forms of "
            "degree {rule.size}."
        )
        show_obstacle(page, space, at.obstacle)
    page.say("By @sylvester, $R({F}) ≥ {bound}$.", F=symbol)


def show_obstacle(page: Page, space: BinarySpace, obstacle: str) -> None:
    """List a basis, and show that no member's roots can be the points of a decomposition."""
    list_forms(page, space, "g")
    common = space.common_factor()
    if common.degree and len(space.basis) > 1:
        page.say("Each of them is a multiple of $h$.")
        page.show("h", polynomial(_form(common)))
    if obstacle == "repeated":
        show_factors(page, _form(common))
        page.say("So each has a repeated root.")
    elif obstacle == "infinite":
        page.say("So each has the root $(1, 0)$.")
    elif obstacle == "complex":
        count = common.real_root_count
        page.say(
            "That has {n} real roots, by Sturm's theorem, and {d} in all.",
            n=count,
            d=common.degree,
        )
    else:
        _no_cell_splits(page, space.without_common_factor(), bool(common.degree))


def _no_cell_splits(page: Page, space: BinarySpace, is_divided: bool) -> None:
    count = len(space.basis) - 1
    names = [f"t{lowered(i + 1)}" for i in range(count)]
    page.say(
        "Divide each $g_i$ by $h$. "
        * is_divided
        + "If a combination of them has distinct real roots, so have all that are near it, and "
        "among those is a multiple of $g_0 + Σ_i t_i g_i$ at which the discriminant $Δ(t)$ is not "
        "$0$."
    )
    discriminant = space.discriminant()
    page.show("Δ", polynomial(discriminant, [*names, "s", "τ"]))
    page.say(
        "At the samples of @cells, fewer than {n} roots are real, by Sturm's theorem.",
        n=space.degree,
    )
    counts = ((t, space.member([1, *t]).real_root_count) for t in cell_samples(discriminant, count))
    page.enumerate(Text.of("$t = {t}$: {n}", t=t, n=counted(n, "real root")) for t, n in counts)


statement(
    "real_roots",
    "real linear factors",
    "Let $F$ be a real form in two variables that is no multiple of a power of a linear form. If "
    "it has $s$ real linear factors, counted with multiplicity, then every real decomposition has "
    "length at least $s$.",
    source=f"Sylvester's rule of signs; {REZNICK}",
)


@lemma(REZNICK)
def real_roots(at: Objects) -> str:
    return (
        f"The form is not a power and has {counted(at.count, 'real linear factor')}; a sum of r "
        "real powers has at most r."
    )


@in_full
def real_roots_in_full(at: Objects, page: Page) -> None:
    symbol, form = symbol_of(page, at.problem), at.problem.form
    show_rank(page, symbol, form, 1, 2)
    page.say("So {F} is not one term, by @apolarity.", F=symbol)
    show_factors(page, form)
    page.say(
        "By Sturm's theorem they have {count} real roots in all. So $R({F}) ≥ {count}$, by "
        "@real_roots.",
        F=symbol,
    )


statement(
    "conics",
    "pencils of apolar conics",
    "Let $F$ be a real cubic in three variables, whose apolar forms of degree $2$ have a basis "
    "$q_0, q_1, q_2$ with no common complex zero but $0$. If $F$ has a real decomposition of "
    "length at most $4$, then for all $(a, b)$ in some open set, the conics $q_1 − a·q_0$ and "
    "$q_2 − b·q_0$ meet in four real points of the projective plane.",
    proof="By @apolarity, the conics through the points are apolar. Three points or fewer lie on "
    "three independent conics, which would have a common zero. If three of four points lie on a "
    "line, two independent apolar conics hold that line, and a third meets it. So there are four "
    "points, no three on a line, and two apolar conics cross at just those. Every nearby pair "
    "crosses at four real points too, and the spans of the stated pairs are dense among all.",
)


@lemma("the apolarity lemma, and cylindrical decomposition")
def conics(_: Objects) -> str:
    return (
        "Four real terms would lie at the base points of a pencil of apolar conics, but in each "
        "cell that the discriminant cuts out of the plane of pencils, some are not real."
    )


@in_full
def conics_in_full(at: Objects, page: Page) -> None:
    symbol, net = symbol_of(page, at.problem), apolar_forms(at.problem.form, 2)
    page.say("The apolar forms of degree $2$ of {F} have this basis.", F=symbol)
    page.enumerate(Text.of(f"$q_{i} = {{q}}$", q=polynomial(q)) for i, q in enumerate(net))
    space = ring(4)
    a, b, x, z = space.gens()
    zeroth, first, second = (conic.compose(x, space.constant(1), z) for conic in net)
    quartic = (first - a * zeroth).resultant(second - b * zeroth, 3)
    page.say(
        "Their multiples span all 15 monomials of degree $4$, so they have no common zero. Put "
        "$z_2 = 1$, and let $Q$ be the resultant in $z_3$ of $q_1 − a·q_0$ and $q_2 − b·q_0$. Its "
        "roots are the values of $z_1$ where those two meet."
    )
    page.show("Q", polynomial(quartic, ["a", "b", "z₁", "z₃"]))
    page.say("At each sample of @cells for its discriminant, some roots are not real.")
    counts = (
        (t, len(roots_of(on_fibre(quartic, t)))) for t in cell_samples(quartic.discriminant(2), 2)
    )
    page.enumerate(
        Text.of("$(a, b) = {t}$: {n}", t=t, n=counted(n, "real root")) for t, n in counts
    )
    page.say("By @conics, $R({F}) ≥ 5$.", F=symbol)
