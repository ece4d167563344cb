"""What the checker says about a proof: the steps that it accepted, or why it did not."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from starke_symbolic.errors import CertificateError


@dataclass(frozen=True)
class Step:
    """A lemma, and the objects that it was applied to. render/words/ has its words."""

    lemma: str
    objects: Mapping[str, Any]

    @staticmethod
    def of(lemma: str, /, **objects: Any) -> "Step":
        return Step(lemma, objects)


@dataclass(frozen=True)
class Bound:
    value: int
    steps: tuple[Step, ...]

    @staticmethod
    def by(value: int, lemma: str, /, **objects: Any) -> "Bound":
        return Bound(value, (Step.of(lemma, bound=value, **objects),))

    def after(self, step: Step) -> "Bound":
        return Bound(self.value, (step, *self.steps))


class Fewest(NamedTuple):
    """A lower bound on a teaching set's size: a whole number, or infinite if there is no set."""

    value: float
    steps: tuple[Step, ...] = ()

    @staticmethod
    def by(value: float, lemma: str, /, **objects: Any) -> "Fewest":
        return Fewest(value, (Step.of(lemma, bound=value, **objects),))


def require(condition: bool, complaint: str) -> None:
    if not condition:
        raise CertificateError(complaint)
