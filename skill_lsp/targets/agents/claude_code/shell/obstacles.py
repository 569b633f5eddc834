"""The reasons for which the permission check does not, or may not, pass a command."""

from skill_lsp.text.records import NamedTuple
from skill_lsp.text.wording import code

_CITATION_MARK = "\ue003"


class Obstacle(NamedTuple):
    cause: str
    # The narrowest rule that may remove it.
    rule: str | None = None
    # What to do if no rule does.
    remedy: str = "Move the command to a script, and allow that."
    is_sure: bool = True
    # It comes from a rule in the settings, which holds in every permission mode.
    is_forbidden: bool = False


def doubt(cause: str) -> Obstacle:
    return Obstacle(cause, is_sure=False)


def beyond_wildcards(what: str, *, is_sure: bool = True) -> Obstacle:
    """For a command that needs `Bash` itself, or a rule that spells all of it out."""
    return Obstacle(f"No rule with a wildcard allows {what}", is_sure=is_sure)


def cited(text: str) -> str:
    """Marks a command's text in a cause. It can be shortened only once its folders are variables again."""
    return f"{_CITATION_MARK}{text.replace(_CITATION_MARK, '')}{_CITATION_MARK}"


def with_code_spans(cause: str) -> str:
    """Puts a code span in place of each part that `cited` has marked."""
    return "".join(
        code(piece) if index % 2 else piece for index, piece in enumerate(cause.split(_CITATION_MARK))
    )
