"""What each of a skill's files is for, judged by its path, so that a rule reads only what it needs."""

import re
from functools import lru_cache
from typing import Literal

from skill_lsp.targets.discovery.roots import MARKDOWN_SUFFIXES

# skill: the skill's own file. reference: Markdown that the model reads. script: a program that it runs.
# text: any other, such as a README, a template or settings. fixture: tests, and code from elsewhere.
# data: images, archives and all else that its name does not show to be text.
ResourceKind = Literal["skill", "reference", "script", "text", "fixture", "data"]

SHELL_SUFFIXES = ("sh", "bash", "zsh")
SCRIPT_SUFFIXES = (*SHELL_SUFFIXES, *"py js mjs cjs ts mts rb pl php ps1".split())
SCRIPT_FOLDERS = ("scripts", "bin", "hooks")
REFERENCE_FOLDERS = ("references", "reference", "resources")
USUAL_FOLDERS = (*REFERENCE_FOLDERS, "scripts", "assets", "templates", "examples")
_KINDS: dict[str, ResourceKind] = {
    **dict.fromkeys(SCRIPT_SUFFIXES, "script"),
    **{suffix.removeprefix("."): "reference" for suffix in MARKDOWN_SUFFIXES},
    **dict.fromkeys("txt json jsonc yaml yml toml ini cfg conf env pem key bat cmd".split(), "text"),
}
_FIXTURE_FOLDERS = frozenset(
    "test tests __tests__ testdata fixture fixtures __fixtures__ __mocks__ evals benchmarks "
    "vendor vendored third_party third-party venv site-packages dist".split()
)
_FIXTURE_NAME = re.compile(r"^test[_-]|[._-](?:test|spec|min|bundle)\.\w+$|-lock\.\w+$")
# What is in these is copied or shown, so its paths and commands are for another place.
_TEMPLATE_FOLDERS = frozenset("assets template templates example examples samples".split())
_SAMPLE_NAME = re.compile(r"template|(?:example|sample)(?!s)")
_FOR_PEOPLE = re.compile(r"(?:readme|changelog|contributing|license|notice)\b")


# Skills repeat each other's file names, and several rules ask about each.
@lru_cache(maxsize=1024)
def kind_of(relative: str) -> ResourceKind:
    """`relative` starts at the skill's folder."""
    *folders, name = relative.lower().split("/")
    if "." in name:
        kind = "text" if name.startswith(".env") else _KINDS.get(name.rpartition(".")[2], "data")
    else:
        kind = "script" if folders and folders[-1] in SCRIPT_FOLDERS else "data"
    if kind == "data":
        return kind
    if not _FIXTURE_FOLDERS.isdisjoint(folders) or (kind != "reference" and _FIXTURE_NAME.search(name)):
        return "fixture"
    if not _TEMPLATE_FOLDERS.isdisjoint(folders) or (kind == "reference" and _SAMPLE_NAME.search(name)):
        return "text"
    is_for_people = kind == "reference" and "references" not in folders and _FOR_PEOPLE.match(name)
    return "text" if is_for_people else kind
