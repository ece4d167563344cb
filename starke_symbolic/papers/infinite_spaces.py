"""Sections 3.2.2, 3.2.3, 4.3 and 4.4 of Qian et al., and appendix B: radial kernels."""

from collections.abc import Callable
from itertools import combinations, pairwise, product

from flint import fmpq

from starke_symbolic.algebra.numbers import (
    ONE,
    ZERO,
    Number,
    dot,
    least,
    magnitude,
    radical,
    sign,
    total,
)
from starke_symbolic.algebra.real_matrices import RealRows
from starke_symbolic.learners.functions import Function, RealExample
from starke_symbolic.learners.objective import Objective
from starke_symbolic.papers.claim import Faults, NamedValues, unless
from starke_symbolic.papers.instances import Task, expansion
from starke_symbolic.render.words import Objects
from starke_symbolic.training.minimize import minimize
from starke_symbolic.training.settled import brief

_TAILS = (2, 4, 8)
_LOSSES: dict[str, Callable[[Number, fmpq], Number]] = {
    "hinge": lambda value, label: 1 - least([ONE, value * label]),
    "absolute": lambda value, label: magnitude(value - label),
}


def reflection_ties(factor: int) -> Faults:
    """The rival is θ + factor·(Pθ − θ), where P projects onto the term at one point."""
    for kernel, point in product(("gaussian", "laplacian"), (2, -1)):
        task = Task.of(expansion([[point], [0], [1]], [0, 1, -2]), kernel=kernel, gamma=1)
        gram, values, _ = task.terms()
        weights = task.expansion.weights
        rival = [values[0] / gram[0][0] * factor, *(w * (1 - factor) for w in weights[1:])]
        taken = [dot(row, rival) for row in gram]
        differs = sign(taken[0] - values[0]) or sign(dot(taken, rival) - dot(values, weights))
        yield unless(not differs, kernel=kernel)


def witness_converges(ratio: str) -> Faults:
    """The witness is Σ ratio^|n|·k(n, ·). The kernels are positive, so no part of it cancels."""
    for kernel in ("gaussian", "laplacian", "exponential"):
        norms = []
        for start in _TAILS:
            centres = range(start + 1, 2 * start + 1)
            tail = expansion([[n] for n in centres], [fmpq(ratio) ** n for n in centres])
            values = Task.of(tail, kernel=kernel, gamma=1).terms()[1]
            norms.append(dot(values, tail.weights))
        shrinks = all(sign(late * 2 - early) < 0 for early, late in pairwise(norms))
        yield unless(shrinks, kernel=kernel, norms=[brief(x, 4) for x in norms], starts=_TAILS)


def conjugate_is_smooth(power_of_mu: int) -> Faults:
    for mu, kink in product((fmpq(1, 4), ONE, fmpq(3)), (0, 1, 2)):
        # The conjugate's gradient at s is the maximizer of s·z − μz²/2 − kink·|z|.
        gradient = {s: max(abs(s) - kink, ZERO) * sign(s) / mu for s in map(fmpq, range(-4, 5))}
        faults = [
            {"mu": mu, "s": s, "t": t}
            for s, t in combinations(gradient, 2)
            if abs(gradient[s] - gradient[t]) > mu**power_of_mu * abs(s - t)
        ]
        yield faults[0] if faults else None


def _eigenvalues(matrix: RealRows) -> tuple[Number, Number]:
    """Of a symmetric 2 × 2 matrix, the larger first."""
    (a, b), (_, d) = matrix
    spread = radical((a - d) ** 2 + b * b * 4, 2)
    return (a + d + spread) / 2, (a + d - spread) / 2


def _nystrom_error(gram: RealRows, column: tuple[Number, Number], own: Number) -> Number:
    """‖K − K̂‖₂ for one landmark z, from k(xᵢ, z) and k(z, z)."""
    rest = [[gram[i][j] - column[i] * column[j] / own for j in (0, 1)] for i in (0, 1)]
    return _eigenvalues(rest)[0]


def _least_objective(loss: str, points: RealRows, label: fmpq, mu: fmpq) -> Number:
    """The least mean loss plus μ‖f‖²/2, over linear functions."""
    count, origin = len(points), expansion([[0] * len(points[0])], [0])
    task = Task.of(origin, degree=1, loss=loss, regularizer=f"{mu * count / 2}*t")
    objective = Objective.of(
        task.learner, [RealExample(tuple(x), label) for x in points], Function.of(origin)
    )
    found = minimize(objective)
    assert found is not None
    losses = (_LOSSES[loss](value, label) for value in objective.predictions(found.hypothesis))
    return total(losses) / count + found.hypothesis.squared_norm * mu / 2


def nystrom_gap(bound: NamedValues) -> Faults:
    """The bound is factor·μ^mu_power·C₁^(2 − label_power)·C₂^label_power·‖K − K̂‖₂/N."""
    # No term does better than the one at (1, 1), so the first fault found is a counterexample.
    settings = (("hinge", ONE), ("absolute", fmpq(1, 10)), ("hinge", fmpq(3)))
    cases = product(((1, 1), (2, 1)), settings, (fmpq(10), fmpq(1, 4), ONE))
    for landmark, (loss, label), mu in cases:
        # Under ⟨x,z⟩², e₁ and e₂ have K = I, and one term at z is a line in the space.
        column = (ONE * landmark[0] ** 2, ONE * landmark[1] ** 2)
        length, axes = total(column), [[ONE, ZERO], [ZERO, ONE]]
        on_the_line = _least_objective(loss, [[value / length] for value in column], label, mu)
        gap = on_the_line - _least_objective(loss, axes, label, mu)
        slope = _LOSSES[loss](-ONE, label) - _LOSSES[loss](ZERO, label)
        scale = fmpq(bound["factor"]) * mu ** bound["mu_power"]
        constant = scale * slope**2 * (label / slope) ** bound["label_power"]
        most = _nystrom_error(axes, column, length**2) * constant / 2
        shown = {"slope": brief(slope), "gap": brief(gap), "most": brief(most)}
        holds = sign(gap) >= 0 and sign(gap - most) <= 0
        yield unless(holds, loss=loss, label=label, mu=mu, landmark=landmark, **shown)


def last_line_fault(_: Objects) -> list[NamedValues]:
    """The first fault of the bound with which Lemma 12's proof ends."""
    return [next(filter(None, nystrom_gap({"factor": "1/2", "mu_power": -1, "label_power": 1})))]


def sampled_columns(diagonal_power: int) -> Faults:
    eta = 1 + radical(fmpq(8), 2)
    for scale, (a, b, d) in product((fmpq(1, 1000), ONE), ((2, 1, 2), (3, 1, 1), (5, 2, 4))):
        gram = [[a * scale, b * scale], [b * scale, d * scale]]
        error = least(_nystrom_error(gram, (g[0], g[1]), g[i]) for i, g in enumerate(gram))
        diagonal = total(gram[i][i] ** diagonal_power for i in (0, 1))
        most = _eigenvalues(gram)[1] + eta * diagonal * 2
        shown = {"error": brief(error, 4), "most": brief(most, 4)}
        yield unless(sign(error - most) <= 0, a=a, b=b, d=d, scale=scale, **shown)
