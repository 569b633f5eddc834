import subprocess
import sys

import pytest

from skill_lsp.lint.example import sample

HOME = ".claude/skills/tide-table"
SHELL = "#!/bin/sh\necho ebbing\n"
PYTHON = "#!/usr/bin/env python3\nprint('ebbing')\n"
SCRIPTS = {"scripts/tides.sh": SHELL, "scripts/tides.py": PYTHON, "scripts/tides": SHELL}
ALLOWED = "allowed-tools: Bash"
PLUGIN = {".claude-plugin/plugin.json": '{"name": "harbour"}'}
has_modes = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no executable bit.")


def hook(command):
    return f"hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: {command}"


@pytest.fixture
def found(box):
    """Writes a skill with executable files beside it, and gives each finding's file, rule and marked text."""

    def check(body, files, fields="", *, folder=HOME, target="claude-code"):
        box.write(
            {f"{folder}/{path}": text for path, text in {"SKILL.md": sample(fields, body), **files}.items()}
        )
        for path in files:
            box.path(f"{folder}/{path}").chmod(0o755)
        findings = box.check("--target", target)
        return [(one["path"].removeprefix(folder + "/"), one["rule"], one["marked"]) for one in findings]

    return check


@has_modes
@pytest.mark.parametrize(
    ("body", "marked"),
    [
        ("```sh\nscripts/tides.sh north-quay\n```", "scripts/tides.sh"),
        ("```\n$ TZ=UTC ./scripts/tides.py\n```", "./scripts/tides.py"),
        ("```bash\ndate && scripts/tides --all\n```", "scripts/tides"),
        ("Run `scripts/tides.sh`.", "scripts/tides.sh"),
        ("Use `scripts/tides.py <harbour>`.", "scripts/tides.py"),
        ('Run `"${CLAUDE_SKILL_DIR}/scripts/tides.py" north`.', "${CLAUDE_SKILL_DIR}/scripts/tides.py"),
        ("Now: !`${CLAUDE_SKILL_DIR}/scripts/tides.sh`", "${CLAUDE_SKILL_DIR}/scripts/tides.sh"),
        (f"```sh\n{HOME}/scripts/tides.sh\n```", f"{HOME}/scripts/tides.sh"),
    ],
)
def test_a_script_that_is_run_directly_must_be_executable(lint, box, body, marked):
    assert lint(body, ALLOWED, beside=SCRIPTS, mode=0o644) == [("script-not-executable", marked)]
    box.cli("check", "--fix", "--unsafe-fixes")
    assert box.check() == []


@pytest.mark.parametrize(
    "body",
    [
        "Run `sh scripts/tides.sh` or `uv run --quiet scripts/tides.py`.",
        "- `scripts/tides.sh` prints the tides.",
        "Run `scripts/tides.py` on the data.",
        "Run `python3 scripts/tides.py`. For one day, it is `scripts/tides.py --day 3`.",
        "```\nscripts/tides.sh    # prints the tides\nscripts/tides.py - the same\n```",
        "```sh\nchmod +x scripts/*.sh\nscripts/tides.sh north\n```",
        "```sh\nshellcheck \\\n  scripts/tides.sh\n```",
        "```yaml\nrun:\n  scripts/tides.sh north\n```",
        "Never run `scripts/tides.sh --reset`.",
    ],
)
def test_a_script_that_is_only_named_need_not_be(lint, body):
    assert lint(body, beside=SCRIPTS, mode=0o644) == []


def test_the_mode_that_git_records_counts(found, box):
    assert found("Run `scripts/tides.sh north`.", SCRIPTS) == []
    for command in (["init", "-q"], ["add", "--chmod=-x", "."]):
        subprocess.run(["git", *command], check=True)
    (finding,) = box.check()
    assert finding["rule"] == "script-not-executable"
    assert "git update-index --chmod=+x" in finding["message"]
    subprocess.run(["git", "update-index", "--chmod=+x", f"{HOME}/scripts/tides.sh"], check=True)
    assert box.check() == []


