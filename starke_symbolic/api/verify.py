"""`verify`: check a stored certificate."""

import os
from functools import partial
from pkgutil import resolve_name
from typing import Any

from starke_symbolic.api.results import Proved
from starke_symbolic.certificates.reading import read_theorem
from starke_symbolic.effort import within
from starke_symbolic.errors import InputError
from starke_symbolic.parsing.files.whole import FilePath, read_text
from starke_symbolic.proof.kernel.header import Header
from starke_symbolic.proof.kernel.tags import tag_of
from starke_symbolic.proof.kernel.theorem import Theorem

# Each is loaded only for a claim of its own.
_RESULTS = {
    "rank": "rank:RankResult",
    "teach": "teach_result:TeachResult",
    "check": "check:VerifiedSet",
    "approximate": "approximate:ApproximateResult",
    "teach-outputs": "teach_result:TeachResult",
    "approximate-outputs": "approximate:ApproximateResult",
    "perceptron": "perceptron:PerceptronResult",
    "rank-family": "families:FamilyResult",
    "teach-family": "families:FamilyResult",
    "teach-regularizers": "regularizer_cases:RegularizerResult",
}


def verify(certificate: FilePath, *, time_limit: float | None = None) -> Proved[Any]:
    """The result that a certificate proves, from its file or its JSON text.

    Raises CertificateError if it does not prove its claim.
    """
    if not isinstance(certificate, str | os.PathLike):
        raise InputError(
            "a certificate is a file, or JSON text such as a result's attribute `certificate`, "
            f"not {type(certificate).__name__}"
        )
    theorem = within(time_limit, partial(_check, certificate))
    result: Proved[Any] = resolve_name(
        f"starke_symbolic.api.{_RESULTS[tag_of(theorem.certificate)]}"
    )(theorem)
    return result


def _check(given: FilePath) -> Theorem[Header]:
    is_text = isinstance(given, str) and given.lstrip().startswith("{")
    return read_theorem(str(given) if is_text else read_text(given))
