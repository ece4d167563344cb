"""Families of targets in one parameter, and sets whose examples are the terms of a sum."""

from collections.abc import Iterator
from typing import Any

from flint import fmpq

from starke_symbolic.algebra.decimals import decimal
from starke_symbolic.algebra.number_fields import value_of
from starke_symbolic.algebra.rational_functions import Interval
from starke_symbolic.algebra.roots import Root
from starke_symbolic.learners.wording import join_terms, monomial_text
from starke_symbolic.proof.extensions.fields.family_claim import member
from starke_symbolic.proof.extensions.fields.teach_family_claim import needs_copies
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.teaching.condition import Condition
from starke_symbolic.render.lemmas import Objects, in_full, lemma, sentences, statement
from starke_symbolic.render.lemmas.forms import (
    in_tau,
    introduce,
)
from starke_symbolic.render.lemmas.learners import state_capacity
from starke_symbolic.render.lemmas.setting import (
    state_coordinates,
    state_examples,
    state_form,
    state_learner,
)
from starke_symbolic.render.page import Math, Name, Page, Text

statement(
    "supply",
    "from terms to examples",
    "Let $f = Σ_j α_j k(x_j, ·)$. Then $r$ equal examples at $x_j$ can supply the dual weight "
    "$Ω*·α_j$ that @optimality asks for, if $u = Ω*·α_j/r$ is within the loss's range. For a "
    "classifier's loss, that means that $u·θ(x_j)$ is at most its greatest share (@capacity). For "
    "any other, it means that $|u|$ is at most its greatest slope.",
    proof="As the label runs over the reals, its dual weights at a fixed value fill an interval, "
    "which is the one stated.",
)
statement(
    "balancing",
    "a free bias under square loss",
    "Under square loss with a free bias, $TD = 1$ if $f = 0$. Otherwise $TD ≥ max(2, R(F))$, with "
    "equality unless $p$ is even and the kernel has $c = 0$, and even then $TD ≤ R(F) + 1$.",
    proof="Every example pins its value, so by @optimality and @bias it is necessary and enough "
    "that there is an example, and that the weights sum to $0$. If $c > 0$ their sum is $f(0)/c^p "
    "= 0$. If $c = 0$, scaling the points balances weights of both signs, and for odd $p$ negating "
    "a point changes the sign of its weight. Failing that, one more example at the origin does.",
)


def _bounds(page: Page, answer: Any) -> Iterator[Text]:
    import sympy

    from starke_symbolic.render.cases import case_formulas

    for when, lower, upper in case_formulas(answer, sympy.Symbol("τ")):
        bounds = "${R} = {upper}$" if lower == upper else "${lower} ≤ {R} ≤ {upper}$"
        condition = "for every $τ$" if when == sympy.true else "if {when}"
        yield Text.of(
            f"{bounds}, {condition}", R=page.quantity, lower=lower, upper=upper, when=when
        )


@lemma()
def family_claim(at: Objects) -> str:
    family, learner = at.certificate.family, getattr(at.certificate, "learner", None)
    if learner is None:
        subject, field = f"The {at.certificate.field} Waring rank", at.certificate.field
    else:
        subject, field = f"For the learner with {learner}, the teaching dimension", "real"
    return (
        f"{subject} of {family.brief()} has the stated bounds at every {field} value of "
        f"{family.variables[0]}."
    )


@in_full
def family_claim_in_full(at: Objects, page: Page) -> None:
    family, learner = at.certificate.family, getattr(at.certificate, "learner", None)
    field = "real" if learner else at.certificate.field
    state_coordinates(page, family.variables[1:])
    page.say(
        "The {field} parameter {name} is then called $τ$.",
        field=field,
        name=Name(family.variables[0]),
    )
    page.show("θ", family, "family")
    if learner is None:
        page.say(
            "Let $R$ be the {field} Waring rank of $θ$: the least length of its {field} "
            "decompositions (@decomposition).",
            field=field,
        )
    else:
        state_learner(page, learner)
        page.say(
            "The teaching dimension $TD$ is the least size of a set that teaches $θ$, with repeats "
            "counted."
        )
    page.quantity = Math("TD" if learner else "R")
    page.say("Consider these bounds.")
    page.enumerate(_bounds(page, at.answer))
    page.claim("Those bounds hold at every {field} value of $τ$.", field=field)


@lemma()
def family_cells(at: Objects) -> str:
    return (
        f"The cases below hold each value of {at.parameter} once. Where a case holds more than "
        f"one, the coefficients are functions of {at.parameter}, and each function that its "
        "proof divides by, or takes the sign of, has no zero in it."
    )


@in_full
def family_cells_in_full(_: Objects, page: Page) -> None:
    page.say(
        "The cases below hold each value of $τ$ once. Within a case, whatever is called nonzero, "
        "divided by or given a sign is a function of $τ$ with no zero there. So the case's steps "
        "hold at each of its values. A weight may vanish, which only saves a term."
    )


