"""System (6): Σᵢ yᵢ^β = m_β for every monomial β, in the unknowns y1_1, y1_2, …, ym_d."""

from flint import fmpq_mpoly, fmpq_mpoly_ctx

from starke_symbolic import limits
from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.monomials import count_monomials, enforce_size, monomials


def unknowns(dimension: int, terms: int) -> tuple[str, ...]:
    """In the paper's order, largest first."""
    limits.VARIABLES.enforce(dimension * terms)
    return tuple(f"y{i + 1}_{j + 1}" for i in range(terms) for j in range(dimension))


def system(form: Form, terms: int) -> list[fmpq_mpoly]:
    """Each equation as its left side minus its right, under the degree-lexicographic order."""
    dimension = form.dimension
    space = fmpq_mpoly_ctx.get(unknowns(dimension, terms), "deglex")
    enforce_size(terms * count_monomials(dimension, form.degree), dimension * terms)
    blank = (0,) * dimension
    return [
        space.from_dict({blank * i + e + blank * (terms - 1 - i): 1 for i in range(terms)})
        - form.moment(e)
        for e in monomials(dimension, form.degree)
    ]
