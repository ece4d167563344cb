"""What the checker says about a proof: the steps that it accepted, or why it did not."""

from dataclasses import dataclass

from starke_symbolic.errors import CertificateError


@dataclass(frozen=True)
class Step:
    text: str
    source: str = ""
    """Where the theorem behind the step is found."""


@dataclass(frozen=True)
class Bound:
    value: int
    steps: tuple[Step, ...]

    @staticmethod
    def because(value: int, text: str, source: str = "") -> "Bound":
        return Bound(value, (Step(text, source),))


def require(condition: bool, complaint: str) -> None:
    if not condition:
        raise CertificateError(complaint)
