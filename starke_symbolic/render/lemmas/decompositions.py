"""Upper bounds on a Waring rank: the terms, and why they sum to the form."""

from collections.abc import Sequence

from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.matrices import Vector
from starke_symbolic.learners.targets import Polynomial
from starke_symbolic.learners.wording import counted
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.ranks.witnesses import (
    BoxTerms,
    Congruence,
    Decomposition,
    RationalTerm,
    RootTerms,
    ScaledTerms,
    Term,
)
from starke_symbolic.render.lemmas import Objects, in_full, lemma, statement
from starke_symbolic.render.lemmas.forms import polynomial
from starke_symbolic.render.page import Matrix, Page, Text

_KRAWCZYK = "Krawczyk, Newton-Algorithmen zur Bestimmung von Nullstellen mit Fehlerschranken"
_PLACE = "decomposition"

statement(
    "krawczyk",
    "Krawczyk's test",
    "Let $E$ be a system of as many polynomials as unknowns, $Y$ a matrix, and $X$ the ball of "
    "radius $ρ$ around a point $c$, in the maximum norm. If $‖I − Y E′(x)‖ < 1/2$ on $X$ and "
    "$‖Y E(c)‖ < ρ/2$, then $E$ has just one zero in $X$. It is real if $E$ and $c$ are.",
    proof="$Y$ is invertible, and $x − Y E(x)$ is a contraction of $X$ into itself. The conjugate "
    "of a real system's zero is another zero.",
    source=_KRAWCZYK,
)
statement(
    "congruence",
    "completing squares",
    "Let $Q = zᵀ M z$, with $M$ symmetric, and let $U$ have $r ≥ rank M$ rows. Suppose that "
    "$U M Uᵀ = L D Lᵀ$, where $L$ is lower triangular with a diagonal of ones, and $D$ is diagonal "
    "and invertible. Then $Q = Σ_i ⟨a_i, z⟩²/D_(ii)$, over the rows $a_i$ of $L^-1 U M$.",
    proof="The sum has the matrix $M Uᵀ (U M Uᵀ)^-1 U M$. That agrees with $M$ on the kernel of "
    "$M$ and on the rows of $U$, which together span everything.",
)


def in_t(coefficients: Vector) -> Polynomial:
    terms = [((power,), c) for power, c in enumerate(coefficients) if c]
    return Polynomial(("t",), tuple(reversed(terms)))


def list_witnesses(page: Page, decomposition: Decomposition) -> None:
    """Define each term exactly, and say why they have the right sum."""
    exact = [each for each in decomposition if isinstance(each, RationalTerm | RootTerms)]
    if exact:
        page.say("Take these terms $w ⟨a, z⟩^p$.")
        page.enumerate(map(_exact_text, exact), _PLACE)
    if any(isinstance(each, RootTerms) for each in exact):
        page.say(
            "A sum over the roots of $h$ is a trace in $ℚ[t]/(h)$, so Newton's identities give it "
            "as a rational number."
        )
    for each in decomposition:
        if isinstance(each, BoxTerms):
            _box(page, each)
        elif isinstance(each, ScaledTerms):
            _scaled(page, each)
        elif isinstance(each, Congruence):
            page.say(
                "Apply @congruence to what is left of the form, with this $U$. No $D_(ii)$ is $0$."
            )
            page.show("U", Matrix(each.directions), _PLACE)
            return
    page.say(
        "Expanding shows that {what} sum to the form.",
        what="they" if len(exact) == len(decomposition) else "the parts",
    )


def _exact_text(witness: RationalTerm | RootTerms) -> Text:
    if isinstance(witness, RationalTerm):
        return Text.of("$w = {w}$ and $a = {a}$", w=witness.weight, a=witness.point)
    return Text.of(
        "at each root $t$ of $h = {h}$, a term with $w"
        + "·h′(t)" * witness.over_derivative
        + " = {w}$ and $a = {a}$",
        h=in_t(witness.polynomial),
        w=in_t(witness.weight),
        a=tuple(map(in_t, witness.point)),
    )


