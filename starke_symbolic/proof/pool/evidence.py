"""The evidence about a pool, as a certificate holds it. Rows are counted from 0, among those that
are within the radius."""

from msgspec import Struct

from starke_symbolic.algebra.matrices import Vector
from starke_symbolic.proof.lower.rules import LowerProof
from starke_symbolic.proof.stated import Written


class PoolExample(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    row: int
    weight: Written
    """The α of the target's term α·k(x, ·) that all the copies supply together."""
    copies: int
    y: Written | None = None
    """If it is left out, the checker derives it from the weight."""


class _Tagged(Struct, frozen=True, forbid_unknown_fields=True, tag_field="kind"):
    pass


class Split(_Tagged, frozen=True, tag="split"):
    """Sets with at most `count` examples of a choice, and then those with more."""

    choice: int
    count: int


class Leaf(_Tagged, frozen=True, tag="leaf"):
    h: Vector


class Tree(_Tagged, frozen=True, tag="tree"):
    nodes: tuple[Split | Leaf, ...]


class Subsets(_Tagged, frozen=True, tag="subsets"):
    size: int


class Independent(_Tagged, frozen=True, tag="independent"):
    weights: tuple[Written, ...]


class Rank(_Tagged, frozen=True, tag="rank"):
    lower_proof: LowerProof


class Lattice(_Tagged, frozen=True, tag="lattice"):
    h: Vector


class Obstacle(_Tagged, frozen=True, tag="obstacle"):
    """One that the checker finds from the target, the learner and the pool alone."""


PoolProof = Tree | Subsets | Independent | Rank | Lattice | Obstacle


class FromPool(_Tagged, frozen=True, tag="pool"):
    """The examples are none if the proof shows that no set teaches."""

    proof: PoolProof
    examples: tuple[PoolExample, ...] = ()
