"""`agent`, or a `subagent_type` in the body, names no subagent.

Claude Code then runs the fork as `general-purpose` without a word: with all tools, and without the subagent's
prompt or skills. The name is the subagent's `name`, not its file's, and case matters. A plugin's subagent
needs its prefix, as in `harbour:pilot`, even inside that plugin. A name that nothing in the project or plugin
has is only info where other plugins are expected, and one with another plugin's prefix is left alone.
"""

import re
from collections.abc import Iterator

from skill_lsp.files.paths import name_of
from skill_lsp.lint.analyses.intent import is_illustration
from skill_lsp.lint.analyses.joined_fixes import with_joined_fixes
from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import NameCheck, Referrer, Rule, register
from skill_lsp.resolver.references.scope import NameScope
from skill_lsp.targets.calling.delegation import Subagent, last_part, loaded_subagent
from skill_lsp.targets.loading.parsed_skill import Item
from skill_lsp.targets.skill import Skill
from skill_lsp.text.edits import Fix
from skill_lsp.text.faults import Effect, Fault, Problem, Related
from skill_lsp.text.spelling import near_miss
from skill_lsp.text.wording import code, did_you_mean

_EXAMPLE = Example(
    "claude-code", sample("context: fork\nagent: explore"), sample("context: fork\nagent: Explore")
)
_MAX_CALLS = 50


def _check(referrer: Referrer) -> Iterator[Problem]:
    skill, scope = referrer.skill, referrer.scope
    # A refused plugin has no subagents, and its own finding.
    if skill is None or (scope.plugin and scope.plugin.refusal):
        return
    if named := scope.delegation.subagent_named_by(skill):
        yield from _of_fork(named, scope)
    if scope.plugin:
        yield from _of_calls(skill, scope)


def _of_calls(skill: Skill, scope: NameScope) -> Iterator[Problem]:
    """One for each name, with a fix for all its uses."""
    problems = [
        fault.costing("alters", "refuse to start it by this name")
        for named in scope.delegation.subagents_started(skill)[:_MAX_CALLS]
        if (fault := _in_call(named, scope)) and not is_illustration(skill.document, named.span)
    ]
    first: dict[str, Problem] = {}
    for problem in with_joined_fixes(problems):
        first.setdefault(problem.fault.cause, problem)
    yield from first.values()


def _of_fork(named: Item, scope: NameScope) -> Iterator[Problem]:
    name, similar = named.text, scope.subagents(named.text)
    outcome = f"run this fork as {code(scope.delegation.default_subagent.name)}"
    if fault := _lacking_prefix(named, similar, scope):
        yield fault.costing("alters", outcome)
    elif loaded_subagent(name, similar) or not scope.is_all_read:
        return
    elif fault := _misnamed(named, scope):
        yield fault.costing("alters", outcome)
    elif _has_own_prefix(name, scope):
        yield _missing(named).costing("alters", outcome)
    elif ":" not in name:
        effect: Effect = "alters" if scope.is_self_contained else "harmless"
        yield _missing(named).costing(effect, f"{outcome}, unless the user has one")


def _in_call(named: Item, scope: NameScope) -> Fault | None:
    """Here the agent overlooks case and separators, and only a plugin's own subagents are certain."""
    if fault := _lacking_prefix(named, scope.subagents(named.text), scope):
        return fault
    if not (_has_own_prefix(named.text, scope) and scope.is_all_read):
        return None
    if any(_folded(one.name) == _folded(named.text) for one in scope.subagents()):
        return None
    return _misnamed(named, scope) or _missing(named)


def _folded(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).lower()


def _has_own_prefix(name: str, scope: NameScope) -> bool:
    return scope.plugin is not None and name.startswith(f"{scope.plugin.name}:")


def _lacking_prefix(named: Item, similar: list[Subagent], scope: NameScope) -> Fault | None:
    """A copy in the author's own folders does not go to those who install the plugin."""
    if any(one.name == named.text and (one.file is None or one.file.plugin) for one in similar):
        return None
    own = (one for one in similar if scope.plugin and one.file and one.file.plugin == scope.plugin)
    meant = next((one for one in own if one.name.endswith(f":{named.text}")), None)
    if meant is None:
        return None
    remedy = f"Put {code(meant.name.removesuffix(named.text))} before it."
    return _renaming(named, meant, f"{code(named.text)} lacks the plugin's prefix", remedy)


def _misnamed(named: Item, scope: NameScope) -> Fault | None:
    if ":" in named.text and not _has_own_prefix(named.text, scope):
        return None
    word, subagents = name_of(last_part(named.text)).removesuffix(".md").strip(" @"), scope.subagents()
    for one in subagents:
        if one.file and (
            one.name == named.text or word in (last_part(one.name), name_of(one.file.path)[:-3])
        ):
            where = code(scope.env.short_path(one.file.path))
            if one.flaw:
                related = Related(one.file.path, one.name_span, "The subagent")
                return Fault(named.span, f"{where} {one.flaw}", "Correct that file.", related=related)
            return _renaming(
                named, one, f"The subagent in {where} is called {code(one.name)}", "Use that name."
            )
    by_word = {last_part(one.name): one for one in subagents[::-1] if not one.flaw}
    if similar := near_miss(word, by_word):
        return _renaming(named, by_word[similar], _missing(named).cause, did_you_mean(by_word[similar].name))
    return None


def _renaming(named: Item, meant: Subagent, cause: str, remedy: str) -> Fault:
    related = meant.file and Related(meant.file.path, meant.name_span, "The subagent")
    fix = Fix.changing(named.span, meant.name) if re.fullmatch(r"\w[\w:. -]*\w", meant.name) else None
    return Fault(named.span, cause, remedy, fix=fix, related=related)


def _missing(named: Item) -> Fault:
    return Fault(
        named.span, f"No subagent here is called {code(named.text)}", "Correct the name, or add one."
    )


register(Rule("unknown-subagent", __doc__, _EXAMPLE, NameCheck(_check)))
