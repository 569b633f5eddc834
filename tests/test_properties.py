"""What must hold for any text. The examples are the same on every run."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from skill_lsp.lint.example import sample
from skill_lsp.text.edits import Edit, Excerpt, Span
from skill_lsp.text.lines import LineIndex

PATH = "tide-table/SKILL.md"
quick = settings(
    max_examples=150, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)

KEYS = [
    "name",
    "description",
    "paths",
    "arguments",
    "argument-hint",
    "hooks",
    "metadata",
    "allowed-tools",
    "Name",
    "<<",
]
MARKS = [
    *":#[]{}*&!|>'\"`@%\\,-?$\t\r\n\0 ",
    ": ",
    " #",
    "\n  ",
    "\n- ",
    "---",
    "\ufeff",
    "\u2028",
    "😀",
    "tide",
    "1.10",
    "$1",
    "](a",
]
soup = st.lists(st.sampled_from(MARKS), max_size=10).map("".join)
entries = st.lists(st.builds("{}: {}\n".format, st.sampled_from(KEYS), soup), max_size=4).map("".join)
skills = st.builds(
    "{}---\n{}{}\n{}".format,
    st.sampled_from(["", "", "", "\ufeff", "\n"]),
    entries,
    st.sampled_from(["---", "---", "--- ", ""]),
    soup,
)


@quick
@given(skills)
def test_checking_never_raises_and_every_span_lies_in_the_text(box, text):
    lines = LineIndex(text)
    for finding in box.write({PATH: text}).check("--target", "all"):
        start, end = (finding["line"], finding["column"]), (finding["end_line"], finding["end_column"])
        assert (1, 1) <= start <= end
        for line, column in (start, end):
            assert lines.position(lines.line_span(line - 1).start + column - 1) == (line - 1, column - 1)
            assert lines.line_span(line - 1).start + column - 1 <= len(text)


@quick
@given(skills, st.sampled_from([(), ("--unsafe-fixes",)]))
def test_fixes_settle_in_one_run(box, text, options):
    box.write({PATH: text}).cli("check", "--fix", "--target", "all", *options)
    assert box.cli("check", "--diff", "--target", "all", *options).out == ""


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


@pytest.mark.parametrize("target", ["cmagent", "shadowcode", "claude-code"])
@settings(quick, max_examples=30)
@given(
    st.lists(
        st.sampled_from(["$ARGUMENTS", "$0", "$1", "$ARGUMENTS[0]", "{{args}}", "$port", "\\$1", "x"]),
        min_size=1,
    )
)
def test_expansion_is_one_pass(box, target, words):
    box.write({PATH: sample("user-invocable: true\narguments: [port]", "<$ARGUMENTS>")})
    arguments = " ".join(words)
    assert f"<{arguments}>" in box.run(target, f"/tide-table {arguments}")["skills"][0]["prompt"]
