"""Blocks for a form f plus a free bias b, whose points may be scaled.

Scaling a point changes its term's weight α, and keeps α·f(x). So the two classes may be given any
total weights U and −U, and the bias then moves the share U·b from the negative class to the other.
A class that f does not need sits at the origin. If the class that gains is the lighter, some U
evens the shares. If not, the least U is the best, and the set is scaled further as s grows.

Let θ never be negative, and let the weights have to sum to 0. Some example has a negative weight,
and so a share of at most 0, or below 0 if b > 0. The others must supply L by themselves, or more
than L. Under hinge loss with a free bias, they also cannot all be at their capacity, as none would
then pin the bias from below. One example at the origin is enough for the negative class.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from starke_symbolic import limits
from starke_symbolic.algebra.inertia import inertia
from starke_symbolic.algebra.numbers import (
    ONE,
    ZERO,
    Number,
    least,
    magnitude,
    sign,
    total,
)
from starke_symbolic.proof.extensions.parameters.blocks import (
    Block,
    EvenTerms,
    Shares,
    WeightedSquare,
)
from starke_symbolic.proof.kernel.ranks.congruence import moment_matrix
from starke_symbolic.proof.kernel.ranks.witnesses import Decomposition
from starke_symbolic.proof.kernel.reasons import require
from starke_symbolic.proof.kernel.teaching.condition import Condition, KernelTerm


def shares_of(condition: Condition, has_one_sign: bool) -> Shares:
    if has_one_sign:
        require(bool(only_sign(condition)), "the theorem for a target of one sign does not apply")
        return OneSignShares(condition)
    is_scaled = condition.learner.bias and not condition.problem.affine
    return ScaledShares(condition) if is_scaled else Shares(condition)


def only_sign(condition: Condition) -> int:
    """That of θ, if it has one, f is a quadratic form, and the weights sum to 0. Otherwise 0."""
    form, own = condition.form, condition.polynomial.without_constant()
    is_balanced = condition.learner.bias or condition.problem.affine
    is_form = own.degree == form.degree == 2 and own.is_homogeneous
    if not (is_form and is_balanced and condition.polynomial.constant == condition.bias):
        return 0
    plus, minus = inertia(moment_matrix(form))
    side = (not minus) - (not plus)
    return side if side * sign(condition.bias) >= 0 else 0


@dataclass(frozen=True)
class _WithoutBias(Shares):
    @cached_property
    def plain(self) -> Shares:
        target = self.condition.polynomial.without_constant()
        return Shares(Condition(target, replace(self.condition.learner, bias=False)))

    def squares(self, decomposition: Decomposition) -> list[WeightedSquare]:
        return self.plain.squares(decomposition)

    def at_origin(self, alpha: Number) -> KernelTerm:
        return KernelTerm(alpha, (ZERO,) * len(self.condition.target.variables), ZERO, ZERO)


class ScaledShares(_WithoutBias):
    def evened(
        self, block: Block, squares: Sequence[WeightedSquare], less: Number = ZERO
    ) -> EvenTerms:
        require(min(block.sizes) > 0, "a block with a free bias needs both signs")
        limits.BLOCK_TERMS.enforce(sum(block.sizes))
        signs = {sign(each.weight) for each in squares}
        bias, count = self.condition.bias, sum(block.sizes)
        plus, minus = (
            n if side in signs else 0 for side, n in zip((1, -1), block.sizes, strict=True)
        )
        # An exchange leaves the bias half a share to move.
        less = self.total * sign(bias) / (2 * count)
        found = self.plain.evened(replace(block, sizes=(plus, minus)), squares, less).terms
        classes = [
            found[:plus] or [self.at_origin(ONE)] * block.sizes[0],
            found[plus:] or [self.at_origin(-ONE)] * block.sizes[1],
        ]
        sums = [each[0].share * len(each) for each in classes]
        moved = self.total * block.sizes[0] / count - sums[0]
        heaviest = -least(-each[0].share for each in classes)
        excess: Number = ZERO
        if not bias:
            weight = magnitude(total(term.alpha for term in found[:plus] or found))
        elif sign(moved * bias) > 0:
            weight, heaviest = moved / bias, self.total / count
        else:
            # So little that no share changes its sign as the set is scaled further.
            excess = least(magnitude(each) for each in sums if sign(each)) / 2
            weight = excess / magnitude(bias)
        kernel = self.condition.learner.polynomial_kernel
        scaled = [
            term.scaled(magnitude(term.alpha) * len(each) / weight, kernel).with_bias(bias)
            for each in classes
            for term in each
        ]
        return EvenTerms(scaled, heaviest, excess)


class OneSignShares(_WithoutBias):
    """A block holds the terms of θ's sign, whose weights sum to ±1."""

    @cached_property
    def side(self) -> int:
        return only_sign(self.condition)

    @property
    def origin(self) -> KernelTerm:
        return self.at_origin(ONE * -self.side).with_bias(self.condition.bias)

    def evened(
        self, block: Block, squares: Sequence[WeightedSquare], less: Number = ZERO
    ) -> EvenTerms:
        others = [(w, tuple(v)) for w, v, _ in squares if sign(w) != self.side]
        own = [each for each in squares if sign(each.weight) == self.side]
        origin = (self.origin.alpha, (*self.origin.x, ONE))
        require(
            others == ([origin] if self.condition.problem.affine else []),
            "a block's other class is not the origin's term of weight ±1",
        )
        found, heaviest, *_ = self.plain.evened(replace(block, exchange=None), own)
        if not self.condition.problem.affine:
            factor = magnitude(total(term.alpha for term in found))
            found = [
                term.scaled(factor, self.condition.learner.polynomial_kernel) for term in found
            ]
        biased = [term.with_bias(self.condition.bias) for term in found]
        return EvenTerms(biased, heaviest, magnitude(self.condition.bias) * len(found))
