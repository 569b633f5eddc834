"""Conventions of the source that neither the linter nor the type checker enforces."""

import ast
from collections import Counter
from pathlib import Path

import skill_lsp
from skill_lsp.lint.indexing import index_text
from skill_lsp.lint.registry import INDEX_PATH


def test_no_two_classes_share_a_name():
    trees = (ast.parse(path.read_bytes()) for path in Path(skill_lsp.__file__).parent.rglob("*.py"))
    classes = (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.ClassDef))
    counts = Counter(node.name.lstrip("_") for node in classes)
    assert counts["Target"] == 1
    assert [name for name, count in counts.items() if count > 1] == []


def test_the_index_of_rules_is_not_stale():
    assert Path(INDEX_PATH).read_text(encoding="utf-8") == index_text(), "Run tools/generate_docs.py."
