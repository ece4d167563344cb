import csv
import json
import os
import time

import mpmath
import pytest

from starke_symbolic import InputError, TeachResult, teach, verify
from starke_symbolic.cli import output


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


def test_a_folder_is_not_replaced(starke, tmp_path):
    (tmp_path / "set.csv").write_text("kept")
    (tmp_path / "folder").mkdir()
    outcome = starke("teach", "x", "--output", "set.csv", "--certificate", "folder")
    assert (outcome.exit_code, (tmp_path / "set.csv").read_text()) == (2, "kept")
    assert "cannot write folder: it is not a regular file" in outcome.stderr


def test_an_overwrite_keeps_the_mode_and_the_link(starke, tmp_path):
    (old := tmp_path / "set.csv").write_text("old")
    old.chmod(0o640)
    (link := tmp_path / "link.csv").symlink_to(old)
    starke("teach", "x", "--output", link)
    assert link.is_symlink() and old.read_text().startswith("x,label")
    assert old.stat().st_mode & 0o777 == 0o640


def test_a_loop_of_links_gets_a_message(starke, tmp_path):
    (loop := tmp_path / "loop").symlink_to("loop")
    assert "symbolic links" in starke("teach", "x", "--output", loop).stderr
    with pytest.raises(InputError, match="symbolic links"):
        teach("x").save_csv(loop / "set.csv")


LIMITED = ("--time-limit", 60)


@pytest.fixture
def endless(monkeypatch):
    """Makes one way of writing a result outlast the time limit."""
    monkeypatch.setattr(output, "_LEAST_SECONDS_TO_WRITE", 1)
    monkeypatch.setattr(output, "_seconds_left", lambda _: 0)
    return lambda name: monkeypatch.setattr(TeachResult, name, lambda *_, **__: time.sleep(60))


def test_a_limit_that_ends_during_printing_leaves_the_bounds_and_the_proof(starke, endless):
    endless("to_json")
    endless("proof_text")
    outcome = starke("teach", "x^2*y", "--json", "--certificate", "proof.json", *LIMITED)
    printed = json.loads(outcome.stdout)
    assert (outcome.exit_code, printed["lower"], printed["upper"]) == (0, 3, 3)
    assert printed["abridged"] and "cut short" in outcome.stderr
    outcome = starke("verify", "proof.json", "--proof", "text", *LIMITED)
    assert (outcome.exit_code, outcome.stdout) == (0, printed["claim"] + "\n")


def test_a_limit_that_ends_during_saving_leaves_the_old_file_too(starke, endless, tmp_path):
    endless("to_csv")
    (tmp_path / "set.csv").write_text("kept")
    files = ["--output", "set.csv", "--certificate", "proof.json"]
    outcome = starke("teach", "x", "--json", *files, *LIMITED)
    assert (outcome.exit_code, (tmp_path / "set.csv").read_text()) == (3, "kept")
    assert json.loads(outcome.stdout)["upper"] == verify("proof.json").upper == 1
    assert "set.csv was not saved" in outcome.stderr


def test_ctrl_c_during_printing_is_not_blamed_on_the_digits(starke, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(output, "answers", interrupted)
    outcome = starke("teach", "x")
    assert "is exactly 1." in outcome.stdout
    assert "cut short" in outcome.stderr and "--digits" not in outcome.stderr


def test_a_set_too_large_to_write_still_has_its_size_told(starke):
    outcome = starke("teach", "2000*x", "--loss", "hinge", "--output", "set.csv")
    assert (outcome.exit_code, os.listdir()) == (2, [])
    assert "is exactly 4000000." in outcome.stderr and "--distinct" in outcome.stderr
