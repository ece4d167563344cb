"""`teach` with a parameter in the regularizer."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple

from starke_symbolic.api.cases import Case, CasesResult
from starke_symbolic.certificates.arguments import obstacle
from starke_symbolic.errors import InputError
from starke_symbolic.learners.kernels import PolynomialKernel
from starke_symbolic.learners.losses import LOSSES
from starke_symbolic.parsing.files.tables import table_text
from starke_symbolic.parsing.learners import LearnerOptions
from starke_symbolic.parsing.text.names import Variables
from starke_symbolic.proof.extensions.parameters.regularizer_claim import (
    RegularizerCertificate,
    require_covered,
)
from starke_symbolic.proof.kernel.teaching.condition import Condition
from starke_symbolic.proof.kernel.theorem import Theorem
from starke_symbolic.render.lemmas import sentences
from starke_symbolic.render.report import Fact, Report
from starke_symbolic.results.examples import Example
from starke_symbolic.tasks.targets import Source
from starke_symbolic.tasks.with_learner import task_of
from starke_symbolic.teaching.driver import require_real
from starke_symbolic.teaching.regularizers import evidence_for_all
from starke_symbolic.teaching.request import Request, unteachable

if TYPE_CHECKING:
    import sympy

    from starke_symbolic.render.regularizer_formulas import RegularizerFormulas


class SetCase(NamedTuple):
    """A teaching set of `upper` examples, as formulas, and where it is the one to use."""

    when: sympy.Basic
    examples: tuple[Example, ...]


class RegularizerResult(CasesResult[RegularizerCertificate]):
    """Bounds on TD, and a teaching set, for every value of a parameter in the regularizer."""

    _quantity = "TD"

    @property
    def variables(self) -> tuple[str, ...]:
        return self._theorem.certificate.target.variables

    @property
    def reason(self) -> str:
        """Why TD is no less than `lower`."""
        return sentences(self._theorem.findings.lower_steps)

    @cached_property
    def sets(self) -> tuple[SetCase, ...]:
        """Exactly one holds at each allowed value. A number with no short formula is a Float."""
        found = self._formulas.sets()
        return tuple(SetCase(when, tuple(Example(*row) for row in rows)) for when, rows in found)

    def examples_at(self, value: object) -> tuple[Example, ...]:
        """The teaching set at one value of the parameter."""
        import sympy

        from starke_symbolic.parsing.text.formulas import FormulaReader
        from starke_symbolic.render.regularizer_formulas import at_value

        # The end of a case may hold numbers, such as Lambert's W, that no text gives.
        is_end = isinstance(value, sympy.Expr) and value.is_number and not value.has(sympy.Float)
        number = value if is_end else FormulaReader(())(value, "the parameter's value")
        if not self._formulas.allowed.contains(number):
            raise InputError(f"{self.parameter} = {number} is in none of the cases")
        at = partial(at_value, parameter=self.parameter, value=number)
        rows = next(examples for when, examples in self.sets if at(when))

        def label(y: Any) -> Any:
            # At the capacity, the rounding of a Float can move a root just off the real line.
            return sympy.re(at(y)) if y.has(sympy.Float) else at(y)

        return tuple(
            Example(tuple(map(at, x)), label(y), count)
            for x, y, copies in rows
            if (count := int(at(copies)))
        )

    def to_csv(self) -> str:
        """The formulas, as `check` reads them with the same parameter."""
        from starke_symbolic.parsing.text.formulas import as_text

        if len(self.sets) > 1:
            raise InputError(
                f"the set has {len(self.sets)} cases, and a CSV file holds one; --json has them all"
            )
        rows = [(*x, copies, y) for x, y, copies in self.sets[0].examples]
        cells = ([as_text(cell).replace("**", "^") for cell in row] for row in rows)
        return table_text([*self.variables, "copies", "label"], cells)

    @property
    def _parameter_name(self) -> str:
        return self._theorem.certificate.parameter

    @cached_property
    def _formulas(self) -> RegularizerFormulas:
        from starke_symbolic.render.regularizer_formulas import RegularizerFormulas

        return RegularizerFormulas(**self._theorem.findings.claim.objects, parameter=self.parameter)

    def _cases(self) -> list[Case]:
        return [Case(*case) for case in self._formulas.cases()]

    def _setting(self) -> list[tuple[str, Fact]]:
        from starke_symbolic.render.formulas import learner_text

        stated = self._theorem.certificate
        learner = learner_text(stated.learner, self._formulas.regularizer)
        return [("target", stated.target), ("learner", learner)]

    def _json(self, digits: int) -> dict[str, Any]:
        from starke_symbolic.render.formulas import readable

        def entry(example: Example) -> dict[str, Any]:
            x, y, copies = example
            return {"x": list(map(readable, x)), "y": readable(y), "copies": readable(copies)}

        sets = [{"when": readable(w), "examples": list(map(entry, rows))} for w, rows in self.sets]
        known = {"reason": self.reason, "variables": list(self.variables), "sets": sets}
        return super()._json(digits) | known

    def _report(self) -> Report:
        from starke_symbolic.render.regularizer_formulas import set_table

        size = self.cases[-1].upper if self.cases else self.parameter
        facts = [*super()._report().facts, ("why", self.reason)]
        return Report(facts, *set_table(self.variables, self.sets, size))


def search(
    source: Source, parameter: str, seed: int, options: LearnerOptions
) -> Iterator[RegularizerResult]:
    from starke_symbolic.parsing.text.regularizer_families import read_multiples

    multiples = read_multiples(options["regularizer"], parameter)
    if any(Variables([parameter]).find(name) is not None for name in source.target.variables):
        raise InputError(
            f"`teach` takes the parameter {parameter} in the target or in the regularizer, not in "
            "both; `check` takes it in both"
        )
    loss = (source.options | {k: v for k, v in options.items() if v is not None}).get("loss")
    if loss in [name for name, kind in LOSSES.items() if kind().learns_direction]:
        raise InputError(
            f"{loss} loss needs the regularizer 0, so it does not go with --parameter there"
        )
    if source.model:
        source.model.require_teachable()
    target, learner = task_of(source, options | {"regularizer": "t/2"})
    require_covered(learner, target)
    require_real(target)
    found: Iterator[Any] = iter([None])
    if isinstance(learner.kernel, PolynomialKernel):
        request = Request.of(target, learner, seed)
        target, found = request.target, evidence_for_all(request)
    elif argument := obstacle(Condition(target, learner)):
        reason = sentences(
            Theorem(unteachable(Condition(target, learner), argument)).findings.lower_steps
        )
        raise InputError(f"no regularizer lets a set teach this target. {reason}")
    for evidence in found:
        stated = {"parameter": parameter, "regularizers": multiples, "evidence": evidence}
        certificate = RegularizerCertificate(learner=learner, target=target, **stated)
        if RegularizerResult(theorem := Theorem(certificate))._formulas.allowed.is_empty:
            raise InputError(
                f"at every value of {parameter}, the regularizer is 0 or has a negative term"
            )
        yield RegularizerResult(theorem)
