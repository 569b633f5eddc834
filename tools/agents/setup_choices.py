"""The models, settings and plugins that a generated set-up may have, for each agent."""

import json
from typing import Any

from setup_builder import AgentChoices, SetUp


def _plugin(setup: SetUp, folder: str, manifest: str) -> str:
    """Writes a plugin with a few skills below `folder`, and gives its name."""
    name = f"kit-{setup.chance.randint(1, 999)}"
    setup.files[f"{folder}/{name}/{manifest}"] = json.dumps({"name": name, "version": "1.0.0"})
    taken = list(setup.names)
    for _ in range(setup.chance.randint(1, 3)):
        repeated = setup.chance.choice(taken) if setup.chance.random() < 0.15 else ""
        setup.add_skill(f"{folder}/{name}/skills", setup.chance.randint(20, 400), repeated)
    return name


def _marketplace(setup: SetUp, path: str, manifest: str, install: str) -> list[str]:
    """Installs one or two plugins from a local marketplace, and gives their ids."""
    names = [_plugin(setup, "../market", manifest) for _ in range(setup.chance.randint(1, 2))]
    plugins = [{"name": name, "source": f"./{name}"} for name in names]
    setup.files[f"../market/{path}"] = json.dumps({"name": "mk", "owner": {"name": "x"}, "plugins": plugins})
    setup.commands.append('$AGENT plugin marketplace add "$(dirname "$PWD")/market"')
    setup.commands += [f"$AGENT plugin {install} {name}@mk" for name in names]
    return [f"{name}@mk" for name in names]


def _some_names(setup: SetUp) -> list[str]:
    return setup.chance.sample(setup.names, min(len(setup.names), setup.chance.randint(1, 3)))


def _bundled_name(setup: SetUp, *names: str) -> str:
    setup.bundled.append(setup.chance.choice(names))
    return setup.bundled[-1]


def _namesake(setup: SetUp, *bundled: str) -> None:
    root = setup.chance.choice((setup.agent.project_roots[0], f"~/{setup.agent.user_roots[0]}"))
    setup.add_skill(
        root, name=_bundled_name(setup, *bundled), fields=setup.chance.choice(("", *setup.agent.fields))
    )


# Claude Code.

_CLAUDE_BUDGETS = {
    **dict.fromkeys(("opus", "sonnet", "haiku", "opusplan", "claude-opus-4-8", "some-other-model"), 30_000),
    **dict.fromkeys(("claude-sonnet-4-5", "claude-haiku-4-5-20251001", "claude-opus-4-6"), 8_000),
    **dict.fromkeys(("us.anthropic.claude-sonnet-4-6", "claude-opus-4-5@20251101"), 8_000),
    "claude-sonnet-4-6[1m]": 40_000,
}
_CLAUDE_BUNDLED = ("dataviz", "loop", "init", "code-review", "security-review", "plugin-authoring")


def _claude_settings(setup: SetUp) -> dict[str, Any]:
    names = [f"{setup.any_folder()}.claude/settings{kind}.json" for kind in ("", ".local")]
    return setup.config(setup.chance.choice((*names, "~/.claude/settings.json")))


def _claude_variable(setup: SetUp, name: str, value: str) -> None:
    in_settings = setup.chance.random() < 0.5
    (_claude_settings(setup).setdefault("env", {}) if in_settings else setup.variables)[name] = value


def claude_model(setup: SetUp) -> None:
    model = setup.chance.choice(list(_CLAUDE_BUDGETS))
    setup.room = _CLAUDE_BUDGETS[model] - 6_400
    if setup.chance.random() < 0.7:
        _claude_settings(setup)["model"] = model
    else:
        _claude_variable(setup, "ANTHROPIC_MODEL", model)


def claude_budget(setup: SetUp) -> None:
    kind, factor = setup.chance.randrange(4), setup.chance.choice((0.3, 0.5, 1.37))
    if kind == 0:
        setup.room = setup.chance.randint(1_000, 9_000)
        _claude_variable(setup, "SLASH_COMMAND_TOOL_CHAR_BUDGET", str(setup.room + 6_400))
    elif kind == 1:
        setup.room = 1_500
        _claude_variable(setup, "CLAUDE_CODE_DISABLE_1M_CONTEXT", "1")
    else:
        setup.room = int((setup.room + 6_400) * factor) - 6_400
        _claude_settings(setup)["skillListingBudgetFraction"] = round(factor / 100, 4)


