"""Changes that authors make to a plugin. Each has several forms, of which some do harm and some do none."""

import posixpath
from collections.abc import Callable
from typing import Any

from case_files import MAY_SHIP
from plugin_layouts import Json, Kit

_GONE = object()
_TEXT_SLIPS: list[Callable[[str], str]] = [
    lambda text: text.rstrip()[:-1].rstrip() + ",}\n",
    lambda text: "// Keep in step with the README.\n" + text,
    lambda text: "\ufeff" + text,
    lambda text: text.replace("\n", "\r\n"),
    lambda text: text.replace('"name"', "'name'", 1),
    lambda text: text.replace(",", "", 1),
    lambda text: text.rstrip()[:-1],
    lambda text: "",
]
_ABOUT: dict[str, list[Any]] = {
    "version": [1, "", "2.0.0-beta.1", "next one", _GONE],
    "description": ["Tides.", ["Tides."], None],
    "author": ["Harbour Office", {"name": "Harbour Office"}, {"email": "office@example.com"}],
    "homepage": ["example.com", "https://example.com"],
    "repository": [{"type": "git", "url": "https://example.com/x.git"}, "https://example.com/x.git"],
    "keywords": ["tides", ["tides"], [1]],
    "category": ["Tools", ["Tools"]],
    "tags": ["tides", ["tides"]],
    "team": ["pilots"],
}
_NAMES = [_GONE, "", "Harbour Tools", "Harbour", "harbour_tools", "harbour.tools", "@quay/tools", 7]
_OPTION = {"type": "string", "title": "Port", "description": "Your port."}
_HANDLER = {"type": "command", "command": "date"}


def _set(holder: Json, key: str, value: Any) -> None:
    if value is _GONE:
        holder.pop(key, None)
    else:
        holder[key] = value


def _set_one(kit: Kit, holder: Json, choices: dict[str, list[Any]]) -> None:
    key = kit.chance.choice(list(choices))
    _set(holder, key, kit.chance.choice(choices[key]))


def _respelt(kit: Kit, path: str) -> str:
    bare = path.removeprefix("./")
    forms = [path, path, f"{path}/", bare, f"/{bare}", f"../{bare}", path.replace("/", "\\"), f"{path}x"]
    forms += [f"./{bare.title()}", f"${{CLAUDE_PLUGIN_ROOT}}/{bare}", f"{posixpath.dirname(path)}/*"]
    return kit.chance.choice(forms if not path.endswith((".md", ".json")) else forms[:2] + forms[3:])


def manifest_text(kit: Kit) -> None:
    kit.repository.spoilers[kit.manifest_path] = kit.chance.choice(_TEXT_SLIPS)


def marketplace_text(kit: Kit) -> None:
    kit.repository.spoilers[kit.repository.marketplace_path] = kit.chance.choice(_TEXT_SLIPS)


def manifest_name(kit: Kit) -> None:
    _set(kit.manifest, "name", kit.chance.choice(_NAMES))


def entry_name(kit: Kit) -> None:
    others = [other.name for other in kit.repository.plugins]
    _set(kit.entry, "name", kit.chance.choice([*_NAMES, *others]))


def manifest_field(kit: Kit) -> None:
    _set_one(kit, kit.manifest, _ABOUT)


def entry_field(kit: Kit) -> None:
    _set_one(kit, kit.entry, _ABOUT | {"strict": ["false", True]})


def marketplace_field(kit: Kit) -> None:
    names = ["Quay Side", "quay.side", "quay_side", "claude-plugins", "agent-skills", "claude-skills", _GONE]
    choices = {
        "name": names,
        "owner": [_GONE, "Harbour Office", {}, {"name": "Pilots", "url": "https://example.com"}],
        "metadata": [{"version": 1}, {"description": "Quayside."}, "Quayside."],
        "version": [1, "1.0.0"],
    }
    _set_one(kit, kit.repository.marketplace, choices)


def source(kit: Kit) -> None:
    path = (
        kit.chance.choice([".", "./", "", "../"]) if kit.folder == "." else _respelt(kit, f"./{kit.folder}")
    )
    forms = [path, path, path, {"source": "local", "path": path}, {"path": path}, _GONE]
    _set(kit.entry, "source", kit.chance.choice(forms))


def plugin_root(kit: Kit) -> None:
    kit.repository.marketplace["metadata"] = {"pluginRoot": f"./{posixpath.dirname(kit.folder)}"}
    if kit.folder != "." and kit.chance.random() < 0.7:
        kit.entry["source"] = kit.chance.choice([kit.name, f"./{kit.name}"])


