"""Replays what the real agents were seen to do. docs/targets.md says how to record the cases again."""

import os
from pathlib import Path

import case_files
import compare
import pytest
from systems import skipping_unsupported

CASES = [
    pytest.param(case, agent, id=f"{path.stem}-{case['name']}-{agent}")
    for path in sorted(Path(__file__).with_name("cases").glob("*.jsonl"))
    for case in case_files.load(path)
    for agent in case_files.agents_of(case)
]


@pytest.mark.parametrize(("case", "agent"), CASES)
def test_agrees_with_the_record(box, monkeypatch, case, agent):
    def run(arguments, folder, variables):
        with monkeypatch.context() as patch:
            patch.chdir(folder)
            for name, value in variables.items() - os.environ.items():
                patch.setenv(name, value)
            return box.cli(*arguments).out

    with skipping_unsupported():
        assert compare.differences(case, agent, run) == []
