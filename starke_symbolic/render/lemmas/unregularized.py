"""What a learner with no regularizer outputs, and how many examples that takes."""

from collections.abc import Sequence
from typing import Any

from flint import fmpq

from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.numbers import ONE
from starke_symbolic.learners.wording import counted
from starke_symbolic.proof.extensions.teaching.one_sign import factors, one_signed_degree
from starke_symbolic.proof.kernel.teaching.space import Space
from starke_symbolic.render.lemmas import Objects, in_full, lemma, statement
from starke_symbolic.render.lemmas.forms import (
    polynomial,
    show_minor,
)
from starke_symbolic.render.lemmas.learners import QIAN
from starke_symbolic.render.page import Math, Page, Text

_KUMAR = (
    "Kumar et al., The Teaching Dimension of Kernel Perceptron, Assumption 3.2.1, which is "
    f"Assumption 6 in {QIAN}"
)
_MOST_SOLVED = 12

statement(
    "pinned",
    "examples that pin every direction",
    "With no regularizer, let $Φ(x)$ list a basis of the learner's functions at $x$. Suppose that "
    "the examples have dual weights at $θ$ with $Σ_i u_i Φ(x_i) = 0$. Suppose too that "
    "$Σ_i m_i Φ(x_i) = 0$, where $m_i > 0$ if the example pins its value from above only, "
    "$m_i < 0$ if from below only, and $m_i = 0$ if it does not pin it. Then $θ$ is a minimizer, "
    "and every other agrees with it at the examples that pin. If their $Φ(x_i)$ span the space, "
    "there is no other.",
    proof="By @optimality, $θ$ is a minimizer, and any other $θ + h$ has the same dual weights. So "
    "$h(x_i) = 0$ where an example pins both ways, and each $m_i h(x_i) ≤ 0$. These sum to $0$, so "
    "each is $0$.",
)


def _space(page: Page) -> Space:
    return Space.of(page.certificate.target, page.certificate.learner)


def _show_features(page: Page, used: Sequence[int]) -> None:
    points: Any = [page.findings.examples[i].x for i in used]
    is_rational = all(isinstance(x, fmpq) for point in points for x in point)
    if len(used) > _MOST_SOLVED or not is_rational or not hasattr(page.certificate, "lower"):
        page.say("Gaussian elimination shows that their $Φ(x_i)$ span the space.")
        return
    space = _space(page)
    basis = tuple(polynomial(Form.from_terms(len(e), sum(e), [(e, ONE)])) for e in space.exponents)
    page.say("The columns of $M$ are their $Φ(x_i)$, for the monomials {basis}.", basis=basis)
    show_minor(page, Math("M"), space.feature_matrix(points), space.dimension)


@in_full
def pinned_in_full(at: Objects, page: Page) -> None:
    examples, those = page.findings.examples, ", ".join(str(i + 1) for i in at.used)
    page.say("With repeats counted, the dual weights give $Σ_i u_i Φ(x_i) = 0$, as @pinned asks.")
    if all(len(examples[i].pins) == 2 for i in at.used) and at.used:
        page.say(
            "The examples {those} pin their values both ways, so take every $m_i = 0$.", those=those
        )
    elif at.used:
        page.say(
            "The examples {those} pin their values. Project the vector $a$ orthogonally onto the "
            "relations among their $Φ(x_i)$. The result $m$ has the signs that are asked.",
            those=those,
        )
        page.show("a", tuple(at.multipliers[i] for i in at.used), "examples")
    if page.certificate.learner.loss.learns_direction:
        page.say(
            "Those that pin are zeros of $θ$, and their $Φ(x_i)$ span all dimensions but one. So "
            "every minimizer is a multiple of $θ$. The multiples by $t ≥ 0$ have no loss, and an "
            "example that does not pin gives the others some."
        )
    else:
        _show_features(page, at.used)
        page.say("So $θ$ is the only minimizer.")


@lemma(f"for square loss, {QIAN}, Proposition 2; for perceptron loss, {_KUMAR}")
def pinned(_: Objects) -> str:
    return (
        "The dual weights of the examples make their features cancel, so the target is a "
        "minimizer. In every other direction from it some example's dual weight would change, so "
        "the loss rises."
    )


@lemma()
def dimension(at: Objects) -> str:
    return (
        f"The space has dimension {at.size}, so some hypothesis other than 0 vanishes at any "
        f"{counted(at.size - 1, 'point')}, and adding it changes no loss."
    )


