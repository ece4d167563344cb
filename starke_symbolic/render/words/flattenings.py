"""The forms and matrices that the flattening bounds display."""

from itertools import combinations
from typing import Any

from flint import fmpq_mat

from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.matrices import Rows, rows_of
from starke_symbolic.proof.extensions.ranks.added_powers import without_powers
from starke_symbolic.proof.extensions.ranks.direct_sum import summands
from starke_symbolic.proof.extensions.ranks.substitution import HeaviestPart
from starke_symbolic.proof.kernel.ranks.restriction import restrict
from starke_symbolic.render.words import Objects
from starke_symbolic.render.words.displays import Symbol, known_symbol, new_symbol


def restricted(at: Objects) -> Symbol:
    return new_symbol(at.page, restrict(at.F.problem, at.rule)[0])


def rest(at: Objects) -> Symbol:
    return new_symbol(at.page, without_powers(at.F.problem, at.rule)[0])


def parts(at: Objects) -> list[dict[str, Any]]:
    """Equal summands share a symbol."""
    found = []
    for block, part in zip(at.rule.blocks, summands(at.problem, at.rule), strict=True):
        known = known_symbol(at.page, part)
        symbol = known or new_symbol(at.page, part)
        found.append({"variables": block, "symbol": symbol, "is_new": not known})
    return found


def either_bound(at: Objects) -> int:
    return int(min(at.size + 1, sum(at.bounds)))


def heaviest(at: Objects) -> Any:
    return HeaviestPart.of(at.form, at.rule.weights).heaviest


def koszul_matrix(at: Objects) -> fmpq_mat:
    form: Form = at.form
    rule = at.rule
    rows, columns = form.divisors(rule.order), form.divisors(form.degree - 1 - rule.order)
    blocks = [form.derivative(direction).hankel(rows, columns) for direction in rule.directions]

    def block(small: tuple[int, ...], large: tuple[int, ...]) -> Rows:
        added, *more = set(large) - set(small)
        return rows_of(blocks[added] * (0 if more else (-1) ** large.index(added)))

    smalls, larges = (list(combinations(range(len(blocks)), rule.wedge + i)) for i in (0, 1))
    strips = (zip(*(block(small, large) for large in larges), strict=True) for small in smalls)
    entries = [[entry for part in row for entry in part] for strip in strips for row in strip]
    return form.domain.matrix(entries, at.width)
