"""The parts of version 1 that version 2 does not have. docs/certificates.md describes them."""

from typing import Any

from flint import fmpq
from msgspec import UNSET, Struct, UnsetType, field

from starke_symbolic.algebra.matrices import Rows, Vector
from starke_symbolic.certificates.sets import Zero
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.targets import AlgebraicPolynomial, Target
from starke_symbolic.proof.kernel.ranks.rules import LowerProof
from starke_symbolic.proof.kernel.ranks.witnesses import Decomposition
from starke_symbolic.proof.kernel.teaching.parts import BoxedExample, WrittenExample
from starke_symbolic.proof.kernel.written import Written

Stated = str | tuple[str, ...]
"""A number that the checker derives: a rational, coefficients in a field, or ~ and 20 digits."""


class _Part(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class _Kind(_Part, frozen=True, tag_field="kind"):
    pass


class TermExample(_Part, frozen=True):
    label: Stated
    copies: int = 1
    unit_weight: bool = False


class Example(_Part, frozen=True):
    x: tuple[Written, ...]
    y: Written
    copies: int = 1


class Representer(_Kind, frozen=True, tag="representer"):
    lower_proof: LowerProof
    decomposition: Decomposition
    examples: tuple[TermExample, ...]
    stretch: fmpq = fmpq(1)


class BiasedSquare(_Kind, frozen=True, tag="biased-square"):
    lower_proof: LowerProof
    decomposition: Decomposition
    labels: tuple[Stated, ...]


class Radial(_Kind, frozen=True, tag="radial"):
    squared_norm: Stated
    labels: tuple[Stated, ...]
    copies: tuple[int, ...]


class BiasedHinge(_Kind, frozen=True, tag="biased-hinge"):
    examples: tuple[Example, Example]


class BiasedLogistic(_Kind, frozen=True, tag="biased-logistic"):
    points: tuple[tuple[Stated, ...], tuple[Stated, ...]]
    labels: tuple[Stated, Stated]
    copies: tuple[int, int]
    ample_share: fmpq = fmpq(0)
    tilt: fmpq = fmpq(0)


class Interpolation(_Kind, frozen=True, tag="interpolation"):
    points: Rows
    labels: Vector


class Relation(_Kind, frozen=True, tag="relation"):
    points: Rows
    weights: Vector
    labels: tuple[Stated, ...]


class Corner(_Kind, frozen=True, tag="corner"):
    on_margin: tuple[Example, ...]
    misclassified: tuple[Example, ...] = field(name="pulling")


class Ray(_Kind, frozen=True, tag="ray"):
    basis: tuple[Zero, ...]
    opposing: tuple[Zero, ...]
    inside: Example


class WrittenSet(_Kind, frozen=True, tag="written-set"):
    lower_proof: LowerProof
    examples: tuple[WrittenExample, ...]


class BoxedSet(_Kind, frozen=True, tag="boxed-set"):
    lower_proof: LowerProof
    examples: tuple[BoxedExample, ...]
    free: tuple[int, ...]
    radius: fmpq


class DualForm(_Part, frozen=True):
    """slope·f + shift"""

    slope: fmpq
    shift: fmpq
    extra: tuple[fmpq, fmpq] = (fmpq(0), fmpq(0))
    last: int = 0


class Unteachable(_Kind, frozen=True, tag="unteachable"):
    form: DualForm | None = None


class Classes(_Kind, frozen=True, tag="classes"):
    size: int
    inertia: bool
    forms: tuple[DualForm, ...]


class UniqueShares(_Kind, frozen=True, tag="unique-shares"):
    decomposition: Decomposition


class PoolExample(_Part, frozen=True):
    row: int
    weight: Written
    copies: int
    y: Written | None = None


class Split(_Kind, frozen=True, tag="split"):
    choice: int
    count: int


class Leaf(_Kind, frozen=True, tag="leaf"):
    h: Vector


class Tree(_Kind, frozen=True, tag="tree"):
    nodes: tuple[Split | Leaf, ...]


class Subsets(_Kind, frozen=True, tag="subsets"):
    size: int


class Independent(_Kind, frozen=True, tag="independent"):
    weights: tuple[Written, ...]


class Rank(_Kind, frozen=True, tag="rank"):
    lower_proof: LowerProof


class Lattice(_Kind, frozen=True, tag="lattice"):
    h: Vector


class Obstacle(_Kind, frozen=True, tag="obstacle"):
    pass


class FromPool(_Kind, frozen=True, tag="pool"):
    proof: Tree | Subsets | Independent | Rank | Lattice | Obstacle
    examples: tuple[PoolExample, ...] = ()


Evidence = (
    Representer
    | BiasedSquare
    | Radial
    | BiasedHinge
    | BiasedLogistic
    | Interpolation
    | Relation
    | Corner
    | Ray
    | WrittenSet
    | BoxedSet
    | Unteachable
    | FromPool
)


class Teach(_Part, frozen=True, kw_only=True):
    """The claims `teach` and `pool`, without their headers."""

    lower: int | None
    upper: int | None
    learner: Learner
    target: Target | AlgebraicPolynomial
    evidence: Evidence
    scale: fmpq = fmpq(1)
    refutation: dict[str, Any] | UnsetType = UNSET
    pool: Rows | None = None
