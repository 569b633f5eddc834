"""Claude Code's subagents: where their files are, what each is called, and which tools it has."""

from collections.abc import Iterable, Iterator

from skill_lsp.document.frontmatter.fences import OWN_LINES
from skill_lsp.document.source import Document
from skill_lsp.document.yaml.dialects.bun_yaml import typed
from skill_lsp.document.yaml.header import Header
from skill_lsp.files.paths import name_of
from skill_lsp.targets.agents.claude_code.roots import project_paths, user_folder
from skill_lsp.targets.calling.delegation import Subagent, SubagentFile
from skill_lsp.targets.discovery.roots import Plugin
from skill_lsp.targets.environment import Environment
from skill_lsp.targets.naming import listed_names
from skill_lsp.text.faults import FILE_START
from skill_lsp.text.lists import split_items
from skill_lsp.text.wording import code

_NOT_FOR_READERS = frozenset(["Agent", "Edit", "NotebookEdit", "Write"])
GENERAL_PURPOSE = Subagent("general-purpose", "Built in. It can use any tool that a subagent may have.")
BUILT_IN = (
    GENERAL_PURPOSE,
    Subagent("Explore", "Built in. It searches and reads, and cannot edit.", withheld=_NOT_FOR_READERS),
    Subagent(
        "Plan", "Built in. It studies the code to make a plan, and cannot edit.", withheld=_NOT_FOR_READERS
    ),
    Subagent("claude", "Built in. It works as a background job."),
    Subagent("claude-code-guide", "Built in, in the terminal. It answers questions about Claude Code."),
    Subagent("statusline-setup", "Built in. It sets up the status line.", tools=frozenset(["Read", "Edit"])),
)
_MAIN_CONVERSATION_ONLY = ("AskUserQuestion", "EnterPlanMode", "ExitPlanMode", "ScheduleWakeup", "Workflow")
# Others come and go with the session, or have a stand-in, as `Bash` is for `Grep`.
_ALWAYS_OFFERED = ("Agent", "Bash", "Edit", "NotebookEdit", "Read", "Skill", "WebFetch", "WebSearch", "Write")
_FOR_MEMORY = frozenset(["Read", "Edit", "Write"])


def subagent_files(env: Environment, plugins: Iterable[Plugin]) -> list[SubagentFile]:
    folders = project_paths(env, ".claude/agents")
    if users := user_folder(env):
        folders.append(f"{users}/agents")
    files = [SubagentFile(path) for folder in folders for path, _ in _markdown_at(folder, "", env)]
    for plugin in plugins:
        for place in plugin.agents:
            found = _markdown_at(place, f"{plugin.name}:", env)
            files += [SubagentFile(path, plugin, prefix) for path, prefix in found]
    return files


def _markdown_at(
    path: str, prefix: str, env: Environment, *, follows_links: bool = True
) -> Iterator[tuple[str, str]]:
    """The file itself, or those in and below a folder. Each folder on the way adds to the prefix."""
    if path.endswith(".md"):
        yield path, prefix
        return
    # A link out of the project could lead to the whole disk.
    if not env.disk.may_read(path):
        return
    listing = env.disk.listing(path)
    yield from ((f"{path}/{name}", prefix) for name in listing.files[::-1] if name.endswith(".md"))
    for name in listing.folders:
        inner, is_link = f"{path}/{name}", name in listing.links
        # One link is followed on the way down, so that none can lead in a circle.
        if follows_links or not is_link:
            yield from _markdown_at(
                inner, f"{prefix}{name}:", env, follows_links=follows_links and not is_link
            )


def read_subagent(file: SubagentFile, document: Document) -> Subagent:
    """A plugin's needs no frontmatter. Any other needs a `name` and a `description`."""
    header, stem = document.frontmatter, name_of(file.path).removesuffix(".md")
    if header is None:
        is_known_to_lack = not (file.plugin or document.unreadable or document.split(OWN_LINES))
        return Subagent(file.prefix + stem, "", file, flaw="has no frontmatter" if is_known_to_lack else None)
    name, description = _text(header, "name"), _text(header, "description")
    tools = _tools(header, "tools")
    if tools is not None and "memory" in header.entries:
        tools |= _FOR_MEMORY
    return Subagent(
        file.prefix + (name or stem),
        description,
        file,
        header.value_span(header.entries["name"]) if name else FILE_START,
        tuple(dict.fromkeys(one.span.of(document.text) for one in listed_names(header, "skills", "preload"))),
        None if tools is None or "*" in tools else tools,
        _tools(header, "disallowedTools") or frozenset(),
        None if file.plugin else _flaw(name, description),
    )


def _flaw(name: str, description: str) -> str | None:
    if not (name and description):
        return f"has no `{'description' if name else 'name'}`"
    return "has a colon in its `name`" if ":" in name else None


def _text(header: Header, key: str) -> str:
    pair = header.entries.get(key)
    return pair[1].text if pair and pair[1].kind == "scalar" and isinstance(typed(pair[1]), str) else ""


def _tools(header: Header, key: str) -> frozenset[str] | None:
    """A rule such as `Bash(git *)` stands for its whole tool here."""
    pair = header.entries.get(key)
    if pair is None or (pair[1].kind != "list" and not _text(header, key)):
        return None
    nodes = pair[1].children if pair[1].kind == "list" else [pair[1]]
    return frozenset(tool_in(rule) for node in nodes for _, rule in split_items(node.text, "rules"))


def tool_in(rule: str) -> str:
    name = rule.partition("(")[0]
    return "Agent" if name == "Task" else name


def why_lacks(subagent: Subagent | None, written: str) -> str | None:
    tool = tool_in(written)
    if tool in _MAIN_CONVERSATION_ONLY:
        # A subagent in plan mode can leave it.
        may_have_it = tool == "ExitPlanMode" and not (subagent and subagent.file is None)
        return None if may_have_it else f"A fork has no {code(tool)} tool"
    if subagent is None or tool not in _ALWAYS_OFFERED:
        return None
    is_left_out = tool in subagent.withheld or (subagent.tools is not None and tool not in subagent.tools)
    return f"The subagent {code(subagent.name)} has no {code(tool)} tool" if is_left_out else None