def claude_shorter_lines(setup: SetUp) -> None:
    _claude_settings(setup)["skillListingMaxDescChars"] = setup.chance.choice((120, 500, 3000))


def claude_fewer_bundled(setup: SetUp) -> None:
    _claude_settings(setup)[setup.chance.choice(("disableBundledSkills", "disableWorkflows"))] = True


def claude_overrides(setup: SetUp) -> None:
    for name in (*_some_names(setup), _bundled_name(setup, *_CLAUDE_BUNDLED)):
        state = setup.chance.choice(("on", "off", "name-only", "user-invocable-only"))
        _claude_settings(setup).setdefault("skillOverrides", {})[name] = state


def claude_namesake(setup: SetUp) -> None:
    _namesake(setup, *_CLAUDE_BUNDLED)


def claude_commands(setup: SetUp) -> None:
    for folder in (setup.any_folder(), "~/"):
        name = setup.chance.choice(("", "git/")) + setup.new_name()
        setup.files[f"{folder}.claude/commands/{name}.md"] = (
            f"---\ndescription: {setup.mark()}\n---\n{setup.mark()}\n"
        )


def claude_usage(setup: SetUp) -> None:
    uses = {name: {"usageCount": setup.chance.randint(1, 9), "lastUsedAt": 1} for name in _some_names(setup)}
    setup.config("~/.claude.json")["skillUsage"] = uses


def claude_plugins(setup: SetUp) -> None:
    ids = _marketplace(setup, ".claude-plugin/marketplace.json", ".claude-plugin/plugin.json", "install")
    if setup.chance.random() < 0.3:
        setup.config(f"{setup.any_folder()}.claude/settings.local.json")["enabledPlugins"] = {ids[0]: False}


def claude_plugin_among_skills(setup: SetUp) -> None:
    _plugin(setup, "~/.claude/skills", ".claude-plugin/plugin.json")


# Codex.

_CODEX_CONFIG = "~/.codex/config.toml"
_CODEX_BUNDLED = ("imagegen", "openai-docs", "skill-creator")


def _codex_config(setup: SetUp) -> dict[str, Any]:
    """The user's, or that of a project which is most often trusted."""
    if setup.chance.random() < 0.6:
        return setup.config(_CODEX_CONFIG)
    trusted = setup.chance.choice(("{project}", "{project}", "{project}", "{project}/pkg", "{home}/work/app"))
    level = setup.chance.choice(("trusted", "trusted", "trusted", "untrusted"))
    setup.config(_CODEX_CONFIG).setdefault("projects", {})[trusted] = {"trust_level": level}
    return setup.config(f"{setup.any_folder()}.codex/config.toml")


def codex_descriptions(setup: SetUp) -> None:
    _codex_config(setup).setdefault("features", {})["omit_skill_descriptions"] = False


def codex_model(setup: SetUp) -> None:
    model = setup.chance.choice(("gpt-6.2-sol", "gpt-6.1-terra", "gpt-5.5", "gpt-6-luna", "some-other-model"))
    setup.room = 38_000 if model.startswith("gpt-6.") else 20_000
    _codex_config(setup)["model"] = model


def codex_budget(setup: SetUp) -> None:
    tokens = setup.chance.choice((60, 150, 400, 1_000, 2_500))
    setup.room = tokens * setup.chance.choice((4, 20))
    if setup.chance.random() < 0.3:
        _codex_config(setup)["model_context_window"] = max(tokens, 1_000) * 50
    else:
        _codex_config(setup).setdefault("skills", {})["max_context_tokens"] = tokens


def codex_switches(setup: SetUp) -> None:
    off = {"bundled": {"enabled": False}} if setup.chance.random() < 0.7 else {"include_instructions": False}
    _codex_config(setup).setdefault("skills", {}).update(off)


