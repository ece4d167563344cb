"""A target, from any of the things that a user may give. It is read once, and narrowed after."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, cast

from flint import fmpq

from starke_symbolic.algebra.monomials import Exponent
from starke_symbolic.algebra.numbers import ONE
from starke_symbolic.errors import InputError
from starke_symbolic.estimators.fitted import FittedModel, is_tall, tall_terms
from starke_symbolic.estimators.libsvm_models import read_libsvm_model
from starke_symbolic.learners.functions import Function
from starke_symbolic.learners.kernels import PolynomialKernel
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.outputs import Outputs
from starke_symbolic.learners.targets import AlgebraicPolynomial, Expansion, Polynomial, Target
from starke_symbolic.parsing.arrays import as_array, read_points, read_tensor
from starke_symbolic.parsing.expressions import Expression
from starke_symbolic.parsing.files.csv_files import read_table
from starke_symbolic.parsing.files.inputs import InputFile
from starke_symbolic.parsing.files.roles import further_variables, roles_of
from starke_symbolic.parsing.files.tables import Table
from starke_symbolic.parsing.files.target_files import TargetFile, as_target_file
from starke_symbolic.parsing.frames import frame_table
from starke_symbolic.parsing.learners import LearnerOptions, read_learner
from starke_symbolic.parsing.scalars import shown
from starke_symbolic.parsing.text import names
from starke_symbolic.parsing.text.polynomials import ExactReader

Names = str | Sequence[object] | None

_KERNEL_OPTIONS = frozenset({"kernel", "degree", "gamma", "coef0", "sigma", "norm"})
_EXACT = ExactReader()


@dataclass(frozen=True)
class Source:
    """A target as it was given, with whatever its source says about the learner."""

    content: Expression | Expansion | FittedModel
    """Its numbers are those that its reader gave, and need not be rational."""
    options: LearnerOptions = field(default_factory=LearnerOptions)
    model: FittedModel | None = None
    is_open: bool = False
    """Whether it is a polynomial, and the user did not list its variables."""

    @staticmethod
    def of_model(model: FittedModel) -> "Source":
        return Source(model, model.options, model)

    @property
    def variables(self) -> tuple[str, ...]:
        return self.content.variables

    @property
    def has_several_outputs(self) -> bool:
        return self.model is not None and self.model.width > 1

    @cached_property
    def is_rational(self) -> bool:
        content = self.content
        if isinstance(content, FittedModel):
            return True
        if isinstance(content, Expression):
            return not content.atoms and all(isinstance(c, fmpq) for _, c in content.terms)
        rows = (content.weights, *content.points)
        return all(isinstance(x, fmpq) for row in rows for x in row)

    def over(self, variables: Sequence[str] | None) -> "Source":
        """A polynomial may be given further variables, which it does not mention."""
        if variables is None or not isinstance(self.content, Expression):
            return self
        return replace(self, content=self.content.over(variables))

    def for_examples(self, table: Table | None) -> "Source":
        """With any further variables that the header of a set names."""
        if table is None or not self.is_open:
            return self
        return self.over(further_variables(table, "examples", self.variables))

    def expanded(self) -> "Source":
        """A model of many rows as its polynomial, which is quicker to get than its terms."""
        if self.model is None or not is_tall(self.model):
            return self
        return replace(self, content=Expression(self.variables, tall_terms(self.model)))

    @cached_property
    def target(self) -> Target:
        """One function, with rational points, or with algebraic coefficients."""
        if isinstance(self.content, FittedModel):
            return self.content.target()
        if isinstance(self.content, Expression):
            return self.content.algebraic()
        if not self.is_rational:
            raise InputError("a target's points and weights must be rational, except in `check`")
        return self.content

    def free_target(self) -> Target:
        """The target, in a form that means the same function under any kernel."""
        if not (isinstance(self.target, Expansion) and self._binds_kernel):
            return self.target
        return read_learner(self.options, self.target).polynomial_kernel.expand(self.target)

    def task(self, options: LearnerOptions) -> tuple[Target, Learner]:
        """The user's options go before the source's, and never change which function is meant."""
        given = {name: value for name, value in options.items() if value is not None}
        dropped: set[str] = set()
        if given.get("kernel") not in (None, self.options.get("kernel", "polynomial")):
            dropped |= _KERNEL_OPTIONS
        if given.keys() & {"gamma", "sigma"}:
            dropped |= {"gamma", "sigma"}
        if self.model and given.keys() & {"loss", "bias", *_KERNEL_OPTIONS}:
            dropped.add("labels")
        if "loss" in given and given["loss"] != self.options.get("loss"):
            dropped.add("loss_width")
        kept = {name: value for name, value in self.options.items() if name not in dropped}
        merged = cast(LearnerOptions, {**options, **kept, **given})
        if self._binds_kernel and given.keys() & _KERNEL_OPTIONS:
            own = read_learner(self.options, self.target).kernel
            if isinstance(own, PolynomialKernel):
                target = self.free_target()
                learner = read_learner(merged, target)
                return self.target if learner.kernel == own else target, learner
            if read_learner(merged, self.target).kernel != own:
                raise InputError(
                    f"the target is a sum of terms of the kernel {own}, and no other kernel gives "
                    "it; leave out the kernel's options"
                )
        return self.target, read_learner(merged, self.target)

    def outputs_task(self, options: LearnerOptions) -> tuple[Outputs, Learner]:
        """For a model with several outputs."""
        assert self.model is not None
        target, own = self.model.outputs(), self.options
        given: Any = {name: value for name, value in options.items() if value is not None}
        for name in given:
            if name != "regularizer" and given[name] != own.get(name):
                raise InputError(
                    "a model with several outputs is taught with square loss and its own kernel, "
                    f"so it does not go with the option {name}"
                )
        learner = read_learner(own | given, target.each()[0])
        if not learner.regularizer.linear_coefficient:
            raise InputError(
                "with several outputs, the regularizer must be a positive multiple of t"
            )
        return target, learner

    def real_task(
        self, options: LearnerOptions
    ) -> tuple[list[Function], Learner, Target | Outputs | None]:
        """Each output, with any real numbers; the learner; and the target, if it is rational."""
        if self.has_several_outputs:
            several, learner = self.outputs_task(options)
            return list(map(Function.of, several.each())), learner, several
        if self.is_rational or isinstance(self.content, FittedModel):
            target, learner = self.task(options)
            return [Function.of(target)], learner, target
        if isinstance(self.content, Expression):
            function = self.content.real()
            shape = self.with_monomials(function.variables, function.monomials)
        else:
            function = Function.of(self.content)
            shape = replace(self, content=Expansion(self.variables, (), ()))
        return [function], shape.task(options)[1], None

    def with_monomials(self, variables: tuple[str, ...], exponents: Iterable[Exponent]) -> "Source":
        """The learner's defaults depend only on which monomials there are."""
        terms = dict.fromkeys(exponents, ONE)
        return replace(self, content=Expression(variables, tuple(terms.items())))

    @property
    def _binds_kernel(self) -> bool:
        """Whether the target is a sum of terms of a kernel that the source states."""
        return isinstance(self.target, Expansion) and bool(_KERNEL_OPTIONS & set(self.options))


