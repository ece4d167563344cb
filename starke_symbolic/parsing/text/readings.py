"""Typed polynomials that have a second reading. It is refused if likely, and otherwise noted."""

import re
from collections.abc import Collection, Sequence

from lark import Token

from starke_symbolic.errors import InputError
from starke_symbolic.parsing.text.pasted import fault, note
from starke_symbolic.parsing.text.spellings import RAISED, plain_spelling

CONSTANTS = {"pi", "Pi", "PI", "π", "ii", "oo", "zoo", "inf", "Inf", "infinity", "nan", "NaN"}
FUNCTION = re.compile(
    r"(?i:(?:a|arc)?(?:sin|cos|tan|cot|sec|csc)h?|exp|ln|log(?:2|10)?|sqrt|cbrt|abs|erf|frac|cdot)"
)
_POWER = re.compile(rf"\^|\*\*|[{RAISED}]")
# A letter that may be a constant, and the letters in whose company it is surely a variable.
_LETTERS = {
    "I": ("the imaginary unit", "ABCDFGHJKLMNOPQRSTUVW"),
    "i": ("the imaginary unit", "hj"),
    "j": ("the imaginary unit", "ik"),
    "E": ("Euler's number", "ABCDFGHIJKLMNOPQRSTUVW"),
    "e": ("Euler's number", "abcdfgh"),
}


def short_form(name: str) -> str | None:
    """x^2*y for x2y, if Singular could have printed the name for a monomial with a power."""
    if name.isalpha() or not re.fullmatch(r"(?:[A-Za-z](?:[2-9]|[1-9][0-9]+)?)+", name):
        return None
    factors = re.findall(r"([A-Za-z])([0-9]*)", name)
    if len(dict(factors)) < len(factors):
        return None
    return "*".join(f"{letter}^{power}" if power else letter for letter, power in factors)


def short_form_among(names: Collection[str], text: str) -> str | None:
    """One of the names that hides a power, if the whole text may be in Singular's short form."""
    numbered = [name for name in names if not name.isalpha()]
    is_one_family = len({name[0] for name in names}) == 1 and "*" in text
    if is_one_family or _POWER.search(text) or not all(map(short_form, numbered)):
        return None
    return next((name for name in numbered if not re.fullmatch(r"[A-Za-z]{3,}\d+", name)), None)


def check_names(variables: Sequence[str], typed: Sequence[str]) -> None:
    """Refuse an undeclared name that is more likely something else."""

    def doubt(question: str) -> InputError:
        return InputError(f"{question}, or list the variables with --variables")

    spelled: dict[str, str] = {}
    for name in variables:
        if name in CONSTANTS:
            raise doubt(f"is {name} a variable or a constant? Pass a constant as --parameter")
        if glued := re.fullmatch(rf"({FUNCTION.pattern})_?([0-9]+[a-z]?|[xyz])", name):
            raise doubt(f"is {name} a variable or a function's value? Write {glued[1]}({glued[2]})")
        other = spelled.setdefault(plain_spelling(name), name)
        if other != name:
            raise doubt(f"are {other} and {name} one variable or two? Spell them alike")
    for name in typed:
        if re.match(r"(?:[^\W\d_]{2,}[0-9]*|[fgNS])\(", name):
            raise doubt(f"is {name} a variable or a function's value? Write its index after _")


def check_letters(
    variables: Sequence[str],
    exponents: Collection[Sequence[int]],
    text: str,
    parameters: Sequence[str] = (),
) -> None:
    """An undeclared I or e is refused where it stands as a coefficient would."""
    for place, name in enumerate(variables):
        meaning, company = _LETTERS.get(name, ("", ""))
        # No program prints a power of the imaginary unit.
        is_unit_raised = "unit" in meaning and re.search(rf"\b{name}(?:{_POWER.pattern})", text)
        if not meaning or name in parameters or is_unit_raised or set(company) & set(variables):
            continue
        degrees = [(sum(e[: len(variables)]), e[place]) for e in exponents]
        without = {degree - own for degree, own in degrees}
        # As in e*x^2 + y^2, which is a form only if e is a number; and as in x^2 + I*x + 1.
        spoils_a_form = len(without) == 1 and without != {0}
        is_factor = "unit" in meaning and all(own < degree for degree, own in degrees if own)
        if (spoils_a_form or is_factor) and len(dict(degrees)) > 1:
            way = "write sqrt(-1)" if "unit" in meaning else "pass it as --parameter"
            raise InputError(
                f"if {name} is a variable, list the variables with --variables; if it is "
                f"{meaning}, {way}"
            )
        note(f"{name} is read as a variable, not as {meaning}.")


def check_signs(text: str) -> None:
    if found := re.search(r"\^(?<=[^\W\d]\^)\{\([0-9]+\)\}", text):
        raise InputError(
            f"is {found[0]} a power or an upper index? Drop its ( ), or write an index after _"
        )
    if re.search(r"\s--\s", text):
        raise InputError("is -- two minus signs or the start of a comment? Write + or #")


def note_powers(variables: Sequence[str], text: str) -> None:
    if found := re.search(r"\^(?<=[^\W\d]\^)\{[01]\}", text):
        note(f"{found[0]} is read as a power, not as an upper index.")
    if short := short_form_among(variables, text):
        note(
            f"{short} is read as one variable, not as Singular's short form of {short_form(short)}."
            " Singular prints every ^ and * after `short = 0;`."
        )


def check_numbers(
    numbers: Sequence[Token], variables: Sequence[str], text: str, *, are_declared: bool
) -> None:
    """2e2 is 200, unless it is twice the variable e2; and 2e+3 may be twice e, plus 3."""
    names = set(map(plain_spelling, variables))
    families = {name[0] for name in names if name[1:].isdigit() and not are_declared}
    for number in numbers:
        found = re.fullmatch(r"([^eE]+)([eE])([-+]?)([0-9]+)", number)
        if not found:
            continue
        factor, letter, sign, digits = found.groups()
        name = letter if sign else letter + digits
        is_variable = name in names or (not sign and letter in families)
        # This is how programs print a float, and nobody writes the factor 1 before a variable.
        is_usual = bool(sign) and ("." in factor or factor == "1")
        if is_variable and not is_usual:
            raise fault(
                number,
                f"is {number} a number, or does it hold the variable {name}? "
                f"Write {factor}*10^{sign.strip('+')}{digits} or {factor}*{number[len(factor) :]}",
            )
        if sign:
            is_doubtful = not is_usual and bool(names & set("df" if letter == "e" else "DF"))
        else:
            is_doubtful = bool(_POWER.match(text, number.end_pos or 0))
        if is_variable or (is_doubtful and not are_declared):
            note(f"{number} is read as a number, not as holding a variable {name}.")
