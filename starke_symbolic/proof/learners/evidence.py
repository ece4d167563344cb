"""The evidence for a teaching set, as a certificate holds it, and what checking it returns."""

from dataclasses import dataclass

from msgspec import Struct

from starke_symbolic.proof.findings import LabelledPoint
from starke_symbolic.proof.lower.rules import LowerProof
from starke_symbolic.proof.reasons import Bound, Step
from starke_symbolic.proof.stated import Stated
from starke_symbolic.proof.upper.witnesses import Decomposition

QIAN = "Qian et al., The Teaching Dimension of Regularized Kernel Learners"


class TermExample(Struct, frozen=True, forbid_unknown_fields=True):
    """The example at one term of a decomposition."""

    label: Stated
    copies: int = 1
    unit_weight: bool = False
    """Whether the point is scaled until its weight α is ±1, as in system (6)."""


class Representer(
    Struct, frozen=True, forbid_unknown_fields=True, tag_field="kind", tag="representer"
):
    """For a regularized learner: a decomposition of the target, and an example a term."""

    lower_proof: LowerProof
    decomposition: Decomposition
    examples: tuple[TermExample, ...]


Evidence = Representer


@dataclass(frozen=True)
class Lesson:
    """A set that is proved to teach the target, and a proved bound on every other."""

    examples: tuple[LabelledPoint, ...]
    steps: tuple[Step, ...]
    lower: Bound
