from contextlib import nullcontext

import pytest
from without_cues import without_cues

from skill_lsp.lint.example import EXAMPLE_PATH, Example, sample
from skill_lsp.lint.manual import example_files


@pytest.fixture(autouse=True, params=[nullcontext, without_cues], ids=["cues", "no-cues"])
def cues(request):
    """Every test of a rule runs twice, since cues must not change a result."""
    with request.param():
        yield


@pytest.fixture
def lint(box):
    """Checks one skill in a target's own root, and gives each finding's rule and marked text."""

    def check(
        body="List the tides.",
        fields="",
        *,
        target="claude-code",
        beside=None,
        rules=(),
        mode=0o755,
        **header,
    ):
        files = {EXAMPLE_PATH: sample(fields, body, **header)}
        files |= {f"tide-table/{path}": text for path, text in (beside or {}).items()}
        written = example_files(Example(target, files, files), files)
        box.write(written)
        for path in written:
            if path.endswith(".sh"):
                box.path(path).chmod(mode)
        box.write({"skill-lsp.toml": "[rules]\n" + "".join(f'{rule} = "on"\n' for rule in rules)})
        return [(rule, marked) for rule, _, marked in box.spots("--target", target)]

    return check
