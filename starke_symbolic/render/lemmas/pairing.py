"""Lower bounds that pair the optimality condition with a function h."""

from collections.abc import Iterator
from math import inf

from starke_symbolic.algebra.decimals import decimal
from starke_symbolic.algebra.matrices import Vector
from starke_symbolic.algebra.numbers import ONE, ZERO, Number, sign
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.wording import counted, join_terms, vector_text
from starke_symbolic.proof.kernel.reasons import Fewest
from starke_symbolic.proof.kernel.teaching.classes import Classes
from starke_symbolic.proof.kernel.teaching.pairing import Counts
from starke_symbolic.proof.kernel.teaching.parts import ByClass
from starke_symbolic.proof.kernel.teaching.pools import weight_range
from starke_symbolic.render.lemmas import Objects, in_full, lemma, sentences, statement
from starke_symbolic.render.lemmas.forms import show_rank
from starke_symbolic.render.lemmas.learners import LIU, QIAN, state_capacity
from starke_symbolic.render.lemmas.pools import INSTEAD, state_kinds, state_program
from starke_symbolic.render.page import Math, Matrix, Page, Text

_PAIRING = "the optimality condition, paired with a function"
_CLASSES = ("n_+", "n_−")
_INDEPENDENT = "Kernel terms at distinct points are independent, so"

statement(
    "pairing",
    "pairing with a function",
    "Sort the allowed examples into cells, and let $h$ be a function for which $Σ_i u_i h(x_i)$ is "
    "the same number $H$ in every set that teaches $θ$. If $u·h(x) ≤ K_j$ for every example of the "
    "cell $j$, then a teaching set with $n_j$ examples in each cell has $H ≤ Σ_j n_j K_j$. Within "
    "limits on the $n_j$, the least such set meets the lower limits, and then takes the greatest "
    "$K_j$ first.",
    proof="Bound each term of the sum.",
)
statement(
    "classes",
    "the two classes",
    "In @pairing, let $n_+$ count the examples of positive dual weight, and $n_−$ those of "
    "negative; under a classifier's loss, go by the label's sign. For $h = s·θ + t$ we have "
    "$H = s·L + t·U$, with $L$ as in @capacity and $U = Σ_i u_i$. A free bias makes $U = 0$, and "
    "a kernel with a constant $c > 0$ makes $U = Ω*·f(0)/c^p$. Otherwise $t$ must be $0$.",
    proof="For $U$, evaluate the condition of @optimality at $0$.",
)
statement(
    "inertia",
    "the sizes of the two classes",
    "Let $p = 2k$. In @classes, $n_+$ is at least the number of positive eigenvalues of "
    "$C_k(F)$, and $n_−$ at least that of the negative ones.",
    proof="As in @apolarity, $Ω*·C_k(F)$ is a positive semidefinite matrix of rank at most $n_+$, "
    "less one of rank at most $n_−$.",
)
statement(
    "least_share",
    "a steeper function for one class",
    "Where @uneven_squares applies to the class $+$, with $n_+$ as small as it allows, @pairing "
    "still holds if $e·f$ is added to $h$ in $K_+$, and $e·Ω*·Σ λ²$ to $H$, for $e ≥ 0$. The same "
    "holds of the other class.",
    proof="Over that class, $Σ u·f(x) ≥ Ω*·Σ λ²$. Add $e$ times that to the sum.",
)


@lemma()
def balance(at: Objects) -> str:
    if not at.side:
        return "The weights of the output sum to 0, so both signs occur."
    return f"The dual weights sum to {decimal(at.total, 12)}, so one has that sign."


@in_full
def balance_in_full(at: Objects, page: Page) -> None:
    sizes = {1: "$n_+ ≥ 1$", -1: "$n_− ≥ 1$", 0: "$n_+ ≥ 1$ and $n_− ≥ 1$"}
    page.say("In @classes, $U = {total}$, and the dual weights are not all $0$.")
    page.say(f"So {sizes[at.side]}.")


@lemma("Sylvester's law of inertia")
def inertia(at: Objects) -> str:
    plus, minus = at.sizes
    return (
        f"The middle catalecticant has {plus} positive and {minus} negative eigenvalues, and each "
        "takes an example whose dual weight has its sign."
    )


