"""Proofs of lower bounds, as a certificate holds them. Each rule's file states its theorem."""

from __future__ import annotations

from msgspec import Struct

from starke_symbolic.algebra.matrices import Rows


class _Rule(Struct, frozen=True, forbid_unknown_fields=True, tag_field="rule"):
    pass


class Restriction(_Rule, frozen=True, tag="restriction"):
    matrix: Rows
    proof: LowerProof


class Flattening(_Rule, frozen=True, tag="flattening"):
    order: int


class Sylvester(_Rule, frozen=True, tag="sylvester"):
    size: int


class RealRoots(_Rule, frozen=True, tag="real-roots"):
    pass


class FinitePoints(_Rule, frozen=True, tag="finite-points"):
    pass


LowerProof = Restriction | Flattening | Sylvester | RealRoots | FinitePoints
