"""Which criteria of uniqueness are quick enough to try on a decomposition."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, combinations_with_replacement, starmap
from math import comb

from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.monomials import count_monomials
from starke_symbolic.errors import CertificateError, LimitError
from starke_symbolic.proof.extensions.ranks.identifiability import essential_terms
from starke_symbolic.proof.extensions.ranks.uniqueness import Triple
from starke_symbolic.proof.kernel.ranks import rules
from starke_symbolic.proof.kernel.ranks.claim import RankCertificate
from starke_symbolic.proof.kernel.ranks.witnesses import Decomposition, Term
from starke_symbolic.proof.kernel.tags import tag_of, theorem
from starke_symbolic.proof.kernel.teaching.condition import Condition
from starke_symbolic.proof.kernel.teaching.parts import UniqueShares
from starke_symbolic.proof.kernel.teaching.terms import powers_of
from starke_symbolic.proof.kernel.theorem import Theorem

_MOST_ENTRIES = 300_000
_MOST_BALLS = 40_000
_MOST_SUBSETS = 5000


def with_uniqueness(proved: Theorem[RankCertificate]) -> Theorem[RankCertificate]:
    """The same theorem, and whether its decomposition is the only one, if a criterion tells."""
    certificate, terms = proved.certificate, proved.findings.terms
    form = certificate.target.form()
    if certificate.unique is None and certificate.lower == certificate.upper and form.is_rational:
        with suppress(LimitError):
            real = certificate.field == "real"
            for rule in chain(criteria_for_one(form, terms), _for_many(form, terms, real=real)):
                with suppress(CertificateError):
                    return proved.with_uniqueness(rule)
    return proved


def unique_shares(condition: Condition, decomposition: Decomposition) -> UniqueShares:
    """With the first criterion that holds."""
    terms = powers_of(condition, decomposition)
    for rule in criteria_for_one(condition.form, terms):
        with suppress(CertificateError):
            theorem(tag_of(rule))(condition.problem, terms, rule)
            return UniqueShares(decomposition, rule)
    raise CertificateError("the decomposition is not proved to be the only one so short")


def criteria_for_one(whole: Form, terms: Sequence[Term]) -> Iterator[rules.OnlyOne]:
    yield rules.UniqueByFlattening()
    if whole.degree <= 2:
        return
    form, size = essential_terms(whole, terms)[0], len(terms)
    dimension, half = form.dimension, form.degree // 2
    if size * dimension > count_monomials(dimension, form.degree):
        return
    yield from starmap(rules.UniqueByKruskal, kruskal_plans(form, size))
    if count_monomials(dimension, half + 1) ** 2 * dimension > _MOST_ENTRIES:
        return
    orders: list[int | None] = [k for k in (half, half + 1) if form.hilbert_function[k] == size]
    rows = comb(dimension, 2) * count_monomials(dimension, form.degree - 1 - half)
    if rows * dimension * count_monomials(dimension, half) <= _MOST_ENTRIES:
        orders.append(None)
    for order in orders:
        least = order or half + 1
        equations = max(count_monomials(dimension, least) - size, 1)
        for degree in range(least + 1, min(least + dimension, form.degree + 1) + 1):
            height = equations * count_monomials(dimension, degree - least)
            if height * count_monomials(dimension, degree) <= _MOST_ENTRIES:
                yield rules.UniqueByZeros(order, degree)


def _for_many(whole: Form, terms: Sequence[Term], *, real: bool) -> Iterator[rules.InfinitelyMany]:
    if whole.degree <= 2:
        yield rules.Symmetry()
        return
    dimension = essential_terms(whole, terms)[0].dimension
    equations = count_monomials(dimension, whole.degree)
    if not real or dimension == 2 or equations * len(terms) * dimension <= _MOST_BALLS:
        yield rules.SpareUnknowns()
    if equations * dimension**2 <= _MOST_ENTRIES:
        yield rules.Symmetry()


def kruskal_plans(form: Form, count: int) -> Iterator[tuple[Triple, Triple]]:
    """Degrees and ranks that would prove so many general points unique."""
    for b, c in combinations_with_replacement(range(1, form.degree), 2):
        if 0 < (a := form.degree - b - c) <= b:
            sizes = (count_monomials(form.dimension, k) for k in (a, b, c))
            most, second, third = (min(count, size) for size in sizes)
            first = 2 * count + 2 - second - third
            ranks = (first, second, third)
            if first <= most and sum(comb(count, k) for k in ranks) <= _MOST_SUBSETS:
                yield (a, b, c), ranks
