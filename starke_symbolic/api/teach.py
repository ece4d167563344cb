"""`teach`: the smallest training set that makes a learner output a target."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, Unpack, overload

from starke_symbolic.api.parameters import teach_cases
from starke_symbolic.api.questions import Question, checked
from starke_symbolic.conflicts import SEVERAL_OUTPUTS
from starke_symbolic.learners.targets import Polynomial
from starke_symbolic.parsing.files.inputs import as_file
from starke_symbolic.parsing.learners import LearnerOptions
from starke_symbolic.parsing.pools import Pool
from starke_symbolic.results.cases import CasesResult
from starke_symbolic.results.teach import TeachResult
from starke_symbolic.tasks.models import outputs_task, read_model
from starke_symbolic.tasks.pools import pool_rows
from starke_symbolic.tasks.targets import read_source
from starke_symbolic.tasks.with_learner import task_of
from starke_symbolic.teaching.driver import certificates
from starke_symbolic.teaching.outputs import teach_outputs


@overload
def teach(target: Any, *, parameter: None = None, **options: Any) -> TeachResult: ...
@overload
def teach(target: Any, *, parameter: Any, **options: Any) -> CasesResult[Any]: ...
def teach(  # type: ignore[misc]
    target: Any,
    *,
    variables: str | Sequence[object] | None = None,
    weights: Any = None,
    parameter: Any = None,
    pool: Any = None,
    time_limit: float | None = None,
    seed: int = 0,
    **learner: Unpack[LearnerOptions],
) -> TeachResult | CasesResult[Any]:
    """The smallest teaching set that the search finds, with proved bounds on the least size.

    The target is a polynomial (text or sympy), a file, an array of points with optional `weights`,
    or a fitted scikit-learn estimator, which brings its learner with it. At the time limit, or on
    Ctrl-C, the result holds the best bounds proved so far. With a `pool` (a file, an array or a
    data frame), every example is at one of its rows; for a pipeline, those are raw data.

    With a `parameter`, a name in the target or the regularizer, the bounds are formulas in it.
    """
    question = Question.of("teach", locals())
    if parameter is not None:
        return teach_cases(question)
    return question.best(_search)


def _search(question: Question) -> Iterator[TeachResult]:
    given, variables, weights = question.target, question.variables, question.weights
    options, seed = question.learner, question.seed
    pool = None if question.pool is None else Pool(question.pool)
    model = read_model(given := as_file(given), variables, weights)
    if model and model.width > 1:
        question.refuse_conflicts(SEVERAL_OUTPUTS)
        yield from checked([teach_outputs(*outputs_task(model, options), seed)], _model=model)
        return
    source = read_source(given, variables, weights, expand=True, algebraic=True)
    is_open = variables is None and source.model is None and isinstance(source.target, Polynomial)
    if pool and is_open and (named := pool.further_variables(source.target.variables)):
        source = read_source(given, named, weights, algebraic=True)
    sample = source.sample
    if source.model:
        source.model.require_teachable()
        sample = source.model.sample().target()
    target, learner = task_of(source, options)
    question.refuse_conflicts(learner)
    found = certificates(target, learner, seed, sample)
    if pool:
        from starke_symbolic.teaching.pool.driver import pool_certificates

        rows = pool_rows(pool, target.variables, source.model)
        found = pool_certificates(target, learner, rows, seed)
    yield from checked(found, _model=source.model)
