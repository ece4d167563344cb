"""The rank of almost every complex form."""

from starke_symbolic.algebra.monomials import count_monomials


def generic_rank(dimension: int, degree: int) -> int:
    """By Alexander and Hirschowitz it is what counting parameters suggests, with few exceptions."""
    if degree == 2:
        return dimension
    defective = (degree == 4 and 3 <= dimension <= 5) or (degree, dimension) == (3, 5)
    return -(-count_monomials(dimension, degree) // dimension) + defective
