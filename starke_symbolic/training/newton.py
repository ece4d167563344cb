"""A smooth loss. Newton's method proposes, and interval Newton encloses.

If z − H(Z)⁻¹·g(z) lies in a box Z around z, where g is the gradient and H(Z) holds every Hessian
on the box, then g has a zero there. The objective is strictly convex, so that is its minimizer.
"""

from functools import partial

from flint import arb, arb_mat, ctx

from starke_symbolic.algebra.arithmetic import BALLS
from starke_symbolic.algebra.numbers import ONE, ZERO, Number, computed, enclose, sign, total
from starke_symbolic.algebra.real_matrices import RealRows, combination, echelon, scaled, transposed
from starke_symbolic.effort import report
from starke_symbolic.errors import UndecidedError
from starke_symbolic.learners.loss_families import SmoothLoss
from starke_symbolic.learners.objective import Objective
from starke_symbolic.training.minimizer import Minimizer

_MOST_STEPS = 1000
_MOST_DOUBLINGS = 6


def minimize_smooth(objective: Objective, rate: Number) -> Minimizer:
    """With Ω(t) = rate·t, on a set for which a minimizer exists."""
    count, bias = len(objective.samples), objective.learner.bias
    # No enclosure proves a number to be 0, so that minimizer is recognized by its gradient.
    at_zero = [sample.y * sample.copies for sample in objective.samples]
    if not any(map(sign, combination(at_zero, objective.design, objective.width))):
        return Minimizer(objective.from_terms([ZERO] * count, ZERO))
    if not objective.is_regularized:
        used = echelon(objective.design, objective.width).pivots
        design = [[row[j] for j in used] for row in objective.design]
        found = dict(zip(used, _Newton(objective, design, [], len(used)).unknowns(), strict=True))
        return Minimizer(
            objective.from_values([found.get(j, ZERO) for j in range(objective.width)])
        )
    used = echelon(transposed(objective.design, objective.basis.width), count).pivots
    for_bias = [ONE] if bias else []
    design = [[*(row[j] for j in used), *for_bias] for row in objective.gram]
    penalty = [scaled(design[i][: len(used)], rate * 2) for i in used]
    unknowns = _Newton(objective, design, penalty, len(used) + bias).unknowns()
    found = dict(zip(used, unknowns, strict=False))
    alphas = [found.get(i, ZERO) for i in range(count)]
    return Minimizer(objective.from_terms(alphas, total(unknowns[len(used) :])))


class _Newton:
    """Minimizes Σ copiesᵢ·loss(⟨designᵢ, z⟩, yᵢ) + zᵀ·penalty·z/2."""

    def __init__(
        self, objective: Objective, design: RealRows, penalty: RealRows, width: int
    ) -> None:
        self.rows = [scaled(row, s.y) for row, s in zip(design, objective.samples, strict=True)]
        assert isinstance(objective.learner.loss, SmoothLoss)
        self.loss = objective.learner.loss
        self.copies = [sample.copies for sample in objective.samples]
        self.penalty, self.width = penalty, width
        self.point, self.enclosure, self.bits = arb_mat(width, 1), arb_mat(width, 1), 0

    def unknowns(self) -> list[Number]:
        return [computed(partial(self._ball, j)) for j in range(self.width)]

    def _ball(self, j: int) -> arb:
        bits = ctx.prec
        for doublings in range(1, _MOST_DOUBLINGS + 1):
            if self.bits < bits:
                with ctx.workprec(bits << doublings):
                    # Nearly dependent examples need a smaller box, and not only more precision.
                    self._refine(ctx.prec // 2)
        if self.bits < bits:
            raise UndecidedError("the learner's minimizer could not be enclosed")
        return self.enclosure[j, 0]

    def _refine(self, bits: int) -> None:
        self.margins = arb_mat([[enclose(entry).real for entry in row] for row in self.rows])
        self.quadratic = arb_mat(self.width, self.width)
        for i, row in enumerate(self.penalty):
            for j, entry in enumerate(row):
                self.quadratic[i, j] = enclose(entry).real
        try:
            self._descend(arb((1, -bits - 32)))
            radius = _size(self.point) * arb((1, -bits)) + arb((1, -2 * bits))
            box = self.point + arb_mat([[arb(0, radius)]] * self.width)
            step = self._hessian(box).solve(self._gradient(self.point), algorithm="precond")
        except ZeroDivisionError:
            return
        if box.contains(self.point - step):
            self.enclosure, self.bits = self.point - step, bits

    def _descend(self, accuracy: arb) -> None:
        for _ in range(_MOST_STEPS):
            report("running Newton's method")
            gradient = self._gradient(self.point).mid()
            step = self._hessian(self.point).mid().solve(gradient, algorithm="approx").mid()
            if not _size(step) > (_size(self.point) + accuracy) * accuracy:
                return
            start = self._value(self.point)
            while self._value(self.point - step) > start:
                step /= 2
            self.point = (self.point - step).mid()

    def _value(self, z: arb_mat) -> arb:
        pairs = zip((self.margins * z).entries(), self.copies, strict=True)
        penalty: arb = (z.transpose() * self.quadratic * z)[0, 0] / 2
        return sum((self.loss.at_margin(margin) * copies for margin, copies in pairs), penalty)

    def _gradient(self, z: arb_mat) -> arb_mat:
        pairs = zip((self.margins * z).entries(), self.copies, strict=True)
        weights = arb_mat([[self.loss.dual_weight(m, 1, BALLS) * copies] for m, copies in pairs])
        return self.quadratic * z - self.margins.transpose() * weights

    def _hessian(self, z: arb_mat) -> arb_mat:
        pairs = zip((self.margins * z).entries(), self.copies, strict=True)
        bends = [self.loss.curvature(margin) * copies for margin, copies in pairs]
        rows = zip(self.margins.tolist(), bends, strict=True)
        bent = arb_mat([[entry * bend for entry in row] for row, bend in rows])
        return self.quadratic + self.margins.transpose() * bent


def _size(vector: arb_mat) -> arb:
    return sum((entry.abs_upper() for entry in vector.entries()), arb(0)).abs_upper()
