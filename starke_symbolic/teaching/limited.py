"""A polynomial kernel, and labels or points that are limited: which sizes to search."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from random import Random

import numpy as np
from flint import fmpq
from msgspec import UNSET
from msgspec.structs import replace
from threadpoolctl import threadpool_limits

from starke_symbolic.algebra.decimals import decimal, rational_near
from starke_symbolic.algebra.numbers import ONE
from starke_symbolic.certificates.arguments import Argued, direct_bound
from starke_symbolic.effort import report
from starke_symbolic.errors import CertificateError, LimitError, UndecidedError
from starke_symbolic.learners.loss_families import PiecewiseLoss
from starke_symbolic.proof.kernel.findings import size_of
from starke_symbolic.proof.kernel.teaching.boxed_set import Moments
from starke_symbolic.proof.kernel.teaching.claim import (
    TeachCertificate,
    check_evidence,
    condition_of,
)
from starke_symbolic.proof.kernel.teaching.condition import Condition
from starke_symbolic.proof.kernel.teaching.parts import Evidence, Representer
from starke_symbolic.rank.floats import log_size
from starke_symbolic.teaching.free_points import FreePoints, Trial
from starke_symbolic.teaching.refutations import Refuter
from starke_symbolic.teaching.request import Request, by_rank, unteachable
from starke_symbolic.teaching.to_evidence import boxed, short_multiple, written

MOST_EQUATIONS = 130
_LARGEST_SIZE = 10**9
"""Past this, one example more or less is lost in the rounding of doubles."""
_TRIES = (10, 80)
"""At each size: on the way up to a first set, and then on the way down."""
_FEW_EQUATIONS = 25
"""With more, the tries are cut down in proportion to their cost."""
_AMPLE_ROOM = 1e-3
"""A descent aims this far inside the limits first, since it ends on any that it meets."""
_NEARLY = 1e-5
_MOST_WRITTEN_UNKNOWNS = 45


def within_limits(request: Request, best: TeachCertificate | None) -> Iterator[TeachCertificate]:
    """What improves on the best set that a construction gave, if one did."""
    condition, learner = request.condition, request.learner
    refuter = (
        Refuter(condition) if learner.family == "polynomial" and learner.goal is UNSET else None
    )
    if refuter and best is None and (argument := refuter.of_every_size()):
        yield unteachable(condition, argument)
        return
    lower = _known_bound(request, best)
    if refuter:
        lower = refuter.best(lower, (best and best.upper) or _LARGEST_SIZE**2)
        if best is not None and lower.value > (best.lower or 0):
            best = replace(best, lower=int(lower.value), argument=lower.argument)
            yield best
    with suppress(CertificateError, LimitError):
        smaller = SetSearch(request, refuter).smaller_sets(
            int(lower.value), best.upper if best else None
        )
        for found in smaller:
            argument = lower.argument
            if isinstance(argument, Representer):
                argument = replace(argument, factor=argument.factor / found.scale)
            best = replace(found, lower=int(lower.value), argument=argument)
            yield best
    if best is None:
        least_text = decimal(fmpq(int(lower.value)), 10)
        raise UndecidedError(
            f"undecided: no set was found for the learner with {learner}. If there is one, it has "
            f"at least {least_text} examples. The search takes up to {MOST_EQUATIONS} monomials "
            f"and {_LARGEST_SIZE:,} examples; another seed, or fewer limits, may give a set"
        )


def _known_bound(request: Request, best: TeachCertificate | None) -> Argued:
    """For the target itself, where the best set so far may be for a multiple."""
    condition, rank = request.condition, None
    if best is not None and best.scale == 1:
        return Argued(best.lower or 0, best.argument)
    if best is not None and isinstance(best.argument, Representer):
        rank = Argued(best.lower or 0, replace(best.argument, factor=best.scale))
    elif condition.learner.family == "polynomial" and not condition.is_constant:
        *_, last = request.bounds()
        rank = by_rank(last.lower)
    return direct_bound(condition, rank)


@dataclass
class SetSearch:
    request: Request
    refuter: Refuter | None
    _lower: int = 0
    _last: Trial | None = None
    _patience: int = 0
    """How many more sets that no box proves are tried for exact numbers, at this size."""

    def __post_init__(self) -> None:
        target, learner = self.request.target, self.request.learner
        self._unit = ONE
        if learner.goal is not UNSET and target.terms:
            largest = max(abs(rational_near(c)) for _, c in target.terms)
            self._unit = fmpq(10) ** -round(log_size(largest))
        self._points = FreePoints(Moments.of(Condition(target.scaled(self._unit), learner)))
        self._random = Random(self.request.seed)

    def smaller_sets(self, lower: int, upper: int | None) -> Iterator[TeachCertificate]:
        """Ever smaller ones. Their lower bounds are left for the caller to state."""
        self._lower = lower
        equations, size = len(self._points.target.moments), max(lower, 1)
        if equations > MOST_EQUATIONS or lower > _LARGEST_SIZE:
            return
        while size < (upper or 40 * (lower + equations)):
            if found := self._of_size(size, _TRIES[0]):
                yield found
                upper = size
            size += 1 + (size - lower) // 2
        step = 1
        while upper is not None and upper > lower:
            size = max(lower, upper - step)
            if found := self._of_size(size, _TRIES[1]):
                yield found
                upper, step = size, 2 * step
            elif step > 1:
                lower, step = size + 1, 1
            # Parity, as of two classes that must balance, can rule out a size and not the next.
            elif size > lower and (found := self._of_size(size - 1, _TRIES[0])):
                yield found
                upper = size - 1
            else:
                return

    def _of_size(self, size: int, tries: int) -> TeachCertificate | None:
        target, random = self._points.target, self._random
        equations = len(target.moments)
        roomy = -(-equations // max(len(target.basis), 1))
        if self.request.learner.family == "unregularized":
            roomy = equations + 1
        split = self.refuter.open_split(size) if self.refuter else None
        self._patience = 1 + tries // 20
        for attempt in range(max(2, min(tries, tries * _FEW_EQUATIONS**2 // equations**2))):
            report(f"looking for a set of {size} examples")
            least = split or 0
            plus = random.choice([least, min(least + 1, size), random.randint(least, size)])
            if attempt % 3 == 2 or split is None:
                plus = max(least, round(size * random.betavariate(3, 3)))
            if all(sum(e) % 2 for e in target.exponents):
                plus = size  # An example and its negative are alike.
            count = min(size, roomy + random.choice([0, 1, 2, roomy + 2]))
            with threadpool_limits(1), np.errstate(all="ignore"):
                trial = self._points.start((plus, size - plus), count, random)
                if self._last and attempt % 2 == 0 and sum(self._last.copies) > size:
                    trial = self._last.thinned(size, random)
                trial = self._points.solved(trial, _AMPLE_ROOM)
                trial = self._points.solved(trial) if trial.error < 30 * _AMPLE_ROOM else trial
                found = (
                    self._certificate(trial, is_least=size == self._lower)
                    if trial.error < _NEARLY
                    else None
                )
            if found:
                self._last = trial
                return found
        return None

    def _certificate(self, trial: Trial, *, is_least: bool) -> TeachCertificate | None:
        request, search, multiple = self.request, self._points, ONE
        if request.learner.goal is not UNSET:
            multiple, trial = short_multiple(search, trial)
            multiple *= self._unit
            search = FreePoints(
                Moments.of(Condition(request.target.scaled(multiple), request.learner))
            )
        box = self._accepted(boxed(search, trial) if trial.is_solved else None, multiple)
        is_short = trial.free.sum() <= _MOST_WRITTEN_UNKNOWNS
        if (
            is_short
            and isinstance(request.learner.loss, PiecewiseLoss)
            and ((not box and self._patience) or (box and is_least))
        ):
            self._patience -= not box
            exact = written(search, trial, len(request.target.variables))
            return self._accepted(exact, multiple) or box
        return box

    def _accepted(self, evidence: Evidence | None, multiple: fmpq) -> TeachCertificate | None:
        if evidence is not None:
            claim = TeachCertificate(
                lower=0,
                upper=0,
                learner=self.request.learner,
                target=self.request.target,
                scale=multiple,
            )
            with suppress(CertificateError, LimitError, UndecidedError):
                size = size_of(check_evidence(condition_of(claim), evidence).examples)
                return replace(claim, upper=size, evidence=evidence)
        return None
