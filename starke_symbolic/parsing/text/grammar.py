"""The grammar of typed mathematics. Text becomes a tree here, and is never run."""

import re
from functools import cache

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from starke_symbolic import limits
from starke_symbolic.errors import InputError
from starke_symbolic.parsing.scalars import DECIMAL
from starke_symbolic.parsing.text.pasted import fault, without_layout
from starke_symbolic.parsing.text.spellings import INDEXED, MAY_HOLD_INDEXED, RAISED, WORD

Node = Tree[Token] | Token

NAMES = ("NAME", "INDEXED")

# A plain term such as "- 3*x^2*y" is one token, which makes a long sum several times quicker.
_FACTOR = r"[A-Za-z][A-Za-z0-9_]*(?:(?:\^|\*\*)[0-9]+)?"
_TERM = rf"(?<=[\w)]) ?[-+] ?(?:[0-9]+(?:\.[0-9]+)?\*)?{_FACTOR}(?:\*{_FACTOR})*(?=\s*(?:[-+]|\Z))"
_TERM_PIECE = re.compile(rf"[-+]|[0-9.]+|{_FACTOR}")
_GRAMMAR = rf"""
?sum: SIGN* product (SIGN+ product | TERM)*
?product: power ((_TIMES | OVER) SIGN* power | adjacent)*
?power: atom | atom POWER SIGN* power | atom RAISED
?atom: NUMBER | symbolic
adjacent: symbolic | symbolic POWER SIGN* power | symbolic RAISED
?symbolic: NAME | INDEXED | ROOT_OF | group | braces | call | root | fraction
group: OPEN sum ")"
braces: BRACE sum "}}"
fraction: FRACTION (braces | NUMBER) (braces | NUMBER)
call: FUNCTION sum ")"
root: ROOT atom

TERM.3: /{_TERM}/
SIGN: /[-+−–]/
POWER.2: "^" | "**"
_TIMES: /[*·⋅×∗]/
OVER: /[\/÷]/
OPEN: "("
BRACE: "{{"
ROOT: /[√∛]|\\sqrt(?![A-Za-z])(?:\[[1-9][0-9]?\])?/
FRACTION: /\\[dtc]?frac(?![A-Za-z])/
RAISED: /⁻?[{RAISED}]+/
NUMBER: /{DECIMAL}/
ROOT_OF.4: /CRootOf\([^,]*,\s*-?[0-9]+\s*\)/
INDEXED.3: /{INDEXED}/
FUNCTION.2: /{WORD}\(/
NAME: /{WORD}/
%ignore /\s+/
"""


@cache
def _parser(with_indices: bool) -> Lark:
    grammar = _GRAMMAR if with_indices else _GRAMMAR.replace(INDEXED, r"[^\s\S]")
    return Lark(grammar, start="sum", parser="lalr", lexer="basic")


def parse(text: str) -> Node:
    limits.POLYNOMIAL_CHARACTERS.enforce(len(text))
    text, depth = without_layout(text), 0
    for bracket in re.findall(r"[(){}]", text):
        depth += 1 if bracket in "({" else -1
        limits.NESTING.enforce(depth)
    try:
        tree = _parser(bool(MAY_HOLD_INDEXED.search(text))).parse(text)
    except UnexpectedCharacters as error:
        raise _meaningless(error, text) from None
    except UnexpectedToken as error:
        raise _unexpected(error.token, unclosed=depth > 0) from None
    pieces: dict[str, Node] = {}
    for node in list(tree.find_data("sum")) if isinstance(tree, Tree) else []:
        node.children = [part for child in node.children for part in _opened(child, pieces)]
    return tree


def _opened(child: Node, pieces: dict[str, Node]) -> list[Node]:
    """A plain term as its sign and its product. A piece that recurs shares its first node."""
    if isinstance(child, Tree) or child.type != "TERM":
        return [child]
    nodes = []
    for found in _TERM_PIECE.finditer(child):
        if found[0] not in pieces:
            column = (child.column or 0) + found.start()
            base, raised, exponent = found[0].replace("**", "^").partition("^")
            kind = "SIGN" if base in "+-" else "NUMBER" if base[0].isdigit() else "NAME"
            texts = ((kind, base, 0), ("POWER", raised, len(base)), ("NUMBER", exponent, len(base)))
            parts: list[Node] = [
                Token(k, t, None, child.line, column + at) for k, t, at in texts if t
            ]
            pieces[found[0]] = Tree("power", parts) if raised else parts[0]
        nodes.append(pieces[found[0]])
    return [nodes[0], Tree("product", nodes[1:])]


def _meaningless(error: UnexpectedCharacters, text: str) -> InputError:
    at = error.pos_in_stream or 0
    if command := re.match(r"\\[A-Za-z]+", text[at : at + 40]):
        return fault(error, f"the LaTeX command {command[0]} has no meaning here")
    cause = f"the character {error.char!r} has no meaning here"
    if re.fullmatch(r"[0-9],[0-9]", text[at - 1 : at + 2]):
        cause += "; write a number with a decimal point, and nothing between its thousands"
    return fault(error, cause)


def _unexpected(token: Token, *, unclosed: bool) -> InputError:
    if token.type != "$END":
        return fault(token, f"{token[:20]!r} is not expected here")
    if not token.start_pos and not token.end_pos:
        return InputError("the expression is empty")
    token.line, token.column = token.end_line, token.end_column
    return fault(token, "a bracket is never closed" if unclosed else "the expression ends too soon")


def first_token(node: Node) -> Token:
    while isinstance(node, Tree):
        node = node.children[0]
    return node


def tokens(node: Node, *kinds: str) -> list[Token]:
    """Those of the given kinds, in the order typed."""
    found, waiting = [], [node]
    while waiting:
        current = waiting.pop()
        if isinstance(current, Tree):
            waiting += reversed(current.children)
        elif current.type in kinds:
            found.append(current)
    return found
