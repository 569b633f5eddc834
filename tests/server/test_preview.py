"""The preview, the code lens and the hover on `name` say what `show` and `list` say."""

import re

import pytest
from server.editor import skill

SHIP = ".claude/skills/ship/SKILL.md"
SHARED = ".agents/skills/ship/SKILL.md"
LOOSE = "skills/ship/SKILL.md"
PLAIN, TWIN = skill("ship", body="Sail to $ARGUMENTS."), skill("ship", body="Differs.")
COLON = skill("ship", description="Use when: asked")
PLUGIN = {".claude-plugin/plugin.json": '{"name": "sea"}'}
KEYS = ("status", "installed", "outcome", "scope", "name", "command")
ROOTS = [".claude", ".agents", ".codex", ".gemini", ".github", ".opencode", ".cursor", ".infer", ".shadow"]

# The first file of each is the one that is looked at.
LAYOUTS = {
    **{f"alone-in-{root}": {f"{root}/skills/ship/SKILL.md": PLAIN} for root in ROOTS},
    **{f"twin-in-{root}": {SHIP: PLAIN, f"{root}/skills/ship/SKILL.md": TWIN} for root in ROOTS[1:]},
    **{f"twin-at-home-{root}": {SHARED: PLAIN, f"~/{root}/skills/ship/SKILL.md": TWIN} for root in ROOTS[:4]},
    "at-home": {"~/.claude/skills/ship/SKILL.md": PLAIN, SHIP: TWIN},
    "twin-in-another-folder": {SHIP: PLAIN, ".claude/skills/boat/SKILL.md": TWIN},
    "twin-with-broken-yaml": {SHIP: PLAIN, ".claude/skills/boat/SKILL.md": COLON},
    "twin-in-quotes": {SHARED: PLAIN, ".agents/skills/boat/SKILL.md": skill('"ship"')},
    "twin-with-an-escape": {SHARED: PLAIN, ".agents/skills/boat/SKILL.md": skill('"sh\\x69p"')},
    "twin-in-capitals": {SHARED: PLAIN, ".agents/skills/boat/SKILL.md": skill("Ship")},
    "twin-that-is-a-command": {SHIP: PLAIN, ".claude/commands/ship.md": "Sail.\n"},
    "chain-of-names": {
        SHIP: skill("ferry"),
        ".claude/skills/ferry/SKILL.md": skill("barge"),
        ".claude/skills/barge/SKILL.md": skill("barge"),
    },
    "command": {".claude/commands/ship.md": "Sail.\n", SHIP: PLAIN},
    "bad-yaml": {SHIP: COLON},
    "no-frontmatter": {SHARED: "Sail.\n"},
    "too-deep": {".claude/skills/a/b/ship/SKILL.md": PLAIN},
    "built-in": {".claude/skills/help/SKILL.md": skill("help")},
    "switched-off": {SHIP: PLAIN, ".claude/settings.json": '{"skillOverrides": {"ship": "off"}}'},
    "switched-off-elsewhere": {SHARED: PLAIN, ".gemini/settings.json": '{"skills": {"disabled": ["ship"]}}'},
    "needs-a-program": {SHIP: skill("ship", "metadata:\n  requires:\n    bins: [no-such-program]")},
    "over-an-allowance": {SHIP: PLAIN}
    | {f".claude/skills/a{n}/SKILL.md": skill(f"a{n}") for n in range(256)},
    "library": {LOOSE: PLAIN},
    "library-with-bad-yaml": {LOOSE: COLON},
    "library-with-a-twin": {LOOSE: PLAIN, "skills/boat/SKILL.md": TWIN},
    "library-for-one-agent": {LOOSE: skill("ship", "context: fork"), "skills/boat/SKILL.md": TWIN},
    "plugin": {LOOSE: PLAIN, **PLUGIN},
    "package": {f"app/{SHIP}": PLAIN, SHIP: TWIN},
    "linked": {SHARED: PLAIN, ".claude/skills/ship": {"symlink": "../../.agents/skills/ship"}},
    "linked-library": {LOOSE: PLAIN, ".claude/skills/ship": {"symlink": "../../skills/ship"}},
    "configured": {SHIP: PLAIN, SHARED: TWIN, "skill-lsp.toml": 'targets = ["codex", "copilot"]\n'},
}


@pytest.fixture
def opened(start, box):
    """A server with the sandbox's home folder, and the layout's first file open."""

    def open_first(files):
        box.write(files)
        editor, (path, text) = start(), next(iter(files.items()))
        editor.show(path, text)
        return editor.indexed(), path

    return open_first


def resolve(editor, path, **query):
    return editor.command("resolve", uri=editor.uri(path), **query)


def rows_of(editor, path):
    return {row["target"]: row for row in resolve(editor, path)["targets"]}


def shown(box, path):
    return box.cli("show", str(box.path(path)), "--target", "all", "--format", "json").json["targets"]


def assert_rows_match_show(editor, path):
    rows = [row for row in resolve(editor, path)["targets"] if row["outcome"] != "not-a-skill"]
    in_preview, in_show = (
        {row["target"]: {key: row[key] for key in KEYS} for row in side}
        for side in (rows, shown(editor.box, path))
    )
    assert in_preview == in_show


@pytest.mark.parametrize("files", LAYOUTS.values(), ids=LAYOUTS)
def test_the_rows_are_those_of_show(editor, opened, files):
    # Only a server of the test's own has the sandbox's home folder.
    if any(name.startswith("~") for name in files):
        editor, path = opened(files)
    else:
        path = next(iter(files))
        editor.write(files).show(path, files[path])
    assert_rows_match_show(editor.indexed(), path)