@pytest.mark.parametrize(
    ("command", "text", "fixed"),
    [
        ("sh x.sh", "set -e\r\necho ebbing\r\n", "set -e\necho ebbing\n"),
        ("./x.py", PYTHON.replace("\n", "\r\n"), PYTHON),
        ("./x.py", "\ufeff" + PYTHON, PYTHON),
        ("bash x.sh", "\ufeff" + SHELL, SHELL),
        ("./x.py", "print('ebbing')\n", PYTHON),
        ("./x.py", "\n" + PYTHON, PYTHON),
        ("./x.py", PYTHON.replace("/usr/bin/env ", "/opt/homebrew/bin/"), PYTHON),
        ("./x.py", PYTHON.replace("/usr/bin/env ", ""), PYTHON),
        ("./x.py", PYTHON.replace("/usr/bin/env", "/bin/env"), PYTHON),
        ("./x.py", "#!/usr/bin/env python3 -u\n", "#!/usr/bin/env -S python3 -u\n"),
    ],
)
def test_a_script_that_cannot_run_as_saved(found, box, command, text, fixed):
    name = command[-4:]
    assert [one[:2] for one in found(f"Run `{command}`.", {name: text})] == [(name, "unrunnable-script")]
    box.cli("check", "--fix", "--unsafe-fixes")
    assert box.read(f"{HOME}/{name}") == fixed


@pytest.mark.parametrize(
    ("command", "text"),
    [
        ("python3 x.py", "\ufeff#!/Users/dev/bin/python\r\nprint(1)\r\n"),
        ("./x.sh", "echo ebbing\n"),
        ("./x.sh", "#!/bin/bash -e\n"),
        ("./x.py", "#!/usr/bin/python3\nprint(1)\r\n"),
        ("./x.py", "#!/usr/bin/env -S uv run --script\r\n"),
        ("sh x.sh", "#!/bin/bash\necho ebbing\n"),
    ],
)
def test_what_does_not_matter_to_the_way_it_is_run(found, command, text):
    assert found(f"Run `{command}`.", {command[-4:]: text}) == []


def test_utf16(found):
    text = "print(1)\n".encode("utf-16").decode(errors="surrogateescape")
    assert [one[:2] for one in found("Run `python x.py`.", {"x.py": text})] == [("x.py", "unrunnable-script")]


def test_bash_script_given_to_sh(found):
    files = {"x.sh": "#!/bin/bash\nset -euo pipefail\n"}
    assert found("Run `sh x.sh`.", files) == [("SKILL.md", "unrunnable-script", "sh")]


def test_a_script_that_a_hook_or_a_reference_runs(found):
    files = {"a.sh": "date\r\n", "b.sh": "date\r\n", "references/steps.md": "Run `sh b.sh`.\n"}
    assert found("See `references/steps.md`.", files, hook("sh ${CLAUDE_PLUGIN_ROOT}/a.sh")) == [
        ("a.sh", "broken-hook-script", "date"),
        ("b.sh", "unrunnable-script", "date"),
    ]


@pytest.mark.parametrize(
    ("command", "marked"),
    [
        ("sh scripts/tides.sh", "scripts/tides.sh"),
        ("./scripts/tides.sh north", "./scripts/tides.sh"),
        ("date; cat 'notes.md' | head", "notes.md"),
        ("sort < data/harbours.csv", "data/harbours.csv"),
    ],
)
def test_inline_shell_runs_in_the_project(found, box, command, marked):
    files = SCRIPTS | {"notes.md": "Notes\n", "data/harbours.csv": "north\n"}
    assert found(f"Now: !`{command}`", files, ALLOWED) == [("SKILL.md", "wrong-working-folder", marked)]
    box.cli("check", "--fix", "--unsafe-fixes")
    assert "${CLAUDE_SKILL_DIR}/" + marked.removeprefix("./") in box.read(f"{HOME}/SKILL.md")


@pytest.mark.parametrize(
    "command",
    ["sh scripts/build.sh", "cat README.md", "echo scripts/tides.sh", f"sh {HOME}/scripts/tides.sh"],
)
def test_inline_shell_may_use_the_projects_files(found, box, command):
    box.write({"scripts/build.sh": SHELL})
    assert found(f"Now: !`{command}`", SCRIPTS | {"scripts/build.sh": SHELL, "README.md": ""}, ALLOWED) == []


def test_a_script_at_the_top_of_the_plugin(found, box):
    box.write(PLUGIN | {"scripts/tides.py": PYTHON})
    assert found("Run `python scripts/tides.py`.", {}, folder="skills/tide-table") == [
        ("SKILL.md", "wrong-working-folder", "scripts/tides.py")
    ]
    box.cli("check", "--fix", "--unsafe-fixes")
    assert "`python ${CLAUDE_PLUGIN_ROOT}/scripts/tides.py`" in box.read("skills/tide-table/SKILL.md")


