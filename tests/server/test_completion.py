import pytest
from lsprotocol import types
from server.editor import capable, skill

SHIP = ".claude/skills/ship/SKILL.md"
BROKEN = "description: Use when: [it breaks\nmodel: 'unclosed"


def test_keys_are_the_targets_own_without_those_present(editor):
    offered = editor.completions(SHIP, skill("ship", "‸\ncontext: fork"))
    assert {"allowed-tools", "hooks", "paths"} <= offered.keys()
    assert not {"name", "description", "context", "activation"} & offered.keys()
    assert "Honoured by" in offered["paths"].documentation.value


def test_a_loose_skill_is_offered_other_agents_keys_once_one_is_begun(editor):
    assert "paths" not in editor.completions("ship/SKILL.md", skill("ship", "‸"))
    assert "paths" in editor.completions("ship/SKILL.md", skill("ship", "pa‸"))


@pytest.mark.parametrize(
    ("fields", "label", "result"),
    [
        ("disallo‸", "disallowed-tools", "disallowed-tools: "),
        ("con‸txt: fork", "context", "context: fork"),
        (f"{BROKEN}\nuser-‸", "user-invocable", f"{BROKEN}\nuser-invocable: "),
        ("context: ‸", "fork", "context: fork"),
        ("context:‸", "fork", "context: fork"),
        ("allowed-tools:\n  -‸", "Grep", "allowed-tools:\n  - Grep"),
        ("allowed-tools: Ba‸s(git add *) Read", "Bash", "allowed-tools: Bash(git add *) Read"),
        (f"{BROKEN}\nuser-invocable: f‸", "false", f"{BROKEN}\nuser-invocable: false"),
        ("allowed-tools: Read, Gr‸", "Grep", "allowed-tools: Read, Grep"),
        ("allowed-tools: [Read, ‸]", "Grep", "allowed-tools: [Read, Grep]"),
        ("allowed-tools:\n- Read\n- ‸", "Grep", "allowed-tools:\n- Read\n- Grep"),
        ("hooks:\n  Pre‸", "PreToolUse", "hooks:\n  PreToolUse:\n    - "),
        ("hooks:\n  Stop:\n    - ho‸", "hooks", "hooks:\n  Stop:\n    - hooks:\n        - "),
        (
            "hooks:\n  Stop:\n  - hooks:\n    - type: ‸",
            "http",
            "hooks:\n  Stop:\n  - hooks:\n    - type: http",
        ),
    ],
)
def test_an_accepted_offer(plain, fields, label, result):
    assert plain.completed(SHIP, skill("ship", fields), label) == skill("ship", result)


@pytest.mark.parametrize(
    ("body", "label", "result"),
    [
        ("$AR‸GUMENT.", "$ARGUMENTS", "$ARGUMENTS."),
        ("[$AR‸]", "$ARGUMENTS", "[$ARGUMENTS]"),
        ("$AR‸を見る", "$ARGUMENTS", "$ARGUMENTSを見る"),
        ("${CLAUDE_SK‸IL_DIR}", "${CLAUDE_SKILL_DIR}", "${CLAUDE_SKILL_DIR}"),
        ("/do‸k.", "/dock", "/dock."),
        ("[a](notes/ch‸rt.md#top)", "chart.md", "[a](notes/chart.md#top)"),
        ("[a](no‸ts/chart.md)", "notes/", "[a](notes/chart.md)"),
    ],
)
def test_an_offer_replaces_the_whole_word(plain, body, label, result):
    plain.write({".claude/skills/ship/notes/chart.md": "", ".claude/skills/dock/SKILL.md": skill("dock")})
    assert plain.completed(SHIP, skill("ship", body=body), label) == skill("ship", body=result)


def test_a_placeholder_in_braces_is_offered_after_them(plain):
    flat = ".shadow/skills/ship.md"
    assert plain.completed(flat, skill("ship", body="{{‸}}"), "{{args}}") == skill("ship", body="{{args}}")


def test_no_shape_repeats_a_key(plain):
    text = skill("ship", "activation:\n  keywords: [tide]\n  ‸")
    offered = plain.completions(".cmagent/skills/ship/SKILL.md", text)
    assert "tags" in offered
    assert not [label for label in offered if "keywords:" in label]


