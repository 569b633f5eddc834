"""What a skill needs of the machine, under `metadata.openclaw`. Unmet, it leaves the skill out silently."""

import sys
from typing import Any

from skill_lsp.document.json.reader import JsonReader
from skill_lsp.files.programs import has_program
from skill_lsp.targets.agents.openclaw.frontmatter import text_of
from skill_lsp.targets.agents.openclaw.settings import JSON5, SETTINGS_FILE, OpenClawSettings
from skill_lsp.targets.environment import setting, strings
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.text.faults import FaultKind
from skill_lsp.text.javascript import to_string, trim
from skill_lsp.text.records import NamedTuple
from skill_lsp.text.wording import code, series

_KEYS = ("openclaw", "clawdbot")
_ON_BY_DEFAULT = ("browser.enabled", "browser.evaluateEnabled")


class Needs(NamedTuple):
    systems: tuple[str, ...] = ()
    programs: tuple[str, ...] = ()
    any_program: tuple[str, ...] = ()
    variables: tuple[str, ...] = ()
    settings: tuple[str, ...] = ()
    # The variable that the `apiKey` of the skill's entry in the settings stands for, and that entry's key.
    key_variable: str | None = None
    skill_key: str | None = None


class OpenClawTraits(NamedTuple):
    needs: Needs = Needs()
    # The description as the model gets it, if it has control characters. People are shown it without them.
    raw_description: str | None = None


def read_needs(skill: ParsedSkill) -> Needs:
    """OpenClaw turns `metadata` into text, and parses that again as JSON5."""
    if skill.header is None or not any(key in skill.header.excerpt.text for key in _KEYS):
        return Needs()
    reader = JsonReader(text_of(skill, "metadata") or "{}")
    if reader.faults(JSON5):
        _report_unread(skill)
        return Needs()
    blocks = (setting(reader.value, key) for key in _KEYS)
    own = next((block for block in blocks if isinstance(block, dict | list)), None)
    requires = None if setting(own, "always") is True else setting(own, "requires")
    programs, any_program, variables, settings = (
        _names(setting(requires, key)) for key in ("bins", "anyBins", "env", "config")
    )
    key_variable, skill_key = (_text(setting(own, key)) for key in ("primaryEnv", "skillKey"))
    return Needs(
        _names(setting(own, "os")), programs, any_program, variables, settings, key_variable, skill_key
    )


def _report_unread(skill: ParsedSkill) -> None:
    key = next((key for key in _KEYS if skill.header and skill.header.find(("metadata", key))), None)
    if key is None:
        return
    cause = "`metadata` starts on its key's line, and that line alone is not JSON5"
    remedy = "Start the value on the next line, indented."
    fault = FaultKind.UNPORTABLE_YAML.at(skill.key_span("metadata"), cause, remedy)
    skill.report(fault.costing("alters", f"ignore `metadata.{key}`").in_field("metadata"))


def _text(value: object) -> str | None:
    return value if isinstance(value, str) and value else None


def _names(value: object) -> tuple[str, ...]:
    items = value.split(",") if isinstance(value, str) else value if isinstance(value, list) else []
    return tuple(filter(None, (trim(to_string(item)) for item in items if item is not None)))


def unmet_need(name: str, needs: Needs, settings: OpenClawSettings) -> str | None:
    """Why this machine does not get the skill."""
    env, entry = settings.env, settings.entry(needs.skill_key or name)
    if needs.systems and sys.platform not in needs.systems:
        return f"It is only for {series(map(code, needs.systems))}"
    for variable in needs.variables:
        values = [env.variables.get(variable, ""), *strings(entry, "env", variable)]
        has_key = variable == needs.key_variable and _is_on(setting(entry, "apiKey"))
        if not has_key and not any(map(trim, values)):
            return f"It requires the variable {code(variable)}, which is not set"
    for path in needs.settings:
        value = setting(settings.values, *filter(None, path.split(".")))
        if not (path in _ON_BY_DEFAULT if value is None else _is_on(value)):
            return f"It requires {code(path)}, which is not on in `{SETTINGS_FILE}`"
    search_path = env.variables.get("PATH")
    for program in needs.programs:
        if not has_program(program, search_path):
            return f"It requires {code(program)}, which is not on PATH"
    if needs.any_program and not any(has_program(program, search_path) for program in needs.any_program):
        return f"It requires {series(map(code, needs.any_program), 'or')} to be on PATH"
    return None


def _is_on(value: Any) -> bool:
    return isinstance(value, dict | list) or bool(trim(value) if isinstance(value, str) else value)
