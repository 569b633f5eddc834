"""What a command imports before it starts work."""

import subprocess
import sys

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
