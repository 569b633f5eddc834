"""After any series of edits and file events, the diagnostics are those of a fresh `check --user`."""

import os
import shutil

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from lsprotocol.types import FileChangeType
from server.editor import skill

_ROOTS = (".claude/skills", ".agents/skills", ".codex/skills", "library")
_KEYS = ("path", "line", "column", "end_line", "end_column", "rule", "severity", "message")

skill_files = st.builds("{}/{}/SKILL.md".format, st.sampled_from(_ROOTS), st.sampled_from(["one", "two"]))
skill_texts = st.builds(
    skill,
    st.sampled_from(["one", "two", "help"]),
    st.sampled_from(
        [
            "",
            "paths: 🌊[",
            "context: fork",
            "activation:\n  keywords: [a]",
            "x: [",
            "# skill-lsp: ignore-file",
        ]
    ),
    st.sampled_from(["Go.", "Pay $1.", "See [a](notes.md#top) and [b](../two/SKILL.md) and [c](go.sh)."]),
    st.sampled_from(["Works. Use when asked.", "Use when: asked"]),
)
other_files = st.sampled_from(
    [
        ("skill-lsp.toml", 'targets = ["codex", "infer"]\n'),
        ("skill-lsp.toml", 'exclude = ["two"]\n[rules]\nignored-field = "off"\n'),
        (".gitignore", "library/two\n"),
        (".infer/config.yaml", "{}\n"),
        (".claude/settings.json", "{"),
        (".claude/commands/one.md", "Say $1.\n"),
        (".claude/skills/one/notes.md", "# Top\n"),
        (".claude/skills/one/notes.md", "# Bottom\n"),
        (".claude/skills/one/go.sh", "date\n"),
        (".codex/skills/one/agents/openai.yaml", "policy: [\n"),
    ]
)
steps = st.lists(
    st.tuples(
        st.sampled_from(["write", "write", "edit", "edit", "close", "delete", "delete folder"]),
        st.one_of(st.tuples(skill_files, skill_texts), other_files),
        st.booleans(),
    ),
    min_size=6,
    max_size=25,
)


def _take(editor, action, name, text):
    path = editor.box.path(name)
    if action == "write":
        editor.write({name: text})
    elif action == "edit" and not name.endswith((".gitignore", "config.yaml", ".json")):
        editor.show(name, text)
    elif action == "close" and editor.texts:
        editor.close(min(editor.texts))
    elif action == "delete" and path.exists():
        editor.delete(name)
    elif action == "delete folder" and path.parent.exists() and "/" in name:
        editor.delete(os.path.dirname(name), FileChangeType.Changed)


def _checked(editor, copy):
    """`check` on a copy in which the buffers are saved, so that saving cannot mend the server's state."""
    shutil.copytree(editor.box.project, copy)
    for name, text in editor.texts.items():
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        (copy / name).write_bytes(text.encode())
    os.chdir(copy)
    findings = editor.box.cli("check", ".", *editor.texts, "--user", "--allow-empty", "--format", "json").json
    os.chdir(editor.box.project)
    shutil.rmtree(copy)
    return sorted(tuple(finding[key] for key in _KEYS) for finding in findings["findings"])


@settings(
    max_examples=40,
    phases=[Phase.generate],
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(steps)
def test_diagnostics_equal_a_fresh_check(plain, tmp_path, series):
    for name in list(plain.texts):
        plain.close(name)
    for path in plain.box.project.iterdir():
        if path.name != ".git":
            plain.delete(path.name, FileChangeType.Changed)
    for action, (name, text), waits in series:
        _take(plain, action, name, text)
        if waits:
            plain.indexed()
    # An agent's folder is a sign that it is used, and a buffer alone makes no folder.
    for folder in {os.path.dirname(name) for name in plain.texts if not plain.box.path(name).parent.exists()}:
        plain.box.path(folder).mkdir(parents=True, exist_ok=True)
        plain.report([folder])
    plain.indexed().until(plain.findings, _checked(plain, tmp_path / "copy"))
