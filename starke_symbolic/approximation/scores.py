"""How a learner that is really retrained on the set does on the data."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from starke_symbolic.algebra.decimals import to_float
from starke_symbolic.approximation.hypotheses import Hypothesis, KernelSum
from starke_symbolic.approximation.kernels import Floats
from starke_symbolic.approximation.training import FloatLearner
from starke_symbolic.effort import report
from starke_symbolic.proof.findings import LabelledPoint


@dataclass(frozen=True, eq=False)
class Sample:
    points: Floats
    labels: Floats
    fitter: FloatLearner | None
    """The learner whose objective on these rows θ* minimizes, if that is known."""

    @property
    def has_classes(self) -> bool:
        return bool(np.isin(self.labels, (-1, 1)).all())

    def error_rate(self, values: Floats) -> float:
        """A value of 0 counts as the class +1."""
        return float(np.mean((values >= 0) != (self.labels > 0)))


@dataclass(frozen=True)
class Scores:
    excess_risk: float | None
    error_rate: float | None
    target_error_rate: float | None


def retrain(learner: FloatLearner, examples: Sequence[LabelledPoint], width: int) -> KernelSum:
    """From the set alone, rounded to doubles as a user would read it."""
    report("retraining the learner on the set")
    points = np.array([[to_float(x) for x in e.x] for e in examples]).reshape(len(examples), width)
    labels = np.array([to_float(example.y) for example in examples])
    return learner.fit(points, labels, np.array([float(example.copies) for example in examples]))


def score(
    learner: FloatLearner, examples: Sequence[LabelledPoint], target: Hypothesis, sample: Sample
) -> Scores:
    pair = (retrain(learner, examples, sample.points.shape[1]), target)
    values = [hypothesis(sample.points) for hypothesis in pair]
    rates = [
        sample.error_rate(predictions) if sample.has_classes else None for predictions in values
    ]
    if (fitter := sample.fitter) is None:
        return Scores(None, *rates)
    taught, least = (
        fitter.loss(sample.labels).total(predictions) + fitter.penalty(hypothesis.squared_norm)
        for hypothesis, predictions in zip(pair, values, strict=True)
    )
    return Scores((taught - least) / len(sample.labels), *rates)