@in_full
def dimension_in_full(_: Objects, page: Page) -> None:
    page.say(
        "Some function other than $0$ vanishes at any $N − 1$ points, and adding it to a minimizer "
        "gives another. So $TD ≥ N = {size}$."
    )


@lemma()
def dimension_and_one(at: Objects) -> str:
    return (
        f"The examples' features must span the space, of dimension {at.size}, for the minimizer to "
        "be unique. If they are independent too, each value is best on its own, and under this "
        "loss no example has a single best value."
    )


@in_full
def dimension_and_one_in_full(_: Objects, page: Page) -> None:
    page.say(
        "The $Φ(x_i)$ of a teaching set span the space, or adding a function that vanishes at all "
        "the points would give another minimizer. If there are only $N$, the values at the points "
        "can be chosen freely, so each must be the only $g$ that minimizes $ℓ(g, y_i)$. Under this "
        "loss there is never just one such $g$. So $TD ≥ N + 1 = {bound}$."
    )


@lemma(f"{QIAN}, Table 1")
def infinite_space(_: Objects) -> str:
    return (
        "The kernel's space has infinite dimension, so infinitely many independent hypotheses "
        "vanish on any finite set. With no regularizer, adding one to the target changes nothing "
        "in the objective."
    )


@in_full
def infinite_space_in_full(_: Objects, page: Page) -> None:
    page.say(
        "By @independence, the kernel's space has infinite dimension. So some function other than "
        "$0$ in it vanishes at all the points of any set. Adding it to a minimizer gives another, "
        "which is not always a multiple of $θ$, since there are two independent such functions."
    )


@lemma()
def hinge_at_zero(_: Objects) -> str:
    return (
        "At the hypothesis 0 every margin is 0, so hinge loss is linear near it, and with no "
        "regularizer it is never the only minimizer."
    )


@in_full
def hinge_at_zero_in_full(_: Objects, page: Page) -> None:
    page.say(
        "At $θ = 0$ every margin $y·θ(x)$ is $0$, so near it the objective is linear. A linear "
        "function has no strict minimum."
    )


statement(
    "one_sign",
    "factors of one sign",
    "A real form never changes sign if it is a square; or has two variables and no real root; or "
    "has only even powers, with coefficients of one sign; or has degree $2k$ and a semidefinite "
    "$C_k$ (@catalecticant); or has one sign at a sample point in each connected part of the set "
    "where it is not $0$.",
    proof="Only the fourth case needs a word. The form's value at $z$ is $vᵀ C_k v$, where $v$ "
    "lists the terms of $(z_1 + … + z_n)^k$.",
)


def _show_one_sign(page: Page, degree: int, cell_degree: int) -> None:
    space = _space(page)
    page.say(
        "Let $G$ be the target{how}. Up to a constant, its factors are these.",
        how=", made homogeneous by one more variable" * space.is_affine,
    )
    page.enumerate(
        Text.of(
            "{g}"
            + ", {n} times" * (count > 1)
            + ", with a real factor of degree {d} and of one sign"
            * bool(part := one_signed_degree(factor, cell_degree)),
            g=polynomial(factor),
            n=count,
            d=part,
        )
        for factor, count in factors(space.form)
    )
    page.say("So by @one_sign, $G = s·r$ for a real form $r ≥ 0$ of degree {d}.", d=degree)


@lemma()
def margin_and_misclassified(at: Objects) -> str:
    text = (
        f"The space has dimension {at.dimension}, so a unique minimizer needs "
        f"{counted(at.dimension, 'example')} on the margin. "
    )
    if at.count == 1:
        return (
            text
            + "One more must be misclassified, or a larger multiple of the target does as well."
        )
    return text + (
        f"The target{', homogenized,' * at.is_affine} is s·r, for a real factor r of degree "
        f"{2 * at.half} that never changes sign. Unless {at.count} more examples have margins of "
        f"at most 0, some q of degree {at.half} vanishes at all of those, and adding ±s·q² to the "
        "target raises no loss."
    )


