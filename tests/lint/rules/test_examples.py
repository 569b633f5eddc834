from pathlib import Path

import pytest

from skill_lsp.lint import rules
from skill_lsp.lint.manual import example_files
from skill_lsp.lint.registry import RULES, definition_of
from skill_lsp.text.faults import FaultKind

# With these faults `check` cannot run at all. The server's tests show them as findings.
STOP_THE_COMMAND = {"invalid-baseline": "is not a baseline", "invalid-config": "is not a setting"}


def with_example(box, rule_id, side):
    example = definition_of(rule_id).example
    box.write({"skill-lsp.toml": f'targets = ["{example.target}"]\n[rules]\n{rule_id} = "on"\n'})
    for path, text in example_files(example, getattr(example, side)).items():
        box.write({path: {"symlink": text[3:]} if text.startswith("-> ") else text})
    return box


@pytest.mark.parametrize("rule_id", [rule_id for rule_id in RULES if rule_id not in STOP_THE_COMMAND])
def test_wrong_example_is_reported(box, rule_id):
    assert {finding["rule"] for finding in with_example(box, rule_id, "wrong").check()} == {rule_id}


@pytest.mark.parametrize(("rule_id", "message"), STOP_THE_COMMAND.items())
def test_wrong_example_stops_the_command(box, rule_id, message):
    result = with_example(box, rule_id, "wrong").cli("check")
    assert result.status == 2
    assert message in result.err


@pytest.mark.parametrize("rule_id", RULES)
def test_fixed_example_is_clean(box, rule_id):
    assert with_example(box, rule_id, "right").check() == []


def test_every_rule_module_is_registered():
    modules = Path(rules.__file__).parent.glob("*/[a-z]*.py")
    checking = [rule.id for rule in RULES.values() if rule.check]
    assert sorted(module.stem.replace("_", "-") for module in modules) == checking


def test_each_kind_of_fault_has_one_rule():
    kinds = [rule.reports for rule in RULES.values() if rule.reports]
    assert sorted(kinds, key=lambda kind: kind.value) == list(FaultKind)
