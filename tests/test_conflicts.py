"""Options that do not go together are refused by name, before anything is written."""

import re

import pytest

from starke_symbolic import InputError, approximate, compare, conflicts, waring_rank
from starke_symbolic.cli.options import OPTIONS


def test_the_table_names_only_options_that_exist():
    named = set(re.findall(r"--[a-z-]+", str([*conflicts._CONFLICTS, *conflicts._NEEDS])))
    assert named - set(OPTIONS) <= {"--weights", "--estimator"}


@pytest.mark.parametrize(
    ("line", "flags"),
    [
        ("teach c*x --parameter c --pool p.csv", "--parameter --pool"),
        ("teach x --compare --output set.csv", "--compare --output"),
        ("teach x --compare --loss hinge", "--compare --loss"),
        ("rank x*y --plot rank.png", "--plot --parameter"),
        ("rank c*x --parameter c --degree 1", "--parameter --degree"),
        ("check c*x --examples s.csv --parameter c --certificate p", "--parameter --certificate"),
        ("check c*x --examples s.csv --parameter c --tolerance 0", "--parameter --tolerance"),
        ("approximate x --size 1 --epsilon 1", "--size --epsilon"),
        ("approximate x", "--size --epsilon"),
        ("perceptron --target 1 --start 2 --epsilon 1/2", "--start --epsilon"),
        ("perceptron --target 1 --start-norm 2", "--start-norm --epsilon"),
    ],
)
def test_a_command_names_both_options(starke, tmp_path, line, flags):
    run = starke(*line.split())
    assert run.exit_code == 2 and not list(tmp_path.iterdir())
    assert all(flag in run.stderr for flag in flags.split())


@pytest.mark.parametrize(
    ("verb", "options"),
    [
        (waring_rank, {"parameter": "c", "weights": [1]}),
        (approximate, {"size": 1, "epsilon": 1}),
        (compare, {"loss": "hinge"}),
    ],
)
def test_a_function_names_its_arguments(verb, options):
    with pytest.raises(InputError) as refusal:
        verb("x", **options)
    assert all(f"`{name}`" in str(refusal.value) for name in options)


def test_a_row_for_one_verb_leaves_the_others_alone(starke):
    assert starke("teach", "c*x", "--parameter", "c", "--degree", 1).exit_code == 0
