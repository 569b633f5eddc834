import pyromark
import pytest
from server.editor import skill
from systems import needs_program

SHIP = ".claude/skills/ship/SKILL.md"


def test_a_key_has_its_help_and_who_honours_it(editor):
    editor.choose_targets(["claude-code", "codex"])
    shown = editor.hover(SHIP, skill("ship", "con‸text: fork"))
    assert "sub-agent" in shown
    assert "Claude Code" in shown.partition("Honoured by")[2]
    assert "Not by Codex" in shown


def test_the_example_is_in_the_form_that_a_loose_skill_uses(editor):
    assert "PreToolUse" in editor.hover("ship/SKILL.md", skill("ship", "ho‸oks:\n  Stop: []"))
    assert "before_tool_call" in editor.hover("ship/SKILL.md", skill("ship", "ho‸oks:\n  - events: []"))


def test_a_nested_key_has_help_while_the_yaml_is_broken(editor):
    fields = "model: 'unclosed\nhooks:\n  Stop:\n    - hooks:\n        - time‸out: 3"
    assert editor.hover(SHIP, skill("ship", fields)).startswith("**timeout**")


def test_plain_text_and_unknown_keys_have_none(editor):
    assert editor.hover(SHIP, skill("ship", "colo‸ur: red")) is None
    assert editor.hover(SHIP, skill("ship", body="Sa‸il.")) is None


def test_the_name_shows_each_command_and_why_the_targets_were_chosen(editor):
    shown = editor.hover(SHIP, skill("sh‸ip"))
    assert "**Claude Code**: `/ship`" in shown
    assert "**Claude Code**: in `.claude/skills`" in shown
    assert "`$ship`" in shown.partition("If it were installed")[2]


def test_the_name_shows_a_collision(editor):
    editor.write({".infer/skills/ship/SKILL.md": skill("ship", body="Differs.")})
    shown = editor.hover(".agents/skills/ship/SKILL.md", skill("sh‸ip"))
    assert "**infer**: shadowed. Hidden by `.infer/skills/ship/SKILL.md`" in shown


@pytest.mark.parametrize(
    ("fields", "body"),
    [
        ("arguments: [port, day]", "Sail to $po‸rt on $1."),
        ("argu‸ments: [port, day]", "Sail to $port on $day."),
        ('argument-hint: "[port] <day>"', "Sail to $0 on $‸1."),
    ],
)
def test_the_body_is_expanded_with_samples(editor, fields, body):
    shown = editor.hover(SHIP, skill("ship", fields, body))
    assert "`/ship port day`" in shown
    assert "Sail to port on day." in shown


@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["lf", "crlf"])
@pytest.mark.parametrize(
    ("line", "expanded", "marks"),
    [
        ("Sail to $po‸rt on $day.", "Sail to port on day.", "        ^^^^"),
        ("From $port to $po‸rt.", "From port to port.", "             ^^^^"),
        ("Pay \\$1 on $‸1.", "Pay $1 on day.", "          ^^^"),
        ("Pay \\$‸1 on $1.", "Pay $1 on day.", "    ^"),
        ("Pay $‸9 on $1.", "Pay $9 on day.", "    ^^"),
        ("  港へ $po‸rt", "港へ port", "     ^^^^"),
        ("Now !`ping $po‸rt`", "Now !`ping port`", "           ^^^^"),
        ("Now !`pi‸ng $port`", "Now !`ping port`", "    ^^^^^^^^^^^^"),
        (f"{'a' * 90} $po‸rt {'z' * 90}", f"…{'a' * 24} port {'z' * 24}…", " " * 26 + "^^^^"),
    ],
)
def test_a_placeholder_leads_with_its_expanded_line(editor, line, expanded, marks, newline):
    fields = "arguments: [port, day]\nallowed-tools: Bash(ping *)"
    text = skill("ship", fields, f"\n\n# Plan\n\nLeave $port on $1.\n{line}\nLand.")
    shown = editor.hover(SHIP, text.replace("\n", newline))
    assert shown.splitlines()[:4] == ["```text", expanded, marks, "```"]


