"""What a written proof says before its claim, and how it lists a set."""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import UNSET

from starke_symbolic.algebra.numbers import Number
from starke_symbolic.learners.kernels import PolynomialKernel
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.targets import Expansion, Polynomial
from starke_symbolic.learners.wording import counted
from starke_symbolic.proof.kernel.findings import LabelledPoint
from starke_symbolic.proof.kernel.teaching.condition import Condition
from starke_symbolic.proof.kernel.teaching.space import Space
from starke_symbolic.render.lemmas import definition, statement
from starke_symbolic.render.lemmas.forms import introduce
from starke_symbolic.render.page import Math, Name, Page, Text

definition(
    "dual_weight",
    "dual weights",
    "A number $u$ is a dual weight of the label $y$ at the value $g$ if "
    "$ℓ(g′, y) ≥ ℓ(g, y) − u·(g′ − g)$ for every $g′$. Where the loss is differentiable in $g$, "
    "that is minus its derivative. The example pins its value from above if $u$ is a dual weight "
    "at no larger value, and from below if at no smaller one.",
)
statement(
    "polynomial_space",
    "the space of a polynomial kernel",
    "Let $k(x, z) = (γ⟨x, z⟩ + c)^p$. If $c = 0$, its space is the forms of degree $p$, and we put "
    "$F = f$. If $c > 0$, it is the polynomials $f$ of degree at most $p$, and $F$ is $f$ made "
    "homogeneous of degree $p$ by one more variable, the last. The form of $k(x, ·)$ is "
    "$⟨a, z⟩^p$, for $a = γx$ or $a = (γx, c)$. So $f$ is a sum of $r$ multiples of kernel terms "
    "just when $F$ has a real decomposition of length $r$ (@decomposition), in which no point ends "
    "in $0$ if $c > 0$. And $‖f‖²$ is the sum over the monomials of $F$ of the coefficient times "
    "the moment, divided by $γ^(p−j) c^j$, where $j$ is the power of the added variable.",
    proof="The moments of $⟨a, z⟩^p$ are the $a^β$. So the inner product that has this norm gives "
    "$⟨f, k(x, ·)⟩ = f(x)$, which defines the kernel's space. Scaling a point only changes the "
    "weight of its term.",
)


def state_setting(page: Page, symbol: str = "θ") -> None:
    """The certificate's target and learner, if it has them."""
    target, learner = (getattr(page.certificate, name, None) for name in ("target", "learner"))
    if hasattr(target, "variables"):
        state_coordinates(page, target.variables)  # type: ignore[union-attr]
    if isinstance(target, Polynomial):
        if len(target.terms) <= 12:
            page.say("Let ${θ} = {target}$.", θ=Math(symbol), target=target)
        else:
            page.say("The target is {θ}.", θ=Math(symbol))
            page.show(symbol, target, "target")
    elif isinstance(target, Expansion):
        state_expansion(page, symbol, target.terms, target.bias, "target")
    if isinstance(learner, Learner):
        state_learner(page, learner)


def state_coordinates(page: Page, variables: Sequence[str]) -> None:
    if len(variables) > 12:
        page.say("A point $z$ has {n} coordinates.", n=len(variables))
        page.show("z", tuple(map(Name, variables)), "variables")
    elif variables:
        page.say(
            "The target's variables are {names}. After its formula we call them {z}, and letters "
            "have only the meanings that the proof gives them.",
            names=tuple(map(Name, variables)),
            z=tuple(Math(f"z_{i + 1}") for i in range(len(variables))),
        )


def state_expansion(
    page: Page,
    symbol: str,
    terms: Iterable[tuple[Number, Sequence[Number]]],
    bias: Number,
    place: str,
) -> None:
    lines = [Text.of("point {x}, weight {alpha}", x=tuple(x), alpha=alpha) for alpha, x in terms]
    if not lines:
        page.say("Let ${θ} = {b}$.", θ=Math(symbol), b=bias)
        return
    page.say(
        "Let ${θ} = "
        + "{b} + " * (bias != 0)
        + "Σ_j α_j k(c_j, ·)$, over these points $c_j$ and weights $α_j$.",
        θ=Math(symbol),
        b=bias,
    )
    page.enumerate(lines, place)


