"""Names and links that do not survive a checkout, copies that drift, and samples that load."""

import subprocess
import sys

import pytest

from skill_lsp.lint.example import sample

OURS, THEIRS = ".claude/skills/tide-table", ".agents/skills/tide-table"
STEPS = "1. Find the harbour.\n2. Read the gauge.\n3. List the tides.\n"
SWELL = sample(name="swell", description="Reports wave heights. Use when the user asks about swell.")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Other systems cannot hold these names.")


def places(box, *arguments):
    return [(one["path"], one["rule"], one["severity"]) for one in box.check(*arguments)]


@on_linux
@pytest.mark.parametrize(
    "name",
    [
        "references/a:b.md",
        "what?.png",
        "aux.md",
        "nul",
        "notes./a.md",
        "references/api.md",
        "a" * 200 + ".md",
    ],
)
def test_a_name_that_windows_cannot_hold(box, name):
    box.write({f"{OURS}/SKILL.md": sample(), f"{OURS}/references/API.md": "A\n", f"{OURS}/{name}": "B\n"})
    assert places(box) == [(f"{OURS}/{name}", "unportable-name", "warning")]
    box.write({".gitignore": f"/{OURS}/{name}\n"})
    assert places(box) == []


@on_linux
@pytest.mark.parametrize(
    "path", [".claude/skills/harbour:tides/SKILL.md", ".claude/commands/harbour:tides.md"]
)
def test_a_colon_in_the_skills_own_path(box, path):
    box.write({path: sample(name="harbour:tides")})
    assert (path, "unportable-name", "warning") in places(box)


@pytest.mark.parametrize(
    ("path", "target", "severity"),
    [
        (f"{OURS}/SKILL.md", f"../../../{THEIRS}/SKILL.md", "error"),
        (".codex/skills/tide-table/SKILL.md", f"../../../{THEIRS}/SKILL.md\n", "error"),
        (OURS, f"../../{THEIRS}", "error"),
        (".claude/skills", "../.agents/skills", "error"),
        (f"{THEIRS}/references/units.md", "../../../../shared/units.md", "warning"),
        (f"{THEIRS}/scripts", "../../../shared", "warning"),
    ],
)
def test_a_link_that_was_checked_out_as_text(box, path, target, severity):
    box.write({f"{THEIRS}/SKILL.md": sample(), "shared/units.md": "Metres\n", path: target})
    assert [one for one in places(box) if one[0] == path] == [(path, "link-as-text", severity)]


def test_a_link_is_info_once_git_tracks_it(box):
    box.write({f"{THEIRS}/SKILL.md": sample(), OURS: {"symlink": f"../../{THEIRS}"}})
    assert places(box) == []
    for command in (["init", "-q"], ["add", "."]):
        subprocess.run(["git", *command], check=True)
    assert [one[1:] for one in places(box)] == [("link-as-text", "info")]


@pytest.mark.parametrize(
    "copy",
    [
        sample(body=STEPS + "4. Add the surge forecast."),
        sample(body=STEPS.replace("gauge", "buoy")),
        sample(body=STEPS, description="Prints tide heights. Use when the user asks about tides."),
    ],
)
def test_copies_that_have_drifted(box, copy):
    box.write({f"{OURS}/SKILL.md": sample(body=STEPS), f"{THEIRS}/SKILL.md": copy})
    assert places(box) == [(f"{folder}/SKILL.md", "drifted-copy", "warning") for folder in (THEIRS, OURS)]
    assert {rule for _, rule, _ in places(box, "--target", "copilot")} == {"name-collision"}
    box.write({".gitignore": ".claude/skills/\n"})
    assert places(box) == []


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (sample("model: haiku", STEPS), sample(body=STEPS).replace("\n", "\r\n")),
        (sample(body=STEPS + "Claude signs it."), sample(body=STEPS + "Codex signs it.")),
        (sample(body=STEPS + "Ask with AskUserQuestion."), sample(body=STEPS + "Ask in the chat.")),
        (
            sample(body=STEPS + "The harbour is $ARGUMENTS."),
            sample(body=STEPS + "The user names the harbour."),
        ),
        (sample(body=STEPS + "Then call /moon."), sample(body=STEPS + "Then call $moon.")),
        (sample(body=STEPS + "Use metres\nand hours."), sample(body=STEPS + "Use metres and hours.")),
        (sample(body=f"Follow `{THEIRS}/SKILL.md`."), sample(body=STEPS)),
        (
            sample(body="Draw a chart.\nLabel it.", description="Draws tides. Use for charts."),
            sample(body=STEPS),
        ),
    ],
)
def test_copies_that_differ_on_purpose(box, ours, theirs):
    box.write({f"{OURS}/SKILL.md": ours, f"{THEIRS}/SKILL.md": theirs})
    assert places(box) == []


def test_a_script_that_has_drifted_from_the_librarys(box):
    for folder, unit in ((OURS, "feet"), ("skills/tide-table", "metres")):
        box.write(
            {f"{folder}/SKILL.md": sample(), f"{folder}/scripts/x.py": f"import sys\nprint('{unit}')\n"}
        )
    assert [(one["path"], one["rule"], one["line"]) for one in box.check()] == [
        (f"{OURS}/scripts/x.py", "drifted-copy", 2)
    ]


@pytest.mark.parametrize(
    "folder",
    [
        "tide-table/tests/fixtures/swell",
        "tide-table/test/swell",
        "tide-table/assets/swell",
        "fixtures/swell",
        "_template",
    ],
)
def test_a_sample_that_an_agent_loads(box, folder):
    path = f".agents/skills/{folder}/SKILL.md"
    box.write({f"{THEIRS}/SKILL.md": sample(), path: SWELL})
    assert places(box, "--target", "codex") == [(path, "sample-skill", "warning")]


def test_a_category_and_a_sample_that_is_not_loaded(box):
    box.write({".agents/skills/tests/swell/SKILL.md": SWELL})
    box.write({f"{OURS}/SKILL.md": sample(), f"{OURS}/tests/swell/SKILL.md": SWELL})
    assert places(box, ".agents", "--target", "codex") == []
    assert "sample-skill" not in {rule for _, rule, _ in places(box, ".claude")}
