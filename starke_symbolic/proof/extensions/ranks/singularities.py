"""rank f ≥ rank Cat_s + dim Σ + 1, if f needs all its n variables.

Σ is the projective locus where every derivative of order s vanishes, and 0 ≤ s < p. If those
derivatives lie in the ideal of c ≤ n forms of positive degree, Σ holds the zeros of the c forms,
so its dimension is at least n − 1 − c.
"""

from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.ideals import multiples
from starke_symbolic.algebra.matrices import rank, rank_at_least
from starke_symbolic.algebra.monomials import monomials, multinomial
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.ranks.rules import Singularities
from starke_symbolic.proof.kernel.reasons import Bound, require


def check_singularities(problem: RankProblem, rule: Singularities) -> Bound:
    form, order, dimension = problem.form, rule.order, problem.form.dimension
    require(
        rank_at_least(form.catalecticant(1)) == dimension,
        "the singularity bound needs a form in its essential variables",
    )
    require(0 <= order < form.degree, "the order of a singularity is out of range")
    require(len(rule.equations) <= dimension, "a singular locus has too many equations")
    equations = [Form.stated(dimension, terms) for terms in rule.equations]
    require(all(equation.degree > 0 for equation in equations), "a locus's equation is constant")
    exponents = monomials(dimension, form.degree - order)
    ideal = multiples((e.polynomial() for e in equations), dimension, form.degree - order)
    derivatives = form.hankel(form.divisors(order), exponents)
    coefficients = [
        [moment * multinomial(e) for moment, e in zip(row, exponents, strict=True)]
        for row in derivatives.tolist()
    ]
    require(
        rank(form.domain.matrix(ideal.tolist() + coefficients, len(exponents))) == rank(ideal),
        f"the derivatives of order {order} do not all vanish on the stated locus",
    )
    flattening, locus = rank_at_least(derivatives), dimension - 1 - len(equations)
    return Bound.by(
        flattening + locus + 1,
        "singularities",
        problem=problem,
        rule=rule,
        flattening=flattening,
        locus=locus,
        order=order,
    )
