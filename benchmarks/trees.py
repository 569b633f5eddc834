"""Lays a folder's SKILL.md files out in the shapes that the benchmark times."""

import shutil
from collections.abc import Sequence
from pathlib import Path

_FILES_IN_A_FOLDER = 20


def skills_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("SKILL.md") if path.is_file() and not path.is_symlink())


def copy_alone(skills: Sequence[Path], source: Path, destination: Path) -> Path:
    """The same tree with no other file."""
    for skill in skills:
        _copy(skill, destination / skill.relative_to(source))
    return destination


def install(skills: Sequence[Path], project: Path) -> Path:
    """A project with the skills in one root. Folders of one name get numbers."""
    (project / ".git").mkdir(parents=True)
    for number, skill in enumerate(skills):
        folder = project / ".claude/skills" / skill.parent.name
        _copy(
            skill, (folder.with_name(f"{folder.name}-{number}") if folder.exists() else folder) / "SKILL.md"
        )
    return project


def add_other_files(project: Path, count: int) -> Path:
    (project / ".gitignore").write_text("*.log\nbuild/\n__pycache__/\n/dist\n")
    for number in range(count // _FILES_IN_A_FOLDER):
        folder = project / "src" / f"package{number // 100}" / f"module{number % 100}"
        folder.mkdir(parents=True)
        for index in range(_FILES_IN_A_FOLDER):
            (folder / f"file{index}.py").touch()
    return project


def _copy(source: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, destination)
