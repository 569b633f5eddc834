"""The file holds a token or a private key.

Everyone who gets the skill gets the secret, and so does the model's provider. Only well-known forms are
reported, and not obvious dummy values. skill-lsp prints no more of a secret than its first four characters.
The skill's scripts, references and settings are checked too, but not its tests or what git ignores.
"""

from collections.abc import Iterator

from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Resource, ResourceCheck, Rule, register
from skill_lsp.text.faults import Fault, Problem

_EXAMPLE = Example(
    "standard",
    # In pieces, so that scanners do not take this file for a leak.
    sample(body="Sign in with " + "ghp_" + "a1B2c3D4e5F6" * 3),
    sample(body="Sign in with the token in `GITHUB_TOKEN`."),
    described_as="A body that holds `ghp_` and 36 random letters and digits.",
)


def _check(resource: Resource) -> Iterator[Problem]:
    # In the user's own skill, a settings file is the place for a secret.
    if resource.kind == "text" and resource.owner.skills[0].candidate.root.scope == "user":
        return
    for span, kind, _ in resource.document.secrets:
        remedy = "Revoke it, and read it from the environment instead."
        yield Fault(span, f"This looks like {kind}", remedy).costing("alters")


_CHECK = ResourceCheck(_check, ("skill", "reference", "script", "text"))
register(Rule("committed-secret", __doc__, _EXAMPLE, _CHECK, is_about_risk=True))
