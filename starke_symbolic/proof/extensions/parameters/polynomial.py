"""Bounds on TD for every s = Ω* > 0, under a polynomial kernel.

Lower bounds. The rank's does not depend on s. That of a pairing with θ is linear in s before it
is rounded up, and spectrum.py's holds for all s past a threshold.

Upper bounds, in one of three ways.
- Each term of a decomposition is repeated as often as its share asks.
- Where points can be scaled and only the weights are bounded, one example a term is enough.
- Blocks of each size from m to 2m − 1 have equal shares. Every n ≥ m is a sum of such sizes, and
  those blocks, each weighted by its size over n, make n terms of equal share. So the lower bound is
  met from m on. One more block, of any shares, serves for small s.

Where one class of examples can add nothing, far_points.py and scaled_blocks.py give both bounds.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from flint import fmpq
from msgspec import Struct

from starke_symbolic.algebra.numbers import ONE, ZERO, ceilings, least, magnitude, sign
from starke_symbolic.learners.losses import Hinge
from starke_symbolic.learners.targets import Polynomial
from starke_symbolic.proof.extensions.parameters.blocks import Block, EvenTerms, Shares, Square
from starke_symbolic.proof.extensions.parameters.far_points import FarPoints
from starke_symbolic.proof.extensions.parameters.scaled_blocks import OneSignShares, shares_of
from starke_symbolic.proof.extensions.parameters.spans import (
    Count,
    Span,
    Stretch,
    capacity_of,
    pinning,
    repeated,
)
from starke_symbolic.proof.extensions.parameters.spectrum import uneven
from starke_symbolic.proof.kernel.ranks.rules import LowerProof
from starke_symbolic.proof.kernel.ranks.witnesses import Decomposition
from starke_symbolic.proof.kernel.reasons import Fewest, Step, require
from starke_symbolic.proof.kernel.teaching.condition import Condition
from starke_symbolic.proof.kernel.teaching.pairing import check_pairing
from starke_symbolic.proof.kernel.teaching.parts import (
    Balance,
    ByClass,
    CountLemma,
    Leaf,
    Pairing,
    Representer,
    Semidefinite,
)
from starke_symbolic.proof.kernel.teaching.representer import check_representer
from starke_symbolic.proof.kernel.teaching.supply import copies_needed
from starke_symbolic.proof.kernel.teaching.terms import kernel_terms, placed, powers_of


class PolynomialEvidence(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    lower_proof: LowerProof
    decomposition: Decomposition
    blocks: tuple[Block, ...] = ()
    """Of equal shares, and of consecutive sizes from some m up to 2m − 1."""
    short_block: Block | None = None
    uses_spectrum: bool = False


class Proved(NamedTuple):
    spans: list[Span]
    lower_steps: list[Step]
    upper_steps: list[Step]


def polynomial_spans(
    target: Polynomial, condition: Condition, evidence: PolynomialEvidence
) -> Proved:
    learner, loss, own = (
        condition.learner,
        condition.learner.loss,
        kernel_terms(condition, powers_of(condition, evidence.decomposition)),
    )
    terms = placed(condition, own)
    rank = _scale_free(condition, evidence)
    if far := FarPoints.of(target, condition):
        return _with_far_points(far, rank)
    kernel, has_capacity = learner.polynomial_kernel, loss.capacity(ZERO) is not None
    weight = (target.constant - condition.bias) / (kernel.coef0 or ONE) ** kernel.degree
    rate = copies_needed(loss, condition.squared_norm, weight)
    whole = condition.squared_norm if has_capacity else weight
    # With labels ±1 and a bias the sets come in pairs. A tilt of 1 may show that they must.
    step = 2 if learner.labels == "sign" and learner.bias else 1
    is_paired = (
        step == 2 and loss.capacity(ONE) == 0 and loss.capacity(-ONE) == 2 * capacity_of(loss)
    )
    lower = Count(int(rank.value), rate, 2 if is_paired else 1)
    supplied = Step.of("capacity_for_all", loss=loss, total=whole, step=lower.step)
    below = [*rank.steps, *[supplied] * bool(sign(rate))]
    if evidence.blocks:
        require(has_capacity and sign(rate) > 0, "blocks need a loss with a capacity, and shares")
        return _with_blocks(shares_of(target, condition), evidence, lower, step, below)
    require(step == 1 and not evidence.short_block, "this evidence needs blocks of equal shares")
    is_scaled = not condition.problem.affine or (kernel.degree == 1 and not weight)
    if loss.weight_bound is not None and is_scaled:
        # No dual weight is then past half its bound.
        weights = (magnitude(term.alpha) for term in terms)
        sizes = [a if isinstance(a, fmpq) else fmpq(ceilings(a)[1]) for a in weights]
        stretch = Stretch(0, max(sizes, default=ONE) * 2 / loss.weight_bound)
        return Proved([Span(None, [lower], [Count(1)] * len(terms), terms, (), stretch)], below, [])
    return Proved([Span(None, [lower], repeated(learner, terms), terms)], below, [])


def _scale_free(condition: Condition, evidence: PolynomialEvidence) -> Fewest:
    """A bound that holds of every multiple of the target, and so does not depend on s."""
    bounds = [check_representer(condition, Representer(evidence.lower_proof))]
    if condition.learner.bias:
        lemmas: list[CountLemma] = [Balance()]
        signs = {sign(power.weight) for power in powers_of(condition, evidence.decomposition)}
        if condition.form.degree % 2 == 0 and len(signs) == 1:
            lemmas.append(Semidefinite(evidence.decomposition))
        bounds.append(check_pairing(condition, Pairing(ByClass(), (Leaf(),), tuple(lemmas))))
    return max(bounds, key=lambda bound: bound.value)


def _with_far_points(far: FarPoints, rank: Fewest) -> Proved:
    fewest, against = far.sizes
    upper = [Count(fewest, magnitude(far.total) / far.bound, 1, against > 0), Count(against)]
    lower, below = [Count(int(rank.value))], list(rank.steps)
    if far.total:
        lower, below = upper, [Step.of("weights_by_class", far=far)]
    return Proved([Span(None, lower, upper, moving=far)], below, [Step.of("far_points")])


def _with_blocks(
    shares: Shares, evidence: PolynomialEvidence, lower: Count, step: int, below: list[Step]
) -> Proved:
    condition, capacity = shares.condition, capacity_of(shares.condition.learner.loss)
    found = [
        checked_block(shares, block, shares.squares(block.decomposition), is_even=True)
        for block in evidence.blocks
    ]
    blocks, fewest = [each.terms for each in found], len(found[0].terms)
    require(
        list(map(len, blocks)) == list(range(fewest, 2 * fewest, step))
        and (step == 1 or [term.value for term in blocks[0]] == [1, -1]),
        "the blocks do not have each size from some m to 2m − 1",
    )
    last = Span(None, [lower], [Count(fewest, lower.rate, step)], (), blocks)
    above = [Step.of("even_blocks", sizes=list(map(len, blocks)), total=shares.total)]
    if isinstance(shares, OneSignShares):
        require(not evidence.short_block, "a target of one sign needs no short block")
        below.append(Step.of("idle_class", condition=condition, side=shares.side))
        return Proved([_with_the_origin(shares, last, found)], below, above)
    spans, lightest = [last], None
    if block := evidence.short_block:
        require(step == 1, "labels ±1 with a bias allow no short block")
        squares = shares.squares(block.decomposition)
        short, lightest, excess, rotation = even = checked_block(
            shares, block, squares, is_even=False
        )
        is_enough = sign(shares.total - lightest * lower.least) <= 0
        first = Span(
            capacity / lightest,
            [Count(lower.least) if is_enough else lower],
            [Count(1)] * len(short),
            short,
            stretch=Stretch(1, 2 * excess / capacity, lightest / capacity)
            if sign(excess)
            else None,
            moving=rotation,
            is_open=even.falls_short,
        )
        spans.insert(0, first)
    if evidence.uses_spectrum:
        is_rational = condition.problem.form.is_rational and condition.problem.form.degree == 2
        bound = uneven(condition) if is_rational else None
        require(bound is not None and lightest is not None, "the spectrum gives no bound here")
        assert bound is not None and lightest is not None
        side = sign(lightest - bound.share)
        if side > 0 or (not side and spans[0].is_open and not bound.is_strict):
            spans.insert(1, replace(last, end=capacity / bound.share, is_open=bound.is_strict))
        spans[-1] = replace(last, lower=[lower._replace(least=max(lower.least, bound.size))])
        below.append(Step.of("uneven_squares", bias=condition.bias, **bound._asdict()))
    return Proved(spans, below, above)


def _with_the_origin(shares: OneSignShares, span: Span, blocks: Sequence[EvenTerms]) -> Span:
    learner, has_bias = shares.condition.learner, bool(shares.condition.bias)
    (lower,), (upper,), origin = span.lower, span.upper, [shares.origin]
    must_fall_short = has_bias or (learner.bias and isinstance(learner.loss, Hinge))
    falls_short = has_bias or (learner.bias and not pinning(learner, origin))
    growth = -least(-block.excess for block in blocks) * 2 / capacity_of(learner.loss)
    return replace(
        span,
        lower=[Count(lower.least - 1, lower.rate, 1, must_fall_short), Count(1)],
        upper=[upper._replace(is_strict=falls_short), Count(1)],
        terms=origin,
        stretch=Stretch(1, growth, upper.rate) if has_bias else None,
    )


def checked_block(
    shares: Shares, block: Block, squares: Sequence[Square], *, is_even: bool
) -> EvenTerms:
    found, learner = shares.evened(block, squares), shares.condition.learner
    has_one_sign = isinstance(shares, OneSignShares)
    if is_even:
        is_level = not sign(found.heaviest * len(found.terms) - shares.total)
        require(
            is_level and (has_one_sign or not found.falls_short), "a block's shares are not equal"
        )
    # Short of the capacity, one example pins the bias from both sides.
    needed = 1 if has_one_sign or found.falls_short else 2
    require(
        not learner.bias or len(pinning(learner, found.terms)) >= needed,
        "a block does not fix the bias",
    )
    return found
