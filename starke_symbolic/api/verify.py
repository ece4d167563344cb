"""`verify`: check a stored certificate."""

from functools import partial
from importlib import import_module
from typing import Any

from starke_symbolic.api.results import Proved
from starke_symbolic.effort import within
from starke_symbolic.formats.files import FilePath, read_text
from starke_symbolic.proof.checker import Theorem, claim_of
from starke_symbolic.proof.encoding import decode
from starke_symbolic.proof.header import Header


def verify(certificate: FilePath, *, time_limit: float | None = None) -> Proved[Any]:
    """The result that a certificate proves, from its file or its JSON text.

    Raises CertificateError if it does not prove its claim.
    """
    theorem = within(time_limit, partial(_check, certificate))
    claim = claim_of(theorem.certificate)
    kind = getattr(import_module(f"starke_symbolic.api.{claim}"), f"{claim.title()}Result")
    result: Proved[Any] = kind(theorem)
    return result


def _check(given: FilePath) -> Theorem[Header]:
    is_text = isinstance(given, str) and given.lstrip().startswith("{")
    return Theorem(decode(str(given) if is_text else read_text(given)))
