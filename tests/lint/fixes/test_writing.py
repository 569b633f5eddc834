import os
import subprocess

import pytest
from systems import needs_program

from skill_lsp.lint.example import sample

PATH = "tide-table/SKILL.md"
BROKEN, FIXED = sample("# short", description="Tides: high"), sample("# short", description='"Tides: high"')


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_fix_edits_only_its_span_and_settles(box, newline):
    box.write({PATH: BROKEN.replace("\n", newline)})
    assert box.cli("check", "--fix", "--format", "json").json["files_fixed"] == 1
    assert box.read(PATH) == FIXED.replace("\n", newline)
    assert box.cli("check", "--fix", "--format", "json").json["files_fixed"] == 0


def test_one_fix_uncovers_the_next(box):
    box.write({PATH: "\ufeff\n" + BROKEN}).cli("check", "--fix")
    assert box.read(PATH) == FIXED


def test_unsafe_fixes_are_asked_for(box):
    box.write({PATH: sample(name="Tide_Table # from the wiki")})
    assert box.cli("check", "--fix").status == 1
    assert box.cli("check", "--fix", "--unsafe-fixes").status == 0
    assert box.read(PATH) == sample(name="tide-table # from the wiki")


def test_a_list_is_never_quoted_into_text(box):
    text = sample("allowed-tools: [Read]")
    box.write({PATH: text}).cli("check", "--fix", "--unsafe-fixes")
    assert box.read(PATH) == text


@pytest.mark.skipif(os.name != "posix", reason="needs modes and links")
def test_mode_and_link_are_kept(box):
    box.write({"real.md": BROKEN, PATH: {"symlink": "../real.md"}})
    box.path("real.md").chmod(0o754)
    box.cli("check", "--fix")
    assert box.path(PATH).is_symlink()
    assert (box.read("real.md"), box.path("real.md").stat().st_mode & 0o777) == (FIXED, 0o754)


@pytest.mark.parametrize("text", [BROKEN, BROKEN.replace("\n", "\r\n"), "\ufeff" + BROKEN.rstrip()])
@needs_program("git")
def test_the_diff_changes_nothing_and_applies(box, text):
    result = box.write({PATH: text}).cli("check", "--diff")
    assert (result.status, box.read(PATH)) == (1, text)
    subprocess.run(["git", "apply"], input=result.out.encode(), check=True)
    assert box.cli("check", "--diff") == (0, "", "")


def test_a_suppressed_finding_is_not_fixed(box):
    text = sample("# skill-lsp: ignore-file[comment-cuts-value]", description="Issue #12 helper")
    box.write({PATH: text}).cli("check", "--fix")
    assert box.read(PATH) == text


def test_a_file_that_is_not_utf8_is_left_alone(box):
    text = sample(description="Caf\udce9: open")
    box.write({PATH: text}).cli("check", "--fix", "--target", "infer")
    assert box.read(PATH) == text


@pytest.mark.skipif(os.name != "posix", reason="needs resource limits")
def test_a_full_disk_damages_nothing(box):
    import resource

    box.write({PATH: BROKEN})
    result = box.process(
        "check", "--fix", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))
    )
    assert result.status == 2
    assert "could not be fixed, and is unchanged" in result.err
    assert (box.read(PATH), os.listdir("tide-table")) == (BROKEN, ["SKILL.md"])
