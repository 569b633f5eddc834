"""What a command imports before it starts work."""

import subprocess
import sys

from skill_lsp.lint.example import sample

_USE_YAML = """
import re
from skill_lsp.cli.startup import import_yaml
import_yaml()
import yaml
print(yaml.safe_load(yaml.safe_dump({"a": "yes", "b": [1.5, None]})), type(re.compile("a")).__name__)
"""


def test_the_rest_of_yaml_still_works():
    done = subprocess.run([sys.executable, "-c", _USE_YAML], capture_output=True, text=True, check=True)
    assert done.stdout == "{'a': 'yes', 'b': [1.5, None]} Pattern\n"


def test_one_skill_needs_none_of_the_slow_imports(box):
    box.write({"skills/tide-table/SKILL.md": sample(), "skill-lsp.toml": 'exclude = ["drafts/"]\n'})
    command = [sys.executable, "-X", "importtime", "-m", "skill_lsp", "check"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "skill_lsp.lint.checker" in imported
    assert "skill_lsp.lint.analyses.flow" not in imported
    assert imported & {"jsonschema", "wcmatch", "regex", "tree_sitter", "pygls", "dataclasses"} == set()
