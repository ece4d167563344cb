"""The search finds each theorem's arguments, and its decompositions, in any coordinates."""

import json
from pathlib import Path
from random import Random

import pytest
import sympy

from starke_symbolic import CertificateError, teach, verify, waring_rank
from starke_symbolic.rank.lower.adapted_coordinates import special_frames
from tests.rank.forms import CASES, changed, problem
from tests.rank.test_search import assert_sums_to

HARDER = json.loads((Path(__file__).parent.parent / "cases/harder-ranks.json").read_text("utf-8"))
FORMS = {case["id"]: case["form"] for case in CASES + HARDER}
SCALED = Path(__file__).parent.parent / "fixtures/version1/rank-scaled.json"


@pytest.mark.parametrize(
    ("form", "field", "rank", "rule"),
    [
        (FORMS["cubic4-cayley-ruled"], "complex", 7, "substitution"),
        ("x^6*z + x^5*y^2", "complex", 13, "curvilinear"),
        ("x^5*y + z^6 + (x + y + z)^6", "real", 8, "curvilinear"),
        ("x^5*z + x^4*y^2 + (x + 2*y + 3*z)^6", "complex", 10, "curvilinear"),
        ("x^4*w + x^3*y*z + x^2*y^3", "complex", 13, "substitution"),
        ("x^3*y^2 + z^5 - 2*w^5", "real", 7, "added-powers"),
        (FORMS["binomial-222+l6"], "complex", 9, "base-locus"),
        ("(x^2 + 2*y^2 + 3*z^2 + w^2)^2", "real", 11, "scaled"),
    ],
    ids=range(8),
)
def test_a_published_rank_is_proved_in_random_coordinates(form, field, rank, rule):
    moved = changed(form, Random(rank))
    result = waring_rank(moved, field=field)
    assert (result.lower, result.upper) == (rank, rank) and f'"{rule}"' in result.certificate
    assert_sums_to(result, moved)


def test_an_operator_and_an_intersection_settle_a_form_of_degree_11():
    result = waring_rank(FORMS["deg11-2-computable"], field="complex")
    assert result.lower == result.upper == 25 and "operator of order 2" in result.reason


def test_the_icosahedron_is_printed_in_radicals_and_teaches():
    result = waring_rank("(x^2 + y^2 + z^2)^2", field="complex")
    form = sympy.parse_expr("(x**2 + y**2 + z**2)**2")
    terms = (w * sympy.Matrix(x).dot(sympy.symbols("x y z")) ** 4 for w, x in result.powers)
    assert sympy.expand(sum(terms) - form) == 0
    assert teach("(x^2 + 2*y^2 + z^2)^2").upper == 6


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"squares": ["1", "0", "1"]}, "do not match"),
        ({"polynomial": ["-1", "0", "1"]}, "irreducible"),
        ({"root": 2}, "one of its roots"),
        ({"polynomial": ["-2", "0", "1"]}, "rational form"),
        ({"weights": [["1"]], "points": [[["1"], ["1"], []]]}, "does not cancel"),
        ({"squares": ["1", "2", "1"]}, "do not sum to the target"),
    ],
)
def test_changed_scaled_terms_are_refused(change, complaint):
    certificate = json.loads(SCALED.read_text("utf-8"))
    certificate["decomposition"][0] |= change
    with pytest.raises(CertificateError, match=complaint):
        verify(json.dumps(certificate))


def test_an_imaginary_square_root_does_not_pass_for_real():
    certificate = json.loads(SCALED.read_text("utf-8"))
    certificate["decomposition"][0]["squares"][1] = "-1/2"
    for exponent, _ in (terms := certificate["target"]["terms"]):
        if exponent[1] == 2:
            place = [e for e, _ in terms].index(exponent)
            terms[place][1] = "-" + terms[place][1]
    assert verify(json.dumps(certificate | {"field": "complex"})).upper == 6
    with pytest.raises(CertificateError, match="not real"):
        verify(json.dumps(certificate))


def test_the_kept_certificates_for_open_ranks_verify():
    kept = (Path(__file__).parents[2] / "benchmarks/certificates").glob("*.json")
    bounds = {path.stem: (result.lower, result.upper) for path in kept for result in [verify(path)]}
    assert bounds["perm3-real"] == (16, 16) and bounds["det3-real"][1] <= 20


@pytest.mark.parametrize(
    ("form", "rank"), [("x*y*z", 4), ("x^3 + y^3 + z^3 + x*y*z", 4), ("x^3*y^2", 5)]
)
def test_a_rank_that_the_kernel_can_prove_needs_no_extension(form, rank):
    result = waring_rank(form)
    assert (result.lower, result.upper) == (rank, rank) and not result.extensions


@pytest.mark.parametrize("seed", range(3))
def test_a_form_with_many_symmetries_is_brought_back_to_its_three_monomials(seed):
    random = Random(seed)
    hidden = problem(changed("x1^2*x3 + x1*x2*x4 + x2^2*x5", random), real=False)
    assert min(len(frame.form.moments) for frame in special_frames(hidden, random)) == 3
