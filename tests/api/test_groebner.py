import json

import pytest
import sympy

from starke_symbolic import groebner

APPENDIX = "496*x^3 + 1740*x^2*y + 2040*x*y^2 + 800*y^3"


@pytest.mark.parametrize(
    ("form", "terms"), [(APPENDIX, 1), (APPENDIX, 2), ("x*y", 2), ("x^2*y", 2), ("x^2+y*z", 2)]
)
def test_the_basis_is_sympys(form, terms):
    result = groebner(form, terms=terms)
    equations = [equation.lhs - equation.rhs for equation in result.system]
    unknowns = sorted(set().union(*(e.free_symbols for e in equations)), key=str)
    reference = sympy.groebner(equations, *unknowns, order="grlex", domain="QQ")
    ours = [sympy.Poly(member, *unknowns, domain="QQ") for member in result.basis]
    assert {p.monic() for p in ours} == {p.monic() for p in reference.polys}


def test_the_command_prints_the_least_m_and_says_what_it_means(starke):
    printed = json.loads(starke("groebner", APPENDIX, "--json").output)
    assert (printed["terms"], len(printed["basis"])) == (2, 9)
    assert "20*y1_1**2 - 30*y1_1*y1_2 + 11*y1_2**2" in printed["basis"]
    assert "complex rank" in starke("groebner", "x^3-3*x*y^2").output


def test_the_time_limit_stops_a_basis_that_is_out_of_reach(starke):
    outcome = starke("groebner", "x^8*y + 3*x^4*y^5", "--terms", 6, "--time-limit", 0.3)
    assert outcome.exit_code == 3
    assert "time limit" in outcome.stderr
