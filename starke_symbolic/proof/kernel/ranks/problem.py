"""The question that rules and witnesses answer."""

from dataclasses import dataclass

from starke_symbolic.algebra.forms import Form


@dataclass(frozen=True)
class RankProblem:
    """How few terms w·⟨x, z⟩ᵖ sum to the form?"""

    form: Form
    real: bool
    """Whether weights and points must be real."""
    affine: bool = False
    """Whether every point needs a nonzero last coordinate, as under a kernel with c > 0."""
