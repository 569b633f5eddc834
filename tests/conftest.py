import os

import pytest
from sandbox import Sandbox

_AGENT_VARIABLES = (
    "XDG_", "ANTHROPIC_", "CLAUDE_", "CODEX_", "COPILOT_", "GEMINI_", "OPENCODE_", "CMAGENT_", "NEENEE_",
    "ANTARES_", "INFER_", "NO_COLOR", "FORCE_COLOR", "SKILL_CHAR_BUDGET", "SLASH_COMMAND_",
    "COLUMNS",
)  # fmt: skip


@pytest.fixture
def box(tmp_path, monkeypatch):
    """An empty repository as the working directory, with an empty home folder."""
    sandbox = Sandbox(tmp_path.resolve())
    for name in list(os.environ):
        if name.startswith(_AGENT_VARIABLES):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(sandbox.home))
    monkeypatch.setenv("USERPROFILE", str(sandbox.home))
    monkeypatch.chdir(sandbox.project)
    return sandbox