def test_nested_keys_leave_out_those_of_the_same_item_only(editor):
    hooks = "hooks:\n  Stop:\n    - hooks:\n        - timeout: 5\n        - type: command\n          ‸"
    offered = editor.completions(SHIP, skill("ship", hooks))
    assert {"command", "timeout"} <= offered.keys()
    assert "type" not in offered


def test_a_hook_shape_passes_check(plain):
    text = skill("ship", "hooks:\n  PreToolUse:\n    ‸")
    (shape,) = plain.completions(SHIP, text).values()
    plain.show(SHIP, plain.applied(SHIP, [shape.text_edit]))
    assert [hook["event"] for hook in plain.command("resolve", uri=plain.uri(SHIP))["turn"]["hooks"]] == [
        "PreToolUse"
    ]


def test_unclosed_frontmatter_has_completion(editor):
    assert "description" in editor.completions(SHIP, "---\nname: ship\n‸")


@pytest.mark.parametrize(
    "fields", ["when_to_use: |\n  ‸", "# ‸", "allowed-tools: Bash(git ‸", "context: fork ‸"]
)
def test_nothing_is_offered_in_free_text(editor, fields):
    assert editor.completions(SHIP, skill("ship", fields)) == {}


def test_the_name_comes_from_the_folder(editor):
    assert editor.completed(SHIP, skill("s‸"), "ship") == skill("ship")


def test_an_empty_file_gets_a_skeleton_whose_only_fault_is_its_filler(editor, plain):
    (snippet,) = editor.completions(SHIP, "‸").values()
    assert snippet.insert_text_format == types.InsertTextFormat.Snippet
    assert "description: ${1:" in snippet.text_edit.new_text
    (bare,) = plain.completions(SHIP, "--‸").values()
    plain.show(SHIP, plain.applied(SHIP, [bare.text_edit]))
    assert plain.text_of(SHIP).startswith("---\nname: ship\ndescription: What")
    assert plain.rules(SHIP) == ["leftover-template"] * 3


def test_placeholders_include_declared_names_while_the_yaml_is_broken(editor):
    offered = editor.completions(SHIP, skill("ship", f"arguments:\n  - port\n  - day\n{BROKEN}", "Go to $‸"))
    assert {"$port", "$day", "$ARGUMENTS", "$0", "${CLAUDE_SKILL_DIR}"} <= offered.keys()


def test_a_variable_takes_the_brace_that_the_editor_closed(editor):
    result = editor.completed(SHIP, skill("ship", body="In ${CL‸}."), "${CLAUDE_SKILL_DIR}")
    assert result == skill("ship", body="In ${CLAUDE_SKILL_DIR}.")


@pytest.mark.parametrize(("folder", "sigil"), [(".claude", "/"), (".codex", "$"), (".neenee", "@")])
def test_other_skills_follow_the_agents_sigil(editor, folder, sigil):
    editor.write({f"{folder}/skills/dock/SKILL.md": skill("dock")})
    name = f"{folder}/skills/ship/SKILL.md"
    assert list(editor.completions(name, skill("ship", body=f"Then {sigil}‸"))) == [f"{sigil}dock"]
    assert editor.completions(name, skill("ship", body=f"and{sigil}‸")) == {}


def test_paths_and_link_targets_come_from_the_disk(editor):
    editor.write({"src/main.rs": "", ".claude/skills/ship/notes/sea chart.md": "# High Water\n"})
    assert list(editor.completions(SHIP, skill("ship", "paths: a, sr‸"))) == ["src/"]
    assert list(editor.completions(SHIP, skill("ship", "paths:\n  - src/‸"))) == ["main.rs", "**"]
    linked = editor.completed(SHIP, skill("ship", body="[a](notes/s‸)"), "sea chart.md")
    assert linked == skill("ship", body="[a](notes/sea%20chart.md)")
    assert list(editor.completions(SHIP, skill("ship", body="[a](notes/sea%20chart.md#‸)"))) == [
        "#high-water"
    ]
    assert "notes/" in editor.completions(SHIP, skill("ship", body="${CLAUDE_SKILL_DIR}/‸"))


HOOK = "hooks:\n  PreToolUse:\n    - matcher: Edit|Write\n"
COMMAND = f"{HOOK}      hooks:\n        - type: command\n"


