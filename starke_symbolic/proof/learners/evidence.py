"""The evidence for a teaching set, as a certificate holds it, and what checking it returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from flint import fmpq
from msgspec import UNSET, Struct, field

from starke_symbolic.algebra.matrices import Rows, Vector
from starke_symbolic.algebra.numbers import ONE, Number, as_count, dot, magnitude, sign
from starke_symbolic.learners.learner import Learner
from starke_symbolic.proof.findings import LabelledPoint
from starke_symbolic.proof.lower.rules import LowerProof
from starke_symbolic.proof.reasons import Bound, Step, require
from starke_symbolic.proof.stated import Stated, Written, matches
from starke_symbolic.proof.upper.witnesses import Decomposition


class TermExample(Struct, frozen=True, forbid_unknown_fields=True):
    """The example at one term of a decomposition."""

    label: Stated
    copies: int = 1
    unit_weight: bool = False
    """Whether the point is scaled until its weight α is ±1, as in system (6)."""


class RationalExample(Struct, frozen=True, forbid_unknown_fields=True):
    x: Vector
    y: fmpq
    copies: int = 1


class MarginExample(Struct, frozen=True, forbid_unknown_fields=True):
    x: Vector
    y: Written
    copies: int = 1


class WrittenExample(Struct, frozen=True, forbid_unknown_fields=True):
    x: tuple[Written, ...]
    y: Written
    copies: int = 1


class GivenExample(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    x: tuple[Written, ...]
    y: Written
    copies: int
    dual_weight: Written | None = None
    """Of each copy, where the loss leaves a choice."""
    multiplier: Written | None = None


class _Evidence(Struct, frozen=True, forbid_unknown_fields=True, tag_field="kind"):
    pass


class Representer(_Evidence, frozen=True, omit_defaults=True, tag="representer"):
    """A decomposition of the target less its free bias, and an example a term, once balanced."""

    lower_proof: LowerProof
    decomposition: Decomposition
    examples: tuple[TermExample, ...]
    stretch: fmpq = fmpq(1)
    """What every point is multiplied by, under a homogeneous kernel."""


class Radial(_Evidence, frozen=True, tag="radial"):
    """Under a radial kernel: a label and a count for each distinct point of the target."""

    squared_norm: Stated
    labels: tuple[Stated, ...]
    copies: tuple[int, ...]


class BiasedSquare(_Evidence, frozen=True, tag="biased-square"):
    """The same as a `Representer` that gives each example once."""

    lower_proof: LowerProof
    decomposition: Decomposition
    labels: tuple[Stated, ...]


class TwoPoints(_Evidence, frozen=True, tag="biased-hinge"):
    """Two examples on the line through the target's weights."""

    examples: tuple[WrittenExample, WrittenExample]


class TwoLabels(_Evidence, frozen=True, tag="biased-logistic"):
    """The same under a smooth loss, whose points the checker works out."""

    points: tuple[tuple[Stated, ...], tuple[Stated, ...]]
    labels: tuple[Stated, Stated]
    copies: tuple[int, int]
    ample_share: fmpq = fmpq(0)
    """For labels ±1 in unequal numbers: a total dual weight that gives more than enough."""
    tilt: fmpq = fmpq(0)
    """For labels ±1: the multiplier that rules out an odd count."""


class Interpolation(_Evidence, frozen=True, tag="interpolation"):
    """For a loss that fits exactly, with no regularizer."""

    points: Rows
    labels: Vector


class Corner(_Evidence, frozen=True, tag="corner"):
    """For hinge loss with no regularizer: examples on the margin, and misclassified ones."""

    on_margin: tuple[MarginExample, ...]
    misclassified: tuple[RationalExample, ...] = field(name="pulling")


class Relation(_Evidence, frozen=True, tag="relation"):
    """With no regularizer: dual weights with which the points' features cancel."""

    points: Rows
    weights: Vector
    labels: tuple[Stated, ...]


