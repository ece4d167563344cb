"""The checker: the only maker of theorems."""

from dataclasses import dataclass, field
from typing import Generic, TypeVar

from starke_symbolic.errors import CertificateError, InputError, LimitError, UndecidedError
from starke_symbolic.proof.kernel.findings import Findings
from starke_symbolic.proof.kernel.header import Header
from starke_symbolic.proof.kernel.tags import noting_extensions, tag_of, theorem

Certificate = TypeVar("Certificate", bound=Header, covariant=True)


@dataclass(frozen=True, init=False)
class Theorem(Generic[Certificate]):
    """A certificate that passed. Making one runs the checker, so no unchecked one exists."""

    certificate: Certificate
    findings: Findings = field(compare=False)
    extensions: tuple[str, ...] = field(compare=False)
    """The tags of the theorems outside the kernel that the proof rests on."""

    def __init__(self, certificate: Certificate) -> None:
        try:
            with noting_extensions() as used:
                findings = theorem(tag_of(certificate))(certificate)
        except LimitError:
            raise
        except (InputError, UndecidedError) as error:
            raise CertificateError(str(error)) from None
        object.__setattr__(self, "certificate", certificate)
        object.__setattr__(self, "findings", findings)
        object.__setattr__(self, "extensions", tuple(sorted(used)))
