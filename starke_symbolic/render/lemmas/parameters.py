"""Bounds that hold for every value of a parameter in the regularizer."""

from dataclasses import replace
from types import SimpleNamespace
from typing import Any

from msgspec.structs import asdict

from starke_symbolic.algebra.decimals import decimal
from starke_symbolic.algebra.numbers import ZERO
from starke_symbolic.learners.losses import Hinge
from starke_symbolic.learners.targets import Polynomial
from starke_symbolic.learners.wording import counted
from starke_symbolic.proof.kernel.teaching.condition import Condition
from starke_symbolic.render.lemmas import Objects, in_full, lemma, statement
from starke_symbolic.render.lemmas.forms import introduce
from starke_symbolic.render.lemmas.learners import state_capacity
from starke_symbolic.render.lemmas.setting import state_learner, state_setting
from starke_symbolic.render.page import Math, Page, Text


@lemma()
def regularizer_claim(at: Objects) -> str:
    import sympy

    from starke_symbolic.render.cases import case_formulas, regularizer
    from starke_symbolic.render.formulas import learner_text, shown

    c, cases = sympy.Symbol(at.answer.parameter), []
    for when, lower, upper in case_formulas(at.answer, c):
        bounds = f"at least {shown(lower)} and at most" if lower != upper else "exactly"
        cases.append(f"{bounds} {shown(upper)} if {shown(when)}")
    learner = learner_text(at.certificate.learner, regularizer(at.certificate.regularizers, c))
    return (
        f"For the learner with {learner}, the teaching dimension of "
        f"{at.certificate.target.brief()} is {'; '.join(cases) or 'stated for no value'}."
    )


@in_full
def regularizer_claim_in_full(at: Objects, page: Page) -> None:
    import sympy

    from starke_symbolic.render.cases import case_formulas, regularizer
    from starke_symbolic.render.set_formulas import omega_star

    target, learner, c = (
        at.certificate.target,
        at.certificate.learner,
        sympy.Symbol(at.answer.parameter),
    )
    state_setting(replace(page, certificate=SimpleNamespace(target=target)))
    family: Any = SimpleNamespace(**asdict(learner) | {"regularizer": "Ω_0(t)"}, loss=learner.loss)
    state_learner(page, family)
    page.quantity = Math("TD")
    page.say(
        "The regularizer is $Ω_0(t) = {omega}$, with the parameter {c}. The teaching dimension "
        "$TD$ is the least size of a set that teaches $θ$, with repeats counted. Write "
        "$θ = f + b$, with $b = 0$ unless the bias is free. Then $Ω* = 2Ω′(‖f‖²) = {slope}$.",
        omega=regularizer(at.certificate.regularizers, c),
        c=c,
        slope=omega_star(at.sets, c),
    )
    if isinstance(target, Polynomial) and learner.family == "polynomial":
        problem = Condition(target, learner).problem
        introduce(page, problem, "The norm is that of @polynomial_space, for the form {F} of $f$.")
    claim = Text.of("")
    for when, lower, upper in case_formulas(at.answer, c):
        bounds = "TD = {upper}" if lower == upper else "{lower} ≤ TD ≤ {upper}"
        claim += Text.of(f"If {{when}}, then ${bounds}$.", when=when, lower=lower, upper=upper)
    page.claim("{claim}", claim=claim)


@lemma()
def sets_for_all(_: Objects) -> str:
    return "The examples at each term α·k(x, ·) of the target supply the dual weight Ω*·α."


@in_full
def sets_for_all_in_full(at: Objects, page: Page) -> None:
    import sympy

    from starke_symbolic.render.set_formulas import set_formulas

    for when, rows in set_formulas(at.sets, sympy.Symbol(at.answer.parameter)):
        page.say("If {when}, take " + ("these examples." if rows else "no example."), when=when)
        page.enumerate(Text.of("point {r.x}, label {r.y}, copies {r.copies}", r=r) for r in rows)
    page.say(
        "The points are those of a sum $f = Σ_j α_j k(x_j, ·)$. Each label has, at the value "
        "$θ(x_j)$, the dual weight $Ω*·α_j$ divided by the copies (@dual_weight), and the copies "
        "are enough for such a label to exist. So $θ$ is a minimizer, by @optimality, and every "
        "other has the same $f$."
    )
    if at.certificate.learner.bias:
        page.say("The $α_j$ sum to $0$, and the values are pinned from both sides, as @bias asks.")


statement(
    "even_sums",
    "sums of terms with equal shares",
    "Call $α·θ(x)$ the share of a term $α·k(x, ·)$. If $f$ is a sum of $m$ terms with equal "
    "shares, and a sum of $m′$ such terms, then it is a sum of $m + m′$ such terms.",
    proof="Take $m/(m + m′)$ times the first sum and $m′/(m + m′)$ times the second. The shares of "
    "every sum add up to $‖f‖²$, so each is now $‖f‖²/(m + m′)$.",
)


