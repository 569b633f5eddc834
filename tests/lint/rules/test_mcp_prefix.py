import json

import pytest

from skill_lsp.lint.example import sample

SKILL = "skills/tide-table/SKILL.md"
GAUGE = {"gauge": {"command": "gauge"}}
REAL = "mcp__plugin_old-port_gauge"
HOOK = "hooks:\n  PostToolUse:\n    - {}\n      hooks: [{{{}}}]"


def write(box, fields="", body="List the tides.", manifest=None, files=None):
    box.write({".claude-plugin/plugin.json": json.dumps({"name": "old-port"} | (manifest or {}))})
    box.write({".mcp.json": json.dumps({"mcpServers": GAUGE})} if files is None else files)
    box.write({SKILL: sample(fields, body)})


def found(box):
    return [(severity, marked) for rule, severity, marked in box.spots() if rule == "unprefixed-mcp-tool"]


@pytest.mark.parametrize(
    ("fields", "wrong", "right"),
    [
        ("allowed-tools: Read, {}__level", "mcp__gauge", REAL),
        ("allowed-tools: [{}]", "mcp__gauge", REAL),
        ("disallowed-tools: {}__*", "mcp__gauge", REAL),
        ("allowed-tools: {}__level", "mcp__old-port_gauge", REAL),
        ("allowed-tools: {}__level", "mcp__plugin_gauge", REAL),
        ("allowed-tools: {}__level", "mcp__plugin_old_port_gauge", REAL),
        ("allowed-tools: {}__level", "mcp__plugin:old-port:gauge", REAL),
        (HOOK.format("matcher: Edit|@__.*", "type: command, command: date"), "mcp__gauge", REAL),
        (HOOK.format("matcher: ''", "type: command, command: date, if: @__level"), "mcp__gauge", REAL),
        (
            HOOK.format("matcher: Edit", "type: mcp_tool, tool: level, server: @"),
            "gauge",
            '"plugin:old-port:gauge"',
        ),
    ],
)
def test_a_short_name_is_reported_and_fixed(box, fields, wrong, right):
    fields = fields.replace("{}", "@")
    write(box, fields.replace("@", wrong))
    assert found(box) == [("warning", wrong)]
    box.cli("check", "--fix", "--unsafe-fixes")
    assert box.read(SKILL) == sample(fields.replace("@", right), "List the tides.")
    assert found(box) == []


@pytest.mark.parametrize(
    "fields",
    [
        f"allowed-tools: {REAL}__level",
        f"allowed-tools: mcp__gauge__level, {REAL}__level",
        "allowed-tools: mcp__github__search, mcp__gauges__level, mcp__gauge-two, mcp__gauge_two__level",
        "allowed-tools: mcp__plugin_other_gauge__level",
        HOOK.format("matcher: mcp__.*gauge__.*", "type: command, command: date"),
    ],
)
def test_a_name_that_works_or_is_another_servers(box, fields):
    write(box, fields)
    assert found(box) == []


@pytest.mark.parametrize(
    ("manifest", "files"),
    [
        ({}, {".mcp.json": json.dumps(GAUGE)}),
        ({"mcpServers": GAUGE}, {}),
        ({"mcpServers": "./servers.json"}, {"servers.json": json.dumps({"mcpServers": GAUGE})}),
        ({"mcpServers": ["./servers.json", GAUGE]}, {"servers.json": "{}"}),
    ],
)
def test_each_way_of_declaring_a_server(box, manifest, files):
    write(box, "allowed-tools: mcp__gauge__level", manifest=manifest, files=files)
    assert found(box) == [("warning", "mcp__gauge")]


def test_the_body_gets_one_info(box):
    write(box, body="Call `mcp__gauge__level`, and then `mcp__gauge__trend`.")
    assert found(box) == [("info", "mcp__gauge")]


def test_a_projects_own_server_has_no_prefix(box, lint):
    box.write({".mcp.json": json.dumps({"mcpServers": GAUGE})})
    assert lint(fields="allowed-tools: mcp__gauge__level") == []