def read_source(
    given: Any, variables: Names = None, weights: Any = None, read: ExactReader = _EXACT
) -> Source:
    listed = None if variables is None else names.declared(variables)
    given = as_target_file(given)
    if isinstance(given, TargetFile):
        source = Source(given.content(listed, read), given.options)
    elif isinstance(given, InputFile):
        source = _of_file(given, listed, read)
    elif isinstance(given, Expansion):
        source = Source(given)
    elif isinstance(given, Polynomial):
        source = Source(Expression(given.variables, given.terms))
    elif isinstance(given, str | int) and not isinstance(given, bool):
        source = Source(read.polynomial(shown(given, None), listed))
    elif _is_a(given, "sympy", "Expr", "Poly"):
        source = Source(read.polynomial(given, listed))
    elif _is_a(given, "sklearn.base", "BaseEstimator"):
        from starke_symbolic.estimators.scikit_learn import read_estimator

        source = Source.of_model(read_estimator(given).named(listed))
    elif table := frame_table(given, "weight", weights):
        return _of_table(table, listed, read)
    elif isinstance(given, Sequence) or hasattr(given, "__array__") or hasattr(given, "tolist"):
        array = as_array(given.tolist() if _is_a(given, "sympy", "NDimArray") else given)
        if array.ndim < 3:
            return Source(read_points(array, weights, listed, read))
        source = Source(read_tensor(array, listed))
    else:
        raise InputError(
            "a target is a polynomial (text or sympy), a file, an array of points or a fitted "
            f"estimator, not {type(given).__name__}"
        )
    if weights is not None:
        raise InputError("weights go with an array of points, and this target is not one")
    return replace(source, is_open=listed is None and isinstance(source.content, Expression))


