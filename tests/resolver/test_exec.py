import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from sandbox import COMMAND

from skill_lsp.lint.example import sample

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
        ("!`timeout 5 env A=b $0 made`", "touch"),
        ('!`$(echo "$ARGUMENTS")`', "touch made"),
        ("!`2>/dev/null $0 made`", "touch"),
        ("!`A=b >/dev/null $0 made`", "touch"),
        ("!`sh -c 'true; $0 made'`", "touch"),
    ],
)
def test_an_argument_cannot_bring_a_command(box, body, arguments):
    prompt(box, body, arguments, "--exec", fields="shell: bash")
    assert not box.path("made").exists()


SUBSCRIPT = "a[$(touch made)]"


@pytest.mark.parametrize(
    ("command", "arguments"),
    [
        ('test -v "$ARGUMENTS"', SUBSCRIPT),
        ("[ $ARGUMENTS ]", "-v a[$(>made)]"),
        ('[[ "$ARGUMENTS" -eq 1 ]]', SUBSCRIPT),
        ('printf -v "$ARGUMENTS" x', SUBSCRIPT),
        ('printf "$ARGUMENTS" x', f"-v{SUBSCRIPT}"),
        ('read "$ARGUMENTS" <<< x', SUBSCRIPT),
        ('OPTIND="$ARGUMENTS"', SUBSCRIPT),
        ('x="$ARGUMENTS"; echo $((x))', SUBSCRIPT),
        ('x="$ARGUMENTS"; echo ${!x} ${PWD:x}', SUBSCRIPT),
        ('echo "$ARGUMENTS"; ((_))', SUBSCRIPT),
        ('echo "$ARGUMENTS" | sh', "touch made"),
        ('echo "$ARGUMENTS" > made', "touch made"),
        ('echo() { eval "$@"; }; echo "$ARGUMENTS"', "touch made"),
        ('git grep "$ARGUMENTS" x', "-Otouch made"),
        ("git log $ARGUMENTS", "--oneline --output=made"),
        ("find . $ARGUMENTS", "-exec touch made ;"),
        ('./unknown-program "$ARGUMENTS"', "two words"),
    ],
)
def test_a_command_that_might_run_an_argument_is_refused(box, command, arguments):
    said = prompt(box, f"!`{command}`", arguments, "--exec", fields="shell: bash")
    assert said.startswith(f"[not run: the argument `{arguments}` is more than a plain word, and ")
    assert not box.path("made").exists()


@pytest.mark.parametrize(
    "command", ["echo a\\\n#;$ARGUMENTS", "echo ==\n$ARGUMENTS", "echo a\n\\\n$ARGUMENTS"]
)
def test_a_command_that_the_parser_misreads_is_refused(box, command):
    box.write({"go/SKILL.md": sample("allowed-tools: Bash", f"```!\n{command}\n```", name="go")})
    turn = box.run("claude-code", "/go touch made", "--exec")
    assert "[not run: the command could not be parsed" in turn["skills"][0]["prompt"]
    assert not box.path("made").exists()


def test_the_refusal_names_what_is_not_known(box):
    assert prompt(box, '!`echo "$ARGUMENTS" | sed s/a/b/`', "a b", "--exec") == (
        "[not run: the argument `a b` is more than a plain word, and `sed s/a/b/` is not known to treat it "
        "as data]"
    )


@pytest.mark.parametrize("shell", ["", "shell: bash"])
@pytest.mark.parametrize(
    "command",
    [
        "echo \"$(echo '$ARGUMENTS')\"",
        'echo "it\'s $ARGUMENTS" \'and "$ARGUMENTS"\'',
        'echo é "$(echo "X $(echo $ARGUMENTS)")" x$ARGUMENTS.y',
        "printf '<%s>' $ARGUMENTS \"$ARGUMENTS\" 2>/dev/null",
        'if [ -n "$ARGUMENTS" ]; then echo "$ARGUMENTS" | tr a-z A-Z | sort -u; fi',
        'query="$ARGUMENTS"; cd . && echo "$query" # $ARGUMENTS',
    ],
)
def test_the_output_is_what_the_shell_prints_for_pasted_words(box, command, shell):
    words = "high  tide 潮"
    pasted = ["bash" if shell else "sh", "-c", command.replace("$ARGUMENTS", words)]
    expected = subprocess.run(pasted, capture_output=True, check=True).stdout.decode().strip()
    assert prompt(box, f"!`{command}`", words, "--exec", fields=shell) == expected


