"""Where a remedy names a mechanical change, the editor offers it, ahead of Ignore."""

import pytest
from pygls.exceptions import JsonRpcException
from server.editor import skill
from server.test_any_client import LITERALS, WHOLE
from server.test_code_actions import actions, offered

CLAUDE = ".claude/skills/ship/SKILL.md"
STANDARD = ".agents/skills/ship/SKILL.md"
SHADOW = ".shadow/skills/ship/SKILL.md"
HOOK = "hooks:\n  {}:\n    - {}hooks:\n        - type: command\n          command: {}"
HEADER = "name: ship\ndescription: Sails. Use when asked.\n"


def hook(event="PreToolUse", matcher=None, command="date"):
    return HOOK.format(event, f"matcher: {matcher}\n      " if matcher else "", command)


FIELDS = [
    (CLAUDE, "paths:\n  - **/‸*.ts", 'paths:\n  - "**/*.ts"'),
    (CLAUDE, "paths:\n- src/*.ts\n- *‸.md # docs", 'paths:\n- src/*.ts\n- "*.md" # docs'),
    (".opencode/skills/ship/SKILL.md", "metadata:\n  a:\n    - **/‸*.ts", 'metadata:\n  a:\n    - "**/*.ts"'),
    (".neenee/skills/ship/SKILL.md", "tags: se‸a, quay", 'tags: ["sea", "quay"]'),
    (SHADOW, "license: !m‸it now", 'license: "!mit now"'),
    (SHADOW, "mo‸del: haiku\nlicense: MIT", "license: MIT"),
    (STANDARD, "te‸am: quay", "metadata:\n  team: quay"),
    (STANDARD, "te‸am: quay\nmetadata:\n  a: b", "metadata:\n  a: b\n  team: quay"),
    (STANDARD, "metadata:\n  a: b\nte‸am: quay", "metadata:\n  a: b\n  team: quay"),
    (STANDARD, "license: MIT\nlic‸ense: ISC", "license: MIT"),
    (STANDARD, "allowed-tools:\n  - Re‸ad\n  - Grep", "allowed-tools: Read Grep"),
    (STANDARD, "allowed-tools: [Re‸ad, Grep]", "allowed-tools: Read Grep"),
    (STANDARD, "# skill-lsp: ign‸ore[unknown-field]\nlicense: MIT", "license: MIT"),
    (STANDARD, "license: MIT # skill-lsp: ign‸ore", "license: MIT"),
    (STANDARD, "team: a # skill-lsp: ignore[unknown-f‸eld]", "team: a # skill-lsp: ignore[unknown-field]"),
    (CLAUDE, "metadata:\n  user-in‸vocable: false", "user-invocable: false"),
    (CLAUDE, "metadata:\n  user-in‸vocable: false\n  a: b", "metadata:\n  a: b\nuser-invocable: false"),
    (CLAUDE, "metadata:\n  a: b\n  user-in‸vocable: false", "metadata:\n  a: b\nuser-invocable: false"),
    (CLAUDE, "ag‸ent: Explore", "agent: Explore\ncontext: fork"),
    (CLAUDE, "allowed-tools: Read Bash(git:l‸og:*)", "allowed-tools: Read Bash(git log:*)"),
    (CLAUDE, "allowed-tools: Bash('git ‸*')", "allowed-tools: Bash(git *)"),
    (CLAUDE, "allowed-tools: Write(sr‸c/**)", "allowed-tools: Edit(src/**)"),
    (CLAUDE, "allowed-tools: WebFetch(https://a.t‸est/)", "allowed-tools: WebFetch(domain:a.test)"),
    (CLAUDE, "allowed-tools: mcp:se‸a:tides", "allowed-tools: mcp__sea__tides"),
    (CLAUDE, "allowed-tools: Re‸ad; Grep", "allowed-tools: Read Grep"),
    (CLAUDE, hook("Stop", "Ba‸sh"), hook("Stop")),
    (CLAUDE, hook(matcher="mcp__s‸ea"), hook(matcher="mcp__sea__.*")),
    (CLAUDE, hook("Stop") + "\n          if: Ba‸sh(ls)", hook("Stop")),
    (CLAUDE, hook(command="sh lo‸g.sh"), hook(command="sh .claude/skills/ship/log.sh")),
]
FILES = [
    *((path, skill("ship", wrong), skill("ship", right)) for path, wrong, right in FIELDS),
    (STANDARD, "‸---\ndescription: Sails. Use when asked.\n---\nGo.\n", f"---\n{HEADER}---\nGo.\n"),
    (STANDARD, "---\nna‸me:\ndescription: Sails. Use when asked.\n---\nGo.\n", f"---\n{HEADER}---\nGo.\n"),
    (STANDARD, f"‸---\n{HEADER}\nGo.\n", f"---\n{HEADER}---\n\nGo.\n"),
    (STANDARD, f"‸{HEADER}\nGo.\n", f"---\n{HEADER}---\n\nGo.\n"),
    (STANDARD, f"‸{HEADER}---\nGo.\n", f"---\n{HEADER}---\nGo.\n"),
    (STANDARD, f"‸# Ship\n\n---\n{HEADER}---\nGo.\n", f"---\n{HEADER}---\n# Ship\n\nGo.\n"),
    (STANDARD, skill("ship", description="Go -‸-- now"), skill("ship", description="Go — now")),
    (STANDARD, skill("ship", body="Go. <!-- skill-lsp: ig‸nore -->"), skill("ship", body="Go.")),
    (CLAUDE, skill("ship", body="[a](#ti‸dez)\n\n# Tides"), skill("ship", body="[a](#tides)\n\n# Tides")),
    (CLAUDE, skill("ship", body="{{ar‸gs}} or {{args}}"), skill("ship", body="$ARGUMENTS or $ARGUMENTS")),
    (CLAUDE, skill("ship", body="Date:!`da‸te`"), skill("ship", body="Date: !`date`")),
    (CLAUDE, skill("ship", body="Use `a !‸` or `b`."), skill("ship", body="Use `a ! ` or `b`.")),
    (
        CLAUDE,
        skill("ship", "arguments: po‸rt, day", "To $port on $day."),
        skill("ship", "arguments: [port, day]", "To $port on $day."),
    ),
    (
        CLAUDE,
        skill("ship", "argument-hint: <port> <day>", "To $port on $d‸ay."),
        skill("ship", "argument-hint: <port> <day>\narguments: [port, day]", "To $port on $day."),
    ),
    (
        CLAUDE,
        skill("ship", "arguments: [port]", "To ${po‸rt}, and from {{port}}."),
        skill("ship", "arguments: [port]", "To $port, and from $port."),
    ),
    (
        CLAUDE,
        skill("ship", body="Run `sh {baseDir}/log.sh` or `sh $SKILL_‸DIR/log.sh`."),
        skill("ship", body="Run `sh ${CLAUDE_SKILL_DIR}/log.sh` or `sh ${CLAUDE_SKILL_DIR}/log.sh`."),
    ),
    (
        CLAUDE,
        skill("ship", body="Free is $‸0 and Pro is $9"),
        skill("ship", body="Free is \\$0 and Pro is \\$9"),
    ),
]


