from pathlib import Path

import pytest

from skill_lsp.lint import rules
from skill_lsp.lint.manual import example_files


def findings_of(box, rule_id, side):
    example = rules.rule_named(rule_id).EXAMPLE
    files = example_files(example, getattr(example, side))
    box.write(
        {path: {"symlink": text[3:]} if text.startswith("-> ") else text for path, text in files.items()}
    )
    box.write({"skill-lsp.toml": f'targets = ["{example.target}"]\n[rules]\n{rule_id} = "on"\n'})
    return [finding["rule"] for finding in box.check()]


@pytest.mark.parametrize("rule_id", rules.RULE_IDS)
def test_wrong_example_is_reported(box, rule_id):
    assert set(findings_of(box, rule_id, "wrong")) == {rule_id}


@pytest.mark.parametrize("rule_id", rules.RULE_IDS)
def test_mended_example_is_clean(box, rule_id):
    assert findings_of(box, rule_id, "right") == []


def test_every_rule_module_is_registered():
    modules = Path(rules.__file__).parent.glob("[a-z]*.py")
    assert sorted(module.stem.replace("_", "-") for module in modules) == list(rules.RULE_IDS)
