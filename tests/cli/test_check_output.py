import json
import os
import re
import subprocess
import sys

import pytest

from skill_lsp import __version__
from skill_lsp.lint.example import sample

PATH = "tide-table/SKILL.md"


def test_text_marks_the_span_under_wide_characters(box):
    lines = box.write({PATH: sample(description="潮汐 table: times")}).cli("check").out.splitlines()
    assert lines[0].startswith("tide-table/SKILL.md:3:22: error[invalid-yaml] ")
    assert lines[1:3] == ["    3 | description: 潮汐 table: times", "      |                        ^"]
    assert "Target standard: in no agent's folder." in lines
    assert "Checked 1 skill: 1 error." in lines


def test_text_shows_a_recurring_info_once(box):
    out = box.write({f"s{n}/SKILL.md": sample("team: x", name=f"s{n}") for n in range(8)}).cli("check").out
    assert out.count("info[unknown-field]") == 1
    assert "and 7 more of the same" in out


def test_summary_counts_by_rule(box):
    out = box.write({PATH: sample("one: 1\ntwo: 2")}).cli("check", "--summary").out
    assert re.search(r"2 +info +unknown-field", out)
    assert "SKILL.md" not in out


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("variables", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_on_a_terminal(box, variables, coloured):
    box.write({PATH: sample(name="Bad")})
    reader, terminal = os.openpty()
    environment = os.environ | {"TERM": "xterm"} | variables
    subprocess.run(
        [sys.executable, "-m", "skill_lsp", "check"], stdout=terminal, env=environment, check=False
    )
    assert (b"\x1b[" in os.read(reader, 4096)) is coloured
    assert "\x1b" not in box.process("check").out


@pytest.mark.parametrize(
    ("text", "arguments", "status"),
    [
        (sample("team: x"), ["--strict"], 0),
        (sample(description="Issue #12 helper"), [], 0),
        (sample(description="Issue #12 helper"), ["--strict"], 1),
        (sample(name="Bad"), [], 1),
        (sample(), ["missing"], 2),
        (sample(), ["--target", "claude"], 2),
        (sample(), ["notes"], 2),
        (sample(), ["notes", "--allow-empty"], 0),
    ],
)
def test_exit_status(box, text, arguments, status):
    result = box.write({PATH: text, "notes/a.md": ""}).cli("check", *arguments)
    assert result.status == status
    assert bool(result.err) is (status == 2)


def test_version(box):
    assert box.process("--version").out == f"skill-lsp {__version__}\n"


def test_check_imports_no_language_server(box):
    box.write({PATH: sample()})
    imports = box.process("check", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).err
    assert "skill_lsp.lint.checker" in imports
    assert not re.search("pygls|lsprotocol", imports)


def test_github_annotations(box):
    line = (
        box.write({"a,b/SKILL.md": sample(name="100%")})
        .cli("check", "--format", "github")
        .out.splitlines()[0]
    )
    assert line.startswith(
        "::error file=a%2Cb/SKILL.md,line=2,endLine=2,col=7,endColumn=10,title=invalid-name::"
    )
    assert "`%25`" in line


def test_sarif(box):
    log = box.write({"a b/SKILL.md": sample(name="Bad")}).cli("check", "--format", "sarif").json
    (run,) = log["runs"]
    (result,) = run["results"]
    assert log["version"] == "2.1.0"
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == "invalid-name"
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%20b/SKILL.md"},
        "region": {"startLine": 2, "startColumn": 7, "endLine": 2, "endColumn": 10},
    }


HOSTILE = '"x\\n::error::forged \\e[2J ##[error]forged \\u202e"'


@pytest.mark.skipif(os.name != "posix", reason="needs odd file names")
@pytest.mark.parametrize(
    "arguments",
    [
        ["check"],
        ["check", "--format", "github"],
        ["check", "--format", "json"],
        ["check", "--format", "sarif"],
        ["check", "--diff", "--unsafe-fixes"],
        ["list", "-t", "neenee"],
        ["catalog", "-t", "neenee"],
        ["search", "-t", "neenee"],
        ["show", "plain"],
        ["run", "-t", "neenee", "@plain"],
    ],
)
def test_skill_text_cannot_forge_a_command_or_an_escape(box, arguments):
    body = "::error::forged \x1b[2J ##[error]forged"
    box.write(
        {
            "::error::forged\n\x1b[2J/SKILL.md": sample(
                f"{HOSTILE}: 1", body, name=HOSTILE, description=HOSTILE
            )
        }
    )
    box.write({"plain/SKILL.md": sample("Licence: x", body, name="plain", description=HOSTILE)})
    out = box.cli(*arguments).out
    assert "forged" in out
    assert not re.search(r"\x1b|\u202e|##\[|^\s*::error::forged", out, re.MULTILINE)
    if "json" in arguments:
        assert "##[error]" in json.dumps(json.loads(out))


def test_json_has_a_line_for_each_finding_however_many_there_are(box):
    keys = "\n".join(f"note{number}: x" for number in range(90))
    box.write({f"s{number}/SKILL.md": sample(keys, name=f"s{number}") for number in range(12)})
    output = box.cli("check", "--format", "json").out
    assert len(json.loads(output)["findings"]) == len(output.splitlines()) - 1 == 90 * 12
