"""A scratch project, and the `skill-lsp` command to run in it."""

import io
import json
import re
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest.mock import patch

from case_files import write_files
from systems import skipping_unsupported

from skill_lsp.cli.main import main

COMMAND = [sys.executable, "-m", "skill_lsp"]


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status in (0, 1), self.err
        return json.loads(self.out)


class Sandbox:
    def __init__(self, root):
        self.project, self.home = root / "project", root / "home"
        (self.project / ".git").mkdir(parents=True)
        self.home.mkdir()

    def path(self, name):
        return self.home / name[2:] if name.startswith("~/") else self.project / name

    def write(self, files):
        """Each value is text, or `{"symlink": target}`. Lone surrogates stand for undecodable bytes."""
        with skipping_unsupported():
            write_files((self.path(name), content) for name, content in files.items())
        return self

    def read(self, name):
        return self.path(name).read_bytes().decode(errors="surrogateescape")

    def cli(self, *arguments, stdin=""):
        """The command, run in this process, which is far quicker than starting one."""
        out, err = io.StringIO(newline=""), io.StringIO()
        given = io.TextIOWrapper(io.BytesIO(stdin.encode()))
        with redirect_stdout(out), redirect_stderr(err), patch.object(sys, "stdin", given):
            try:
                status = main(arguments)
            except SystemExit as stop:
                status = stop.code
        return Result(status, out.getvalue(), err.getvalue())

    def process(self, *arguments, **options):
        done = subprocess.run([*COMMAND, *arguments], capture_output=True, timeout=60, check=False, **options)
        return Result(done.returncode, done.stdout.decode(), done.stderr.decode())

    def check(self, *arguments):
        """The findings, each with the text that it marks as `marked`."""
        findings = self.cli("check", *arguments, "--format", "json").json["findings"]
        return [finding | {"marked": self._marked(finding)} for finding in findings]

    def spots(self, *arguments):
        """The findings in short: rule, severity and marked text."""
        return [
            (finding["rule"], finding["severity"], finding["marked"]) for finding in self.check(*arguments)
        ]

    def listed(self, target, *arguments):
        return self.cli("list", "--target", target, "--format", "json", *arguments).json["skills"]

    def run(self, target, message, *arguments):
        return self.cli("run", "--target", target, "--format", "json", *arguments, "--", message).json

    def _marked(self, finding):
        if not self.path(finding["path"]).is_file():
            return ""
        text = self.path(finding["path"]).read_bytes().decode(errors="replace").removeprefix("\ufeff")
        starts = [0, *(line_end.end() for line_end in re.finditer(r"\r\n?|\n", text))]
        start = starts[finding["line"] - 1] + finding["column"] - 1
        return text[start : starts[finding["end_line"] - 1] + finding["end_column"] - 1]
