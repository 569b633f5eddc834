import pytest

from skill_lsp.lint.example import sample

ROOT = "~/.cmagent/skills"
CALLABLE = "user-invocable: true\n"
HOOK = """hooks:
  - name: {name}
    events: [before_tool_call]
    matcher: "^shell$"
    command: {command}
"""


def install(box, name, fields="", body="Do the work.", folder=None):
    box.write({f"{ROOT}/{folder or name}/SKILL.md": sample(fields.strip(), body, name=name)})


def names(box, message):
    return [skill["name"] for skill in box.run("cmagent", message)["skills"]]


@pytest.mark.parametrize("command", ["/git-helper", "/git_helper"])
def test_without_a_placeholder_the_arguments_are_the_message(box, command):
    install(box, "git-helper", CALLABLE)
    turn = box.run("cmagent", f"{command} squash three commits")
    assert (turn["skills"][0]["prompt"], turn["user_message"]) == ("Do the work.", "squash three commits")


@pytest.mark.parametrize(
    ("body", "arguments", "prompt"),
    [
        ("Port $part from $old to $new.", "Menu React Vue", "Port Menu from React to Vue."),
        (
            "<$ARGUMENTS> $ARGUMENTS[1] $0",
            '"hello world" second',
            '<"hello world" second> second hello world',
        ),
        ("\\$1.00 for $0, \\$HOME", "one two", "$1.00 for one, \\$HOME"),
        ("$0 $1", "$1 $ARGUMENTS", "$1 $ARGUMENTS"),
        ("$part|$new|$5|$partly", "it's", "it's||$5|$partly"),
    ],
)
def test_placeholders(box, body, arguments, prompt):
    install(box, "port", CALLABLE + "arguments: [part, old, new]", body)
    turn = box.run("cmagent", f"/port {arguments}")
    assert (turn["skills"][0]["prompt"], turn["user_message"]) == (prompt, "Run the port skill.")


def test_only_the_called_skill_is_substituted(box):
    install(box, "called", CALLABLE, "Called $0")
    install(box, "bystander", "activation:\n  keywords: [tide]", "Keeps $0")
    assert [skill["prompt"] for skill in box.run("cmagent", "/called tide")["skills"]] == [
        "Called tide",
        "Keeps $0",
    ]


def test_commands_are_sanitised_numbered_and_lose_to_built_ins(box):
    for folder, name in enumerate(
        ["My Tool!", "my-tool", "my_tool", "x" * 31 + "-tail", "help", "reload_skills"]
    ):
        install(box, name, CALLABLE, folder=f"f{folder}")
    install(box, "silent")
    commands = [skill["command"] for skill in box.listed("cmagent")]
    assert commands == ["/my_tool", "/my_tool_2", "/my_tool_3", "/" + "x" * 31, None, None, None]
    assert names(box, "/my-tool-2") == ["my-tool"]
    assert (
        box.cli("run", "/help", "-t", "cmagent").status
        == box.cli("run", "/silent", "-t", "cmagent").status
        == 1
    )


def test_a_numbered_command_is_reported_in_both_files(box):
    box.write({f"{name}/SKILL.md": sample(CALLABLE.strip(), name=name) for name in ("a-b", "a_b")})
    first, second = box.check("--target", "cmagent")
    assert "call that one `/a_b_2`" in first["message"]
    assert "call this skill `/a_b_2`" in second["message"]


def test_scoring_orders_the_skills(box):
    install(box, "a-tag", "activation:\n  tags: [commit]")
    install(box, "b-substring", "activation:\n  keywords: [mmi]")
    install(box, "c-word", "activation:\n  keywords: [Commit]")
    install(box, "d-pattern", "activation:\n  patterns: ['v\\d+']")
    install(box, "e-capped", "activation:\n  keywords: [now, please, commit, v2, it]")
    install(box, "f-patterns", "activation:\n  patterns: [now, please]")
    install(box, "g-excluded", "activation:\n  keywords: [commit]\n  exclude_keywords: [please]")
    install(box, "h-no-criteria")
    expected = ["f-patterns", "e-capped", "d-pattern", "c-word", "b-substring", "a-tag"]
    assert names(box, "please commit it as v2 now") == expected