def codex_disabled(setup: SetUp) -> None:
    names = (*_some_names(setup), _bundled_name(setup, *_CODEX_BUNDLED))
    rules = [{"name": name, "enabled": False} for name in names]
    _codex_config(setup).setdefault("skills", {})["config"] = rules


def codex_explicit_only(setup: SetUp) -> None:
    skill = setup.chance.choice([path for path in setup.files if path.endswith("/SKILL.md")])
    setup.files[skill.replace("SKILL.md", "agents/openai.yaml")] = (
        "policy:\n  allow_implicit_invocation: false\n"
    )


def codex_namesake(setup: SetUp) -> None:
    _namesake(setup, *_CODEX_BUNDLED)


def codex_plugins(setup: SetUp) -> None:
    """As `codex plugin add` leaves them, which cannot add to the inline tables that are written here."""
    for _ in range(setup.chance.randint(1, 3)):
        name = f"kit-{setup.chance.randint(1, 999)}"
        folder = f"~/.codex/plugins/cache/mk/{name}/1.0.0"
        setup.files[f"{folder}/.codex-plugin/plugin.json"] = json.dumps({"name": name})
        for _ in range(setup.chance.randint(1, 2)):
            setup.add_skill(f"{folder}/skills", setup.chance.randint(20, 400))
        is_on = setup.chance.random() < 0.85
        _codex_config(setup).setdefault("plugins", {})[f"{name}@mk"] = {"enabled": is_on}


# Gemini CLI.


def _gemini_settings(setup: SetUp) -> dict[str, Any]:
    settings = setup.config(setup.chance.choice((setup.any_folder(), "~/")) + ".gemini/settings.json")
    skills: dict[str, Any] = settings.setdefault("skills", {})
    return skills


def gemini_disabled(setup: SetUp) -> None:
    _gemini_settings(setup)["disabled"] = _some_names(setup)


def gemini_switch(setup: SetUp) -> None:
    _gemini_settings(setup)["enabled"] = setup.chance.random() < 0.6


def gemini_namesake(setup: SetUp) -> None:
    _namesake(setup, "skill-creator", "antigravity-support")


def gemini_extensions(setup: SetUp) -> None:
    for _ in range(setup.chance.randint(1, 2)):
        name = _plugin(setup, "~/.gemini/extensions", "gemini-extension.json")
    if setup.chance.random() < 0.3:
        rule = setup.chance.choice(("!{project}/*", "!{home}/*"))
        setup.config("~/.gemini/extensions/extension-enablement.json")[name] = {"overrides": [rule]}


# OpenCode.


def _opencode_config(setup: SetUp) -> dict[str, Any]:
    folder = setup.chance.choice(
        (setup.any_folder(), f"{setup.any_folder()}.opencode/", "~/.config/opencode/")
    )
    return setup.config(f"{folder}opencode.json")


def opencode_permissions(setup: SetUp) -> None:
    patterns = [*_some_names(setup), setup.chance.choice(("*", "t*", "*-list"))]
    setup.chance.shuffle(patterns)
    rules = {pattern: setup.chance.choice(("deny", "deny", "allow", "ask")) for pattern in patterns}
    _opencode_config(setup)["permission"] = {"skill": rules}


def opencode_paths(setup: SetUp) -> None:
    folder, written = setup.chance.choice(
        (("~/more", "~/more"), ("more", "more"), ("more", "{project}/more"))
    )
    setup.add_skill(folder)
    _opencode_config(setup)["skills"] = {"paths": [written]}


def opencode_own_roots_only(setup: SetUp) -> None:
    what = setup.chance.choice(("EXTERNAL_SKILLS", "CLAUDE_CODE_SKILLS", "PROJECT_CONFIG"))
    setup.variables[f"OPENCODE_DISABLE_{what}"] = "1"


def opencode_namesake(setup: SetUp) -> None:
    _namesake(setup, "customize-opencode")


# Copilot.


def _copilot_settings(setup: SetUp) -> dict[str, Any]:
    in_project = f"{setup.any_folder()}.github/copilot/settings{setup.chance.choice(('', '.local'))}.json"
    return setup.config(setup.chance.choice((in_project, "~/.copilot/settings.json")))


