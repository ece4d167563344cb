"""The default method: add the best rows as centres, move them all, and drop those not needed."""

from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from starke_symbolic.approximation.goal import Goal, Trial
from starke_symbolic.approximation.motion import move_centres
from starke_symbolic.approximation.selection import add_centres, drop_centres, fresh_starts
from starke_symbolic.effort import report

_GROWTH = 5
"""One centre is added at a time for every so many that there are."""
_SHORT_MOVE = 25
_LONG_MOVE = 150
_EXCHANGES = 4
_FEW = 8

Trials = Generator[Trial, None, Trial]
"""A search yields every trial that it makes on the way, and returns the one that it settles on."""


@dataclass(frozen=True)
class Greedy:
    goal: Goal
    random: np.random.Generator
    on_rows: bool = False

    def with_centres(self, count: int) -> Trials:
        grown = yield from self.grow(self.goal.nothing, count, self.goal.resolution)
        return (yield from self.polish(grown))

    def reaching(self, error: float, most: int, start: Trial | None = None) -> Trials:
        """The fewest centres found to reach the error, or else the lowest error."""
        error = max(error, self.goal.resolution)
        trial = yield from self.grow(self.goal.nothing if start is None else start, most, error)
        if trial.error > error:
            trial = yield from self.polish(trial, error)
        stride = max(1, len(trial) // (2 * _GROWTH))
        while trial.error <= error and stride and len(trial) > 1:
            smaller = drop_centres(self.goal, trial, min(stride, len(trial) - 1))
            smaller = yield from self.polish(smaller, error, _EXCHANGES if stride == 1 else 0)
            if smaller.error <= error:
                trial = smaller
            else:
                stride //= 2
        return trial

    def polish(self, trial: Trial, enough: float = 0.0, exchanges: int = _EXCHANGES) -> Trials:
        """Ever better trials of one size. An exchange of centres can leave a local minimum."""
        trial = self._move(trial, _LONG_MOVE, enough)
        yield trial
        for attempt in range(exchanges):
            if trial.error <= max(enough, self.goal.resolution):
                break
            count = 1 + attempt * max(1, len(trial) // (2 * _GROWTH))
            larger = self._move(add_centres(self.goal, trial, count, self.random), _SHORT_MOVE, 0)
            other = drop_centres(self.goal, larger, len(larger) - len(trial))
            other = self._move(other, _LONG_MOVE, enough)
            if other.error < trial.error:
                trial = other
                yield trial
        # With few centres the minima lie far apart, and a search from afar is cheap.
        if exchanges and len(trial) <= _FEW and trial.error > max(enough, self.goal.resolution):
            for start in fresh_starts(self.goal, trial, exchanges, self.random):
                if (other := self._move(start, _LONG_MOVE, enough)).error < trial.error:
                    trial = other
                    yield trial
        return trial

    def grow(self, trial: Trial, most: int, enough: float) -> Trials:
        while len(trial) < most and trial.error > enough:
            report(f"choosing centre {len(trial) + 1}")
            count = min(max(1, len(trial) // _GROWTH), most - len(trial))
            larger = add_centres(self.goal, trial, count, self.random)
            larger = self._move(larger, _SHORT_MOVE, enough)
            # Under a free bias the first centre gains nothing, for its weight must be 0.
            if len(trial) and larger.error > trial.error - self.goal.resolution:
                break
            trial = larger
            yield trial
        return trial

    def _move(self, trial: Trial, steps: int, enough: float) -> Trial:
        return trial if self.on_rows else move_centres(self.goal, trial, steps, enough)
