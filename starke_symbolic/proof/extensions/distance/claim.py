"""The claim that a set teaches θ̂ exactly, and that θ̂ lies at a stated distance from θ*.

θ̂ = Σ αᵢk(xᵢ, ·) + b has one example, or one run of copies, at each term. The optimality
theorem shows that their labels make it the only minimizer. Nothing is claimed about smaller sets.

θ* is the function that the certificate states. If a fit in floating point gave its weights, it is
near the minimizer for the data, but that is not proved: the certificate holds no labels of theirs.

By the reproducing property and Cauchy–Schwarz, |θ̂(x) − θ*(x)| ≤ ‖θ̂ − θ*‖·√k(x, x) at every x.
"""

from decimal import Decimal
from typing import Any

from flint import fmpq

from starke_symbolic import limits
from starke_symbolic.algebra.decimals import decimal
from starke_symbolic.learners.kernels import PolynomialKernel
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.loss_families import CONVEX
from starke_symbolic.learners.targets import Expansion, Target
from starke_symbolic.proof.extensions.distance.norms import squared_distance
from starke_symbolic.proof.kernel.findings import Findings, size_of
from starke_symbolic.proof.kernel.header import Header
from starke_symbolic.proof.kernel.reasons import Step, require
from starke_symbolic.proof.kernel.teaching.condition import Condition
from starke_symbolic.proof.kernel.teaching.optimality import (
    check_unique,
    require_allowed,
    with_allowed_label,
)
from starke_symbolic.proof.kernel.teaching.parts import TermSet
from starke_symbolic.proof.kernel.teaching.terms import check_terms

DISTANCE_DIGITS = 5


class ApproximateCertificate(Header, frozen=True, kw_only=True, tag="approximate"):
    size: int
    distance: tuple[fmpq, fmpq]
    """‖θ̂ − θ*‖ lies between these, which have at most five significant digits."""
    learner: Learner
    taught: Expansion
    copies: tuple[int, ...]
    target: Target


def check_approximate(certificate: ApproximateCertificate) -> Findings:
    learner, taught, target = certificate.learner, certificate.taught, certificate.target
    supplied = check_terms(taught_condition(taught, learner), TermSet(certificate.copies))
    steps, size = check_unique(learner, supplied), size_of(supplied.examples)
    examples = tuple(with_allowed_label(example, learner) for example in supplied.examples)
    require_allowed(learner, examples)
    require(certificate.size == size, f"the stated size is {certificate.size}, not {size}")

    proved = squared_distance(learner.kernel, taught, target)
    ends = require_distance(certificate.distance, proved, learner)
    return Findings(
        Step.of("approximate_claim", certificate=certificate, **ends),
        upper_steps=(
            Step.of("taught_sum"),
            *steps,
            Step.of("distance", **ends),
            Step.of("gap", **ends),
        ),
        examples=examples,
    )


def require_distance(
    stated: tuple[fmpq, fmpq], squared: tuple[fmpq, fmpq], learner: Learner
) -> dict[str, Any]:
    """The objects of the steps that say so, once the stated ends enclose the proved ones."""
    low, high = stated
    least, most = (decimal(end, DISTANCE_DIGITS) for end in stated)
    # The claim prints the ends, so rounding must not move them.
    require(
        (low, high) == tuple(fmpq(*Decimal(end).as_integer_ratio()) for end in (least, most)),
        f"an end of the distance has more than {DISTANCE_DIGITS} significant digits",
    )
    require(
        0 <= low <= high and low**2 <= squared[0] and squared[1] <= high**2,
        f"the distance is not proved to lie between {least} and {most}",
    )
    is_polynomial = isinstance(learner.kernel, PolynomialKernel)
    return {"least": least, "most": most, "is_polynomial": is_polynomial}


def taught_condition(taught: Expansion, learner: Learner) -> Condition:
    require(isinstance(learner.loss, CONVEX), f"no theorem covers {learner.loss_name} loss")
    learner.require_no_teacher("approximate")
    require(not learner.regularizer.is_zero, "approximate teaching needs a regularizer")
    limits.CENTRES.enforce(len(taught.points))
    require(taught == taught.merged(), "the taught terms repeat a point or have a zero weight")
    return Condition(taught, learner)
