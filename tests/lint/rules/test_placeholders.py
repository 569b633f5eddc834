import pytest

from skill_lsp.lint.example import sample

HINT = 'argument-hint: "[harbour] [day]"'
PATH = ".claude/skills/tide-table/SKILL.md"


def fenced(code, language="bash"):
    return f"```{language}\n{code}\n```"


@pytest.mark.parametrize(
    ("body", "fields", "marked"),
    [
        ("A table costs $2 at the office.", "", "$2"),
        ("A table is $5.", "", "$5"),
        ("The fare went up by $1 last year.", "", "$1"),
        ("List tides at $0 on $1. A table costs $1.", HINT, "$1"),
        ("List tides at $0 on $1. Plans start at $0/month.", HINT, "$0"),
        ("Tides for $ARGUMENTS. Tables sell for $3.", HINT, "$3"),
        ("| Plan | Price |\n|-|-|\n| Basic | $0 |\n| Pro | $20 |", "", "$0"),
        (fenced("awk '{ sum += $1 } END { print sum }' $ARGUMENTS"), HINT, "$1"),
        (fenced("awk '\n  /high/ {\n    total += $1\n  }' tides.txt"), HINT, "$1"),
        ("Run `awk -F, '$1 > 3' $0`.", HINT, "$1"),
        (fenced('#!/bin/sh\necho "$1"'), HINT, "$1"),
        (fenced('greet() {\n  echo "Hello $1"\n}'), HINT, "$1"),
        (fenced('cd "$(dirname "$0")"'), HINT, "$0"),
        (fenced('HARBOUR="$1"'), "", "$1"),
        (fenced("SELECT * FROM tides WHERE id = $1", "sql"), "", "$1"),
        (fenced("db.query('SELECT * FROM tides WHERE id = $1', [id])", "js"), HINT, "$1"),
        (fenced("name.replace(/(a)/, '$1')", "js"), HINT, "$1"),
        (fenced("tides.map { $0.height }", "swift"), "", "$0"),
        ("Read $file.\n" + fenced('for file in *.csv; do wc "$file"; done'), "arguments: [file]", "$file"),
    ],
)
def test_accidental_placeholder(lint, body, fields, marked):
    assert lint(body, fields) == [("accidental-placeholder", marked)]


@pytest.mark.parametrize(
    ("body", "fields"),
    [
        ("List the tides at $0.", ""),
        ("Find the price of $0. A table is $1.50.", ""),
        ("Compare $0 with $1, then with $2.", ""),
        ("List the tides at $0 on $1.", HINT),
        ("Estimate the cost of $0 for $1. It is often $20.", HINT),
        ("Name the branch $0-$1.", HINT),
        ("List tides on $ARGUMENTS[1] at $ARGUMENTS[0].", ""),
        (fenced("gh issue view $0"), ""),
        (fenced('tides --harbour "$0" --day "$1"'), HINT),
        (fenced("tides $0 | awk '/high/' | grep $1"), HINT),
        (fenced("# Tides at $0 on $1", "markdown"), HINT),
        ("Today: !`tides $0`", "allowed-tools: Bash(tides *)"),
        ("A table costs \\$2, $1.50, $20 or US$3.", ""),
        (fenced("awk '{print $1}' tides.txt"), ""),
        (fenced('file="$file"\nwc "$file"'), "arguments: [file]"),
        ("List the tides at $harbour on $1.", "arguments: harbour day"),
        ("List the tides for $ARGUMENTS.", "arguments: [harbour, day]"),
        ("Read $path with $PATH set.", "arguments: [path]"),
        ("Read $file.\n" + fenced('files=$(ls)\necho "$files"'), "arguments: [file]"),
        (fenced("function f($arguments) { return $argument; }", "php"), ""),
        (fenced("<p>{{args}}</p>", "html"), ""),
        (fenced('echo "${CLAUDE_CONFIG_DIR} ${HOME} ${CLAUDE_CODE_USE_BEDROCK}"'), ""),
        ("Log to ${CLAUDE_SESSION_ID}.log in ${CLAUDE_PROJECT_DIR}.", ""),
        (fenced('{"command": "${CLAUDE_PLUGIN_ROOT}/run.sh"}', "json"), ""),
    ],
)
def test_valid_placeholders(lint, body, fields):
    assert lint(body, fields) == []


@pytest.mark.parametrize(
    ("body", "marked"),
    [
        ("Free is $0 and Pro is $9", ["$0", "$9"]),
        ("Basic is $0 and Pro is $9.", ["$0", "$9"]),
        ("Basic: $0, Pro: $5, Team: $5", ["$0", "$5"]),
        ("List the tides at $0, where a table is $9.", ["$9"]),
        ("The harbour is $0 and the day is $1.", []),
    ],
)
def test_each_price_on_a_line_is_reported(lint, body, marked):
    assert lint(body) == [("accidental-placeholder", text) for text in marked]