@pytest.mark.parametrize(
    ("name", "text", "marked"),
    [
        ("x.sh", ". ./lib.sh\n", "./lib.sh"),
        ("x.py", "print(open('data/harbours.csv').read())\n", "data/harbours.csv"),
        ("x.sh", 'cd "$(dirname "$0")"\n. ./lib.sh\n', None),
        ("x.sh", "cat <<EOF\nThen run:\n  bash lib.sh --all\nEOF\n", None),
        ("x.py", "open('data/harbours.csv', 'w')\nopen('report.csv')\n", None),
    ],
)
def test_a_script_that_opens_its_neighbour(found, name, text, marked):
    files = {f"scripts/{name}": text, "scripts/lib.sh": SHELL, "data/harbours.csv": "north\n"}
    body = f"Run `{'sh' if name == 'x.sh' else 'python'} ${{CLAUDE_SKILL_DIR}}/scripts/{name}`."
    assert found(body, files) == ([(f"scripts/{name}", "wrong-working-folder", marked)] if marked else [])


@pytest.mark.parametrize(
    "start",
    [
        "~/.claude/skills/tide-table",
        "$HOME/.codex/skills/tide-table",
        ".claude/skills/tide-table",
        "skills/tide-table",
        "~/.claude/plugins/cache/quay/harbour/1.0.0/skills/tide-table",
    ],
)
@pytest.mark.parametrize(
    ("around", "target", "meant"), [(PLUGIN, "claude-code", "${CLAUDE_SKILL_DIR}/"), ({}, "standard", "")]
)
def test_a_path_through_one_place(found, box, start, around, target, meant):
    box.write(around)
    path = f"{start}/scripts/tides.sh"
    assert found(
        f"Run `sh {path}`, then `sh {path} --all`.", SCRIPTS, folder="skills/tide-table", target=target
    ) == [("SKILL.md", "hardcoded-skill-path", path)]
    box.cli("check", "--fix", "--unsafe-fixes", "--target", target)
    assert box.read("skills/tide-table/SKILL.md").count(f"`sh {meant}scripts/tides.sh") == 2


@pytest.mark.parametrize(
    "body",
    [
        f"Run `sh {HOME}/scripts/tides.sh`.",
        "Install it with `cp -r . ~/.claude/skills/tide-table/scripts/tides.sh`.",
        "Keep notes in `~/.claude/skills/tide-table/`.",
        "\nor ".join(f"`sh ~/{name}/skills/tide-table/scripts/tides.sh`" for name in (".claude", ".codex")),
        '```json\n{"command": "~/.claude/skills/tide-table/scripts/tides.sh"}\n```',
        "See https://example.com/skills/tide-table/scripts/tides.sh for the source.",
    ],
)
def test_a_fixed_path_that_is_right_or_no_use_of_the_file(found, body):
    assert found(body, SCRIPTS) == []


@pytest.mark.parametrize(("around", "severity"), [({}, "info"), (PLUGIN, "warning")])
def test_a_place_that_the_readme_installs_to(box, around, severity):
    path = "~/.claude/skills/tide-table/x.sh"
    readme = "Run `cp -r skills/tide-table ~/.claude/skills/tide-table`.\n"
    box.write(around | {"README.md": readme, "skills/tide-table/x.sh": SHELL})
    box.write({"skills/tide-table/SKILL.md": sample(body=f"Run `sh {path}`.")})
    assert box.spots() == [("hardcoded-skill-path", severity, path)]


def test_paths_in_samples_and_tests(found):
    body = '```\nError: no tides in /Users/mk/tides\n```\n\n    "command": "${CLAUDE_SKILL_DIR}/format.sh"\n'
    assert found(body, {"test_paths.py": "check('/Users/mk/tides')\n", "x.sh": "ls /home/u/tides\n"}) == []


def test_your_own_skill_may_use_its_path_from_home(box):
    body = "Run `sh ~/.claude/skills/tide-table/x.sh`."
    box.write({f"~/{HOME}/SKILL.md": sample(body=body), f"~/{HOME}/x.sh": SHELL})
    assert box.cli("check", str(box.path(f"~/{HOME}")), "--format", "json").json["findings"] == []


def test_a_fixed_path_in_a_hook_or_a_script(found):
    path = "~/.claude/skills/tide-table/scripts/tides.sh"
    files = SCRIPTS | {"x.sh": f"# Usage: {path}\nsh {path}\ncat /Users/mk/tides.csv\n"}
    assert found("List them.", files, hook(f"sh {path}")) == [
        ("SKILL.md", "hardcoded-skill-path", path),
        ("x.sh", "hardcoded-skill-path", path),
        ("x.sh", "home-path", "/Users/mk"),
    ]


