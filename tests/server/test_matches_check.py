"""After any series of edits and file events, the diagnostics are those of a fresh `check --user`."""

import os
import shutil

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from lsprotocol.types import FileChangeType
from server.editor import checked, skill

_ROOTS = (".claude/skills", ".agents/skills", ".codex/skills", "library", "kit/skills")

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
            "hooks: {Stop: [{hooks: [{type: command, command: .claude/skills/one/go.sh}]}]}",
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
        (".claude/settings.json", '{"skillOverrides": {"one": "off"}}'),
        ("kit/.claude-plugin/plugin.json", "{"),
        ("kit/.claude-plugin/plugin.json", '{"name": "kit"}'),
        (".claude/commands/one.md", "Say $1.\n"),
        (".claude/skills/one/notes.md", "# Top\n"),
        (".claude/skills/one/notes.md", "# Bottom\n"),
        (".claude/skills/one/go.sh", "date\n"),
        (".codex/skills/one/agents/openai.yaml", "policy: [\n"),
    ]
)
_ACTIONS = (
    ["write"] * 3 + ["edit"] * 3 + ["open", "open", "close", "chmod", "delete", "delete folder", "move"]
)
steps = st.lists(
    st.tuples(
        st.sampled_from(_ACTIONS),
        st.one_of(st.tuples(skill_files, skill_texts), other_files),
        st.integers(0, 9),
        st.booleans(),
    ),
    min_size=8,
    max_size=30,
)


def _take(editor, edited, action, name, text, choice):
    """`choice` picks one of the saved files, for the actions that need one."""
    project = editor.box.project
    saved = sorted(path.relative_to(project).as_posix() for path in project.rglob("*") if path.is_file())
    if action == "write":
        editor.write({name: text})
    elif action == "edit":
        # These files count only while they are on disk, and git reads only what is saved.
        if not name.endswith((".gitignore", "config.yaml", ".json")):
            # The blank line sets it apart from every saved text, so the buffer is modified.
            editor.show(name, text + "\n")
            edited.add(name)
    elif action == "close" and editor.texts:
        edited.discard(min(editor.texts))
        editor.close(min(editor.texts))
    elif saved:
        _take_on_saved_file(editor, action, saved[choice % len(saved)])


def _take_on_saved_file(editor, action, name):
    path, folder = editor.box.path(name), os.path.dirname(name)
    if action == "open" and name not in editor.texts and not name.endswith((".gitignore", ".yaml", ".json")):
        editor.show(name, editor.box.read(name))
        # The server must compare the buffer with the file before that changes again.
        editor.diagnostics(name)
    elif action == "chmod":
        path.chmod(path.stat().st_mode ^ 0o100)
        editor.report([name])
    elif action == "delete":
        editor.delete(name)
    elif action == "delete folder" and folder:
        editor.delete(folder, FileChangeType.Changed)
    elif action == "move" and folder.endswith("/one") and not path.parent.with_name("two").exists():
        path.parent.rename(path.parent.with_name("two"))
        editor.report([folder, folder.removesuffix("one") + "two"])


def _checked(editor, opened, copy):
    """`check` on a copy in which the buffers are saved, so that saving cannot fix the server's state."""
    shutil.copytree(editor.box.project, copy)
    for name in opened:
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        (copy / name).write_bytes(editor.texts[name].encode())
    os.chdir(copy)
    findings = checked(editor.box, *opened)
    os.chdir(editor.box.project)
    shutil.rmtree(copy)
    return findings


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
    edited = set()
    for action, (name, text), choice, waits in series:
        _take(plain, edited, action, name, text, choice)
        if waits:
            plain.indexed()
    opened = [name for name in plain.texts if name in edited or plain.box.path(name).exists()]
    # An agent's folder is a sign that it is used, and a buffer alone makes no folder.
    for folder in {os.path.dirname(name) for name in opened if not plain.box.path(name).parent.exists()}:
        plain.box.path(folder).mkdir(parents=True, exist_ok=True)
        plain.report([folder])
    plain.indexed().until(plain.findings, _checked(plain, opened, tmp_path / "copy"))