@pytest.mark.parametrize(
    "pattern",
    ["(a|aa)+$", "((a{999}){999}){999}", "(unclosed", "(" * 30 + "a" + ")+" * 30, "(?x)(a{9 000}) {9 000}"],
)
def test_a_bad_pattern_cannot_hang_a_turn(box, pattern):
    install(box, "risky", f"activation:\n  keywords: [go]\n  patterns: ['{pattern}']")
    turn = box.run("cmagent", "go " + "a" * 200 + "!")
    assert [skill["name"] for skill in turn["skills"]] == ["risky"]
    assert "was skipped" in turn["notes"][0]


@pytest.mark.parametrize(
    ("paths", "message", "joins"),
    [
        ("crates/**/*.rs, src/**/*.rs", "migrate `src/db/pool.rs`, please", True),
        ("crates/**/*.rs, src/**/*.rs", "migrate README.md", False),
        ("src/**/*.rs", "look at src/main.rs", False),
        ("src/**/*.rs", "/api README.md", True),
        ("my docs/*.md", "migrate my docs/a.md.", True),
        ("src/[a, lib/*.rs", "migrate lib/a.rs:12", True),
        ("src/[a", "migrate anything", True),
    ],
)
def test_paths_only_narrow_automatic_activation(box, paths, message, joins):
    install(box, "api", f"{CALLABLE}paths: {paths}\nactivation:\n  keywords: [migrate]")
    assert names(box, message) == ["api"] * joins


def test_requirements_gate_a_turn_and_never_a_check(box, monkeypatch):
    install(box, "gated", "requires:\n  env: [TIDE_KEY]\nactivation:\n  keywords: [tide]")
    install(box, "absent", "requires:\n  bins: [no-such-program]\nactivation:\n  keywords: [tide]")
    assert names(box, "tide") == []
    assert box.check(str(box.path(ROOT)), "--user") == []
    monkeypatch.setenv("TIDE_KEY", "set")
    assert names(box, "tide") == ["gated"]


def test_withheld_tools_are_united(box):
    install(box, "audit", CALLABLE + "disallowed-tools: shell, write_file")
    install(box, "offline", "disallowed-tools: [web_fetch, shell]\nactivation:\n  keywords: [deps]")
    assert box.run("cmagent", "/audit deps")["withheld_tools"] == ["shell", "write_file", "web_fetch"]


def test_a_skill_forks_only_when_called_by_name(box):
    install(box, "audit", CALLABLE + "context: fork\nactivation:\n  keywords: [deps]")
    assert box.run("cmagent", "/audit")["skills"][0]["fork"] is True
    turn = box.run("cmagent", "check the deps")
    assert turn["skills"][0]["fork"] is False
    assert "runs in this conversation" in turn["notes"][0]


@pytest.mark.parametrize(
    ("arguments", "given"),
    [('{"action":"stats"}', {"action": "stats"}), ("", {}), ("stats", None), ("NaN", None)],
)
def test_dispatch_to_a_tool(box, arguments, given):
    install(box, "audit-log", CALLABLE + "command-dispatch: tool\ncommand-tool: audit_query")
    result = box.cli("run", f"/audit-log {arguments}", "-t", "cmagent", "--format", "json")
    assert result.json["dispatch"] == (None if given is None else {"tool": "audit_query", "input": given})
    assert (result.status == 1) is (given is None) is ("valid JSON" in result.out)


def test_an_installed_skills_hooks_need_a_grant_that_ignores_cosmetics(box):
    def hook(*options, name="verify", command="./check.sh", more=""):
        install(box, "strict", CALLABLE + HOOK.format(name=name, command=command) + more)
        turn = box.run("cmagent", "/strict", *options)
        return turn["hooks"][0], turn["notes"]

    own, _ = hook()
    assert own["registered"] is True
    box.write({f"{ROOT}/manifest.toml": '[skills.strict]\nsource = "github:example/strict"\n'})
    installed, notes = hook()
    assert installed["registered"] is False
    assert "`verify`" in notes[0]
    grant = ("--grant", own["fingerprint"])
    assert hook(*grant, name="renamed", more="    timeout_ms: 5")[0]["registered"] is True
    assert hook(*grant, command="./other.sh")[0]["registered"] is False


