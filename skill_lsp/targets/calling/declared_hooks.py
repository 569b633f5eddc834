"""The hooks and servers that a file declares, in the form of any agent, valid or not.

Agents differ in how deep a handler lies and in what they call its command, and agree on the rest. A hook that
one release drops may run in the next, so whoever reviews a skill is shown them all.
"""

from collections.abc import Iterator

from skill_lsp.document.yaml.header import Header
from skill_lsp.document.yaml.tree import Node
from skill_lsp.text.edits import Span
from skill_lsp.text.records import NamedTuple

# Where agents look for them, besides a plugin's manifests and the files that those name.
USUAL_FILES = (
    "hooks/hooks.json", "hooks.json", ".mcp.json", "mcp.json", ".claude/settings.json",
    ".claude/settings.local.json", ".gemini/settings.json", ".codex/hooks.json", ".cursor/hooks.json",
    ".cursor/mcp.json",
)  # fmt: skip
USUAL_FOLDERS = (".github/hooks",)
_COMMANDS = ("command", "bash", "powershell")
_OTHER_ACTIONS = ("url", "httpUrl", "tool", "prompt")
_SERVERS = "mcpServers"
# In a manifest, these may name a file in place of saying it all.
SETTINGS_WITH_PATHS = ("hooks", _SERVERS)


class DeclaredHook(NamedTuple):
    """What a grant for a hook covers. Its name, its timeout and its place among the others are left out."""

    event: str
    matcher: str
    # A command, or else an address, a tool or a prompt.
    action: str
    span: Span
    is_prompt: bool


def declared_hooks(header: Header, holder: Node | None = None) -> Iterator[DeclaredHook]:
    """Under `hooks`, at the top of frontmatter or of a JSON file, or in the map `holder`."""
    if pair := header.entries_of(holder or header.root).get("hooks"):
        yield from _handlers(header, pair[1], (), ())


def declared_in_json(
    header: Header, holder: Node | None = None, *, is_mcp_file: bool = False
) -> Iterator[DeclaredHook]:
    """An MCP server starts with the session, so it counts as a hook."""
    yield from declared_hooks(header, holder)
    pair = header.entries_of(holder or header.root).get(_SERVERS)
    if pair or is_mcp_file:
        for name, (_, server) in header.entries_of(pair[1] if pair else header.root).items():
            yield from _handlers(header, server, (f"MCP server {name}",), ())


def _handlers(
    header: Header, node: Node, events: tuple[str, ...], matchers: tuple[str, ...]
) -> Iterator[DeclaredHook]:
    if node.kind == "list":
        for item in node.children:
            yield from _handlers(header, item, events, matchers)
        return
    values = {key: value for key, (_, value) in header.entries_of(node).items()}
    events = events or _texts(values.get("events"))
    matchers += _texts(values.get("matcher")) + _texts(values.get("if"))
    commands = [key for key in _COMMANDS if _texts(values.get(key))]
    actions = commands or [key for key in _OTHER_ACTIONS if _texts(values.get(key))][:1]
    matcher = ", ".join(one for one in matchers if one not in ("*", ".*"))
    for key in actions:
        action = " ".join(_texts(values[key]) + _texts(values.get("args")))
        for event in events:
            yield DeclaredHook(event, matcher, action, header.span(values[key]), key == "prompt")
    for key, value in values.items():
        if key == "hooks" or not (events or actions):
            yield from _handlers(header, value, events if key == "hooks" else (key,), matchers)


def _texts(node: Node | None) -> tuple[str, ...]:
    if node is None or node.kind == "map":
        return ()
    return tuple(filter(None, (item.text.strip() for item in node.children or [node])))
