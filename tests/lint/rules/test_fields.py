import os

import pytest


def hook(event="PreToolUse", matcher="Bash", command="date", more=""):
    group = f"    - matcher: '{matcher}'\n      hooks:\n" if matcher else "    - hooks:\n"
    handler = f"        - type: command\n          command: '{command}'\n          {more}"
    return f"hooks:\n  {event}:\n{group}{handler}"


@pytest.mark.parametrize(
    ("fields", "target", "marked"),
    [
        ("agent: Explore", "claude-code", "agent"),
        ("background: true", "claude-code", "background"),
        ("user-invocable: true\ncommand-dispatch: tool", "cmagent", "command-dispatch"),
        ("command-dispatch: tool\ncommand-tool: shell", "cmagent", "command-dispatch"),
        ("command-tool: shell", "cmagent", "command-tool"),
    ],
)
def test_missing_companion(lint, fields, target, marked):
    assert lint(fields=fields, target=target) == [("missing-companion", marked)]


def test_unreachable_skill(lint):
    fields = "disable-model-invocation: yes\nuser-invocable: false"
    assert lint(fields=fields) == [("unreachable-skill", fields)]


@pytest.mark.parametrize(
    "rule",
    [
        "Bash(git:log:*)",
        "Bash(npm:run build)",
        "Bash(gh pr:view:*)",
        "Bash(git add:*, git commit:*)",
        "Bash(git status, git diff)",
        "Bash(git:*|npm:*)",
        "Bash(git log",
        "Bash(git log):*",
        "Bash:git",
        "WebFetch(https://example.com)",
        "WebFetch(domain:https://example.com/)",
        "Write(docs/**)",
        "mcp__*",
    ],
)
def test_dead_tool_rule(lint, rule):
    assert lint(fields=f"allowed-tools: Read {rule}") == [("dead-tool-rule", rule)]


@pytest.mark.parametrize(
    "rules",
    [
        "Bash(git add:*), Bash(git commit *), Bash(git:*), Bash(*)",
        "Bash(npm run test:unit) Bash(npm run test:*) Bash(rake db:migrate:*) Bash(curl https://example.com/*)",
        "Bash(${CLAUDE_SKILL_DIR}/run.sh:*) Bash(gh pr view --json title,body)",
        "[Read(./docs/**), Edit(src/**), Write, 'WebFetch(domain:example.com)', Agent(Explore), Skill(a:b)]",
        "mcp__tides__read mcp__tides__* mcp__tides Task LS TeamCreate NotebookRead SomeNewTool",
    ],
)
def test_valid_tool_rules(lint, rules):
    assert lint(fields=f"allowed-tools: {rules}") == []


@pytest.mark.parametrize(("rule", "name"), [("bash(git:*)", "bash"), ("Raed", "Raed"), ("web_search",) * 2])
def test_misspelt_tool(lint, rule, name):
    assert lint(fields=f"disallowed-tools: Grep, {rule}") == [("misspelt-tool", name)]


def test_only_a_near_miss_of_an_event_is_reported(lint):
    fields = "hooks:\n  - name: log\n    events: [on_sesion_end, on_high_tide]\n    command: date"
    fields += "\nuser-invocable: true"
    assert lint(fields=fields, target="cmagent") == [("misspelt-event", "on_sesion_end")]


@pytest.mark.parametrize("matcher", ["Bash((", "*.py", "(?i)bash", "Bash(git *)", "Bash(git commit:*)"])
def test_dead_matcher(lint, matcher):
    assert lint(fields=hook(matcher=matcher)) == [("dead-matcher", f"'{matcher}'")]


def test_matcher_with_a_misspelt_tool(lint):
    assert lint(fields=hook(matcher="Edit|write")) == [("dead-matcher", "write")]


def test_what_only_tool_events_take(lint):
    assert lint(fields=hook("Stop")) == [("dead-matcher", "'Bash'")]
    assert lint(fields=hook("Stop", "", more="if: Bash(git *)")) == [("dead-tool-rule", "Bash(git *)")]


@pytest.mark.parametrize(
    "matcher", ["*", "Edit|Write", "mcp__.*__read", "^Bash$", "Task(Get|List)", r"\e[^]"]
)
def test_valid_matcher(lint, matcher):
    assert lint(fields=hook(matcher=matcher, more="if: Bash(git push *)")) == []


def test_each_pattern_is_compiled(lint):
    fields = "activation:\n  patterns:\n    - (?i)\\btides?\\b\n    - '*.csv'"
    assert lint(fields=fields, target="cmagent") == [("invalid-regex", "*.csv")]