def test_packages_manifest_and_a_moved_home(box, monkeypatch):
    monkeypatch.setenv("CMAGENT_HOME", str(box.path("~/moved")))
    box.write(
        {
            "~/moved/skills/pack/skills/leaf/SKILL.md": sample(
                CALLABLE, "${SKILL_ROOT} ${CLAUDE_PLUGIN_ROOT}", name="leaf"
            ),
            "~/moved/skills/off/SKILL.md": sample(name="off"),
            "~/moved/skills/manifest.toml": '[skills.off]\navailability = "disabled"\n',
        }
    )
    assert [(s["name"], s["status"], s["command"]) for s in box.listed("cmagent")] == [
        ("off", "disabled", None),
        ("pack/leaf", "active", "/pack/leaf"),
    ]
    package = box.path("~/moved/skills/pack").as_posix()
    assert box.run("cmagent", "/pack/leaf")["skills"][0]["prompt"] == f"{package}/skills/leaf {package}"


def test_describing_fields_are_accepted_and_background_is_not_implemented(box):
    fields = CALLABLE + "version: 1.10\nlicense: Apache-2.0\ncompatibility: Needs python3\nbackground: true"
    assert box.write({"tide-table/SKILL.md": sample(fields)}).spots("-t", "cmagent") == [
        ("ignored-field", "warning", "background")
    ]


def test_show_gives_the_dispatch_mode_and_the_hint(box):
    fields = "command-dispatch: tool\ncommand-tool: audit_query\nargument-hint: [json]"
    install(box, "audit-log", CALLABLE + fields)
    install(box, "plain", CALLABLE + 'argument-hint: "[from] [to]"')
    direct, plain = (
        box.cli("show", name, "-t", "cmagent", "--format=json").json for name in ("audit-log", "plain")
    )
    assert (direct["targets"][0]["dispatch"]["tool"], direct["argument_hint"]) == ("audit_query", "[json]")
    assert (plain["targets"][0]["dispatch"], plain["argument_hint"]) == (None, "[from] [to]")
    last_lines = box.cli("show", "audit-log", "-t", "cmagent").out.splitlines()[-2:]
    assert [line.split() for line in last_lines] == [
        ["dispatch", "in", "mode", "calls"],
        ["cmagent", "tool", "audit_query"],
    ]


@pytest.mark.parametrize(
    ("fields", "rules"),
    [
        ("", ["unreachable-skill"]),
        ("user-invocable: false", ["unreachable-skill"]),
        ("paths: src/*.rs", ["unreachable-skill"]),
        ("activation:\n  keywords: []\n  exclude_keywords: [tide]", ["unreachable-skill"]),
        ("user-invocable: true", []),
        ("activation:\n  keywords: [tide]", []),
        ("activation:\n  tags: [tide]", []),
        ("activation:\n  patterns: [tide]", []),
        ("user_invocable: true", ["misspelt-field"]),
        ("activation: tide", ["wrong-type"]),
        ("activation:\n  keywords: tide", ["wrong-type"]),
    ],
)
def test_a_skill_needs_a_command_or_words_that_activate_it(box, fields, rules):
    install(box, "tides", fields)
    found = box.check(str(box.path(ROOT)), "--user")
    assert [finding["rule"] for finding in found] == rules
    assert all(
        finding["severity"] == "warning" for finding in found if finding["rule"] == "unreachable-skill"
    )


def test_a_skill_for_other_agents_is_not_warned_that_cmagent_would_never_use_it(box):
    box.write({"tide-table/SKILL.md": sample()})
    assert box.spots() == []
    assert box.spots("-t", "all") == [("unreachable-skill", "info", "tide-table")]
    assert box.spots("-t", "cmagent") == [("unreachable-skill", "warning", "tide-table")]
