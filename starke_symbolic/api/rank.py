"""`waring_rank`: the fewest powers of linear forms that sum to a form."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple, get_args, overload

from starke_symbolic.algebra.apolar_ideal import apolar_generators
from starke_symbolic.algebra.decimals import decimal
from starke_symbolic.algebra.forms import Form, ring, terms_of
from starke_symbolic.algebra.monomials import count_monomials
from starke_symbolic.api.cases import CasesResult
from starke_symbolic.api.forms import read_form
from starke_symbolic.api.parameters import rank_cases, require_without
from starke_symbolic.effort import Attempts
from starke_symbolic.errors import InputError
from starke_symbolic.learners.targets import Polynomial
from starke_symbolic.parsing.learners import choice, whole_number
from starke_symbolic.proof.kernel.encoding import encode
from starke_symbolic.proof.kernel.ranks.claim import Field, RankCertificate
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.ranks.rules import OnlyOne
from starke_symbolic.proof.kernel.theorem import Theorem
from starke_symbolic.rank.driver import narrow
from starke_symbolic.render.lemmas import sentence
from starke_symbolic.render.report import Fact, Report, exact_text
from starke_symbolic.results.base import Bounded, bounds_facts
from starke_symbolic.results.rounded_targets import rounding_notes
from starke_symbolic.time_limits import best_answer

if TYPE_CHECKING:
    import sympy

_SHORT_BITS, _MOST_BITS, _MOST_DEGREE = 20, 35_000, 40
_LONGEST_IDEAL = 250


class Power(NamedTuple):
    """weight·⟨point, z⟩ᵖ, in exact sympy numbers; 30-digit Floats where there is no closed form."""

    weight: sympy.Expr
    point: tuple[sympy.Expr, ...]


class RankResult(Bounded[RankCertificate, int]):
    """A decomposition into `upper` powers, with a proof that none has fewer than `lower`."""

    @property
    def field(self) -> Field:
        return self._theorem.certificate.field

    @property
    def variables(self) -> tuple[str, ...]:
        return self._theorem.certificate.target.variables

    @property
    def powers(self) -> tuple[Power, ...]:
        from starke_symbolic.render.symbolic import symbolic

        terms = self._theorem.findings.terms
        return tuple(Power(symbolic(t.weight), tuple(map(symbolic, t.point))) for t in terms)

    @property
    def hilbert_function(self) -> tuple[int, ...]:
        """For k from 0 to the degree, the number of independent derivatives of order k."""
        return self._form.hilbert_function

    @property
    def apolar_generators(self) -> tuple[sympy.Expr, ...]:
        """Minimal generators of the polynomials that send the form to 0, with ∂/∂x put for x."""
        import sympy

        names = [sympy.Symbol(name) for name in self.variables]
        return tuple(
            sympy.Poly.from_dict({e: int(c) for e, c in generator.terms}, names).as_expr()
            for generator in self._generators
        )

    @property
    def unique(self) -> bool | None:
        """Whether no other decomposition over the field is as short; None if that is unknown."""
        return self._uniqueness[0]

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """For coefficients that look rounded: whether a form of lower rank is very near."""
        return tuple(rounding_notes(self._theorem.certificate.target, self.upper))

    @cached_property
    def _form(self) -> Form:
        return self._theorem.certificate.target.form()

    @cached_property
    def _generators(self) -> list[Polynomial]:
        form = self._form
        if not form.is_rational:
            raise InputError("the apolar ideal is given only for a form with rational coefficients")
        found = apolar_generators(form) if form.moments else [ring(form.dimension).constant(1)]
        return [Polynomial(self.variables, terms_of(generator)) for generator in found]

    @property
    def certificate(self) -> str:
        """As JSON text that `verify` accepts. It holds the proof of `unique` too."""
        return encode(self._with_uniqueness.certificate)

    @cached_property
    def _with_uniqueness(self) -> Theorem[RankCertificate]:
        from starke_symbolic.certificates.uniqueness import with_uniqueness

        return with_uniqueness(self._theorem)

    @property
    def _uniqueness(self) -> tuple[bool | None, str]:
        if self.status != "exact":
            return None, "The rank is not settled."
        proved = self._with_uniqueness
        if proved.findings.uniqueness is None:
            return None, "No criterion applies."
        return isinstance(proved.certificate.unique, OnlyOne), sentence(proved.findings.uniqueness)

    @property
    def _is_small(self) -> bool:
        """Whether the apolar ideal is quick to compute, as it must be to be printed unasked."""
        form = self._form
        if not form.is_rational:
            return False
        bits = max((moment.height_bits() for moment in form.moments.values()), default=0)
        size = count_monomials(form.dimension, form.degree) * form.dimension
        return size * max(bits, _SHORT_BITS) <= _MOST_BITS and form.degree <= _MOST_DEGREE

    def _algebra_facts(self) -> list[tuple[str, Fact]]:
        unique, why = self._uniqueness
        verdict = {True: "yes, proved", False: "no, proved", None: "unknown"}[unique]
        facts: list[tuple[str, Fact]] = [("unique", f"{verdict}. {why}")] * (self.status == "exact")
        if self._is_small:
            ideal = f"({', '.join(map(str, self._generators))})"
            if len(ideal) > _LONGEST_IDEAL:
                counts = Counter(generator.degree for generator in self._generators)
                degrees = ", ".join(f"{count} of degree {k}" for k, count in counts.items())
                ideal = f"generators: {degrees}; the JSON lists them"
            facts += [("Hilbert", ", ".join(map(str, self.hilbert_function))), ("apolar", ideal)]
        return facts

    def _json(self, digits: int) -> dict[str, Any]:
        terms = self._theorem.findings.terms
        return {
            **self._bounds_json(),
            "interrupted": self.interrupted,
            **self._gap_json(),
            "notes": list(self.notes),
            "field": self.field,
            "variables": list(self.variables),
            "unique": self.unique,
            "unique_reason": self._uniqueness[1],
            "hilbert_function": list(self.hilbert_function) if self._is_small else None,
            "apolar_generators": list(map(str, self._generators)) if self._is_small else None,
            "powers": [
                {
                    "weight": decimal(t.weight, digits),
                    "point": [decimal(x, digits) for x in t.point],
                }
                for t in terms
            ],
            "exact_powers": [
                {"weight": exact_text(t.weight), "point": list(map(exact_text, t.point))}
                for t in terms
            ],
        }

    def _report(self) -> Report:
        target, findings = self._theorem.certificate.target, self._theorem.findings
        verdict = bounds_facts(
            f"{self.field} rank",
            self.lower,
            self.upper,
            findings.lower_steps,
            interrupted=self.interrupted,
        )
        note = f"The target is the sum over the rows of weight × (linear form)^{target.degree}."
        return Report(
            [("target", target), *verdict, *self._gap_facts(), *self._algebra_facts()],
            [*self.variables, "weight"],
            [[*term.point, term.weight] for term in findings.terms],
            [*[note] * bool(findings.terms), *self.notes],
        )


@overload
def waring_rank(target: Any, *, parameter: None = None, **options: Any) -> RankResult: ...
@overload
def waring_rank(target: Any, *, parameter: Any, **options: Any) -> CasesResult[Any]: ...
def waring_rank(  # type: ignore[misc]
    target: Any,
    *,
    field: Field = "real",
    variables: str | Sequence[object] | None = None,
    weights: Any = None,
    degree: int | None = None,
    time_limit: float | None = None,
    seed: int = 0,
    parameter: Any = None,
) -> RankResult | CasesResult[Any]:
    """Proved bounds on the real or complex Waring rank, and a decomposition of the upper size.

    The target is a homogeneous polynomial (text, sympy or a file), a symmetric array of order 3
    or more, or points with a `degree`. At the time limit, or on Ctrl-C, the result holds the best
    bounds proved so far.

    With a `parameter`, a name in the target, the result gives the bounds for each of its values.
    """
    field, seed = choice("field", field, get_args(Field)), whole_number("seed", seed, 0)
    if parameter is not None:
        require_without({"weights": weights, "degree": degree})
        return rank_cases(target, parameter, variables, time_limit, seed, field)
    search = partial(_search, partial(read_form, target, variables, weights, degree), field, seed)
    theorem, interrupted = best_answer(search, time_limit, attempts := Attempts())
    return RankResult(theorem, interrupted=interrupted, _attempts=attempts)


def _search(read: partial[Any], field: Field, seed: int) -> Iterator[Theorem[RankCertificate]]:
    target, known = read()
    for bounds in narrow(RankProblem(target.form(), real=field == "real"), seed, known, tidy=True):
        yield Theorem(
            RankCertificate(
                lower=bounds.lower.value,
                upper=bounds.upper,
                field=field,
                target=target,
                lower_proof=bounds.lower.proof,
                decomposition=bounds.decomposition,
            )
        )
