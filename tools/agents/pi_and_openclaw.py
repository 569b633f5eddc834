"""Asks pi and OpenClaw which skills they load, and what they send to the model for a message.

OpenClaw has no notion of a project, so the project is made its workspace.
"""

import json
import re
from typing import TYPE_CHECKING, Any

import mock_model
from answers import UnreadableAnswer

if TYPE_CHECKING:
    from observe import AgentSandbox

Report = dict[str, Any]
_PI_SOURCES = ("skill", "prompt", "extension")
_OPENCLAW_INSTRUCTION = "Use the following explicitly referenced skills"


def pi(box: "AgentSandbox", messages: list[str]) -> Report:
    question = json.dumps({"id": "1", "type": "get_commands"})
    out, err = box.run("--mode", "rpc", *mock_model.PI_OPTIONS, stdin=question + "\n")
    answers = [line for line in map(json.loads, filter(None, out.split("\n"))) if line.get("id") == "1"]
    if not answers or any(command["source"] not in _PI_SOURCES for command in answers[0]["data"]["commands"]):
        raise UnreadableAnswer(out + err)
    skills = [
        {
            "name": command["name"].removeprefix("skill:"),
            "description": command["description"],
            "path": command["sourceInfo"]["path"],
        }
        for command in answers[0]["data"]["commands"]
        if command["source"] == "skill"
    ]
    prompts = {message: _sent("pi", box, message, r"(?s)<skill name=.*") for message in messages}
    return {"skills": skills, "errors": [], "prompts": prompts}


def openclaw(box: "AgentSandbox", messages: list[str]) -> Report:
    """Its list has no paths. A skill whose requirements are not met counts as left out."""
    out, _ = box.run("skills", "list", "--json", **mock_model.openclaw_variables(box))
    own = {path.name for path in (box.home / ".openclaw/plugin-skills").glob("*")}
    skills = [
        {"name": row["name"], "description": row["description"], "path": None}
        for row in json.loads(out)["skills"]
        if row["eligible"] and not row["blockedByAgentFilter"]
        if not row["bundled"] and not (row["source"] == "openclaw-extra" and row["name"] in own)
    ]
    instruction = rf"(?s){_OPENCLAW_INSTRUCTION}.*?(?=\n\nUser request:\n)"
    prompts = {message: _sent("openclaw", box, message, instruction) for message in messages}
    return {"skills": skills, "errors": [], "prompts": prompts}


def _sent(agent: str, box: "AgentSandbox", message: str, pattern: str) -> str | None:
    """The part of the user's message that matches, as the model gets it."""
    with mock_model.MockModel() as model:
        out, err = mock_model.send(agent, box, model, message)
    if not model.turns:
        raise UnreadableAnswer(out + err)
    said = [item["content"] for item in model.turns[0]["messages"] if item["role"] == "user"]
    matches = (re.search(pattern, text) for text in mock_model.strings(said))
    return next((match[0] for match in matches if match), None)
