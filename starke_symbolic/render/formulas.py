"""Formulas and conditions in parameters, as text. This imports sympy, so import it late."""

import builtins
import keyword
from collections.abc import Iterable
from typing import Any

import sympy
from sympy.printing.precedence import PRECEDENCE
from sympy.printing.str import StrPrinter

from starke_symbolic.algebra.closed_forms import rational
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.regularizer import Regularizer

_RELATIONS = {"==": "=", "!=": "≠", "<=": "≤", ">=": "≥", "<": "<", ">": ">"}


def readable(formula: sympy.Basic) -> str:
    """Text that `sympy.sympify` reads back, even if a parameter is called lambda or gamma."""
    return str(_ForSympy().doprint(formula))


def shown(formula: sympy.Basic) -> str:
    """Text for a person. Beside a parameter called E or I, those numbers are spelled out."""
    printer = _ForPeople()
    printer.taken = set(map(str, getattr(formula, "free_symbols", ())))
    return str(printer.doprint(formula)).replace("**", "^")


def regularizer_sum(parts: Iterable[tuple[sympy.Expr, Regularizer]]) -> sympy.Expr:
    t, family = sympy.Symbol("t"), sympy.S.Zero
    for factor, part in parts:
        terms = [rational(c) * t ** rational(q) for q, c in part.powers]
        terms += [rational(c) * sympy.exp(rational(k) * t) for k, c in part.exponentials]
        family += factor * sympy.Add(*terms)
    return family


def learner_text(learner: Learner, regularizer: sympy.Expr) -> str:
    """The learner, with that in place of its own regularizer."""
    return str(learner).replace(f"Ω(t) = {learner.regularizer}", f"Ω(t) = {shown(regularizer)}")


class _ForSympy(StrPrinter):  # type: ignore[misc]
    def _print_Symbol(self, symbol: sympy.Symbol) -> str:
        name = str(symbol.name)
        is_taken = keyword.iskeyword(name) or name in sympy.__all__ or hasattr(builtins, name)
        return name if name.isidentifier() and not is_taken else f"Symbol({name!r})"


class _ForPeople(StrPrinter):  # type: ignore[misc]
    taken: set[str]

    def _print_Exp1(self, _: Any) -> str:
        return "exp(1)" if "E" in self.taken else "E"

    def _print_ImaginaryUnit(self, _: Any) -> str:
        return "sqrt(-1)" if "I" in self.taken else "I"

    def _print_Relational(self, relation: Any) -> str:
        sides = map(self._print, relation.args)
        return f" {_RELATIONS[relation.rel_op]} ".join(sides)

    def _print_And(self, condition: Any) -> str:
        parts = sorted(condition.args, key=sympy.count_ops)
        if len(parts) == 2 and all(getattr(part, "rel_op", "=")[0] in "<>" for part in parts):
            for low, high in (parts, parts[::-1]):
                if low.gts == high.lts and not low.gts.is_number:
                    first, second = ("≤" if "=" in part.rel_op else "<" for part in (low, high))
                    a, b, c = map(self._print, (low.lts, low.gts, high.gts))
                    return f"{a} {first} {b} {second} {c}"
        return " and ".join(self._grouped(part, sympy.Or) for part in parts)

    def _print_Or(self, condition: Any) -> str:
        return " or ".join(self._grouped(part, sympy.And) for part in condition.args)

    def _grouped(self, part: Any, kind: type) -> str:
        text = str(self._print(part))
        return (
            f"({text})" if isinstance(part, kind) and (" and " in text or " or " in text) else text
        )

    def _print_ceiling(self, formula: Any) -> str:
        return f"⌈{self._print(formula.args[0])}⌉"

    def _print_floor(self, formula: Any) -> str:
        return f"⌊{self._print(formula.args[0])}⌋"

    def _print_Max(self, formula: Any) -> str:
        return f"max({self.stringify(formula.args, ', ')})"

    def _print_Min(self, formula: Any) -> str:
        return f"min({self.stringify(formula.args, ', ')})"

    def _print_Abs(self, formula: Any) -> str:
        return f"|{self._print(formula.args[0])}|"

    def _print_Mod(self, formula: Any) -> str:
        return f"({self.stringify(formula.args, ' mod ', PRECEDENCE['Mul'])})"

    def _print_LambertW(self, formula: Any) -> str:
        return f"W({self._print(formula.args[0])})"