@pytest.mark.parametrize(
    ("name", "text", "marked"),
    [
        ("steps.md", "Run `sh ${CLAUDE_SKILL_DIR}/x.sh`.", "${CLAUDE_SKILL_DIR}/x.sh"),
        ("steps.md", "List the tides at $ARGUMENTS.", "$ARGUMENTS"),
        ("x.sh", 'cat "${CLAUDE_SKILL_DIR}/steps.md"', "${CLAUDE_SKILL_DIR}"),
        ("x.sh", 'cat "$CLAUDE_PROJECT_DIR/tides.csv"', "$CLAUDE_PROJECT_DIR"),
        ("x.sh", "echo $ARGUMENTS", "$ARGUMENTS"),
        ("x.py", 'folder = os.environ["CLAUDE_SKILL_DIR"]', 'environ["CLAUDE_SKILL_DIR"]'),
        ("x.js", "read(process.env.CLAUDE_SKILL_DIR + '/a')", "process.env.CLAUDE_SKILL_DIR"),
        ("steps.md", "In a skill, write `${CLAUDE_SKILL_DIR}/helper.sh`.", None),
        ("steps.md", "The `$ARGUMENTS` placeholder holds the words.", None),
        ("x.sh", 'cat "${CLAUDE_SKILL_DIR:-$(dirname "$0")}/steps.md"', None),
        ("x.sh", 'CLAUDE_SKILL_DIR=$1\ncat "$CLAUDE_SKILL_DIR/steps.md"', None),
        ("x.sh", "# Run it as ${CLAUDE_SKILL_DIR}/x.sh\necho $CLAUDE_EFFORT", None),
        ("x.py", 'folder = os.getenv("CLAUDE_SKILL_DIR")\nif not folder:\n    folder = "."', None),
        ("x.py", 'folder = os.environ.get("CLAUDE_SKILL_DIR", HERE)', None),
    ],
)
def test_a_variable_in_another_file(found, name, text, marked):
    files = {"x.sh": SHELL, "steps.md": "Steps\n", name: text + "\n"}
    expected = [(name, "unexpanded-variable", marked)] if marked else []
    assert found("Follow `steps.md`, and run `sh x.sh`.", files) == expected


def test_a_hooks_script_has_the_hooks_variables(found):
    files = {"x.sh": "cat $CLAUDE_PROJECT_DIR/a $CLAUDE_PLUGIN_ROOT/b $CLAUDE_SKILL_DIR/c\n"}
    assert found("List them.", files, hook("sh ${CLAUDE_PLUGIN_ROOT}/x.sh")) == [
        ("x.sh", "unexpanded-variable", "$CLAUDE_SKILL_DIR")
    ]


def test_an_account_that_is_an_example_is_one_throughout(found):
    assert found("Find the root, e.g. `/Users/mk/tides`. Then run `cd /Users/mk/tides/north`.", {}) == []


def test_a_path_after_a_bar_in_a_string_is_not_run(lint):
    body = '```sh\ncopy "tides.sh|${CLAUDE_SKILL_DIR}/tides.sh"\n```'
    assert lint(body, beside={"tides.sh": SHELL}, mode=0o644) == []


def test_notes_that_only_name_each_other_are_not_for_the_model(found):
    run = "Run `sh /Users/mk/skills/x.sh`."
    assert found("List them.", {".notes/a.md": f"See b.md. {run}\n", ".notes/b.md": "See a.md.\n"}) == []


def test_a_plugins_commands_are_not_references_of_the_skill_at_its_top(box):
    box.write(PLUGIN | {"SKILL.md": sample(name="harbour", body="See `commands/`."), "x.sh": SHELL})
    box.write({"commands/go.md": "Run `sh ${CLAUDE_PLUGIN_ROOT}/x.sh`.\n"})
    assert "unexpanded-variable" not in [rule for rule, _, _ in box.spots()]


def test_a_refused_plugin_is_not_also_said_to_lack_its_subagents(box):
    box.write({".claude-plugin/plugin.json": '{"name": "harbour", "version": 1}'})
    box.write({"agents/pilot.md": sample(name="pilot")})
    box.write({"skills/tide-table/SKILL.md": sample("context: fork\nagent: harbour:pilot")})
    assert box.spots() == [("wrong-type", "error", "1")]
