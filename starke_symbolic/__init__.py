"""Smallest teaching sets for kernel learners, and Waring ranks, with checked proofs."""

from importlib import import_module

from starke_symbolic.errors import (
    CertificateError,
    InputError,
    InputWarning,
    LimitError,
    StarkeError,
    UndecidedError,
)

# Not typing's, which is slow to load: the command cannot answer Ctrl-C until this file has run.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from starke_symbolic.api.approximate import ApproximateResult, approximate
    from starke_symbolic.api.audit import AuditResult, audit
    from starke_symbolic.api.cases import CasesResult
    from starke_symbolic.api.check import CheckResult, check
    from starke_symbolic.api.compare import CompareResult, compare
    from starke_symbolic.api.conditions import ConditionResult
    from starke_symbolic.api.counterexample import (
        ConjectureResult,
        Counterexample,
        find_counterexample,
    )
    from starke_symbolic.api.distilled import DistilledResult
    from starke_symbolic.api.examples import Example
    from starke_symbolic.api.groebner import GroebnerResult, groebner
    from starke_symbolic.api.online import Perceptron, PerceptronTeacher
    from starke_symbolic.api.perceptron import PerceptronResult, teach_perceptron
    from starke_symbolic.api.rank import Power, RankResult, waring_rank
    from starke_symbolic.api.space import SpaceResult, space
    from starke_symbolic.api.teach import teach
    from starke_symbolic.api.teach_result import TeachResult
    from starke_symbolic.api.train import TrainResult, train
    from starke_symbolic.api.verify import verify

__version__ = "0.2.0"

__all__ = [
    "ApproximateResult",
    "AuditResult",
    "CasesResult",
    "CertificateError",
    "CheckResult",
    "CompareResult",
    "ConditionResult",
    "ConjectureResult",
    "Counterexample",
    "DistilledResult",
    "Example",
    "GroebnerResult",
    "InputError",
    "InputWarning",
    "LimitError",
    "Perceptron",
    "PerceptronResult",
    "PerceptronTeacher",
    "Power",
    "RankResult",
    "SpaceResult",
    "StarkeError",
    "TeachResult",
    "TrainResult",
    "UndecidedError",
    "approximate",
    "audit",
    "check",
    "compare",
    "find_counterexample",
    "groebner",
    "space",
    "teach",
    "teach_perceptron",
    "train",
    "verify",
    "waring_rank",
]

# Loaded on first use, so that `starke --help` imports no heavy library.
_MODULES = {
    "approximate": ("ApproximateResult", "approximate"),
    "audit": ("AuditResult", "audit"),
    "cases": ("CasesResult",),
    "conditions": ("ConditionResult",),
    "check": ("CheckResult", "check"),
    "compare": ("CompareResult", "compare"),
    "counterexample": ("ConjectureResult", "Counterexample", "find_counterexample"),
    "distilled": ("DistilledResult",),
    "examples": ("Example",),
    "groebner": ("GroebnerResult", "groebner"),
    "online": ("Perceptron", "PerceptronTeacher"),
    "perceptron": ("PerceptronResult", "teach_perceptron"),
    "rank": ("Power", "RankResult", "waring_rank"),
    "space": ("SpaceResult", "space"),
    "teach": ("teach",),
    "teach_result": ("TeachResult",),
    "train": ("TrainResult", "train"),
    "verify": ("verify",),
}


def __getattr__(name: str) -> "Any":
    from starke_symbolic.turns import turn

    for module, names in _MODULES.items():
        if name in names:
            with turn():
                loaded = getattr(import_module(f"{__name__}.api.{module}"), name)
            return globals().setdefault(name, loaded)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
