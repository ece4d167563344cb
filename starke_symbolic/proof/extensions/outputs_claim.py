"""Claims about a square-loss learner with several outputs, which all see the same points.

An example has a label for each output. With Ω(t) = λt the objective is a sum of one objective an
output, so the optimality theorem applies to each by itself.

No fewer points will do, because every output fⱼ is a sum Σ αᵢⱼk(xᵢ, ·) over the set's m points:

- Under a radial kernel, terms at distinct points are independent. So the set holds every point at
  which some output has a weight.
- Under a polynomial kernel, the columns of Cat_k(fⱼ) lie in the span of m vectors that depend on
  the points alone. So those matrices, side by side, have rank at most m.
- With a free bias each output's weights sum to 0, so the outputs span at most m − 1 dimensions. And
  with no example, no bias is better than another.
"""

from typing import cast

from starke_symbolic import limits
from starke_symbolic.algebra.matrices import Vector, matrix, rank_at_least
from starke_symbolic.algebra.numbers import Number
from starke_symbolic.effort import report
from starke_symbolic.learners.kernels import PolynomialKernel
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.losses import Square
from starke_symbolic.learners.outputs import Outputs
from starke_symbolic.learners.own_values import own_values
from starke_symbolic.proof.extensions.distance.claim import NearSet, near_findings
from starke_symbolic.proof.kernel.findings import Findings, LabelledPoint, require_bounds
from starke_symbolic.proof.kernel.header import Header
from starke_symbolic.proof.kernel.reasons import Bound, Step, require
from starke_symbolic.proof.kernel.teaching.optimality import Supplied, check_unique, derived_label


def shared_point(x: Vector, labels: tuple[Number, ...]) -> LabelledPoint:
    """With several outputs, an example's `y` is a tuple."""
    return LabelledPoint(x, cast(Number, labels))


class TeachOutputsCertificate(Header, frozen=True, kw_only=True, tag="teach-outputs"):
    lower: int
    upper: int
    learner: Learner
    taught: Outputs
    target: Outputs


class ApproximateOutputsCertificate(NearSet, frozen=True, kw_only=True, tag="approximate-outputs"):
    taught: Outputs
    target: Outputs


def check_teach_outputs(certificate: TeachOutputsCertificate) -> Findings:
    learner, taught, target = certificate.learner, certificate.taught, certificate.target
    examples, kernel = _examples(taught, target, learner), learner.kernel
    require(
        taught.merged() == target.merged()
        or (
            isinstance(kernel, PolynomialKernel)
            and all(
                dict(kernel.expand(own).terms) == dict(kernel.expand(wanted).terms)
                for own, wanted in zip(taught.each(), target.each(), strict=True)
            )
        ),
        "the taught function is not the target",
    )
    lower = fewest_points(taught, learner)
    require_bounds((certificate.lower, certificate.upper), lower.value, len(examples))
    claim = Step.of("teach_outputs_claim", certificate=certificate)
    return Findings(
        claim, lower.steps, (Step.of("separate_outputs", bias=learner.bias),), examples=examples
    )


def check_approximate_outputs(certificate: ApproximateOutputsCertificate) -> Findings:
    learner, taught, target = certificate.learner, certificate.taught, certificate.target
    examples = _examples(taught, target, learner)
    steps = (Step.of("separate_outputs", bias=learner.bias),)
    return near_findings(certificate, taught.each(), target.each(), examples, steps)


def fewest_points(function: Outputs, learner: Learner) -> Bound:
    """For a function that the learner outputs, as it outputs it."""
    kernel = learner.kernel
    if not isinstance(kernel, PolynomialKernel):
        count = len(function.merged().points)
        return Bound.by(max(count, learner.bias), "shared_radial_points", count=count)
    forms = [kernel.form(kernel.expand(output)) for output in function.without_biases().each()]
    bounds = []
    for order in range(kernel.degree, kernel.degree // 2 - 1, -1):
        rows = sorted({row for form in forms for row in form.divisors(order)})
        parts = (form.hankel(form.divisors(kernel.degree - order), rows) for form in forms)
        rank = rank_at_least(matrix([row for part in parts for row in part.tolist()], len(rows)))
        if order == kernel.degree:
            count = rank + learner.bias
            bounds.append(Bound.by(count, "independent_outputs", rank=rank, bias=learner.bias))
        else:
            bounds.append(Bound.by(rank, "joint_flattening", order=order))
    return max(bounds, key=lambda bound: bound.value)


def _examples(taught: Outputs, target: Outputs, learner: Learner) -> tuple[LabelledPoint, ...]:
    """The labels with which the learner outputs `taught`, and nothing else."""
    kernel, loss, penalty = learner.kernel, learner.loss, learner.regularizer.linear_coefficient
    require(
        isinstance(loss, Square) and bool(penalty) and learner.labels == "real",
        "several outputs need square loss, real labels and a positive multiple of t as Ω",
    )
    assert penalty is not None
    learner.require_no_teacher("a model with several outputs")
    require(
        (taught.variables, len(taught.biases)) == (target.variables, len(target.biases)),
        "the two functions differ in their variables or their number of outputs",
    )
    require(len(set(taught.points)) == len(taught.points), "the taught terms repeat a point")
    require(
        not any(map(sum, taught.weights) if learner.bias else taught.biases),
        "with a free bias the weights must sum to 0, and without one the biases must be 0",
    )
    limits.MATRIX_ENTRIES.enforce(len(taught.points) * len(taught.biases))
    outputs, columns = taught.each(), []
    report(f"labelling {len(outputs)} outputs")
    for output, values in zip(outputs, own_values(kernel, outputs), strict=True):
        found = [
            derived_label(loss, x, value + output.bias, 2 * penalty * weight, 1, pinning=True)
            for (weight, x), value in zip(output.terms, values, strict=True)
        ]
        check_unique(learner, Supplied(found))
        columns.append([example.y for example in found])
    rows = zip(taught.points, zip(*columns, strict=True), strict=True)
    return tuple(shared_point(x, labels) for x, labels in rows)
