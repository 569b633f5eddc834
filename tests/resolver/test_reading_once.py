"""A command opens each file once, and parses each manifest once, however many skills and agents need it."""

import json
import os
from collections import Counter

import pytest

from skill_lsp.lint.example import sample

NAMES = ("tide-table", "moon-phase", "sea-state")


@pytest.fixture
def project(box):
    """Plugins, settings, copies that collide, links, findings across files, and fixes to try."""
    files = {
        ".codex-plugin/plugin.json": '{"name": "harbour"}',
        ".claude-plugin/plugin.json": '{"name": "harbour"}',
        ".claude-plugin/marketplace.json": "{}",
        ".claude/settings.json": '{"model": "opus",}',
        ".claude/skills/x/.claude-plugin/plugin.json": {"symlink": "../../../../.claude-plugin/plugin.json"},
    }
    for name in NAMES:
        text = sample("user-invokable: true", "Built: !`make all`").replace("tide-table", name)
        for root in ("skills", ".claude/skills", ".agents/skills", ".cursor/skills", ".claude-plugin/skills"):
            files[f"{root}/{name}/SKILL.md"] = text
    return box.write(files)


@pytest.mark.parametrize(
    "arguments",
    [["check"], ["check", "--target", "all"], ["check", "--diff"], ["list", "--target", "cursor"]],
)
def test_no_file_is_opened_twice(project, monkeypatch, arguments):
    opened, really_open = Counter(), os.open

    def counting_open(path, *more, **options):
        opened[os.path.realpath(path)] += 1
        return really_open(path, *more, **options)

    monkeypatch.setattr(os, "open", counting_open)
    project.cli(*arguments)
    counts = {path: count for path, count in opened.items() if path.endswith((".md", ".json"))}
    assert len(counts) >= 9
    assert counts == dict.fromkeys(counts, 1)


def test_no_manifest_is_read_or_parsed_twice_even_if_no_skill_is_kept(project, monkeypatch):
    monkeypatch.setattr("skill_lsp.files.caching_disk._MAX_CHARACTERS", 0)
    parsed, really_decode = Counter(), json.JSONDecoder.decode

    def counting_decode(decoder, text):
        parsed[text] += 1
        return really_decode(decoder, text)

    monkeypatch.setattr(json.JSONDecoder, "decode", counting_decode)
    project.cli("check", "--target", "all")
    # Two manifests have the same text.
    assert (parsed['{"name": "harbour"}'], parsed['{"model": "opus",}']) == (2, 1)
