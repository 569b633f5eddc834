"""Parsing one section of a body must give the same code as parsing all of it."""

from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from seeded import quick

from skill_lsp.document.markdown import code
from skill_lsp.document.source import Document

PIECES = [
    *("\n", "\n", "\n\n", "\r\n", "\r", " ", "  ", "    ", "\t", "é", "\ud800", "tide", "\\"),
    *("\n\n# Tides\n", "\n\n# Tides\n", "\r\n\r\n## `a`\r\n", "\n\n#"),
    *("`", "``", "`a`", "```", "\n```sh\n", "\n```\n", "\n  ```\n", "\n~~~\n", "\n````\n"),
    *("\n- ", "\n1. ", "\n> ", "\n| a | b |\n|-|-|\n", "|", "\n===\n"),
    *("\n<div>", "\n<pre>", "</pre>", "\n<!--", "-->", "<a b='", "'>"),
    *("[", "]", "[r]", "](`a`)", "][`r`]", "[^`n`]", "\n\n[r]: x\n", "\n\n[`r`]: x\n", "\n\n[^`n`]: x\n"),
]


def assert_sections_agree_with_whole(text):
    whole = code.code_regions(Document("SKILL.md", text)).regions
    expected = [
        next((region for region in whole if region.span.start <= offset < region.span.end), None)
        for offset in range(-1, len(text) + 2)
    ]
    with patch.object(code, "_MIN_SECTION_LENGTH", 1):
        by_section = code.code_regions(Document("SKILL.md", text))
        assert [by_section.at(offset) for offset in range(-1, len(text) + 2)] == expected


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
        "a[^`n`]\n\n# Notes\n\n[^`n`]: x\n",
        "[skill-lsp-section-32]: x\n\n```\n\n# A comment\n```",
    ],
)
def test_what_reaches_past_a_heading(text):
    assert_sections_agree_with_whole(text)
