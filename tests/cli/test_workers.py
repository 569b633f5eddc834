"""A large tree is checked in several processes, and one of them may die."""

import json
import os
import pickle
import signal
import time

import pytest

from skill_lsp.cli import parallel
from skill_lsp.lint import first_phase
from skill_lsp.lint.example import sample

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="there are no workers without fork")

COUNT = 300


@pytest.fixture
def library(box, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)
    monkeypatch.setattr(parallel, "_MIN_WORK_PER_PROCESS", 1e-9)
    return box.write({f"s{n}/SKILL.md": sample(f"key{n}: 1", name=f"s{n}") for n in range(COUNT)})


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def fail():
    raise MemoryError


def assert_every_file_is_checked(library):
    assert sorted(marked for _, _, marked in library.spots()) == sorted(f"key{n}" for n in range(COUNT))


def with_a_worker(library, monkeypatch, in_worker):
    """The parent leaves the work alone until a worker has taken some."""
    parent, examine, fork, workers = os.getpid(), first_phase.examine, os.fork, []

    def examine_in_turn(*arguments):
        if os.getpid() != parent:
            library.write({"worker-ran": ""})
            in_worker()
        while workers and not library.path("worker-ran").exists():
            time.sleep(0.01)
        return examine(*arguments)

    def counted_fork():
        if process := fork():
            workers.append(process)
        return process

    monkeypatch.setattr(os, "fork", counted_fork)
    monkeypatch.setattr(first_phase, "examine", examine_in_turn)


@pytest.mark.parametrize("accident", [lambda: None, die, fail])
def test_every_file_is_checked_whatever_happens_to_a_worker(library, monkeypatch, accident):
    with_a_worker(library, monkeypatch, accident)
    assert_every_file_is_checked(library)
    assert library.path("worker-ran").exists()


def test_half_of_a_workers_answer_is_not_used(library, monkeypatch):
    monkeypatch.setattr(pickle, "dump", lambda answer, pipe, _: pipe.write(pickle.dumps(answer)[:100]))
    with_a_worker(library, monkeypatch, lambda: None)
    assert_every_file_is_checked(library)
    assert library.path("worker-ran").exists()


def test_unusable_settings_that_only_a_worker_meets_are_reported(box, library, monkeypatch):
    hook = (
        'hooks:\n  PreToolUse:\n    - matcher: mcp__tides__x\n      hooks: [{type: command, command: "true"}]'
    )
    box.write({"z/.claude-plugin/plugin.json": '{"name": "z"}', "z/.mcp.json": "{"})
    box.write({"z/skills/last/SKILL.md": sample(hook, name="last")})
    alone, in_worker = findings_alone_and_in_a_worker(box, monkeypatch)
    assert any(finding["path"] == "z/.mcp.json" for finding in alone)
    assert in_worker == alone


def test_so_is_a_link_out_of_the_project_in_a_plugin_that_is_not_checked(box, library, monkeypatch):
    plugins = [{"name": name, "source": f"./{name}"} for name in "yz"]
    marketplace = {"name": "quay", "owner": {"name": "Pilots"}, "plugins": plugins}
    box.write({".claude-plugin/marketplace.json": json.dumps(marketplace), "~/notes/a.md": "Private.\n"})
    box.write({"y/commands": {"symlink": str(box.path("~/notes"))}})
    box.write({"z/skills/last/SKILL.md": sample("allowed-tools: Skill(swell-report)", name="last")})
    named = ["s0/SKILL.md", "s1/SKILL.md", "s2/SKILL.md", "s3/SKILL.md", "z/skills/last/SKILL.md"]
    alone, in_worker = findings_alone_and_in_a_worker(box, monkeypatch, *named)
    assert any(finding["path"] == "y/commands" for finding in alone)
    assert in_worker == alone


def findings_alone_and_in_a_worker(box, monkeypatch, *paths):
    def in_a_worker(work, items, _):
        process, pipe = parallel._start(lambda answer: pickle.dump(list(map(work, items)), answer))
        with pipe:
            results = pickle.load(pipe)
        os.waitpid(process, 0)
        return results

    with monkeypatch.context() as alone:
        alone.setattr(os, "sched_getaffinity", lambda _: {0})
        expected = box.check(*paths)
    monkeypatch.setattr(parallel, "_shared_out", in_a_worker)
    return expected, box.check(*paths)


def test_every_file_is_checked_where_no_more_processes_are_allowed(library, monkeypatch):
    def refuse():
        raise BlockingIOError

    monkeypatch.setattr(os, "fork", refuse)
    assert_every_file_is_checked(library)


def test_every_file_is_checked_if_the_caller_ignores_ended_children(library):
    before = signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    try:
        assert_every_file_is_checked(library)
    finally:
        signal.signal(signal.SIGCHLD, before)
