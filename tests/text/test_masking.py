import subprocess

import pytest
from hypothesis import HealthCheck, given, settings
from leaks import Leaky, leaky_skills, noise, shown_part

from skill_lsp.cli.main import COMMANDS
from skill_lsp.lint.example import sample
from skill_lsp.text.masking import KNOWN_SECRETS

TOKEN = "ghp_" + noise(36)
LIBRARY = ("--skills-dir", "library")
JSON_TARGETS = ("claude-code", "codex")
# The ways to call each command. One that shows nothing of a skill has none.
CALLS = {
    "check": [
        *(["-t", "all", "--format", form] for form in ("text", "json", "github", "sarif")),
        *(["-t", "all", "--diff", "--unsafe-fixes", "--format", form] for form in ("text", "json")),
    ],
    "show": [["library/go"], ["library/go", "--format", "json"], ["gone", *LIBRARY]],
    "run": [["/go a b", "-t", "all", *LIBRARY], ["$go @go", "-t", "all", *LIBRARY]],
    **{
        command: [["-t", "all", *LIBRARY], *(["-t", t, "--format", "json", *LIBRARY] for t in JSON_TARGETS)]
        for command in ("list", "catalog", "search")
    },
    # tests/cli/test_pack.py has this one.
    "pack": [],
    "audit": [["--format", form] for form in ("text", "json")],
    # There is no commit, so all of the skill is new.
    "diff": [["--format", form] for form in ("text", "json", "markdown")],
    "new": [],
    "rule": [],
    # tests/cli/test_hook.py has this one.
    "hook": [],
    # tests/server/test_secrets.py has this one.
    "serve": [],
}


@pytest.fixture(autouse=True)
def no_secret_is_known():
    """The commands run in this process, and must not profit from what an earlier test read."""
    KNOWN_SECRETS.clear()
    yield
    KNOWN_SECRETS.clear()


def test_every_command_is_tried():
    assert CALLS.keys() == COMMANDS.keys()


@settings(
    max_examples=40, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
@given(leaky=leaky_skills())
def test_no_command_shows_any_part_of_a_secret(box, leaky):
    box.write({"library/go/SKILL.md": leaky.text})
    subprocess.run(["git", "init", "-q"], check=True)
    for command, calls in CALLS.items():
        for options in calls:
            KNOWN_SECRETS.clear()
            result = box.cli(command, *options)
            assert result.status in (0, 1), result.err
            assert shown_part(leaky, result.out + result.err) is None, (command, options)


@pytest.mark.parametrize("kept", [5, 6, 8, 20, 39])
def test_a_token_at_an_agents_own_cut_is_masked(box, kept):
    description = "x" * (1534 - kept) + f" {TOKEN} and more"
    box.write({".claude/skills/tide-table/SKILL.md": sample(description=description)})
    assert box.cli("catalog", "--format", "json").json["text"].endswith(f" ghp_{'*' * (kept - 4)}…")


def test_a_cut_token_is_masked_when_another_process_read_it(box):
    tokens = ["ghp_" + noise(36, seed) for seed in range(250)]
    for index, token in enumerate(tokens):
        box.write({f".claude/skills/s{index}/SKILL.md": f"---\nname: s{index}\n---\n{'x' * 76} {token}\n"})
    skills = box.process("list", "--format", "json").json["skills"]
    assert [skill["description"][76:] for skill in skills] == [f" ghp_{'*' * 16}..."] * len(tokens)


@pytest.mark.parametrize(
    "written", [TOKEN.replace("_", "\\x5f"), TOKEN.replace("g", "\\u0067"), f"{TOKEN[:9]}\\\n  {TOKEN[9:]}"]
)
def test_a_secret_behind_yaml_escapes_is_reported(box, written):
    box.write({"tide-table/SKILL.md": sample(f'license: "{written}"')})
    assert box.spots() == [("committed-secret", "warning", written)]


def test_a_long_key_is_no_stand_in_for_a_chance_word(box):
    key = "-----BEGIN " + f"PRIVATE KEY-----\n{noise(640)}yOuR{noise(640, 1)}\n-----END PRIVATE KEY-----"
    box.write({"tide-table/SKILL.md": sample(body=key)})
    assert [finding["rule"] for finding in box.check()] == ["committed-secret"]


def test_the_json_of_run_is_exact_and_agrees_with_the_text(box):
    hooks = f"user-invocable: true\nhooks:\n  - events: [Stop]\n    command: post {TOKEN}"
    box.write({"tide-table/SKILL.md": sample(hooks, f"Use {TOKEN}.")})
    turn = box.run("cmagent", "/tide_table")
    assert TOKEN in turn["skills"][0]["prompt"]
    assert turn["hooks"][0]["fingerprint"] in box.cli("run", "-t", "cmagent", "/tide_table").out


def test_a_fix_keeps_the_secret_in_the_file(box):
    box.write({"tide-table/SKILL.md": sample(description=f"Use when: {TOKEN}")})
    box.cli("check", "--fix")
    assert box.read("tide-table/SKILL.md") == sample(description=f'"Use when: {TOKEN}"')


def test_an_error_message_is_masked(box):
    box.write({"skill-lsp.toml": f'targets = ["{"x " * 20}{TOKEN}"]', "tide-table/SKILL.md": sample()})
    result = box.cli("check")
    assert result.status == 2
    assert "ghp_****" in result.err
    assert shown_part(Leaky("", TOKEN[4:], "ghp_"), result.err) is None


def test_a_usage_error_is_masked(box):
    assert box.cli("list", TOKEN).err.endswith(f"unrecognized arguments: ghp_{'*' * 36}\n")


def test_a_made_up_secret_cannot_blank_out_the_report(box):
    body = "glpat-committed-secret-warning-unicodeCodePoints-standard-tide-table"
    box.write({"tide-table/SKILL.md": sample(body=body)})
    assert box.spots() == [("committed-secret", "warning", body)]
    assert box.cli("check", "--format", "sarif").json["runs"][0]["columnKind"] == "unicodeCodePoints"


def test_thousands_of_keys_are_all_masked(box):
    body = "\n".join("ghp_" + noise(36, seed) for seed in range(8000))
    box.write({".claude/skills/tide-table/SKILL.md": sample(body=body)})
    assert box.cli("run", "/tide-table").out.count("ghp_" + "*" * 36) == 8000
