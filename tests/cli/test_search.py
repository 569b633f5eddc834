from itertools import product

import pytest
from Stemmer import Stemmer

from skill_lsp.api import Project
from skill_lsp.lint.example import sample

LIBRARY = {
    "documents": ("Reads and edits PDF files. For workbooks, see sheets.", "Filling forms needs `pdftk`."),
    "sheets": ("Builds tables with formulas. Do not use it for slides.", "Open the file."),
    "deck": ("Designs slides.", "Export them as a PDF."),
    "requests": ("Reviews each pull request.", "Read it."),
    "oars": ("On request, tells the crew to pull.", "Read it."),
    "chaoxi": ("查询港口的潮汐表。", "Read it."),
}


@pytest.fixture
def search(box):
    box.write({f"{n}/SKILL.md": sample(name=n, description=d, body=b) for n, (d, b) in LIBRARY.items()})
    return lambda query: box.cli("search", query, "--format", "json").json["skills"]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("deploy", ["deploy", "deploy-preview", "release"]),
        ("deplyo", ["deploy", "deploy-preview"]),
        ("dply", ["deploy", "deploy-preview"]),
        ("go", ["lint"]),
        ("ship", ["release"]),
        ("pull request", ["deploy-preview"]),
        ("nothing", []),
    ],
)
def test_search_ranks_names_before_other_matches(box, query, found):
    skills = {
        "release": ("triggers: [ship]", "Tag and deploy a version."),
        "deploy-preview": ("", "A good algorithm for each pull request."),
        "deploy": ("", "Send it out."),
        "lint": ("tags: [go]", "Check the code."),
    }
    box.write({f"{n}/SKILL.md": sample(f, name=n, description=d) for n, (f, d) in skills.items()})
    results = box.cli("search", query, "--target", "antares", "--format", "json").json["skills"]
    assert [skill["name"] for skill in results] == found


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("Please fill in this PDF form for me", "documents"),
        ("designing a slide", "deck"),
        ("look at my pull request", "requests"),
        ("add a formula to the workbook", "sheets"),
        ("open my workbooks", "sheets"),
        ("明天的潮汐是几点", "chaoxi"),
        ("“PDFs”—edit", "documents"),
    ],
)
def test_a_sentence_finds_its_skill(search, query, first):
    assert search(query)[0]["name"] == first


def test_what_a_skill_is_not_for_does_not_find_it(search):
    assert [skill["name"] for skill in search("slides")] == ["deck"]


def test_filler_words_find_nothing(search):
    assert search("what is it for the zebra") == []


def test_the_words_that_matched_are_shown(search, box):
    matched = search("fill in a pdf form")[0]["matched"]
    assert matched == {"name": False, "description": ["pdf"], "body": ["fill", "form"]}
    assert "pdf (fill) (form)" in box.cli("search", "fill in a pdf form").out
    assert search("dekc")[0]["matched"]["name"]


def test_the_api_gives_the_same_order(search):
    catalog = Project(user=False).catalog("standard")
    names = [skill["name"] for skill in search("export a pdf")]
    assert [match.entry.name for match in catalog.matches("export a pdf")] == names == ["deck", "documents"]


def test_a_stem_starts_as_its_word_does():
    """The search relies on this to leave most words unstemmed."""
    stem = Stemmer("english").stemWord
    words = ("".join(letters) for size in range(1, 6) for letters in product("aeiysdng", repeat=size))
    assert [word for word in words if not stem(word).startswith(word[0])] == []
