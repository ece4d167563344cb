"""The substitution method, where weights on the variables say what a substitution can change.

Read f as a tensor with p factors, and let g be its monomials of the largest weight. As g is a limit
of f under scaling, the bound that a flattening gives for g holds for f. In one factor, let the
slices of g along the variables that are heavier than a threshold have rank ρ. Then ρ terms of a
decomposition are independent on those variables, and adding multiples of the heavy slices to the
light ones removes the ρ terms. That changes only entries below the largest weight. So the light
slices make a tensor with ρ fewer terms, whose heaviest part is the light slices of g.

The same is done in the next factor, and so on. The rank of f is at least the sum of the ρ, plus the
bound that a flattening gives for what is left of g. After one factor, that may be a Koszul
flattening along light directions. A rank modulo a prime is no larger than the true one.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from operator import mul

from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.matrices import rank_at_least
from starke_symbolic.algebra.monomials import Exponent, monomials, shifted, support
from starke_symbolic.proof.kernel.ranks.lower import check_lower
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.ranks.rules import Koszul, Substitution
from starke_symbolic.proof.kernel.reasons import Bound, require


def check_substitution(problem: RankProblem, rule: Substitution) -> Bound:
    form = problem.form
    require(len(rule.weights) == form.dimension, "a substitution needs a weight for each variable")
    require(len(rule.thresholds) < form.degree, "a substitution must leave one factor unused")
    left, removed = HeaviestPart.of(form, rule.weights), []
    for threshold in rule.thresholds:
        count, left = left.substituted(threshold)
        removed.append(count)
    if isinstance(rule.last, Koszul):
        last = check_lower(RankProblem(left.heaviest, real=False), rule.last).value
        used = [w for x in rule.last.directions for w in compress(rule.weights, x)]
        require(
            len(rule.thresholds) == 1 and max(used) <= rule.thresholds[0],
            "a Koszul flattening follows just one substitution, and lies along light variables",
        )
    else:
        require(
            0 < rule.last.order <= form.degree - left.used,
            "a flattening needs more factors than the substitutions leave",
        )
        last = left.flattening(rule.last.order)
    return Bound.by(
        sum(removed) + last, "substitution", problem=problem, rule=rule, removed=removed, last=last
    )


@dataclass(frozen=True)
class HeaviestPart:
    """The heaviest part of the tensor, with only the light variables in its first few factors."""

    heaviest: Form
    weights: Sequence[int]
    used: int
    light: frozenset[Exponent]
    """The products of one light variable from each factor that is used, as far as they occur."""

    @staticmethod
    def of(form: Form, weights: Sequence[int]) -> "HeaviestPart":
        weight = {e: sum(map(mul, e, weights)) for e in form.moments}
        most = max(weight.values(), default=0)
        moments = {e: moment for e, moment in form.moments.items() if weight[e] == most}
        heaviest = form.with_moments(form.degree, moments).narrowed()
        return HeaviestPart(heaviest, weights, 0, frozenset(heaviest.divisors(0)))

    def substituted(self, threshold: int) -> tuple[int, "HeaviestPart"]:
        """How many terms the next factor loses, and what is left."""
        form, is_heavy = self.heaviest, [weight > threshold for weight in self.weights]
        heavy = [e for e in monomials(form.dimension, 1) if is_heavy[e.index(1)]]
        light = frozenset(
            e
            for e in form.divisors(self.used + 1)
            if any(shifted(e, i, -1) in self.light for i in support(e) if not is_heavy[i])
        )
        count = rank_at_least(form.hankel(heavy, self._multiples(form.degree - 1)))
        return count, HeaviestPart(form, self.weights, self.used + 1, light)

    def flattening(self, order: int) -> int:
        """The rank with so many unused factors on one side."""
        form = self.heaviest
        return rank_at_least(
            form.hankel(form.divisors(order), self._multiples(form.degree - order))
        )

    def _multiples(self, degree: int) -> list[Exponent]:
        found = self.light
        for k in range(self.used + 1, degree + 1):
            level = self.heaviest.divisors(k)
            found = frozenset(
                e for e in level if any(shifted(e, i, -1) in found for i in support(e))
            )
        return sorted(found)
