"""The rank rules that version 2 has folded into others."""

from typing import Any

from starke_symbolic import limits
from starke_symbolic.algebra.matrices import Vector
from starke_symbolic.proof.kernel.encoding import read_part, to_plain
from starke_symbolic.proof.kernel.ranks.rules import Operator


def with_current_rules(value: Any) -> Any:
    """A JSON value, with every such rule in it rewritten."""
    if isinstance(value, list):
        return [with_current_rules(item) for item in value]
    if not isinstance(value, dict):
        return value
    entries = {key: with_current_rules(item) for key, item in value.items()}
    if entries.get("rule") == "descartes":
        return entries | {"rule": "sylvester"}
    if entries.get("rule") == "classification" and entries.keys() <= {"rule", "sizes"}:
        sizes = read_part(entries.get("sizes"), tuple[int, ...] | None)
        most = limits.DEGREE.most if sizes is None else max(sizes, default=0)
        return {"rule": "classification", "refuted": most}
    if entries.get("rule") == "derivative" and entries.keys() == {"rule", "direction"}:
        direction = read_part(entries["direction"], Vector)
        return to_plain(Operator.along(direction))
    return entries
