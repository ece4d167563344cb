"""Whether a shortest decomposition is the only one."""

from starke_symbolic.render.lemmas import Objects, in_full, lemma, statement
from starke_symbolic.render.lemmas.decompositions import list_witnesses
from starke_symbolic.render.lemmas.forms import (
    show_rank,
)
from starke_symbolic.render.page import Page

_CRITERIA = (
    "Chiantini, Ottaviani and Vannieuwenhoven, Effective criteria for specific identifiability of "
    "tensors and forms"
)


def _state_decomposition(page: Page, size: int) -> None:
    page.say("The form $F$ has this decomposition, of length {size}.", size=size)
    list_witnesses(page, page.certificate.argument.decomposition)


@lemma(_CRITERIA)
def unique_by_flattening(at: Objects) -> str:
    if at.size <= 1:
        return "The form is its only term." if at.size else "The sum is empty."
    return (
        f"The catalecticant of order {at.order} has rank {at.size}, so the points are independent "
        f"in degree {at.order}, and Kruskal's theorem applies."
    )


@in_full
def unique_by_flattening_in_full(at: Objects, page: Page) -> None:
    _state_decomposition(page, at.size)
    if at.size > 1:
        problem, symbol = page.named[0]
        show_rank(page, symbol, problem.form, at.order, at.size)
        page.say(
            "So by @apolarity its points are independent in degree {order}, and no two are "
            "proportional. Apply @kruskal with $d_1 = d_2 = {order}$, $k_1 = k_2 = {size}$ and "
            "$k_3 = 2$."
        )
    page.say("No other decomposition is as short.")


@lemma(_CRITERIA)
def unique_by_kruskal(at: Objects) -> str:
    return (
        f"In degrees {at.degrees}, any {at.ranks} of the points are independent, which is enough "
        f"for Kruskal's theorem on {at.size} terms."
    )


@in_full
def unique_by_kruskal_in_full(at: Objects, page: Page) -> None:
    _state_decomposition(page, at.size)
    page.say(
        "Its points meet the condition of @kruskal for $d = {degrees}$ and $k = {ranks}$, as the "
        "determinants of their Gram matrices show. So no other decomposition is as short."
    )


statement(
    "equations_of_points",
    "forms that vanish at every short decomposition",
    "Let $F$ have a decomposition of length $r$, and let $J$ be a set of forms of one degree. "
    "Suppose that $J$ is the apolar forms of degree $k$, where $rank C_k(F) = r$. Or take the "
    "linear map that sends $n$ forms $u_a$ to the $z_a u_b − z_b u_a$, modulo the apolar forms; "
    "suppose that it has rank $r(n − 1)$, and that $J$ is those differences on its kernel. If the "
    "points are independent in degree $d − 1$, and the multiples of $J$ have codimension at most "
    "$r$ in degree $d$, then no other decomposition is as short.",
    proof="In the first case @apolarity makes $J$ vanish at the points of every such "
    "decomposition. In the second, each term gives $n − 1$ of the rank, and so sends the kernel to "
    "$0$, which says the same. One more common zero would raise the codimension to $r + 1$.",
    source="Oeding and Ottaviani, Eigenvectors of tensors and algorithms for Waring decomposition",
)


@lemma("Oeding and Ottaviani, Eigenvectors of tensors and algorithms for Waring decomposition")
def unique_zeros(at: Objects) -> str:
    return (
        f"The kernel of a flattening gives forms of degree {at.degree} that vanish at the points "
        f"of any sum of {at.size} terms, and they have just {at.size} zeros."
    )


@in_full
def unique_zeros_in_full(at: Objects, page: Page) -> None:
    _state_decomposition(page, at.size)
    page.say(
        "In the essential variables of $F$, Gaussian elimination confirms the conditions of "
        "@equations_of_points, for a $J$ of degree {degree}. So no other decomposition is as short."
    )


@lemma()
def moved_by_symmetry(_: Objects) -> str:
    return "A continuous group of substitutions keeps the form, and moves the terms."


@lemma()
def spare_unknowns(at: Objects) -> str:
    return (
        f"The terms have {at.unknowns} unknowns and meet only {at.equations} "
        f"{'independent ' * at.real}equations, so they can move."
    )
