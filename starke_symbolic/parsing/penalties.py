"""Other programs set the regularizer's strength by a number. Here it is a formula."""

import re

_FORMULAS = {"lambda": "{}*t", "lam": "{}*t", "λ": "{}*t", "alpha": "{}*t", "c": "t/(2*{})"}


def advice(option: str, value: str) -> str:
    """What to write in place of such an option; nothing if it is not one."""
    formula = _FORMULAS.get(option.strip("-_").casefold())
    if not formula:
        return ""
    number = value if re.fullmatch(r"[\w./^]+(?:(?<=[e^])-[0-9]+)?", value) else f"({value})"
    return f"Write --regularizer '{formula.format(number)}', where t is the squared norm."