@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["lf", "crlf"])
@pytest.mark.parametrize(("path", "wrong", "right"), FILES)
def test_the_first_action_makes_the_change(editor, path, wrong, right, newline):
    editor.write({path.replace("SKILL.md", "log.sh"): ""})
    fixed, *_ = actions(editor, wrong.replace("\n", newline), ["quickfix"], path).values()
    assert fixed == right.replace("\n", newline)
    editor.show(path, fixed)
    assert editor.rules(path) == []


def test_a_variable_is_corrected_although_another_target_expands_neither(editor):
    editor.choose_targets(["claude-code", "codex"])
    editor.write({".claude/skills/ship/log.sh": ""})
    assert "Change to `${CLAUDE_SKILL_DIR}`" in actions(
        editor, skill("ship", body="`sh {base‸Dir}/log.sh`"), path=CLAUDE
    )


def test_a_choice_is_never_made_for_the_author(editor):
    text = skill("ship", "te‸am: quay")
    found = offered(editor, text, path=STANDARD)
    assert [(action.title, action.is_preferred) for action in found] == [
        ("Move `team` under `metadata`", False),
        ("Remove `team`", False),
        ("Ignore unknown-field here", False),
    ]
    editor.box.write({STANDARD: editor.text_of(STANDARD)})
    assert editor.box.cli("check", "--diff", "--unsafe-fixes").out == ""


def test_with_no_fix_the_manual_comes_before_ignore(connect, box):
    uri, text = box.path(CLAUDE).as_uri(), skill("ship", body="See [it](gone.md).")
    box.write({CLAUDE: text})
    wire = connect().initialize(
        rootUri=box.project.as_uri(),
        capabilities={"textDocument": {"codeAction": LITERALS}},
        initializationOptions={"ruleManuals": True},
    )
    wire.open(uri, text)
    explain, ignore = wire.ask("codeAction", uri, range=WHOLE, context={"diagnostics": []})
    assert (explain["title"], ignore["title"]) == ("Explain broken-link", "Ignore broken-link here")
    assert (explain["command"]["command"], explain["command"]["arguments"]) == (
        "skill-lsp.showRule",
        ["broken-link"],
    )


def test_the_rule_command_gives_the_manual(editor):
    assert editor.command("rule", rule="broken-link")["markdown"].startswith("## broken-link")
    with pytest.raises(JsonRpcException, match="Did you mean `broken-link`"):
        editor.command("rule", rule="broken-lnk")
