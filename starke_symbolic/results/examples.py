"""A table of examples, as JSON, as CSV and as the cells of a report."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from starke_symbolic import limits
from starke_symbolic.algebra.decimals import decimal, to_float
from starke_symbolic.algebra.numbers import Number
from starke_symbolic.errors import InputError, LimitError
from starke_symbolic.learners.outputs import Outputs
from starke_symbolic.proof.kernel.findings import LabelledPoint, labels_of
from starke_symbolic.proof.kernel.tags import tag_of
from starke_symbolic.proof.kernel.theorem import Theorem
from starke_symbolic.render.report import (
    TableCell,
    exact_text,
)
from starke_symbolic.results.base import Grid

if TYPE_CHECKING:
    import sympy


class Example(NamedTuple):
    """Exact sympy numbers; 30-digit Floats where a number has no closed form."""

    x: tuple[sympy.Expr, ...]
    y: Any
    """A number; or a tuple of them, one an output; or a class name."""
    copies: int


@dataclass(frozen=True)
class ExampleTable:
    variables: Sequence[str]
    points: Sequence[LabelledPoint]
    outputs: int = 1
    classes: Sequence[Any] = ()
    """If there are any, each label is the number of one."""
    teaching: Theorem[Any] | None = None
    """The theorem that the set teaches its target exactly, if there is one."""

    @staticmethod
    def of(theorem: Theorem[Any]) -> ExampleTable:
        target = theorem.certificate.target
        outputs = len(target.biases) if isinstance(target, Outputs) else 1
        is_exact = tag_of(theorem.certificate) in ("teach", "teach-outputs")
        teaching = theorem if is_exact else None
        return ExampleTable(target.variables, theorem.findings.examples, outputs, (), teaching)

    @property
    def label_names(self) -> list[str]:
        return [f"label{j + 1}" for j in range(self.outputs)] if self.outputs > 1 else ["label"]

    def labels(self, point: LabelledPoint, convert: Callable[[Number], Any]) -> list[Any]:
        if self.classes:
            return [self.classes[int(to_float(labels_of(point)[0]))]]
        return list(map(convert, labels_of(point)))

    def label(self, point: LabelledPoint, convert: Callable[[Number], Any]) -> Any:
        """A list only if there are several outputs."""
        labels = self.labels(point, convert)
        return labels if self.outputs > 1 else labels[0]

    @property
    def size(self) -> int:
        return sum(point.copies for point in self.points)

    def repeated(self) -> Iterator[int]:
        """The index of each example, as often as it occurs."""
        try:
            limits.COPIES.enforce(self.size)
        except LimitError as error:
            raise LimitError(f"{error}; --distinct lists each once, with its copies") from None
        return (i for i, point in enumerate(self.points) for _ in range(point.copies))

    def to_json(self, digits: int, *, distinct: bool = False) -> list[dict[str, Any]]:
        text = partial(decimal, digits=digits)
        entries = [{"x": list(map(text, p.x)), "y": self.label(p, text)} for p in self.points]
        if distinct:
            return [e | {"copies": p.copies} for e, p in zip(entries, self.points, strict=True)]
        return [entries[i] for i in self.repeated()]

    def exact_json(self) -> list[dict[str, Any]]:
        return [
            {"x": list(map(exact_text, p.x)), "y": self.label(p, exact_text), "copies": p.copies}
            for p in self.points
        ]

    def cells(self) -> Grid:
        has_repeats = self.size > len(self.points)
        header = [*self.variables, *self.label_names]
        rows: list[list[TableCell]] = []
        for p in self.points:
            labels = [str(self.label(p, str))] if self.classes else labels_of(p)
            rows.append([*p.x, *labels, str(p.copies)] if has_repeats else [*p.x, *labels])
        return [*header, "copies"] if has_repeats else header, rows

    def csv(self, digits: int, *, exact: bool, distinct: bool) -> str:
        from starke_symbolic.parsing.files.roles import is_reserved
        from starke_symbolic.parsing.files.tables import class_cells, table_text

        def text(number: Number) -> str:
            written = exact_text(number) if exact else decimal(number, digits)
            if written is None:
                raise InputError("this set has numbers that radicals do not give; write decimals")
            return written

        def line(point: Iterable[str], copies: object, labels: Iterable[object]) -> list[str]:
            return [*point, *map(str, [copies, *labels] if distinct else labels)]

        table = replace(self, classes=class_cells(self.classes))
        header = line(self.variables, "copies", self.label_names)
        rows = [line(map(text, p.x), p.copies, table.labels(p, text)) for p in self.points]
        marked = [j for j, name in enumerate(self.variables) if is_reserved(name)]
        return table_text(header, rows if distinct else (rows[i] for i in self.repeated()), marked)
