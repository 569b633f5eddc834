"""Settings as editors and shells save them. Each verdict for JSON, and for Codex, is the real agent's."""

import json

import pytest

from skill_lsp.lint.example import sample


def as_json(value):
    return json.dumps({"note": "Café"} | value, indent=2, ensure_ascii=False) + "\n"


# For each agent, a root, and settings that switch the skill off.
SETTINGS = {
    "claude-code": (".claude/skills", ".claude/settings.json", as_json({"skillOverrides": {"moon": "off"}})),
    "copilot": (".github/skills", "~/.copilot/settings.json", as_json({"disabledSkills": ["moon"]})),
    "gemini": (".gemini/skills", ".gemini/settings.json", as_json({"skills": {"disabled": ["moon"]}})),
    "pi": (".pi/skills", ".pi/settings.json", as_json({"skills": ["!moon"]})),
    "codex": (
        ".agents/skills",
        "~/.codex/config.toml",
        '# Café\n[[skills.config]]\nname = "moon"\nenabled = false\n',
    ),
    "infer": (
        ".infer/skills",
        ".infer/config.yaml",
        "# Café\nagent:\n  skills:\n    enabled: true\n    disabled_skills: [moon]\n",
    ),
}
FORMS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "cp1252": lambda text: text.encode("cp1252"),
    "utf-16": lambda text: ("\ufeff" + text).encode("utf-16-le"),
    "comment": lambda text: f"// Ours.\n{text}".encode(),
    "comma": lambda text: (text.removesuffix("\n}\n") + ",\n}").encode(),
    "empty": lambda text: b"",
    "no-break space": lambda text: text.replace("enabled ", "enabled\xa0").encode(),
    "tab": lambda text: text.replace("    enabled", "\tenabled").encode(),
}
STOPS, MISSES = "refuse to start", "miss all of this file's settings"


def saved(box, agent, form):
    root, path, text = SETTINGS[agent]
    box.write({f"{root}/moon/SKILL.md": sample(name="moon"), path: ""})
    box.path(path).write_bytes(FORMS[form](text))
    return box.check("--user", "--target", agent)


@pytest.mark.parametrize(
    ("agent", "form"),
    [
        *((agent, "crlf") for agent in SETTINGS),
        *((agent, "bom") for agent in ("claude-code", "copilot", "pi", "codex", "infer")),
        *((agent, "cp1252") for agent in ("claude-code", "copilot", "gemini", "pi")),
        ("claude-code", "utf-16"),
        ("copilot", "comment"),
        ("copilot", "comma"),
        ("gemini", "comment"),
    ],
)
def test_what_the_agent_reads_gives_the_clean_result(box, agent, form):
    assert saved(box, agent, form) == []
    assert [skill["status"] for skill in box.listed(agent) if skill["name"] == "moon"] == ["disabled"]


@pytest.mark.parametrize(
    ("agent", "form", "line", "cause", "outcome"),
    [
        ("gemini", "bom", 1, "byte order mark", STOPS),
        ("gemini", "comma", 7, "trailing comma", STOPS),
        ("gemini", "empty", 1, "holds no JSON", STOPS),
        ("gemini", "utf-16", 1, "UTF-16", STOPS),
        ("codex", "cp1252", 1, "not UTF-8", STOPS),
        ("codex", "utf-16", 1, "not UTF-8", STOPS),
        ("codex", "no-break space", 4, "no-break space", STOPS),
        ("copilot", "utf-16", 1, "UTF-16", MISSES),
        ("pi", "comment", 1, "comment", MISSES),
        ("infer", "tab", 4, "a tab indents", MISSES),
    ],
)
def test_what_it_does_not_read_is_named_with_its_cost(box, agent, form, line, cause, outcome):
    (finding,) = saved(box, agent, form)
    assert (finding["rule"], finding["line"]) == ("malformed-agent-config", line)
    assert cause in finding["message"] and outcome in finding["message"]


@pytest.mark.parametrize(("text", "count"), [("", 0), ("\ufeff{}", 0), ("\n", 1), ("// Ours.\n", 1)])
def test_opencode_takes_an_empty_file_but_not_a_blank_one(box, text, count):
    box.write({".opencode/skills/moon/SKILL.md": sample(name="moon"), "opencode.jsonc": text})
    assert [STOPS in finding["message"] for finding in box.check()] == [True] * count


def test_our_limit_on_yaml_is_not_put_down_to_the_agent(box):
    box.write({".infer/skills/moon/SKILL.md": sample(name="moon"), ".infer/config.yaml": "# a\n" * 40_000})
    (finding,) = box.check()
    assert finding["message"] == "The YAML is longer than 131,072 characters. Simplify it."


def test_our_table_in_a_pyproject_with_lone_carriage_returns_is_not_passed_over(box):
    box.write({"moon/SKILL.md": sample(name="moon"), "pyproject.toml": "[project]\r[tool.skill-lsp]\r"})
    assert "lone carriage return" in box.cli("check").err


@pytest.mark.parametrize(("more", "marked"), [("", []), (', "share": no', ["no"])])
def test_opencode_takes_a_variable_outside_quotes(box, more, marked):
    settings = '{"autoupdate": {env:UPDATES}, "skills": {"paths": ["more"]}' + more + "}"
    box.write({".opencode/skills/sun/SKILL.md": sample(name="sun"), "opencode.json": settings})
    box.write({"more/moon/SKILL.md": sample(name="moon")})
    assert [finding["marked"] for finding in box.check(".opencode")] == marked
    assert ("moon" in [skill["name"] for skill in box.listed("opencode")]) == (not marked)
