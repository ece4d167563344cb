"""Teaching from a pool."""

from starke_symbolic.algebra.decimals import in_words
from starke_symbolic.learners.wording import counted
from starke_symbolic.proof.kernel.teaching.claim import condition_of
from starke_symbolic.proof.kernel.teaching.pools import Program
from starke_symbolic.render.lemmas import Objects, in_full, lemma, statement
from starke_symbolic.render.page import Math, Matrix, Page, Text

INSTEAD = "`approximate` finds a small set that comes close to a target."
_CONDITION = "the optimality condition"

statement(
    "pool_program",
    "the optimality condition over a pool",
    "Let $Φ(x)$ list some monomials at $x$, and then $1$ if the bias is free. Let $w$ list the "
    "moments of $f$ at those monomials, each divided by its powers of $γ$ and $c$ in the kernel, "
    "and then $0$. If a set teaches $θ$, then $Σ_i α_i Φ(x_i) = w$ for $α_i = u_i/Ω*$. If it "
    "teaches a positive multiple of $θ$, that holds for some $α_i$.",
    proof="Compare coefficients in the condition of @optimality, by @polynomial_space.",
)


@lemma("the representer theorem")
def pool_subsets(at: Objects) -> str:
    return (
        "The learner's output is a sum of kernel terms, one per example. The pool's rows were "
        f"tried {at.size} at a time, and never give the target."
    )


@lemma(_CONDITION)
def pool_lattice(at: Objects) -> str:
    return (
        "For the stated function h, the products α·h(x) of the examples must sum to "
        f"{in_words(at.total)}, where α is an example's weight in the output. With the labels that "
        f"are allowed, each of those products is a whole number. {INSTEAD}"
    )


@lemma("the Hermite–Lindemann theorem")
def pool_transcendental(_: Objects) -> str:
    return (
        "With labels ±1 at rational points, the shares u·θ(x) are rational functions of one "
        "transcendental number t, a root of e. They must sum to 2Ω′(‖θ‖²)·‖θ‖², which is algebraic "
        "and positive, so they would for every t. But none of them stays positive as t grows. "
        f"{INSTEAD}"
    )


@in_full
def pool_transcendental_in_full(_: Objects, page: Page) -> None:
    page.say(
        "The margins $m = y·θ(x)$ at the rows are multiples of some $1/D$. So each share of "
        "@capacity is $m$ times a rational function of $t = exp(1/D)$, with rational coefficients. "
        "They sum to $L > 0$, which is algebraic, and $t$ is transcendental by the "
        "Hermite–Lindemann theorem. So they would sum to $L$ for every $t$. But as $t$ grows, a "
        "share tends to $0$ if $m > 0$, and it is never positive if $m ≤ 0$."
    )


@lemma()
def pool_no_pins(_: Objects) -> str:
    return (
        "A free bias is unique only if moving it either way changes some example's dual weight. "
        f"In one of the two ways, that is so for no row of the pool labelled ±1. {INSTEAD}"
    )


@in_full
def pool_no_pins_in_full(_: Objects, page: Page) -> None:
    page.say(
        "By @bias, a teaching set has an example that pins its value from above, and one that pins "
        "it from below. Try each row $x$ of $P$ with each label $±1$, at the value $θ(x)$: on one "
        "of the two sides, none does."
    )


@in_full
def pool_subsets_in_full(at: Objects, page: Page) -> None:
    state_program(page)
    page.say(
        "Exact elimination shows, for each choice of {rows} of $P$, that $w$ is outside the span "
        "of their $Φ(x)$. So $TD ≥ {bound}$.",
        rows=counted(at.size, "row"),
        bound=at.size + 1,
    )


@in_full
def pool_lattice_in_full(_: Objects, page: Page) -> None:
    state_kinds(page, state_program(page))
    page.say(
        "For $h = {h}$, every example has a whole number as $α⟨h, Φ(x)⟩$. These would sum "
        "to $⟨h, w⟩ = {total}$, so no set teaches $θ$."
    )


def state_program(page: Page) -> Program:
    program = Program.of(condition_of(page.certificate))
    page.say("In @pool_program, take the monomials whose exponents are the rows of $E$.")
    page.show("E", Matrix(program.monomials))
    page.show("w", program.wanted)
    return program


def state_kinds(page: Page, program: Program) -> None:
    page.say("The cells of @pairing are these, by the row and the labels that are allowed.")
    page.enumerate(
        Text.of(
            "row {row}{label}, with ${low} ≤ α ≤ {high}$",
            row=choice.row + 1,
            label=f", label {choice.label}" * (choice.label is not None),
            low=Math("−∞") if choice.low is None else choice.low,
            high=Math("∞") if choice.high is None else choice.high,
        )
        for choice in program.choices
    )
