"""How a written proof names a form, and shows a catalecticant's rank."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import combinations, islice, product
from operator import itemgetter
from typing import Any

from flint import fmpq, fmpq_mat, fmpq_mpoly

from starke_symbolic.algebra.domains import Scalar, quotient
from starke_symbolic.algebra.forms import Form, terms_of
from starke_symbolic.algebra.ideals import apolar_forms
from starke_symbolic.algebra.matrices import columns_at, independent_columns, pivots
from starke_symbolic.algebra.monomials import Exponent
from starke_symbolic.algebra.numbers import Algebraic
from starke_symbolic.algebra.rational_functions import RationalFunction, Vanishes
from starke_symbolic.learners.targets import Polynomial
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.render.lemmas import definition, statement
from starke_symbolic.render.page import MOST_IN_APPENDIX, Formula, Math, Matrix, Page, Text, lowered
from starke_symbolic.render.words.displays import new_symbol

IARROBINO_KANEV = "Iarrobino and Kanev, Power Sums, Gorenstein Algebras, and Determinantal Loci"
_MOST_SHOWN_WHOLE = 100
_MOST_EXPANDED, _MOST_MINORS = 5, 50

definition(
    "decomposition",
    "moments and decompositions",
    "A form $F$ is a homogeneous polynomial, of degree $p$, in $z = (z_1, …, z_n)$. Its moment "
    "$m_β$ is the coefficient of the monomial $z^β$, divided by the multinomial coefficient "
    "$p!/(β_1! … β_n!)$. A decomposition of length $r$ is a sum $F = Σ_i w_i ⟨a_i, z⟩^p$ of $r$ "
    "terms, with the points $a_i$ and the weights $w_i$. In moments, that is "
    "$m_β = Σ_i w_i a_i^β$ for every $β$. It is real if its points and weights are.",
)
definition(
    "catalecticant",
    "catalecticants and apolar forms",
    "The catalecticant $C_k(F)$ has a row for each monomial $z^β$ of degree $k$, a column for each "
    "$z^δ$ of degree $p − k$, and the moment $m_(β+δ)$ of @decomposition as the entry there. Rows "
    "and columns of zeros are not shown. A form $g$ of degree $k$ is apolar to $F$ if its row of "
    "coefficients times $C_k(F)$ is $0$, or if $k > p$. We write $v_k(a)$ for the column of the "
    "monomials of degree $k$ at a point $a$.",
)
statement(
    "apolarity",
    "catalecticant bound and apolarity",
    "Let $F$ have a decomposition of length $r$, and let $C_k(F)$ be as in @catalecticant. Then "
    "$r ≥ rank C_k(F)$, and every form that vanishes at all the points is apolar to $F$. If "
    "$r = rank C_k(F)$, then the $v_k(a_i)$ are independent, and every apolar form of degree $k$ "
    "vanishes at all the points.",
    proof="In moments, the decomposition says that $C_k(F) = Σ_i w_i v_k(a_i) v_(p−k)(a_i)ᵀ$, a "
    "sum of $r$ matrices of rank at most $1$. So the columns of $C_k(F)$ lie in the span of the "
    "$v_k(a_i)$, and fill it if the rank is $r$. A form $g$ is orthogonal to that span just when "
    "each $g(a_i) = 0$.",
    source=IARROBINO_KANEV,
)


def polynomial(form: Form | fmpq_mpoly, names: Sequence[str] = ()) -> Any:
    """In z₁, z₂, …, which no name of the user's can clash with."""
    terms = form.terms if isinstance(form, Form) else terms_of(form)
    width = form.dimension if isinstance(form, Form) else form.context().nvars()
    return sum_of(terms, tuple(names) or _coordinates(width))


def sum_of(terms: Iterable[tuple[Exponent, Scalar]], names: tuple[str, ...]) -> Any:
    """A polynomial whose coefficients lie in any field."""
    ordered = sorted(filter(itemgetter(1), terms), key=lambda t: (sum(t[0]), t[0]), reverse=True)
    if len(ordered) == 1 and not any(ordered[0][0]):
        return scalar(ordered[0][1])
    plain = Polynomial(names, tuple(term for term in ordered if isinstance(term[1], fmpq)))
    parts: list[Any] = [plain] * bool(plain.terms)
    for exponent, c in ordered:
        if not isinstance(c, fmpq):
            monomial = [Math("·"), Polynomial(names, ((exponent, fmpq(1)),))] * any(exponent)
            parts += [Math(" + (" if parts else "("), scalar(c), Math(")"), *monomial]
    return Formula(parts) if len(parts) > 1 else plain


def scalar(value: Scalar) -> Any:
    """As a function of τ, the generator of its field, unless a square root gives it."""
    if isinstance(value, fmpq | int) or (isinstance(value, Algebraic) and _is_quadratic(value)):
        return value
    top, below = quotient(value)
    if below.is_one():
        return in_tau(top.coeffs())
    return Formula(
        [Math("("), in_tau(top.coeffs()), Math(")/("), in_tau(below.coeffs()), Math(")")]
    )


def in_tau(coefficients: Iterable[fmpq]) -> Any:
    return sum_of((((power,), c) for power, c in enumerate(coefficients)), ("τ",))


def state_generator(page: Page, generator: Scalar) -> None:
    if isinstance(generator, Algebraic) and not _is_quadratic(generator):
        page.say(
            "Here $τ = {value}$ is a root of {h}.",
            value=generator,
            h=in_tau(generator.root.polynomial),
        )


def _is_quadratic(number: Algebraic) -> bool:
    return len(number.root.polynomial) == 3