def copilot_budget(setup: SetUp) -> None:
    setup.room = setup.chance.randint(1_000, 20_000)
    setup.variables["SKILL_CHAR_BUDGET"] = str(setup.room)


def copilot_disabled(setup: SetUp) -> None:
    _copilot_settings(setup)["disabledSkills"] = [
        *_some_names(setup),
        _bundled_name(setup, "github-pr-media"),
    ]


def copilot_folders(setup: SetUp) -> None:
    setup.add_skill("more")
    _copilot_settings(setup)["skillDirectories"] = ["{project}/more"]


def copilot_namesake(setup: SetUp) -> None:
    _namesake(setup, "customize-cloud-agent", "github-pr-media")


def copilot_plugins(setup: SetUp) -> None:
    _marketplace(setup, ".github/plugin/marketplace.json", "plugin.json", "install")


# Pi.


def _pi_settings(setup: SetUp, key: str) -> list[Any]:
    folder = setup.chance.choice((f"{setup.any_folder()}.pi", "~/.pi/agent"))
    entries: list[Any] = setup.config(f"{folder}/settings.json").setdefault(key, [])
    return entries


def pi_paths(setup: SetUp) -> None:
    folder, written = setup.chance.choice(
        (("~/more", "~/more"), ("more", "../more"), ("more", "{project}/more"))
    )
    setup.add_skill(folder, name=setup.chance.choice(("", *_some_names(setup))))
    _pi_settings(setup, "skills").append(written)


def pi_patterns(setup: SetUp) -> None:
    forms = ("!{}", "!{:.2}*", "!**/{}/*.md", "-skills/{}", "+skills/{}/SKILL.md", "{:.1}*")
    _pi_settings(setup, "skills").extend(
        setup.chance.choice(forms).format(name) for name in _some_names(setup)
    )


def pi_package(setup: SetUp) -> None:
    name = _plugin(setup, "../market", "package.json")
    source = f"{{scratch}}/market/{name}"
    filtered = {"source": source, "skills": [f"!{setup.names[-1]}"]}
    _pi_settings(setup, "packages").append(setup.chance.choice((source, filtered)))


def _any_skill(setup: SetUp) -> tuple[str, str]:
    """Its root and its folder's name."""
    path = setup.chance.choice([path for path in setup.files if path.endswith("/SKILL.md")])
    root, name, _ = path.rsplit("/", 2)
    return root, name


def pi_ignore_file(setup: SetUp) -> None:
    root, name = _any_skill(setup)
    pattern = setup.chance.choice(("{}\n", "/{}/\n", "{:.1}*\n", "*\n!{}\n", "*/\n!{}/\n", "{}/SKILL.md\n"))
    setup.files[f"{root}/{setup.chance.choice(('.gitignore', '.ignore'))}"] = pattern.format(name)


def pi_plain_file(setup: SetUp) -> None:
    root, name = _any_skill(setup)
    moved = setup.chance.choice((f"{name}.md", f"{name}/{name}.md", f"notes/{name}.md"))
    setup.files[f"{root}/{moved}"] = setup.files.pop(f"{root}/{name}/SKILL.md")


def nested_skill(setup: SetUp) -> None:
    root, name = _any_skill(setup)
    above = setup.chance.choice((name, "group", "a/b/c/d/e/f", ".old", "node_modules"))
    setup.add_skill(f"{root}/{above}", name=setup.chance.choice(("", *_some_names(setup))))


# OpenClaw.


def _openclaw_settings(setup: SetUp, *keys: str) -> dict[str, Any]:
    table = setup.config("~/.openclaw/openclaw.json")
    for key in keys:
        table = table.setdefault(key, {})
    return table


def openclaw_nothing_bundled(setup: SetUp) -> None:
    """The room that its bundled skills take depends on the machine, and on where it is installed."""
    _openclaw_settings(setup, "skills")["allowBundled"] = ["none"]


def openclaw_budget(setup: SetUp) -> None:
    setup.room = setup.chance.randint(1_500, 12_000)
    _openclaw_settings(setup, "skills", "limits")["maxSkillsPromptChars"] = setup.room


