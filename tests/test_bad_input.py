import os
import signal
import subprocess
import sys

import pytest
from sandbox import COMMAND

from skill_lsp.lint.example import sample

PATH = ".agents/skills/tide-table/SKILL.md"
NEIGHBOUR = {".agents/skills/other/SKILL.md": sample(name="Other")}
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files and signals")
ALIAS_BOMB = "a0: &a0 [x, x]\n" + "\n".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]" for n in range(1, 40))


def findings_beside_a_neighbour(box, *arguments):
    """The findings on the bad file, once it is sure that the other was still checked."""
    findings = box.write(NEIGHBOUR).check(*arguments)
    assert "invalid-name" in [finding["rule"] for finding in findings if "/other/" in finding["path"]]
    return [finding for finding in findings if "/other/" not in finding["path"]]


@pytest.mark.parametrize(
    "text",
    [
        sample(body="x" * 3_000_000),
        sample("long: " + "x" * 200_000),
        sample("deep: " + "[" * 50_000),
        sample("deep:\n" + "- " * 50_000),
        sample(ALIAS_BOMB),
        sample("a0: &a0 [x]\n" + "\n".join(f"a{n}: &a{n} [*a{n - 1}]" for n in range(1, 100))),
        sample("wide: [" + "x, " * 30_000 + "]"),
    ],
    ids=["size", "length", "flow depth", "block depth", "alias bomb", "alias depth", "width"],
)
def test_past_a_limit_comes_one_finding(box, text):
    (finding,) = findings_beside_a_neighbour(box.write({PATH: text}))
    assert (finding["rule"], finding["severity"]) == ("limit-exceeded", "error")
    assert box.cli("check", "--target", "all").status == 1


def test_findings_are_capped_and_errors_kept(box):
    fields = "\n".join(f"key{n}: x" for n in range(500)) + "\nlicense: [a]"
    rules = [finding["rule"] for finding in findings_beside_a_neighbour(box.write({PATH: sample(fields)}))]
    assert (len(rules), rules.count("limit-exceeded"), rules.count("wrong-type")) == (101, 1, 1)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_is_named_with_the_way_out(box, encoding):
    box.write({PATH: sample(description="Café tides.").encode(encoding).decode(errors="surrogateescape")})
    (finding,) = findings_beside_a_neighbour(box)
    assert finding["rule"] == "not-utf8"
    assert "Save it as UTF-8" in finding["message"]


@pytest.mark.parametrize(
    "fields",
    ["version: " + "9" * 6000, "version: !!int x", "version: !!timestamp x", "? [a]\n: b", "a: &a [*a]"],
)
def test_odd_yaml_raises_nothing(box, fields):
    assert box.write({PATH: sample(fields, "$" + "9" * 6000 + " \0")}).cli(
        "check", "--target", "all"
    ).status in (0, 1)


@pytest.mark.parametrize(
    ("make", "cause"), [pytest.param("mkfifo", "a pipe", marks=posix_only), ("mkdir", "a folder")]
)
def test_what_is_not_a_file(box, make, cause):
    box.path(PATH).parent.mkdir(parents=True)
    getattr(os, make)(box.path(PATH))
    (finding,) = findings_beside_a_neighbour(box)
    assert cause in finding["message"]


@posix_only
def test_link_loops(box):
    links = {"loop": ".", "up": "../..", "ping": "pong", "pong": "ping"}
    box.write({f".agents/skills/{name}": {"symlink": target} for name, target in links.items()})
    assert [finding["path"].rpartition("/")[2] for finding in findings_beside_a_neighbour(box)] == [
        "ping",
        "pong",
    ]


