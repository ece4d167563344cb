"""`space`: the teaching dimension of a whole hypothesis space."""

from dataclasses import dataclass
from typing import Any

from starke_symbolic import limits
from starke_symbolic.algebra.monomials import count_monomials
from starke_symbolic.learners.wording import counted
from starke_symbolic.parsing.learners import whole_number
from starke_symbolic.rank.generic import Maximum, generic_rank, maximum_rank
from starke_symbolic.render.report import Fact, Report
from starke_symbolic.results.base import Result, Status, status_of


@dataclass(frozen=True, repr=False)
class SpaceResult(Result):
    """Bounds on the most examples that any target needs: the largest real Waring rank.

    They come from theorems about the whole space, and carry no certificate.
    """

    dimension: int
    degree: int

    @property
    def lower(self) -> int:
        return self._maximum(real=True).lower

    @property
    def upper(self) -> int:
        return self._maximum(real=True).upper

    @property
    def status(self) -> Status:
        return status_of(self.lower, self.upper)

    @property
    def reason(self) -> str:
        """The theorems behind `lower` and `upper`."""
        return self._maximum(real=True).reason

    @property
    def cited(self) -> bool:
        """Whether the bounds are taken from the literature, and not checked here."""
        return self._maximum(real=True).is_cited

    @property
    def complex_lower(self) -> int:
        """A bound on the largest complex rank, which Qian et al. call G*(d, p)."""
        return self._maximum(real=False).lower

    @property
    def complex_upper(self) -> int:
        return self._maximum(real=False).upper

    @property
    def generic_rank(self) -> int:
        return generic_rank(self.dimension, self.degree)

    @property
    def monomial_count(self) -> int:
        """C(d + p − 1, p), the upper bound of Qian et al."""
        return count_monomials(self.dimension, self.degree)

    def _maximum(self, *, real: bool) -> Maximum:
        return maximum_rank(self.dimension, self.degree, real=real)

    def _json(self, digits: int) -> dict[str, Any]:
        names = "status lower upper cited complex_lower complex_upper generic_rank monomial_count"
        return {
            name: getattr(self, name) for name in (*names.split(), "dimension", "degree", "reason")
        }

    def _report(self) -> Report:
        variables = counted(self.dimension, "variable")
        facts: list[tuple[str, Fact]] = [
            ("space", f"regularized square loss, kernel ⟨x,z⟩^{self.degree}, {variables}")
        ]
        for name, symbol, real in (("real", "TD", True), ("complex", "G*", False)):
            found = self._maximum(real=real)
            value = f"{found.lower} ≤ {symbol} ≤ {found.upper}"
            value = f"{symbol} = {found.lower}" if found.lower == found.upper else value
            facts.append(
                (name, f"{value}{', cited, not checked' * found.is_cited}. {found.reason}")
            )
        facts.append(("paper", f"G* ≤ C(d+p−1, p) = {self.monomial_count}"))
        return Report(facts)


def space(dimension: int, degree: int) -> SpaceResult:
    """The teaching dimension of all forms of one degree, for regularized square loss."""
    result = SpaceResult(whole_number("dimension", dimension, 1), whole_number("degree", degree, 1))
    limits.VARIABLES.enforce(result.dimension)
    limits.DEGREE.enforce(result.degree)
    return result
