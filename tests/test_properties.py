"""What must hold for any text. The examples are the same on every run."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from seeded import quick, soup

from skill_lsp.lint.example import sample
from skill_lsp.text.lines import LineIndex

PATH = "tide-table/SKILL.md"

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
