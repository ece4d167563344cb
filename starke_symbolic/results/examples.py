"""The examples of a result, in each form that a user may want them."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from starke_symbolic import limits
from starke_symbolic.algebra.decimals import decimal, to_float
from starke_symbolic.algebra.numbers import Number
from starke_symbolic.errors import InputError, InputWarning, LimitError
from starke_symbolic.learners.outputs import Outputs
from starke_symbolic.parsing.files.roles import is_reserved
from starke_symbolic.parsing.files.tables import class_cells, table_text
from starke_symbolic.parsing.files.whole import FilePath, write_files
from starke_symbolic.proof.kernel.findings import LabelledPoint, labels_of
from starke_symbolic.proof.kernel.tags import tag_of
from starke_symbolic.proof.kernel.theorem import Theorem
from starke_symbolic.render.report import (
    DIGITS,
    Cell,
    Fact,
    Report,
    exact_text,
    read_digits,
    rounded,
)
from starke_symbolic.turns import TakesTurns

if TYPE_CHECKING:
    import sympy


_SHOWN_DIGITS = 6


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

    def json(self, digits: int, *, distinct: bool = False) -> list[dict[str, Any]]:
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

    def cells(self) -> tuple[list[str], list[list[Cell]]]:
        """The header and rows of a report."""
        repeats = self.size > len(self.points)
        rows: list[list[Cell]] = []
        for p in self.points:
            labels = [str(self.label(p, str))] if self.classes else labels_of(p)
            rows.append([*p.x, *labels, *[str(p.copies)] * repeats])
        return [*self.variables, *self.label_names, *["copies"] * repeats], rows

    def rounded_report(self, facts: list[tuple[str, Fact]], notes: list[str]) -> Report:
        from starke_symbolic.render.plain_text import SHOWN_ROWS

        header, rows = self.cells()
        rows[:SHOWN_ROWS] = ([rounded(c, _SHOWN_DIGITS) for c in row] for row in rows[:SHOWN_ROWS])
        note = f"Shown to {_SHOWN_DIGITS} digits; the CSV and JSON output have as many as you ask."
        return Report(facts, header, rows, [note if rows else "The set is empty.", *notes])


class HasExamples(TakesTurns):
    """For a result that holds a training set."""

    @property
    def _table(self) -> ExampleTable:
        raise NotImplementedError

    @property
    def variables(self) -> tuple[str, ...]:
        return tuple(self._table.variables)

    @property
    def examples(self) -> tuple[Example, ...]:
        """Each distinct example once, with its number of copies."""
        from starke_symbolic.render.symbolic import symbolic

        table = self._table
        labels = (table.label(point, symbolic) for point in table.points)
        return tuple(
            Example(tuple(map(symbolic, p.x)), tuple(y) if table.outputs > 1 else y, p.copies)
            for p, y in zip(table.points, labels, strict=True)
        )

    @property
    def X(self) -> NDArray[np.float64]:
        """The points as floats, one row an example, a repeated example repeated."""
        table = self._table
        rows = np.array([[to_float(x) for x in point.x] for point in table.points], dtype=float)
        return rows.reshape(len(table.points), len(table.variables))[list(table.repeated())]

    @property
    def y(self) -> NDArray[np.float64]:
        """The labels as floats, in the order of X; with several outputs, a column each."""
        table = self._table
        labels = np.array([table.label(point, to_float) for point in table.points], dtype=float)
        return labels.reshape(-1, *[table.outputs] * (table.outputs > 1))[list(table.repeated())]

    def to_csv(
        self, digits: int | None = None, *, exact: bool = False, distinct: bool = False
    ) -> str:
        """A header, then a row an example with the label last.

        By default there are 17 digits, or as many as it takes to retrain the target. `exact` writes
        fractions and radicals instead. `distinct` writes a repeated example once, with its copies.
        """
        if digits is None:
            digits = DIGITS if exact else self._digits_to_write(None)[0]
        table, count = self._table, read_digits(digits)
        table = replace(table, classes=class_cells(table.classes))

        def text(number: Number) -> str:
            written = exact_text(number) if exact else decimal(number, count)
            if written is None:
                raise InputError("this set has numbers that radicals do not give; write decimals")
            return written

        rows = [
            [*map(text, p.x), *[str(p.copies)] * distinct, *map(str, table.labels(p, text))]
            for p in table.points
        ]
        header = [*table.variables, *["copies"] * distinct, *table.label_names]
        marked = [j for j, name in enumerate(table.variables) if is_reserved(name)]
        return table_text(header, rows if distinct else (rows[i] for i in table.repeated()), marked)

    def save_csv(
        self,
        path: FilePath,
        digits: int | None = None,
        *,
        exact: bool = False,
        distinct: bool = False,
    ) -> None:
        """As `to_csv`. It warns if the digits asked for are too few to retrain the target."""
        write_files({path: self._checked_csv(digits, exact=exact, distinct=distinct)})

    def _checked_csv(self, digits: int | None, *, exact: bool, distinct: bool) -> str:
        count, note = (digits, "") if exact else self._digits_to_write(digits)
        if note:
            warnings.warn(note, InputWarning, stacklevel=3)
        return self.to_csv(count, exact=exact, distinct=distinct)

    def _digits_to_write(self, digits: int | None) -> tuple[int, str]:
        from starke_symbolic.training.written_digits import written_digits

        asked = None if digits is None else read_digits(digits)
        theorem = self._table.teaching
        return written_digits(theorem, asked, DIGITS) if theorem else (asked or DIGITS, "")