def unlisted(kit: Kit) -> None:
    entries = kit.repository.marketplace["plugins"]
    if len(entries) > 1 and kit.is_listed and kit.has_manifest:
        kit.is_listed = False
        entries[:] = [entry for entry in entries if entry is not kit.entry]
        files = kit.repository.files
        for path in [path for path in files if path.startswith(f"{kit.folder}/") and path.endswith(".md")]:
            files[path] = files[path].replace("description: Ships", f"description: {MAY_SHIP}")


def more_skills(kit: Kit) -> None:
    skill = kit.skill(kit.chance.choice(["extra", "lib/skills"]))
    kit.declare("skills", _respelt(kit, kit.chance.choice([skill, posixpath.dirname(skill)])))


def skill_file_named(kit: Kit) -> None:
    kit.declare("skills", f"{kit.skill('extra')}/SKILL.md")


def skills_in_entry(kit: Kit) -> None:
    """In the marketplace's own folder, an author who does this may mean to leave out the rest."""
    usual = ["./skills"] if kit.style == "top" and kit.agent == "claude-code" else []
    kit.declare("skills", *usual, kit.skill("listed"), where=kit.entry)


def skills_of_another_type(kit: Kit) -> None:
    kit.settings["skills"] = kit.chance.choice([True, {"tides": "./skills"}, [{"path": "./skills"}]])


def usual_skills_named(kit: Kit) -> None:
    if kit.style != "single" and "skills" not in kit.settings:
        kit.settings["skills"] = _respelt(kit, "./skills")


def new_skill(kit: Kit) -> None:
    if kit.style != "single":
        kit.skill("skills", MAY_SHIP)


def nested_skill(kit: Kit) -> None:
    if kit.style not in ("single", "library"):
        skill = kit.skill("skills/coastal")
        if kit.agent == "claude-code" and kit.chance.random() < 0.5:
            kit.declare("skills", kit.chance.choice([skill, "./skills/coastal"]))


def beside_manifest(kit: Kit) -> None:
    folder = ".codex-plugin" if kit.agent == "codex" else ".claude-plugin"
    if kit.has_manifest:
        skill = kit.skill(f"{folder}/skills")
        if kit.chance.random() < 0.4:
            kit.declare(
                "skills", kit.chance.choice([posixpath.dirname(skill), skill.replace(f"/{folder}", "")])
            )


def stray_skill(kit: Kit) -> None:
    kit.skill(kit.chance.choice(["tests/fixtures", "templates", "docs/examples"]), "Unrelated")


def not_strict(kit: Kit) -> None:
    kit.entry["strict"] = False
    if kit.style != "library" and kit.chance.random() < 0.6:
        kit.declare("commands", kit.command("listed"), where=kit.entry)


def more_commands(kit: Kit) -> None:
    command = kit.command(kit.chance.choice(["prompts", "lib/prompts"]))
    kit.declare("commands", _respelt(kit, kit.chance.choice([command, posixpath.dirname(command)])))


def commands_map(kit: Kit) -> None:
    forms: list[Callable[[], Any]] = [
        lambda: {"source": kit.command("docs")},
        lambda: {"source": _respelt(kit, kit.command("docs"))},
        lambda: {"source": kit.command("docs", "Unrelated"), "description": kit.about()},
        lambda: {"content": "Report it.", "description": kit.about(), "argumentHint": "[port]"},
        lambda: {"content": "Report it.", "description": kit.about(), "allowedTools": "Bash"},
        lambda: {"description": kit.about()},
        lambda: kit.command("docs"),
    ]
    chosen = kit.chance.choices(forms, [4, 2, 2, 4, 1, 1, 1], k=kit.chance.randint(1, 2))
    kit.settings.setdefault("commands", {kit.repository.fresh_name(): form() for form in chosen})


def command_hides_skill(kit: Kit) -> None:
    if kit.style in ("top", "shelf"):
        kit.command("commands", MAY_SHIP, posixpath.basename(kit.skill("skills", MAY_SHIP)))


def linked_skill(kit: Kit) -> None:
    if kit.style in ("top", "shelf"):
        skill = kit.skill(kit.chance.choice(["vendor", posixpath.relpath("/shared", f"/{kit.folder}")]))
        inner = kit.chance.choice(["", "", "/SKILL.md"])
        kit.link(f"skills/{posixpath.basename(skill)}{inner}", kit.path(skill) + inner)


def linked_folder(kit: Kit) -> None:
    name = kit.repository.fresh_name()
    kit.skill(posixpath.relpath(f"/common/{name}", f"/{kit.folder}"))
    kit.link(name, f"common/{name}")
    kit.declare("skills", f"./{name}")