@pytest.mark.parametrize("files", LAYOUTS.values(), ids=LAYOUTS)
def test_show_agrees_with_the_whole_catalog(box, files):
    path = next(iter(files))
    for row in shown(box.write(files), path):
        if row["scope"] in ("project", "user"):
            project = box.path(path.partition("/.")[0] if path.startswith("app") else ".")
            listed = box.listed(row["target"], "--project", str(project))
            (entry,) = [entry for entry in listed if entry["path"] == row["path"]]
            assert entry == {key: row[key] for key in entry}


def test_the_rows_follow_a_twin_that_no_chosen_target_reads(editor):
    twin = ".infer/skills/ship/SKILL.md"
    editor.choose_targets(["standard"])
    editor.write({twin: COLON}).open(SHARED, PLAIN)
    assert rows_of(editor.indexed(), SHARED)["infer"]["outcome"] == "loads"
    for path, text, outcome in [
        (twin, TWIN, "shadowed"),
        (SHARED, COLON, "refused"),
        (SHARED, PLAIN, "shadowed"),
        (twin, COLON, "loads"),
    ]:
        editor.show(path, text)
        assert rows_of(editor.indexed(), SHARED)["infer"]["outcome"] == outcome
    editor.close(twin)
    editor.write({twin: TWIN})
    assert rows_of(editor.indexed(), SHARED)["infer"]["outcome"] == "shadowed"


def test_an_agent_that_does_not_read_the_folder_says_where_to_install(editor):
    editor.open(SHIP, PLAIN)
    rows = rows_of(editor, SHIP)
    assert [(rows[t]["outcome"], rows[t]["installIn"]) for t in ("claude-code", "copilot", "codex")] == [
        ("loads", None),
        ("loads", None),
        ("would-load", ".codex/skills"),
    ]


def test_a_link_in_a_root_counts_as_installed(box):
    rows = {row["target"]: row for row in shown(box.write(LAYOUTS["linked-library"]), LOOSE)}
    assert (rows["claude-code"]["installed"], rows["codex"]["installed"]) == (True, False)


def test_undocumented_behaviour_is_unknown_in_every_view(editor):
    path = ".cursor/skills/ship/SKILL.md"
    hover = editor.hover(path, COLON.replace("ship", "sh‸ip", 1))
    row = rows_of(editor, path)["cursor"]
    assert (row["status"], row["outcome"], row["label"]) == ("rejected", "unknown", "Unknown")
    assert hover.startswith("- **Cursor**: unknown.")
    assert lens(editor, path, COLON) == "Unknown for Cursor"
    assert editor.box.cli("show", path, "--target", "cursor").out.splitlines()[-1].split()[:2] == [
        "cursor",
        "unknown",
    ]


@pytest.mark.parametrize(
    ("files", "outcome"),
    [
        ({".claude/commands/ship.md": "Go $ARGUMENTS.\n", SHIP: PLAIN}, "shadowed"),
        (LAYOUTS["switched-off"], "disabled"),
    ],
)
def test_a_skill_that_the_model_never_gets_has_no_prompt(editor, files, outcome):
    path, text = next(iter(files.items()))
    hover = editor.write(files).hover(path, text.replace("$ARG", "$ARG‸"))
    result = resolve(editor, path)
    assert rows_of(editor, path)[result["target"]]["outcome"] == outcome
    assert (result["message"], result["segments"], result["turn"]["skills"], result["catalogLine"]) == (
        None,
        [],
        [],
        None,
    )
    assert "gives no prompt" in hover
    assert "```" not in hover


def test_a_command_that_calls_neither_twin_has_no_prompt(editor):
    editor.write({".codex/skills/ship/SKILL.md": TWIN}).open(SHARED, PLAIN)
    result = resolve(editor.indexed(), SHARED, target="codex", arguments="")
    assert result["segments"] == result["turn"]["skills"] == editor.box.run("codex", "$ship")["skills"] == []


@pytest.mark.parametrize(
    ("path", "text", "target"),
    [
        (SHIP, PLAIN, "claude-code"),
        (".github/skills/ship/SKILL.md", COLON, "copilot"),
        (".codex/skills/ship/SKILL.md", PLAIN, "codex"),
        (SHARED, PLAIN, "standard"),
        (LOOSE, skill("ship"), "standard"),
        (LOOSE, skill("ship", "context: fork"), "claude-code"),
    ],
)
def test_it_opens_on_the_owner_of_the_folder(editor, path, text, target):
    others = {
        f"{root}/skills/boat/SKILL.md": skill("boat") for root in (".neenee", ".shadow", ".github", ".claude")
    }
    editor.write(others).open(path, text)
    assert resolve(editor.indexed(), path)["target"] == target


def lens(editor, path, text):
    return editor.ask("codeLens", **editor.open(path, text))[1].command.title


@pytest.mark.parametrize(
    ("files", "title"),
    [
        ({SHIP: PLAIN}, "Loads in Claude Code"),
        (
            {SHIP: COLON, ".github/skills/boat/SKILL.md": skill("boat")},
            "Refused by Copilot · Loads in Claude Code",
        ),
        (LAYOUTS["command"], "Shadowed in Claude Code"),
        (LAYOUTS["switched-off"], "Switched off in Claude Code"),
        (LAYOUTS["plugin"], "Loads in Claude Code with its plugin"),
        ({SHARED: PLAIN}, "Accepted by the specification"),
    ],
)
def test_the_lens_speaks_of_the_files_own_targets(editor, files, title):
    path, text = next(iter(files.items()))
    assert lens(editor.write(files).indexed(), path, text) == title


def test_the_lens_of_a_library_says_what_installing_would_do(editor):
    assert re.fullmatch(r"Would load in \d targets if installed", lens(editor, LOOSE, PLAIN))
    assert "Would be refused by Copilot" in lens(editor, LOOSE, COLON)
