"""Ranks over a field of coefficients."""

from collections.abc import Sequence
from typing import Any

from flint import fmpq_poly

from starke_symbolic.algebra.binary import BinarySpace
from starke_symbolic.algebra.domains import Scalar
from starke_symbolic.algebra.field_polynomials import monic
from starke_symbolic.algebra.forms import Form, domain_of, value_at
from starke_symbolic.algebra.matrices import rank
from starke_symbolic.learners.wording import counted
from starke_symbolic.proof.extensions.fields.classification import essential
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.ranks.witnesses import Extension, FieldTerms, Multiple, Quotient
from starke_symbolic.render.lemmas import Objects, in_full, lemma, statement
from starke_symbolic.render.lemmas.decompositions import list_terms, list_witnesses
from starke_symbolic.render.lemmas.forms import (
    IARROBINO_KANEV,
    introduce,
    polynomial,
    scalar,
    show_rank,
    state_generator,
    sum_of,
    symbol_of,
)
from starke_symbolic.render.lemmas.real_sizes import say_how_decided
from starke_symbolic.render.page import Math, Page, Text

_REZNICK = "Reznick, On the length of binary forms"
_CLASSIFICATION = (
    "Landsberg and Teitler, On the ranks and border ranks of symmetric tensors; Banchi, Rank and "
    "border rank of real ternary cubics"
)
_BRIEF_OBSTACLES = {
    "repeated": "every one has a repeated root",
    "infinite": "every one has a root at infinity",
    "complex": "every one has a root that is not real",
}
_BRIEF_CUBICS = {
    "tangent": "Its Hessian is a cube, so it is a conic times a tangent line",
    "cubes": "Its Hessian is a product of three independent linear forms, and it is none itself",
    "complex cubes": "It is a sum of three cubes in only one way, and two of them are not real",
    "triangle": "It is a negative multiple of its Hessian, so a product of three linear forms of "
    "which one is real",
    "missing line": "Its Hessian shows it to be an ellipse times a line that misses it",
    "other": "Its Hessian shows it to be none of the exceptions in their classification",
}
_OBSTACLES = {
    "repeated": "That has a repeated root.",
    "infinite": "That has the root $(1, 0)$.",
    "complex": "By Sturm's theorem, that has a root that is not real.",
}
_CUBICS = {
    "tangent": "$H$ is a cube",
    "cubes": "$H$ is a triangle, whose lines are real if they need to be, and {F} is none",
    "complex cubes": "$H$ is a triangle with one real line, and {F} is no triangle",
    "triangle": "{F} is a triangle with one real line",
    "missing line": "{F} is an ellipse times a line that misses it",
    "other": "{F} is in none of the cases of rank $3$ or $5$",
}

