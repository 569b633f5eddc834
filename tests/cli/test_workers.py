"""A large tree is checked in several processes, and one of them may die."""

import os
import pickle
import signal

import pytest

from skill_lsp.cli.commands import check
from skill_lsp.lint.example import sample

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="there are no workers without fork")

COUNT = 210


@pytest.fixture
def library(box, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)
    return box.write({f"s{n}/SKILL.md": sample(f"key{n}: 1", name=f"s{n}") for n in range(COUNT)})


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def fail():
    raise MemoryError


def assert_every_file_is_checked(library):
    assert sorted(marked for _, _, marked in library.spots()) == sorted(f"key{n}" for n in range(COUNT))


@pytest.mark.parametrize("accident", [die, fail])
def test_the_files_of_a_dead_worker_are_still_checked(library, monkeypatch, accident):
    parent, examine = os.getpid(), check.examine

    def examine_unless_in_worker(*arguments):
        if os.getpid() != parent:
            library.write({"worker-ran": ""})
            accident()
        return examine(*arguments)

    monkeypatch.setattr(check, "examine", examine_unless_in_worker)
    assert_every_file_is_checked(library)
    assert library.path("worker-ran").exists()


def test_half_of_a_workers_answer_is_not_used(library, monkeypatch):
    dumps = pickle.dumps
    monkeypatch.setattr(pickle, "dumps", lambda *arguments: dumps(*arguments)[:1000])
    assert_every_file_is_checked(library)
