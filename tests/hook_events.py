"""What the real agents told `skill-lsp hook`, and its answers, as tools/agents/try_hooks.py recorded them."""

import json
from pathlib import Path

RECORDED = list(map(json.loads, Path(__file__).with_suffix(".jsonl").read_bytes().splitlines()))


def event_in(box, row):
    """The event, as if the agent had worked in the sandbox's project."""
    return json.dumps(row["event"]).replace("{project}", json.dumps(str(box.project))[1:-1])
