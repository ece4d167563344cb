"""`teach`: the smallest training set that makes a learner output a target."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Unpack, overload

from starke_symbolic.api.cases import CasesResult
from starke_symbolic.api.parameters import require_without, teach_cases
from starke_symbolic.effort import Attempts
from starke_symbolic.errors import InputError
from starke_symbolic.estimators.fitted import FittedModel
from starke_symbolic.learners.targets import Polynomial
from starke_symbolic.parsing.files.inputs import as_file
from starke_symbolic.parsing.learners import LearnerOptions, whole_number
from starke_symbolic.parsing.pools import Pool
from starke_symbolic.proof.kernel.teaching.claim import TeachCertificate
from starke_symbolic.proof.kernel.theorem import Theorem
from starke_symbolic.results.teach import TeachResult
from starke_symbolic.tasks.models import outputs_task, read_model
from starke_symbolic.tasks.pools import pool_rows
from starke_symbolic.tasks.targets import read_source
from starke_symbolic.tasks.with_learner import task_of
from starke_symbolic.teaching.driver import certificates
from starke_symbolic.teaching.outputs import teach_outputs
from starke_symbolic.time_limits import best_answer

if TYPE_CHECKING:
    pass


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
    seed = whole_number("seed", seed, 0)
    if parameter is not None:
        require_without({"pool": pool})
        return teach_cases(target, parameter, variables, weights, time_limit, seed, learner)
    pool = None if pool is None else Pool(pool)
    search = partial(_search, target, variables, weights, pool, seed, learner)
    (theorem, model), interrupted = best_answer(search, time_limit, attempts := Attempts())
    return TeachResult(theorem, interrupted=interrupted, _attempts=attempts, _model=model)


def _search(
    given: Any,
    variables: str | Sequence[object] | None,
    weights: Any,
    pool: Pool | None,
    seed: int,
    options: LearnerOptions,
) -> Iterator[tuple[Theorem[TeachCertificate], FittedModel | None]]:
    model = read_model(given := as_file(given), variables, weights)
    if model and model.width > 1:
        if pool:
            raise InputError("--pool does not go with a model of several outputs")
        certificate: Any = teach_outputs(*outputs_task(model, options), seed)
        yield Theorem(certificate), model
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
    found = certificates(target, learner, seed, sample)
    if pool:
        from starke_symbolic.teaching.pool.driver import pool_certificates

        rows = pool_rows(pool, target.variables, source.model)
        found = pool_certificates(target, learner, rows, seed)
    for certificate in found:
        yield Theorem(certificate), source.model
