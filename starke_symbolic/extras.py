"""Libraries that only an optional extra installs."""

from importlib.util import find_spec

from starke_symbolic.errors import InputError

_EXTRA_OF = {"sklearn": "sklearn", "matplotlib": "plot", "hypothesis": "conjectures"}


def require_library(module: str, purpose: str) -> None:
    if find_spec(module) is None:
        extra = _EXTRA_OF[module]
        raise InputError(
            f"{purpose} needs {module}, which the extra '{extra}' installs: "
            f"run pip install '.[{extra}]' in the project's folder"
        )
