"""The rules for faults that are found in loading plugins and marketplaces."""

import json

from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Rule, register
from skill_lsp.text.faults import FaultKind

_SKILL = {"../../skills/tide-table/SKILL.md": sample()}
_MANIFEST = "../../.claude-plugin/plugin.json"
_MARKETPLACE = "../../.claude-plugin/marketplace.json"
_HOOKS = "../../hooks/hooks.json"
_STOP = '{"Stop": [{"hooks": [{"type": "command", "command": "date"}]}]}'
_PLUGIN = _SKILL | {_MANIFEST: '{"name": "harbour"}\n'}
_LIBRARY = _SKILL | {"../../skills/swell/SKILL.md": sample(name="swell")}


def _shipping(*skills: str) -> dict[str, str]:
    entry = json.dumps({"name": "harbour", "source": "./", "skills": skills})
    return {_MARKETPLACE: f'{{"name": "quay", "owner": {{"name": "Pilots"}}, "plugins": [\n  {entry}\n]}}\n'}


register(
    Rule(
        "broken-plugin-path",
        """A path in a plugin's manifest or a marketplace leads nowhere, or has a form that is refused.

A path starts with `./`, at the plugin's or the marketplace's folder and not at the one that holds the JSON
file. It stays inside that folder, and has no wildcards or backslashes. `skills` names folders, never a
`SKILL.md`. Letter case counts, as it does for most who install the plugin.
""",
        Example(
            "claude-code",
            _SKILL | {_MANIFEST: '{"name": "harbour", "skills": "skills/"}\n'},
            _SKILL | {_MANIFEST: '{"name": "harbour", "skills": "./skills/"}\n'},
        ),
        reports=FaultKind.BROKEN_PLUGIN_PATH,
    )
)

register(
    Rule(
        "invalid-manifest",
        """The parts of a plugin's manifest, its hooks or its marketplace's entry do not fit together.

Examples are hooks outside `hooks`, an entry with `"strict": false` that names components of a plugin
which has its own manifest, and a dependency that the marketplace lacks. A value of the wrong type is a
`wrong-type`, as it is in a skill.
""",
        Example(
            "claude-code", _PLUGIN | {_HOOKS: f"{_STOP}\n"}, _PLUGIN | {_HOOKS: f'{{"hooks": {_STOP}}}\n'}
        ),
        reports=FaultKind.INVALID_MANIFEST,
    )
)

register(
    Rule(
        "unshipped-skill",
        """A skill, command or plugin lies beside those that are shipped, and nobody who installs gets it.

A list of paths has not kept up with the folder, or a new plugin has no entry. Commands in `.claude-plugin`
are an error, since only the manifests are read there. Templates, examples, drafts and names that start with
`.` or `_` are left alone.
""",
        Example(
            "claude-code",
            _LIBRARY | _shipping("./skills/tide-table"),
            _LIBRARY | _shipping("./skills/tide-table", "./skills/swell"),
        ),
        reports=FaultKind.UNSHIPPED_SKILL,
    )
)
