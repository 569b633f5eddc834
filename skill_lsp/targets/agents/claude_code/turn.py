"""A turn in Claude Code: the prompt for the skill that is called, and its hooks and tools."""

import re
from collections.abc import Iterator, Mapping

from skill_lsp.document.tokens import ARGUMENT_KINDS, Token, any_of
from skill_lsp.document.yaml.header import Pair
from skill_lsp.targets.agents.claude_code.hooks import GUARD_EVENTS
from skill_lsp.targets.agents.claude_code.tokens import argument_names
from skill_lsp.targets.agents.claude_code.tools import ClaudeCodeTools
from skill_lsp.targets.calling.expansion import positional_values, substitute, takes_arguments
from skill_lsp.targets.calling.turn import ActiveSkill, Hook, Segment, Turn
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.text.wording import code

_PIECE = r"""(?s)(?P<gap>[ \t\r\n]+)|"(?P<double>(?:\\.|[^"\\])*+)"|'(?P<single>[^']*+)'|\\(?P<escaped>.)|."""
_HOOK_ACTIONS = ("command", "url", "tool", "prompt")
_SESSION_VARIABLES = ("CLAUDE_SESSION_ID", "CLAUDE_PLUGIN_DATA")
_SHELL_IS_OFF = "[shell command execution disabled by policy]"


def prompt(skill: ParsedSkill, arguments: str, variables: Mapping[str, str]) -> list[Segment]:
    value_of = positional_values(arguments, split_arguments(arguments), argument_names(skill), variables)

    def inserted(value: str) -> str:
        """An argument cannot hold inline shell, but it can hold variables."""
        value = re.sub(r"(?<!\S)!", r"\\!", value.replace("`!", "` !").replace("!`", "! `"))
        return re.sub(rf"\$\{{({any_of(variables)})\}}", lambda match: variables[match[1]], value)

    def safe_value_of(token: Token) -> str | None:
        value = value_of(token)
        return inserted(value) if value and token.kind in ARGUMENT_KINDS else value

    segments = list(
        _with_safe_seams(substitute(skill.document.text, skill.body, skill.tokens, safe_value_of))
    )
    if not skill.candidate.is_flat:
        segments.insert(0, Segment(f"Base directory for this skill: {skill.candidate.folder}\n\n", "added"))
    if arguments and not takes_arguments(segments):
        segments += [Segment("\n\nARGUMENTS: ", "added"), Segment(inserted(arguments), "argument")]
    return segments


def effort_level(skill: ParsedSkill, settings: Mapping[str, object]) -> str:
    """A number is named as `high`."""
    effort = str(skill.fields.get("effort", settings.get("effortLevel", "medium")))
    return "medium" if effort == "med" else effort if effort.isalpha() else "high"


def split_arguments(arguments: str) -> list[str]:
    """Much as a shell would, but kinder to apostrophes, Windows paths and JSON."""
    words: list[list[str]] = []
    is_between_words, keeps_quotes = True, False
    for piece in re.finditer(_PIECE, arguments):
        text, kind = piece[0], piece.lastgroup
        if kind == "gap":
            is_between_words, keeps_quotes = True, False
        if kind == "gap" or text == "\\\n":
            continue
        if is_between_words:
            words.append([])
        if is_between_words and text in ('"', "'"):
            words[-1].append(arguments[piece.start() :])
            break
        is_between_words, keeps_quotes = False, keeps_quotes or text in ("[", "{")
        is_literal = re.match(r"(?a)\\\w", text) if kind == "escaped" else keeps_quotes
        words[-1].append(piece[kind] if kind and not is_literal else text)
    return ["".join(word) for word in words]


def _with_safe_seams(segments: list[Segment]) -> Iterator[Segment]:
    """A space breaks any mark of inline shell that forms only where an argument meets the text."""
    before, follows_argument = "\n", False
    for segment in segments:
        if segment.kind != "shell" and (follows_argument or segment.kind == "argument"):
            for mark in re.finditer(r"\s!(?=`)|```(?=!)", before + segment.text[:3]):
                if mark.start() < len(before) <= mark.end():
                    at = mark.end() - len(before)
                    segment = segment._replace(text=f"{segment.text[:at]} {segment.text[at:]}")
        before, follows_argument = (before + segment.text)[-3:], segment.kind == "argument"
        yield segment


def apply_to_turn(turn: Turn, called: ActiveSkill, settings: Mapping[str, object]) -> None:
    skill = called.skill
    called.fork = skill.fields.get("context") == "fork"
    turn.withhold(ClaudeCodeTools().withheld_by(skill))
    turn.hooks += _hooks(turn, called)
    if settings.get("disableSkillShellExecution") is True:
        called.segments = [
            Segment(_SHELL_IS_OFF, "added") if s.kind == "shell" else s for s in called.segments
        ]
    for name in _SESSION_VARIABLES:
        if any(token.kind == "variable" and token.key == name for token in skill.tokens):
            turn.notes.append(f"`${{{name}}}` is shown as written, since only a session has a value for it.")


def invalid_guard(skill: ParsedSkill) -> str | None:
    """The event of an invalid hook for which the skill loses all its hooks and its `allowed-tools`."""
    if skill.header is None or "hooks" not in skill.fields:
        return None
    events = skill.header.entries_of(skill.header.entries["hooks"][1])
    return next((event for event in GUARD_EVENTS if _is_faulty(skill, events.get(event))), None)


def _is_faulty(skill: ParsedSkill, pair: Pair | None) -> bool:
    whole = pair and skill.header and skill.header.excerpt.locate(pair[0].start, pair[1].end)
    return any(whole and whole.start <= fault.span.start < whole.end for fault in skill.faults_in("hooks"))


def _hooks(turn: Turn, called: ActiveSkill) -> Iterator[Hook]:
    """Read from the frontmatter itself, since the fields do not say which hook lost a value."""
    skill, header = called.skill, called.skill.header
    if header is None or "hooks" not in skill.fields:
        return
    events, guard = header.entries_of(header.entries["hooks"][1]), invalid_guard(skill)
    if guard:
        turn.notes.append(
            f"A `{guard}` hook of {code(called.name)} is invalid, so none of its hooks register."
        )
    for event in skill.fields["hooks"]:
        for group in map(header.entries_of, events[event][1].children):
            matcher = group.get("matcher")
            if "hooks" not in group:
                continue
            for handler in group["hooks"][1].children:
                values = header.entries_of(handler)
                if action := next((values[key][1].text for key in _HOOK_ACTIONS if key in values), None):
                    is_dropped = guard or _is_faulty(skill, matcher) or _is_faulty(skill, (handler, handler))
                    yield Hook(called.name, event, matcher and matcher[1].text, action, not is_dropped)
