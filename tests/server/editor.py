"""An editor for tests: pytest-lsp's client on the real server process, behind plain calls.

In a text, `‸` marks the cursor.
"""

import asyncio
import os
import re
import shutil
import time
from contextlib import suppress
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path
from pytest_lsp import ClientServerConfig, client_capabilities
from sandbox import COMMAND

CURSOR = "‸"
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_KEYS = ("path", "line", "column", "end_line", "end_column", "rule", "severity", "message")
_PATIENCE = 20
_SEVERITIES = {1: "error", 2: "warning", 3: "info"}


def skill(name, fields="", body="Do the work.", description="Does work. Use when the user asks for work."):
    header = "\n".join(filter(None, [f"name: {name}", f"description: {description}", fields]))
    return f"---\n{header}\n---\n{body}\n"


def checked(box, *paths):
    """What `check` finds in the working folder, in the form of `Editor.findings`."""
    findings = box.cli("check", ".", *paths, "--user", "--allow-empty", "--format", "json").json["findings"]
    return sorted(tuple(finding[key] for key in _KEYS) for finding in findings)


def capable():
    return client_capabilities("visual-studio-code")


class Editor:
    def __init__(self, home, capabilities, **parameters):
        self._loop = asyncio.new_event_loop()
        environment = {"PATH": os.environ["PATH"], "HOME": str(home), "USERPROFILE": str(home)}
        environment |= {name: os.environ[name] for name in ("SYSTEMROOT", "PYTHONPATH") if name in os.environ}
        config = ClientServerConfig([*COMMAND, "serve", "--stdio"], server_env=environment)
        self.client = self.wait(config.start())
        self.registrations = []
        self.client.feature(types.CLIENT_REGISTER_CAPABILITY)(
            lambda params: self.registrations.extend(params.registrations)
        )
        initialize = types.InitializeParams(capabilities, **parameters)
        self.offered = self.wait(self.client.initialize_session(initialize)).capabilities
        self.box = None
        self.texts = {}
        self._version = 0

    def stop(self):
        self.wait(self.client.shutdown_session())
        self.wait(self.client.stop())
        self._loop.close()

    def wait(self, awaitable):
        return self._loop.run_until_complete(asyncio.wait_for(awaitable, _PATIENCE))

    def until(self, read, expected=True):
        """Diagnostics arrive when they are ready, so a test says what they must come to."""
        deadline = time.monotonic() + _PATIENCE
        while read() != expected and time.monotonic() < deadline:
            self.wait(asyncio.sleep(0.005))
        assert read() == expected, f"{read()} is not {expected}"

    def enter(self, box):
        self.box = box
        self.change_folders(added=[box.project])
        return self

    def leave(self):
        for name in list(self.texts):
            self.close(name)
        self.choose_targets([])
        self.change_folders(removed=[self.box.project])
        self.until(lambda: any(self.client.diagnostics.values()), False)
        self.client.diagnostics.clear()
        self.client.messages.clear()
        failures, self.client.log_messages = self.client.log_messages, []
        assert not [failure.message for failure in failures]

    def change_folders(self, added=(), removed=()):
        folders = (
            [types.WorkspaceFolder(path.as_uri(), path.name) for path in paths] for paths in (added, removed)
        )
        event = types.WorkspaceFoldersChangeEvent(*folders)
        self.client.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(event))

    def choose_targets(self, targets):
        settings = types.DidChangeConfigurationParams({"skill-lsp": {"targets": targets}})
        self.client.workspace_did_change_configuration(settings)

    def uri(self, name):
        return Path(os.path.normpath(self.box.path(name))).as_uri()

    def name_of(self, uri):
        return Path(os.path.relpath(to_fs_path(uri), self.box.project)).as_posix()

    def write(self, files):
        self.box.write(files)
        self.report(files, types.FileChangeType.Created)
        return self

    def delete(self, name, kind=types.FileChangeType.Deleted):
        """A file or a folder. Windows refuses for the moment in which the server is reading a file."""
        path, deadline = self.box.path(name), time.monotonic() + _PATIENCE
        while os.path.lexists(path):
            try:
                shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
            except OSError:
                if os.name != "nt" or time.monotonic() > deadline:
                    raise
        self.report([name], kind)

    def report(self, names, kind=types.FileChangeType.Changed):
        events = [types.FileEvent(self.uri(name), kind) for name in names]
        self.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams(events))

    def show(self, name, text):
        """Put the text in the file's buffer, and give the arguments that name its cursor."""
        self._version += 1
        uri, bare = self.uri(name), text.replace(CURSOR, "")
        if name in self.texts:
            changes = [types.TextDocumentContentChangeWholeDocument(bare)]
            self.client.text_document_did_change(
                types.DidChangeTextDocumentParams(
                    types.VersionedTextDocumentIdentifier(self._version, uri), changes
                )
            )
        else:
            item = types.TextDocumentItem(uri, "markdown", self._version, bare)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        self.texts[name] = bare
        where = {"text_document": types.TextDocumentIdentifier(uri)}
        return where | {"position": self.position(text.partition(CURSOR)[0])} if CURSOR in text else where

    def open(self, name, text):
        """Save the text, and then show it."""
        self.write({name: text.replace(CURSOR, "")})
        return self.show(name, text)

    def close(self, name):
        del self.texts[name]
        document = types.TextDocumentIdentifier(self.uri(name))
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(document))

    def ask(self, method, **parameters):
        """`method` is what follows `textDocument/`, or a whole name."""
        method = method if method.startswith("workspace/") else f"textDocument/{method}"
        params = types.METHOD_TO_TYPES[method][2](**parameters)
        return self.wait(self.client.protocol.send_request_async(method, params))

    def command(self, name, /, **argument):
        return self.ask("workspace/executeCommand", command=f"skill-lsp.{name}", arguments=[argument])

    def indexed(self):
        self.ask("workspace/symbol", query="no such skill")
        return self

    def hover(self, name, text):
        answer = self.ask("hover", **self.open(name, text))
        return answer and answer.contents.value

    def completions(self, name, text):
        answer = self.ask("completion", **self.show(name, text))
        return {item.label: item for item in answer.items}

    def completed(self, name, text, label):
        return self.applied(name, [self.completions(name, text)[label].text_edit])

    def diagnostics(self, name):
        """As they are after all that has been sent has been answered."""
        self.command("targets")
        return list(self.client.diagnostics.get(self.uri(name), ()))

    def spots(self, name):
        """The diagnostics in short: rule, severity and marked text."""
        return [(d.code, _SEVERITIES[d.severity], self.marked(name, d.range)) for d in self.diagnostics(name)]

    def rules(self, name):
        return [diagnostic.code for diagnostic in self.diagnostics(name)]

    def findings(self):
        """All the diagnostics, in the terms of `check`. Columns agree only in a UTF-32 client."""
        return sorted(
            (
                self.name_of(uri),
                *(place + 1 for end in (d.range.start, d.range.end) for place in (end.line, end.character)),
                d.code,
                _SEVERITIES[d.severity],
                d.message,
            )
            for uri, diagnostics in self.client.diagnostics.items()
            for d in diagnostics
        )

    def text_of(self, name):
        with suppress(KeyError):
            return self.texts[name]
        return self.box.path(name).read_bytes().decode(errors="replace").removeprefix("\ufeff")

    def position(self, before):
        *earlier, last = re.split(r"\r\n?|\n", before)
        codec, width = _CODECS[self.offered.position_encoding]
        return types.Position(len(earlier), len(last.encode(codec)) // width)

    def offset(self, text, position):
        start = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", text))][position.line]
        codec, width = _CODECS[self.offered.position_encoding]
        return start + len(text[start:].encode(codec)[: position.character * width].decode(codec))

    def whole(self, name):
        return types.Range(types.Position(0, 0), self.position(self.text_of(name)))

    def marked(self, name, where):
        text = self.text_of(name)
        return text[self.offset(text, where.start) : self.offset(text, where.end)]

    def places(self, locations):
        return sorted(
            (name := self.name_of(one.uri), self.marked(name, one.range)) for one in locations or ()
        )

    def applied(self, name, edits):
        text = self.text_of(name)
        spans = [
            (self.offset(text, e.range.start), self.offset(text, e.range.end), e.new_text) for e in edits
        ]
        for start, end, new in sorted(spans, reverse=True):
            text = text[:start] + new + text[end:]
        return text
