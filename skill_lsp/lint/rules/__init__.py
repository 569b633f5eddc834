"""The registry of rules. `lint/rule.py` says what a rule's module holds."""

from importlib import import_module
from types import ModuleType

from skill_lsp.document.spelling import near_miss
from skill_lsp.document.wording import code
from skill_lsp.lint.rules import (
    catalog_over_budget,
    comment_cuts_value,
    ignored_field,
    invalid_glob,
    misspelt_field,
    unknown_field,
    wrong_file_name,
)

CHECKS: tuple[ModuleType, ...] = (
    catalog_over_budget,
    comment_cuts_value,
    ignored_field,
    invalid_glob,
    misspelt_field,
    unknown_field,
    wrong_file_name,
)

# Rules for what loading, arranging and suppressing meet. Their modules are read only for their text.
REPORTS = (
    "body-too-long",
    "builtin-collision",
    "byte-order-mark",
    "duplicate-key",
    "early-fence",
    "empty-body",
    "field-too-long",
    "file-too-large",
    "invalid-name",
    "invalid-value",
    "invalid-yaml",
    "late-frontmatter",
    "limit-exceeded",
    "malformed-agent-config",
    "malformed-fence",
    "missing-field",
    "missing-frontmatter",
    "name-collision",
    "name-folder-mismatch",
    "never-found",
    "not-utf8",
    "refused-field",
    "too-many-skills",
    "unclosed-frontmatter",
    "unportable-yaml",
    "unreadable-file",
    "unused-suppression",
    "wrong-type",
)


def id_of(rule: ModuleType) -> str:
    return rule.__name__.rpartition(".")[2].replace("_", "-")


def is_opt_in(rule: ModuleType) -> bool:
    return hasattr(rule, "OPT_IN")


def rule_named(rule_id: str) -> ModuleType:
    return import_module(f"{__name__}.{rule_id.replace('-', '_')}")


def explain_unknown_rule(name: str) -> tuple[str, str]:
    """The cause and the remedy."""
    meant = near_miss(name, RULE_IDS)
    return (
        f"{code(name)} is not a rule",
        f"Did you mean `{meant}`?" if meant else "`skill-lsp rule` lists them.",
    )


RULE_IDS = tuple(sorted([*REPORTS, *map(id_of, CHECKS)]))
