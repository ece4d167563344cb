"""The congruence witness, against exact elimination and against misuse."""

import pytest
from flint import fmpq, fmpq_mat
from hypothesis import assume, given
from hypothesis import strategies as st

from starke_symbolic import CertificateError
from starke_symbolic.algebra.decimals import to_float
from starke_symbolic.algebra.forms import Form
from starke_symbolic.proof.kernel.ranks.congruence import moment_matrix
from starke_symbolic.proof.kernel.ranks.decomposition import check_decomposition
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.ranks.witnesses import Congruence, RationalTerm
from starke_symbolic.tasks.targets import read_target

VECTORS = st.tuples(*[st.integers(-5, 5).map(fmpq)] * 4)


def along(*rows):
    return Congruence(tuple(tuple(map(fmpq, row)) for row in rows))


def check(text, *decomposition, affine=False):
    return check_decomposition(RankProblem(read_target(text).form(), True, affine), decomposition)


@given(st.lists(st.tuples(st.sampled_from([-2, 1, 3]), VECTORS, VECTORS), min_size=1, max_size=4))
def test_the_terms_and_shares_are_those_of_completing_squares_exactly(rows):
    form = Form.from_powers(4, 2, [(fmpq(weight), point) for weight, point, _ in rows])
    dual_form = read_target("a^2 + 3*a*b - c*d").form()
    rest, wanted = moment_matrix(form), []
    for *_, direction in rows:
        column = fmpq_mat(4, 1, direction)
        point = rest * column
        pivot = (column.transpose() * point)[0, 0]
        assume(pivot != 0)
        rest -= point * point.transpose() / pivot
        wanted.append([1 / pivot, dual_form(*point.entries()) / pivot, *point.entries()])
    assert not rest
    witness = along(*(direction for *_, direction in rows))
    terms = check_decomposition(RankProblem(form, True), (witness,), dual_form)
    for term, numbers in zip(terms, wanted, strict=True):
        found = list(map(to_float, (term.weight, term.share, *term.point)))
        assert found == pytest.approx(list(map(float, numbers)), rel=1e-14)


def test_a_term_has_its_share_of_a_dual_form():
    form, dual_form = (read_target(text).form() for text in ("2*x^2 - y^2", "5*x^2 + 7*y^2"))
    terms = check_decomposition(RankProblem(form, True), (along([1, 0], [0, 1]),), dual_form)
    assert [to_float(term.share) for term in terms] == pytest.approx([10, -7])


def test_it_gives_what_the_other_witnesses_leave():
    first = RationalTerm(fmpq(1), (fmpq(1), fmpq(1)))
    _, second = check("(x+y)^2 - 3*x^2", first, along([1, 0]))
    assert to_float(second.weight * second.point[0] ** 2) == -3
    assert second.point[1] == 0


@pytest.mark.parametrize(
    ("text", "decomposition", "complaint"),
    [
        ("x^2 + y^2/10^90", [along([1, 0])], "fewer directions than the form's rank"),
        ("x*y", [along([1, 0], [0, 1])], "pivot"),
        ("x^2 + y^2", [along([1, 3], [2, 6])], "pivot"),
        ("(x + y)^2/3", [along([1, 0], [0, 1])], "pivot"),
        ("x^3 + y^3", [along([1, 0], [0, 1])], "only a quadratic"),
        ("x^2 + y^2", [along([1, 0], [1])], "do not fit"),
        ("x^2 + y^2", [along()], "do not fit"),
        ("x^2", [along([1], [2])], "do not fit"),
        ("x^2 + y^2", [along([1, 0], [0, 1])] * 2, "not the last"),
    ],
)
def test_a_congruence_that_proves_nothing_is_rejected(text, decomposition, complaint):
    with pytest.raises(CertificateError, match=complaint):
        check(text, *decomposition)


def test_a_point_at_infinity_is_rejected_under_an_affine_kernel():
    assert len(check("x^2 + y^2", along([1, 1], [1, -1]), affine=True)) == 2
    with pytest.raises(CertificateError, match="at infinity"):
        check("x^2 + y^2", along([1, 0], [0, 1]), affine=True)
