"""Offsets become lines and columns, and map back through the edits of a repair."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from seeded import quick, soup

from skill_lsp.lint.example import sample
from skill_lsp.text.edits import Edit, Excerpt, Span
from skill_lsp.text.lines import LineIndex


@quick
@given(soup, st.data())
def test_positions_round_trip(text, data):
    offset = data.draw(st.integers(text.startswith("\ufeff"), len(text)))
    between_cr_and_lf = offset and text[offset - 1 : offset + 1] == "\r\n"
    assert LineIndex(text).offset(*LineIndex(text).position(offset)) == offset - bool(between_cr_and_lf)


@quick
@given(soup, soup, soup, soup)
def test_offsets_in_repaired_text_map_back(before, old, new, after):
    text = f"{before}{old}<{after}>"
    repaired = Excerpt(text, 7).edited([Edit(Span(len(before), len(before + old)), new)])
    start = len(before + new)
    assert repaired.locate(start, len(repaired.text)).moved(-7).of(text) == f"<{after}>"


@pytest.mark.parametrize(
    ("marked", "in_file"),
    [
        # It ends where an edit starts, inside an edit's text, where that ends, and after it.
        ("key: ", "key: "),
        ('key: "', "key: a: b"),
        ("a: b", "a: b"),
        ('"a: b"', "a: b"),
        ('"a: b"\nnext', "a: b\nnext"),
        # An insertion right after it is no part of it, and nor is text that was deleted there.
        ("next", "next"),
        ("last", "last"),
    ],
)
def test_the_end_of_a_span_maps_back(marked, in_file):
    text = "key: a: b\nnext\nlast  \n"
    edits = [Edit(Span(5, 9), '"a: b"'), Edit(Span(14, 14), ": ~"), Edit(Span(19, 21), "")]
    repaired = Excerpt(text).edited(edits)
    start = repaired.text.index(marked)
    assert repaired.locate(start, start + len(marked)).of(text) == in_file


def test_a_finding_on_a_repaired_value_ends_where_the_value_does(box):
    box.write({"tide-table/SKILL.md": sample("effort: very: high\nteam: sea")})
    ends = {f["rule"]: (f["end_line"], f["end_column"]) for f in box.check("--target", "claude-code")}
    assert ends["invalid-value"] == (4, len("effort: very: high") + 1)
    assert ends["unknown-field"] == (5, len("team") + 1)
