"""Switches cues off, so that every check runs on every file, and every pattern on every line."""

from contextlib import contextmanager
from unittest.mock import patch

from skill_lsp.lint import active_rules
from skill_lsp.lint.registry import IndexedRule
from skill_lsp.lint.rule import SkillCheck
from skill_lsp.text.cues import CuedPattern


@contextmanager
def without_cues():
    # The empty cue is in every text. The runner must work out its cues again, and not keep them.
    with (
        patch.object(CuedPattern, "may_match", lambda *_: True),
        patch.object(CuedPattern, "cues", (b"",)),
        patch.object(IndexedRule, "cues", ()),
        patch.object(SkillCheck, "starts_from", None),
        patch.object(CuedPattern, "openings", ()),
        patch.object(active_rules, "_gather", active_rules._gather.__wrapped__),
    ):
        yield
