"""The manual's links lead somewhere, and its specification names all that a certificate holds."""

import re
from functools import reduce
from operator import or_
from pathlib import Path

import msgspec
import pytest

from starke_symbolic.proof.kernel.encoding import claim_type
from starke_symbolic.proof.kernel.tags import CLAIMS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
LINK = re.compile(r"\]\(([\w./-]*)(?:#([\w-]+))?\)")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in LINK.findall(page.read_text("utf-8")):
        linked = page.parent / path if path else page
        assert linked.exists() and (not anchor or anchor in anchors(linked)), (path, anchor)


def test_the_readme_links_every_page():
    linked = {ROOT / path for path, _ in LINK.findall(PAGES[0].read_text("utf-8"))}
    assert set(PAGES[1:]) <= linked


def test_the_specification_names_every_key_and_kind():
    names, seen, waiting = (
        set(),
        set(),
        [msgspec.inspect.type_info(reduce(or_, map(claim_type, CLAIMS)))],
    )
    while waiting:
        match kind := waiting.pop():
            case msgspec.inspect.StructType() if kind.cls not in seen:
                seen.add(kind.cls)
                names |= {kind.tag, kind.tag_field, *(f.encode_name for f in kind.fields)}
                waiting += [field.type for field in kind.fields]
            case (
                msgspec.inspect.UnionType(types=parts) | msgspec.inspect.TupleType(item_types=parts)
            ):
                waiting += parts
            case msgspec.inspect.VarTupleType(item_type=part):
                waiting.append(part)
    page = (ROOT / "docs" / "certificates.md").read_text("utf-8")
    assert "over_derivative" in names
    assert [name for name in names - {None} if not re.search(f'[`"]{name}[`"]', page)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_path_of_the_project_that_is_cited_exists(page):
    cited = re.findall(r"`([\w/]+/(?:[\w.]+\.\w+)?|\w+\.py)[` ]", page.read_text("utf-8"))
    folders = (ROOT, ROOT / "starke_symbolic", ROOT / "benchmarks", ROOT / "worked_examples")
    assert [path for path in cited if not any((f / path).exists() for f in folders)] == []
