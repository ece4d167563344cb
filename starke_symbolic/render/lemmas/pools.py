"""Teaching from a pool."""

from math import inf

from starke_symbolic.algebra.decimals import in_words
from starke_symbolic.algebra.matrices import Vector
from starke_symbolic.learners.wording import counted, vector_text
from starke_symbolic.proof.pool.branches import Counts, fewest, leaves
from starke_symbolic.proof.pool.claim import within_radius
from starke_symbolic.proof.pool.program import Program
from starke_symbolic.render.lemmas import Objects, in_full, lemma, statement
from starke_symbolic.render.lemmas.claims import bounds_text, teach_claim_in_full
from starke_symbolic.render.lemmas.limits import state_own_points
from starke_symbolic.render.page import Math, Matrix, Page, Text

_INSTEAD = "`approximate` finds a small set that comes close to a target."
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
statement(
    "pool_pairing",
    "pairing with a vector",
    "Let each example of the kind $j$ have the point $x_j$, and a weight $α$ from $a_j$ to $b_j$. "
    "For a vector $h$, let $c_j$ be the greater of $a_j⟨h, Φ(x_j)⟩$ and $b_j⟨h, Φ(x_j)⟩$. A set "
    "with $n_j$ examples of each kind that teaches $θ$ has $Σ_j n_j c_j ≥ ⟨h, w⟩$. Within limits "
    "on the $n_j$, the least such set meets the lower limits, and then takes the greatest $c_j$ "
    "first.",
    proof="Take the inner product of $h$ with the equation of @pool_program.",
)


@lemma()
def pool_claim(at: Objects) -> str:
    certificate, learner = at.certificate, at.certificate.learner
    taught = "the direction of " * learner.seeks_direction + certificate.target.brief()
    pool = f"the stated pool of {counted(len(certificate.pool), 'point')}"
    if certificate.lower is None:
        return f"For the learner with {learner}, no set from {pool} teaches {taught}."
    return (
        f"For the learner with {learner}, and examples from {pool}, the teaching dimension of "
        f"{taught} is {bounds_text(at)}."
    )


