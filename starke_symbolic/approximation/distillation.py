"""A small set on which a learner does well on labelled data (dataset distillation).

The learner is never trained on all of the data, so time and memory grow no faster than the rows.
Each search yields ever better sets, as points and labels.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from flint import fmpq
from scipy.cluster.vq import vq
from scipy.linalg import orth

from starke_symbolic import limits
from starke_symbolic.algebra.decimals import from_float
from starke_symbolic.approximation.bilevel import Bilevel, Taught
from starke_symbolic.approximation.classes import Classes, is_one_hot
from starke_symbolic.approximation.goal import Box, Goal, Trial, steering_rows
from starke_symbolic.approximation.greedy import add_centres
from starke_symbolic.approximation.hinge_solver import solve_shifted
from starke_symbolic.approximation.kernels import Floats, KernelSum, as_columns
from starke_symbolic.approximation.losses import CentredSquareLoss, OneHotLoss, SquareLoss
from starke_symbolic.approximation.motion import move_centres, move_with_weights
from starke_symbolic.approximation.smooth_losses import MultinomialLoss, RoundedLoss
from starke_symbolic.approximation.training import FloatLearner
from starke_symbolic.errors import InputError, LimitError
from starke_symbolic.learners.kernels import PolynomialKernel
from starke_symbolic.learners.losses import Square
from starke_symbolic.rank.floats import floats

_HELD_OUT = 1 / 6
_LEAST_HELD_OUT = 20
_RELAXATIONS = (1, 0.1, 0.01, 0.001)
_WORTHWHILE = 0.98
_SHORT_MOVE = 20
_LONG_MOVE = 60
_ADDED_AT_ONCE = 50
_LLOYD_STEPS = 5
_SUBSETS = 20
_INDEPENDENT = 1e-8
_LINEAR = PolynomialKernel(1, fmpq(1), fmpq(0))
_CORNERS = (0.3, 0.1, 0.1, 0.05)
"""How widely the loss's corners are rounded in each round, as a share of the labels' spread."""

CandidateSets = Iterator[tuple[Floats, np.ndarray]]


@dataclass(frozen=True, eq=False)
class Distillation:
    learner: FloatLearner
    rows: Floats
    labels: Floats
    """For a classifier, the number of each row's class."""
    classes: Classes | None = None
    is_multinomial: bool = False
    """Whether that loss takes the place of the learner's."""
    intercept_scaling: float = 0.0
    class_weights: Floats | str | None = None
    """One for each class, or "balanced" for those that give the classes equal totals."""
    keeps_variance: bool = False
    box: Box | None = None

    @property
    def has_free_weights(self) -> bool:
        is_square = isinstance(self.learner.exact.loss, Square)
        return is_square and not self.classes and not self.intercept_scaling

    def sets(self, size: int, seed: int) -> CandidateSets:
        if self.learner.exact.kernel == _LINEAR and not (self.box or self.has_free_weights):
            yield from self._in_subspace(size, seed)
        yield from self._search(size, seed)

    def _search(self, size: int, seed: int) -> CandidateSets:
        random = np.random.default_rng(seed)
        if self.classes:
            return self._with_classes(self.classes, size, random)
        if not self.has_free_weights:
            return self._with_bounded_weights(size, random)
        own = self._linear_fit(size)
        return iter([self._labelled(own)]) if own else self._with_free_weights(size, random)

    def random_subsets(self, size: int, seed: int) -> CandidateSets:
        """What the search must beat. Each has a row of every class, if there are classes."""
        random = np.random.default_rng(seed)
        for _ in range(_SUBSETS):
            order = random.permutation(len(self.rows))
            if self.classes:
                firsts = np.unique(self.labels[order], return_index=True)[1]
                order = np.concatenate([order[firsts], np.delete(order, firsts)])
            yield self._inside(self.rows[order[:size]]), self.labels[order[:size]]

    def _inside(self, points: Floats) -> Floats:
        return points if self.box is None else np.clip(points, *self.box)

    def _ridge_weights(self, labels: Floats, *, centred: bool) -> Floats:
        rows = self.rows - self.rows.mean(axis=0) if centred else self.rows
        return solve_shifted(rows.T @ rows, self.learner.strength(0), rows.T @ labels)

    def _in_subspace(self, size: int, seed: int) -> CandidateSets:
        """The search among the few directions that predict the labels, for a linear learner.

        Its weights stay in the span of its examples. So features of very unequal scales, which
        would stall both the search and the learner's own solver, never come into play.
        """
        labels, is_centred = self.labels, self.learner.exact.bias
        if self.classes:
            labels = np.eye(len(self.classes.names))[labels.astype(int)]
        elif self.intercept_scaling:
            # A few examples teach only a small intercept, so the features must make up the rest.
            labels, is_centred = np.column_stack([labels, np.ones(len(labels))]), False
        basis = orth(as_columns(self._ridge_weights(labels, centred=is_centred)), _INDEPENDENT)
        if 0 < basis.shape[1] < len(basis):
            for points, found in replace(self, rows=self.rows @ basis)._search(size, seed):
                yield points @ basis.T, found

    def _linear_fit(self, size: int) -> Trial | None:
        """A linear learner's own fit, if there is room: a term at each output's weight vector."""
        has_bias, outputs = self.learner.exact.bias, as_columns(self.labels).shape[1]
        if self.learner.exact.kernel != _LINEAR or self.box or size < outputs + has_bias:
            return None
        fit = self._ridge_weights(self.labels, centred=has_bias)
        lengths = abs(as_columns(fit)).max(axis=0) + 1e-300
        centres, weights = (as_columns(fit) / lengths).T, np.diag(lengths)
        if has_bias:
            centres, weights = np.vstack([centres, 0 * centres[0]]), np.vstack([weights, -lengths])
        return Trial(centres, weights.reshape(-1, *self.labels.shape[1:]), 0.0)

    def _with_free_weights(self, size: int, random: np.random.Generator) -> CandidateSets:
        """Under square loss any weights can be taught, so the centres move as for a target.

        Few centres are a regularizer of their own. So the learner's is weakened for as long as that
        lowers the error on rows that are held out, and then those rows join the others.
        """
        kept = random.permutation(np.arange(len(self.rows))[steering_rows(len(self.rows), size)])
        held = int(_HELD_OUT * len(kept))
        if held < _LEAST_HELD_OUT:
            held = 0
        goal = self._goal(kept[held:])
        has_classes = is_one_hot(self.labels) and not self.learner.exact.bias
        trial = goal.nothing
        if has_classes and size >= self.labels.shape[1]:
            means, _ = self._class_means(kept[held:], self.labels.argmax(1), size, random)
            trial = goal.at(means).best()
        for _ in range(len(trial), size, _ADDED_AT_ONCE):
            trial = add_centres(goal, trial, min(_ADDED_AT_ONCE, size - len(trial)), random)
        yield self._labelled(trial)
        least, relaxation = np.inf, 1.0
        for weaker in _RELAXATIONS if held else _RELAXATIONS[:1]:
            moved = self._moved(goal, trial, weaker, _SHORT_MOVE)
            values = KernelSum(goal.kernel, moved.centres, moved.weights)(self.rows[kept[:held]])
            error = self._goal(kept[:held]).loss.total(values) if held else 0
            if error > _WORTHWHILE * least:
                break
            trial, least, relaxation = moved, error, weaker
            yield self._labelled(trial)
        goal = self._goal(kept)
        if has_classes:
            goal = replace(
                goal, loss=OneHotLoss(goal.loss.labels), strength=relaxation * goal.strength
            )
            yield self._labelled(move_with_weights(goal, trial, 2 * _LONG_MOVE))
        else:
            yield self._labelled(self._moved(goal, trial, relaxation, _LONG_MOVE))

    def _goal(self, chosen: np.ndarray) -> Goal:
        learner, rows, labels = self.learner, self.rows[chosen], self.labels[chosen]
        is_centred = learner.exact.bias
        loss = CentredSquareLoss(labels - labels.mean(axis=0)) if is_centred else SquareLoss(labels)
        strength = learner.strength(0) * len(rows) / len(self.rows)
        nothing = KernelSum(learner.kernel, rows[:0], labels[:0])
        return Goal(learner, nothing, rows, loss, strength, 0.0, box=self.box)

    @staticmethod
    def _moved(goal: Goal, trial: Trial, relaxation: float, steps: int) -> Trial:
        # The hypothesis so far sets the scale of the charge on large weights.
        so_far = KernelSum(goal.kernel, trial.centres, trial.weights)
        goal = replace(goal, target=so_far, strength=relaxation * goal.strength)
        return move_centres(goal, goal.at(trial.centres).best(), steps)

    def _labelled(self, trial: Trial) -> tuple[Floats, Floats]:
        function = KernelSum(self.learner.kernel, trial.centres, trial.weights)
        bias = (self.labels - function(self.rows)).mean(axis=0) if self.learner.exact.bias else 0
        labels = function(trial.centres) + bias + self.learner.strength(0) * trial.weights
        return trial.centres, labels

    def _with_classes(
        self, classes: Classes, size: int, random: np.random.Generator
    ) -> CandidateSets:
        count, numbers = len(classes.names), self.labels.astype(int)
        if size < count:
            raise InputError(f"a classifier needs an example of each of its {count} classes")
        points, labels = self._class_means(np.arange(len(numbers)), numbers, size, random)
        targets = self._targets(classes, labels), self._targets(classes, numbers)
        for _, taught in self._rounds(points, *targets):
            yield taught.points, labels

    def _class_means(
        self, kept: np.ndarray, numbers: np.ndarray, size: int, random: np.random.Generator
    ) -> tuple[Floats, np.ndarray]:
        """Points and their classes, which share them equally: k-means within each class."""
        present, frequencies = np.unique(numbers[kept], return_counts=True)
        labels, points = np.sort(np.resize(present[np.argsort(-frequencies)], size)), []
        for number, count in zip(*np.unique(labels, return_counts=True), strict=True):
            own = self.rows[random.permutation(kept[numbers[kept] == number])[: 200 * count]]
            means = np.resize(own, (count, own.shape[1]))
            for _ in range(_LLOYD_STEPS):
                nearest = vq(own, means, check_finite=False)[0]
                for j in np.unique(nearest):
                    means[j] = own[nearest == j].mean(axis=0)
            points.append(means)
        return self._inside(np.vstack(points)), labels

    def _targets(self, classes: Classes, numbers: np.ndarray) -> Floats:
        costs = self.class_weights
        if isinstance(costs, str):
            costs = len(numbers) / len(classes.names) / np.bincount(numbers)
        codes: Floats = classes.codes * (1 if costs is None else costs[:, None])
        return codes.take(numbers, axis=0)

    def _with_bounded_weights(self, size: int, random: np.random.Generator) -> CandidateSets:
        """It starts from the set for square loss, and the true loss gives the final labels."""
        *_, (points, labels) = self._with_free_weights(size, random)
        loss = self.learner.exact.loss
        for problem, taught in self._rounds(points, as_columns(labels), as_columns(self.labels)):
            gram = problem.kernel.matrix(taught.points, taught.points) + problem.constant
            pairs = np.stack([gram @ taught.weights, 2 * problem.strength * taught.weights], -1)
            exact = (map(from_float, pair) for pair in pairs.reshape(-1, 2).tolist())
            found = floats(loss.label(value, u, pinning=True) for value, u in exact)  # type: ignore[misc]
            yield taught.points, found.reshape(labels.shape)

    def _rounds(
        self, points: Floats, targets: Floats, wanted: Floats
    ) -> Iterator[tuple[Bilevel, Taught]]:
        (size, outputs), exact = targets.shape, self.learner.exact
        entries = size**2 * outputs ** (1 + self.is_multinomial)
        if entries > limits.MATRIX_ENTRIES.most:
            most = int(size * (limits.MATRIX_ENTRIES.most / entries) ** 0.5)
            raise LimitError(
                f"with {outputs} outputs, this learner's set can have a size of {most} at most"
            )
        kept = steering_rows(len(self.rows), max(size, outputs))
        rows, spread = self.rows[kept], 1 if self.classes else float(wanted.std()) or 1
        taught = Taught(points, targets, np.zeros_like(targets))
        for number, corner in enumerate(_CORNERS):
            rounded = RoundedLoss.of(exact.loss, corner * spread, has_classes=bool(self.classes))
            problem = Bilevel(
                self.learner.kernel,
                MultinomialLoss() if self.is_multinomial else rounded,
                self.learner.strength(0),
                self.intercept_scaling or (np.inf if exact.bias else 0),
                rows,
                wanted[kept],
                self.box,
                float(self.rows.var()) if self.keeps_variance else None,
            )
            if not number:
                taught = problem.at_best_multiple(taught)
                yield problem, taught
            taught = problem.moved(taught, _LONG_MOVE)
            yield problem, taught
