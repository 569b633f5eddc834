"""A client that writes and reads the JSON itself, for tests of exactly what is sent."""

import json
import subprocess
import time


class Wire:
    def __init__(self, command):
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.notifications = []

    def write(self, body):
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def notify(self, method, params=None, **more):
        self.write(json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode())

    def answer(self):
        while True:
            length = int(self.process.stdout.readline().removeprefix(b"Content-Length:"))
            while self.process.stdout.readline().strip():
                pass
            message = json.loads(self.process.stdout.read(length))
            if "method" not in message:
                return message
            self.notifications.append(message)

    def request(self, method, params=None):
        self.notify(method, params, id=1)
        return self.answer()

    def initialize(self, **params):
        self.offered = self.request("initialize", {"capabilities": {}, **params})["result"]["capabilities"]
        self.notify("initialized", {})
        return self

    def open(self, uri, text):
        self.notify(
            "textDocument/didOpen",
            {"textDocument": {"uri": uri, "languageId": "", "version": 1, "text": text}},
        )

    def change(self, uri, text, version):
        changed = {"textDocument": {"uri": uri, "version": version}, "contentChanges": [{"text": text}]}
        self.notify("textDocument/didChange", changed)

    def ask(self, method, uri, **params):
        return self.request(f"textDocument/{method}", {"textDocument": {"uri": uri}, **params})["result"]

    def catch_up(self):
        """Wait until the server has handled all that was sent."""
        assert "result" in self.request("workspace/executeCommand", {"command": "skill-lsp.targets"})

    def until(self, is_done):
        deadline = time.monotonic() + 20
        while not is_done():
            assert time.monotonic() < deadline
            time.sleep(0.01)
            self.catch_up()

    def diagnostics(self, uri):
        self.catch_up()
        return [sent for sent in self.sent("textDocument/publishDiagnostics") if sent["uri"] == uri][-1][
            "diagnostics"
        ]

    def hover(self, uri, line=1):
        return self.request(
            "textDocument/hover", {"textDocument": {"uri": uri}, "position": {"line": line, "character": 0}}
        )

    def sent(self, method):
        return [message.get("params") for message in self.notifications if message["method"] == method]
