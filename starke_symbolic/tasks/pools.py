"""A pool's rows, as points of the target's space."""

from collections.abc import Sequence

import numpy as np

from starke_symbolic import limits
from starke_symbolic.algebra.decimals import to_float
from starke_symbolic.algebra.matrices import Rows
from starke_symbolic.errors import InputError
from starke_symbolic.estimators.fitted import FittedModel
from starke_symbolic.parsing.files.inputs import InputFile
from starke_symbolic.parsing.floats import exact_rows
from starke_symbolic.parsing.pools import Pool


def pool_rows(pool: Pool, variables: Sequence[str], model: FittedModel | None) -> Rows:
    """For a pipeline the rows are raw data, like those it predicts from, and pass its steps."""
    if model is None or (steps := model.preprocessing) is None:
        return pool.rows(variables)
    raw = pool.given
    if isinstance(raw, InputFile):
        columns = steps.raw_variables(len(variables))
        raw = np.array([[to_float(x) for x in row] for row in pool.rows(columns)])
    points = steps.dense_transform(raw)
    if points.shape[1:] != (len(variables),) or not np.isfinite(points).all():
        raise InputError(
            f"the pipeline's steps do not turn each row of the pool into {len(variables)} numbers"
        )
    limits.POOL_ROWS.enforce(len(points))
    return tuple(dict.fromkeys(exact_rows(points[:, model.order] if model.order else points)))
