"""The checker: the only maker of theorems."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any, Generic, TypeVar

from starke_symbolic.errors import CertificateError, InputError, LimitError, UndecidedError
from starke_symbolic.proof.findings import Findings
from starke_symbolic.proof.header import Header

Certificate = TypeVar("Certificate", bound=Header, covariant=True)

CLAIMS = ("rank", "teach", "perceptron", "approximate")
"""The module proof/NAME_claim.py defines NameCertificate and check_NAME."""


def certificate_type(claim: str) -> Any:
    return getattr(_module(claim), f"{claim.title()}Certificate")


def claim_of(certificate: Header) -> str:
    return str(certificate.__struct_config__.tag)


def _module(claim: str) -> Any:
    return import_module(f"starke_symbolic.proof.{claim}_claim")


@dataclass(frozen=True, init=False)
class Theorem(Generic[Certificate]):
    """A certificate that passed. Making one runs the checker, so no unchecked one exists."""

    certificate: Certificate
    findings: Findings

    def __init__(self, certificate: Certificate) -> None:
        try:
            claim = claim_of(certificate)
            findings = getattr(_module(claim), f"check_{claim}")(certificate)
        except LimitError:
            raise
        except (InputError, UndecidedError) as error:
            raise CertificateError(str(error)) from None
        object.__setattr__(self, "certificate", certificate)
        object.__setattr__(self, "findings", findings)
