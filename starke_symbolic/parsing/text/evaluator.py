"""The value of a parse tree, under whichever operations it is given."""

from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from flint import fmpq
from lark import Token, Tree

from starke_symbolic import limits
from starke_symbolic.errors import LimitError
from starke_symbolic.parsing.scalars import from_decimal
from starke_symbolic.parsing.text.grammar import NAMES, Node, first_token, tokens
from starke_symbolic.parsing.text.names import Variables
from starke_symbolic.parsing.text.pasted import fault, note
from starke_symbolic.parsing.text.spellings import RAISED

Value = TypeVar("Value")

_LOWER_RAISED = str.maketrans(RAISED + "⁻", "0123456789-")
_ROOTS = {"√": 2, "∛": 3, "sqrt(": 2, "cbrt(": 3, r"\sqrt": 2}


class Operations(Protocol[Value]):
    """Each raises `fault` for what it does not allow."""

    variables: Variables

    def constant(self, value: fmpq) -> Value: ...

    def as_rational(self, value: Value) -> fmpq | None: ...

    def name(self, token: Token) -> list[Value]:
        """The factors that a name stands for: more than one if it is several names run together."""

    def add(self, values: list[Value]) -> Value: ...

    def multiply(self, values: list[Value]) -> Value: ...

    def power(self, base: Value, exponent: fmpq, place: Token) -> Value:
        """Division is the power −1, and a square root the power 1/2."""

    def call(self, function: str, argument: Value, place: Token) -> Value: ...

    def root_of(self, token: Token) -> Value:
        """The number CRootOf(polynomial, index)."""


@dataclass(frozen=True)
class Evaluator(Generic[Value]):
    operations: Operations[Value]

    def evaluate(self, node: Node, depth: int = 0) -> Value:
        if not isinstance(node, Tree):
            if node.type == "NUMBER":
                return self.operations.constant(from_decimal(node))
            if node.type == "ROOT_OF":
                return self.operations.root_of(node)
            return self.operations.multiply(self.operations.name(node))
        # A level of brackets is at most four levels of the tree.
        limits.NESTING.enforce(depth // 4)
        if node.data == "sum":
            return self._sum(node.children, depth + 1)
        if node.data == "product":
            return self._product(node.children, depth + 1)
        if node.data in ("power", "adjacent"):
            return self._power(node.children, depth + 1)
        return self.operations.multiply(self._factors(node, depth))

    def _factors(self, node: Node, depth: int) -> list[Value]:
        """Those of an atom. A power that follows raises only the last, as in xy^2 and x(x+1)^2."""
        if isinstance(node, Token):
            return self.operations.name(node) if node.type in NAMES else [self.evaluate(node)]
        opener, inner = first_token(node), self.evaluate(node.children[1], depth + 1)
        if node.data in ("group", "braces"):
            return [inner]
        if node.data == "fraction":
            below = self.evaluate(node.children[2], depth + 1)
            return [
                self.operations.multiply([inner, self.operations.power(below, fmpq(-1), opener)])
            ]
        if node.data == "root" or opener in _ROOTS:
            degree = _ROOTS.get(opener) or int(opener.removeprefix(r"\sqrt[")[:-1])
            return [self.operations.power(inner, fmpq(1, degree), opener)]
        if self.operations.variables.find(opener[:-1]) is not None:
            # The bracket after a variable is a factor, and not an argument.
            return [*self.operations.name(opener.update(value=opener[:-1])), inner]
        return [self.operations.call(opener[:-1], inner, opener)]

    def _negated(self, value: Value, negative: bool) -> Value:
        return (
            self.operations.multiply([self.operations.constant(fmpq(-1)), value])
            if negative
            else value
        )

    def _sum(self, children: list[Node], depth: int) -> Value:
        terms, negative = [], False
        for child in children:
            if isinstance(child, Token) and child.type == "SIGN":
                negative ^= child != "+"
            else:
                terms.append(self._negated(self.evaluate(child, depth), negative))
                negative = False
        return self.operations.add(terms)

    def _product(self, children: list[Node], depth: int) -> Value:
        factors, negative, divide, is_divisor = [], False, None, False
        for position, child in enumerate(children):
            if isinstance(child, Token) and child.type == "SIGN":
                negative ^= child != "+"
            elif isinstance(child, Token) and child.type == "OVER":
                divide = child
            else:
                if isinstance(child, Tree) and child.data == "adjacent":
                    _require_product(children[position - 1], first_token(child))
                    if is_divisor and not tokens(child, *NAMES):
                        note("A number right after a divisor multiplies: a/b(c) is read as a*c/b.")
                value = self.evaluate(child, depth)
                factors.append(
                    value if divide is None else self.operations.power(value, fmpq(-1), divide)
                )
                divide, is_divisor = None, divide is not None
        return self._negated(self.operations.multiply(factors), negative)

    def _power(self, children: list[Node], depth: int) -> Value:
        base, *rest = children
        if not rest:
            return self.evaluate(base, depth)
        sign = first_token(rest[0])
        if sign.type == "RAISED":
            exponent = from_decimal(sign.translate(_LOWER_RAISED))
        elif len(rest) == 2 and isinstance(rest[1], Token) and rest[1].type == "NUMBER":
            exponent = from_decimal(rest[1])
        else:
            # An exponent is nested as deeply as a bracket is.
            value = self.operations.as_rational(self._sum(rest[1:], depth + 3))
            if value is None:
                raise fault(sign, "an exponent must be a rational number")
            exponent = value
        *plain, last = self._factors(base, depth)
        try:
            return self.operations.multiply([*plain, self.operations.power(last, exponent, sign)])
        except LimitError as error:
            raise LimitError(str(fault(sign, str(error)))) from None


def _require_product(before: Node, after: Token) -> None:
    """Two polynomials on two lines are no product, nor is a name with an index or an argument."""
    while isinstance(before, Tree):
        before = before.children[-1]
    if before.line != after.line:
        raise fault(after, "a new line must start with an operator, or follow one")
    is_joined = before.type == "NAME" and before.end_pos == after.start_pos
    if after.startswith("_") or (before.type == "NAME" and before.endswith("_")):
        raise fault(after, "an index follows its name at once, and holds only numbers and names")
    if is_joined and after.type == "BRACE" and len(before) > 1 and before.isalpha():
        raise fault(before, f"{before[:40]}{{…}} looks like a LaTeX command without its backslash")
