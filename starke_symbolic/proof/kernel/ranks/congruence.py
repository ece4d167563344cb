"""The squares that Lagrange's reduction of a quadratic form gives along stated directions.

Let M be the form's matrix of moments, and U a matrix of r directions with rank M ≤ r. Suppose that
E = U·M·Uᵀ factors as L·D·Lᵀ, with L unit lower triangular and D diagonal and invertible. Then
M = Σ PᵢPᵢᵀ/Dᵢ over the rows of P = L⁻¹·U·M.

For M − M·Uᵀ·E⁻¹·U·M vanishes on the kernel of M and on the r directions. As E is invertible, these
span a space of dimension dim ker M + r, which is everything.
"""

from flint import fmpq, fmpq_mat

from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.matrices import matrix, rank, rows_of
from starke_symbolic.algebra.monomials import monomials
from starke_symbolic.algebra.squares import Squares
from starke_symbolic.proof.kernel.ranks.witnesses import Congruence, Term
from starke_symbolic.proof.kernel.reasons import require


def check_congruence(witness: Congruence, form: Form, dual_form: Form | None) -> list[Term]:
    """Terms that sum to the form."""
    count, dimension = len(witness.directions), form.dimension
    require(form.degree == 2, "only a quadratic form is decomposed by a congruence")
    require(
        0 < count <= dimension and all(len(row) == dimension for row in witness.directions),
        "a congruence's directions do not fit the form",
    )
    moments, directions = moment_matrix(form), matrix(witness.directions, dimension)
    require(
        count == dimension or rank(moments) <= count,
        "a congruence has fewer directions than the form's rank",
    )
    images = directions * moments
    blocks = zip(rows_of(images * directions.transpose()), rows_of(images), strict=True)
    squares = Squares(
        tuple(gram + image for gram, image in blocks),
        () if dual_form is None else rows_of(moment_matrix(dual_form)),
    )
    require(squares.pivots_are_nonzero(), "a pivot of a congruence is not proved to be nonzero")
    occurs = list(map(any, moments.tolist()))
    return [
        Term(
            squares.weight(i),
            tuple(squares.coordinate(i, j) if occurs[j] else fmpq(0) for j in range(dimension)),
            is_real=True,
            share=None if dual_form is None else squares.share(i),
        )
        for i in range(count)
    ]


def moment_matrix(quadratic: Form) -> fmpq_mat:
    variables = monomials(quadratic.dimension, 1)
    return quadratic.hankel(variables, variables)
