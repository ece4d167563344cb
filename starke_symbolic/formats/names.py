"""Which names in a typed polynomial are variables, and in what order."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from string import ascii_lowercase

from lark import Token

from starke_symbolic import limits
from starke_symbolic.errors import InputError
from starke_symbolic.formats.grammar import fault

_PIECE = re.compile(r"[^\W\d_](?:_?[\d₀-₉]+)?")
_USUAL_VARIABLES = set("abcduvwxyz")
_SHORT_GREEK = {"mu", "nu", "xi", "pi"}
_FUNCTIONS = {"sin", "cos", "tan", "exp", "log", "ln", "sqrt", "abs", "sinh", "cosh", "tanh"}
_LONGEST_RUN = 200


def natural_order(names: Iterable[str]) -> tuple[str, ...]:
    """x1, x2, x10."""

    def key(name: str) -> tuple[list[tuple[int, str]], str]:
        runs = re.split(r"([0-9]+)", unicodedata.normalize("NFKC", name))
        digits = [run.lstrip("0") for run in runs]
        return [
            (len(digits[i]), digits[i]) if i % 2 else (0, run) for i, run in enumerate(runs)
        ], name

    return tuple(sorted(set(names), key=key))


def numbered(count: int) -> tuple[str, ...]:
    """Names for the coordinates of an array."""
    return tuple(f"x{i + 1}" for i in range(count))


def declared(variables: str | Sequence[object]) -> tuple[str, ...]:
    """From "x,y", or a sequence of names or sympy symbols."""
    given = variables.replace(",", " ").split() if isinstance(variables, str) else variables
    names = tuple(map(str, given))
    limits.VARIABLES.enforce(len(names))
    if len(set(names)) < len(names):
        raise InputError("the list of variables names one of them twice")
    return names


def inferred(typed: Sequence[Token]) -> tuple[str, ...]:
    """Every name is a variable, but one that looks like a product or a function is refused."""
    first_seen = {str(token): token for token in reversed(typed)}
    limits.VARIABLES.enforce(len(first_seen))
    for name, token in reversed(first_seen.items()):
        if name in _FUNCTIONS:
            raise fault(token, f"{name} is a function, and a polynomial has none")
        pieces = _PIECE.findall(name)
        if len(pieces) > 1 and "".join(pieces) == name and _is_product(pieces, first_seen):
            raise fault(
                token,
                f"is {name} one variable or a product? Write {'*'.join(pieces)}, "
                "or list the variables with --variables",
            )
    return natural_order(first_seen)


def split(token: Token, variables: Sequence[str]) -> list[str]:
    """The only way to read a name as variables run together."""
    readings: list[list[list[str]]] = [[[]]]
    for end in range(1, min(len(token), _LONGEST_RUN) + 1):
        endings = [name for name in variables if name and token.endswith(name, 0, end)]
        readings.append([[*r, name] for name in endings for r in readings[end - len(name)]][:2])
    if len(token) > _LONGEST_RUN or not readings[-1]:
        raise fault(token, f"{token[:40]} is not among the variables {', '.join(variables)}")
    if len(readings[-1]) > 1:
        raise fault(token, f"{token} can be read as more than one product; write it with *")
    return readings[-1][0]


def _is_product(pieces: list[str], names: Iterable[str]) -> bool:
    letters = "".join(piece[0] for piece in pieces).lower()
    return (
        (len(pieces) == 2 and letters not in _SHORT_GREEK)
        or all(len(piece) > 1 for piece in pieces[:-1])
        or set(letters) <= _USUAL_VARIABLES
        or letters in ascii_lowercase
        or set(pieces) <= set(names)
    )
