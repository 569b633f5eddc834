"""`check` sees what git keeps."""

import os
import random
import shutil
import subprocess

import pytest

from skill_lsp.lint.example import sample

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")

BROKEN = sample(name="Bad")
FOLDERS = ["a", "a/b", "a/b/c", "build", "build/keep", "build/x/y", "v1", "7", "docs/a", "a" * 40]
SKILLS = [f"{folder}/s/SKILL.md" for folder in FOLDERS]
PATTERNS = [
    *["*", "!*/", "!*.md", "a/**/", "build/**", "!build/keep/", "!build/keep/**", "[[:digit:]]", "*.[a-Z]"],
    *["/a", "a/", "!a/b", "**/c", "v?", "SKILL.md", "!SKILL.md", "s/", "\\!a", "a ", "*a" * 20 + "*b"],
]


def git(*arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    return subprocess.run(["git", *identity, *arguments], check=True, capture_output=True, text=True).stdout


def seen(box, *arguments):
    return sorted({finding["path"] for finding in box.check("--allow-empty", *arguments)})


def kept(*paths):
    listed = git("ls-files", "--cached", "--others", "--exclude-standard", *paths).splitlines()
    return sorted(path for path in listed if path.endswith("/SKILL.md"))


@pytest.fixture
def repository(box):
    git("init", "--quiet")
    return box.write(dict.fromkeys(SKILLS, BROKEN))


def test_an_allow_list_skips_no_skill(repository):
    assert seen(repository.write({".gitignore": "*\n!*/\n!*.md\n"})) == sorted(SKILLS)


def test_any_mix_of_patterns_and_tracked_files_agrees_with_git(repository):
    chance = random.Random(1)
    for _ in range(25):
        for name in (".gitignore", "a/.gitignore", ".git/info/exclude"):
            repository.write({name: "\n".join(chance.sample(PATTERNS, chance.randint(0, 3)))})
        git("read-tree", "--empty")
        git("add", "--force", chance.choice(SKILLS))
        assert seen(repository) == kept()


def test_a_named_folder_follows_the_patterns_above_it(repository):
    assert (
        seen(repository.write({".gitignore": "c/\n"}), "a") == kept("a") == ["a/b/s/SKILL.md", "a/s/SKILL.md"]
    )


def test_a_worktree_has_its_repositorys_excludes(repository, monkeypatch):
    git("commit", "--quiet", "--allow-empty", "--message", "Start")
    git("worktree", "add", "--quiet", "../other")
    repository.write(
        {".git/info/exclude": "mine\n", "../other/mine/SKILL.md": BROKEN, "../other/a/SKILL.md": BROKEN}
    )
    monkeypatch.chdir("../other")
    assert seen(repository) == ["a/SKILL.md"]


def test_a_repository_inside_another_has_its_own_patterns(repository):
    git("init", "--quiet", "a")
    repository.write({".gitignore": "b/\n", "a/.gitignore": "c/\n"})
    assert [path for path in seen(repository) if path.startswith("a/")] == ["a/b/s/SKILL.md", "a/s/SKILL.md"]


def test_an_ignored_root_is_found_in_a_package_that_holds_nothing_else(repository):
    repository.write({".gitignore": ".agents\n", "package/.agents/skills/s/SKILL.md": BROKEN})
    assert "package/.agents/skills/s/SKILL.md" in seen(repository)


@pytest.mark.skipif(os.name != "posix", reason="runs a shell script")
def test_no_setting_of_the_repository_runs_a_program(repository, monkeypatch):
    git("add", ".")
    script = f"#!/bin/sh\ntouch {repository.path('RAN')}\n"
    repository.write({".gitattributes": "* filter=x diff=x\n", ".gitignore": "7\n", "7/t/SKILL.md": BROKEN})
    for name in ("git", ".git/hooks/post-index-change"):
        repository.write({name: script}).path(name).chmod(0o755)
    for key in ("core.fsmonitor", "core.pager", "pager.ls-files", "filter.x.clean", "diff.x.textconv"):
        git("config", key, str(repository.path("git")))
    monkeypatch.setenv("PATH", f".{os.pathsep}{os.environ['PATH']}")
    assert seen(repository) == sorted(SKILLS)
    assert not repository.path("RAN").exists()


def test_without_git_nothing_is_skipped(repository, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert seen(repository.write({".gitignore": "build/\n"})) == sorted(SKILLS)


@pytest.mark.parametrize("pattern", ["*.[a-Z]", "*a" * 20 + "*b", "[[:digit:]]", "build/**", "/a/b/", "**/c"])
def test_the_config_excludes_as_git_would(repository, pattern):
    expected = seen(repository.write({".gitignore": pattern}))
    assert (
        seen(repository.write({".gitignore": "", "skill-lsp.toml": f"exclude = ['{pattern}']"})) == expected
    )


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
@pytest.mark.parametrize("is_repository", [True, False])
def test_an_ignore_file_that_is_a_pipe_counts_as_empty(repository, is_repository):
    repository.write({".gitignore": "build/\n"}).path(".git/info/exclude").unlink(missing_ok=True)
    expected = kept()
    for name in ("a/.gitignore", "a/b/s/.gitignore", ".git/info/exclude"):
        os.mkfifo(repository.path(name))
    if not is_repository:
        shutil.rmtree(repository.path(".git"))
    assert seen(repository) == expected != sorted(SKILLS)
