"""What each kind of certificate claims: in one sentence, and with its setting."""

from starke_symbolic.algebra.numbers import ONE
from starke_symbolic.learners.functions import Function
from starke_symbolic.learners.objective import Objective
from starke_symbolic.learners.targets import Polynomial
from starke_symbolic.learners.wording import counted, vector_text
from starke_symbolic.proof.extensions.distance.claim import taught_condition
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.teaching.claim import condition_of
from starke_symbolic.render.lemmas import Objects, in_full, lemma
from starke_symbolic.render.lemmas.approximate import gap_formula, gap_text
from starke_symbolic.render.lemmas.common_claims import bounds_text
from starke_symbolic.render.lemmas.forms import (
    introduce,
)
from starke_symbolic.render.lemmas.setting import (
    state_coordinates,
    state_expansion,
    state_learner,
    state_norm,
    state_setting,
    state_symbols,
)
from starke_symbolic.render.page import Math, Matrix, Page, Text


@in_full
def rank_claim_in_full(at: Objects, page: Page) -> None:
    state_setting(page)
    problem = RankProblem(at.certificate.target.form(), real=at.certificate.field == "real")
    introduce(page, problem, "In those coordinates it is the form {F}.")
    page.say("That is its {certificate.field} Waring rank.")
    page.quantity = Math("R(F)")
    page.claim("The {certificate.field} Waring rank of $θ$ is {bounds}.", bounds=bounds_text(at))


@in_full
def teach_claim_in_full(at: Objects, page: Page) -> None:
    target, learner = at.certificate.target, at.certificate.learner
    state_setting(page)
    if at.certificate.pool is not None:
        page.say("Throughout, each point of a set must be a row of the matrix $P$, the pool.")
        page.show("P", Matrix(condition_of(at.certificate).pool or ()), "pool")
    taught = Text.of("the direction of " * learner.seeks_direction + "$θ$")
    if at.certificate.lower is None:
        page.claim("No set teaches {taught}.", taught=taught)
        return
    state_symbols(page, target, learner)
    page.claim(
        "The teaching dimension of {taught} is {bounds}.", taught=taught, bounds=bounds_text(at)
    )


@in_full
def set_claim_in_full(at: Objects, page: Page) -> None:
    learner, target = at.certificate.learner, at.certificate.target.function()
    state_function(page, target)
    state_learner(page, learner)
    if learner.family != "unregularized":
        page.say(
            "Norms follow from @polynomial_space."
            if learner.family == "polynomial"
            else "Norms follow from $⟨k(x, ·), k(z, ·)⟩ = k(x, z)$."
        )
        objective = Objective.of(learner, [], target)
        state_norm(page, learner, objective.penalized_norm(objective.locate(target)))
    page.claim(
        "The set of {size} in step 1 teaches {direction}$θ$.",
        size=counted(at.certificate.size, "example"),
        direction="the direction of " * learner.seeks_direction,
    )


def state_function(page: Page, target: Function) -> None:
    state_coordinates(page, target.variables)
    page.say(
        "Let $θ$ be the sum of these terms." if target.monomials or target.terms else "Let $θ = 0$."
    )
    terms = [
        Text.of("{c} times {m}", c=c, m=Polynomial(target.variables, ((exponent, ONE),)))
        for exponent, c in target.monomials.items()
    ]
    terms += [Text.of("{c} times $k({x}, ·)$", c=c, x=tuple(x)) for c, x in target.terms]
    page.enumerate(terms, "target")


@lemma()
def approximate_claim(at: Objects) -> str:
    learner, size = at.certificate.learner, at.certificate.size
    return (
        f"For the learner with {learner}, a set of {counted(size, 'example')} teaches θ̂, and "
        f"{at.least} ≤ ‖θ̂ − θ*‖ ≤ {at.most}, so {gap_text(at)}. "
        f"Here θ* is the target as stated: {at.certificate.target.brief()}."
    )


@in_full
def approximate_claim_in_full(at: Objects, page: Page) -> None:
    learner, taught = at.certificate.learner, at.certificate.taught
    state_setting(page, "θ*")
    state_expansion(page, "θ̂", taught.terms, taught.bias, "taught")
    state_norm(page, learner, taught_condition(taught, learner).squared_norm, "θ̂")
    page.claim(
        "A set of {size} teaches $θ̂$, and ${low} ≤ ‖θ̂ − θ*‖ ≤ {high}$. So {gap} at every $x$.",
        size=counted(at.certificate.size, "example"),
        low=Math(at.least),
        high=Math(at.most),
        gap=gap_formula(at),
    )


def _state_perceptron(at: Objects, page: Page) -> None:
    page.say(
        "The online perceptron starts at weights $w = w_0$, and takes examples $(x, y)$ with "
        "$y = ±1$ in turn. If $y ⟨x, w⟩ ≤ 0$, it adds $η y x$ to $w$, which is called an update. "
        "Here $η = {certificate.rate}$, and the target is $w*$."
    )
    page.show("w*", at.certificate.target, "target")
    page.quantity = Math("TD")


@lemma()
def known_start_claim(at: Objects) -> str:
    rate, target, plan = at.certificate.rate, at.certificate.target, at.certificate.plan
    taught = "direction of" if plan.goal == "direction" else "vector"
    return (
        f"For the online perceptron with rate {rate} that starts at {vector_text(plan.start)}, the "
        f"teaching dimension of the {taught} {vector_text(target)} is {bounds_text(at)}."
    )


@in_full
def known_start_claim_in_full(at: Objects, page: Page) -> None:
    _state_perceptron(at, page)
    page.show("w_0", at.certificate.plan.start, "start")
    page.claim(
        "The least number $TD$ of examples after which $w$ is {goal}$w*$ is {bounds}.",
        goal="a positive multiple of " * (at.certificate.plan.goal == "direction"),
        bounds=bounds_text(at),
    )


@lemma()
def unknown_start_claim(at: Objects) -> str:
    rate, target, plan = at.certificate.rate, at.certificate.target, at.certificate.plan
    return (
        f"For the online perceptron with rate {rate} and an unknown start of norm at "
        f"most {plan.start_norm}, the teaching dimension of {vector_text(target)} to a cosine of "
        f"{1 - plan.epsilon}, for a teacher who sees each update and whose labels never "
        f"contradict the target, is {bounds_text(at)}."
    )


@in_full
def unknown_start_claim_in_full(at: Objects, page: Page) -> None:
    _state_perceptron(at, page)
    page.say(
        "The teacher knows of the start only that $‖w_0‖ ≤ b$, for $b = "
        "{certificate.plan.start_norm}$, and sees whether each example caused an update. No label "
        "may contradict the target: $y ⟨x, w*⟩ ≥ 0$. Let $δ$ be the acute angle with $cos δ = "
        "{cosine}$.",
        cosine=1 - at.certificate.plan.epsilon,
    )
    page.claim(
        "The least number $TD$ of examples that is sure to bring $w$ within the angle $δ$ of $w*$ "
        "is {bounds}.",
        bounds=bounds_text(at),
    )
