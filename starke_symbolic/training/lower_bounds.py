"""A lower bound on the teaching dimension that needs no rational coefficients."""

from starke_symbolic.algebra.monomials import count_monomials, monomials, product
from starke_symbolic.algebra.numbers import ZERO, sign
from starke_symbolic.algebra.real_matrices import echelon
from starke_symbolic.learners.bases import MonomialBasis
from starke_symbolic.learners.functions import Function
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.objective import Objective


def fewest_examples(learner: Learner, target: Function) -> int:
    """For a target that some set teaches.

    Without a regularizer, the examples must span the space. With one, each supplies one kernel
    term: a radial expansion is unique, and a polynomial's terms each add at most 1 to the rank of
    its catalecticant.
    """
    objective = Objective.of(learner, [], target)
    space, weights = objective.basis, objective.locate(target).weights
    if not isinstance(space, MonomialBasis):
        return sum(map(bool, map(sign, weights[: space.width])))
    dimension, kernel = len(target.variables), space.kernel
    size = dimension + kernel.is_affine
    if not objective.is_regularized:
        return count_monomials(size, kernel.degree) + learner.bias
    # The weights are the moments. With a free bias, that of the constant is 0.
    moments = dict(zip(space.exponents, weights, strict=False))
    columns = monomials(size, kernel.degree // 2)
    rows = [
        [moments.get(product(row, column)[:dimension], ZERO) for column in columns]
        for row in monomials(size, kernel.degree - kernel.degree // 2)
    ]
    return len(echelon(rows, len(columns)).pivots)
