import pytest
import yaml

PATH = ".agents/skills/demo/SKILL.md"


def skill(fields):
    return f"---\nname: demo\n{fields}\n---\nBody.\n"


@pytest.mark.parametrize(
    ("fields", "marked", "cause"),
    [
        ("description: Use when: it fails", ":", "`: ` in an unquoted value"),
        ("description: First line\n  and then this: second", ":", "`: ` in an unquoted value"),
        ("description:\n  Use this for tides.\n  Triggers: tide, ebb", ":", "`: ` in an unquoted value"),
        ("description: Do these:", ":", "ends a line"),
        ("description: *.py helper", "*.py helper", "starts with `*`"),
        ("description: `make` helper", "`make` helper", "starts with `` ` ``"),
        ("description: @team helper", "@team helper", "starts with `@`"),
        ("description: [beta] Tides", "[beta] Tides", "read as a YAML list"),
        ("description: > Tides", ">", "same line"),
        ("description: Prints tide\ntimes for a harbour", "times for a harbour", "indentation"),
        ("description: x\nmetadata:\n\tteam: a", "\t", "tab"),
        ("description:Tides", ":", "no space after it"),
        ("description:\xa0Tides", ":\xa0", "U+00A0"),
        ("description：Tides", "：", "does not end a YAML key"),
        ("  description: Tides", "description", "not lined up"),
        ('description: "Matches \\d digits"', "\\d", "not an escape"),
        ('description: "Ship it" means deploy', " means deploy", "after the closing quote"),
        ("description: 'It's late'", "'", "inside the quoted value"),
        ('description: "Never closed', '"Never closed', "never closed"),
        ("description: Bell\x07", "\x07", "U+0007"),
        ("description: x\nmetadata:\n  note: a: b", ":", "`: ` in an unquoted value"),
    ],
)
def test_names_the_cause_on_its_span(box, fields, marked, cause):
    (finding,) = box.write({PATH: skill(fields)}).check()
    assert (finding["rule"], finding["severity"], finding["marked"]) == ("invalid-yaml", "error", marked)
    assert cause in finding["message"]


def test_reports_every_error_in_one_run(box):
    box.write({PATH: skill("description: Use when: late\nlicense: *MIT")})
    assert [finding["line"] for finding in box.check()] == [3, 4]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Use when: it fails", "Use when: it fails"),
        ("Use when: it\n  fails again", "Use when: it fails again"),
        ("Use for tides.\n  Triggers: tide, ebb", "Use for tides. Triggers: tide, ebb"),
        ('"Waves \\ud83c\\udf0a"', "Waves 🌊"),
        ('Say: "hello" to C:\\Users', 'Say: "hello" to C:\\Users'),
        ('Say: "it\'s late"', 'Say: "it\'s late"'),
        ("`make` helper", "`make` helper"),
        ("[from] [to]", "[from] [to]"),
        ('"Ship it" means deploy', '"Ship it" means deploy'),
        ("'It's late'", "It's late"),
        ('"Matches \\d and \\s"', "Matches \\d and \\s"),
        ("Prints tide\ntimes for\na harbour", "Prints tide times for a harbour"),
    ],
)
def test_safe_fix_keeps_what_was_meant(box, written, meant):
    box.write({PATH: skill(f"description: {written}")})
    assert box.cli("check", "--fix").status == 0
    assert yaml.safe_load(box.read(PATH).split("---\n")[1])["description"] == meant


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Fixes issue #12 quickly", "Fixes issue #12 quickly"),
        ("Use when: issue #12 is open", "Use when: issue #12 is open"),
        ("Use when: it fails # a note", "Use when: it fails"),
        ('"It\\\'s late"', "It's late"),
    ],
)
def test_a_fix_that_changes_what_an_agent_reads_is_unsafe(box, written, meant):
    box.write({PATH: (text := skill(f"description: {written}"))})
    assert [finding["fix"] for finding in box.check()] == ["unsafe"]
    box.cli("check", "--fix")
    assert box.read(PATH) == text
    box.cli("check", "--fix", "--unsafe-fixes")
    assert yaml.safe_load(box.read(PATH).split("---\n")[1])["description"] == meant


@pytest.mark.parametrize("indent", [" ", "  ", "\t"])
@pytest.mark.parametrize(
    "description", ["Does a thing", "Use when: late", "Does a\n  thing", '"Never closed']
)
@pytest.mark.parametrize("field", ["disable-model-invocation: true", "model: opus", "license: Apache 2.0"])
def test_an_indented_field_is_lined_up_and_never_quoted(box, indent, description, field):
    box.write({PATH: (text := skill(f"description: {description}\n{indent}{field}"))})
    key, value = field.split(": ")
    assert any(f"`{key}` is not lined up" in f["message"] or f["marked"] == "\t" for f in box.check())
    box.cli("check", "--fix")
    assert box.read(PATH) == text
    box.cli("check", "--fix", "--unsafe-fixes")
    assert yaml.safe_load(box.read(PATH).split("---\n")[1])[key] == yaml.safe_load(value)


@pytest.mark.parametrize(
    "fields",
    [
        "description: x\nlicense: [*.md, *.txt]",
        'description: "Saved in C:\\new\\data"',
        "description: Steps:\n  - one\n  - two",
        "description: Prints tides\n<!-- a note -->",
        'description: a: b\nlicense: "MIT',
        "description: Does a thing\n  Disable-Model-Invocation: true",
        "description: Does a thing\ndisable-model-invocation true",
        "description: Use when: late\n  model:opus",
        "description: Does a thing\n  context: fork or not",
    ],
)
def test_doubtful_fix_is_not_safe(box, fields):
    box.write({PATH: skill(fields)})
    assert box.cli("check", "--fix").status == 1
    assert box.read(PATH) == skill(fields)


@pytest.mark.parametrize("prefix", ["", "\ufeff"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("odd", ["é", "😀", "\u2028", "\x85"])
def test_odd_text_shifts_no_position(box, prefix, newline, odd):
    text = prefix + skill(f"license: a{odd}b\ndescription: a{odd}b: c").replace("\n", newline)
    (finding,) = [f for f in box.write({PATH: text}).check() if f["severity"] == "error"]
    assert (finding["line"], finding["column"], finding["end_column"]) == (4, 17, 18)


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("# Demo\n", "missing-frontmatter"),
        ("", "missing-frontmatter"),
        ("name: demo\ndescription: x\n---\n", "missing-frontmatter"),
        ("\n" + skill("description: x"), "late-frontmatter"),
        ("<!-- licence -->\n" + skill("description: x"), "late-frontmatter"),
        ("---\nname: demo\ndescription: x\n\nBody.\n", "unclosed-frontmatter"),
        ("---\nname: demo\ndescription: x\n...\nBody.\n", "malformed-fence"),
        ("—\nname: demo\ndescription: x\n---\n", "malformed-fence"),
        (skill("description: x").replace("\n", "\r"), "malformed-fence"),
    ],
)
def test_fence_faults(box, text, rule):
    assert [(found, severity) for found, severity, _ in box.write({PATH: text}).spots()] == [(rule, "error")]