@in_full
def margin_and_misclassified_in_full(at: Objects, page: Page) -> None:
    page.say(
        "A teaching set has $N$ or more examples with the margin $y·θ(x) = 1$. Otherwise some "
        "$h ≠ 0$ vanishes at all of those, and the objective is linear along $θ + t h$ for small "
        "$t$."
    )
    if at.half:
        _show_one_sign(page, 2 * at.half, at.cell_degree)
        page.say(
            "The forms $q$ of degree {half} have dimension {count}. If fewer examples have a "
            "margin of at most $0$, some $q ≠ 0$ vanishes at all of those. At the others $y·s > "
            "0$, so adding $s·q²$ to $θ$ lowers no margin, and gives another minimizer."
        )
    else:
        page.say("It also has one with a margin below $0$, or $2θ$ would do as well.")
    page.say("So $TD ≥ {dimension} + {count} = {bound}$.")


statement(
    "ray",
    "sets that teach a direction",
    "Under perceptron loss, the minimizers are the $h$ with every $y_i h(x_i) ≥ 0$. If they are "
    "the multiples of $θ$ by $t ≥ 0$, then some example has $y·θ(x) > 0$, and no $h$ but a "
    "multiple of $θ$ has $y_i h(x_i) ≥ 0$ at all the examples that are zeros of $θ$.",
    proof="The function $0$ has no loss, which gives the first part. With no such example, $−θ$ "
    "would be a minimizer. With such an $h$, so would $θ + t h$ be, for a small $t > 0$.",
)


@lemma()
def no_example(_: Objects) -> str:
    return "With no example, every hypothesis is a minimizer."


@in_full
def no_example_in_full(_: Objects, page: Page) -> None:
    page.say("With no example, $−θ$ is a minimizer too. So $TD ≥ 1$.")


@lemma()
def inequalities(at: Objects) -> str:
    return (
        f"The space has dimension {at.size}. It takes {at.size} inequalities to confine a "
        "hypothesis to a line, and one more to tell the target from its negative."
    )


@in_full
def inequalities_in_full(_: Objects, page: Page) -> None:
    page.say(
        "Up to multiples of $θ$, the functions have dimension $N − 1$. Any $N − 1$ homogeneous "
        "linear inequalities there have a solution other than $0$. So by @ray, a teaching set has "
        "$N$ zeros of $θ$ and one more example, and $TD ≥ N + 1 = {bound}$."
    )


@lemma()
def binary_zeros(at: Objects) -> str:
    return (
        f"The target's zeros must pin down {at.size - 1} dimensions, and they give at most "
        f"{at.size - 1} features, which are independent. So each is needed with both signs, and "
        "one more example must tell the target from its negative."
    )


@in_full
def binary_zeros_in_full(_: Objects, page: Page) -> None:
    page.say(
        "The functions are forms of degree $N − 1$ in two variables, once homogeneous. So $θ$ has "
        "at most $N − 1$ roots up to scale, and their $Φ(x)$ are independent. By @ray, a teaching "
        "set bounds $h$ at $N − 1$ roots, from both sides, and has one more example. So "
        "$TD ≥ 2N − 1 = {bound}$."
    )


@lemma(_KUMAR)
def too_few_zeros(at: Objects) -> str:
    witness = "The target's degree is below the kernel's, so its product g with a variable"
    if at.degree:
        witness = (
            f"The target{', homogenized,' * at.is_affine} is s·r, for a real factor r of degree "
            f"{at.degree} that never changes sign, and so has no slope where it is 0. Some product "
            "g of s, a derivative of r and a variable"
        )
    return (
        f"Assumption 6 fails, and no set can do without it. {witness} vanishes at every real zero "
        "of the target, and is no multiple of it. If the target has no loss on a set, neither has "
        "its sum with a small multiple of g."
    )


@in_full
def too_few_zeros_in_full(at: Objects, page: Page) -> None:
    if at.degree:
        _show_one_sign(page, at.degree, at.cell_degree)
        page.say(
            "Some derivative $r′$ of $r$ is not $0$, and $r′$ vanishes wherever $r$ does, as $r$ "
            "is least there. Of $s·r′·z_1$ and $s·r′·z_2$, one is no multiple of $G$. Call it $h$."
        )
    else:
        page.say(
            "The target's degree is below the kernel's, so $h = z_1·θ$ is one of the learner's "
            "functions."
        )
    page.say(
        "Then $h$ vanishes at every real zero of $θ$, and is no multiple of $θ$. By @ray, no set "
        "teaches the direction of $θ$. The target fails a known assumption. [{source}]",
        source=_KUMAR,
    )
