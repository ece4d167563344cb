"""Square loss: one linear system."""

from starke_symbolic.training.linear import combination, scaled, solve, transposed
from starke_symbolic.training.objective import Minimizer, Objective
from starke_symbolic.training.reals import ONE, ZERO, Real, total


def minimize_square(objective: Objective, rate: Real) -> Minimizer:
    """With Ω(t) = rate·t. The smaller of the two systems is solved, where both apply."""
    samples, space = objective.samples, objective.space
    if objective.is_regularized and 0 < len(samples) <= objective.width:
        return _by_terms(objective, rate)
    weighted = [scaled(row, s.copies) for s, row in zip(samples, objective.design, strict=True)]
    columns = transposed(objective.design, objective.width)
    normal = [combination(column, weighted, objective.width) for column in columns]
    wanted = combination([sample.y for sample in samples], weighted, objective.width)
    if not objective.is_regularized:
        return Minimizer(objective.from_values(solve(normal, wanted, objective.width)))
    # In terms of the weights, the penalty only adds to the diagonal.
    rows = [[*space.values(row[: space.width]), *row[space.width :]] for row in normal]
    for j in range(space.width):
        rows[j][j] += rate
    weights = solve(rows, wanted, objective.width)
    return Minimizer(objective.from_weights(weights[: space.width], total(weights[space.width :])))


def _by_terms(objective: Objective, rate: Real) -> Minimizer:
    """(K + rate/copies)·α + b = y, and Σα = 0 if there is a bias."""
    count, bias = len(objective.samples), objective.learner.bias
    rows = [[*row, *[ONE] * bias] for row in objective.gram] + [[*[ONE] * count, ZERO]] * bias
    for i, sample in enumerate(objective.samples):
        rows[i][i] += rate / sample.copies
    found = solve(rows, [*(s.y for s in objective.samples), *[ZERO] * bias], len(rows))
    return Minimizer(objective.from_terms(found[:count], total(found[count:])))
