"""Lower bounds on a Waring rank that come from a catalecticant and its kernel."""

from itertools import combinations

from flint import fmpq

from starke_symbolic.algebra.matrices import Rows, matrix, rows_of
from starke_symbolic.learners.wording import counted
from starke_symbolic.proof.extensions.ranks.direct_sum import summands
from starke_symbolic.proof.kernel.ranks.restriction import restrict
from starke_symbolic.render.lemmas import Objects, in_full, lemma, sentence, statement
from starke_symbolic.render.lemmas.forms import (
    IARROBINO_KANEV,
    introduce,
    list_apolar,
    show_minor,
    show_rank,
    symbol_of,
)
from starke_symbolic.render.page import Math, Matrix, Page

_KOSZUL = "Landsberg and Ottaviani, Equations for secant varieties of Veronese and other varieties"
_MOST_KOSZUL_ENTRIES = 400


@lemma()
def no_count(_: Objects) -> str:
    return "No count is less than 0."


@in_full
def no_count_in_full(_: Objects, page: Page) -> None:
    page.say("No count is less than $0$.")


@lemma()
def nonzero(_: Objects) -> str:
    return "The target is not 0."


@in_full
def nonzero_in_full(at: Objects, page: Page) -> None:
    page.say("As ${F} ≠ 0$, it needs a term: $R({F}) ≥ 1$.", F=symbol_of(page, at.problem))


@lemma(IARROBINO_KANEV)
def flattening(at: Objects) -> str:
    return (
        f"The catalecticant matrix of order {at.rule.order} has {at.rank} independent rows, "
        f"and one term adds at most 1 to its rank, so {counted(at.rank - 1, 'term')} cannot do."
    )


@in_full
def flattening_in_full(at: Objects, page: Page) -> None:
    symbol = symbol_of(page, at.problem)
    show_rank(page, symbol, at.problem.form, at.rule.order, at.rank)
    page.say("So $R({F}) ≥ rank C_{rule.order}({F}) ≥ {rank}$, by @apolarity.", F=symbol)


@lemma()
def restriction(at: Objects) -> str:
    return (
        f"A linear substitution, which cannot raise the rank, leaves a form in "
        f"{counted(len(at.rows), 'variable')}."
    )


@in_full
def restriction_in_full(at: Objects, page: Page) -> None:
    symbol, problem = symbol_of(page, at.problem), at.problem
    page.say("Take this matrix.")
    page.show("A", Matrix(at.rows), "matrix")
    image = introduce(page, restrict(problem, at.rule)[0], "Let ${F}(z) = {G}(Aᵀz)$.", G=symbol)
    page.say(
        "A decomposition of {G} with the points $a_i$ gives one of {F} with the points $A a_i$. "
        "So $R({G}) ≥ R({F})$.",
        G=symbol,
        F=image,
    )


statement(
    "direct_sum",
    "sums in separate variables",
    "Let $F$ be a sum of forms $G_j$ in disjoint blocks of variables, and let $k ≥ 2$. In a "
    "decomposition of length $rank C_k(F)$, the terms fall into decompositions of the $G_j$.",
    proof="A monomial of degree $k$ in variables of two blocks is apolar to $F$, so by @apolarity "
    "it vanishes at every point. So each point is $0$ outside one block. Now set the variables of "
    "all blocks but one to $0$.",
)


@lemma("the apolarity lemma")
def direct_sum(at: Objects) -> str:
    return (
        f"The form is a sum of {len(at.bounds)} in separate variables, and its catalecticant of "
        f"order {at.rule.order} has rank at least {at.size}. So as few as "
        f"{counted(at.size, 'term')} would decompose each summand separately, which takes "
        f"{' + '.join(map(str, at.bounds))}."
    )


@in_full
def direct_sum_in_full(at: Objects, page: Page) -> None:
    symbol, parts = symbol_of(page, at.problem), []
    page.say("The form {F} is a sum of {n} in separate variables.", F=symbol, n=len(at.bounds))
    for block, part in zip(at.rule.blocks, summands(at.problem, at.rule), strict=True):
        variables = tuple(Math(f"z_{i + 1}") for i in block)
        same = next((name for named, name in page.named if named == part), None)
        how = "The summand in {z}, with those variables numbered from $1$, is {F}."
        if same:
            page.say(how, z=variables, F=same)
        parts.append(same or introduce(page, part, how, z=variables))
    show_rank(page, symbol, at.problem.form, at.rule.order, at.size)
    page.say(
        "By @apolarity and @direct_sum, either $R({F}) > {size}$ or $R({F}) ≥ {parts}$. The next "
        "steps show that this sum is at least ${sum}$. So $R({F}) ≥ {least}$.",
        F=symbol,
        parts=Math(" + ".join(f"R({part})" for part in parts)),
        sum=Math(" + ".join(map(str, at.bounds))),
        least=min(at.size + 1, sum(at.bounds)),
    )


@lemma()
def summand(at: Objects) -> str:
    return f"Summand {at.number}: {sentence(at.step)}"


@in_full
def summand_in_full(at: Objects, page: Page) -> None:
    page.say("Summand {number}.")
    page.write(at.step)


