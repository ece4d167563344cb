"""A teacher with a direction for a goal, or with limits, and the sizes that are refuted."""

from collections.abc import Iterator
from itertools import islice

from starke_symbolic.algebra.binary import BinarySpace
from starke_symbolic.algebra.decimals import decimal, in_words
from starke_symbolic.algebra.numbers import ONE
from starke_symbolic.learners.wording import counted
from starke_symbolic.proof.learners.classes import Classes
from starke_symbolic.proof.learners.evidence import DualForm
from starke_symbolic.proof.learners.radial import radial_terms
from starke_symbolic.proof.learners.representer import Penalized
from starke_symbolic.proof.learners.supply import value_span
from starke_symbolic.render.lemmas import Objects, in_full, lemma, statement
from starke_symbolic.render.lemmas.learners import state_capacity
from starke_symbolic.render.lemmas.real_roots import list_forms
from starke_symbolic.render.page import Math, Matrix, Page, Text

statement(
    "dual_form",
    "pairing with a dual form",
    "In a set that teaches $θ$, let $n_+$ examples have positive dual weights, and $n_−$ negative "
    "ones. Let $h = s·f + t$, where $t = 0$ unless $U = Σ_i u_i$ is fixed: it is $0$ with a free "
    "bias, and $Ω*·f(0)/c^p$ if the kernel has a constant $c > 0$. Let $K_+ ≥ 0$ and $K_− ≥ 0$ "
    "bound $u·h(x)$ over the allowed examples of those two classes. Then "
    "$s·L + t·U ≤ n_+ K_+ + n_− K_−$, with $L$ as in @capacity.",
    proof="The left side is $Σ_i u_i h(x_i)$. For $U$, evaluate the condition of @optimality at "
    "$0$.",
)
statement(
    "class_inertia",
    "the sizes of the two classes",
    "Let $p = 2k$. In @dual_form, $n_+$ is at least the number of positive eigenvalues of "
    "$C_k(F)$, and $n_−$ at least that of the negative ones.",
    proof="As in @apolarity, $Ω*·C_k(F)$ is a positive semidefinite matrix of rank at most $n_+$, "
    "less one of rank at most $n_−$.",
)
statement(
    "least_share",
    "a steeper dual form for one class",
    "Where @uneven_squares applies to the class $+$, with $n_+$ as small as it allows, @dual_form "
    "still holds if $e ≥ 0$ is added to $s$ in $K_+$, and $e·Ω*·Σ λ²$ to its left side. The same "
    "holds of the other class.",
    proof="Over that class, $Σ u·f(x) ≥ Ω*·Σ λ²$. Add $e$ times that to the sum of @dual_form.",
)


@lemma()
def multiple(at: Objects) -> str:
    return f"The set is for the target times {decimal(at.scale, 12)}, which θ stands for below."


@in_full
def multiple_in_full(at: Objects, page: Page) -> None:
    stated = page.certificate.scale or ONE
    if at.scale == stated:
        page.say("We show that the set teaches $θ$ itself.")
    else:
        page.say(
            "The set teaches $μ·θ$, for $μ = {ratio}$. Until the lower bound, $θ$, $f$ and $Ω*$ "
            "are those of that multiple.",
            ratio=at.scale / stated,
        )


@lemma("Krawczyk, Newton-Algorithmen zur Bestimmung von Nullstellen mit Fehlerschranken")
def boxed_set(at: Objects) -> str:
    return (
        f"Krawczyk's test, in ball arithmetic, proves that the {at.unknowns} equations of the "
        "optimality condition have a solution in a tiny box around the stated points and weights."
    )


@in_full
def boxed_set_in_full(_: Objects, page: Page) -> None:
    page.say(
        "Those numbers are defined by {unknowns} equations, in the unknowns that the certificate "
        'calls "free". The equations are the sums of @optimality, monomial by monomial, and for '
        'each example either its stated "value" or the formula for its dual weight. In ball '
        'arithmetic they pass the test of @krawczyk at the stated "examples", with '
        "$ρ = {radius}$. So they have an exact solution there."
    )


def _state_sums(page: Page) -> Penalized:
    f = Penalized.of(page.certificate.target, page.certificate.learner)
    page.say(
        "In @dual_form, $L = {L}$" + " and $U = {U}$" * (f.total_weight is not None) + ".",
        L=f.share,
        U=f.total_weight,
    )
    low, high = value_span(page.certificate.target, f)
    page.say(
        "Each $K$ comes from maximizing $u·h(x)$ over the allowed labels and the value $g = θ(x)$"
        + ", which the radius keeps from {low} to {high}, by the Cauchy–Schwarz inequality"
        * (low is not None)
        + ".",
        low=low,
        high=high,
    )
    return f