@lemma(f"{_CONDITION}; duality in linear programming")
def pool_tree(at: Objects) -> str:
    if at.outside and at.bound == inf:
        return (
            "The learner's output is a sum of kernel terms at the examples, with weights that sum "
            "to 0 if the bias is free. The target is no such sum over the pool: the stated "
            f"function h vanishes at every row, and ⟨θ, h⟩ is not 0. {_INSTEAD}"
        )
    cases = "For the stated h"
    if (leaves := len(at.nodes) // 2 + 1) > 1:
        cases = (
            f"The sets fall into {leaves} cases by their numbers of examples at some rows. For "
            "the h that is stated for each case"
        )
    verdict = f"no number of examples reaches it. {_INSTEAD}"
    if at.bound < inf:
        verdict = f"{counted(at.bound - 1, 'example')} cannot reach it."
    return (
        "For any function h, the products u·h(x) of the examples sum to 2Ω′(‖θ‖²)·⟨θ, h⟩, and each "
        f"row of the pool limits the dual weight u. {cases}, {verdict}"
    )


@lemma("the representer theorem")
def pool_subsets(at: Objects) -> str:
    return (
        "The learner's output is a sum of kernel terms, one per example. The pool's rows were "
        f"tried {at.size} at a time, and never give the target."
    )


@lemma(_CONDITION)
def pool_independent(at: Objects) -> str:
    verdict = f"At some row, no allowed label supplies a weight of that sign. {_INSTEAD}"
    if at.bound < inf:
        verdict = f"Supplying each row's weight takes {counted(at.bound, 'example')} in all."
    return (
        "The kernel terms at the rows of the pool are independent, so the target is a sum of them "
        f"in one way only. {verdict}"
    )


@lemma(_CONDITION)
def pool_lattice(at: Objects) -> str:
    return (
        "For the stated function h, the products α·h(x) of the examples must sum to "
        f"{in_words(at.total)}, where α is an example's weight in the output. With the labels that "
        f"are allowed, each of those products is a whole number. {_INSTEAD}"
    )


@lemma("the Hermite–Lindemann theorem")
def pool_transcendental(_: Objects) -> str:
    return (
        "With labels ±1 at rational points, the shares u·θ(x) are rational functions of one "
        "transcendental number t, a root of e. They must sum to 2Ω′(‖θ‖²)·‖θ‖², which is algebraic "
        "and positive, so they would for every t. But none of them stays positive as t grows. "
        f"{_INSTEAD}"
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
        f"In one of the two ways, that is so for no row of the pool labelled ±1. {_INSTEAD}"
    )


@in_full
def pool_no_pins_in_full(_: Objects, page: Page) -> None:
    page.say(
        "By @bias, a teaching set has an example that pins its value from above, and one that pins "
        "it from below. Try each row $x$ of $P$ with each label $±1$, at the value $θ(x)$: on one "
        "of the two sides, none does."
    )


@lemma("the representer theorem")
def pool_missing_point(at: Objects) -> str:
    return (
        "Kernel terms at distinct points are independent, so the set needs an example at each "
        f"point of the target, and the pool has no usable row at {vector_text(at.point)}. "
        f"{_INSTEAD}"
    )


@in_full
def pool_missing_point_in_full(_: Objects, page: Page) -> None:
    state_own_points(page)
    page.say("So a set needs an example at {point}, which is no row of $P$.")


@in_full
def pool_claim_in_full(at: Objects, page: Page) -> None:
    teach_claim_in_full(at, page)
    page.say("Throughout, each point of a set must be a row of the matrix $P$, the pool.")
    page.show("P", Matrix(within_radius(at.certificate.pool, at.certificate.learner)), "pool")


@in_full
def pool_tree_in_full(at: Objects, page: Page) -> None:
    program = _state_program(page)
    if at.outside and at.bound == inf:
        page.say(
            "The vector $h = {h}$ has $⟨h, Φ(x)⟩ = 0$ at every row, and $⟨h, w⟩ ≠ 0$. So no set "
            "meets that equation.",
            h=at.nodes[0].h,
        )
        return
    _state_kinds(page, program)
    page.say("Every set is in one of these cases, and @pool_pairing bounds its size.")
    page.enumerate((_case(program, *leaf) for leaf in leaves(program, at.nodes)), "evidence")
    page.say("So no set teaches $θ$." if at.bound == inf else "So $TD ≥ {bound}$.")


@in_full
def pool_subsets_in_full(at: Objects, page: Page) -> None:
    _state_program(page)
    page.say(
        "Exact elimination shows, for each choice of {rows} of $P$, that $w$ is outside the span "
        "of their $Φ(x)$. So $TD ≥ {bound}$.",
        rows=counted(at.size, "row"),
        bound=at.size + 1,
    )


@in_full
def pool_independent_in_full(at: Objects, page: Page) -> None:
    _state_kinds(page, _state_program(page))
    page.say("The $Φ(x)$ of the rows are independent, so the rows' total weights can only be $A$.")
    page.show("A", at.weights, "evidence")
    if at.bound == inf:
        page.say("At some row, no kind of example has a weight of that sign.")
    else:
        page.say("Counting the fewest examples that reach each of them gives $TD ≥ {bound}$.")


@in_full
def pool_lattice_in_full(_: Objects, page: Page) -> None:
    _state_kinds(page, _state_program(page))
    page.say(
        "For $h = {h}$, every kind of example has a whole number as $α⟨h, Φ(x)⟩$. These would sum "
        "to $⟨h, w⟩ = {total}$, so no set teaches $θ$."
    )


def _state_program(page: Page) -> Program:
    target, learner = page.certificate.target, page.certificate.learner
    program = Program.of(target, learner, within_radius(page.certificate.pool, learner))
    page.say("In @pool_program, take the monomials whose exponents are the rows of $E$.")
    page.show("E", Matrix(program.monomials))
    page.show("w", program.wanted)
    return program


def _state_kinds(page: Page, program: Program) -> None:
    page.say("An example is of one of these kinds, by its row and the labels that are allowed.")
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


def _case(program: Program, counts: Counts, h: Vector) -> Text:
    limits = ", ".join(
        f"{least} ≤ n_({j + 1})" + f" ≤ {most}" * (most < inf)
        for j, (least, most) in counts.items()
    )
    size = fewest(program, counts, h)
    return Text.of(
        "If ${limits}$, then " * bool(limits) + "$h = {h}$ leaves {sets}",
        limits=Math(limits),
        h=h,
        sets="no set" if size == inf else f"only sets of {size} or more",
    )