def read_target(given: Any, variables: Names = None, weights: Any = None) -> Target:
    """For a command that has no learner."""
    return read_source(given, variables, weights).expanded().free_target()


def read_family(given: Any, parameter: str, variables: Names) -> tuple[Polynomial, Source]:
    """The family, with the parameter as its first variable; and a target with its monomials."""
    if variables is not None:
        variables = tuple(dict.fromkeys((parameter, *names.declared(variables))))
    source = read_source(given, variables, None, ExactReader([parameter]))
    if not isinstance(source.target, Polynomial) or isinstance(source.target, AlgebraicPolynomial):
        raise InputError(
            "--parameter needs a target that is a polynomial in the variables and the parameter, "
            "with rational coefficients"
        )
    place = names.Variables(source.variables).find(parameter)
    if place is None:
        raise InputError(
            f"the parameter {parameter} occurs neither in the target nor in a regularizer"
        )
    rest = source.variables[:place] + source.variables[place + 1 :]
    terms = [((e[place], *e[:place], *e[place + 1 :]), c) for e, c in source.target.terms]
    terms.sort(key=lambda term: (sum(term[0][1:]), term[0][1:], term[0][0]), reverse=True)
    family = Polynomial((source.variables[place], *rest), tuple(terms))
    return family, source.with_monomials(rest, (e[1:] for e, _ in terms))


def _is_a(given: Any, module: str, *classes: str) -> bool:
    """Nothing can be an instance of a library's class before that library is imported."""
    return module in sys.modules and any(
        isinstance(given, getattr(sys.modules[module], name)) for name in classes
    )


def _of_file(file: InputFile, variables: Sequence[str] | None, read: ExactReader) -> Source:
    if file.kind == "table":
        return _of_table(read_table(file), variables, read)
    text = file.text
    try:
        if file.kind == "LIBSVM data":
            raise InputError("this is labelled data and not a target; `approximate` takes data")
        if file.kind == "LIBSVM model":
            return Source.of_model(read_libsvm_model(text, variables).named(variables))
        return Source(read.polynomial(text, variables))
    except InputError as error:
        raise error.at(file) from None


def _of_table(table: Table, variables: Sequence[str] | None, read: ExactReader) -> Source:
    read.require_header(table)
    found, roles = roles_of(table, "target", variables).matched(variables)
    if not table.lines:
        raise InputError(f"{table.path} has no row of numbers")
    if not found:
        raise InputError(f"{table.path} has no column of coordinates")
    if roles.weight is None:
        points = tuple(table.values(roles.coordinates, read))
        return Source(Expansion(found, points, (ONE,) * len(points)))
    rows = table.values([*roles.coordinates, roles.weight], read)
    return Source(Expansion(found, tuple(r[:-1] for r in rows), tuple(r[-1] for r in rows)))
