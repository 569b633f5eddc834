"""The located JSON reader: its verdicts, spans, explanations and fixes."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skill_lsp.document.json.cursor import cursor_at
from skill_lsp.document.json.parser import parse
from skill_lsp.document.json.reader import STRICT, WITH_COMMENTS, JsonReader
from skill_lsp.document.yaml.scalars import CORE, plain_value
from skill_lsp.targets.loading.decode import decode
from skill_lsp.targets.loading.parsing import Parsing
from skill_lsp.targets.registry import TARGETS
from skill_lsp.text.edits import apply_edits
from skill_lsp.text.faults import FaultKind
from skill_lsp.text.limits import MAX_JSON_DEPTH, MAX_JSON_LENGTH, MAX_JSON_MISTAKES

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=200)
TEXTS = st.text(max_size=5) | st.sampled_from(["// a", "/* b */", ",]", "[{", '"\\', "\ud800", "“c”", "true"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=8,
)
VALID = st.builds(json.dumps, VALUES, ensure_ascii=st.booleans(), indent=st.sampled_from([None, 2, "\t"]))
PIECES = [*"{}[],:\"'“”‘’\\/*# \t\r\n\xa0\ufeff\0-+.0e", "", "", "//", "/**/", "\\u", "True", "NaN", "key"]


@st.composite
def damaged(draw):
    text = draw(VALID)
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text)))
        text = text[:start] + draw(st.sampled_from(PIECES)) + text[start + draw(st.integers(0, 1)) :]
    return text


def strict_loads(text):
    # `int` raises ValueError for `NaN` and `Infinity`.
    return json.loads(text, parse_constant=int)


def fixed(text, faults):
    return apply_edits(text, (edit for fault in faults for edit in fault.fix.edits))


@SEEDED
@given(VALID)
def test_each_node_spans_the_text_of_its_value(text):
    header = JsonReader(text).header
    assert repr(plain_value(header.root, CORE)) == repr(json.loads(text))
    for node in header.nodes:
        assert plain_value(node, CORE) == json.loads(header.span(node).of(text))


@settings(SEEDED, max_examples=600)
@given(damaged())
def test_the_parser_refuses_what_python_does_and_its_fixes_make_valid_json(text):
    root, mistakes = parse(text)
    try:
        value = strict_loads(text)
    except ValueError:
        reader = JsonReader(text)
        faults = reader.faults(STRICT)
        assert faults
        assert all(0 <= fault.span.start <= fault.span.end <= len(text) for fault in faults)
        if faults[0].fix:
            assert strict_loads(fixed(text, faults)) == reader.value
    else:
        assert (mistakes, plain_value(root, CORE)) == ([], value)


@SEEDED
@given(VALUES, st.sampled_from([" // a, ]", '/* " */', "/**/ //", "/*\r\n*/"]))
def test_comments_and_trailing_commas_change_no_value(value, comment):
    lines = json.dumps([value], indent=1).split("\n")
    text = "\ufeff" + f"{comment}\r\n".join([*lines[:-1], ",", lines[-1]])
    reader = JsonReader(text)
    assert (reader.faults(WITH_COMMENTS), reader.value) == ([], json.loads(json.dumps([value])))
    assert reader.faults(STRICT)


@pytest.mark.parametrize(
    ("text", "marked", "says", "repaired"),
    [
        ('{"a": [1, 2,]}', ",", "trailing comma", '{"a": [1, 2]}'),
        ('{\r\n  // Why.\r\n  "a": 1\r\n}', "// Why.", "a comment", '{\r\n  "a": 1\r\n}'),
        ('{"a": /* one */1}', "/* one */", "a comment", '{"a": 1}'),
        ('{"a": 1 # one\n}', "# one", "starts with `#`", '{"a": 1\n}'),
        ("{'a': 'it\\'s \"b\"'}", "'a'", "single quotes", '{"a": "it\'s \\"b\\""}'),
        ("{“a”: ‘b’}", "“a”", "curly quotes", '{"a": "b"}'),
        ('{"a": 1\n "b": 2}', '"b"', "comma is missing", '{"a": 1,\n "b": 2}'),
        ('["a" "b"]', '"b"', "comma is missing", '["a", "b"]'),
        ('\ufeff{"a": 1}', "", "byte order mark", '{"a": 1}'),
        ("{name: 1}", "name", "key has no quotes", '{"name": 1}'),
        ('{"a":\xa01}', "\xa0", "special space", '{"a": 1}'),
        ('["a\tb"]', "\t", "control character", '["a\\tb"]'),
        ('["C:\\Users\\me"]', "\\", "backslash", '["C:\\\\Users\\\\me"]'),
        ('["it\\\'s"]', "\\'", "backslash before", '["it\'s"]'),
        ("[True, None]", "True", "spells", "[true, null]"),
        ('["C:\\Users\\new"]', "\\", "backslash", None),
        ("[1 000]", "000", "comma is missing", None),
        ('["a""b"]', '"b"', "comma is missing", None),
        ('{"a”: "b"}', "”", "curly quotes", None),
        ('{"a": "b”\n}', "”", "curly quotes", None),
        ('{"a": "say "hi" now"}', '"', "ends at this quote", None),
        ('{"a": "b\n"}', '"b', "does not end", None),
        ('{"a": b}', "b", "text has no quotes", None),
        ('{"a": 1.2.0}', "1.2.0", "not a number", None),
        ("[-Infinity]", "-Infinity", "`Infinity`", None),
        ('{"a": [1}', "}", "does not match", None),
        ('{"a": [1,],', ",", "trailing comma", None),
        ('{"a": []', "{", "never closed", None),
        ("[1] /* a", "/*", "never closed", None),
        ("[1,, 2]", ",", "nothing before", None),
        ('{"a" 1}', '"a"', "no colon", None),
        ('{"a": }', "}", "value is missing", None),
        ('{{"a": 1}}', "{", "key is missing", None),
        ('["a": 1]', ":", "does not follow a key", None),
        ("{}}", "}", "follows the end", None),
        (" \n", "", "holds no JSON", None),
        ('{\n<<<<<<< HEAD\n"a": 1}', "<<<<<<<", "merge conflict", None),
        ("```json\n{}\n```", "```json", "code fence", None),
        ("{}".encode("utf-16").decode(errors="replace"), "", "UTF-16", None),
    ],
)
def test_a_mistake_is_named_at_its_place_and_fixed_if_that_is_certain(text, marked, says, repaired):
    faults = JsonReader(text).faults(STRICT)
    assert says in faults[0].cause
    assert faults[0].span.of(text) == marked
    assert (faults[0].fix and fixed(text, faults)) == repaired


def test_only_a_fix_that_loses_a_comment_is_unsafe():
    assert [fault.fix.safe for fault in JsonReader("[1, // One.\n]").faults(STRICT)] == [True, False]


def test_a_value_is_found_by_its_path_in_spite_of_mistakes():
    text = '{"a": 1, "a": [{"😀": 0, "b\\u0063": \'d\',}]}'
    header = JsonReader(text).header
    assert [header.span(node).of(text) for node in header.find(["a", 0, "bc"])] == ['"b\\u0063"', "'d'"]
    assert [(earlier.start, later.start) for _, earlier, later in header.duplicates] == [(1, 9)]


def test_a_schema_decodes_json_as_it_does_yaml_and_its_fixes_are_json():
    text = '{"name": "Tide Table", "descripton": "a", "color": "gren", "icon": 1.10, "paths": ["a", 2]}'
    decoded = decode(JsonReader(text).header, TARGETS["cursor"].schema, Parsing())
    faults = [problem.fault for problem in decoded.problems]
    assert [fault.span.of(text) for fault in faults] == [
        '"Tide Table"',
        '"gren"',
        "1.10",
        "2",
        '"descripton"',
    ]
    meant = {"name": "tide-table", "description": "a", "color": "green", "icon": "1.10", "paths": ["a", "2"]}
    assert json.loads(fixed(text, faults)) == meant


@pytest.mark.parametrize("comment", ["", "// Not for json.loads."])
@pytest.mark.parametrize("depth", [MAX_JSON_DEPTH, MAX_JSON_DEPTH + 1, 100_000])
def test_the_limit_on_depth_is_the_same_with_and_without_a_comment(depth, comment):
    text = '{"]\\\\": "\\"]", "[": ' + "[" * (depth - 1) + "]" * (depth - 1) + ', "a": [[], {}]}' + comment
    kinds = [fault.kind for fault in JsonReader(text).faults(WITH_COMMENTS)]
    assert kinds == ([FaultKind.LIMIT_EXCEEDED] if depth > MAX_JSON_DEPTH else [])


@SEEDED
@given(VALID)
def test_a_cursor_on_a_scalar_spans_it(text):
    header = JsonReader(text).header
    for node in header.nodes[1:]:
        if node.kind == "scalar":
            assert cursor_at(text, node.start + 1).span == header.span(node)


def test_a_cursor_is_found_among_any_number_of_open_brackets():
    assert cursor_at("[" * 200_000, 100_000).path == (0,) * 100_000


def test_text_past_the_limit_on_length_is_not_parsed():
    reader = JsonReader('"' + "a" * MAX_JSON_LENGTH + '"')
    assert [fault.kind for fault in reader.faults(STRICT)] == [FaultKind.LIMIT_EXCEEDED]
    assert reader.header is None


def test_the_parser_stops_after_many_mistakes_but_comments_do_not_count():
    many = 2 * MAX_JSON_MISTAKES
    faults = JsonReader(str(["a"] * many)).faults(STRICT)
    assert [fault.fix for fault in faults] == [None] * (MAX_JSON_MISTAKES + 1)
    assert JsonReader("[" + "[1,], // One.\n" * many + "]").faults(WITH_COMMENTS) == []
