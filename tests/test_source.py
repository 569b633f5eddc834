"""Conventions of the source that neither the linter nor the type checker enforces."""

import ast
from collections import Counter
from pathlib import Path

import skill_lsp


def test_no_two_classes_share_a_name():
    trees = (ast.parse(path.read_bytes()) for path in Path(skill_lsp.__file__).parent.rglob("*.py"))
    classes = (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.ClassDef))
    counts = Counter(node.name.lstrip("_") for node in classes)
    assert counts["Target"] == 1
    assert [name for name, count in counts.items() if count > 1] == []
