import re

import pytest

from starke_symbolic.cli.main import starke as command


@pytest.mark.parametrize("name", command.commands)
def test_help_lists_each_option_once(starke, name):
    text = starke(name, "--help").output
    options = text[re.search(r"^\w[\w ]*:$", text, re.MULTILINE).start() : text.index("  Example:")]
    listed = re.findall(r"^  (\S+)", options, re.MULTILINE)
    flags = [flag for each in command.commands[name].params for flag in each.opts]
    assert sorted(listed) == sorted(["--help", *(flag for flag in flags if flag[:2] == "--")])


def test_help_groups_the_options(starke):
    sections = {part.split(":")[0]: part for part in starke("teach", "--help").output.split("\n\n")}
    assert "--parameter" in sections["The question"] and "--gamma" in sections["The kernel"]
    assert "--loss" in sections["The learner"] and "--pool" in sections["The teacher"]
    assert "--json" in sections["Output"] and "--seed" in sections["Running"]


def test_no_summary_of_a_command_is_cut_short(starke):
    assert "..." not in starke("--help").output.partition("Commands:")[2]


def test_a_polynomial_without_quotes_is_told_to_have_them(starke):
    run = starke("teach", "x", "+", "y")
    assert run.exit_code == 2 and "needs quotes" in run.stderr