def state_learner(page: Page, learner: Learner) -> None:
    value, rest = ("f(x_i) + b", " and every constant $b$") if learner.bias else ("f(x_i)", "")
    page.say(
        "A set is a finite list of examples $(x_i, y_i)$, of real points and labels, which may "
        f"repeat. Given one, the learner minimizes $Σ_i ℓ({value}, y_i) + Ω(‖f‖²)$ over every $f$ "
        f"in the space of its kernel $k${rest}. Here $ℓ(g, y) = {{loss}}$, $Ω(t) = {{omega}}$ and "
        "$k(x, z) = {kernel}$.",
        loss=Math(learner.loss.formula.format(f="g", y="y", w=learner.loss.width)),
        omega=Math(learner.regularizer),
        kernel=Math(learner.kernel),
    )
    if learner.labels == "sign":
        page.say("Each label must be $±1$.")
    if learner.max_label is not UNSET:
        page.say("Each label must have $|y| ≤ {most}$.", most=learner.max_label)
    if learner.radius is not UNSET:
        page.say("Each point must have $‖x‖ ≤ {most}$.", most=learner.radius)
    if learner.loss.learns_direction:
        page.say(
            "A set teaches a function's direction if the minimizers are its multiples by $t ≥ 0$."
        )
    else:
        page.say("A set teaches a function if that is the only minimizer.")
    if learner.goal is not UNSET:
        page.say("It teaches a function's direction if it teaches a positive multiple of it.")


def state_norm(page: Page, learner: Learner, squared_norm: Number, symbol: str = "θ") -> None:
    """Define f and Ω* for the function that is taught."""
    page.say(
        (
            "Write ${θ} = f + b$, with $f$ in the kernel's space."
            if learner.bias
            else "Write $f = {θ}$."
        )
        + " Then $‖f‖² = {norm}$, and we put $Ω* = 2Ω′(‖f‖²) = {slope}$.",
        θ=Math(symbol),
        norm=squared_norm,
        slope=learner.regularizer.omega_star(squared_norm),
    )


def state_form(page: Page, target: Polynomial, learner: Learner) -> None:
    """For a regularized learner with a polynomial kernel: f, its form and its norm."""
    assert isinstance(learner.kernel, PolynomialKernel)
    condition = Condition(target, learner)
    state_norm(page, learner, condition.squared_norm)
    if learner.bias:
        page.say("We take $b = θ(0) = {b}$.", b=condition.bias)
    introduce(
        page,
        condition.problem,
        "That norm is worked out by @polynomial_space, from the form {F} of $f$.",
    )


def state_symbols(page: Page, target: Any, learner: Learner) -> None:
    """Define TD, and what the steps about it use: f, Ω* and F, or else N and Φ."""
    page.quantity = Math("TD")
    if learner.goal is not UNSET:
        if (scale := getattr(page.certificate, "scale", 1)) != 1:
            page.say("So we may multiply $θ$ by {scale}, and do so from here on.", scale=scale)
            target = target.scaled(scale)
        page.say("The lower bound's steps hold alike for every positive multiple of $θ$.")
    page.say("The teaching dimension $TD$ is the least size of such a set, with repeats counted.")
    if learner.family == "polynomial":
        state_form(page, target, learner)
    elif learner.family == "radial":
        page.say("A sum of kernel terms has the squared norm $Σ_i Σ_j α_i α_j k(c_i, c_j)$.")
        state_norm(page, learner, Condition(target, learner).squared_norm)
    else:
        space = Space.of(target, learner)
        page.say(
            "The learner's functions are the polynomials of degree {limit}{p}{constant}. They have "
            "dimension $N = {n}$. Let $Φ(x)$ be the vector of those $N$ monomials at $x$.",
            limit="at most " * space.is_affine,
            p=space.degree,
            constant=", plus a constant" * (learner.bias and not space.is_affine),
            n=space.dimension,
        )


def state_examples(page: Page, examples: Sequence[LabelledPoint]) -> None:
    size = sum(example.copies for example in examples)
    page.say("Take {these}.", these="this example" if size == 1 else f"these {size} examples")
    if examples[0].alpha is not None:
        page.say("The weight is the $α$ of the term $α·k(x, ·)$ that the example is to supply.")
    if examples[0].dual is not None:
        page.say(
            "With each point $x$ and label $y$ stand the value $g$ there of the function to be "
            "taught, and a dual weight $u$ of $y$ at $g$ (@dual_weight)."
        )
    page.enumerate(map(_example, examples), "examples")


def _example(example: LabelledPoint) -> Text:
    dual = ", value {e.dual[0]}, dual weight {e.dual[1]}" * (example.dual is not None)
    alpha = ", weight {e.alpha}" * (example.alpha is not None)
    copies = f", {counted(example.copies, 'time')}" * (example.copies > 1)
    return Text.of(
        f"point {{x}}, label {{e.y}}{alpha}{dual}{copies}", x=tuple(example.x), e=example
    )
