"""Parsing one section of a body must give the same code and headings as parsing all of it."""

from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from seeded import quick

from skill_lsp.document.markdown import sections
from skill_lsp.document.markdown.code import code_regions
from skill_lsp.document.markdown.headings import find_anchors, find_headings
from skill_lsp.document.source import Document

PIECES = [
    *("\n", "\n", "\n\n", "\r\n", "\r", " ", "  ", "    ", "\t", "é", "\ud800", "tide", "\\"),
    *("\n\n# Tides\n", "\n\n# Tides\n", "\r\n\r\n## `a`\r\n", "\n\n#"),
    *("`", "``", "`a`", "```", "\n```sh\n", "\n```\n", "\n  ```\n", "\n~~~\n", "\n````\n"),
    *("\n- ", "\n1. ", "\n> ", "\n| a | b |\n|-|-|\n", "|", "\n===\n"),
    *("\n<div>", "\n<pre>", "</pre>", "\n<!--", "-->", "id=", "{#", "<a b='", "'>"),
    *(
        "](",
        "][",
        "[^",
        ")",
        "](a)",
        "][r]",
        "[^n]",
        "<",
        "\n\n# [r]\n",
        "\n\n[^n]: x\n",
        "\n\n[<a b=']: x\n",
    ),
    *("[", "]", "[r]", "](`a`)", "][`r`]", "[^`n`]", "\n\n[r]: x\n", "\n\n[`r`]: x\n", "\n\n[^`n`]: x\n"),
]


def read(text, min_length):
    document = Document("SKILL.md", text)
    with patch.object(sections, "_MIN_LENGTH", min_length):
        code = code_regions(document)
    places = [code.at(offset) for offset in range(-1, len(text) + 2)]
    return places, code.blocks, find_headings(document), find_anchors(document)


def assert_sections_agree_with_whole(text):
    assert read(text, min_length=1) == read(text, min_length=len(text))


@settings(quick, max_examples=500)
@given(st.lists(st.sampled_from(PIECES), min_size=4, max_size=25).map("".join))
def test_any_text(text):
    assert_sections_agree_with_whole(text)


@pytest.mark.parametrize(
    "text",
    [
        "```sh\ndate\n\n# A comment\n`a`\n```\n\n# Tides\n`b`",
        "<!--\n\n# Hidden\n`a`\n-->\n\n# Tides\n`b`",
        "- ```\n  date\n\n# Tides\n`b`",
        "[a][`r`]\n\n# Links\n\n[`r`]: x\n",
        "[ [r] ](`a`)\n\n# Links\n\n[r]: x\n",
        "[a][<a b=']`c`'>\n\n# Links\n\n[<a b=']: x\n",
        "# [r]\n\n# Links\n\n[r]: x\n",
        "a[^`n`]\n\n# Notes\n\n[^`n`]: x\n",
        "[skill-lsp-section-32]: x\n\n```\n\n# A comment\n```",
    ],
)
def test_what_reaches_past_a_heading(text):
    assert_sections_agree_with_whole(text)
