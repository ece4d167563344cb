"""What a regularized learner outputs, and how many examples that takes."""

from flint import fmpq

from starke_symbolic.algebra.decimals import in_words
from starke_symbolic.algebra.numbers import ONE, ZERO
from starke_symbolic.learners.loss_families import Loss, SmoothLoss
from starke_symbolic.render.lemmas import Objects, in_full, lemma, statement
from starke_symbolic.render.page import Page, Text

QIAN = "Qian et al., The Teaching Dimension of Regularized Kernel Learners"
LIU = "Liu, Zhu and Ohannessian, The Teaching Dimension of Linear Learners"

statement(
    "optimality",
    "the optimality condition",
    "Let $θ = f + b$, with $b = 0$ unless the bias is free, and let $Ω* = 2Ω′(‖f‖²)$. Then $θ$ "
    "minimizes the objective just when each example has a dual weight $u_i$ at the value "
    "$θ(x_i)$ (@dual_weight), such that $Σ_i u_i k(x_i, ·) = Ω*·f$, and $Σ_i u_i = 0$ if the bias "
    "is free. The same $u_i$ are then dual weights at every other minimizer. If $Ω$ is not $0$, "
    "every minimizer has the same $f$, and $Ω* > 0$ unless $f = 0$.",
    proof="The objective is a sum of finite convex functions, and $f(x) = ⟨f, k(x, ·)⟩$. So its "
    "subgradients are the pairs $(Ω*·f − Σ_i u_i k(x_i, ·), −Σ_i u_i)$, and $θ$ is a minimizer "
    "just when one of them is $0$. At another minimizer, the inequalities that define the $u_i$ "
    "and that of the regularizer sum to an equality, so each is one. A regularizer other than $0$ "
    "is convex and strictly increasing, so $Ω(‖f‖²)$ is strictly convex in $f$.",
    source=f"Rockafellar, Convex Analysis; compare {QIAN}, Lemmas 2 to 4",
)
statement(
    "bias",
    "a unique bias",
    "In @optimality, with a regularizer, a free bias is unique just when some example pins its "
    "value from above, and some example pins it from below.",
    proof="Another minimizer is $θ + t$, with the same dual weights. A pin from above rules out "
    "$t > 0$. If there is none, the $u_i$ stay dual weights for a small $t > 0$, and $θ + t$ is a "
    "minimizer. Likewise for $t < 0$.",
)
statement(
    "independence",
    "radial kernel terms",
    "Under the Gaussian, Laplacian and exponential kernels, terms $k(x, ·)$ at distinct points are "
    "linearly independent, and no sum of them is a constant other than $0$.",
    proof="Each kernel is a function of $x − z$ with a positive Fourier transform, so its Gram "
    "matrices are positive definite. Each term tends to $0$ at infinity.",
    source="Wendland, Scattered Data Approximation",
)


@lemma(f"the optimality condition; {QIAN}, Lemmas 3 and 4, corrected")
def optimality(_: Objects) -> str:
    return (
        "Each example has a dual weight u, a subgradient of its negated loss at θ(x), and the "
        "terms u·k(x, ·) sum to 2Ω′(‖θ‖²)·θ. So θ minimizes the objective, which is strictly "
        "convex."
    )


@in_full
def optimality_in_full(_: Objects, page: Page) -> None:
    learner = page.certificate.learner
    if counts := [
        s.objects["count"] for s in page.findings.upper_steps if "decomposition" in s.objects
    ]:
        page.say(
            "The examples sit at those terms, each scaled to a kernel term as in "
            "@polynomial_space, and their dual weights sum to $Ω*$ times the terms' weights."
        )
        if len(page.findings.examples) > counts[0]:
            page.say("The last is at the origin, where the kernel is $0$, and balances the others.")
    if isinstance(learner.loss, SmoothLoss) and any(
        e.alpha is not None for e in page.findings.examples
    ):
        page.say(
            "Each label stands for an exact solution $y$ of $−∂ℓ(g, y)/∂g = u$, which exists "
            "because the two sides change order across the rounded one."
        )
    page.say(
        "Summing over the examples, with their repeats, $Σ_i u_i k(x_i, ·) = Ω*·f${bias}. By "
        "@optimality, $θ$ is a minimizer, and {only}.",
        bias=Text.of(" and $Σ_i u_i = 0$" * learner.bias),
        only=Text.of("every minimizer has the same $f$" if learner.bias else "the only one"),
    )


@lemma()
def optimal_bias(_: Objects) -> str:
    return (
        "The dual weights sum to 0, so the bias is optimal too, and moving it either way would "
        "change one of them, so no other bias is."
    )


@in_full
def optimal_bias_in_full(_: Objects, page: Page) -> None:
    examples = page.findings.examples
    above, below = (
        next((f"example {i}" for i, e in enumerate(examples, 1) if side in e.pins), "some example")
        for side in (1, -1)
    )
    if above == below:
        page.say("The value of {it} is pinned from both sides (@dual_weight).", it=above)
    else:
        page.say(
            "The value of {a} is pinned from above, and that of {b} from below (@dual_weight).",
            a=above,
            b=below,
        )
    page.say("So the bias is unique too, by @bias.")