statement(
    "base_locus",
    "zeros of the apolar forms",
    "Let $F$ have a decomposition of length $r = rank C_k(F)$, and let $d > k$. Let $D$ be the "
    "space of the linear functions on forms of degree $d$ that vanish on every multiple of an "
    "apolar form of degree $k$. Then $dim D ≥ r$. Further, take linear forms $s$ and $t$, and let "
    "$S$ and $T$ send a member of $D$ to its values on $s·e$ and on $t·e$, for $e$ in some list of "
    "monomials of degree $d − 1$. If $S$ is invertible, then $S^-1 T$ has $r$ independent "
    "eigenvectors, and their eigenvalues are real if the decomposition is.",
    proof="By @apolarity, the value at each point $a_i$ is a member of $D$. These members are "
    "independent, as they are so in degree $k$: multiply by a power of a linear form that vanishes "
    "at no point. Each is an eigenvector, with the eigenvalue $t(a_i)/s(a_i)$.",
)


@lemma(IARROBINO_KANEV)
def base_locus(at: Objects) -> str:
    kind = f"independent {'real ' * at.is_real}zero"
    return (
        f"The catalecticant of order {at.rule.order} has rank {at.size}, so "
        f"{counted(at.size, 'term')} would lie at independent zeros of its kernel, which has "
        + (f"at most {counted(at.most, kind)}." if at.most else f"no {kind}.")
    )


@in_full
def base_locus_in_full(at: Objects, page: Page) -> None:
    symbol, form = symbol_of(page, at.problem), at.problem.form
    show_rank(page, symbol, form, at.rule.order, at.size)
    page.say("The rank is exactly {size}.")
    list_apolar(page, form, at.rule.order)
    page.say(
        "Apply @base_locus with $k = {rule.order}$ and $d = {rule.degree}$. The multiples of that "
        "degree span a space of codimension at most {corank}, so $dim D ≤ {corank}$."
    )
    if at.eigenproblem is not None:
        first, second = at.rule.pencil
        page.say(
            "Let $s$ and $t$ have the coefficients {s} and {t}, and take the first monomials that "
            "make $S$ invertible. In a basis of $D$, the map $S^-1 T$ acts on rows as $E$ does.",
            s=first,
            t=second,
        )
        page.show("E", Matrix(at.eigenproblem))
        page.say(
            "It has only {most} independent eigenvectors{real}.",
            real=" with real eigenvalues" * at.is_real,
        )
    page.say(
        "As ${most} < {size}$, the length {size} is ruled out. So $R({F}) ≥ {bound}$.", F=symbol
    )


statement(
    "koszul",
    "Koszul flattenings",
    "Take directions $u_1, …, u_m$, and let $∂_i F$ be the derivative along $u_i$, divided by $p$. "
    "Let $K$ have a row of blocks for each subset $S$ of $j$ directions, and a column of blocks "
    "for each subset of $j + 1$. The block for $S$ and $S$ with $i$ added is $C_k(∂_i F)$ "
    "(@catalecticant), negated if an odd number of members of $S$ precede $i$. The other blocks "
    "are $0$. Then a decomposition of length $r$ has $rank K ≤ r·B$, where $B$ is the number of "
    "subsets of size $j$ in a set of $m − 1$.",
    proof="$K$ is linear in $F$. For one term at $a$, it is the tensor product of a matrix of rank "
    "$1$ with the exterior product by the vector of the $⟨u_i, a⟩$, whose rank is at most $B$.",
    source=_KOSZUL,
)


@lemma(_KOSZUL)
def koszul(at: Objects) -> str:
    return (
        f"A Koszul flattening, of size {at.height} × {at.width}, has {at.rank} independent rows, "
        f"and one term adds at most {at.each} to its rank."
    )


@in_full
def koszul_in_full(at: Objects, page: Page) -> None:
    symbol, rule = symbol_of(page, at.problem), at.rule
    page.say(
        "Apply @koszul to {F} with $j = {rule.wedge}$ and $k = {rule.order}$, along the rows of "
        "$U$, so that $B = {each}$.",
        F=symbol,
    )
    page.show("U", Matrix(rule.directions), "directions")
    page.say("The matrix $K$ has {height} rows and {width} columns.")
    if at.height * at.width <= _MOST_KOSZUL_ENTRIES:
        show_minor(page, Math("K"), matrix(_koszul_rows(at), at.width), at.rank)
    else:
        page.say("Gaussian elimination finds {rank} independent rows.")
    page.say("So $R({F}) ≥ ⌈{rank}/{each}⌉ = {bound}$.", F=symbol)


def _koszul_rows(at: Objects) -> list[list[fmpq]]:
    form, rule = at.problem.form, at.rule
    rows, columns = form.divisors(rule.order), form.divisors(form.degree - 1 - rule.order)
    blocks = [form.derivative(direction).hankel(rows, columns) for direction in rule.directions]

    def block(small: tuple[int, ...], large: tuple[int, ...]) -> Rows:
        added, *more = set(large) - set(small)
        return rows_of(blocks[added] * (0 if more else (-1) ** large.index(added)))

    smalls, larges = (list(combinations(range(len(blocks)), rule.wedge + i)) for i in (0, 1))
    strips = (zip(*(block(small, large) for large in larges), strict=True) for small in smalls)
    return [[entry for part in row for entry in part] for strip in strips for row in strip]
