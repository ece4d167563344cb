"""From a learner to its teacher."""

from collections.abc import Iterator

from starke_symbolic.model.learner import Learner
from starke_symbolic.model.targets import Target
from starke_symbolic.proof.teach_claim import TeachCertificate
from starke_symbolic.teaching.hinge import teach_hinge
from starke_symbolic.teaching.request import Request
from starke_symbolic.teaching.square import teach_square


def certificates(target: Target, learner: Learner, seed: int) -> Iterator[TeachCertificate]:
    """Ever tighter certificates, none of them checked yet."""
    teacher = {"square": teach_square, "hinge": teach_hinge}[learner.loss]
    return teacher(Request.of(target, learner, seed))
