"""Lays a folder's SKILL.md files out in the shapes that the benchmark times."""

import json
import shutil
import subprocess
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path

_FILES_IN_A_FOLDER = 20
_SKILLS_IN_A_PACKAGE = 5
_OWN_ROOT, _SHARED_ROOT = ".claude/skills", ".agents/skills"


def skills_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("SKILL.md") if path.is_file() and not path.is_symlink())


def copy_alone(skills: Sequence[Path], source: Path, destination: Path) -> Path:
    """The same tree with no other file."""
    for skill in skills:
        _copy(skill, destination / skill.relative_to(source))
    return destination


def multiply(library: Path, count: int, destination: Path) -> Path:
    """Copies of the library, side by side, with `count` skills in all."""
    skills = skills_in(library)
    for number, skill in enumerate(islice(cycle(skills), count)):
        path = destination / f"copy{number // len(skills)}" / skill.relative_to(library)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.hardlink_to(skill)
    return destination


def install(skills: Sequence[Path], project: Path, root: str = _OWN_ROOT) -> Path:
    """A project with the skills in one root. Folders of one name get numbers."""
    (project / ".git").mkdir(parents=True, exist_ok=True)
    for number, skill in enumerate(skills):
        folder = project / root / skill.parent.name
        _copy(
            skill, (folder.with_name(f"{folder.name}-{number}") if folder.exists() else folder) / "SKILL.md"
        )
    return project


def monorepo(skills: Sequence[Path], project: Path) -> Path:
    """Half of the skills are at the top, and each package inherits them beside a few of its own."""
    half = (len(skills) + 1) // 2
    install(skills[:half], project)
    for start in range(half, len(skills), _SKILLS_IN_A_PACKAGE):
        install(skills[start : start + _SKILLS_IN_A_PACKAGE], project, f"packages/p{start}/{_OWN_ROOT}")
    return project


def linked(skills: Sequence[Path], project: Path) -> Path:
    """As installers leave a project: the skills are in the shared root, and three agents link to each."""
    install(skills, project, _SHARED_ROOT)
    for root in (_OWN_ROOT, ".codex/skills", ".cursor/skills"):
        (project / root).mkdir(parents=True)
        for folder in (project / _SHARED_ROOT).iterdir():
            (project / root / folder.name).symlink_to(f"../../{_SHARED_ROOT}/{folder.name}")
    return project


def plugin(skills: Sequence[Path], project: Path) -> Path:
    """A marketplace with one plugin, which has the skills and a hook."""
    install(skills, project, "tides/skills")
    files = {
        ".claude-plugin/marketplace.json": {
            "name": "harbour",
            "owner": {"name": "Harbour"},
            "plugins": [{"name": "tides", "source": "./tides"}],
        },
        "tides/.claude-plugin/plugin.json": {"name": "tides", "version": "1.0.0"},
        "tides/hooks/hooks.json": {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "date"}]}]}},
    }
    for name, value in files.items():
        (project / name).parent.mkdir(exist_ok=True)
        (project / name).write_text(json.dumps(value, indent=2))
    return project


def add_config(project: Path) -> Path:
    (project / "skill-lsp.toml").write_text('exclude = ["drafts/"]\n\n[rules]\nlong-body = "warning"\n')
    return project


def add_other_files(project: Path, count: int) -> Path:
    (project / ".gitignore").write_text("*.log\nbuild/\n__pycache__/\n/dist\n")
    for number in range(count // _FILES_IN_A_FOLDER):
        folder = project / "src" / f"package{number // 100}" / f"module{number % 100}"
        folder.mkdir(parents=True)
        for index in range(_FILES_IN_A_FOLDER):
            (folder / f"file{index}.py").touch()
    return project


def commit(project: Path) -> Path:
    settings = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com", "-c", "gc.auto=0"]
    for arguments in (["init", "--quiet"], ["add", "--all"], ["commit", "--quiet", "--message", "Start"]):
        subprocess.run(["git", *settings, *arguments], cwd=project, check=True, capture_output=True)
    return project


def edit(skills: Sequence[Path]) -> None:
    for skill in skills:
        with skill.open("ab") as file:
            file.write(b"\nThen say what you did.\n")


def _copy(source: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, destination)
