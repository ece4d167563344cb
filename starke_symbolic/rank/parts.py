"""Decompositions and bounds, as the search holds them."""

from collections.abc import Iterable
from dataclasses import dataclass

from msgspec.structs import replace

from starke_symbolic.algebra.matrices import Rows, matrix, rows_of
from starke_symbolic.algebra.orbits import Orbit
from starke_symbolic.proof.lower.check import check_lower
from starke_symbolic.proof.lower.rules import LowerProof
from starke_symbolic.proof.problem import RankProblem
from starke_symbolic.proof.upper.witnesses import BoxTerms, Decomposition

Part = Orbit | BoxTerms
Parts = tuple[Part, ...]


@dataclass(frozen=True)
class Floor:
    """A lower bound with its proof."""

    value: int
    proof: LowerProof

    @staticmethod
    def by(problem: RankProblem, proof: LowerProof) -> "Floor":
        return Floor(check_lower(problem, proof).value, proof)


@dataclass(frozen=True)
class Bounds:
    lower: Floor
    upper: int
    decomposition: Decomposition


def size(parts: Iterable[Part]) -> int:
    return sum(part.size if isinstance(part, Orbit) else len(part.weights) for part in parts)


def lift(parts: Iterable[Part], basis: Rows) -> Parts:
    """Read each point as coordinates in this basis."""
    return tuple(
        part.lifted(basis) if isinstance(part, Orbit) else _lifted_box(part, basis)
        for part in parts
    )


def is_allowed(problem: RankProblem, orbits: Iterable[Orbit]) -> bool:
    """Whether the points are real, and finite, where the problem asks for that."""
    return all(
        (not problem.affine or bool(orbit.point[-1])) and (not problem.real or orbit.is_real)
        for orbit in orbits
    )


def _lifted_box(box: BoxTerms, basis: Rows) -> BoxTerms:
    return replace(box, basis=rows_of(matrix(box.basis, len(basis)) * matrix(basis, len(basis[0]))))
