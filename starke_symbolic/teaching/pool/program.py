"""The pool's integer program for one multiple of the target, in the target's own weights."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property

from flint import fmpq
from msgspec import UNSET, structs

from starke_symbolic.algebra.fields import Scalar
from starke_symbolic.algebra.numbers import ONE, Number, ceiling, sign
from starke_symbolic.learners.learner import Learner
from starke_symbolic.proof.kernel.teaching import pools
from starke_symbolic.proof.kernel.teaching.condition import Condition
from starke_symbolic.proof.kernel.teaching.pools import Choice, weight_range


@dataclass(frozen=True)
class Program(pools.Program):
    scale: fmpq | None = None
    """To teach s·θ, the values are s·g and α = u/(s·Ω*). With None, every weight is allowed."""

    @staticmethod
    def of(condition: Condition) -> "Program":
        plain, scale = (
            pools.Program.of(condition),
            None if condition.learner.seeks_direction else ONE,
        )
        return Program(**{f.name: getattr(plain, f.name) for f in fields(plain)}, scale=scale)

    def at(self, scale: fmpq) -> "Program":
        return self if scale == self.scale else replace(self, scale=scale)

    @cached_property
    def learner(self) -> Learner:
        """Its goal is the multiple."""
        return structs.replace(self.condition.learner, goal=UNSET)

    @cached_property
    def unit(self) -> Number:
        """The dual weight of the weight 1."""
        assert self.scale is not None
        norm = self.condition.squared_norm * self.scale**2
        return self.learner.regularizer.omega_star(norm) * self.scale

    def value(self, row: int) -> Scalar:
        assert self.scale is not None
        return self.values[row] * self.scale

    @cached_property
    def choices(self) -> Sequence[Choice]:
        is_signed = self.learner.labels == "sign" and self.scale is not None
        labels = [ONE, -ONE] if is_signed else [None]
        return [self.choice(row, y) for row in range(len(self.rows)) for y in labels]

    def choice(self, row: int, label: fmpq | None) -> Choice:
        if self.scale is None:
            return Choice(row, None, None, None)
        ends = weight_range(self.learner, self.value(row), label)
        return Choice(row, label, *(u if u is None else u / self.unit for u in ends))


def copies_for(choice: Choice, weight: Number) -> int | None:
    """The fewest examples whose range reaches as far as a weight, if any number's does."""
    side = sign(weight)
    end = choice.high if side > 0 else choice.low
    if not side or end is None:
        return abs(side)
    return ceiling(weight / end) if sign(end) == side else None
