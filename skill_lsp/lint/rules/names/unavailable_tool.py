"""A forked skill counts on a tool that its subagent does not have.

No fork can ask the user a question or enter plan mode. `Explore` and `Plan` cannot edit files or start other
subagents, and a subagent of your own has only what its `tools` and `disallowedTools` leave it.
`allowed-tools` approves a tool that is there, and never adds one.
"""

import re
from collections.abc import Iterator
from itertools import islice

from skill_lsp.document.search import text_after, text_before
from skill_lsp.lint.analyses.intent import MAX_CANDIDATES, is_illustration
from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import NameCheck, Referrer, Rule, register
from skill_lsp.targets.calling.delegation import loaded_subagent
from skill_lsp.targets.loading.parsed_skill import Item
from skill_lsp.targets.skill import Skill
from skill_lsp.text.edits import Span
from skill_lsp.text.faults import Fault, Problem, Related

_BODY = "Use AskUserQuestion to learn which harbour is meant."
_EXAMPLE = Example("claude-code", sample("context: fork", _BODY), sample(body=_BODY))
# A name such as `Write` is also an ordinary word.
_TOOL_IN_BODY = r"\b(?:(?:[A-Z][a-z]+){2,}\b|[A-Z][a-z]+(?=[`*]* tool\b))"
_DOES_WITHOUT = (
    r"(?i)\b(?:no|not|never|cannot|without|unavailable|available|lacks?|parent|caller|main)\b|n['’]t"
)


def _check(referrer: Referrer) -> Iterator[Problem]:
    skill, delegation = referrer.skill, referrer.scope.delegation
    if skill is None or not delegation.is_fork(skill):
        return
    named = delegation.subagent_named_by(skill)
    subagent = (
        loaded_subagent(named.text, referrer.scope.subagents(named.text))
        if named
        else delegation.default_subagent
    )
    reported = set()
    for tool in [*delegation.tools_wanted(skill), *_tools_in_body(skill)]:
        cause = delegation.why_lacks(subagent, tool.text)
        if cause is None or cause in reported:
            continue
        reported.add(cause)
        remedy, related = "Do without it, or choose another subagent.", None
        if delegation.why_lacks(delegation.default_subagent, tool.text):
            remedy = "Do without it, or remove `context: fork`."
        elif subagent and subagent.file:
            remedy = "Do without it, or give it to the subagent."
            related = Related(subagent.file.path, subagent.name_span, "The subagent")
        yield Fault(tool.span, cause, remedy, related=related).costing("alters", "run this skill without it")


def _tools_in_body(skill: Skill) -> Iterator[Item]:
    text = skill.document.text
    for match in islice(re.compile(_TOOL_IN_BODY).finditer(text, *skill.body), MAX_CANDIDATES):
        span = Span(*match.span())
        if match[0] in skill.target.tools.names and not is_illustration(skill.document, span):
            before = re.split(r"[.!?] ", text_before(text, span.start))[-1]
            after = re.split(r"[.!?,;] ", text_after(text, span.end))[0]
            if not re.search(_DOES_WITHOUT, f"{before} {after}"):
                yield Item(match[0], span)


register(Rule("unavailable-tool", __doc__, _EXAMPLE, NameCheck(_check)))