@lemma("the Schur–Horn theorem")
def even_blocks(at: Objects) -> str:
    sizes = ", ".join(map(str, at.sizes))
    return f"The target is a sum of m terms that ask equally much of an example, for m = {sizes}."


@in_full
def even_blocks_in_full(at: Objects, page: Page) -> None:
    page.say(
        "For each $m$ in {sizes}, $f$ is a sum of $m$ terms that ask equally much of an example. "
        "The sets below are made from these by @even_sums.",
        sizes=tuple(at.sizes),
    )


@lemma("the optimality condition")
def capacity_for_all(at: Objects) -> str:
    if (capacity := at.loss.capacity(ZERO)) is None:
        summed, most = "dual weights", f"{at.loss.weight_bound} in size"
    else:
        summed, most = "shares u·θ(x)", decimal(capacity, 6)
    pairs = " Labels ±1 with a free bias give that much only in pairs." * (at.rounding == "even")
    return (
        f"At the minimizer, the {summed} of the examples sum to {decimal(at.total, 12)}·Ω*, where "
        f"Ω* = 2Ω′(‖θ‖²), and none exceeds {most}.{pairs}"
    )


@in_full
def capacity_for_all_in_full(at: Objects, page: Page) -> None:
    if at.loss.capacity(ZERO) is None:
        page.say(
            "Every kernel term has one value at the origin. So by @optimality, the dual weights of "
            "a teaching set sum to ${total}·Ω*$, and none is more than {most} in size.",
            most=at.loss.weight_bound,
        )
        return
    state_capacity(page, at.loss)
    page.say("Here $‖f‖² = {total}$, so $TD ≥ {total}·Ω*/C$ by @capacity.")
    if at.rounding == "even":
        page.say(
            "In @classes, $h = θ ± 1$ leaves one class $K = 0$ and the other $K = 2$. So $r$ "
            "examples need $2·⌊r/2⌋ ≥ {total}·Ω*$."
        )


statement(
    "uneven_squares",
    "a class with no example to spare",
    "Let a quadratic $f$ have the matrix $A$ in coordinates where the kernel is $⟨x, z⟩²$, with "
    "$p$ positive eigenvalues, none smaller in size than a negative one. In a sum of kernel terms "
    "for $f$, at least $p$ weights are positive. If just $p$ are, the shares $α·f(x)$ of those "
    "terms add up to at least $Σ λ²$, over the positive eigenvalues $λ$.",
    proof="Let those terms sum to $V Vᵀ$, so that $V Vᵀ − A$ is positive semidefinite. In a basis "
    "of eigenvectors, divide each row of $V$ by $√(|λ|)$, and split the rows by sign into a square "
    "$P$ and a $Q$. Then $‖Pᵀa + Qᵀb‖² ≥ ‖a‖² − ‖b‖²$ for all $a$ and $b$. With $b = 0$, each row "
    "of $P$ has norm at least $1$. With $b = −Q y$ and $Pᵀa + Qᵀb = y$, it follows that "
    "$PᵀP − QᵀQ − I$ is positive semidefinite. The shares add up to the rows' squared norms, "
    "weighted by $±λ²$. Use the second fact on the least positive $λ²$, and the first on the "
    "excess.",
)


statement(
    "tight_squares",
    "when that bound is met",
    "If the shares in @uneven_squares add up to exactly $Σ λ²$, then the point of each term lies "
    "in the span of the eigenvectors of its weight's sign, and of any others whose eigenvalue has "
    "the size of one of those.",
    proof="Each step of that proof is then an equality. So a row of $Q$ is $0$ unless its "
    "eigenvalue has the size of the least positive one, a row of $P$ for a larger eigenvalue has "
    "norm $1$, and $PᵀP − QᵀQ = I$. The last leaves $V$ no part in the kernel of $A$. So $V Vᵀ$ "
    "and $V Vᵀ − A$ are $0$ on the diagonal, and so in the whole row, at the eigenvectors that are "
    "left out.",
)


@lemma()
def uneven_squares(at: Objects) -> str:
    return (
        "The eigenvalues of one sign are all at least as large in size as those of the other, so "
        f"in a set of fewer than {at.size} examples one has a share of at least "
        f"{decimal(at.share, 12)}·Ω*."
    )


