"""A radial kernel, regularized, with labels ±1: what each point of the target takes.

The examples at a point must supply its dual weight u by themselves, at the target's value g there.
So u must lie in n₊·D₊ + n₋·D₋, where D is the range of a label's dual weights at g.

Call the label that gives less toward u the *weaker*. More of it never saves an example, so the
least count has the fewest of it. If both ranges are single numbers, the counts that fit recur with
the denominator of their ratio, so finitely many tries decide.

By the Lindemann–Weierstrass theorem, g is transcendental unless the other terms cancel, and eᵍ is
if g is rational and not 0. A rational u then cannot use a dual weight that varies with g.
"""

from math import inf

from flint import fmpq

from starke_symbolic import limits
from starke_symbolic.algebra.numbers import ZERO, Number, as_count, sign
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.loss_families import PiecewiseLoss
from starke_symbolic.learners.losses import Exponential, Logistic
from starke_symbolic.proof.kernel.reasons import Fewest, require
from starke_symbolic.proof.kernel.teaching.condition import Condition
from starke_symbolic.proof.kernel.teaching.each_point import fewest_at
from starke_symbolic.proof.kernel.teaching.parts import LabelCounts

CountsByLabel = dict[fmpq, int]
"""Of the examples at one point, by label. It is empty if no counts can do."""


def check_label_counts(condition: Condition, argument: LabelCounts) -> Fewest:
    learner = condition.learner
    require(
        learner.family == "radial" and learner.labels == "sign" and not learner.seeks_direction,
        "counts of labels need a radial kernel, a regularizer, labels ±1 and the target itself",
    )
    limits.COPIES.enforce(argument.tries)
    unit, counts = condition.omega_star, list[float]()
    for term in condition.own_terms:
        weight = term.alpha * unit
        found = label_counts(learner, weight, term.value, argument.tries)
        if found is None:
            counts.append(fewest_at(learner, weight, term.value))
        else:
            counts.append(sum(found.values()) or inf)
    bound = inf if inf in counts else sum(counts)
    terms, in_pool = condition.own_terms, condition.pool is not None
    return Fewest.by(bound, "label_counts", counts=counts, terms=terms, unit=unit, in_pool=in_pool)


def label_counts(
    learner: Learner, total: Number, g: Number, most_tries: int
) -> CountsByLabel | None:
    """The least counts of labels ±1 that supply a total weight, or None if they are not known."""
    loss = learner.loss
    if not isinstance(total, fmpq):
        return None
    ranges, side = {}, sign(total)
    for label in (fmpq(side), fmpq(-side)):
        low, high = loss.dual_weights(g, label)
        if isinstance(low, fmpq) and isinstance(high, fmpq):
            ranges[label] = sorted((low * side, high * side))
        elif not isinstance(
            loss, (Logistic, Exponential) if isinstance(g, fmpq) else PiecewiseLoss
        ):
            return None
    if not ranges or max(high for _, high in ranges.values()) <= 0:
        return {}
    (strong, (low, high)), (weak, (least, most)), *_ = (*ranges.items(), (ZERO, (ZERO, ZERO)))
    tries = int((most / high).q) + 1
    for fewer in range(min(tries + 1, most_tries)):
        more = max(0, as_count(((abs(total) - most * fewer) / high).ceil()))
        if low * more + least * fewer <= abs(total):
            return {label: n for label, n in ((strong, more), (weak, fewer)) if n}
    return {} if low == high and least == most and tries < most_tries else None
