"""A teacher with a direction for a goal, or with limits, and the sizes that are refuted."""

from starke_symbolic.algebra.binary import BinarySpace
from starke_symbolic.algebra.decimals import decimal
from starke_symbolic.learners.wording import counted
from starke_symbolic.render.lemmas import Objects, in_full, lemma, statement
from starke_symbolic.render.lemmas.learners import state_capacity
from starke_symbolic.render.lemmas.real_roots import list_forms
from starke_symbolic.render.page import Page


@lemma()
def multiple(at: Objects) -> str:
    return f"The set is for the target times {decimal(at.scale, 12)}, which θ stands for below."


@in_full
def multiple_in_full(at: Objects, page: Page) -> None:
    stated = page.certificate.scale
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


@lemma("the intermediate value theorem")
def two_margins(at: Objects) -> str:
    low, high = (decimal(end, 6) for end in at.evidence.bracket)
    return f"The dual weights sum to 0 for some value, from {low} to {high}, at the first example."


@in_full
def two_margins_in_full(at: Objects, page: Page) -> None:
    page.say(
        "The two points lie on the line through the weights of $f$, and are defined by their "
        "values "
        "$g_1$ and $g_2$. Let $u(g, y) = −∂ℓ(g, y)/∂g$, and $S = {n[0]}·u(g_1, 1)$. Put "
        "$g_2 = g_1 − L/S$, for $L = Ω*·‖f‖² = {share}$. The sum $S + {n[1]}·u(g_2, {y})$ is "
        "continuous in $g_1$. It is negative at $g_1 = {low}$, and positive at $g_1 = {high}$. So "
        "it "
        "is $0$ between them, and there $S·(g_1 − g_2) = L$.",
        n=at.evidence.copies,
        y=at.evidence.label,
        low=at.evidence.bracket[0],
        high=at.evidence.bracket[1],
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