@pytest.mark.parametrize(
    ("fields", "label", "result"),
    [
        (f"{HOOK}    ‸", "hooks", f"{HOOK}      hooks:\n        - "),
        (f"{HOOK}    - ho‸", "hooks", f"{HOOK}      hooks:\n        - "),
        (f"{HOOK}  ho‸", "hooks", f"{HOOK}      hooks:\n        - "),
        (f"{COMMAND}        c‸", "command", f"{COMMAND}          command: "),
        ("hooks:\nSt‸", "Stop", "hooks:\n  Stop:\n    - "),
        ("hooks:\n  - St‸", "Stop", "hooks:\n  Stop:\n    - "),
        ("hooks:\n  PreToolUse:\n  ma‸", "matcher", "hooks:\n  PreToolUse:\n    - matcher: "),
        ("hooks:\n  PreToolUse:\n    -‸", "matcher", "hooks:\n  PreToolUse:\n    - matcher: "),
        ("allowed-tools: [\n  Read,\n  ‸\n  ]", "Grep", "allowed-tools: [\n  Read,\n  Grep\n  ]"),
        ("allowed-tools: >\n  Read\n  ‸", "Grep", "allowed-tools: >\n  Read\n  Grep"),
    ],
)
def test_an_offer_puts_itself_in_the_right_place(plain, fields, label, result):
    assert plain.completed(SHIP, skill("ship", fields), label) == skill("ship", result)


def test_an_unfinished_hook_is_offered_only_what_finishes_it(editor):
    assert list(editor.completions(SHIP, skill("ship", f"{HOOK}    ‸"))) == ["hooks"]
    first, *others = editor.completions(SHIP, skill("ship", f"{COMMAND}        ‸"))
    assert first == "command"
    assert not {"url", "prompt", "type"} & {*others}


@pytest.mark.parametrize(
    ("fields", "label"),
    [
        ("hooks:\n‸\n  Stop: []", "model"),
        ("hooks:\n  Stop:\n    - ‸", "matcher"),
        ("hooks:\n  Stop:\n    - hooks:\n        - ‸", "if"),
        ("hooks:\n  SessionStart:\n    - matcher: ‸", "Bash"),
        ("model:\n  - ‸", "opus"),
        ("allowed-tools: [Read] ‸", "Grep"),
        ("allowed-tools: [Read ‸]", "Grep"),
        ("allowed-tools: Bash(git *)‸", "Grep"),
        ("allowed-tools: Read ‸", "Read"),
        ("model: opus‸", "opus"),
    ],
)
def test_an_offer_that_would_not_work_is_not_made(editor, fields, label):
    assert label not in editor.completions(SHIP, skill("ship", fields))


def test_a_value_for_a_list_brings_its_brackets(plain):
    name, hook = ".cmagent/skills/ship/SKILL.md", "hooks:\n  - events: "
    result = plain.completed(name, skill("ship", f"{hook}‸"), "before_tool_call")
    assert result == skill("ship", f"{hook}[before_tool_call]")


def unasked(editor, text):
    """What a list that opens by itself would hold."""
    last = text.partition("‸")[0][-1]
    context = types.CompletionContext(types.CompletionTriggerKind.TriggerForIncompleteCompletions)
    if last in editor.offered.completion_provider.trigger_characters:
        context = types.CompletionContext(types.CompletionTriggerKind.TriggerCharacter, last)
    return [item.label for item in editor.ask("completion", **editor.show(SHIP, text), context=context).items]


@pytest.fixture
def neighbours(editor):
    return editor.write({"src/main.rs": "", ".claude/skills/docs-writer/SKILL.md": skill("docs-writer")})


@pytest.mark.parametrize(
    "text",
    [
        skill("ship‸"),
        *(skill("ship", line) for line in ("model: opus‸", "model: my-opus‸", "agent: planner‸", "  ‸")),
        *(skill("ship", f"allowed-tools:{rest}‸") for rest in (" ", " Read Grep ", " Task", " Read, ", " |")),
        *(skill("ship", line) for line in ("paths: src‸", "paths: src/‸", "hooks: ‸", "--‸")),
        *(skill("ship", body=f"{line}‸") for line in ("Pay 5 $", "US$", "echo $arg", "$ARGUMENTS", "$0")),
        *(skill("ship", body=f"{line}‸") for line in ("At /docs", "/docs-writer", "/writer", "```\ncd /")),
        "--‸",
        "---‸\nname: ship\n",
    ],
)
def test_enter_has_nothing_to_take_where_the_text_may_be_finished(neighbours, text):
    assert unasked(neighbours, text) == []


