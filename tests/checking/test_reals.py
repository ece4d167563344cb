import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from starke_symbolic import InputError, LimitError, UndecidedError
from starke_symbolic.formats.radicals import read_real
from starke_symbolic.training.reals import sign
from starke_symbolic.training.settled import approximation

ZEROS = [
    "sqrt(2)*sqrt(3) - sqrt(6)",
    "sqrt(3 + 2*sqrt(2)) - 1 - sqrt(2)",
    "sqrt(5 + 2*sqrt(6)) - sqrt(2) - sqrt(3)",
    "(2 + sqrt(5))^(1/3) + (2 - sqrt(5))^(1/3) - 1",
    "cbrt(cbrt(2) - 1) - cbrt(1/9) + cbrt(2/9) - cbrt(4/9)",
    "1/(1 + sqrt(2) + sqrt(3)) - (2 + sqrt(2) - sqrt(6))/4",
    "sqrt((2^61 - 1)*(2^89 - 1)) - sqrt(2^61 - 1)*sqrt(2^89 - 1)",
    "exp(1/2)^2 - E",
    "exp(sqrt(3 + 2*sqrt(2))) - E*exp(sqrt(2))",
    "1/(1 + exp(3)) + 1/(1 + exp(-3)) - 1",
    "sqrt(1 + exp(2))^2 - 1 - exp(2)",
]


def sign_of(text):
    return sign(read_real(text, "the number"))


@pytest.mark.parametrize("text", ZEROS)
def test_an_identity_is_proved_and_a_near_miss_is_not(text):
    assert sign_of(text) == 0
    assert sign_of(f"{text} + 10^-900") == 1
    assert sign_of(f"{text} - sqrt(7)*10^-900") == -1


def test_a_difference_far_below_any_precision_still_has_its_sign():
    assert sign_of("(sqrt(2) + exp(-10^7)) - sqrt(2)") == 1


def test_an_identity_with_no_proof_is_undecided():
    with pytest.raises(UndecidedError, match="no proof"):
        sign_of("sqrt(exp(2) + 2*E + 1) - E - 1")


radicals = st.recursive(
    st.integers(1, 12).map(sympy.Integer),
    lambda inner: st.one_of(
        st.builds(lambda a, b: a + b, inner, inner),
        st.builds(lambda a, b: a * b, inner, inner),
        st.builds(lambda a, b: a / b, inner, inner),
        st.builds(sympy.root, inner, st.sampled_from([2, 3])),
    ),
    max_leaves=5,
)


@given(radicals, radicals)
def test_values_and_rearrangements_agree_with_sympy(a, b):
    value = approximation(read_real(a - b, "a number"), 30)
    assert abs(sympy.Rational(str(value)) - (a - b)).evalf(50, chop=1e-45) < 1e-25
    assert sign_of(f"(({a}) - ({b}))^2 - ({sympy.expand((a - b) ** 2)})") == 0


@pytest.mark.parametrize(
    ("text", "error", "cause"),
    [
        ("sqrt(-2)", InputError, "not real"),
        ("sqrt(1 - sqrt(2))", InputError, "not real"),
        ("1/(sqrt(2)^2 - 2)", InputError, "division by 0"),
        ("sin(1)", InputError, "not allowed"),
        ("pi", InputError, "not a number"),
        ("2^sqrt(2)", InputError, "rational"),
        ("2^(1/10^9)", LimitError, "limit"),
        ("9^9^9^9", LimitError, "limit"),
        ("((1 + sqrt(2))^500)^500", LimitError, "limit"),
        ("exp(exp(100))", LimitError, "limit"),
    ],
)
def test_a_bad_number_is_refused(text, error, cause):
    with pytest.raises(error, match=cause):
        read_real(text, "the number")