statement(
    "euler_jacobi",
    "sums over roots",
    "Let $h(s)$ be monic of degree $r$, with distinct roots. For a polynomial $g$, the sum of "
    "$g(s)/h′(s)$ over those roots is the coefficient of $s^(r−1)$ in the remainder of $g$ by $h$.",
    proof="Compare that coefficient in Lagrange's interpolation formula at the roots.",
)
statement(
    "essential",
    "essential variables",
    "Let $G$ be $F$ with some variables set to $0$. If $F(z) = G(B z)$ for some matrix $B$, then "
    "the two have decompositions of the same lengths, real or complex.",
    proof="Each is the other after a linear substitution, which takes a term to a term.",
)
statement(
    "binary_apolar",
    "the apolar forms of a binary form",
    "Let $F$ be a form in two variables, and let $r$ be the rank of its middle catalecticant "
    "(@catalecticant). No apolar form but $0$ has degree below $r$, and those of degree below "
    "$p + 2 − r$ are the multiples of one of degree $r$. Those of any higher degree have no common "
    "root. If an apolar form has $s$ distinct roots and degree $s$, then $F$ has a decomposition "
    "with its points among those roots.",
    source=f"Sylvester; see {IARROBINO_KANEV}, section 1.3",
)
statement(
    "real_binary",
    "the largest real ranks of binary forms",
    "A real form of degree $p ≥ 3$ in two variables has a real decomposition of length at most "
    "$p$, and of length at most $p − 1$ unless all its roots are real.",
    source="Reznick, On the length of binary forms; Blekherman and Sinn, Real rank with respect to "
    "varieties",
)
statement(
    "plane_cubics",
    "the ranks of plane cubics",
    "Let $F$ be a cubic in three variables, with $rank C_1(F) = 3$ (@catalecticant). Let $H$ be "
    "its Hessian, the determinant of its second derivatives, each divided by $6$. A triangle is a "
    "product of three independent linear forms. Then $F$ has complex rank $5$ if $H$ is a cube; "
    "$3$ if $H$ is a triangle and $F$ is none; and $4$ otherwise. If $F$ is real, its real rank is "
    "the same, but for three cases. It is $4$ if $H$ is a triangle with just one real line and $F$ "
    "is no triangle. It is $5$ if $F$ is such a triangle, or is an ellipse times a line that "
    "misses it. An ellipse here is any smooth conic that has real points.",
    source=_CLASSIFICATION,
)
statement(
    "cubic_tests",
    "reading a plane cubic from its Hessian",
    "Take $F$ and $H$ as in @plane_cubics, and let $H′$ be the Hessian of $H$. Then $H$ is a cube "
    "just when $rank C_1(H) = 1$. A cubic with $rank C_1 = 3$ is a triangle just when its Hessian "
    "is a multiple of it: a positive one if its lines are real, and a negative one if only one is. "
    "And $F$ is an ellipse times a line that misses it just when $H′ = α F + β H$ with "
    "$c = −2α/(3β) < 0$, the form $g = H − c F$ is a cube, and the leading coefficients of $g$ and "
    "of $F + g/(4c)$ differ in sign.",
    proof="None of these conditions changes under a real change of coordinates. So it is enough to "
    "work them out on the normal forms, which the sources of @plane_cubics list.",
)


def _core(page: Page, whole: RankProblem, core: RankProblem) -> Math:
    symbol = symbol_of(page, whole)
    if core != whole:
        if all(named != core for named, _ in page.named):
            introduce(page, core, "In its essential variables (@essential), {G} is {F}.", G=symbol)
        page.say("We have $R({G}) = R({F})$.", G=symbol, F=symbol_of(page, core))
    return symbol_of(page, core)


def _show_apolar(page: Page, symbol: Math, form: Form, size: int) -> None:
    terms = enumerate(monic(BinarySpace.apolar(form, size).common_factor().polynomial).coeffs())
    page.say(
        "The forms of degree {k} that are apolar to {F} (@catalecticant) are the multiples of $h$.",
        k=size,
        F=symbol,
    )
    page.show("h", sum_of((((i, size - i), c) for i, c in terms), ("z₁", "z₂")))


@lemma(IARROBINO_KANEV)
def middle_catalecticant(at: Objects) -> str:
    return f"The middle catalecticant has rank {at.bound}, and one term adds at most 1 to that."


