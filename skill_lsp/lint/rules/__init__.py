"""The registry of rules. `lint/rule.py` says what a rule's module holds."""

from importlib import import_module
from types import ModuleType

from skill_lsp.lint.rules.fields import (
    comment_cuts_value,
    ignored_field,
    invalid_glob,
    invalid_regex,
    misplaced_field,
    missing_companion,
    misspelt_field,
    second_frontmatter,
    unknown_field,
    unreachable_skill,
)
from skill_lsp.lint.rules.links import (
    backslash_path,
    broken_anchor,
    broken_link,
    broken_reference_link,
    home_path,
    link_leaves_skill,
    missing_file,
    missing_resource,
)
from skill_lsp.lint.rules.placeholders import (
    accidental_placeholder,
    invalid_argument,
    miscounted_argument,
    misspelt_placeholder,
    unexpanded_placeholder,
    unknown_variable,
    unused_argument,
)
from skill_lsp.lint.rules.placement import (
    catalog_over_budget,
    misplaced_skill,
    similar_descriptions,
    wrong_file_name,
)
from skill_lsp.lint.rules.prose import (
    empty_body,
    leftover_template,
    long_body,
    unclosed_code_fence,
    vague_description,
)
from skill_lsp.lint.rules.risks import (
    committed_secret,
    credential_upload,
    hidden_characters,
    piped_download,
    refused_content,
)
from skill_lsp.lint.rules.shell import accidental_shell, inert_shell, unapproved_shell
from skill_lsp.lint.rules.tools import (
    broken_hook_script,
    dead_matcher,
    dead_tool_rule,
    misspelt_event,
    misspelt_tool,
)
from skill_lsp.text.spelling import near_miss
from skill_lsp.text.wording import code, did_you_mean

CHECKS: tuple[ModuleType, ...] = (
    accidental_placeholder,
    accidental_shell,
    backslash_path,
    broken_anchor,
    broken_hook_script,
    broken_link,
    broken_reference_link,
    catalog_over_budget,
    comment_cuts_value,
    committed_secret,
    credential_upload,
    dead_matcher,
    dead_tool_rule,
    empty_body,
    hidden_characters,
    home_path,
    ignored_field,
    inert_shell,
    invalid_argument,
    invalid_glob,
    invalid_regex,
    leftover_template,
    link_leaves_skill,
    long_body,
    miscounted_argument,
    misplaced_field,
    misplaced_skill,
    missing_companion,
    missing_file,
    missing_resource,
    misspelt_event,
    misspelt_field,
    misspelt_placeholder,
    misspelt_tool,
    piped_download,
    refused_content,
    second_frontmatter,
    similar_descriptions,
    unapproved_shell,
    unclosed_code_fence,
    unexpanded_placeholder,
    unknown_field,
    unknown_variable,
    unreachable_skill,
    unused_argument,
    vague_description,
    wrong_file_name,
)

# Rules for what loading, arranging and suppressing meet. Their modules are read only for their text.
REPORTS = (
    "body-too-long",
    "builtin-collision",
    "byte-order-mark",
    "duplicate-key",
    "early-fence",
    "field-too-long",
    "file-too-large",
    "ignored-config",
    "invalid-name",
    "invalid-value",
    "invalid-yaml",
    "late-frontmatter",
    "limit-exceeded",
    "link-leaves-project",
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
        did_you_mean(meant) if meant else "`skill-lsp rule` lists them.",
    )


RULE_IDS = tuple(sorted([*REPORTS, *map(id_of, CHECKS)]))
