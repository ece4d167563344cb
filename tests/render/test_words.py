"""The text files of proofs against the checker, and the markup that they are written in."""

import ast
import re
from pathlib import Path

import pytest

import starke_symbolic
from starke_symbolic.proof.kernel.reasons import Step
from starke_symbolic.render.page import PageFormula, Text
from starke_symbolic.render.words import Objects, entries, functions, plain

PACKAGE = Path(starke_symbolic.__file__).parent
FOLDER = PACKAGE / "render" / "words"
ENTRIES = [entry for table in entries().values() for entry in table.values()]
WORDS = " ".join(" ".join(entry[2:]) for entry in ENTRIES)
RENDERERS = "".join(path.read_text("utf-8") for path in (PACKAGE / "render").rglob("*.py"))


def named_lemmas():
    """The strings in the lemma's place of a call, or in what a variable there was set to."""
    places = {"Step.of": 0, "Step": 0, "Bound.by": 1, "Fewest.by": 1}
    for path in (PACKAGE / "proof").rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        for node in nodes:
            if isinstance(node, ast.Call) and ast.unparse(node.func) in places:
                yield from strings_of(node.args[places[ast.unparse(node.func)]], nodes)


def strings_of(node, nodes):
    match node:
        case ast.Constant(str(text)):
            yield text
        case ast.IfExp(_, first, second):
            yield from (*strings_of(first, nodes), *strings_of(second, nodes))
        case ast.Name(name):
            for other in nodes:
                if isinstance(other, ast.Assign) and ast.unparse(other.targets[0]) == name:
                    yield from strings_of(other.value, nodes)


def test_the_steps_with_words_are_those_that_the_checker_names():
    assert set(named_lemmas()) == set(entries()["step"])
    assert all(entry.reason for entry in entries()["step"].values())


def test_each_statement_is_cited_and_each_citation_is_stated():
    assert set(re.findall(r"@(\w+)", WORDS)) == set(entries()["statement"])
    assert all(entry.proof or entry.source for entry in ENTRIES if entry.kind == "lemma")


def test_each_phrase_is_used_and_each_use_has_a_phrase():
    used = re.findall(r"\{use (\w+)", WORDS + RENDERERS) + re.findall(r'\.use\("(\w+)', RENDERERS)
    assert set(used) == set(entries()["phrase"])


def test_each_function_is_named_by_words_or_by_another():
    fields = " ".join(re.findall(r"\{([^{}:]*)", WORDS) + re.findall(r"\w=([\w|. ]+)", WORDS))
    named = set(re.findall(r"\w+", fields))
    unused = [
        name
        for path in FOLDER.glob("[a-z]*.py")
        for name in functions(f"starke_symbolic.render.words.{path.stem}")
        if name not in named and not re.search(rf"(?<!def )\b{name}\b", RENDERERS)
    ]
    assert unused == []


def test_every_brace_and_dollar_sign_is_closed():
    for words in (text for entry in ENTRIES for text in entry[2:]):
        assert words.count("{") == words.count("}") and words.count("$") % 2 == 0, words


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("{count n:term} and {count n|minus 1:term}", "2 terms and 1 term"),
        ("a{if n > 2:, b} {elif n is 2:, c} {else:, d}.", "a, c."),
        ("a {unless n:b} c", "a c"),
        ("{for rows:{if i:; }{x}}", "1; 3"),
        ("{use goal: goal='direction'} w", "a positive multiple of w"),
        ("First: {step}", "First: No count is less than 0."),
    ],
)
def test_the_markup(template, expected):
    objects = {"n": 2, "rows": [{"x": 1}, {"x": 3}], "step": Step.of("no_count")}
    assert plain(template, Objects(objects)) == expected


def test_an_object_is_never_read_as_markup():
    words = "$a$  @b {c} {use goal}"
    assert plain("{words}", Objects({"words": words})) == words
    text = Text.of("{words} $x_{k}$", words=words, k=2)
    assert [piece for piece in text.pieces if piece] == [words, " ", PageFormula(["x_2"])]