@pytest.mark.parametrize(
    ("command", "says"),
    [
        ("./gone.sh", "does not exist"),
        ('python3 "$CLAUDE_PROJECT_DIR"/gone.py --fast', "does not exist"),
        ("date && sh ${CLAUDE_PLUGIN_ROOT}/Log.sh", "differs in case"),
        ("sh log.sh", "is in the skill's folder"),
        pytest.param(
            "${CLAUDE_PLUGIN_ROOT}/log.sh",
            "is not executable",
            marks=pytest.mark.skipif(os.name == "nt", reason="needs file modes"),
        ),
        ("sh ${CLAUDE_SKILL_DIR}/log.sh", "is not set in a hook"),
    ],
)
def test_broken_hook_script(lint, box, command, says):
    assert lint(fields=hook(command=command), beside={"log.sh": ""}, mode=0o644) == [
        ("broken-hook-script", f"'{command}'")
    ]
    assert says in box.check()[0]["message"]


@pytest.mark.parametrize(
    "command",
    [
        "sh .claude/skills/tide-table/log.sh",
        "jq -r .path | xargs prettier --write src/a.js",
        "test -f ./gone.sh && ./gone.sh",
        "./node_modules/.bin/eslint .",
        "~/bin/log.sh; /usr/bin/true; $TOOLS/log.sh",
        'echo "first; ./gone.sh"',
    ],
)
def test_valid_hook_script(lint, command):
    assert lint(fields=hook(command=command), beside={"log.sh": ""}) == []


def test_executable_hook_script(lint, box):
    box.write({"log.sh": ""}).path("log.sh").chmod(0o755)
    assert lint(fields=hook(command="./log.sh")) == []


@pytest.mark.parametrize(
    ("fields", "found"),
    [
        ("allowed-tools: mcp_tides_read", ("dead-tool-rule", "mcp_tides_read")),
        ("allowed-tools: Read; Grep", ("dead-tool-rule", "Read;")),
        (hook(matcher="Edit|mcp__tides"), ("dead-matcher", "mcp__tides")),
        ("model: sonet", ("invalid-value", "sonet")),
        ("paths: data\\**\\*.csv", ("invalid-glob", "data\\**\\*.csv")),
        ("paths: ~/tides/**", ("invalid-glob", "~/tides/**")),
    ],
)
def test_values_that_name_nothing(lint, fields, found):
    assert lint(fields=fields) == [found]


@pytest.mark.parametrize(
    "fields",
    [
        "model: Sonnet",
        "model: opus[1m]",
        "model: glm-5",
        "paths: a\\[1\\].csv",
        hook(matcher="mcp__tides__read"),
    ],
)
def test_values_that_only_look_odd(lint, fields):
    assert lint(fields=fields) == []


def test_an_unclosed_list_of_tools_is_repaired_to_text(lint):
    assert ("dead-tool-rule", "[Read") in lint(fields="allowed-tools: [Read, Grep")


@pytest.mark.parametrize(("event", "severity"), [("TideTurned", "info"), ("pre_commit", "warning")])
def test_an_unknown_event_may_be_a_new_one(box, lint, event, severity):
    lint(fields=hook(event))
    assert box.spots() == [("unknown-field", severity, event)]


def test_the_listing_cuts_description_and_when_to_use_together(box, lint):
    assert lint(description="a" * 1536) == []
    assert lint(description="a" * 1537) == [("field-too-long", "a" * 1537)]
    assert lint(fields="disable-model-invocation: true", description="a" * 1537) == []
    both = {"fields": "when_to_use: " + "b" * 800, "description": "a" * 800}
    assert [rule for rule, _ in lint(**both)] == ["field-too-long"]
    box.write({".claude/settings.json": '{"skillListingMaxDescChars": 2000}'})
    assert lint(**both) == []


def test_a_name_takes_over_a_built_in_alias(lint):
    assert lint(name="review") == [("builtin-collision", "review")]


@pytest.mark.parametrize(("root", "path"), [(".claude/skills", ""), ("port/skills", "/skills/ship")])
def test_a_hook_is_given_a_variable_that_leads_to_the_same_folder(box, root, path):
    def text(folder):
        fields = hook(command=f"sh {folder}/log.sh").rstrip()
        return f"---\nname: ship\ndescription: Ships. Use when asked to ship.\n{fields}\n---\nShip it.\n"

    name = f"{root}/ship/SKILL.md"
    box.write({name: text("$CLAUDE_SKILL_DIR"), f"{root}/ship/log.sh": "date\n"})
    box.write({"port/.claude-plugin/plugin.json": '{"name": "port"}'})
    box.cli("check", "--fix", "--unsafe-fixes")
    assert box.read(name) == text("${CLAUDE_PLUGIN_ROOT}" + path)
    assert box.check("--select", "broken-hook-script") == []