def linked_command(kit: Kit) -> None:
    if kit.style in ("top", "shelf"):
        command = kit.command(
            kit.chance.choice(["vendor", posixpath.relpath("/shared", f"/{kit.folder}")]), MAY_SHIP
        )
        kit.link(f"commands/{posixpath.basename(command)}", kit.path(command))


def _events(kit: Kit) -> Json:
    event = kit.chance.choice(["PreToolUse", "PermissionRequest", "Stop", "PostToolUse"])
    groups = [
        [{"matcher": "Bash", "hooks": [_HANDLER]}],
        [{"hooks": [_HANDLER | {"timeout": 5}]}],
        [{"hooks": [_HANDLER | {"timeout": "5"}]}],
        [{"hooks": [{"command": "date"}]}],
        [{"hooks": [{"type": "script", "command": "date"}]}],
        [{"matcher": {"tool": "Bash"}, "hooks": [_HANDLER]}],
        [_HANDLER],
        {"hooks": [_HANDLER]},
    ]
    return kit.hooks() | ({event: kit.chance.choice(groups)} if kit.chance.random() < 0.7 else {})


def hooks_file(kit: Kit) -> None:
    path = "hooks/hooks.json"
    if kit.path(path) not in kit.repository.files:
        events = _events(kit)
        forms = [{"hooks": events}, {"description": "Checks.", "hooks": events}, events, {"hooks": [events]}]
        kit.write(path, kit.chance.choices(forms, [4, 2, 2, 1])[0])
        if kit.chance.random() < 0.2:
            kit.repository.spoilers[kit.path(path)] = kit.chance.choice(_TEXT_SLIPS)


def hooks_declared(kit: Kit) -> None:
    form = kit.chance.choice(["file", "file", "inline", "inline", "wrapped"])
    if form == "file":
        path = f"config/{kit.repository.fresh_name()}.json"
        kit.write(path, {"hooks": _events(kit)})
        kit.settings["hooks"] = _respelt(kit, f"./{path}")
    else:
        kit.settings["hooks"] = _events(kit) if form == "inline" else {"hooks": _events(kit)}


def other_components(kit: Kit) -> None:
    kit.write("agents/reader.md", "---\nname: reader\ndescription: Reads gauges.\n---\nRead them.\n")
    siblings = [other.name for other in kit.repository.plugins]
    choices: dict[str, list[Any]] = {
        "agents": ["./agents", ["./agents/reader.md"], "agents/reader.md", "./agents/writer.md"],
        "mcpServers": [{"gauge": {"command": "true"}}, {"gauge": {"url": "http://127.0.0.1:9"}}, ".mcp.json"],
        "userConfig": [{"port": _OPTION}, {"port": {"type": "string"}}, {"home-port": _OPTION}],
        "dependencies": [["almanac"], {"almanac": "1.0"}, siblings[:1]],
    }
    _set_one(kit, kit.settings, choices)


def policy(kit: Kit) -> None:
    forms = [
        {"installation": "AVAILABLE", "authentication": "ON_USE"},
        {"authentication": "NONE"},
        "AVAILABLE",
    ]
    kit.entry["policy"] = kit.chance.choice(forms)


def portable(kit: Kit) -> None:
    if kit.repository.files.pop(kit.manifest_path, None) and "skills" not in kit.manifest:
        version = kit.chance.choice(["1.0.0", "1.0.0", "1.1.0"])
        kit.manifest["$schema"] = f"https://agent-plugins.org/schemas/{version}/plugin.schema.json"
        kit.manifest_path = kit.path("plugin.json")
        kit.repository.files[kit.manifest_path] = kit.manifest


_ANY = [manifest_text, manifest_name, manifest_field, new_skill, nested_skill, stray_skill, linked_skill]
_LISTED = [
    *_ANY,
    *(marketplace_text, marketplace_field, entry_name, entry_field, source, unlisted, linked_folder),
    *(more_skills, skill_file_named, skills_in_entry, skills_of_another_type, usual_skills_named),
]
CHANGES: dict[str, list[Callable[[Kit], None]]] = {
    "claude-code": [
        *_LISTED,
        *(plugin_root, beside_manifest, not_strict, more_commands, commands_map, command_hides_skill),
        *(linked_command, hooks_file, hooks_declared, other_components),
    ],
    "codex": [*_LISTED, beside_manifest, policy, portable],
    "copilot": [*_LISTED, plugin_root, more_commands, linked_command, portable],
    "gemini": _ANY,
}
