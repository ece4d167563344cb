"""Gaussian, Laplacian and exponential kernels, regularized: a finite expansion's exact TD.

Kernel terms at distinct points are independent. So in the optimality condition the examples at
each point x of θ must supply its term α·k(x, ·) by themselves. That takes at least one example,
and by the bounds of hinge.py and logistic.py, applied to that point alone, at least αθ(x)Ω* for
hinge loss and αθ(x)Ω*/W(1/e) for logistic loss. The examples of those files meet these counts.

Square loss may have a free bias. Its condition is that the weights sum to 0, and one example
makes the objective strictly convex in it.
"""

import operator
from dataclasses import dataclass
from itertools import islice

from flint import ctx, fmpq

from starke_symbolic.algebra.numbers import Computed, Number, as_count, enclosures, total
from starke_symbolic.errors import InputError, UndecidedError
from starke_symbolic.model.kernels import RadialKernel
from starke_symbolic.model.learner import Learner
from starke_symbolic.model.radial_values import values_of_the_others
from starke_symbolic.model.targets import Expansion, Target
from starke_symbolic.model.wording import counted
from starke_symbolic.proof.findings import LabelledPoint
from starke_symbolic.proof.learners.biased_square import BIAS_STEP, NEEDS_AN_EXAMPLE
from starke_symbolic.proof.learners.evidence import QIAN, Lesson, Radial, require_labels
from starke_symbolic.proof.learners.hinge import HINGE_STEP, hinge_example
from starke_symbolic.proof.learners.logistic import LOGISTIC_STEP, PEAK, logistic_example
from starke_symbolic.proof.learners.representer import KernelTerm
from starke_symbolic.proof.learners.square import SQUARE_STEP, square_example
from starke_symbolic.proof.reasons import Bound, require
from starke_symbolic.proof.stated import matches

_STEPS = {"square": SQUARE_STEP, "hinge": HINGE_STEP, "logistic": LOGISTIC_STEP}
_PRECISIONS = 5
_MOST_WRITTEN_LOADS = 6


@dataclass(frozen=True)
class Site:
    """A term of the target, with the copies that it is proved to need, and that are enough."""

    term: KernelTerm
    pull: Number
    needed: int
    enough: int

    def example(self, copies: int, learner: Learner) -> LabelledPoint:
        require(copies >= self.enough, "an example has too few copies to supply its term")
        if learner.loss == "square":
            require(copies == 1, "square loss repeats no example")
            return square_example(self.term, self.pull)
        make = hinge_example if learner.loss == "hinge" else logistic_example
        return make(self.term, copies, self.pull, learner)


def check_radial(target: Target, learner: Learner, evidence: Radial) -> Lesson:
    sites = radial_sites(target, learner)
    require(matches(evidence.squared_norm, squared_norm(sites)), "the stated norm is wrong")
    require(len(evidence.copies) == len(sites), "there is not one example a distinct point")
    examples = tuple(s.example(n, learner) for s, n in zip(sites, evidence.copies, strict=True))
    require_labels(evidence.labels, examples)
    steps = (_STEPS[learner.loss], *[BIAS_STEP] * learner.bias)
    return Lesson(examples, steps, _lower(sites, learner))


def radial_expansion(target: Target, learner: Learner) -> Expansion:
    """The target with distinct points and nonzero weights, if the learner can output it at all."""
    if not isinstance(target, Expansion):
        if target.degree > 0:
            raise InputError(
                f"the space of the kernel {learner.kernel} holds no polynomial but 0; "
                "give the target as points and weights"
            )
        target = Expansion(target.variables, (), (), target.constant)
    if target.points and not target.variables:
        raise InputError("the target's points have no coordinates")
    if target.bias and not learner.bias:
        raise InputError(
            f"the target has the constant term {target.bias}, and under the kernel "
            f"{learner.kernel} only a learner with a free bias gives one"
        )
    return target.merged()


def radial_sites(given: Target, learner: Learner) -> list[Site]:
    kernel, target = learner.kernel, radial_expansion(given, learner)
    assert isinstance(kernel, RadialKernel)
    require(not learner.bias or sum(target.weights) == 0, "the weights do not sum to 0")
    if learner.bias and not target.points:
        origin = (fmpq(0),) * len(target.variables)
        return [Site(KernelTerm(fmpq(0), origin, target.bias, fmpq(0)), fmpq(0), 1, 1)]
    others = values_of_the_others(kernel, target)
    terms = [
        KernelTerm(alpha, x, rest + (alpha + target.bias), (rest + alpha) * alpha)
        for (alpha, x), rest in zip(target.terms, others, strict=True)
    ]
    norm = total(term.load for term in terms)
    if len(terms) > _MOST_WRITTEN_LOADS and not isinstance(norm, fmpq):
        # The norm has a term for each pair of points: too many to spell out in every label.
        norm = Computed(operator.pos, (norm,))
    pull = 2 * learner.regularizer.slope(norm)
    return [
        Site(term, pull, *(as_count(max(1, count)) for count in _copies(term, rest, pull, learner)))
        for term, rest in zip(terms, others, strict=True)
    ]


def squared_norm(sites: list[Site]) -> Number:
    return total(site.term.load for site in sites)


def _copies(term: KernelTerm, rest: Number, pull: Number, learner: Learner) -> tuple[int, int]:
    if learner.loss == "square":
        return 1, 1
    if learner.loss == "logistic":
        return _ceilings(term.load * pull / PEAK)
    # Far points add too little to be seen beside a whole number, so that is taken off first.
    own = term.alpha * term.alpha * pull
    whole = int(own.floor()) if isinstance(own, fmpq) else 0
    low, high = _ceilings(own - whole + rest * term.alpha * pull)
    return whole + low, whole + high


def _ceilings(number: Number) -> tuple[int, int]:
    """Integers between which the ceiling lies. They are equal unless it is nearly a tie."""
    if isinstance(number, fmpq):
        return int(number.ceil()), int(number.ceil())
    for ball in islice(enclosures(number), _PRECISIONS):
        with ctx.workprec(max(ctx.prec, 2 * ball.bits())):
            low, high = (end.ceil().unique_fmpz() for end in (ball.real.lower(), ball.real.upper()))
        if low is not None and low == high:
            break
    if low is None or high is None:
        raise UndecidedError("the number of copies of an example is too large to be found")
    return int(low), int(high)


def _lower(sites: list[Site], learner: Learner) -> Bound:
    if not sites:
        return Bound.because(0, "No count is less than 0.")
    if sites[0].term.alpha == 0:
        return NEEDS_AN_EXAMPLE
    count = sum(site.needed for site in sites)
    text = (
        "Kernel terms at distinct points are independent, so the target is a sum of them in one "
        f"way only, and the set needs an example at each of its {counted(len(sites), 'point')}."
    )
    if count > len(sites):
        most = "1" if learner.loss == "hinge" else "W(1/e)"
        text += (
            " The examples at a term α·k(x, ·) must supply 2Ω′(‖θ‖²)·α·θ(x), and each gives at "
            f"most {most}, so they number at least {count} in all."
        )
    return Bound.because(count, text, f"the representer theorem; {QIAN}, Theorems 1 and 2")
