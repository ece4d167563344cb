"""How a learner that is really retrained on the set does on the data."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from starke_symbolic.algebra.decimals import to_float
from starke_symbolic.approximation.classes import Classes
from starke_symbolic.approximation.kernels import Floats, Hypothesis, KernelSum
from starke_symbolic.approximation.training import FloatLearner
from starke_symbolic.effort import report
from starke_symbolic.proof.kernel.findings import LabelledPoint, labels_of


@dataclass(frozen=True, eq=False)
class Sample:
    points: Floats
    labels: Floats
    """A column an output, if there are several; or else each row's number among many classes."""
    fitter: FloatLearner | None
    """The learner whose objective on these rows θ* minimizes, if that is known."""
    classes: Classes | None = None
    """If there are more than two."""

    def predicted(self, values: Floats) -> Floats | None:
        """The classes, as the labels name them, if they are classes. A value of 0 counts as +1."""
        if self.classes:
            return self.classes.chosen(values).astype(float)
        has_classes = values.ndim == 1 and np.isin(self.labels, (-1, 1)).all()
        return np.where(values >= 0, 1.0, -1.0) if has_classes else None


@dataclass(frozen=True)
class Scores:
    excess_risk: float | None
    error_rate: float | None = None
    target_error_rate: float | None = None
    agreement: float | None = None


def retrain(
    learner: FloatLearner, examples: Sequence[LabelledPoint], width: int, outputs: tuple[int, ...]
) -> KernelSum:
    """From the set alone, rounded to doubles as a user would read it."""
    report("retraining the learner on the set")
    points = np.array([[to_float(x) for x in e.x] for e in examples]).reshape(len(examples), width)
    labels = np.reshape([list(map(to_float, labels_of(e))) for e in examples], (-1, *outputs))
    return learner.fit(points, labels, np.array([float(example.copies) for example in examples]))


def score(
    learner: FloatLearner,
    examples: Sequence[LabelledPoint],
    target: Hypothesis,
    wanted: Floats,
    sample: Sample,
) -> Scores:
    """`wanted` holds the target's values on the sample."""
    taught = retrain(learner, examples, sample.points.shape[1], wanted.shape[1:])
    found, excess = taught(sample.points), None
    fitter = sample.fitter
    if fitter:
        own, least = (
            fitter.loss(sample.labels).total(values) + fitter.penalty(hypothesis.squared_norm)
            for hypothesis, values in ((taught, found), (target, wanted))
        )
        excess = (own - least) / len(sample.labels)
    ours, theirs = sample.predicted(found), sample.predicted(wanted)
    if ours is None:
        return Scores(excess)
    shares = (ours != sample.labels, theirs != sample.labels, ours == theirs)
    return Scores(excess, *(float(np.mean(share)) for share in shares))
