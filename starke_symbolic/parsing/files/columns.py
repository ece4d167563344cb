"""Which column holds which variable: the one rule for files, data frames and fitted models."""

import re
import unicodedata
from collections.abc import Sequence

from starke_symbolic import limits
from starke_symbolic.errors import InputError
from starke_symbolic.learners.wording import counted
from starke_symbolic.parsing.text.names import numbered
from starke_symbolic.parsing.text.spellings import plain_spelling

_LISTED = 12


class Positions(tuple[str, ...]):
    """Names made up for a model that was fitted to an array. Columns are taken in order."""


class FittedNames(tuple[str, ...]):
    """Those of a model that was fitted to named columns. Columns with other names are refused."""


def match_columns(
    where: str, names: Sequence[str] | None, width: int, variables: Sequence[str] | None
) -> tuple[tuple[str, ...], list[int]]:
    """The variables, and the column of each.

    Columns that bear the variables' names, in any letter case or punctuation, are matched by name.
    Columns with none of those names are taken in order. Anything between is refused.
    """
    limits.VARIABLES.enforce(width)
    in_order = list(range(width))
    # These are what pandas calls columns that have no names.
    own = () if names is None or list(names) == list(map(str, in_order)) else tuple(names)
    if isinstance(variables, Positions):
        own = ()
    if len(set(own)) < len(own):
        raise InputError(f"{where} has two columns with the same name")
    if variables is None:
        return own or numbered(width), in_order
    if width != len(variables):
        raise InputError(
            f"{where} has {counted(width, 'feature')}, and there "
            f"{'is' if len(variables) == 1 else 'are'} {counted(len(variables), 'variable')} "
            f"({_listed(variables)}); list them all with --variables"
        )
    for spelling in (str, str.casefold, plain_spelling, letters_and_digits):
        found = {spelling(name): j for j, name in enumerate(own)}
        wanted = list(map(spelling, variables))
        if len(found) == width and found.keys() == set(wanted):
            return tuple(variables), [found[name] for name in wanted]
    if found.keys() & set(wanted):
        raise InputError(
            f"{where} has the columns {_listed(own)}, and the variables are {_listed(variables)}, "
            "which match only in part; rename the columns, or list the variables with --variables"
        )
    if own and isinstance(variables, FittedNames):
        raise InputError(
            f"{where} has the columns {_listed(own)}, and the model was fitted to "
            f"{_listed(variables)}; rename the columns"
        )
    return tuple(variables), in_order


def letters_and_digits(name: str) -> str:
    """What x_1, X[1] and x₁ have in common, or β and beta."""
    spelled = plain_spelling(unicodedata.normalize("NFKC", name))
    return re.sub(r"[\W_]", "", spelled).casefold() or name


def _listed(names: Sequence[str]) -> str:
    return ", ".join([*names[:_LISTED], "…"] if len(names) > _LISTED else names)
