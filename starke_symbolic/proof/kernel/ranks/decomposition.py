"""A decomposition with r terms proves that the rank is at most r."""

from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.numbers import is_nonzero
from starke_symbolic.algebra.orbits import sum_of_orbits
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.ranks.roots import orbit_terms, read_orbit
from starke_symbolic.proof.kernel.ranks.witnesses import (
    BoxTerms,
    Congruence,
    Decomposition,
    FieldWitness,
    ScaledTerms,
    Term,
)
from starke_symbolic.proof.kernel.reasons import Step, require
from starke_symbolic.proof.kernel.tags import tag_of, theorem


def check_decomposition(
    problem: RankProblem, decomposition: Decomposition, dual_form: Form | None = None
) -> tuple[Term, ...]:
    """The terms, in the order stated, once they are proved to sum to the form."""
    if problem.form.is_rational:
        terms = _rational_terms(problem.form, decomposition, dual_form)
    else:
        terms = theorem("field")(problem, decomposition, dual_form)
    for term in terms:
        require(term.is_real or not problem.real, "a term of a real decomposition is not real")
        require(is_nonzero(term.weight), "a term has weight 0")
        if problem.affine:
            require(is_nonzero(term.point[-1]), "a point is at infinity, where no example can be")
    return tuple(terms)


def _rational_terms(form: Form, decomposition: Decomposition, dual_form: Form | None) -> list[Term]:
    rest, orbits, terms = form, [], []
    for number, witness in enumerate(decomposition, 1):
        if isinstance(witness, Congruence):
            require(number == len(decomposition), "a congruence is not the last witness")
        elif isinstance(witness, BoxTerms | ScaledTerms):
            summand, own = theorem(tag_of(witness))(witness, form, dual_form)
            rest -= summand
            terms += own
        elif isinstance(witness, FieldWitness):
            require(False, "a witness over a field is not for a rational form")
        else:
            orbits.append(read_orbit(witness, form.dimension))
            terms += orbit_terms(orbits[-1])
    exact = sum_of_orbits(form.dimension, form.degree, orbits)
    if decomposition and isinstance(decomposition[-1], Congruence):
        terms += theorem("congruence")(decomposition[-1], rest - exact, dual_form)
    else:
        require(exact == rest, "the terms of the decomposition do not sum to the target")
    return terms


def describe_decomposition(decomposition: Decomposition, count: int) -> Step:
    if any(isinstance(witness, FieldWitness) for witness in decomposition):
        return Step.of("field_sum", decomposition=decomposition, count=count)
    if any(isinstance(witness, BoxTerms) for witness in decomposition):
        return Step.of("boxed_sum", decomposition=decomposition, count=count)
    if any(isinstance(witness, Congruence) for witness in decomposition):
        return Step.of("completed_squares", decomposition=decomposition, count=count)
    return Step.of("exact_sum", decomposition=decomposition, count=count)