def allowed(problem: RankProblem) -> Text:
    kind = "real" if problem.real else "complex"
    return Text.of(f"{kind} decompositions" + " in which no point ends in $0$" * problem.affine)


def symbol_of(page: Page, problem: RankProblem) -> Math:
    """The form's symbol. One that has none yet is written out first."""
    known = (symbol for named, symbol in page.named if named == problem)
    return next(known, None) or introduce(page, problem, "Consider this form.")


def introduce(page: Page, problem: RankProblem, how: str, **objects: Any) -> Math:
    """Give a form the next symbol, which the sentence `how` calls {F}."""
    symbol = new_symbol(page, problem)
    page.say(how, F=symbol, **objects)
    page.show("{F}", polynomial(problem.form), F=symbol)
    state_generator(page, problem.form.domain.generator)
    page.say(
        "It has $p = {form.degree}$ and $n = {form.dimension}$ (@decomposition). Let $R({F})$ be "
        "the least length of its {of}.",
        form=problem.form,
        F=symbol,
        of=allowed(problem),
    )
    return symbol


def show_rank(page: Page, symbol: Math, form: Form, order: int, rank: int) -> None:
    """Show that a catalecticant has at least this rank, which is positive."""
    name = Math(f"C_{order}({symbol})")
    if rank**2 > MOST_IN_APPENDIX:
        page.say("Gaussian elimination finds {r} independent rows of {C}.", r=rank, C=name)
        return
    rows, columns = form.divisors(order), form.divisors(form.degree - order)
    if form.is_rational and len(rows) * len(columns) > _MOST_SHOWN_WHOLE:
        chosen = _regular_block(form.hankel(rows, columns), rank)
        rows, columns = (
            tuple(s[i] for i in c) for s, c in zip((rows, columns), chosen, strict=True)
        )
        page.say("Let $M$ be a block of {C}.", C=name)
        name = Math("M")
    if len(rows) + len(columns) <= 24:
        labels = {"rows": _monomials(rows), "columns": _monomials(columns)}
        page.say("The rows of {C} are for {rows}, and its columns for {columns}.", C=name, **labels)
    else:
        page.say("Its rows are for the monomials $P$, and its columns for $Q$.")
        page.show("P", _monomials(rows))
        page.show("Q", _monomials(columns))
    show_minor(page, name, form.hankel(rows, columns), rank)


def show_minor(page: Page, name: Math, entries: Any, rank: int) -> None:
    table = entries.tolist()
    page.show("{name}", Matrix([list(map(scalar, row)) for row in table]), name=name)
    if isinstance(entries, fmpq_mat):
        rows, columns = _regular_block(entries, rank)
        minor = columns_at(columns_at(entries, columns).transpose(), rows).det()
    elif found := _field_minor(table, rank):
        rows, columns, minor = found
    else:
        page.say("Gaussian elimination finds {r} pivots that are not $0$.", r=rank)
        return
    if entries.nrows() == entries.ncols() == rank:
        page.say("Its determinant is ${minor} ≠ 0$.", minor=minor)
        return
    page.say(
        "Its minor in the rows {rows} and the columns {columns} is ${minor} ≠ 0$.",
        rows=", ".join(str(i + 1) for i in rows),
        columns=", ".join(str(j + 1) for j in columns),
        minor=minor,
    )


def list_apolar(page: Page, form: Form, degree: int) -> None:
    page.say("These are a basis of the apolar forms of degree {k} (@catalecticant).", k=degree)
    page.enumerate(Text.of("{g}", g=polynomial(g)) for g in apolar_forms(form, degree))


def show_factors(page: Page, form: Form) -> None:
    page.say("Up to a constant, its irreducible factors over $ℚ$ are these.")
    factors = form.polynomial().factor()[1]
    page.enumerate(
        Text.of("{g}" + ", {n} times" * (n > 1), g=polynomial(g), n=int(n)) for g, n in factors
    )


def _field_minor(table: Sequence[Sequence[Scalar]], size: int) -> tuple[Any, Any, Any] | None:
    """One that is not 0 at any value of a parameter, if it is soon found."""
    choices = (combinations(range(count), size) for count in (len(table), len(table[0])))
    for rows, columns in islice(product(*choices), _MOST_MINORS) if size <= _MOST_EXPANDED else ():
        minor = _determinant([[table[i][j] for j in columns] for i in rows])
        with suppress(Vanishes):
            if isinstance(minor, RationalFunction):
                minor.domain.require_nonzero(minor)
            if minor:
                return rows, columns, scalar(minor)
    return None


def _determinant(rows: Sequence[Sequence[Scalar]]) -> Scalar:
    """With no division, which a function with a zero would refuse."""
    parts = (
        x * (-1) ** j * _determinant([[*row[:j], *row[j + 1 :]] for row in rows[1:]])
        for j, x in enumerate(rows[0] if rows else ())
        if x
    )
    return sum(parts, fmpq(0 if rows else 1))


def _regular_block(entries: fmpq_mat, size: int) -> tuple[list[int], list[int]]:
    columns = independent_columns(entries)[:size]
    if len(columns) < size:
        columns = pivots(*entries.rref())[:size]
    return pivots(*columns_at(entries, columns).transpose().rref()), columns


def _coordinates(count: int) -> tuple[str, ...]:
    return tuple(f"z{lowered(i + 1)}" for i in range(count))


def _monomials(exponents: Sequence[Exponent]) -> tuple[Polynomial, ...]:
    return tuple(Polynomial(_coordinates(len(e)), ((e, fmpq(1)),)) for e in exponents)