class Zero(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """An example at x, or at x + t·direction for a real root t of an irreducible polynomial."""

    x: Vector
    y: Literal[1, -1]
    direction: Vector = ()
    polynomial: Vector = ()
    root: int = 0


class Ray(_Evidence, frozen=True, tag="ray"):
    """For perceptron loss: zeros of the target, and one point that fixes its sign."""

    basis: tuple[Zero, ...]
    opposing: tuple[Zero, ...]
    inside: RationalExample


class WrittenSet(_Evidence, frozen=True, tag="written-set"):
    lower_proof: LowerProof
    examples: tuple[GivenExample, ...]


class BoxedExample(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    x: Vector
    weight: fmpq
    """The dual weight of each copy. It and the point are the centre of the box."""
    label: fmpq
    copies: int = 1
    value: fmpq | None = None
    """The target's exact value there."""


class BoxedSet(_Evidence, frozen=True, tag="boxed-set"):
    lower_proof: LowerProof
    examples: tuple[BoxedExample, ...]
    free: tuple[int, ...]
    """Counted through each example's point and weight in turn. One more is the multiple taught."""
    radius: fmpq


class DualForm(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    slope: fmpq
    shift: fmpq
    extra: tuple[fmpq, fmpq] = (fmpq(0), fmpq(0))
    """What is added to the slope for each class."""
    last: int = 0
    """It refutes the sizes of the class + up to this one, from where the form before it ended."""


class Unteachable(_Evidence, frozen=True, omit_defaults=True, tag="unteachable"):
    """With no dual form, the checker finds the obstacle from the target and the learner alone."""

    form: DualForm | None = None


class ClassRefutation(_Evidence, frozen=True, tag="classes"):
    size: int
    inertia: bool
    forms: tuple[DualForm, ...]


class ApolarRefutation(_Evidence, frozen=True, tag="apolar-shares"):
    size: int
    share: fmpq
    """A little more than the α·θ(x) that one example can carry."""


class UniqueRefutation(_Evidence, frozen=True, tag="unique-shares"):
    decomposition: Decomposition


class FactorRefutation(_Evidence, frozen=True, tag="factor"):
    factors: tuple[tuple[fmpq, fmpq], ...]
    """Roughly, the c and b of each factor t² + b·t + c."""
    lower: Vector
    """The coefficients of a positive polynomial below their product."""
    negative: Rows


Refutation = ClassRefutation | ApolarRefutation | UniqueRefutation | FactorRefutation
"""A proof that no set of a size, or smaller, teaches the target."""


Evidence = (
    Representer
    | Radial
    | BiasedSquare
    | TwoPoints
    | TwoLabels
    | Interpolation
    | Corner
    | Relation
    | Ray
    | WrittenSet
    | BoxedSet
    | Unteachable
)


NO_BOUND = Bound.by(0, "no_count")


class Lower(NamedTuple):
    """Lower bounds for the target itself, and for all of its positive multiples."""

    target: Bound
    direction: Bound


@dataclass(frozen=True)
class ProvedSet:
    """A set that is proved to teach the target, and a proved bound on every other."""

    examples: tuple[LabelledPoint, ...]
    steps: tuple[Step, ...]
    lower: Bound
    scale_free: Bound = NO_BOUND
    """One that holds for every positive multiple of the target."""
    scale: Number = ONE
    """The multiple of the target that the set teaches."""

    @property
    def size(self) -> int:
        return as_count(sum(example.copies for example in self.examples))


def require_labels(stated: Sequence[Stated], examples: Sequence[LabelledPoint]) -> None:
    require(len(stated) == len(examples), "there is not one label an example")
    for number, (label, example) in enumerate(zip(stated, examples, strict=True), 1):
        require(
            matches(label, example.y),
            f"example {number} does not make the objective's gradient vanish at the target",
        )


def forbidden(learner: Learner, x: Sequence[Number], y: Number) -> str:
    """Which of the teacher's limits an example is past, if any."""
    if learner.labels == "sign" and sign(magnitude(y) - 1):
        return "labels"
    if learner.max_label is not UNSET and sign(magnitude(y) - learner.max_label) > 0:
        return "max_label"
    if learner.radius is not UNSET and sign(dot(x, x) - learner.radius**2) > 0:
        return "radius"
    return ""


def require_allowed(learner: Learner, examples: Sequence[LabelledPoint]) -> None:
    faults = {forbidden(learner, example.x, example.y) for example in examples}
    require("labels" not in faults, "a label is not ±1")
    require(not any(faults), "an example is past the teacher's radius or largest label")