def _scaled(page: Page, terms: ScaledTerms) -> None:
    page.say(
        "Let $t$ be root number {root} of $h = {h}$, counting from $0$ and from the least real "
        "root. Take these terms $w ⟨a, z⟩^p$.",
        root=terms.root,
        h=in_t(terms.polynomial),
    )
    pairs = zip(terms.weights, terms.points, strict=True)
    page.enumerate(
        (Text.of("$w = {w}$ and $a = {a}$", w=in_t(w), a=tuple(map(in_t, a))) for w, a in pairs),
        _PLACE,
    )
    page.say(
        "Modulo $h$ their sum is free of $t$. Multiply each coordinate of each point by the square "
        "root of its entry in {squares}, which leaves the sum rational, and then apply $Bᵀ$.",
        squares=terms.squares,
    )
    page.show("B", Matrix(terms.basis), "basis")


def _box(page: Page, box: BoxTerms) -> None:
    page.say("Take the part $S(B z)$, for this form $S$ and this matrix $B$.")
    page.show("S", polynomial(Form.stated(len(box.basis), box.summand)), "summand")
    page.show("B", Matrix(box.basis), "basis")
    page.say(
        'The moment equations of $S$, for {terms} with the certificate\'s "weights", are a system '
        '$E$ in the {free} coordinates that it calls "free"; the others stay at its "centre".',
        terms=counted(len(box.weights), "term"),
        free=len(box.free),
    )
    if box.shares:
        page.say(
            "The system also fixes $α·θ(x)$ for the first terms, at {shares}.", shares=box.shares
        )
    page.say(
        "In ball arithmetic it passes the test of @krawczyk at that centre, with $ρ = {radius}$ "
        "and $Y$ near the inverse of $E′(c)$. So those terms sum to $S$ exactly, and $Bᵀ$ takes "
        "their points to those of the part.",
        radius=box.radius,
    )


def list_terms(page: Page, decomposition: Decomposition, terms: Sequence[Term]) -> None:
    if terms and not all(isinstance(each, RationalTerm) for each in decomposition):
        page.say("One by one, the terms are these.")
        page.enumerate(
            (Text.of("$w = {t.weight}$ and $a = {t.point}$", t=t) for t in terms), _PLACE
        )


def _write_sum(at: Objects, page: Page) -> None:
    symbol = next((name for named, name in page.named if isinstance(named, RankProblem)), None)
    subject = Text.of("The form {F}", F=symbol) if symbol else Text.of("The target's form")
    page.say("{it} is a sum of {terms}.", it=subject, terms=counted(at.count, "term"))
    if at.count:
        list_witnesses(page, at.decomposition)
        list_terms(page, at.decomposition, page.findings.terms)


@lemma()
def exact_sum(at: Objects) -> str:
    return (
        f"The target is a sum of {counted(at.count, 'term')}, as expanding them in exact "
        "arithmetic shows."
    )


@in_full
def exact_sum_in_full(at: Objects, page: Page) -> None:
    _write_sum(at, page)


@lemma(_KRAWCZYK)
def boxed_sum(at: Objects) -> str:
    return (
        f"The target is a sum of {counted(at.count, 'term')}: Krawczyk's test, in ball arithmetic, "
        "proves that the moment equations have a solution in a tiny box around the stated points."
    )


@in_full
def boxed_sum_in_full(at: Objects, page: Page) -> None:
    _write_sum(at, page)


@lemma("Lagrange's reduction of a quadratic form")
def completed_squares(at: Objects) -> str:
    return (
        f"The target is a sum of {counted(at.count, 'term')}: completing squares along the stated "
        "directions uses up its rank, and ball arithmetic proves that no pivot is 0."
    )


@in_full
def completed_squares_in_full(at: Objects, page: Page) -> None:
    _write_sum(at, page)