@in_full
def middle_catalecticant_in_full(at: Objects, page: Page) -> None:
    symbol, form = _core(page, at.whole, at.problem), at.problem.form
    show_rank(page, symbol, form, form.degree // 2, at.bound)
    page.say("So $R({F}) ≥ {bound}$, by @apolarity.", F=symbol)


@lemma(f"Sylvester's theorem; see {_REZNICK}")
def apolar_roots(at: Objects) -> str:
    size = at.bound - 1
    return (
        f"The form is binary, so a sum of {counted(size, 'term')} would give an apolar form of "
        f"degree {size} whose roots are its distinct points, but {_BRIEF_OBSTACLES[at.obstacle]}."
    )


@in_full
def apolar_roots_in_full(at: Objects, page: Page) -> None:
    symbol = _core(page, at.whole, at.problem)
    _show_apolar(page, symbol, at.problem.form, at.size)
    page.say(_OBSTACLES[at.obstacle])
    if at.bound > at.size + 1:
        page.say("By @binary_apolar, $h$ divides each apolar form of degree below {bound}.")
    page.say("By @sylvester, $R({F}) ≥ {bound}$.", F=symbol)


@lemma(f"Sylvester's theorem; see {_REZNICK}")
def no_real_member(at: Objects) -> str:
    size = at.bound - 1
    return (
        f"The form is binary, so a sum of {counted(size, 'term')} would give an apolar form of "
        f"degree {size} with distinct real roots, but going through their space shows none."
    )


@in_full
def no_real_member_in_full(at: Objects, page: Page) -> None:
    symbol = _core(page, at.whole, at.problem)
    say_how_decided(page, symbol, at.problem.form, at.bound - 1, exists=False)
    page.say("By @sylvester, $R({F}) ≥ {bound}$.", F=symbol)


@lemma(_REZNICK)
def real_factors(at: Objects) -> str:
    return (
        f"The form is binary, is not a power, and has {counted(at.bound, 'real linear factor')}; a "
        "sum of r real powers has at most r."
    )


@in_full
def real_factors_in_full(at: Objects, page: Page) -> None:
    symbol = _core(page, at.whole, at.problem)
    show_rank(page, symbol, at.problem.form, 1, 2)
    page.say(
        "So {F} is not one term. By Sturm's theorem it has {bound} real linear factors. So "
        "$R({F}) ≥ {bound}$, by @real_roots.",
        F=symbol,
    )


@lemma(_REZNICK)
def monomial_derivative(at: Objects) -> str:
    return (
        f"The form is binary, and one of its derivatives is a monomial of degree {at.bound} that "
        "is no power. That takes as many real terms, and a derivative takes no more than the form."
    )


@in_full
def monomial_derivative_in_full(at: Objects, page: Page) -> None:
    page.say(
        "A derivative of a term is a term, and one derivative of {F} is a multiple, not $0$, of "
        "$z_1^{powers[0]} z_2^{powers[1]}$. So $R({F}) ≥ {bound}$, by @real_roots.",
        F=_core(page, at.whole, at.problem),
    )


@lemma(_CLASSIFICATION)
def plane_cubic(at: Objects) -> str:
    return (
        f"The form is a cubic in three essential variables. {_BRIEF_CUBICS[at.kind]}. Such a "
        f"cubic needs {at.bound} terms."
    )


@in_full
def plane_cubic_in_full(at: Objects, page: Page) -> None:
    symbol = _core(page, at.whole, at.problem)
    page.say("The Hessian of {F} is $H$, and that of $H$ is $H′$.", F=symbol)
    page.show("H", polynomial(at.hessians[0]))
    page.show("H′", polynomial(at.hessians[1]))
    page.say(
        "By the tests of @cubic_tests, "
        + _CUBICS[at.kind]
        + ". By @plane_cubics, $R({F}) ≥ {bound}$.",
        F=symbol,
    )


@lemma()
def rational_multiple(_: Objects) -> str:
    return "The form is a nonzero multiple of one with rational coefficients, which has its rank."


@in_full
def rational_multiple_in_full(at: Objects, page: Page) -> None:
    symbol = symbol_of(page, at.problem)
    rest = introduce(
        page, at.rest, "We have ${G} = c·{F}$, for $c = {c} ≠ 0$.", G=symbol, c=scalar(at.factor)
    )
    page.say("A factor goes into the weights, so $R({G}) = R({F})$.", G=symbol, F=rest)


@lemma(f"{_REZNICK}; Blekherman and Sinn, Real rank with respect to varieties; {_CLASSIFICATION}")
def classified_sum(at: Objects) -> str:
    return f"By the classification of forms of its kind, {counted(at.count, 'term')} will do."


@in_full
def classified_sum_in_full(at: Objects, page: Page) -> None:
    whole, symbol = page.named[0]
    if whole.form.degree <= 2 or not whole.form.moments:
        page.say(
            "A form of degree at most $2$ is a sum of $rank C_1$ terms (@catalecticant), by "
            "completing squares."
            + " Their points can be taken not to end in $0$, once one such term is taken away if "
            "need be." * whole.affine
        )
    elif (core := essential(whole)).form.dimension == 1:
        page.say("The form is one term.")
    elif core.form.dimension == 2:
        _binary_sum(page, _core(page, whole, core), core, at.count)
    else:
        page.say(
            "The next step finds the rank by @plane_cubics."
            + " The apolar conics have no common zero, so the points can be moved off any line."
            * whole.affine
        )
    page.say("So $R({F}) ≤ {count}$.", F=symbol)


def _binary_sum(page: Page, symbol: Math, problem: RankProblem, count: int) -> None:
    form, degree = problem.form, problem.form.degree
    least = rank(form.catalecticant(degree // 2))
    if count < degree + 2 - least:
        _show_apolar(page, symbol, form, count)
        page.say(
            "The roots of $h$ are distinct"
            + ", and real by Sturm's theorem" * problem.real
            + ", and have $z_2 ≠ 0$" * problem.affine
            + ". Now @binary_apolar gives a decomposition."
        )
    elif not problem.real:
        page.say(
            "The middle catalecticant of {F} has rank {r}. By @binary_apolar, the apolar forms of "
            "degree {count} have no common root. So a general one has distinct roots that avoid "
            "any given point, and gives a decomposition.",
            F=symbol,
            r=least,
        )
    elif count >= degree - 1:
        page.say(
            "By Sturm's theorem, {F} has a root that is not real. " * (count < degree)
            + "Now @real_binary gives a decomposition."
            + " So an apolar form of degree {count} has distinct real roots. Those of that degree "
            "have no common root (@binary_apolar), so a nearby one has no root with $z_2 = 0$."
            * problem.affine,
            F=symbol,
        )
    else:
        say_how_decided(page, symbol, form, count, exists=True)
        page.say("Now @binary_apolar gives a decomposition.")


@lemma("the formula of Euler and Jacobi, for sums over the roots of a polynomial")
def field_sum(at: Objects) -> str:
    return (
        f"The target is a sum of {counted(at.count, 'term')}, as expanding them in the field of "
        "its coefficients shows."
    )


@in_full
def field_sum_in_full(at: Objects, page: Page) -> None:
    problem, symbol = page.named[0]
    generator, parts = problem.form.domain.generator, at.decomposition
    page.say("The form {F} is a sum of {terms}.", F=symbol, terms=counted(at.count, "term"))
    if isinstance(larger := parts[0], Extension):
        generator, parts = domain_of([larger.generator]).generator, larger.terms
        page.say(
            "In this step, we work in a larger field, where the old generator is {old}.",
            old=scalar(larger.generator),
        )
        state_generator(page, generator)
    if orbits := [part for part in parts if isinstance(part, FieldTerms)]:
        page.say("Take these terms $w ⟨a, z⟩^p$.")
        page.enumerate((_orbit_text(each, generator) for each in orbits), "decomposition")
    if any(len(each.polynomial) > 2 for each in orbits):
        page.say(
            "The roots are distinct{real}, and @euler_jacobi sums over them.",
            real=", and real by Sturm's theorem" * problem.real,
        )
    for part in parts:
        if isinstance(part, Multiple):
            page.say(
                "Take {c} times the form $S$, which is a sum in its turn.",
                c=scalar(_read(part.factor, generator)),
            )
            page.show("S", polynomial(Form.stated(problem.form.dimension, part.summand)), "summand")
            list_witnesses(page, part.decomposition)
    page.say("Expanded, all these sum to {F}. So $R({F}) ≤ {count}$.", F=symbol)
    list_terms(page, at.decomposition, page.findings.terms)


def _read(given: Quotient, generator: Scalar) -> Scalar:
    top, *below = (value_at(fmpq_poly(list(part)), generator) for part in given)
    return top / below[0] if below else top


def _orbit_text(orbit: FieldTerms, generator: Scalar) -> Text:
    def in_s(coefficients: Sequence[Quotient]) -> Any:
        return sum_of((((k,), _read(c, generator)) for k, c in enumerate(coefficients)), ("s",))

    weight, point = in_s(orbit.weight), tuple(map(in_s, orbit.point))
    if len(orbit.polynomial) == 2 and all(len(part) <= 1 for part in (orbit.weight, *orbit.point)):
        return Text.of("$w = {w}$ and $a = {a}$", w=weight, a=point)
    template = "at each root $s$ of $h = {h}$, a term with $w·h′(s) = {w}$ and $a = {a}$"
    return Text.of(template, h=in_s(orbit.polynomial), w=weight, a=point)
