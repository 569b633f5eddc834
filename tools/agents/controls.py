"""Cases whose answer is known: one plain skill, which every program must take.

An observer can misread a new format and not notice. So before a program's cases are recorded, its observer
has to get one of these right for each way in which the cases ask.
"""

import json

from case_files import Case

_NAME, _DESCRIPTION, _BODY = "tide-table", "MARKdescription Lists the tides.", "Say when the tide turns."
_SKILL = f"---\nname: {_NAME}\ndescription: {_DESCRIPTION}\n---\n{_BODY}\n"
_MANIFESTS = (".claude-plugin/plugin.json", ".codex-plugin/plugin.json", "gemini-extension.json")
_CALLS = {"pi": f"/skill:{_NAME}", "openclaw": f"${_NAME}"}


def control_for(case: Case, agent: str) -> Case:
    """The control that asks in the same way as `case`."""
    if "install" in case:
        manifest = json.dumps({"name": "harbour", "version": "1.0.0"})
        files = dict.fromkeys(_MANIFESTS, manifest) | {f"skills/{_NAME}/SKILL.md": _SKILL}
        return {"name": "control, installed", "files": files, "install": ["harbour"]}
    files = {f"{{root}}/{_NAME}/SKILL.md": _SKILL}
    if "message" in case:
        return {"name": "control, sent", "files": files, "message": "Hello."}
    if case.get("send"):
        return {"name": "control, called", "files": files, "send": [_CALLS.get(agent, f"/{_NAME}")]}
    return {"name": "control, listed", "files": files}


def is_right(record: Case) -> bool:
    if "listing" in record:
        return any(_NAME in line for line in record["listing"])
    # A plugin's skill may have a prefix, and some programs give no description.
    found = [(s["name"].rpartition(":")[2], s["description"] or _DESCRIPTION) for s in record["skills"]]
    prompts = record.get("prompts", {}).values()
    return found == [(_NAME, _DESCRIPTION)] and all(_NAME in (prompt or "") for prompt in prompts)