def _dual_form(h: DualForm) -> Text:
    extra = ", with $e = {h.extra}$ for the two classes (@least_share)," * any(h.extra)
    return Text.of("$s = {h.slope}$ and $t = {h.shift}$" + extra, h=h)


def _about(number: float | None) -> Math:
    return Math("∞" if number is None else f"{number:.8g}")


@lemma("the optimality condition, paired with a dual form")
def class_sizes(at: Objects) -> str:
    plus, minus = at.least
    text = f"The target needs {plus} of positive dual weight and {minus} of negative"
    if not at.cases:
        return f"Count the examples by class. {text}."
    start = f"{text}. " * bool(plus or minus)
    return (
        f"Count the examples by class. {start}However {counted(at.bound - 1, 'example')} are split "
        "between the classes, with the labels and points allowed, their dual weights are too small."
    )


@in_full
def class_sizes_in_full(at: Objects, page: Page) -> None:
    f, size = _state_sums(page), at.bound - 1
    classes = Classes(page.certificate.target, f, page.certificate.refutation.inertia)
    if any(classes.inertia):
        form = f.problem.form
        page.say(
            "The middle catalecticant $M$ of $F$ has {n[0]} positive and {n[1]} negative "
            "eigenvalues, so @class_inertia applies.",
            n=classes.inertia,
        )
        page.show("M", Matrix(form.catalecticant(form.degree // 2).tolist()))
    if at.least != classes.inertia:
        page.say("The dual weights are not all $0$, and sum to $U$.")
    page.say("So $n_+ ≥ {least[0]}$ and $n_− ≥ {least[1]}$.")
    if at.cases:
        page.say(
            "Suppose that a set has at most {size} examples, so that $n_− ≤ {size} − n_+$. In each "
            "case the inequality fails. It is linear in $n_+$, so only the ends need testing.",
            size=size,
        )
    page.enumerate(
        Text.of(
            "For $n_+$ from {first} to {last}, {h} give a left side of about {needed}, with $K_+$ "
            "and $K_−$ about {most}",
            first=first,
            last=h.last,
            h=_dual_form(h),
            needed=_about(needed),
            most=tuple(map(_about, most)),
        )
        for first, h, needed, most in at.cases
    )
    page.say("So $TD ≥ {bound}$.")


@lemma("the optimality condition, paired with a dual form")
def nothing_supplied(at: Objects) -> str:
    return (
        f"With h = {at.form.slope}·f + {in_words(at.form.shift)}, where f is the target without a "
        f"free bias, the products u·h(x) must sum to {at.needed:.6g}. No allowed example has a "
        "positive one."
    )


@in_full
def nothing_supplied_in_full(at: Objects, page: Page) -> None:
    _state_sums(page)
    page.say(
        "For {h}, the left side is about ${about} > 0$, but $K_+ = K_− = 0$. So no set teaches "
        "$θ$.",
        h=_dual_form(at.form),
        about=_about(at.needed),
    )


statement(
    "term_shares",
    "the examples that a term takes",
    "With no bias, let no share exceed $C$ (@capacity). A set of $r$ examples that teaches $θ$ "
    "gives a real decomposition of $F$, at distinct points, into terms $α_j k(x_j, ·)$ with "
    "$Σ_j max(1, ⌈Ω*·α_j θ(x_j)/C⌉) ≤ r$.",
    proof="Merge the examples whose kernel terms are proportional, in @optimality. Their shares "
    "sum to $Ω*·α_j θ(x_j)$, which does not change when $x_j$ is scaled.",
)


@lemma("the optimality condition")
def unique_shares(at: Objects) -> str:
    largest = decimal(max(at.shares, key=lambda share: float(decimal(share, 15))), 6)
    return (
        f"So {counted(at.bound - 1, 'example')} would sit at those terms, one at each. But one "
        f"term's share u·θ(x) is {largest}, and no example's exceeds {decimal(at.capacity, 6)}."
    )


@in_full
def unique_shares_in_full(at: Objects, page: Page) -> None:
    page.say("The terms' values of $Ω*·α·θ(x)$ are $A$.")
    page.show("A", tuple(at.shares))
    state_capacity(page, page.certificate.learner.loss)
    page.say(
        "One of them exceeds $C$. So by @term_shares, {few} cannot teach $θ$, and $TD ≥ {bound}$.",
        few=counted(at.bound - 1, "example"),
    )


@lemma("Sylvester's theorem, and cylindrical decomposition")
def apolar_shares(at: Objects) -> str:
    size = at.bound - 1
    return (
        f"A set of {counted(size, 'example')} would sit at the real roots of an apolar form of "
        f"degree at most {size}. In every cell of those forms, the shares u·θ(x) at the roots take "
        f"more than {counted(size, 'example')} to carry."
    )


@in_full
def apolar_shares_in_full(at: Objects, page: Page) -> None:
    state_capacity(page, page.certificate.learner.loss)
    page.say(
        "Let $κ = {share}$, which exceeds $C/Ω*$. By @term_shares and @sylvester, a set of at most "
        "{size} examples gives an apolar form of $F$, of degree at most {size}, with distinct real "
        "roots whose terms have $Σ_j max(1, ⌈α_j θ(x_j)/κ⌉) ≤ {size}$. So do the apolar forms near "
        "it.",
        size=at.bound - 1,
    )
    for degree in range(1, at.bound):
        if (space := BinarySpace.apolar(at.form, degree)).basis:
            page.say("Those of degree {k} have this basis.", k=degree)
            list_forms(page, space, "g")
    page.say(
        "The weights $α_j$ solve the moment equations at the roots. So that sum, and the number of "
        "real roots, change only where the discriminant is $0$, or where some $α_j θ(x_j)$ is a "
        "multiple of $κ$, which a resultant detects. At a sample from each part of the rest, as in "
        "@cells, either a root is not real or the sum is too large. So $TD ≥ {bound}$."
    )


def state_own_points(page: Page) -> None:
    page.say(
        "By @optimality and @independence, the dual weights of the examples at a point $c_j$ of "
        "the target must sum to $Ω*·α_j$, once equal points are merged."
    )


def _points(page: Page) -> Iterator[Text]:
    learner = page.certificate.learner
    own, labels = (
        radial_terms(page.certificate.target, learner),
        (ONE, -ONE) * (learner.labels == "sign"),
    )
    text = "at {x}, the sum is {u} and the value is {g}"
    text += ", where the dual weights of $1$ have the ends {r[0]}, and those of $−1$ {r[1]}" * bool(
        labels
    )
    for term in own.terms:
        ends = [learner.loss.dual_weights(term.value, label) for label in labels]
        yield Text.of(text, x=tuple(term.x), u=term.alpha * own.omega_star, g=term.value, r=ends)


@lemma("the representer theorem")
def limited_points(at: Objects) -> str:
    counts = " + ".join(map(str, at.counts)) if len(at.counts) <= 12 else f"{at.bound} in all"
    return (
        "Kernel terms at distinct points are independent, so the examples at each point of the "
        f"target must supply its term by themselves. With the labels allowed, that takes {counts}."
    )


@in_full
def limited_points_in_full(at: Objects, page: Page) -> None:
    state_own_points(page)
    page.say("With the labels that are allowed, that takes these numbers of examples.")
    page.enumerate(
        Text.of("{n}: {why}", n=count, why=why)
        for count, why in zip(at.counts, _points(page), strict=True)
    )
    page.say("In all, $TD ≥ {bound}$.")


@lemma("the representer theorem")
def outside_radius(at: Objects) -> str:
    return (
        "Kernel terms at distinct points are independent, so a set needs an example at each point "
        f"of the target, and point {at.number} lies outside the radius {at.radius}."
    )


@in_full
def outside_radius_in_full(at: Objects, page: Page) -> None:
    state_own_points(page)
    point = radial_terms(page.certificate.target, page.certificate.learner).terms[at.number - 1].x
    page.say("So a set needs an example at {x}, whose norm exceeds {radius}.", x=tuple(point))


@lemma("the representer theorem, and the Lindemann–Weierstrass theorem")
def no_labels(at: Objects) -> str:
    return (
        f"Kernel terms at distinct points are independent, so the examples at point {at.number} of "
        f"the target must have dual weights that sum to {decimal(at.weight, 8)}. The target's "
        f"value there is {decimal(at.value, 8)}, at which no allowed labels give that sum."
    )


@in_full
def no_labels_in_full(at: Objects, page: Page) -> None:
    state_own_points(page)
    page.say("But {why}.", why=next(islice(_points(page), at.number - 1, None)))
    page.say(
        "No whole numbers of allowed labels give that sum. Where the sum is rational, an "
        "irrational dual weight is of no use, since by the Lindemann–Weierstrass theorem it is "
        "transcendental."
    )
