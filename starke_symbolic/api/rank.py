"""`waring_rank`: the fewest powers of linear forms that sum to a form."""

from collections.abc import Iterator, Sequence
from typing import Any, overload

from flint import fmpq

from starke_symbolic import limits
from starke_symbolic.api.parameters import rank_cases
from starke_symbolic.api.questions import Question, checked
from starke_symbolic.errors import InputError
from starke_symbolic.learners.kernels import PolynomialKernel
from starke_symbolic.learners.targets import Polynomial
from starke_symbolic.parsing.learners import whole_number
from starke_symbolic.proof.kernel.ranks.claim import Field, RankCertificate
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.rank.driver import narrow
from starke_symbolic.rank.parts import Parts, own_terms
from starke_symbolic.results.cases import CasesResult
from starke_symbolic.results.rank import RankResult
from starke_symbolic.tasks.targets import read_target


@overload
def waring_rank(target: Any, *, parameter: None = None, **options: Any) -> RankResult: ...
@overload
def waring_rank(target: Any, *, parameter: Any, **options: Any) -> CasesResult[Any]: ...
def waring_rank(  # type: ignore[misc]
    target: Any,
    *,
    field: Field = "real",
    variables: str | Sequence[object] | None = None,
    weights: Any = None,
    degree: int | None = None,
    time_limit: float | None = None,
    seed: int = 0,
    parameter: Any = None,
) -> RankResult | CasesResult[Any]:
    """Proved bounds on the real or complex Waring rank, and a decomposition of the upper size.

    The target is a homogeneous polynomial (text, sympy or a file), a symmetric array of order 3
    or more, or points with a `degree`. At the time limit, or on Ctrl-C, the result holds the best
    bounds proved so far.

    With a `parameter`, a name in the target, the result gives the bounds for each of its values.
    """
    question = Question.of("rank", locals())
    if parameter is not None:
        return rank_cases(question)
    return question.best(search)


def search(question: Question) -> Iterator[RankResult]:
    target, known = read_form(question)
    problem = RankProblem(target.form(), real=question.field == "real")
    return checked(
        RankCertificate(
            lower=bounds.lower.value,
            upper=bounds.upper,
            field=question.field,
            target=target,
            lower_proof=bounds.lower.proof,
            decomposition=bounds.decomposition,
        )
        for bounds in narrow(problem, question.seed, known, tidy=True)
    )


def read_form(question: Question) -> tuple[Polynomial, Parts]:
    """The polynomial, and its own terms if it was given as points."""
    target = read_target(question.target, question.variables, question.weights)
    degree = None if question.degree is None else whole_number("degree", question.degree, 0)
    limits.DEGREE.enforce(degree or 0)
    if isinstance(target, Polynomial):
        if degree is not None and target.terms and degree != target.degree:
            raise InputError(f"the target has degree {target.degree}, not {degree}")
        return target, ()
    if degree is None:
        raise InputError(
            "a table's rows are points, which stand for a sum of powers; give the degree of those "
            "powers. If it is the matrix A of a quadratic form, give the polynomial xᵀAx instead"
        )
    kernel = PolynomialKernel(whole_number("degree", degree, 1), fmpq(1), fmpq(0))
    return kernel.expand(target), own_terms(target, kernel)
