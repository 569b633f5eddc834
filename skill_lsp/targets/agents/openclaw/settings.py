"""OpenClaw's settings, as far as they affect skills. Those of its default agent apply."""

import sys
from typing import Any

from skill_lsp.document.json.mistakes import Mistake
from skill_lsp.document.json.reader import WITH_COMMENTS, JsonDialect, json_in
from skill_lsp.document.source import Document
from skill_lsp.targets.config_files import json_object
from skill_lsp.targets.environment import Environment, setting, strings

STATE_FOLDER = ".openclaw"
SETTINGS_FILE = "openclaw.json"
JSON5: JsonDialect = WITH_COMMENTS | {
    Mistake.SINGLE_QUOTES,
    Mistake.UNQUOTED_KEY,
    Mistake.SPECIAL_SPACE,
    Mistake.CONTROL_CHARACTER,
    Mistake.BAD_ESCAPE,
    Mistake.ESCAPED_APOSTROPHE,
}
# Valid in JSON5, as `0x1F` and `.5` are, although our parser stops at them.
_UNREAD = frozenset({Mistake.BAD_NUMBER, Mistake.NAN, Mistake.INFINITY})
_DEFAULT_AGENT = "main"
_DEFAULT_LIMITS = {
    "maxCandidatesPerRoot": 300,
    "maxSkillsLoadedPerSource": 200,
    "maxSkillFileBytes": 256_000,
    "maxSkillsInPrompt": 150,
    "maxSkillsPromptChars": 18_000,
}


class OpenClawSettings:
    """`state` is OpenClaw's folder, which is `~/.openclaw` unless a variable moves it."""

    def __init__(self, env: Environment, state: str | None) -> None:
        self.env = env
        self.state = state
        path = self._path_in("OPENCLAW_CONFIG_PATH") or (state and f"{state}/{SETTINGS_FILE}")
        self.values = env.config(path, _parse)
        agents = setting(self.values, "agents", "entries")
        names = list(agents) if isinstance(agents, dict) else []
        marked = [name for name in names if setting(agents, name, "default") is True]
        self.agent_id: str = (marked or (names if len(names) == 1 else [_DEFAULT_AGENT]))[0]
        self._agent = setting(agents, self.agent_id)

    def workspace(self) -> str | None:
        paths = map(self.env.path_from, strings(self._of_agent("workspace")))
        usual = self.state and f"{self.state}/workspace"
        return next(paths, None) or self._path_in("OPENCLAW_WORKSPACE_DIR") or usual

    def folders(self, key: str) -> list[str]:
        """Those that a setting under `skills.load` lists."""
        written = strings(self.values, "skills", "load", key)
        return list(filter(None, (self.env.path_from(path.strip()) for path in written)))

    def limit(self, key: str) -> int:
        given = setting(self._agent, "skillsLimits", key), setting(self.values, "skills", "limits", key)
        limit = next((value for value in given if isinstance(value, int)), _DEFAULT_LIMITS[key])
        return min(max(limit, 0), sys.maxsize)

    def entry(self, skill_key: str) -> Any:
        return setting(self.values, "skills", "entries", skill_key)

    def switched_off_by(self, name: str, skill_key: str) -> str | None:
        """The setting that keeps a skill from the agent."""
        if setting(self.entry(skill_key), "enabled") is False:
            return "`skills.entries`"
        allowed = self._of_agent("skills")
        if isinstance(allowed, list) and name not in map(str.strip, strings(allowed)):
            return "the agent's list of `skills`"
        return None

    def _of_agent(self, key: str) -> Any:
        own = setting(self._agent, key)
        return setting(self.values, "agents", "defaults", key) if own is None else own

    def _path_in(self, variable: str) -> str | None:
        return self.env.path_from(self.env.variables.get(variable, "").strip())


def _parse(document: Document) -> dict[str, Any]:
    reader = json_in(document)
    if reader.value is None and not reader.faults(JSON5 | _UNREAD):
        return {}
    return json_object(reader, JSON5)
