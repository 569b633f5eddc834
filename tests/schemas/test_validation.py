"""The shortcut for valid values gives the answers of jsonschema."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from skill_lsp.targets.schema import read_schema, root_field
from skill_lsp.targets.validation import first_error

_SKILL = root_field("claude-code.json")
_HOOK = _SKILL.at(("hooks", "Stop", 0, "hooks", 0))
_PORT = root_field("codex-openai.json").at(("dependencies", "tools", 0, "oauth", "callbackPort"))
_SCHEMAS = {
    "config": read_schema("config.json"),
    "hook": _HOOK.constraints,
    "timeout": _HOOK.properties["timeout"].constraints,
    "port": _PORT.constraints,
    "effort": _SKILL.properties["effort"].constraints,
    "unknown keyword": {"not": {"maxItems": 1}},
    "other types": {"type": ["integer", "string"], "enum": [1, "low"]},
}
_KEYS = st.sampled_from("type command url server tool prompt rules overrides paths targets model".split())
_SCALARS = st.sampled_from(
    [*"command http mcp_tool agent low med 7 off on x".split(), None, True, False, -1, 0, 1, 0.5, 65535, 1e9]
)
_VALUES = st.recursive(
    _SCALARS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(_KEYS, inner, max_size=3),
    max_leaves=5,
)


@pytest.mark.parametrize("schema", _SCHEMAS.values(), ids=_SCHEMAS)
@settings(max_examples=80, derandomize=True, deadline=None, database=None)
@given(value=_VALUES)
def test_the_first_error_is_that_of_jsonschema(schema, value):
    assert repr(first_error(schema, value)) == repr(
        next(Draft202012Validator(schema).iter_errors(value), None)
    )
