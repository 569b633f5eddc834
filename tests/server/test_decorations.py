"""Inlay hints, the code lens, semantic tokens, symbols and folding."""

from lsprotocol import types
from server.editor import skill

SHIP = ".claude/skills/ship/SKILL.md"
OUTLINED = skill(
    "ship", "metadata:\n  team: quay", "# Plan\n\n## Sail\n\n```\ngo\n```\n\n## Land\nTie up.\n\n# Notes"
)


def test_inlay_hints_give_the_command_and_the_arguments_names(editor):
    where = editor.open(SHIP, skill("ship", "arguments: [port, day]", "To $0 on $ARGUMENTS[1], not $2."))
    text = editor.text_of(SHIP)
    hints = editor.ask("inlayHint", **where, range=editor.whole(SHIP))
    after = [(text[: editor.offset(text, hint.position)].split()[-1], hint.label) for hint in hints]
    assert after == [("ship", "/ship"), ("$0", "port"), ("$ARGUMENTS[1]", "day")]


def test_the_lens_gives_the_outcome_and_opens_the_preview(editor):
    lenses = editor.ask("codeLens", **editor.open(SHIP, skill("ship")))
    assert [lens.command.title for lens in lenses] == [
        "/ship",
        "Loads in Claude Code",
        "Preview",
        "~13 tokens a turn, ~4 on invocation",
    ]
    assert (lenses[2].command.command, list(lenses[2].command.arguments)) == (
        "skill-lsp.showPreview",
        [editor.uri(SHIP)],
    )
    editor.choose_targets(["copilot"])
    broken = editor.ask("codeLens", **editor.show(SHIP, skill("ship", description="Use when: asked")))
    assert broken[1].command.title == "Refused by Copilot"


def test_a_client_with_no_preview_gets_no_lens_for_it(plain):
    assert len(plain.ask("codeLens", **plain.open(SHIP, skill("ship")))) == 3


def test_semantic_tokens_split_inline_shell_around_its_placeholders(editor):
    body = "🌊 $ARGUMENTS !`ping $0 -c1` ${CLAUDE_SKILL_DIR} $HOME\n\n```!\ndate\n```"
    data = editor.ask("semanticTokens/full", **editor.open(SHIP, skill("ship", body=body))).data
    legend, tokens, line, column = editor.offered.semantic_tokens_provider.legend.token_types, [], 0, 0
    for at in range(0, len(data), 5):
        down, across, length, kind, _ = data[at : at + 5]
        line, column = line + down, across if down else column + across
        where = types.Range(types.Position(line, column), types.Position(line, column + length))
        tokens.append((editor.marked(SHIP, where), legend[kind]))
    assert tokens == [
        ("$ARGUMENTS", "parameter"),
        ("!`ping ", "macro"),
        ("$0", "parameter"),
        (" -c1`", "macro"),
        ("${CLAUDE_SKILL_DIR}", "variable"),
        ("```!", "macro"),
        ("date", "macro"),
        ("```", "macro"),
    ]


def test_symbols_nest_keys_and_headings(editor):
    def tree(symbols):
        return {symbol.name: tree(symbol.children) for symbol in symbols}

    assert tree(editor.ask("documentSymbol", **editor.open(SHIP, OUTLINED))) == {
        "name": {},
        "description": {},
        "metadata": {"team": {}},
        "Plan": {"Sail": {}, "Land": {}},
        "Notes": {},
    }


def test_symbols_are_flat_for_a_client_without_trees(plain):
    symbols = {one.name: one.location for one in plain.ask("documentSymbol", **plain.open(SHIP, OUTLINED))}
    assert plain.marked(SHIP, symbols["Land"].range) == "## Land\nTie up."


def test_workspace_symbols_find_skills_by_name(editor):
    editor.write(
        {SHIP: skill("ship"), "library/shipwright/SKILL.md": skill("shipwright"), "a/SKILL.md": skill("a")}
    )
    found = editor.ask("workspace/symbol", query="ship")
    assert editor.places(one.location for one in found) == [
        (SHIP, "ship"),
        ("library/shipwright/SKILL.md", "shipwright"),
    ]
    assert len(editor.ask("workspace/symbol", query="")) == 3


def test_folds(editor):
    folds, lines = editor.ask("foldingRange", **editor.open(SHIP, OUTLINED)), OUTLINED.split("\n")
    assert [(lines[fold.start_line], lines[fold.end_line]) for fold in folds] == [
        ("---", "---"),
        ("metadata:", "  team: quay"),
        ("# Plan", "Tie up."),
        ("## Sail", "```"),
        ("```", "```"),
        ("## Land", "Tie up."),
    ]
