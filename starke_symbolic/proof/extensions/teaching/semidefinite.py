"""At an even degree, let f have a decomposition whose weights all have one sign.

Then its middle catalecticant is semidefinite, so the rank of that is its number of eigenvalues of
this sign. That gives the count of kernel/teaching/classes.py with no characteristic polynomial.
"""

from starke_symbolic.algebra.matrices import rank_at_least
from starke_symbolic.algebra.numbers import sign
from starke_symbolic.proof.kernel.ranks.decomposition import check_decomposition
from starke_symbolic.proof.kernel.reasons import Step, require
from starke_symbolic.proof.kernel.teaching.condition import Condition
from starke_symbolic.proof.kernel.teaching.parts import Semidefinite


def check_semidefinite(condition: Condition, lemma: Semidefinite) -> tuple[tuple[int, int], Step]:
    form, terms = (
        condition.problem.form,
        check_decomposition(condition.problem, lemma.decomposition),
    )
    signs = {sign(term.weight) for term in terms}
    require(
        form.degree % 2 == 0 and len(signs) == 1,
        "a semidefinite form needs an even degree, and weights of one sign",
    )
    count = rank_at_least(form.catalecticant(form.degree // 2))
    sizes = (count, 0) if signs == {1} else (0, count)
    return sizes, Step.of("semidefinite", form=form, count=count, side=signs.pop())
