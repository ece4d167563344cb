"""Logistic loss with no regularizer: TD = N + 1, in a space of dimension N, for every target.

The minimizer is unique only if the features Φ(xⱼ) of the examples with nonzero labels span, and
then the loss is strictly convex. Its gradient at θ is −Σ cⱼΦ(xⱼ), with cⱼ = yⱼ/(1 + exp yⱼθ(xⱼ)),
which is not 0 if yⱼ is not. So those features are also dependent, and number at least N + 1.
Conversely, logistic.py gives a label for any cⱼ with cⱼθ(xⱼ) < W(1/e).
"""

from flint import fmpq

from starke_symbolic.algebra.matrices import Rows, Vector, matrix
from starke_symbolic.model.learner import Learner
from starke_symbolic.model.targets import Polynomial
from starke_symbolic.proof.findings import LabelledPoint
from starke_symbolic.proof.learners.evidence import Lesson, Relation, require_labels
from starke_symbolic.proof.learners.logistic import logistic_example
from starke_symbolic.proof.learners.representer import KernelTerm
from starke_symbolic.proof.learners.space import Space
from starke_symbolic.proof.reasons import Bound, Step, require


def check_relation(target: Polynomial, learner: Learner, evidence: Relation) -> Lesson:
    space, points, weights = Space.of(target, learner), evidence.points, evidence.weights
    require(len(points) == len(weights) and all(weights), "a point lacks a nonzero weight")
    require(space.is_spanned_by(points), "the points do not determine a hypothesis")
    gradient = space.feature_matrix(points) * matrix([[c] for c in weights], 1)
    require(not any(gradient.entries()), "the weighted features do not cancel")
    examples = related_examples(space, learner, points, weights)
    require_labels(evidence.labels, examples)
    step = Step(
        "The points' features span the space, so the loss is strictly convex, and the labels make "
        "its gradient at the target a combination of them that is 0."
    )
    lower = Bound.because(
        space.dimension + 1,
        f"The examples' features must span the space, of dimension {space.dimension}, for the "
        "minimizer to be unique, and must be dependent for the gradient to vanish.",
    )
    return Lesson(examples, (step,), lower)


def related_examples(
    space: Space, learner: Learner, points: Rows, weights: Vector
) -> tuple[LabelledPoint, ...]:
    rows = zip(weights, points, map(space.value, points), strict=True)
    terms = (KernelTerm(c, x, value, c * value) for c, x, value in rows)
    return tuple(logistic_example(term, 1, fmpq(1), learner) for term in terms)