@in_full
def inertia_in_full(at: Objects, page: Page) -> None:
    page.say(
        "The middle catalecticant $M$ of $F$ has {sizes[0]} positive and {sizes[1]} negative "
        "eigenvalues. So $n_+ ≥ {sizes[0]}$ and $n_− ≥ {sizes[1]}$, by @inertia."
    )
    page.show("M", Matrix(at.form.catalecticant(at.form.degree // 2).tolist()))


@lemma("Sylvester's law of inertia")
def semidefinite(at: Objects) -> str:
    terms = counted(at.count, "term")
    return f"The middle catalecticant is semidefinite, which takes {terms} of one sign."


@in_full
def semidefinite_in_full(at: Objects, page: Page) -> None:
    page.say(
        "The form $F$ is a sum of terms of one sign, so its middle catalecticant is semidefinite."
    )
    show_rank(page, Math("F"), at.form, at.form.degree // 2, at.count)
    page.say("By @inertia, ${n} ≥ {count}$.", n=Math(_CLASSES[at.side < 0]))


def _is_capacity(at: Objects) -> bool:
    """Whether it is the plain bound ⌈L/C⌉."""
    learner = at.cells.condition.learner
    is_plain = at.h == (1, 0) and not at.counts and not hasattr(at, "extra") and at.bound < inf
    has_capacity = learner.loss.capacity(ZERO) is not None and not learner.seeks_direction
    return is_plain and has_capacity and not learner.is_limited


def _verdict(bound: float) -> str:
    return "no set can do" if bound == inf else f"{counted(int(bound) - 1, 'example')} cannot do"


def _function(h: Vector) -> str:
    return join_terms((c, name) for c, name in zip(h, ("θ(x)", ""), strict=True) if c)


@lemma(f"{_PAIRING}; for linear kernels, {LIU}")
def class_pairing(at: Objects) -> str:
    needed, gains = decimal(at.paired.needed, 12), at.paired.gains
    summed = f"the products u·h(x) of the examples, for h(x) = {_function(at.h)}, sum to {needed}"
    if _is_capacity(at):
        summed = f"the shares u·θ(x) of the examples sum to 2Ω′(‖θ‖²)·‖θ‖² = {needed}"
    elif not at.h[0] and abs(at.h[1]) == 1:
        summed = f"the dual weights of the examples sum to {needed} in size"
    most = ["∞" if gain is None else decimal(gain, 6) for gain in gains]
    limit = f"none exceeds {most[0]}"
    if most[0] != most[1]:
        limit = f"none exceeds {most[0]} where u > 0, or {most[1]} where u < 0"
    return f"At the minimizer, {summed}, and {limit}, so {_verdict(at.bound)}."


@in_full
def class_pairing_in_full(at: Objects, page: Page) -> None:
    if _is_capacity(at):
        page.say("We bound the shares of @capacity.")
        state_capacity(page, page.certificate.learner.loss)
        page.say("Here $L = Ω*·‖f‖² = {paired.needed}$. By @capacity, $TD ≥ ⌈L/C⌉ = {bound}$.")
        return
    _state_classes(page, at.cells)
    page.say("Then {case}.", case=_class_case(at))
    _conclude(page, at.bound)


def _state_classes(page: Page, cells: Classes) -> None:
    condition, (low, high) = cells.condition, cells.span
    page.say("In @classes, $L = {L}$.", L=condition.share)
    if condition.total_weight is not None:
        page.say("Also $U = {U}$.", U=condition.total_weight)
    page.say(
        "Each $K$ comes from maximizing $u·h(x)$ over the allowed labels and the value $θ(x)$."
    )
    if low is not None and high is not None:
        page.say(
            "By the Cauchy–Schwarz inequality, the radius keeps that from about {low} to {high}.",
            low=_about(low),
            high=_about(high),
        )


def _about(number: Number | None) -> Math:
    return Math("∞" if number is None else decimal(number, 8))


def _class_case(at: Objects) -> Text:
    extra = (
        ", with $e = {at.extra}$ for the two classes (@least_share),"
        if hasattr(at, "extra")
        else ""
    )
    return Text.of(
        "$s = {at.h[0]}$ and $t = {at.h[1]}$" + extra + " give $H$ about {H}, and $K_+$ and $K_−$ "
        "about {K}",
        at=at,
        H=_about(at.paired.needed),
        K=tuple(map(_about, at.paired.gains)),
    )


def _conclude(page: Page, bound: float) -> None:
    page.say("So no set teaches $θ$." if bound == inf else "So $TD ≥ {bound}$.", bound=bound)


@lemma()
def pinned_bias(at: Objects) -> str:
    return (
        "The dual weights sum to 0, and cannot all be at the ends of their ranges, or the bias "
        f"would not be unique. So {_verdict(at.bound)}."
    )


@in_full
def pinned_bias_in_full(at: Objects, page: Page) -> None:
    page.say("Here {case}.", case=_pinned_case(at))
    _conclude(page, at.bound)


def _pinned_case(at: Objects) -> Text:
    return Text.of(
        "every value lies {where} {at.leaf.value}, so for $h = {at.leaf.side}$ we may take $K_+$ "
        "and "
        "$K_−$ to be {K}, and by @bias some example gives less, so that $0 < n_+ K_+ + n_− K_−$",
        at=at,
        where="above" if at.leaf.side > 0 else "below",
        K=tuple(at.gains),
    )


@lemma(f"{_PAIRING}; duality in linear programming")
def pool_pairing(at: Objects) -> str:
    if at.outside:
        return (
            "The learner's output is a sum of kernel terms at the examples, with weights that sum "
            "to 0 if the bias is free. The target is no such sum over the pool: the stated "
            f"function h vanishes at every row, and ⟨θ, h⟩ is not 0. {INSTEAD}"
        )
    return (
        f"For the certificate's function h, the products α·h(x) of the examples must sum to "
        f"{decimal(at.needed, 6)}, where α is an example's weight in the output. Each row of the "
        f"pool limits that weight, so {_verdict(at.bound)}.{_instead(at.bound)}"
    )


def _instead(bound: float) -> str:
    return f" {INSTEAD}" if bound == inf else ""


@in_full
def pool_pairing_in_full(at: Objects, page: Page) -> None:
    if at.outside:
        state_program(page)
        page.say(
            "The vector $h = {h}$ has $⟨h, Φ(x)⟩ = 0$ at every row, and $⟨h, w⟩ ≠ 0$. So no set "
            "meets that equation."
        )
        return
    _state_pool(page)
    page.say("Take $h = {h}$, so that $H = {needed}$.")
    _conclude(page, at.bound)


def _state_pool(page: Page) -> None:
    state_kinds(page, state_program(page))
    page.say("For a vector $h$, an example adds $α·⟨h, Φ(x)⟩$ to $H = ⟨h, w⟩$.")


def _leaf_steps(at: Objects) -> dict[str, Objects]:
    return {step.lemma: Objects(**step.objects) for _, case in at.cases for step in case.steps}


@lemma(_PAIRING)
def branches(at: Objects) -> str:
    is_pool = "pool_pairing" in _leaf_steps(at)
    counts = "at some rows" if is_pool else "of positive and of negative dual weight"
    return (
        f"The sets fall into {len(at.cases)} cases by their numbers of examples {counts}. In each, "
        "the dual weights that the allowed labels and points give fall short of what the target "
        f"needs, so {_verdict(at.bound)}.{_instead(at.bound) if is_pool else ''}"
    )


@in_full
def branches_in_full(at: Objects, page: Page) -> None:
    kinds = _leaf_steps(at)
    is_by_class = isinstance(page.certificate.argument.cells, ByClass)
    if "class_pairing" in kinds:
        _state_classes(page, kinds["class_pairing"].cells)
    elif "pool_pairing" in kinds:
        _state_pool(page)
    page.say("Every set is in one of these cases, and @pairing bounds its size.")
    page.enumerate((_case(*case, is_by_class=is_by_class) for case in at.cases), "argument")
    _conclude(page, at.bound)


def _case(counts: Counts, case: Fewest, *, is_by_class: bool) -> Text:
    limits = []
    for cell, (least, most) in sorted(counts.items()):
        name = _CLASSES[cell] if is_by_class else f"n_({cell + 1})"
        limits.append(f"{least} ≤ {name}" if most == inf else f"{least} ≤ {name} ≤ {most}")
    why = Text.of("the least counts add up")
    for step in case.steps:
        at = Objects(**step.objects)
        if step.lemma == "class_pairing":
            why = _class_case(at)
        elif step.lemma == "pinned_bias":
            why = _pinned_case(at)
        elif step.lemma == "pool_pairing":
            why = Text.of("take $h = {at.h}$", at=at)
        else:
            why = Text.of("{why}", why=sentences([step]))
    return Text.of(
        "If ${limits}$, then {why}. That leaves {sets}",
        limits=Math(", ".join(limits)),
        why=why,
        sets="no set" if case.value == inf else f"only sets of {case.value} or more",
    )


@lemma(f"the representer theorem; {QIAN}, Theorems 1 and 2")
def each_point(at: Objects) -> str:
    if at.bound == inf:
        term = at.terms[at.counts.index(inf)]
        return (
            f"{_INDEPENDENT} the examples at {vector_text(term.x)} must have dual weights that sum "
            f"to {decimal(term.alpha * at.unit, 8)}. The target's value there is "
            f"{decimal(term.value, 8)}, at which no allowed labels give that sum."
        )
    text = (
        f"{_INDEPENDENT} the target is a sum of them in one way only, and the set needs an example "
        f"at each of its {counted(len(at.counts), 'point')}."
    )
    if at.bound > len(at.counts):
        text += (
            " The examples at a term α·k(x, ·) must supply the dual weight 2Ω′(‖θ‖²)·α, and the "
            f"allowed labels limit what each gives, so they number at least {at.bound} in all."
        )
    return text


def state_own_points(page: Page) -> None:
    if page.certificate.learner.family == "radial":
        page.say(
            "By @optimality and @independence, the dual weights of the examples at a point $c_j$ "
            "of the target must sum to $Ω*·α_j$, once equal points are merged."
        )
    else:
        state_program(page)
        page.say(
            "The $Φ(x)$ of the rows are independent. So each row has just one possible weight $α$, "
            "and the dual weights of its examples must sum to $Ω*·α$."
        )


@in_full
def each_point_in_full(at: Objects, page: Page) -> None:
    state_own_points(page)
    if at.bound == len(at.counts):
        page.say("So each of {points} needs an example.", points=counted(at.bound, "point"))
    else:
        page.say("At each point, $K$ is the greatest dual weight of that sign that is allowed.")
        page.enumerate(_points(page.certificate.learner, at))
    _conclude(page, at.bound)


def _points(learner: Learner, at: Objects) -> Iterator[Text]:
    for term, count in zip(at.terms, at.counts, strict=True):
        side = sign(term.alpha)
        yield Text.of(
            "at {x}, the sum is {u}, the value is {g} and $K = {K}$, so {verdict}",
            x=tuple(term.x),
            u=term.alpha * at.unit,
            g=term.value,
            K=_end(weight_range(learner, term.value, None)[side > 0]),
            verdict=_takes(count),
        )


def _end(weight: Number | None) -> Number | Math:
    return Math("∞") if weight is None else weight


def _takes(count: float) -> str:
    return "no number of examples will do" if count == inf else f"it takes {count}"


@lemma("the representer theorem, and the Lindemann–Weierstrass theorem")
def label_counts(at: Objects) -> str:
    return each_point(at)


@in_full
def label_counts_in_full(at: Objects, page: Page) -> None:
    state_own_points(page)
    page.say(
        "That takes whole numbers of each label. Where the sum is rational, an irrational dual "
        "weight is of no use, since by the Lindemann–Weierstrass theorem it is transcendental."
    )
    loss = page.certificate.learner.loss
    page.enumerate(
        Text.of(
            "at {x}, the sum is {u} and the value is {g}, where the dual weights of $1$ have the "
            "ends {ends[0]}, and those of $−1$ {ends[1]}, so {verdict}",
            x=tuple(term.x),
            u=term.alpha * at.unit,
            g=term.value,
            ends=[loss.dual_weights(term.value, label) for label in (ONE, -ONE)],
            verdict=_takes(count),
        )
        for term, count in zip(at.terms, at.counts, strict=True)
    )
    _conclude(page, at.bound)


@lemma("the representer theorem")
def outside_radius(at: Objects) -> str:
    return (
        f"{_INDEPENDENT} a set needs an example at each point of the target, and point "
        f"{at.number} lies outside the radius."
    )


@in_full
def outside_radius_in_full(_: Objects, page: Page) -> None:
    state_own_points(page)
    radius = page.certificate.learner.radius
    page.say("So a set needs an example at {point}, whose norm exceeds {radius}.", radius=radius)


@lemma("the representer theorem")
def missing_point(at: Objects) -> str:
    return (
        f"{_INDEPENDENT} the set needs an example at each point of the target, and the pool has "
        f"no usable row at {vector_text(at.point)}. {INSTEAD}"
    )


@in_full
def missing_point_in_full(_: Objects, page: Page) -> None:
    state_own_points(page)
    page.say("So a set needs an example at {point}, which is no row of $P$.")