def test_each_agent_has_its_own_prices(lint):
    assert lint("A table costs $20.", target="opencode") == [("accidental-placeholder", "$20")]


def test_no_arguments_without_a_command(lint):
    assert lint("A table costs $2.", "activation: {keywords: [table]}", target="cmagent") == []
    assert lint("A table costs $2.", "user-invocable: true", target="cmagent") == [
        ("accidental-placeholder", "$2")
    ]


def test_escaping_is_unsafe_and_settles(box):
    box.write({PATH: (text := sample(body="Tables cost $2 or $3."))})
    box.cli("check", "--fix")
    assert box.read(PATH) == text
    box.cli("check", "--fix", "--unsafe-fixes")
    assert box.read(PATH) == sample(body="Tables cost \\$2 or \\$3.")
    assert "Tables cost $2 or $3." in box.run("claude-code", "/tide-table a b c d")["skills"][0]["prompt"]


@pytest.mark.parametrize(
    ("body", "fields", "target", "marked"),
    [
        ("List the tides at $1 on $2.", HINT, "claude-code", "$1"),
        ("Review pull request $1.", "", "claude-code", "$1"),
        (
            "List the tides at $harbour on $ARGUMENTS[7].",
            "arguments: [harbour]",
            "claude-code",
            "$ARGUMENTS[7]",
        ),
        ("List the tides at $0.", "", "opencode", "$0"),
    ],
)
def test_miscounted_argument(lint, body, fields, target, marked):
    assert lint(body, fields, target=target) == [("miscounted-argument", marked)]


@pytest.mark.parametrize("language", ["", "yaml", "bash", "python"])
def test_counting_from_one_is_renumbered_and_not_escaped(box, language):
    box.write({PATH: sample('argument-hint: "[path]"', fenced('scope: "$1"', language))})
    assert box.spots() == [("miscounted-argument", "warning", "$1")]
    box.cli("check", "--fix", "--unsafe-fixes")
    assert 'scope: "src"' in box.run("claude-code", "/tide-table src")["skills"][0]["prompt"]


@pytest.mark.parametrize(
    ("fields", "body", "targets"),
    [
        ('argument-hint: "[path]"', "Read $ARGUMENTS.\n" + fenced('scope: "$1"'), "claude-code"),
        ('argument-hint: "[path]"', fenced('scope: "$1"'), "claude-code,opencode"),
        ("arguments: [day]", "List the tides of all ${day}s.", "claude-code"),
        ("", "Run `sh {baseDir}/tides.sh`, then `sh {baseDir}/gone.sh`.", "claude-code"),
        ("", "Run `sh ${CLAUDE_SKILLS_DIR}/gone.sh`.", "claude-code"),
        ("", "Run `sh ${CLAUDE_SKILL_DIR}/step3.sh`.", "claude-code"),
    ],
)
def test_no_fix_where_it_would_hide_the_fault_or_lead_nowhere(box, fields, body, targets):
    scripts = {PATH.replace("SKILL.md", name): "" for name in ("tides.sh", "step2.sh")}
    box.write({PATH: sample(fields, body), **scripts, "skill-lsp.toml": 'rules.missing-resource = "off"'})
    assert [finding["fix"] for finding in box.check("--target", targets, "--quiet")] == [None]
    assert box.cli("check", "--target", targets, "--diff", "--unsafe-fixes").out == ""


@pytest.mark.parametrize("written", ["{baseDir}", "${baseDir}", "$SKILL_DIR", "$CLAUDE_SKILL_DIR"])
def test_one_fix_corrects_every_use_of_a_variable(box, written):
    body = "Run `sh {}/tides.sh`.\n" * 120
    box.write({PATH: sample(body=body.replace("{}", written)), PATH.replace("SKILL.md", "tides.sh"): ""})
    box.cli("check", "--fix", "--unsafe-fixes")
    assert box.read(PATH) == sample(body=body.replace("{}", "${CLAUDE_SKILL_DIR}"))


def test_fixing_corrects_every_spelling_of_the_folder(box):
    body = "Run `cd {}`.\n\nRun `sh {}/tides.sh`, `sh {}/tides.sh` or `sh {}/tides.sh`."
    written = body.format("{baseDir}", "{baseDir}", "${baseDir}", "$SKILL_DIR")
    box.write({PATH: sample(body=written), PATH.replace("SKILL.md", "tides.sh"): ""})
    assert [finding["marked"] for finding in box.check()] == ["{baseDir}", "${baseDir}", "$SKILL_DIR"]
    box.cli("check", "--fix", "--unsafe-fixes")
    assert box.read(PATH) == sample(body=body.replace("{}", "${CLAUDE_SKILL_DIR}"))


