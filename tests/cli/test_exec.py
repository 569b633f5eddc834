import os

import pytest

from skill_lsp.lint.rule import sample

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the commands are for sh")


def prompt(box, body, arguments="", *options, fields=""):
    box.write({"go/SKILL.md": sample(f"user-invocable: true\n{fields}", body, name="go")})
    return box.run("cmagent", f"/go {arguments}", *options)["skills"][0]["prompt"]


def test_inline_shell_is_shown_and_not_run(box):
    assert prompt(box, "Made: !`touch made`") == "Made: !`touch made`"
    assert not box.path("made").exists()


def test_exec_puts_the_output_in_place(box):
    assert (
        prompt(box, "A !`echo one` B !`echo two >&2; exit 3`", "", "--exec") == "A one B two\n[exit status 3]"
    )


def test_the_skills_shell_is_used(box):
    assert prompt(box, "!`echo ${BASH_VERSION:+bash}`", "", "--exec", fields="shell: bash") == "bash"


def test_a_missing_shell_is_reported_in_place(box, monkeypatch):
    monkeypatch.setenv("PATH", str(box.home))
    expected = "Tools: [not run: the shell `powershell` is not installed]"
    assert prompt(box, "Tools: !`Get-Command cl`", "", "--exec", fields="shell: powershell") == expected


@pytest.mark.parametrize("command", ["echo begun; sleep 60", "echo begun; sleep 60 &"])
def test_a_slow_command_is_ended(box, command):
    assert prompt(box, f"!`{command}`", "", "--exec", "--timeout", "0.5") == "begun\n[timed out after 0.5 s]"


def test_endless_output_is_cut(box):
    assert prompt(box, "!`yes`", "", "--exec").endswith("y\n[output cut]")


@pytest.mark.parametrize("command", ["echo $ARGUMENTS", 'echo "$ARGUMENTS"', "echo '$ARGUMENTS'"])
@pytest.mark.parametrize(
    "text", ["a; touch made", "$(touch made)", "`touch made`", "'; touch made; '", '"; touch made #']
)
def test_an_argument_is_only_ever_data(box, command, text):
    assert prompt(box, f"!`{command}`", text, "--exec") == text
    assert not box.path("made").exists()


@pytest.mark.parametrize(
    ("body", "arguments"),
    [
        ("Note: $ARGUMENTS", "!`touch made`"),
        ("Note: $0`touch made`", "!"),
        ("!`$0 $1`", "touch made"),
        ("!`true; A=b $0 made`", "touch"),
        ('!`"$0" made`', "touch"),
        ('!`sh -c "$ARGUMENTS"`', "touch made"),
        ('!`eval echo "$ARGUMENTS"`', "; touch made"),
        ("!`echo $(( $ARGUMENTS ))`", "a[$(touch made)]"),
        ("!`awk 'BEGIN { $ARGUMENTS }'`", 'system("touch made")'),
    ],
)
def test_an_argument_cannot_bring_a_command(box, body, arguments):
    prompt(box, body, arguments, "--exec", fields="shell: bash")
    assert not box.path("made").exists()
