"""Hinge loss: a linear program without a regularizer, and a quadratic one with it."""

from starke_symbolic.effort import report
from starke_symbolic.training.linear import Vector, combination, moved, scaled, solve
from starke_symbolic.training.objective import Minimizer, Objective
from starke_symbolic.training.reals import ONE, ZERO, Real, dot, least, sign, total
from starke_symbolic.training.simplex import least_shortfall


def minimize_hinge(objective: Objective, rate: Real) -> Minimizer:
    """With Ω(t) = rate·t."""
    if objective.is_regularized and objective.samples:
        dual = _Dual(objective, rate)
        while (entering := dual.violator()) is not None:
            dual.drive(*entering)
        hypothesis = objective.from_terms(dual.alphas, dual.bias)
        return Minimizer(hypothesis, scaled(dual.alphas, rate * 2))
    fulls = [sample.y * sample.copies for sample in objective.samples]
    rows = list(map(scaled, objective.design, fulls))
    bounds = [ONE * sample.copies for sample in objective.samples]
    optimum = least_shortfall(rows, bounds, objective.width)
    pulls = [share * full for share, full in zip(optimum.multipliers, fulls, strict=True)]
    return Minimizer(objective.from_values(optimum.point), pulls)


class _Dual:
    """Minimize αᵀKα/2 − Σ αᵢ/yᵢ, with αᵢ between 0 and copies·yᵢ/(2·rate), and Σα = 0 for a bias.

    This is the active set method. The `free` samples lie on the margin, and their system is never
    singular; every other α is at an end of its range. The least index goes first, against cycling.
    """

    def __init__(self, objective: Objective, rate: Real) -> None:
        self.gram, self.has_bias = objective.gram, objective.learner.bias
        # Every example of a smallest teaching set pulls with its full weight, so start there.
        self.alphas = [sample.y * sample.copies / (rate * 2) for sample in objective.samples]
        self.ends = [{sign(alpha): alpha, -sign(alpha): ZERO} for alpha in self.alphas]
        self.free = [self._balance()] if self.has_bias else []
        rows = zip(self.gram, objective.samples, strict=True)
        self.gradient = [dot(row, self.alphas) - 1 / sample.y for row, sample in rows]

    @property
    def bias(self) -> Real:
        return -self.gradient[self.free[0]] if self.has_bias else ZERO

    def violator(self) -> tuple[int, int] | None:
        """A sample whose α should move, and the side to which it should."""
        bias = self.bias
        for j, (alpha, ends) in enumerate(zip(self.alphas, self.ends, strict=True)):
            side = 1 if alpha is ends[-1] else -1
            if j not in self.free and sign(self.gradient[j] + bias) == -side:
                return j, side
        return None

    def drive(self, j: int, side: int) -> None:
        """Move αⱼ until its sample reaches the margin, or it reaches the other end of its range."""
        while j not in self.free:
            report("solving a quadratic program exactly")
            moving = [*self.free, j]
            rates, bias_rate = self._direction(j, side)
            change = combination(rates, [self.gram[i] for i in moving], len(self.gram))
            stops = []
            for i, rate in zip(moving, rates, strict=True):
                if heading := sign(rate):
                    stops.append((i, (self.ends[i][heading] - self.alphas[i]) / rate, heading))
            stops.sort(key=lambda stop: stop[0])
            if sign(curvature := change[j] + bias_rate):
                stops.append((j, -(self.gradient[j] + self.bias) / curvature, 0))
            step = least(room for _, room, _ in stops)
            blocked, _, heading = next(stop for stop in stops if stop[1] is step)
            self.gradient = moved(self.gradient, step, change)
            for i, rate in zip(moving, rates, strict=True):
                self.alphas[i] += rate * step
            if heading:
                self.alphas[blocked] = self.ends[blocked][heading]
                if blocked == j:
                    return
                self.free.remove(blocked)
            if not heading or (self.has_bias and not self.free):
                self.free.append(j)

    def _direction(self, j: int, side: int) -> tuple[Vector, Real]:
        """How the free αs and αⱼ move, and the bias, if the free samples stay on the margin."""
        count, border = len(self.free), [ONE] * self.has_bias
        rows = [[*(self.gram[i][k] for k in self.free), *border] for i in self.free]
        rows += [[*[ONE] * count, ZERO]] * self.has_bias
        pushed = [*(self.gram[i][j] for i in self.free), *border]
        found = solve(rows, scaled(pushed, -side), len(rows))
        return [*found[:count], ONE * side], total(found[count:])

    def _balance(self) -> int:
        """Shrink the heavier class until Σα = 0, and return the last sample that shrank."""
        side = sign(excess := total(self.alphas))
        for i, alpha in enumerate(self.alphas):
            if sign(alpha) == side:
                if sign(alpha - excess) != -side:
                    self.alphas[i] = alpha - excess
                    return i
                self.alphas[i], excess = ZERO, excess - alpha
        return 0
