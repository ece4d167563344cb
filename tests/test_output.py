import csv
import json

import mpmath
import pytest

from starke_symbolic import teach, waring_rank


def test_any_number_of_digits_is_right(starke):
    printed = json.loads(starke("rank", "2*x^3 + 12*x*y^2", "--json", "--digits", 300).output)
    with mpmath.workdps(320):
        for power in printed["powers"]:
            x, y = map(mpmath.mpf, power["point"])
            assert abs(abs(y / x) - mpmath.sqrt(2)) < mpmath.mpf(10) ** -299


def test_the_csv_holds_the_examples_of_the_json_with_copies_repeated(starke, tmp_path):
    outcome = starke("teach", "y-x", "--loss", "hinge", "--json", "--output", "set.csv")
    header, *rows = csv.reader((tmp_path / "set.csv").read_text().splitlines())
    assert header == ["x", "y", "label"]
    assert rows == [[*e["x"], e["y"]] for e in json.loads(outcome.output)["examples"]]
    assert len(rows) == 2


def test_no_file_is_replaced_unless_all_can_be_written(starke, tmp_path):
    (tmp_path / "set.csv").write_text("kept")
    outcome = starke("teach", "x", "--output", "set.csv", "--certificate", "missing/proof.json")
    assert (outcome.exit_code, (tmp_path / "set.csv").read_text()) == (2, "kept")
    assert "cannot write missing/proof.json" in outcome.stderr


def test_bounds_that_do_not_meet_are_called_so():
    result = waring_rank("x*(x*y + z*w)")
    assert result.status == "bounded"
    assert "6 ≤ real rank ≤ 7, both proved; the bounds do not meet" in str(result)


@pytest.mark.parametrize(
    ("name", "escaped"), [("a%b", r"\%"), ("$x$", r"\$"), (r"\def", "backslash")]
)
def test_a_notebook_shows_latex_with_names_escaped(name, escaped):
    shown = teach([[1]], variables=[name], degree=2)._repr_latex_()
    assert escaped in shown and name not in shown


def test_a_notebook_shows_radicals():
    assert r"\sqrt{2}" in teach("2*x^3 + 12*x*y^2")._repr_latex_()
