"""Square loss with no regularizer: TD = N, the dimension of the space, for every target.

The loss is 0 at θ if each label is θ's value, and at no other hypothesis if the points' features
span. Some hypothesis other than 0 vanishes at any N − 1 points, and adding it changes no loss.
"""

from starke_symbolic.model.learner import Learner
from starke_symbolic.model.targets import Polynomial
from starke_symbolic.model.wording import counted
from starke_symbolic.proof.findings import LabelledPoint
from starke_symbolic.proof.learners.evidence import QIAN, Interpolation, Lesson
from starke_symbolic.proof.learners.space import Space
from starke_symbolic.proof.reasons import Bound, Step, require


def check_interpolation(target: Polynomial, learner: Learner, evidence: Interpolation) -> Lesson:
    space = Space.of(target, learner)
    require(space.is_spanned_by(evidence.points), "the points do not determine a hypothesis")
    values = tuple(map(space.value, evidence.points))
    require(evidence.labels == values, "a label is not the target's value")
    step = Step(
        "The labels are the target's values, and the points' features span the space, so the "
        "target is the only hypothesis with no loss.",
        f"{QIAN}, Proposition 2",
    )
    lower = Bound.because(
        space.dimension,
        f"The space has dimension {space.dimension}, so some hypothesis other than 0 vanishes at "
        f"any {counted(space.dimension - 1, 'point')}, and adding it changes no loss.",
    )
    return Lesson(tuple(map(LabelledPoint, evidence.points, values)), (step,), lower)
