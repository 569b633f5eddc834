import re

from hypothesis import HealthCheck, given, settings
from leaks import leaky_skills, noise, shown_part
from lsprotocol import types
from server.editor import skill

GO = ".claude/skills/go/SKILL.md"
OTHER = ".claude/skills/other/SKILL.md"
TOKEN = "ghp_" + noise(36, 99)


@settings(
    max_examples=30, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
@given(leaky=leaky_skills())
def test_no_feature_shows_any_part_of_a_secret(editor, leaky):
    text = leaky.text.removeprefix("\ufeff")
    where, whole = editor.open(GO, text), editor.whole(GO)
    actions = editor.ask("codeAction", **where, range=whole, context=types.CodeActionContext([]))
    shown = [
        editor.diagnostics(GO),
        [(action.title, action.diagnostics) for action in actions],
        editor.ask("documentSymbol", **where),
        editor.ask("codeLens", **where),
        editor.ask("inlayHint", **where, range=whole),
        editor.ask("workspace/symbol", query=""),
        [item.documentation for item in editor.completions(OTHER, skill("other", body="/‸")).values()],
    ]
    for target in ("claude-code", "codex", "cmagent"):
        shown.append(editor.command("resolve", uri=editor.uri(GO), target=target))
    for place in re.finditer(r"(?m)^[\w-]+:|\$\w|!`", text):
        shown.append(editor.ask("hover", **where, position=editor.position(text[: place.start() + 1])))
    assert shown_part(leaky, repr(shown)) is None


def test_the_preview_is_masked_but_not_what_the_user_typed(editor):
    editor.open(GO, skill("go", body=f"Use {TOKEN} on $ARGUMENTS."))
    preview = editor.command("resolve", uri=editor.uri(GO), arguments=TOKEN)
    stars = "ghp_" + "*" * 36
    assert preview["turn"]["skills"][0]["prompt"].endswith(f"Use {stars} on {stars}.\n")
    assert preview["arguments"] == TOKEN


def test_an_edit_keeps_the_secret(editor):
    where = editor.open(GO, skill("go", description=f"Use when: {TOKEN}"))
    context = types.CodeActionContext([], only=["source.fixAll"])
    (action,) = editor.ask("codeAction", **where, range=editor.whole(GO), context=context)
    fixed = editor.applied(GO, action.edit.changes[editor.uri(GO)])
    assert fixed == skill("go", description=f'"Use when: {TOKEN}"')