@lemma(f"the representer theorem; {QIAN}, Lemma 2")
def representer(_: Objects) -> str:
    return "The learner's output is a sum of kernel terms, one per example."


@in_full
def representer_in_full(_: Objects, page: Page) -> None:
    page.say(
        "By @optimality, a set of $r$ examples that teaches $θ$ makes $f$ a sum of at most $r$ "
        "multiples of kernel terms. So $TD ≥ R(F)$, by @polynomial_space."
    )


statement(
    "capacity",
    "what one example can supply",
    "Call $u·g$ the share of an example with the dual weight $u$ at the value $g$. In a set that "
    "teaches $θ$, the shares sum to $L = Ω*·‖f‖²$. So if no share can exceed $C$, the set has at "
    "least $L/C$ examples.",
    proof="Take the inner product of the condition in @optimality with $f$. That gives "
    "$Σ_i u_i f(x_i) = L$, and $Σ_i u_i b = 0$.",
    source=f"for linear kernels, {LIU}",
)


def state_capacity(page: Page, loss: Loss) -> None:
    page.say(
        "The loss is a function $φ(m)$ of the margin $m = y·g$, so a share is $−m·φ′(m)$, with any "
        "slope between the two at a corner. Its greatest value is $C = {most}${where}.",
        most=loss.capacity(ZERO),
        where=Text.of(", at $m = {m}$", m=loss.peak) if isinstance(loss, SmoothLoss) else "",
    )


def _state_constant(page: Page, bias: fmpq, loss: Loss) -> None:
    ends = [loss.dual_weights(bias, label) for label in (ONE, -ONE)]
    page.say(
        "Every example has the value {b}. There the dual weights of the label $1$ fill the "
        "interval $[{ends[0][0]}, {ends[0][1]}]$, and those of $−1$ fill $[{ends[1][0]}, "
        "{ends[1][1]}]$. By @optimality and @bias, a teaching set's must sum to $0$, with a pin on "
        "each side. That depends only on how the ratio of the two classes' sizes compares with the "
        "ratios of those ends.",
        b=bias,
        ends=ends,
    )


@lemma()
def constant_classes(at: Objects) -> str:
    return (
        "The dual weights of the examples labelled 1 and −1 must cancel and fix the bias, and "
        f"the least counts that do so are {at.sizes[0]} and {at.sizes[1]}."
    )


@in_full
def constant_classes_in_full(at: Objects, page: Page) -> None:
    _state_constant(page, at.bias, page.certificate.learner.loss)
    page.say("The least sizes that do are {sizes[0]} and {sizes[1]}. So $TD ≥ {bound}$.")


@lemma()
def constant_ratio(at: Objects) -> str:
    return (
        f"At {in_words(at.bias)}, no whole numbers of examples labelled 1 and −1 have dual "
        "weights that cancel and fix the bias."
        + " The Hermite–Lindemann theorem shows that."
        * isinstance(at.loss, SmoothLoss)
    )


@in_full
def constant_ratio_in_full(at: Objects, page: Page) -> None:
    _state_constant(page, at.bias, at.loss)
    if isinstance(at.loss, SmoothLoss):
        page.say(
            "Here the ratio must be a positive power of $exp({bias})$, and by the "
            "Hermite–Lindemann theorem that is irrational."
        )
    else:
        page.say("No ratio at one of those, between two of them, or beyond them all will do.")


@lemma()
def no_bias(_: Objects) -> str:
    return "With no example, every bias is as good as any other."


@in_full
def no_bias_in_full(_: Objects, page: Page) -> None:
    page.say("With no example, every bias is as good as any other. So $TD ≥ 1$.")


@lemma()
def no_best_value(_: Objects) -> str:
    return "Under this loss, one example has no single best value."


@in_full
def no_best_value_in_full(_: Objects, page: Page) -> None:
    page.say(
        "With no example, every bias is as good as any other. With one, the best biases are the "
        "values $g$ that minimize $ℓ(g, y)$, and under this loss there is never just one. So "
        "$TD ≥ 2$."
    )


@lemma()
def no_margin(_: Objects) -> str:
    return (
        "No label puts an example on the margin of the constant 0, so hinge loss is linear in the "
        "bias near it, and it is not the only minimizer."
    )


@in_full
def no_margin_in_full(_: Objects, page: Page) -> None:
    page.say(
        "At $θ = 0$ every margin $y·θ(x)$ is $0$, and the loss is linear in the bias until a "
        "margin reaches $1$. So a small bias of one sign or the other does at least as well."
    )


@lemma()
def unbalanced(at: Objects) -> str:
    return (
        "A free bias makes the weights of the learner's output sum to 0. Kernel terms at distinct "
        "points are independent and vanish at infinity, so the target has no other weights than "
        f"its own, and they sum to {at.weight}."
    )


@in_full
def unbalanced_in_full(at: Objects, page: Page) -> None:
    page.say(
        "By @optimality and @independence, the dual weights of a teaching set sum to $Ω*·α_j$ at "
        "each point $c_j$ of the target, and to $0$ at any other. With a free bias they must sum "
        "to $0$ in all. But $Σ_j α_j = {weight}$, and $Ω* > 0$."
    )