def openclaw_count(setup: SetUp) -> None:
    key = setup.chance.choice(("maxSkillsInPrompt", "maxSkillsLoadedPerSource", "maxCandidatesPerRoot"))
    _openclaw_settings(setup, "skills", "limits")[key] = setup.chance.randint(3, 12)


def openclaw_disabled(setup: SetUp) -> None:
    for name in _some_names(setup):
        _openclaw_settings(setup, "skills", "entries", name)["enabled"] = False


def openclaw_allowed(setup: SetUp) -> None:
    allowed = [name for name in setup.names if setup.chance.random() < 0.8]
    _openclaw_settings(setup, "agents", "defaults")["skills"] = allowed


def openclaw_folders(setup: SetUp) -> None:
    setup.add_skill("~/more", name=setup.chance.choice(("", *_some_names(setup))))
    _openclaw_settings(setup, "skills", "load")["extraDirs"] = ["~/more"]


CHOICES = {
    "claude-code": AgentChoices(
        (".claude/skills",),
        (".claude/skills",),
        budgets=(claude_model, claude_model, claude_budget),
        settings=(
            *(claude_shorter_lines, claude_fewer_bundled, claude_overrides, claude_namesake),
            *(claude_commands, claude_usage, claude_plugins, claude_plugin_among_skills),
        ),
        fields=(
            *("disable-model-invocation: true\n", "user-invocable: false\n"),
            *("when_to_use: At <sea>.\n", "paths: '*.py'\n"),
        ),
        room=23_600,
        line_size=20,
        longest_description=1_800,
        sigil="/",
    ),
    "codex": AgentChoices(
        (".agents/skills", ".codex/skills"),
        (".agents/skills", ".codex/skills"),
        budgets=(codex_descriptions, codex_descriptions, codex_descriptions, codex_model, codex_budget),
        settings=(codex_switches, codex_disabled, codex_explicit_only, codex_namesake, codex_plugins),
        fields=("disable-model-invocation: true\n", "metadata:\n  short-description: Short.\n"),
        room=20_000,
        line_size=55,
        longest_description=1_200,
        sigil="$",
        counts_paths=True,
    ),
    "gemini": AgentChoices(
        (".gemini/skills", ".agents/skills"),
        (".gemini/skills", ".agents/skills"),
        settings=(gemini_disabled, gemini_switch, gemini_namesake, gemini_extensions),
    ),
    "opencode": AgentChoices(
        (".opencode/skills", ".opencode/skill", ".claude/skills", ".agents/skills"),
        (".config/opencode/skills", ".opencode/skills", ".claude/skills", ".agents/skills"),
        settings=(opencode_permissions, opencode_paths, opencode_own_roots_only, opencode_namesake),
        sigil="/",
        has_fixed_winner=False,
    ),
    "copilot": AgentChoices(
        (".github/skills", ".agents/skills", ".claude/skills"),
        (".copilot/skills", ".agents/skills"),
        budgets=(copilot_budget,),
        settings=(copilot_disabled, copilot_folders, copilot_namesake, copilot_plugins, claude_commands),
        room=15_000,
        line_size=110,
        longest_description=980,
    ),
    "pi": AgentChoices(
        (".pi/skills", ".agents/skills"),
        (".pi/agent/skills", ".agents/skills"),
        settings=(pi_paths, pi_package, pi_patterns, pi_ignore_file, nested_skill, pi_plain_file),
        sigil="/skill:",
    ),
    "openclaw": AgentChoices(
        ("skills", ".agents/skills"),
        (".openclaw/skills", ".agents/skills"),
        always=(openclaw_nothing_bundled,),
        budgets=(openclaw_budget, openclaw_count),
        settings=(openclaw_disabled, openclaw_allowed, openclaw_folders, nested_skill),
        fields=(
            *("disable-model-invocation: yes\n", "user-invocable: false\n"),
            "metadata:\n  openclaw: {requires: {bins: [no-such-program]}}\n",
        ),
        room=18_000,
        line_size=150,
        counts_paths=True,
    ),
}