def test_examples_are_labelled(editor):
    assert "Example:\n\n```yaml\n" in editor.hover(SHIP, skill("ship", "mo‸del: opus"))
    assert "after the example `/ship first second`" in editor.hover(SHIP, skill("ship", body="$ARGU‸MENTS"))


def test_a_loose_skill_shows_the_agents_that_would_expand_it(editor):
    shown = editor.hover("ship/SKILL.md", skill("ship", body="Sail to $ARGU‸MENTS."))
    assert "Claude Code (if installed)" in shown
    assert "Sail to first second." in shown
    assert "cmagent (if installed)" in shown
    assert "Codex" not in shown


def test_a_title_starts_with_a_capital_unless_it_is_a_name(editor):
    shown = editor.hover("ship/SKILL.md", skill("sh‸ip"))
    assert shown.startswith("- **The Agent Skills specification**")
    assert "- **neenee**" in shown


def test_a_long_prompt_is_shown_around_the_placeholder(editor):
    filler = "Row on.\n" * 2000
    shown = editor.hover(SHIP, skill("ship", "arguments: port", f"{filler}Land at $po‸rt.\n{filler}"))
    assert "Land at port." in shown
    assert len(shown) < 4000


def test_inline_shell_says_when_it_runs_and_is_not_run(editor):
    shown = editor.hover(SHIP, skill("ship", "shell: powershell", f"!`tou‸ch {editor.box.path('ran')}`"))
    assert "under `powershell`" in shown
    assert "before the model sees" in shown
    assert not editor.box.path("ran").exists()


def test_the_description_is_measured_as_each_target_counts(editor):
    editor.choose_targets(["standard", "claude-code"])
    shown = editor.hover(SHIP, skill("ship", description="é‸" + "é" * 1029))
    assert "1,030 of 1,024 characters, which is 6 too many" in shown
    assert "\n- ship: ééé" in shown


@needs_program("git")
def test_a_glob_lists_the_files_that_it_matches(editor):
    editor.write(
        dict.fromkeys(["src/a.rs", "src/deep/b.rs", "src/c.py", "src/out/d.rs"], "") | {".gitignore": "out/"}
    )
    shown = editor.hover(SHIP, skill("ship", "paths: docs/*.md, src/**/*.‸rs"))
    assert "matches 2 files" in shown
    assert "src/a.rs\nsrc/deep/b.rs" in shown
    assert "never closed" in editor.hover(SHIP, skill("ship", "paths: src/[‸a"))


HOSTILE = "``` ![a](http://x.test/a) `` [b](http://x.test) <img src=x> ````"


@pytest.mark.parametrize(
    "text",
    [
        skill("ship", body=f"$ARG‸UMENTS\n```\n````\n{HOSTILE}"),
        skill("ship", description=f'"‸{HOSTILE}"'),
        skill('"‸`` ![a](b) ``"'),
        skill("ship", 'paths: "‸`` ![a](b) ``"'),
        skill("ship", 'arguments: ["``![a](b)``"]', "$‸0"),
    ],
)
def test_skill_text_stays_text(editor, text):
    page = pyromark.html(editor.hover(SHIP, text))
    assert "![a]" in page
    assert "<img" not in page
    assert "<a " not in page


def test_secrets_stay_masked(editor):
    secret = "ghp_" + "kQ7xW2mZ9pL4vN8rT3yB6cF1hJ5dS0gAeU2i"
    for text in (
        skill("ship", body=f"Use {secret} for $ARG‸UMENTS."),
        skill("ship", description=f"U‸se {secret}"),
    ):
        shown = editor.hover(SHIP, text)
        assert "ghp_*" in shown
        assert secret[4:12] not in shown


def test_a_client_without_markdown_gets_plain_text(plain):
    answer = plain.ask("hover", **plain.open(SHIP, skill("ship", body="Sail to $ARGU‸MENTS.")))
    assert answer.contents.kind == "plaintext"
    assert "**" not in answer.contents.value
    assert "```" not in answer.contents.value
    assert plain.marked(SHIP, answer.range) == "$ARGUMENTS"
