import operator
from functools import partial

import pytest
import sympy
from flint import ctx, fmpq, fmpq_poly
from hypothesis import given
from hypothesis import strategies as st

from starke_symbolic import InputError, LimitError, UndecidedError, teach, train
from starke_symbolic.algebra.crossings import Crossing
from starke_symbolic.algebra.decimals import approximate, decimal
from starke_symbolic.algebra.numbers import algebraic, ceiling, computed, radical, sign
from starke_symbolic.algebra.roots import Root
from starke_symbolic.parsing.text.polynomials import read_real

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
    value = approximate(read_real(a - b, "a number"), 30)[0]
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


def test_elements_of_number_fields_mix_with_radicals():
    root = algebraic(Root((fmpq(-2), fmpq(0), fmpq(1)), 1), fmpq_poly([0, 1]))
    assert sign(root * radical(fmpq(2), 2) - 2) == 0
    assert sign(1 / (root + radical(fmpq(3), 2)) - radical(fmpq(3), 2) + root) == 0
    assert sign(root - radical(fmpq(2) + fmpq(1, 10**900), 2)) == -1


def test_labels_that_cancel_to_thousands_of_digits_are_right():
    options = {"kernel": "gaussian", "regularizer": "t^2", "weights": [1, -1]}
    for exponent in (9850, 9900):
        rows = teach([[0], [1]], gamma=f"1e-{exponent}", **options).to_csv(25).split()
        assert rows[1:] == [f"0,5e-{exponent}", f"1,-5e-{exponent}"]


def test_a_zero_with_no_proof_is_never_given_as_a_value():
    number = computed(operator.pos, radical(fmpq(2), 2)) - radical(fmpq(2), 2)
    assert decimal(number, 10) == "0e-999"
    for call in (sign, ceiling, partial(approximate, digits=5)):
        with pytest.raises(UndecidedError):
            call(number)


@pytest.mark.parametrize(("far", "shown"), [(10**6, "1.051728533e-217147240952"), (10**200, "≈")])
def test_a_tiny_weight_is_printed_without_writing_it_as_a_fraction(far, shown):
    assert shown in repr(train([[0, 1], [far, 0]], kernel="gaussian"))


@pytest.mark.parametrize("function", [lambda x: x**3 - 2, lambda x: x - 1, lambda x: x.exp() - 9])
@pytest.mark.parametrize("ends", [(0, 3), (fmpq(1, 10**50), 1000)])
def test_a_crossing_is_enclosed_between_proved_signs(function, ends):
    with ctx.workprec(2000):
        ball = Crossing(function, *map(fmpq, ends)).ball().real
        assert function(ball).contains(0) and ball.rel_accuracy_bits() > 1900
