"""Libraries that only an optional extra installs."""

from importlib.util import find_spec

from starke_symbolic.errors import InputError

_PACKAGE_AND_EXTRA = {
    "sklearn": ("scikit-learn", "sklearn"),
    "matplotlib": ("matplotlib", "plot"),
    "hypothesis": ("hypothesis", "conjectures"),
}


def require_library(module: str, purpose: str) -> None:
    if find_spec(module) is None:
        package, extra = _PACKAGE_AND_EXTRA[module]
        raise InputError(
            f"{purpose} needs {package}, which the extra '{extra}' installs: "
            f"run pip install {package}, or pip install '.[{extra}]' in a clone"
        )
