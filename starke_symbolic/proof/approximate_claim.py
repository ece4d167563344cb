"""The claim that a set teaches θ̂ exactly, and that θ̂ lies at a stated distance from θ*.

θ̂ = Σ αᵢk(xᵢ, ·) + b has one example, or one run of copies, at each term. learners/square.py and
learners/hinge.py give the labels that make it the only minimizer. A free bias also needs Σ αᵢ = 0,
and an example. Nothing is claimed about smaller sets.

θ* is the function that the certificate states. If a fit in floating point gave its weights, it is
near the minimizer for the data, but that is not proved: the certificate holds no labels of theirs.

By the reproducing property and Cauchy–Schwarz, |θ̂(x) − θ*(x)| ≤ ‖θ̂ − θ*‖·√k(x, x) at every x.
"""

from decimal import Decimal

from flint import fmpq
from msgspec.structs import replace

from starke_symbolic import limits
from starke_symbolic.algebra.decimals import decimal
from starke_symbolic.algebra.matrices import dot
from starke_symbolic.algebra.numbers import as_count, ceiling
from starke_symbolic.errors import InputError
from starke_symbolic.model.kernels import PolynomialKernel
from starke_symbolic.model.learner import Learner
from starke_symbolic.model.targets import Expansion, Target
from starke_symbolic.model.wording import counted
from starke_symbolic.proof.distance.norms import polynomial_values, squared_distance
from starke_symbolic.proof.findings import Findings
from starke_symbolic.proof.header import Header
from starke_symbolic.proof.learners.biased_square import BIAS_STEP
from starke_symbolic.proof.learners.evidence import require_labels
from starke_symbolic.proof.learners.hinge import HINGE_STEP
from starke_symbolic.proof.learners.radial import Site, radial_sites
from starke_symbolic.proof.learners.representer import KernelTerm
from starke_symbolic.proof.learners.square import SQUARE_STEP
from starke_symbolic.proof.reasons import Step, require
from starke_symbolic.proof.stated import Stated

DISTANCE_DIGITS = 5


class ApproximateCertificate(Header, frozen=True, kw_only=True, tag="approximate"):
    size: int
    distance: tuple[fmpq, fmpq]
    """‖θ̂ − θ*‖ lies between these, which have at most five significant digits."""
    learner: Learner
    taught: Expansion
    labels: tuple[Stated, ...]
    copies: tuple[int, ...]
    target: Target


def check_approximate(certificate: ApproximateCertificate) -> Findings:
    learner, taught, target = certificate.learner, certificate.taught, certificate.target
    sites = taught_sites(taught, learner)
    require(len(certificate.copies) == len(sites), "there is not one count of copies a term")
    examples = tuple(s.example(n, learner) for s, n in zip(sites, certificate.copies, strict=True))
    require_labels(certificate.labels, examples)
    size = as_count(sum(certificate.copies))
    require(certificate.size == size, f"the stated size is {certificate.size}, not {size}")

    low, high = certificate.distance
    least, most = (decimal(end, DISTANCE_DIGITS) for end in (low, high))
    # The claim prints the ends, so rounding must not move them.
    require(
        (low, high) == tuple(fmpq(*Decimal(end).as_integer_ratio()) for end in (least, most)),
        f"an end of the distance has more than {DISTANCE_DIGITS} significant digits",
    )
    proved = squared_distance(learner.kernel, taught, target)
    require(
        0 <= low <= high and low**2 <= proved[0] and proved[1] <= high**2,
        f"the distance is not proved to lie between {least} and {most}",
    )
    is_polynomial = isinstance(learner.kernel, PolynomialKernel)
    gap = f"|θ̂(x) − θ*(x)| ≤ {most}{'·√k(x,x)' * is_polynomial} at every x"
    arithmetic = "exactly" if is_polynomial else "in ball arithmetic"
    return Findings(
        f"For the learner with {learner}, a set of {counted(size, 'example')} teaches θ̂, and "
        f"{least} ≤ ‖θ̂ − θ*‖ ≤ {most}, so {gap}. "
        f"Here θ* is the target as stated: {target.brief()}.",
        upper_steps=(
            Step("Let θ = θ̂ be the certificate's sum of terms α·k(x, ·), one at each example."),
            SQUARE_STEP if learner.loss == "square" else HINGE_STEP,
            *[BIAS_STEP] * learner.bias,
            Step(f"Computing ‖θ̂ − θ*‖² {arithmetic} gives {least} ≤ ‖θ̂ − θ*‖ ≤ {most}."),
            Step(f"So {gap}.", "the reproducing property and the Cauchy–Schwarz inequality"),
        ),
        examples=examples,
    )


def require_covered(learner: Learner) -> None:
    if learner.regularizer.is_zero:
        raise InputError("approximate teaching needs a regularizer other than 0")
    if learner.loss not in ("square", "hinge"):
        raise InputError(f"approximate teaching covers square and hinge loss, not {learner.loss}")
    if learner.bias and learner.loss != "square":
        raise InputError("approximate teaching covers a free bias with square loss, not hinge loss")


def taught_sites(taught: Expansion, learner: Learner) -> list[Site]:
    """Each term of θ̂, with the copies that supply it."""
    require_covered(learner)
    limits.CENTRES.enforce(len(taught.points))
    require(taught == taught.merged(), "the taught terms repeat a point or have a zero weight")
    kernel = learner.kernel
    if not isinstance(kernel, PolynomialKernel):
        return radial_sites(taught, learner)
    require(learner.bias or taught.bias == 0, "only a learner with a free bias outputs a bias")
    require(not learner.bias or sum(taught.weights) == 0, "the weights do not sum to 0")
    if learner.bias and not taught.points:
        taught = replace(taught, points=((fmpq(0),) * len(taught.variables),), weights=(fmpq(0),))
    values = polynomial_values(kernel, taught)
    pull, sites = 2 * learner.regularizer.slope(dot(taught.weights, values)), []
    for (alpha, x), value in zip(taught.terms, values, strict=True):
        term = KernelTerm(alpha, x, value + taught.bias, alpha * value)
        copies = max(1, ceiling(term.load * pull)) if learner.loss == "hinge" else 1
        sites.append(Site(term, pull, 1, copies))
    return sites
