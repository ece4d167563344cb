"""Terms inside a box: Krawczyk's test on every equation of a summand.

The summand is a form with rational coefficients, in as many variables as the basis has vectors.
The system has one equation for each monomial, so none can be dropped, and as many free
coordinates; the weights and the other coordinates keep their stated rational values.
"""

from flint import fmpq

from starke_symbolic import limits
from starke_symbolic.algebra.contraction import Coordinate, MomentSystem, isolate
from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.monomials import count_monomials
from starke_symbolic.errors import CertificateError
from starke_symbolic.proof.kernel.ranks.witnesses import BoxTerms, Term
from starke_symbolic.proof.kernel.reasons import require


def check_box(box: BoxTerms, whole: Form, dual_form: Form | None) -> tuple[Form, list[Term]]:
    """The summand in the variables of the whole form, and its terms."""
    _check_shapes(box, whole)
    require(dual_form is not None or not box.shares, "only a teaching set's box can state shares")
    summand = Form.stated(len(box.basis), box.summand)
    require(summand.degree == whole.degree, "a box's summand has the wrong degree")
    local_dual_form = dual_form.mapped(box.basis) if dual_form is not None and box.shares else None
    system = MomentSystem(summand, box.weights, local_dual_form, box.shares)
    imaginary = box.imaginary or tuple((fmpq(0),) * len(point) for point in box.centre)
    centre = tuple(
        tuple(zip(*parts, strict=True)) for parts in zip(box.centre, imaginary, strict=True)
    )
    solution = isolate(system, centre, box.free, box.radius)
    if solution is None:
        raise CertificateError("a box is not contracted, so it is not proved to hold a solution")
    columns = tuple(zip(*box.basis, strict=True))
    terms = [
        Term(
            weight,
            tuple(
                Coordinate(solution, i, column) if any(column) else fmpq(0) for column in columns
            ),
            solution.is_real,
            box.shares[i] if i < len(box.shares) else None,
        )
        for i, weight in enumerate(box.weights)
    ]
    return summand.mapped(columns), terms


def _check_shapes(box: BoxTerms, whole: Form) -> None:
    dimension, count = len(box.basis), len(box.weights)
    require(0 < dimension <= whole.dimension, "a box's basis is empty or too long")
    require(all(len(row) == whole.dimension for row in box.basis), "a box's basis is misshapen")
    require(
        len(box.centre) == count >= len(box.shares)
        and len(box.imaginary) in (0, count)
        and all(len(point) == dimension for point in (*box.centre, *box.imaginary)),
        "a box's centre does not match its weights and basis",
    )
    equations = count_monomials(dimension, whole.degree) + len(box.shares)
    require(
        len(set(box.free)) == len(box.free) == equations
        and all(0 <= index < count * dimension for index in box.free),
        f"a box needs {equations} distinct free coordinates, one for each equation",
    )
    limits.MATRIX_ENTRIES.enforce(equations * max(equations, count))
    require(box.radius > 0, "a box's radius is not positive")
