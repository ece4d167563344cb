"""Smallest teaching sets for kernel learners, and Waring ranks, with checked proofs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from starke_symbolic.errors import (
    CertificateError,
    InputError,
    LimitError,
    StarkeError,
    UndecidedError,
)

if TYPE_CHECKING:
    from starke_symbolic.api.examples import Example
    from starke_symbolic.api.groebner import GroebnerResult, groebner
    from starke_symbolic.api.rank import Power, RankResult, waring_rank
    from starke_symbolic.api.teach import TeachResult, teach
    from starke_symbolic.api.verify import verify

__version__ = "0.1.0"

__all__ = [
    "CertificateError",
    "Example",
    "GroebnerResult",
    "InputError",
    "LimitError",
    "Power",
    "RankResult",
    "StarkeError",
    "TeachResult",
    "UndecidedError",
    "groebner",
    "teach",
    "verify",
    "waring_rank",
]

# Loaded on first use, so that `starke --help` imports no heavy library.
_MODULES = {
    "approximate": ("ApproximateResult", "approximate"),
    "audit": ("AuditResult", "audit"),
    "check": ("CheckResult", "check"),
    "compare": ("CompareResult", "compare"),
    "counterexample": ("Counterexample", "find_counterexample"),
    "perceptron": ("Perceptron", "PerceptronResult", "PerceptronTeacher", "teach_perceptron"),
    "space": ("SpaceResult", "space"),
    "train": ("TrainResult", "train"),
    "examples": ("Example",),
    "groebner": ("GroebnerResult", "groebner"),
    "rank": ("Power", "RankResult", "waring_rank"),
    "teach": ("TeachResult", "teach"),
    "verify": ("verify",),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.api.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
