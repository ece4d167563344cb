"""A target together with its learner."""

from collections.abc import Sequence
from typing import Any

from starke_symbolic.formats.learners import LearnerOptions, read_learner
from starke_symbolic.formats.targets import read_target
from starke_symbolic.model.learner import Learner
from starke_symbolic.model.targets import Target


def read_task(
    given: Any, variables: str | Sequence[object] | None, weights: Any, options: LearnerOptions
) -> tuple[Target, Learner]:
    target = read_target(given, variables, weights)
    return target, read_learner(options, target)
