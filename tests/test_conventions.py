"""Conventions of the source that ruff has no rule for."""

import ast
from pathlib import Path

import pytest

import skill_lsp

ROOT = Path(skill_lsp.__file__).parent


@pytest.fixture(scope="module")
def nodes():
    trees = {path.relative_to(ROOT): ast.parse(path.read_bytes()) for path in ROOT.rglob("*.py")}
    return [(path, node) for path, tree in trees.items() for node in ast.walk(tree)]


def loops_over_a_condition(node):
    """`for x in xs if c else ()`. Put an `if` around the loop."""
    if not isinstance(node, ast.For | ast.comprehension) or not isinstance(node.iter, ast.IfExp):
        return False
    return any(ast.unparse(branch) in ("()", "[]") for branch in (node.iter.body, node.iter.orelse))


def multiplies_text_by_a_flag(node):
    """`"s" * (count > 1)`. Use a conditional expression."""
    if not isinstance(node, ast.BinOp) or not isinstance(node.op, ast.Mult):
        return False
    is_flag = isinstance(node.right, ast.Compare | ast.BoolOp) or ast.unparse(node.right).startswith(
        ("not ", "bool(", "is_", "has_")
    )
    return is_flag and ast.unparse(node.left).endswith(("'", '"', "]"))


def returns_a_call_that_gives_none(node):
    """`return fail()` in a function that returns nothing. Make the call, and then return."""
    if not isinstance(node, ast.FunctionDef) or not node.returns or ast.unparse(node.returns) != "None":
        return False
    pending = list(node.body)
    while pending:
        inner = pending.pop()
        if isinstance(inner, ast.Return) and isinstance(inner.value, ast.Call):
            return True
        if not isinstance(inner, ast.FunctionDef):
            pending += ast.iter_child_nodes(inner)
    return False


@pytest.mark.parametrize(
    ("idiom", "example"),
    [
        (loops_over_a_condition, "for x in xs if c else (): pass"),
        (multiplies_text_by_a_flag, "'s' * (count > 1)"),
        (returns_a_call_that_gives_none, "def f() -> None: return fail()"),
    ],
)
def test_an_obscure_idiom_is_not_used(nodes, idiom, example):
    assert any(map(idiom, ast.walk(ast.parse(example))))
    assert [f"{path}: {ast.unparse(node)[:80]}" for path, node in nodes if idiom(node)] == []
