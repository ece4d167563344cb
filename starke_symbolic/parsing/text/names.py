"""Which names in a typed polynomial are variables, and in what order."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from string import ascii_lowercase

from lark import Token

from starke_symbolic import limits
from starke_symbolic.errors import InputError
from starke_symbolic.parsing.scalars import shown
from starke_symbolic.parsing.text import readings
from starke_symbolic.parsing.text.grammar import NAMES, Node, parse, tokens
from starke_symbolic.parsing.text.pasted import fault, listed, unwrapped
from starke_symbolic.parsing.text.spellings import WORD, as_word, plain_spelling

_PIECE = re.compile(r"[^\W\d_](?:_?[\d₀-₉]+(?:_\d+)*)?")
_SUBSCRIPTED = re.compile(r"[^\W\d_]_(?:\d+|[^\W\d_])")
_USUAL_VARIABLES = set("abcduvwxyz")
_SHORT_GREEK = {"mu", "nu", "xi", "pi"}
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
    given = listed(variables, r",\s") if isinstance(variables, str) else variables
    names = tuple(shown(name, None) for name in given)
    limits.VARIABLES.enforce(len(names))
    if len(set(names)) < len(names):
        raise InputError("the list of variables names one of them twice")
    return names


class Variables:
    """The variables of a typed polynomial, and which of them each typed name stands for."""

    def __init__(self, names: Sequence[str]) -> None:
        limits.VARIABLES.enforce(len(names))
        self.names = tuple(names)
        self.places = {name: place for place, name in enumerate(names)}

    def find(self, typed: str) -> int | None:
        if typed in self.places:
            return self.places[typed]
        for spelling, places in self._spelled:
            if spelling(typed) in places:
                return places[spelling(typed)]
        return None

    def factors(self, token: Token) -> list[int]:
        """The place of the variable, or those of the variables that are run together."""
        place = self.find(token)
        if place is not None:
            return [place]
        if not self.names:
            call = ", and this function is not allowed here" if token.endswith(")") else ""
            raise fault(token, f"{token[:40]!r} is not a number{call}")
        products = _products(token, self.places)
        if not products and token.isascii() and token[0].isalpha():
            products = _products(plain_spelling(token), self._spelled[-1][1])
        if len(products) > 1:
            raise fault(token, f"{token} can be read as more than one product; write it with *")
        if not products:
            cause = f"{token[:40]} is not among the variables {', '.join(self.names)}"
            power = readings.short_form(token[:_LONGEST_RUN])
            if power and set(filter(str.isalpha, power)) <= set(self.names):
                cause += f"; if it is Singular's short form, write {power}"
            raise fault(token, cause)
        return products[0]

    @cached_property
    def _spelled(self) -> list[tuple[Callable[[str], str], dict[str, int]]]:
        """For each looser spelling, the variables that it still tells apart."""
        found: list[tuple[Callable[[str], str], dict[str, int]]] = []
        for spelling in (as_word, plain_spelling):
            spelled = list(map(spelling, self.names))
            counts = Counter(spelled)
            found.append((spelling, {s: i for i, s in enumerate(spelled) if counts[s] == 1}))
        return found


def parse_polynomial(
    text: str, given: Sequence[str] | None, parameters: Sequence[str] = (), *, stored: bool = False
) -> tuple[Node, Variables]:
    """The tree, and the variables: those given, or else every name in the text.

    The text of a stored target file has a fixed meaning, so nothing in it is in doubt.
    """
    limits.POLYNOMIAL_CHARACTERS.enforce(len(text))
    text, generators = unwrapped(text)
    tree = parse(text)
    found = tokens(tree, *NAMES, "NUMBER")
    typed = list(dict.fromkeys(token for token in found if token.type != "NUMBER"))
    if given is None and generators is not None:
        given = declared(list(map(as_word, generators)))
    variables = Variables(_inferred(typed, text) if given is None else given)
    _require_one_style(typed, variables)
    numbers = [token for token in found if token.type == "NUMBER" and not token.isdigit()]
    readings.check_numbers(numbers, variables.names, text, are_declared=given is not None)
    readings.note_powers(variables.names if given is None else (), text)
    if not stored:
        readings.check_signs(text)
    if not stored and given is None:
        declared_names = Variables(parameters)
        unlisted = [name for name in variables.names if declared_names.find(name) is None]
        readings.check_names(unlisted, typed)
    return tree, variables


def _inferred(typed: Sequence[Token], text: str) -> tuple[str, ...]:
    """Every name is a variable, but one that looks like a product or a function is refused."""
    names = dict.fromkeys(as_word(str(token)) for token in typed)
    limits.VARIABLES.enforce(len(names))
    for token in typed:
        word = re.match(WORD, token)
        stem = word[0] if word else as_word(token)
        stem = stem.rstrip("_") if token.type == "INDEXED" else stem
        if readings.FUNCTION.fullmatch(stem):
            if stem.lower() in ("sqrt", "cbrt"):
                raise fault(token, f"write a root of a number as {stem.lower()}(2)")
            cause = f"{stem} is a function, and a polynomial has none"
            if token.startswith(f"{stem}("):
                cause += "; give its value at a number a name, and pass that as --parameter"
            raise fault(token, cause)
        if word and stem not in readings.CONSTANTS:
            _require_one_name(token, stem, names, text)
        if token.startswith(f"{stem}(") and stem in names:
            raise fault(token, f"is {token} a variable, or a multiple of the variable {stem}?")
    return natural_order(names)


def _require_one_name(token: Token, stem: str, names: Collection[str], text: str) -> None:
    pieces = _SUBSCRIPTED.findall(stem)
    if "".join(pieces) != stem:
        pieces = _PIECE.findall(stem)
    if len(pieces) < 2 or "".join(pieces) != stem or not _is_product(pieces, names):
        return
    if power := readings.short_form(token):
        question = f"one variable, a product, or Singular's short form of {power}? Write every *"
        question += " and ^"
    else:
        question = f"one variable or a product? Write {'*'.join(pieces)}{token[len(stem) :]}"
        if other := readings.short_form_among(names, text):
            question += f" (and {readings.short_form(other)}, if {other} is Singular's short form)"
    raise fault(token, f"is {token} {question}, or list the variables with --variables")


def _require_one_style(typed: Sequence[Token], variables: Variables) -> None:
    """x[1], x(1) and x_1 are spellings of one variable, yet in one text they may be three."""
    seen: dict[int | None, tuple[Token, list[str]]] = {}
    for token in typed:
        place, style = variables.find(token), re.findall(r"(?<=[^\W_])[\[(]", token)[:1]
        other, its_style = seen.setdefault(place, (token, style))
        if place is not None and style != its_style:
            raise fault(token, f"are {other} and {token} one variable or two? Rename one of them")


def _products(name: str, places: dict[str, int]) -> list[list[int]]:
    """Up to two ways to read a name as variables run together."""
    if len(name) > _LONGEST_RUN:
        return []
    ways: list[list[list[int]]] = [[[]]]
    for end in range(1, len(name) + 1):
        starts = [start for start in range(end) if name[start:end] in places]
        ways.append([[*way, places[name[s:end]]] for s in starts for way in ways[s]][:2])
    return ways[-1]


def _is_product(pieces: list[str], names: Iterable[str]) -> bool:
    letters = "".join(piece[0] for piece in pieces).lower()
    return (
        (len(pieces) == 2 and letters not in _SHORT_GREEK)
        or all(len(piece) > 1 for piece in pieces[:-1])
        or set(letters) <= _USUAL_VARIABLES
        or letters in ascii_lowercase
        or set(pieces) <= set(names)
    )