@pytest.mark.parametrize(
    ("command", "arguments"),
    [
        ('git log --format=%s --grep "$ARGUMENTS" | head -5', "the $(tide"),
        ('git log --format=%s --grep="$ARGUMENTS"', "Fix the"),
        ("git log $ARGUMENTS", "--format=%s -n 1"),
        ("env git log --format=%s --grep $0", "Fix"),
        ('sh -c "git log --format=%s --grep $0"', "Fix"),
    ],
)
def test_git_can_be_searched(box, command, arguments):
    git = ["git", "-c", "user.name=a", "-c", "user.email=a@example.com"]
    subprocess.run([*git, "init", "-q"], check=True)
    subprocess.run([*git, "commit", "-q", "--allow-empty", "-m", "Fix the $(tide"], check=True)
    assert prompt(box, f"!`{command}`", arguments, "--exec") == "Fix the $(tide"


@pytest.mark.parametrize(
    ("command", "arguments", "expected"),
    [
        ("Get-Item $0", "a.txt", "Get-Item a.txt"),
        ("Get-Item '$ARGUMENTS'", "a b", "[not run: the argument `a b` is more than a plain word"),
        ("Get-Date; $0", "reboot", "[not run: the argument `reboot` would be run as a command]"),
    ],
)
def test_powershell_gets_only_plain_operands(box, monkeypatch, command, arguments, expected):
    box.write({"~/pwsh": '#!/bin/sh\necho "$4"\n'}).path("~/pwsh").chmod(0o755)
    monkeypatch.setenv("PATH", str(box.home))
    assert prompt(box, f"!`{command}`", arguments, "--exec", fields="shell: powershell").startswith(expected)


# It notes its id, and would outlast any test.
SLEEPER = "sh -c 'echo $$ > pid; exec sleep 120'"
WAIT_FOR_IT = "until [ -s pid ]; do sleep 0.01; done"


def wait_until(is_done):
    deadline = time.monotonic() + 20
    while not is_done() and time.monotonic() < deadline:
        time.sleep(0.01)
    return is_done()


def sleeper_is_gone(box):
    try:
        return psutil.Process(int(box.read("pid"))).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has these programs, and adopts orphans")
@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (f"timeout 200 {SLEEPER}; echo hi", "[timed out after 1 s]"),
        (f"trap '' TERM HUP INT; {SLEEPER}", "[timed out after 1 s]"),
        (f"(setsid {SLEEPER} &); echo holds the pipe", "holds the pipe\n[timed out after 1 s]"),
        (f"exec >&- 2>&-; {SLEEPER}", "[timed out after 1 s]"),
        (f"(setsid {SLEEPER} >/dev/null 2>&1 &); {WAIT_FOR_IT}; echo left behind", "left behind"),
        (f"setsid {SLEEPER} & {WAIT_FOR_IT}; kill $PPID; wait", "[stopped by a signal]"),
    ],
)
def test_no_process_outlives_its_command(box, command, expected):
    assert prompt(box, f"!`{command}`", "", "--exec", "--timeout", "1") == expected
    assert sleeper_is_gone(box)


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGINT", "SIGKILL"])
def test_no_process_outlives_skill_lsp(box, name):
    box.write({"go/SKILL.md": sample("user-invocable: true", f"!`trap '' TERM; {SLEEPER}`", name="go")})
    command = [*COMMAND, "run", "/go", "-t", "cmagent", "--exec", "--timeout", "100"]
    number = getattr(signal, name)

    def heed_signals():
        """A test run in the background has some of them ignored."""
        for ignored in (signal.SIGINT, signal.SIGHUP):
            signal.signal(ignored, signal.SIG_DFL)

    with subprocess.Popen(command, preexec_fn=heed_signals) as process:
        assert wait_until(lambda: box.path("pid").exists() and box.read("pid"))
        process.send_signal(number)
    assert wait_until(lambda: sleeper_is_gone(box))
