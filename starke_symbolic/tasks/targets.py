"""A target, from any of the things that a user may give."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from starke_symbolic.errors import InputError
from starke_symbolic.estimators.fitted import FittedModel
from starke_symbolic.estimators.libsvm_models import read_libsvm_model
from starke_symbolic.estimators.tall_models import is_tall, tall_polynomial
from starke_symbolic.learners.targets import Expansion, Polynomial, Target
from starke_symbolic.parsing.files.csv_files import read_table
from starke_symbolic.parsing.files.inputs import InputFile, as_file
from starke_symbolic.parsing.files.target_files import read_target_file
from starke_symbolic.parsing.frames import frame_table
from starke_symbolic.parsing.learners import LearnerOptions, read_learner
from starke_symbolic.parsing.points import as_array, read_points, read_points_table
from starke_symbolic.parsing.scalars import shown
from starke_symbolic.parsing.tensors import read_tensor
from starke_symbolic.parsing.text import names
from starke_symbolic.parsing.text.polynomials import read_polynomial

KERNEL_OPTIONS = frozenset({"kernel", "degree", "gamma", "coef0", "sigma", "norm"})


@dataclass(frozen=True)
class Source:
    """A target, with whatever its source says about the learner."""

    target: Target
    options: LearnerOptions = field(default_factory=LearnerOptions)
    model: FittedModel | None = None
    sample: Expansion | None = None
    """Some of the model's terms, if the target is their polynomial and so shows none."""

    @property
    def binds_kernel(self) -> bool:
        """Whether the target is a sum of terms of a kernel that the source states."""
        return isinstance(self.target, Expansion) and bool(KERNEL_OPTIONS & set(self.options))

    def free_target(self) -> Target:
        """The target, in a form that means the same function under any kernel."""
        if not (isinstance(self.target, Expansion) and self.binds_kernel):
            return self.target
        return read_learner(self.options, self.target).polynomial_kernel.expand(self.target)


def read_target(
    given: Any, variables: str | Sequence[object] | None = None, weights: Any = None
) -> Target:
    return read_source(given, variables, weights, expand=True, algebraic=True).free_target()


def read_source(
    given: Any,
    variables: str | Sequence[object] | None,
    weights: Any,
    *,
    expand: bool = False,
    algebraic: bool = False,
    parameters: Sequence[str] = (),
) -> Source:
    """With `expand`, a model of many rows may come as its polynomial, which is quicker to get.

    With `algebraic`, a polynomial's coefficients may be algebraic numbers.
    """
    listed = None if variables is None else names.declared(variables)
    if isinstance(given, Polynomial | Expansion):
        source = Source(given)
    elif isinstance(file := as_file(given), InputFile):
        source = _read_file(file, listed, parameters, expand, algebraic)
    elif isinstance(given, str | int) and not isinstance(given, bool):
        source = Source(
            read_polynomial(shown(given, None), listed, parameters, algebraic=algebraic)
        )
    elif _is_a(given, "sympy", "Expr", "Poly"):
        from starke_symbolic.parsing.sympy_input import read_expression

        source = Source(read_expression(given, listed, algebraic=algebraic))
    elif _is_a(given, "sklearn.base", "BaseEstimator"):
        from starke_symbolic.estimators.scikit_learn import read_estimator

        source = _of_model(read_estimator(given), listed, expand)
    elif table := frame_table(given, "weight", weights):
        return Source(read_points_table(table, listed))
    elif isinstance(given, Sequence) or hasattr(given, "__array__") or hasattr(given, "tolist"):
        array = as_array(given.tolist() if _is_a(given, "sympy", "NDimArray") else given)
        if array.ndim < 3:
            return Source(read_points(array, weights, listed))
        source = Source(read_tensor(array, listed))
    else:
        raise InputError(
            "a target is a polynomial (text or sympy), a file, an array of points or a fitted "
            f"estimator, not {type(given).__name__}"
        )
    if weights is not None:
        raise InputError("weights go with an array of points, and this target is not one")
    return source


def _is_a(given: Any, module: str, *classes: str) -> bool:
    """Nothing can be an instance of a library's class before that library is imported."""
    return module in sys.modules and any(
        isinstance(given, getattr(sys.modules[module], name)) for name in classes
    )


def _of_model(model: FittedModel, variables: Sequence[str] | None, expand: bool) -> Source:
    model = model.named(variables)
    if expand and is_tall(model):
        sample = model.sample().target()
        return Source(tall_polynomial(model, model.variables), model.options, model, sample)
    return Source(model.target(), model.options, model)


def _read_file(
    file: InputFile,
    variables: Sequence[str] | None,
    parameters: Sequence[str],
    expand: bool,
    algebraic: bool,
) -> Source:
    if file.kind == "table":
        return Source(read_points_table(read_table(file), variables))
    text = file.text
    try:
        if file.kind == "LIBSVM data":
            raise InputError("this is labelled data and not a target; `approximate` takes data")
        if file.kind == "LIBSVM model":
            return _of_model(read_libsvm_model(text, variables), variables, expand)
        if file.kind == "JSON":
            return Source(*read_target_file(text, variables, algebraic=algebraic))
        return Source(read_polynomial(text, variables, parameters, algebraic=algebraic))
    except InputError as error:
        raise error.at(file) from None
