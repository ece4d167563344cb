"""The norm of the function that an approximate set teaches."""

from typing import Any

from starke_symbolic.proof.extensions.distance.claim import taught_condition
from starke_symbolic.render.words import Objects


def taught_norm(at: Objects) -> Any:
    return taught_condition(at.certificate.taught, at.learner).squared_norm
