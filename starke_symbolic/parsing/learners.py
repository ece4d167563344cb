"""A learner, from the options that the API and the command line share."""

from collections.abc import Hashable, Mapping
from typing import Any, TypedDict, get_args

from flint import fmpq
from msgspec import UNSET, UnsetType

from starke_symbolic.errors import InputError
from starke_symbolic.learners.kernels import (
    ExponentialKernel,
    GaussianKernel,
    Kernel,
    LaplacianKernel,
    PolynomialKernel,
)
from starke_symbolic.learners.learner import Labels, Learner
from starke_symbolic.learners.losses import LOSSES
from starke_symbolic.learners.targets import Polynomial, Target
from starke_symbolic.parsing.penalties import advice
from starke_symbolic.parsing.scalars import shown
from starke_symbolic.parsing.text.polynomials import read_rational
from starke_symbolic.parsing.text.regularizers import read_regularizer

_KERNEL_OPTIONS = {
    "linear": {"degree", "gamma", "coef0"},
    "polynomial": {"degree", "gamma", "coef0"},
    "gaussian": {"gamma", "sigma"},
    "laplacian": {"gamma", "sigma", "norm"},
    "exponential": {"gamma", "sigma"},
}


class LearnerOptions(TypedDict, total=False):
    """Numbers may be ints, floats, Fractions or text. None means the default."""

    kernel: str | None
    degree: int | None
    gamma: object
    coef0: object
    sigma: object
    norm: int | None
    loss: str | None
    loss_width: object
    regularizer: object
    labels: str | None
    bias: bool | None
    goal: str | None
    radius: object
    max_label: object


def read_learner(options: LearnerOptions, target: Target) -> Learner:
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    if unknown := set(options) - set(LearnerOptions.__annotations__):
        name, known = min(unknown), ", ".join(LearnerOptions.__annotations__)
        hint = advice(name, shown(given.get(name))) or f"A learner's options are {known}."
        raise InputError(f"there is no option {name}. {hint}")
    name = choice("loss", given.get("loss", "square"), tuple(LOSSES))
    loss = LOSSES[name]()
    width = given.get("loss_width", loss.default_width)
    bias = bool(choice("bias", given.get("bias", False), (True, False)))
    goal = choice("goal", given.get("goal", "target"), ("target", "direction"))
    penalized = target.without_constant() if bias and isinstance(target, Polynomial) else target
    return Learner(
        _read_kernel(given, penalized),
        name,
        read_regularizer(given.get("regularizer", "0" if loss.learns_direction else "t/2")),
        choice("labels", given.get("labels", "real"), get_args(Labels)),
        bias,
        _optional(width, "the loss width"),
        "direction" if goal == "direction" else UNSET,
        _optional(given.get("radius"), "the radius"),
        _optional(given.get("max_label"), "the largest label"),
    )


def _optional(given: object, what: str) -> fmpq | UnsetType:
    return UNSET if given is None else read_rational(given, what)


def choice(option: str, value: Any, allowed: tuple[object, ...]) -> Any:
    if not isinstance(value, Hashable) or value not in allowed:
        given = repr(value[:60]) if isinstance(value, str) else shown(value)
        raise InputError(f"{option} must be one of {', '.join(map(str, allowed))}, not {given}")
    return value


def whole_number(option: str, value: object, least: int) -> int:
    number = read_rational(value, option)
    if number.q != 1 or number < least:
        raise InputError(f"{option} must be a whole number, at least {least}, not {shown(value)}")
    return int(number.p)


def read_positive(given: object, what: str) -> fmpq:
    number = read_rational(given, what)
    if number <= 0:
        raise InputError(f"{what} must be positive, not {shown(number)}")
    return number


def _read_kernel(given: Mapping[str, Any], target: Target) -> Kernel:
    spelling = given.get("kernel")
    if spelling in ("rbf", "poly"):
        ours = "gaussian" if spelling == "rbf" else "polynomial"
        raise InputError(f"scikit-learn's {spelling} kernel is named {ours} here")
    name = choice("kernel", given.get("kernel", "polynomial"), tuple(_KERNEL_OPTIONS))
    if stray := set(given) & set().union(*_KERNEL_OPTIONS.values()) - _KERNEL_OPTIONS[name]:
        raise InputError(
            f"the {name} kernel has no option {min(stray)}; drop it, or choose another --kernel"
        )
    if name in ("linear", "polynomial"):
        return _polynomial_kernel(name, given, target)
    if "gamma" in given and "sigma" in given:
        raise InputError("gamma and sigma both set the kernel's width; give one of them")
    sigma = read_positive(given.get("sigma", 1), "sigma")
    from_sigma = 1 / sigma if name == "laplacian" else 1 / (2 * sigma**2)
    gamma = read_rational(given.get("gamma", from_sigma), "gamma")
    if name == "laplacian":
        return LaplacianKernel(gamma, choice("norm", given.get("norm", 1), (1, 2)))
    return GaussianKernel(gamma) if name == "gaussian" else ExponentialKernel(gamma)


def _polynomial_kernel(name: str, given: Mapping[str, Any], target: Target) -> PolynomialKernel:
    if "degree" in given:
        degree = whole_number("degree", given["degree"], 1)
    elif name == "linear":
        degree = 1
    elif isinstance(target, Polynomial):
        degree = max(target.degree, 1)
    else:
        raise InputError("points alone do not say which kernel is meant; give a degree or a kernel")
    if name == "linear" and degree != 1:
        raise InputError(f"the linear kernel has degree 1, not {shown(degree)}")
    needs_constant = isinstance(target, Polynomial) and (
        not target.is_homogeneous or (bool(target.terms) and target.degree == 0)
    )
    return PolynomialKernel(
        degree,
        read_rational(given.get("gamma", 1), "gamma"),
        read_rational(given.get("coef0", int(needs_constant)), "coef0"),
    )