@pytest.mark.parametrize(
    ("text", "label"),
    [
        (skill("sh‸"), "ship"),
        (skill("ship", "mod‸"), "model"),
        (skill("ship", "model: ‸"), "opus"),
        (skill("ship", "model: op‸"), "opus"),
        (skill("ship", "allowed-tools: Read gr‸"), "Grep"),
        (skill("ship", "allowed-tools:\n  - ‸"), "Grep"),
        (skill("ship", "hooks:\n  PreToolUse:\n    - matcher: Edit|‸"), "Write"),
        (skill("ship", body="Deploy $‸"), "$ARGUMENTS"),
        (skill("ship", body="In ${CLAUDE_S‸}"), "${CLAUDE_SKILL_DIR}"),
        (skill("ship", body="Run /doc‸"), "/docs-writer"),
        ("---‸", "--- frontmatter"),
        ("---‸\n", "--- frontmatter"),
    ],
)
def test_a_list_opens_by_itself_where_the_text_is_unfinished(neighbours, text, label):
    assert label in unasked(neighbours, text)


def test_a_key_opens_its_values_in_a_client_that_asks_for_that(editor, start):
    text = skill("ship", "‸")
    assert not any(item.command for item in editor.completions(SHIP, text).values())
    offered = start(capable(), initialization_options={"triggerSuggest": True}).completions(SHIP, text)
    opening = {label for label, item in offered.items() if item.command}
    assert {"model", "allowed-tools", "hooks", "user-invocable"} <= opening
    assert not {"when_to_use", "argument-hint", "metadata"} & opening
    assert offered["model"].command.command == "editor.action.triggerSuggest"


@pytest.mark.parametrize(
    ("name", "has", "lacks"),
    [
        (SHIP, "CLAUDE_SKILL_DIR", "CLAUDE_PLUGIN_ROOT"),
        (".claude/commands/ship.md", "CLAUDE_PROJECT_DIR", "CLAUDE_SKILL_DIR"),
        ("port/skills/ship/SKILL.md", "CLAUDE_PLUGIN_DATA", "extensionPath"),
        ("bay/skills/ship/SKILL.md", "extensionPath", "CLAUDE_PLUGIN_ROOT"),
        ("library/ship/SKILL.md", "CLAUDE_SKILL_DIR", "extensionPath"),
    ],
)
def test_a_variable_is_offered_only_where_it_has_a_value(editor, name, has, lacks):
    editor.write({"port/.claude-plugin/plugin.json": '{"name": "port"}', name: skill("ship")})
    editor.write({"bay/gemini-extension.json": '{"name": "bay", "version": "1.0.0"}'}).indexed()
    offered = editor.completions(name, skill("ship", body="${‸}"))
    assert f"${{{has}}}" in offered
    assert f"${{{lacks}}}" not in offered


def test_a_loose_skill_is_not_offered_a_variable_that_its_agents_disagree_on(editor):
    assert "${CLAUDE_PLUGIN_ROOT}" not in editor.completions("ship/SKILL.md", skill("ship", body="${‸}"))


def test_a_hooks_command_is_offered_the_variables_and_files_that_a_hook_has(editor):
    editor.write(
        {SHIP: skill("ship"), ".claude/skills/ship/scripts/go.sh": "", ".claude/skills/ship/a b": ""}
    )

    def offered(command):
        return editor.completions(SHIP, skill("ship", f"{COMMAND}          command: {command}"))

    folders = {label: item.detail for label, item in offered("sh ${‸}").items()}
    assert folders == {"${CLAUDE_PLUGIN_ROOT}": ".claude/skills/ship", "${CLAUDE_PROJECT_DIR}": "."}
    assert list(offered("${CLAUDE_PLUGIN_ROOT}/‸")) == ["scripts/"]
    assert list(offered('sh "$CLAUDE_PROJECT_DIR"/.claude/skills/ship/scripts/‸')) == ["go.sh"]
    assert not offered("${CLAUDE_SKILL_DIR}/‸")


def test_a_new_hook_is_offered_its_matcher_first(editor):
    assert next(iter(editor.completions(SHIP, skill("ship", "hooks:\n  PreToolUse:\n    - ‸")))) == "matcher"