@in_full
def uneven_squares_in_full(at: Objects, page: Page) -> None:
    page.say(
        "The characteristic polynomial of $A$ has the coefficients {characteristic}, from the "
        "constant up. So @uneven_squares applies to $f$ or $−f$, and to both if the eigenvalues "
        "other than $0$ have one size. In a set of fewer than {size} examples, some share is then "
        "at least $s·Ω*$, for $s = {share}$. "
        + (
            "That is for the class whose weights have the sign of $b$, so $b$ adds to it. So "
            "$TD ≥ {size}$ where $s·Ω* ≥ C$."
            if at.bias
            else "By @tight_squares it is more, as a class would otherwise lie at infinity. So "
            "$TD ≥ {size}$ where $s·Ω* ≥ C$."
            if at.is_strict
            else "So $TD ≥ {size}$ where that exceeds $C$."
        )
    )


@lemma("the optimality condition")
def idle_class(at: Objects) -> str:
    return (
        f"The dual weights sum to 0, so one is {'negative' if at.side > 0 else 'positive'}. The "
        "target never has that sign, so that example's share is not positive, and it is one more."
    )


@in_full
def idle_class_in_full(at: Objects, page: Page) -> None:
    page.say(
        "The form $f$ is semidefinite, and $θ(x) {relation} 0$ for all $x$. By @optimality, the "
        "dual weights sum to $0$ and are not all $0$. So some example has $u·θ(x) ≤ 0$, and the "
        "others must supply the whole sum of the shares.",
        relation=Math("≥" if at.side > 0 else "≤"),
    )
    if at.condition.bias:
        page.say("As $b ≠ 0$, that share is not $0$, so they must supply more.")
    elif at.condition.learner.bias and isinstance(at.condition.learner.loss, Hinge):
        page.say(
            "If each of them has the share $C$, and the rest the value $0$, then the bias is "
            "pinned from one side only. By @bias, that takes an example more."
        )


@lemma("the optimality condition, and Sylvester's law of inertia")
def weights_by_class(at: Objects) -> str:
    far, (fewest, against) = at.far, at.far.sizes
    return (
        f"At the minimizer, the dual weights sum to {decimal(far.total, 12)}·Ω*, where "
        f"Ω* = 2Ω′(‖θ‖²), and none exceeds {far.bound} in size. The target's eigenvalues ask for "
        f"{fewest} of that sign"
        + f", and for {against} of the other." * bool(against)
        + "." * (not against)
    )


@in_full
def weights_by_class_in_full(at: Objects, page: Page) -> None:
    page.say(
        "Every kernel term has one value at the origin. So by @optimality, the dual weights of a "
        "teaching set sum to $T·Ω*$, for $T = {total}$, and none is more than {most} in size. The "
        "matrix of $F$ has {sizes[0]} eigenvalues of the sign of $T$, and {sizes[1]} of the other. "
        "A sum of squares has at least as many weights of each sign."
        + " So those of the sign of $T$ sum to more than $|T|·Ω*$ in size."
        * bool(at.far.sizes[1]),
        total=at.far.total,
        most=at.far.bound,
        sizes=at.far.sizes,
    )


statement(
    "far_squares",
    "squares whose points are at infinity",
    "Let each $δ_j$ have the sign $σ_j = ±1$, and let $w = T − Σ δ_j$ have that of $T$. Put "
    "$r = √(w/T)$ and $m = Σ σ_j √(|δ_j|) a_j$. Then $T·(⟨x, z⟩ + 1)² + Σ σ_j ⟨a_j, z⟩²$ is a sum "
    "of terms of the first kind: one with the weight $w$ at $x − m/(T r)$, and for each $j$ one "
    "with the weight $δ_j$ at $x + a_j/√(|δ_j|) − m/(T + T r)$.",
    proof="Expand both sides.",
)


@lemma("completing squares")
def far_points(_: Objects) -> str:
    return "A point that is far out needs little weight, so the weights can be chosen at will."


@in_full
def far_points_in_full(_: Objects, page: Page) -> None:
    page.say(
        "Complete squares in $f$, starting from its constant or else from a linear term. Then "
        "@far_squares gives each further square a point, with a weight of our choice."
    )


@lemma("the representer theorem")
def own_points_for_all(at: Objects) -> str:
    return (
        "Kernel terms at distinct points are independent, so the examples at each of the target's "
        f"{counted(at.points, 'point')} must supply its term by themselves, and the loss limits "
        "what each gives."
    )


@in_full
def own_points_for_all_in_full(_: Objects, page: Page) -> None:
    page.say(
        "By @independence and @optimality, the examples at each point $c_j$ have dual weights that "
        "sum to $Ω*·α_j$. That takes one at least. It takes $Ω*·α_j·θ(c_j)/C$ if no share can "
        "exceed $C$ (@capacity), and $Ω*·|α_j|/B$ if no dual weight can exceed $B$ in size."
    )
    if (loss := page.certificate.learner.loss).capacity(ZERO) is not None:
        state_capacity(page, loss)
    elif loss.weight_bound is not None:
        page.say("Here $B = {most}$.", most=loss.weight_bound)