@pytest.mark.parametrize(
    ("declared", "marked"),
    [
        ("[day, day]", "day"),
        ('[day, "2"]', "2"),
        ("harbour, day", "harbour,"),
        ("[day, $harbour]", "$harbour"),
    ],
)
def test_invalid_argument(lint, declared, marked):
    assert lint("List the tides on $day.", f"arguments: {declared}") == [("invalid-argument", marked)]


def test_unused_argument(lint):
    assert lint("List the tides on $day.", "arguments:\n  - harbour\n  - day") == [
        ("unused-argument", "harbour")
    ]


@pytest.mark.parametrize(
    "typo", ["$harbuor", "$Harbour", "$harbours", "${harbour}", "{{harbour}}", "$HARBOUR"]
)
def test_misspelt_name_is_one_finding(lint, typo):
    assert lint(f"List the tides at {typo} today.", "arguments: [harbour]") == [
        ("misspelt-placeholder", typo)
    ]


@pytest.mark.parametrize("typo", ["$ARGUMENT", "$arguments", "${ARGUMENTS}", "{{ARGUMENTS}}", "$ARGUEMENTS"])
def test_misspelt_arguments(lint, typo):
    assert lint(f"List the tides at {typo} today.") == [("misspelt-placeholder", typo)]


@pytest.mark.parametrize(
    ("target", "written"),
    [
        ("claude-code", "{{args}}"),
        ("claude-code", "${SKILL_ROOT}"),
        ("codex", "$ARGUMENTS"),
        ("gemini", "{{args}}"),
        ("gemini", "${CLAUDE_SKILL_DIR}"),
        ("opencode", "$ARGUMENTS[0]"),
        ("shadowcode", "$ARGUMENTS[0]"),
    ],
)
def test_unexpanded_placeholder_is_reported_once(lint, target, written):
    assert lint(f"Look at {written}.\n\nThen at {written}.", target=target) == [
        ("unexpanded-placeholder", written)
    ]


def test_numbered_placeholder_where_there_are_none(lint):
    assert lint("List the tides at $0.", HINT, target="shadowcode") == [("unexpanded-placeholder", "$0")]
    assert lint("A table costs $1.", HINT, target="shadowcode") == []


def test_explained_placeholder(lint):
    assert lint("Other agents replace the `$ARGUMENTS` placeholder.", target="codex") == []


@pytest.mark.parametrize(
    "written", ["${CLAUDE_SKIL_DIR}", "${CLAUDE_SKILL_ROOT}", "$CLAUDE_SKILL_DIR", "${CLAUDE_PLUGIN_ROOT}"]
)
def test_unknown_variable(lint, written):
    assert lint(fenced(f"python {written}/tides.py")) == [("unknown-variable", written)]


def test_plugin_variables_work_in_a_plugin(box):
    body = "Run `${CLAUDE_PLUGIN_ROOT}/tides.py`, which keeps ${CLAUDE_PLUGIN_DATA}/cache."
    box.write({".claude-plugin/plugin.json": '{"name": "sea"}', "tides.py": ""})
    assert box.write({"skills/tide-table/SKILL.md": sample(body=body)}).spots() == []


@pytest.mark.parametrize(
    ("body", "found"),
    [
        ("List the tides at $harbour, and name $harbour.", [("misspelt-placeholder", "$harbour")]),
        ("List the tides at $ARGS.", [("misspelt-placeholder", "$ARGS")]),
        ("Run `tides $harbour $ARGS` in $harbours.", []),
        ("Run `sh {baseDir}/tides.sh`.", [("unknown-variable", "{baseDir}")]),
        ("Run `sh $SKILL_DIR/tides.sh`.", [("unknown-variable", "$SKILL_DIR")]),
        ("SKILL_DIR is this folder. Run `sh ${SKILL_DIR}/tides.sh`.", []),
        ("The table is free ($0).", [("accidental-placeholder", "$0")]),
    ],
)
def test_guessed_placeholders(lint, body, found):
    assert lint(body, 'argument-hint: "<harbour>"', beside={"tides.sh": ""}) == found


@pytest.mark.parametrize("hint", ["[harbour]", '"<harbour>"', ">-\n  [harbour name]", "\n  - harbour"])
def test_a_hint_declares_one_argument_however_it_is_written(lint, hint):
    assert ("miscounted-argument", "$1") in lint("List the tides at $1.", f"argument-hint: {hint}")


@pytest.mark.parametrize(
    ("script", "is_reported"),
    [("read -r -s file", True), ("local file=a.csv", True), ('file="$file"', False), ("wc --file=a", False)],
)
def test_a_shell_variable_with_the_name_of_an_argument(lint, script, is_reported):
    findings = lint(fenced(f'{script}\nwc "$file"'), "arguments: [file]")
    assert findings == ([("accidental-placeholder", "$file")] if is_reported else [])
