"""`surface.json` holds the names that the last release documents. Each of them keeps working."""

import dataclasses
import inspect
import json
import shutil
from pathlib import Path

import pytest

import starke_symbolic
from starke_symbolic.cli.main import starke as command
from starke_symbolic.parsing.learners import LearnerOptions

FIXTURES = Path(__file__).parent / "fixtures"
SURFACE = json.loads((FIXTURES / "surface.json").read_text("utf-8"))


def members(thing):
    """A function's arguments, or a class's attributes."""
    if inspect.isclass(thing):
        fields = dataclasses.fields(thing) if dataclasses.is_dataclass(thing) else ()
        names = {*dir(thing), *(field.name for field in fields)} - {*dir(Exception), *dir(tuple)}
        return sorted(name for name in names if not name.startswith("_"))
    names = list(inspect.signature(thing).parameters)
    return names[:-1] + list(LearnerOptions.__annotations__) if "learner" in names else names


def flags(name):
    return [flag for option in command.commands[name].params for flag in option.opts]


@pytest.mark.parametrize(("name", "kept"), SURFACE["python"].items())
def test_a_public_name_keeps_its_arguments_or_attributes(name, kept):
    assert set(kept) <= set(members(getattr(starke_symbolic, name)))


@pytest.mark.parametrize(("name", "kept"), SURFACE["options"].items())
def test_a_command_keeps_its_options(name, kept):
    assert set(kept) <= set(flags(name))


@pytest.mark.parametrize(("line", "kept"), SURFACE["json"].items())
def test_a_command_keeps_its_json_keys(starke, tmp_path, line, kept):
    (tmp_path / "set.csv").write_text("x,label\n1,3/2\n")
    (tmp_path / "proof.json").write_bytes((FIXTURES / "version1/teach-square.json").read_bytes())
    shutil.copy(FIXTURES / "version1/family-rank.json", tmp_path)
    outcome = starke(*line.split(), "--json")
    assert outcome.exit_code == 0 and set(kept) <= set(json.loads(outcome.stdout))


def test_the_answer_for_every_regularizer_keeps_its_sets():
    result = starke_symbolic.verify(FIXTURES / "version1/regularizers-squares.json")
    assert {"sets", "examples_at", "to_csv", "reason", "variables"} <= set(members(type(result)))


def test_an_audited_claim_keeps_its_attributes_and_keys():
    kept = "id paper title statement verdict kind evidence mend argument remark command instances"
    result = starke_symbolic.audit("lemma-3")
    assert set(kept.split()) <= set(dir(result.claims[0])) & set(result.to_json()["claims"][0])


@pytest.mark.parametrize(
    ("line", "key", "answer"),
    [
        ("teach 2*x-y --pool pool.csv", "upper", 2),
        ("teach limits.json", "upper", 20),
        ("teach radicals.json", "upper", 3),
        ("check parameter.json --parameter c --examples formulas.csv", "when", "c > 0"),
    ],
)
def test_a_stored_file_keeps_its_meaning(starke, tmp_path, line, key, answer):
    shutil.copytree(FIXTURES / "files", tmp_path, dirs_exist_ok=True)
    assert json.loads(starke(*line.split(), "--json").stdout)[key] == answer