@pytest.mark.parametrize(
    "error", [PermissionError(13, "Permission denied"), FileNotFoundError(2, "No such file")]
)
def test_a_file_that_is_locked_or_vanishes(box, monkeypatch, error):
    real_open = os.open

    def failing_open(path, *arguments):
        if str(path).endswith(PATH):
            raise error
        return real_open(path, *arguments)

    box.write({PATH: sample()})
    monkeypatch.setattr(os, "open", failing_open)
    (finding,) = findings_beside_a_neighbour(box)
    assert error.strerror in finding["message"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs file names that are not UTF-8")
@pytest.mark.parametrize("form", ["text", "json", "github", "sarif"])
def test_odd_names_in_an_ascii_locale(box, form):
    box.write({"caf\udce9/SKILL.md": sample(name="潮"), "é/SKILL.md": sample()})
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    result = box.process("check", "--format", form, env=os.environ | ascii_only)
    assert (result.status, result.err) == (1, "")
    assert "invalid-name" in result.out


@pytest.mark.parametrize("config", ["agent: [", "- a list", "\udcff"])
def test_a_malformed_agent_config_is_named_and_passed_over(box, config):
    box.write({".infer/skills/tide-table/SKILL.md": sample(), ".infer/config.yaml": config})
    assert [(f["path"], f["rule"], f["targets"]) for f in box.check()] == [
        (".infer/config.yaml", "malformed-agent-config", ["infer"])
    ]
    result = box.cli("list", "--format", "json")
    assert result.json["skills"][0]["status"] == "active"
    assert "config.yaml" in result.err


@pytest.mark.parametrize(("interrupt", "status"), [(False, 141), pytest.param(True, 130, marks=posix_only)])
def test_a_closed_pipe_or_ctrl_c_ends_quietly(box, interrupt, status):
    box.write({f"lib/s{n}/SKILL.md": sample("a: 1\nb: 2\nc: 3", name="Bad") for n in range(400)})
    with subprocess.Popen([*COMMAND, "check"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.read(1)
        process.send_signal(signal.SIGINT) if interrupt else process.stdout.close()
        assert (process.wait(30), process.stderr.read()) == (status, b"")


CLAUDE = ".claude/skills/tide-table"


@pytest.mark.parametrize(
    ("commands", "line", "says"),
    [
        (["pwd", "echo " + "a" * 8_200, "pwd"], 2, "longer than 8,192 characters"),
        (["pwd"] * 300, 201, "more than 200 commands"),
        (["echo " + "a" * 8_000] * 10, 5, "32,768 characters"),
    ],
    ids=["one command", "their number", "their length"],
)
def test_inline_shell_that_is_not_parsed_is_named(box, commands, line, says):
    text = sample(body="\n".join(f"!`{command}`" for command in commands))
    (finding,) = box.write({f"{CLAUDE}/SKILL.md": text}).check("--select", "limit-exceeded,unapproved-shell")
    assert (finding["rule"], finding["severity"]) == ("limit-exceeded", "warning")
    assert finding["line"] - text.partition("!`")[0].count("\n") == line
    assert says in finding["message"]


def test_a_command_that_is_too_long_hides_no_other(box):
    box.write({f"{CLAUDE}/SKILL.md": sample(body=f"!`echo {'a' * 70_000}`\n!`npm test`")})
    assert ("unapproved-shell", "warning", "!`npm test`") in box.spots()


@pytest.mark.parametrize(
    ("name", "severities"),
    [("scripts/a.sh", ["warning"]), ("bin/tides", ["info"]), ("references/a.md", ["info"]), ("a.json", [])],
)
def test_a_script_or_a_reference_that_is_too_large_is_named(box, name, severities):
    findings = box.write({f"{CLAUDE}/SKILL.md": sample(), f"{CLAUDE}/{name}": "#\n" * 2**20 + "#"}).check()
    assert [finding["severity"] for finding in findings] == severities
    assert all(one["path"].endswith(name) and "larger than 2 MiB" in one["message"] for one in findings)


def test_a_skill_with_too_many_files_says_so(box, monkeypatch):
    for module in ("lint.resources", "targets.discovery.package"):
        monkeypatch.setattr(f"skill_lsp.{module}.MAX_RESOURCES", 3)
    box.write({f"{CLAUDE}/SKILL.md": sample(body="See [it](more/b.md)."), f"{CLAUDE}/more/b.md": "Tides."})
    assert box.spots() == []
    (finding,) = box.write({f"{CLAUDE}/{name}.txt": "" for name in "abc"}).check()
    assert (finding["rule"], finding["severity"]) == ("limit-exceeded", "info")


def test_our_limit_on_openai_yaml_is_not_put_down_to_codex(box):
    box.write({PATH: sample(), PATH.replace("SKILL.md", "agents/openai.yaml"): "a: " + "b" * 140_000})
    (finding,) = box.check("--target", "codex")
    assert finding["message"] == "The YAML is longer than 131,072 characters. Simplify it."


@pytest.mark.parametrize("padding", ["[" * 200 + "]" * 200, f'"{"a" * 2**21}"'], ids=["depth", "size"])
@pytest.mark.parametrize("command", [["check"], ["audit", "."]])
def test_hooks_cannot_hide_behind_a_limit(box, padding, command):
    box.write({".claude-plugin/plugin.json": '{"name": "tides"}', "skills/tide-table/SKILL.md": sample()})
    box.write({"hooks/hooks.json": f'{{"hooks": {{}}, "padding": {padding}}}'})
    (finding,) = box.cli(*command, "--format", "json").json["findings"]
    assert (finding["path"], finding["rule"]) == ("hooks/hooks.json", "limit-exceeded")
    assert finding["severity"] == "warning"
