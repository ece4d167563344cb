"""`verify`: check a stored certificate."""

import os
from functools import partial
from typing import Any

from starke_symbolic.certificates.reading import read_theorem
from starke_symbolic.errors import InputError
from starke_symbolic.parsing.files.whole import FilePath, read_text
from starke_symbolic.proof.kernel.header import Header
from starke_symbolic.proof.kernel.theorem import Theorem
from starke_symbolic.results.base import Proved, result_of
from starke_symbolic.time_limits import within


def verify(certificate: FilePath, *, time_limit: float | None = None) -> Proved[Any]:
    """The result that a certificate proves, from its file or its JSON text.

    Raises CertificateError if it does not prove its claim.
    """
    if not isinstance(certificate, str | os.PathLike):
        raise InputError(
            "a certificate is a file, or JSON text such as a result's attribute `certificate`, "
            f"not {type(certificate).__name__}"
        )
    return result_of(within(time_limit, partial(_check, certificate)))


def _check(given: FilePath) -> Theorem[Header]:
    is_text = isinstance(given, str) and given.lstrip().startswith("{")
    return read_theorem(str(given) if is_text else read_text(given))
