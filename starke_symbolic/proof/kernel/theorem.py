"""The checker: the only maker of theorems."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Generic, TypeVar

from msgspec import structs

from starke_symbolic.errors import CertificateError, InputError, LimitError, UndecidedError
from starke_symbolic.proof.kernel.findings import Findings
from starke_symbolic.proof.kernel.header import Header
from starke_symbolic.proof.kernel.tags import noting_extensions, tag_of, theorem

if TYPE_CHECKING:
    from starke_symbolic.proof.kernel.ranks.claim import RankCertificate
    from starke_symbolic.proof.kernel.ranks.rules import InfinitelyMany, OnlyOne

Certificate = TypeVar("Certificate", bound=Header, covariant=True)


@dataclass(frozen=True, init=False)
class Theorem(Generic[Certificate]):
    """A certificate that passed. Making one runs the checker, so no unchecked one exists."""

    certificate: Certificate
    findings: Findings = field(compare=False)
    extensions: tuple[str, ...] = field(compare=False)
    """The tags of the theorems outside the kernel that the proof rests on."""

    def __init__(self, certificate: Certificate) -> None:
        self._prove(certificate, lambda: theorem(tag_of(certificate))(certificate))

    def with_uniqueness(
        self: "Theorem[RankCertificate]", rule: "OnlyOne | InfinitelyMany"
    ) -> "Theorem[RankCertificate]":
        """The theorem of the same certificate with this key more. Only that is checked anew."""
        from starke_symbolic.proof.kernel.ranks.claim import check_unique_terms

        certificate, extended = structs.replace(self.certificate, unique=rule), copy(self)
        extended._prove(
            certificate, lambda: check_unique_terms(certificate, self.findings), self.extensions
        )
        return extended

    def _prove(
        self, certificate: Header, check: Callable[[], Findings], known: tuple[str, ...] = ()
    ) -> None:
        try:
            with noting_extensions() as used:
                findings = check()
        except LimitError:
            raise
        except (InputError, UndecidedError) as error:
            raise CertificateError(str(error)) from None
        object.__setattr__(self, "certificate", certificate)
        object.__setattr__(self, "findings", findings)
        object.__setattr__(self, "extensions", tuple(sorted({*known, *used})))
