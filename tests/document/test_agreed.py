"""A header that is read once for all targets must be read as each of them would read it alone."""

from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st
from seeded import quick, soup

from skill_lsp.document.source import Document
from skill_lsp.document.yaml.scalars import plain_value
from skill_lsp.resolver.reading.read import read
from skill_lsp.targets.registry import TARGETS

KEYS = ["name", "description", "metadata", "tags", "true", "null", "1", "<<", "? a", '"name"', "name "]
SCALARS = [
    *["tide-table", "Lists tides.", "", "~", "no", "1.10", "0x1F", "2027-01-04", "1" * 20],
    *["é", "a\u00a0b", "a\n  b", "{a: b}", "{[a]: b}"],
    *['"a"', '"a\\"b"', '"a\\/b"', '"a\nb"', '"a"#b', "'it''s'", "a # b", "a --- b", "!x a", "&x a", "*x"],
    *["[]", "[a, b]", "[a?]", "[-]", "[a,\nb]", "[a]#b", "[[a]]", "[a: b]", "[\"a\", 'b']"],
    *["|\n  a\n  b", ">-\n  a\n", "|+\n  a\n", "|#a\n  b", "|2\n   a", "\n|\n  a", "|"],
]  # fmt: skip
scalars = st.one_of(st.sampled_from(SCALARS), st.sampled_from(SCALARS), soup)
values = st.one_of(
    scalars,
    st.builds("\n  {}: {}\n  {}: {}".format, st.sampled_from(KEYS), scalars, st.sampled_from(KEYS), scalars),
    st.builds("\n{0}- {1}\n{0}- {2}".format, st.sampled_from(["", "  "]), scalars, scalars),
)
files = st.builds(
    lambda opener, fields, closer, line_end: f"{opener}name: a\n{''.join(fields)}{closer}".replace(
        "\n", line_end
    ),
    st.sampled_from(["---\n"] * 6 + ["\ufeff---\n", "--- \n", "---\n\n", "---\n# a\n"]),
    st.lists(st.builds("{}: {}\n".format, st.sampled_from(KEYS[1:]), values), min_size=1, max_size=2),
    st.sampled_from(
        [
            "---\nBody\n",
            "\n---\n\nBody\n",
            "---",
            "--- \nBody\nb: c\n---\n",
            "---\n\n\ufeff a",
            "---\n---\n",
            "---\n\n",
        ]
    ),
    st.sampled_from(["\n", "\n", "\r\n"]),
)


def readings(text):
    document, results = Document("/SKILL.md", text), {}
    for target in TARGETS.values():
        decoded, body, problems, gives_up = read(document, target.parsing, target.schema, expects_header=True)
        found = decoded and (
            repr(decoded.fields),
            [(unknown.key.text, unknown.within) for unknown in decoded.unknown],
            [(node.text, decoded.header.span(node)) for node in decoded.header.nodes],
        )
        results[target.id] = found, body, list(problems), gives_up
    return results


@settings(quick, max_examples=600)
@given(files)
def test_sharing_a_header_changes_no_reading(text):
    shared = readings(text)
    with patch.object(Document, "shared_header", None):
        assert shared == readings(text)


@quick
@given(files)
def test_every_typing_agrees_on_what_is_always_text(text):
    header = Document("/SKILL.md", text).frontmatter
    for node in header.texts if header else ():
        assert {plain_value(node, target.parsing.typing) for target in TARGETS.values()} == {node.text}


def test_the_usual_forms_are_shared():
    fields = 'name: a\ndescription: >-\n  Lists\n  tides.\ntags: [a, "b c"]\nmetadata:\n  version: "1.0"\n'
    for text in (f"---\n{fields}---\n", f"---\n{fields}---\n".replace("\n", "\r\n")):
        assert Document("/SKILL.md", text).shared_header
