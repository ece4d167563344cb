"""From a pool to ever tighter bounds: quick sets first, then proofs, then the integer program."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import inf

import numpy as np
from flint import fmpq
from msgspec import UNSET
from msgspec.structs import asdict

from starke_symbolic import limits
from starke_symbolic.algebra.matrices import Rows, independent_columns
from starke_symbolic.algebra.numbers import ONE, ZERO
from starke_symbolic.errors import InputError, LimitError, UndecidedError
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.losses.loss import CONVEX, SmoothLoss
from starke_symbolic.learners.targets import Expansion, Target
from starke_symbolic.learners.wording import counted
from starke_symbolic.proof.checker import Theorem
from starke_symbolic.proof.learners.representer import Penalized
from starke_symbolic.proof.lower.rules import Flattening
from starke_symbolic.proof.pool import evidence as kinds
from starke_symbolic.proof.pool.check import check_bound, obstacle
from starke_symbolic.proof.pool.claim import (
    PoolCertificate,
    is_constant,
    missing_points,
    within_radius,
)
from starke_symbolic.proof.pool.program import Choice, Program
from starke_symbolic.proof.pool.subsets import spanning_rows, steps
from starke_symbolic.rank.driver import narrow
from starke_symbolic.teaching import driver
from starke_symbolic.teaching.pool import bounds
from starke_symbolic.teaching.pool.examples import (
    Examples,
    examples_with,
    is_scaled,
    margin_scale,
    scales,
)
from starke_symbolic.teaching.pool.relaxation import Array, Relaxation, Weights, corrected

_SUBSET_STEPS = 3_000_000
_BRANCH_ENTRIES = 2_000_000
_RESTARTS, _REWEIGHTINGS = 6, 4
_MARGINS = 6
_INTEGER_CHOICES, _INTEGER_SECONDS = 300, 20


def pool_certificates(
    target: Target, learner: Learner, pool: Rows, seed: int
) -> Iterator[PoolCertificate]:
    """Ever tighter certificates, none of them checked yet."""
    stated = partial(PoolCertificate, learner=learner, pool=pool, lower=None, upper=None)
    rows = _usable_rows(target, learner, pool)
    if learner.family == "radial" and missing_points(target, rows):
        yield stated(target=target, evidence=kinds.FromPool(kinds.Obstacle()))
        return
    if (search := _search(target, learner, rows, seed)) is None:
        for free in driver.certificates(target, learner, seed):
            yield PoolCertificate(**asdict(free), pool=pool)
        return
    for lower, upper in search.bounds():
        found = partial(stated, target=search.program.target)
        if lower is None:
            yield found(evidence=kinds.FromPool(search.proof))
        elif upper is not None:
            scale = search.scale if learner.seeks_direction else UNSET
            evidence = kinds.FromPool(search.proof, search.examples)
            yield found(lower=lower, upper=upper, evidence=evidence, scale=scale)
    if search.lower < search.upper == inf:
        raise UndecidedError(
            "undecided: no set from the pool was found that teaches the target exactly, and it is "
            f"proved only that one needs at least {counted(int(search.lower), 'example')}; allow "
            "more labels or more rows, or let `approximate` come close"
        )


def pool_bounds(
    target: Target, learner: Learner, pool: Rows, size: int, seed: int
) -> Iterator[tuple[int | None, int | None]]:
    """Proved bounds, until the lower one reaches a size. They need no set to be found."""
    if (search := _search(target, learner, _usable_rows(target, learner, pool), seed)) is None:
        proved = (Theorem(c).certificate for c in pool_certificates(target, learner, pool, seed))
        yield from ((certificate.lower, certificate.upper) for certificate in proved)
        return
    for lower, upper in search.bounds():
        yield lower, upper
        if search.lower >= size:
            return


def _search(target: Target, learner: Learner, rows: Rows, seed: int) -> "_Search | None":
    """None where the answer with no pool is the answer."""
    if learner.family == "radial":
        return None
    own = target.merged().points if isinstance(target, Expansion) else ()
    if isinstance(target, Expansion):
        target = learner.polynomial_kernel.expand(target)
    if is_constant(target, learner):
        return None
    return _Search(Program.of(target, learner, rows), own, seed)


def _usable_rows(target: Target, learner: Learner, pool: Rows) -> Rows:
    limits.POOL_ROWS.enforce(len(pool))
    driver.require_real(target)
    if not isinstance(learner.loss, CONVEX):
        raise InputError(f"no theorem covers {learner.loss_name} loss")
    if learner.family == "unregularized":
        cause = (
            f"--loss {learner.loss_name}" if learner.loss.learns_direction else "--regularizer 0"
        )
        raise InputError(f"--pool does not go with {cause}: it needs a regularized learner")
    if not (rows := within_radius(pool, learner)):
        raise InputError(f"no row of --pool is within --radius {learner.radius}")
    is_signed = learner.labels == "sign" and learner.seeks_direction
    if is_signed and isinstance(learner.loss, SmoothLoss):
        raise InputError(
            f"--pool does not go with --goal direction for --labels sign and {learner.loss_name} "
            "loss, since the multiple taught would be irrational; allow real labels"
        )
    return rows


class _Search:
    def __init__(self, program: Program, own_points: Rows, seed: int) -> None:
        self.program, self.own_points, self.seed = program, set(own_points), seed
        self.random = np.random.default_rng(seed)
        self.lower: float = 0
        self.upper: float = inf
        self.proof: kinds.PoolProof = kinds.Obstacle()
        self.examples: Examples = ()
        self.scale = ONE

    def bounds(self) -> Iterator[tuple[int | None, int | None]]:
        """At each improvement, with None for infinity. The checker's functions give both."""
        told = (0.0, inf)
        for _ in self.stages():
            if (self.lower, self.upper) != told:
                told = self.lower, self.upper
                lower, upper = (None if bound == inf else int(bound) for bound in told)
                yield lower, upper
            if self.lower == self.upper:
                return

    def stages(self) -> Iterator[None]:
        """Yields whenever a bound may have moved."""
        program = self.program
        if obstacle(program):
            self.prove(kinds.Obstacle())
        else:
            self.by_basis()
        yield
        relaxation = Relaxation(program)
        offer = partial(self.offer_amounts, relaxation)
        self.prove(bounds.branch_and_bound(relaxation, 0, offer))
        yield
        if not self.examples and (lattice := bounds.outside_lattice(program)):
            self.prove(lattice)
        used = self.by_reweighting(relaxation)
        yield
        self.by_rank()
        yield
        yield from self.by_subsets()
        # With no limit on any weight, its linear programs tell HiGHS next to nothing.
        self.by_integer_program(relaxation, used, _INTEGER_SECONDS if relaxation.costs.any() else 2)
        yield
        for scale in (chosen := self.margins()):
            fixed = Relaxation(program.at(scale))
            if used := self.by_reweighting(fixed):
                self.by_integer_program(fixed, used, _INTEGER_SECONDS / len(chosen))
            yield
        count, width = len(program.choices), len(program.wanted)
        splits = _BRANCH_ENTRIES // (4 * count * width + width**3 + 3000)
        splits = min(splits, (limits.POOL_TREE.most // len(program.rows) - 1) // 2)
        self.prove(bounds.branch_and_bound(relaxation, splits, offer))
        yield

    def prove(self, proof: kinds.PoolProof) -> None:
        if (value := check_bound(self.program, proof).value) > self.lower:
            self.lower, self.proof = value, proof

    def offer(self, program: Program, weights: Weights | None) -> None:
        if weights is None:
            return
        for scale in [program.scale] if program.scale else scales(program, weights):
            if len(weights) >= self.upper:
                return
            examples = examples_with(program.at(scale), weights)
            if examples and (size := sum(e.copies for e in examples)) < self.upper:
                self.upper, self.examples, self.scale = size, examples, scale

    def offer_amounts(self, relaxation: Relaxation, amounts: Array | None) -> float:
        if amounts is not None:
            counts = relaxation.copies(amounts)
            if (int(counts.sum()) if relaxation.program.scale else 0) < self.upper:
                self.offer(relaxation.program, relaxation.exact_weights(amounts))
        return self.upper

    def by_basis(self) -> None:
        """Exact algebra alone, so it does not matter how ill conditioned the features are."""
        program = self.program
        basis = independent_columns(program.matrix.transpose())
        own = [j for j, x in enumerate(program.rows) if self.own_points and x in self.own_points]
        for rows in (own, basis):
            weights = corrected(program, [(Choice(j, None, None, None), ZERO) for j in rows])
            self.offer(program, weights)
        if weights is None:
            self.prove(bounds.outside_span(program, basis))
        elif len(basis) == len(program.rows):
            by_row = {choice.row: weight for choice, weight in weights}
            self.prove(kinds.Independent(tuple(by_row.get(j, ZERO) for j in basis)))
        else:
            self.prove(kinds.Tree((bounds.own_leaf(program),)))

    def by_rank(self) -> None:
        problem = Penalized.of(self.program.target, self.program.learner).problem
        self.prove(kinds.Rank(Flattening(problem.form.degree // 2)))
        with suppress(LimitError, UndecidedError):
            if self.lower < min(self.upper, len(self.program.wanted)):
                self.prove(kinds.Rank(next(narrow(problem, self.seed)).lower.proof))

    def by_subsets(self) -> Iterator[None]:
        program = self.program
        while (size := int(self.lower)) < len(program.wanted):
            # Part of the pool proves nothing, but may hold a set.
            part = program
            while steps(part, size) > _SUBSET_STEPS:
                count = len(part.rows) * 3 // 4
                part = replace(part, rows=part.rows[:count], features=part.features[:count])
            if len(part.rows) >= size and (rows := spanning_rows(part, size)) is not None:
                guesses = [(Choice(j, None, None, None), ZERO) for j in rows]
                self.offer(program, corrected(program, guesses))
                yield
                return
            if part is not program or len(part.rows) < size:
                return
            self.lower, self.proof = size + 1, kinds.Subsets(size)
            yield

    def by_reweighting(self, relaxation: Relaxation) -> list[int]:
        """A column that was little used costs more the next time. Gives the choices ever used."""
        used: list[int] = []
        for restart in range(_RESTARTS):
            extra = self.random.random(len(relaxation.costs)) ** bool(restart)
            for _ in range(_REWEIGHTINGS):
                if (amounts := relaxation.solve({}, extra).amounts) is None:
                    return used
                used += np.flatnonzero(relaxation.copies(amounts)).tolist()
                if self.offer_amounts(relaxation, amounts) == self.lower:
                    return used
                extra = 1 / (amounts + 0.1)
        return used

    def by_integer_program(self, relaxation: Relaxation, used: list[int], seconds: float) -> None:
        if self.lower < self.upper:
            others = self.random.permutation(len(relaxation.program.choices))[:_INTEGER_CHOICES]
            amounts = relaxation.integral([*used, *others], self.lower, self.upper - 1, seconds)
            self.offer_amounts(relaxation, amounts)

    def margins(self) -> list[fmpq]:
        """For a direction: 1, and the multiples that put the most rows on the margin."""
        program, learner = self.program, self.program.learner
        if program.scale or (learner.labels == "real" and not learner.max_label):
            return []
        counts = Counter(sorted(margin_scale(program, g) for g in program.values if is_scaled(g)))
        return list(dict.fromkeys([*(scale for scale, _ in counts.most_common(_MARGINS)), ONE]))
