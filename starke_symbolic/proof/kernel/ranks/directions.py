"""Directions of differentiation, which several rules name."""

from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.matrices import Rows
from starke_symbolic.proof.kernel.reasons import require


def require_directions(form: Form, directions: Rows) -> None:
    require(
        0 < len(directions) <= form.dimension
        and all(len(direction) == form.dimension and any(direction) for direction in directions),
        f"a rule needs from 1 to {form.dimension} nonzero directions with {form.dimension} entries",
    )
