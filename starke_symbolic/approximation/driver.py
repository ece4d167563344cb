"""From a size or an error to a hypothesis: the methods, and what counts as better."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from starke_symbolic.approximation.copies import count_examples, squeeze
from starke_symbolic.approximation.goal import Goal, Trial
from starke_symbolic.approximation.greedy import Greedy
from starke_symbolic.approximation.kernels import FloatPolynomial, Floats
from starke_symbolic.effort import report
from starke_symbolic.errors import InputError

MethodName = Literal["greedy", "nystrom"]

_SQUEEZED_SHARES = (1, 0.8, 0.55, 0.3)


@dataclass(frozen=True)
class Settings:
    method: MethodName = "greedy"
    on_rows: bool = False
    draws: int = 1
    seed: int = 0


@dataclass(frozen=True)
class Wish:
    """The least error within a size, or else the least size within an error."""

    size: int | None
    error: float
    fewest: int = -1
    """No smaller set is within the error, so one of this size ends the search."""

    def rank(self, size: int, error: float) -> tuple[float, ...]:
        """Lower is better."""
        if self.size is not None:
            return (size > self.size, error, size)
        return (0, size, error) if error <= self.error else (1, error, size)


class Nystrom:
    """The baseline of Qian et al., section 5: the best of several random choices of rows.

    A draw is an order of the rows, and its first m rows are its choice of m centres. So a draw's
    error falls as m grows, and the least m that reaches an error is found by bisection.
    """

    def __init__(self, goal: Goal, rows: Floats, random: np.random.Generator, draws: int) -> None:
        self.goal, self._rows = goal, np.unique(goal.inside(rows), axis=0)
        self._seeds = random.integers(2**63, size=draws)
        self._errors: list[dict[int, float]] = [{0: goal.nothing.error} for _ in range(draws)]

    def with_centres(self, count: int) -> Iterator[Trial]:
        return (self._trial(draw, count) for draw in range(len(self._seeds)))

    def reaching(self, error: float, most: int) -> Iterator[Trial]:
        ceiling = min(most, len(self._rows))
        for draw, known in enumerate(self._errors):
            # Only a count below the best so far is of use, so most draws are tried just once.
            while True:
                low = max(m for m in known if m == 0 or known[m] > error)
                if low >= ceiling:
                    break
                high = min((m for m in known if m > low), default=np.inf)
                if high == low + 1:
                    ceiling = low
                elif high <= ceiling:
                    yield self._trial(draw, (low + int(high)) // 2)
                else:
                    yield self._trial(draw, ceiling if draw else min(2 * low + 1, ceiling))

    def _trial(self, draw: int, count: int) -> Trial:
        report(f"Nyström draw {draw + 1} of {len(self._seeds)}, with {count} centres")
        order = np.random.default_rng(self._seeds[draw]).permutation(len(self._rows))
        trial = self.goal.at(self._rows[order[:count]]).best()
        self._errors[draw][count] = trial.error
        return trial


def trials(goal: Goal, wish: Wish, most: int, settings: Settings) -> Iterator[Trial]:
    """Every trial of the search, good or bad. None has more than `most` centres."""
    random, rows = np.random.default_rng(settings.seed), goal.rows
    if settings.method == "greedy" and not (settings.on_rows and isinstance(rows, FloatPolynomial)):
        greedy = Greedy(goal, random, settings.on_rows)
        if wish.size is None:
            return _greedy_reaching(greedy, wish.error, most)
        return _greedy_within(greedy, wish.size, most)
    if isinstance(rows, FloatPolynomial):
        raise InputError("a polynomial has no rows to take centres from; use the default method")
    nystrom = Nystrom(goal, rows, random, settings.draws)
    if wish.size is None:
        return nystrom.reaching(wish.error, most)
    return _nystrom_within(nystrom, wish.size, most)


def _greedy_within(greedy: Greedy, size: int, most: int) -> Iterator[Trial]:
    path = []
    for trial in greedy.with_centres(min(size, most)):
        path.append(trial)
        yield trial
    if count_examples(greedy.goal, path[-1]) <= size:
        return
    # Fewer centres leave more copies for each.
    counts = (max(1, share * len(path[-1])) for share in _SQUEEZED_SHARES)
    for trial in dict.fromkeys([t for t in path if len(t) <= count][-1] for count in counts):
        yield squeeze(greedy.goal, trial, size, on_rows=greedy.on_rows)


def _greedy_reaching(greedy: Greedy, error: float, most: int) -> Iterator[Trial]:
    goal = greedy.goal
    found = yield from greedy.reaching(error, most)
    if found.error > error:
        return
    found = yield from greedy.polish(found, exchanges=0)
    too_few, enough = len(found) - 1, count_examples(goal, found)
    if enough == len(found):
        return
    # More centres leave an error to spare, which can be spent on lighter shares.
    starts = [found]
    for count in (len(found) * 5 // 4 + 1, 2 * len(found) + 1):
        if count < min(enough, most):
            starts.append((yield from greedy.grow(starts[-1], count, goal.resolution)))
    while too_few + 1 < enough:
        size = (too_few + enough) // 2
        for start in (start for start in reversed(starts) if len(start) <= size):
            trial = squeeze(goal, start, size, on_rows=greedy.on_rows)
            yield trial
            if trial.error <= error:
                enough = count_examples(goal, trial)
                break
        else:
            too_few = size


def _nystrom_within(nystrom: Nystrom, size: int, most: int) -> Iterator[Trial]:
    """The paper's method takes the copies as they come, so try fewer centres until some fit."""
    count, fits = min(size, most), False
    while count and not fits:
        for trial in nystrom.with_centres(count):
            fits |= count_examples(nystrom.goal, trial) <= size
            yield trial
        count = count * 9 // 10