@lemma()
def family_case(at: Objects) -> str:
    cell, name = at.cell, at.parameter

    def number(root: Root) -> str:
        value = value_of(root)
        return str(value) if isinstance(value, fmpq) else f"{decimal(value, 10)}…"

    if isinstance(cell, Root):
        where = f"{name} = {number(cell)}"
        if len(cell.polynomial) > 2:
            terms = [(c, monomial_text((k,), (name,))) for k, c in enumerate(cell.polynomial) if c]
            where += f", a root of {join_terms(reversed(terms))}"
    elif isinstance(cell, Interval) and (cell.low or cell.high):
        low, high = (number(end) if end else "" for end in (cell.low, cell.high))
        where = " < ".join(filter(None, (low, name, high)))
    else:
        where = f"every {'other ' * bool(getattr(cell, 'polynomials', ()))}{name}"
    return f"For {where}: {sentences(at.case.steps)}"


@in_full
def family_case_in_full(at: Objects, page: Page) -> None:
    _state_cell(page, at.cell)
    certificate, found = page.certificate, at.case.findings
    target, learner = member(certificate.family, at.cell), getattr(certificate, "learner", None)
    page.named = []
    with page.case(found):
        if found is not None:
            state_form(page, target, certificate.learner)
            if found.examples:
                page.begin_step()
                state_examples(page, found.examples)
        elif learner is None:
            problem = RankProblem(target.form(), certificate.field == "real")
            introduce(page, problem, "Then $θ$ is the form {F}.")
        else:
            page.say("Write $θ = f + b$, with $b = θ(0)$." if learner.bias else "Write $f = θ$.")
            problem = Condition(target, learner).problem
            introduce(page, problem, "Let {F} be the form of $f$, as in @polynomial_space.")
        page.steps(at.case.steps)
    _conclude(page, at.case.bounds, at.load if found is None else None)


def _state_cell(page: Page, cell: Any) -> None:
    if isinstance(cell, Root):
        page.say("The case $τ = {value}$.", value=value_of(cell))
        if getattr(page.certificate, "field", "") == "complex" and len(cell.polynomial) > 2:
            page.say(
                "This stands for each root of {h}, as an automorphism of $ℂ$ keeps every rank.",
                h=in_tau(cell.polynomial),
            )
    elif isinstance(cell, Interval) and (cell.low or cell.high):
        low, high = (value_of(end) if end else None for end in (cell.low, cell.high))
        between = "{low} < " * bool(cell.low) + "τ" + " < {high}" * bool(cell.high)
        page.say(f"The case ${between}$.", low=low, high=high)
    elif others := tuple(map(in_tau, getattr(cell, "polynomials", ()))):
        page.say("The case where no entry of {others} is $0$.", others=others)
    else:
        page.say("There is one case, for every $τ$.")


@lemma("the representer theorem, and the optimality condition")
def terms_are_examples(at: Objects) -> str:
    if needs_copies(at.learner):
        return (
            "A set gives one term per example. A term takes as many copies of an example as supply "
            "it, and no example supplies more than the loss allows."
        )
    bias = ", once the weights are balanced to sum to 0" * at.learner.bias
    return f"A set gives one term per example, and a term gives an example{bias}."


@in_full
def terms_are_examples_in_full(at: Objects, page: Page) -> None:
    page.say(
        "By @optimality and @polynomial_space, a teaching set gives a decomposition of $F$, so "
        "$TD ≥ R(F)$. Conversely, by @supply, examples at the terms of a decomposition teach $θ$."
    )
    if not needs_copies(at.learner):
        page.say(
            "One a term is enough: "
            + (
                "the loss's slope has no bound."
                if at.learner.loss.weight_bound is None
                else "scaling a point makes its weight as small as we like."
            )
        )
    if at.learner.bias:
        page.say("With the free bias, @balancing gives the counts.")


def _conclude(page: Page, proved: Any, load: Any) -> None:
    import sympy

    from starke_symbolic.render.cases import bounds, omega_star

    tau = sympy.Symbol("τ")
    if load is not None:
        page.say("Here $Ω* = 2Ω′(‖f‖²) = {slope}$.", slope=omega_star(load, tau))
        if load.is_absolute:
            page.say(
                "No dual weight exceeds $C = {C}$ in size. Let $A_j$ be the terms' $α$. Every "
                "teaching set's dual weights sum to $Ω*·T$, for $T = Σ_j A_j$.",
                C=load.unit,
            )
        else:
            state_capacity(page, page.certificate.learner.loss)
            page.say("Let $A_j$ be the terms' products $α·θ(x)$, whose sum is $T = ‖f‖²$.")
        page.say("A set needs $Ω*·|T|/C$ examples, and a term $Ω*·A_j/C$ in size, or one at least.")
    if proved.other_upper:
        page.say(
            "The terms at the eigenvectors of $F$ have positive $A_j$ that sum to $T$, so rounding "
            "them up wastes fewer examples than there are terms."
        )
    lower, upper = bounds(proved, load, tau)
    relation = "{R} = {lower}" if lower == upper else "{lower} ≤ {R} ≤ {upper}"
    page.say(f"So in this case ${relation}$.", R=page.quantity, lower=lower, upper=upper)
