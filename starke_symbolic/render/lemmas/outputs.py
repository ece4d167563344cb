"""Several outputs on shared points."""

from starke_symbolic.learners.outputs import Outputs
from starke_symbolic.learners.wording import counted
from starke_symbolic.render.lemmas import Objects, in_full, lemma
from starke_symbolic.render.lemmas.approximate import gap_formula
from starke_symbolic.render.lemmas.common_claims import bounds_text
from starke_symbolic.render.lemmas.forms import IARROBINO_KANEV
from starke_symbolic.render.lemmas.setting import state_setting
from starke_symbolic.render.page import Math, Page, Text

_SHARED = (
    "By @optimality, a set of $r$ examples that teaches $θ$ makes each output, less its bias, a "
    "sum of kernel terms at the same $r$ points. "
)
_EMPTY_SET = "With no example, no bias is better than another, so the set is not empty."


def _state(at: Objects, page: Page, target: str, taught: str) -> None:
    state_setting(page)
    page.say(
        "There are {count}. An example has a label for each, and the learner solves that problem "
        "for each output by itself. A function is given by points $c_i$, each with a weight $α_i$ "
        "in each output, as $b + Σ_i α_i k(c_i, ·)$.",
        count=counted(len(at.certificate.target.biases), "output"),
    )
    for symbol, key in ((target, "target"), (taught, "taught")):
        function: Outputs = getattr(at.certificate, key)
        page.say("For ${θ}$, the biases are $b = {b}$.", θ=Math(symbol), b=function.biases)
        terms = zip(function.points, zip(*function.weights, strict=True), strict=True)
        page.enumerate((Text.of("point {x}, weights {a}", x=x, a=a) for x, a in terms), key)


@lemma()
def teach_outputs_claim(at: Objects) -> str:
    return (
        f"For the learner with {at.certificate.learner} in each output, the teaching dimension of "
        f"the stated target, {at.certificate.target.brief()}, is {bounds_text(at)}."
    )


@in_full
def teach_outputs_claim_in_full(at: Objects, page: Page) -> None:
    _state(at, page, "θ", "θ̂")
    page.say(
        "Collecting terms, or expanding them under a polynomial kernel, shows that $θ̂ = θ$. The "
        "teaching dimension $TD$ is the least size of a set that teaches every output."
    )
    page.quantity = Math("TD")
    page.claim("The teaching dimension of $θ$ is {bounds}.", bounds=bounds_text(at))


@lemma()
def approximate_outputs_claim(at: Objects) -> str:
    claim = at.certificate
    return (
        f"For the learner with {claim.learner} in each output, a set of "
        f"{counted(claim.size, 'example')} teaches θ̂, and {at.least} ≤ ‖θ̂ − θ*‖ ≤ {at.most}, where "
        f"the outputs' squared norms add up. So in each output |θ̂(x) − θ*(x)| ≤ {at.most}"
        f"{'·√k(x,x)' * at.is_polynomial} at every x. Here θ* is the stated target, "
        f"{claim.target.brief()}."
    )


@in_full
def approximate_outputs_claim_in_full(at: Objects, page: Page) -> None:
    _state(at, page, "θ*", "θ̂")
    page.claim(
        "A set of {size} teaches $θ̂$, and in each output {gap} at every $x$.",
        size=counted(at.certificate.size, "example"),
        gap=gap_formula(at),
    )


@lemma("the optimality condition")
def separate_outputs(_: Objects) -> str:
    return "In each output, the labels make the taught function the only minimizer."


@in_full
def separate_outputs_in_full(at: Objects, page: Page) -> None:
    page.say(
        "Here $Ω* = 2Ω′$ is a constant. In each output, the label at the point $c_i$ of $θ̂$ is "
        "$θ̂(c_i) + Ω*·α_i/2$, so its dual weight (@dual_weight) is $Ω*·α_i$. By @optimality, that "
        "output of $θ̂$ is {only}.",
        only=Text.of(
            "a minimizer, since its weights sum to $0$; and by @bias it is the only one, since "
            "under square loss every example pins its value from both sides"
            if at.bias
            else "the only minimizer"
        ),
    )


@lemma()
def summed_distance(at: Objects) -> str:
    return (
        "The two functions have the same biases. Summing the squared norm of their difference over "
        f"the outputs, {'exactly' if at.is_polynomial else 'in ball arithmetic'}, gives a number "
        f"whose root is from {at.least} to {at.most}. No one output is farther than that."
    )


@in_full
def summed_distance_in_full(at: Objects, page: Page) -> None:
    page.say(
        "The two functions have the same biases. So in each output, $θ̂ − θ*$ is one sum "
        "$h = Σ_j β_j k(c_j, ·)$ over the points of both, and $‖h‖² = Σ_i Σ_j β_i β_j k(c_i, c_j)$"
        ". Adding those over the outputs, {how}, gives $D²$ with ${low} ≤ D ≤ {high}$. No summand "
        "is negative, so $‖h‖ ≤ {high}$ in each output.",
        how="exactly" if at.is_polynomial else "in ball arithmetic",
        low=Math(at.least),
        high=Math(at.most),
    )


@lemma("the representer theorem")
def shared_radial_points(at: Objects) -> str:
    if not at.count:
        return (
            "With no example, no bias is better than another." if at.bound else "No set is smaller."
        )
    return (
        "Kernel terms at distinct points are independent, so the set needs an example at each of "
        f"the {counted(at.count, 'point')} that some output uses."
    )


@in_full
def shared_radial_points_in_full(at: Objects, page: Page) -> None:
    if not at.count:
        page.say(_EMPTY_SET if at.bound else "No set has fewer than $0$ examples.")
        return
    page.say(
        _SHARED + "By @independence, a function is such a sum in only one way. So the set has an "
        "example at each point whose weight is not $0$ in some output of $θ$. There are {count} "
        "such points, so $r ≥ {count}$."
    )


@lemma("the representer theorem")
def independent_outputs(at: Objects) -> str:
    text = (
        f"The outputs{', less their biases,' * at.bias} span {counted(at.rank, 'dimension')}, and "
        "each is a sum of kernel terms, one per example."
    )
    return text + " The weights sum to 0, which takes one more example." * bool(at.bias)


@in_full
def independent_outputs_in_full(at: Objects, page: Page) -> None:
    page.say(
        _SHARED + "So those functions span at most $r$ dimensions. The matrix that has each one's "
        "moments as a row (@polynomial_space) has rank at least {rank}."
    )
    if at.bias:
        page.say(_EMPTY_SET)
        page.say(
            "And each output's weights sum to $0$, so the functions lie in the span of the $r − 1$ "
            "differences $k(x_i, ·) − k(x_1, ·)$."
        )
    page.say("So $r ≥ {bound}$.")


@lemma(IARROBINO_KANEV)
def joint_flattening(at: Objects) -> str:
    return (
        f"Side by side, the outputs' catalecticant matrices of order {at.order} have rank at least "
        f"{at.bound}, and an example adds at most 1 to that rank."
    )


@in_full
def joint_flattening_in_full(at: Objects, page: Page) -> None:
    page.say(
        _SHARED + "So by @polynomial_space their forms have "
        "decompositions with the same points, each of which adds multiples of one vector to their "
        "catalecticants of order {order} (@catalecticant). Those matrices, side by side, have rank "
        "at least {bound}, so $r ≥ {bound}$."
    )
