"""The files that a prompt names with `@`, which the agent sends along with it."""

import os
from collections.abc import Iterator

from skill_lsp.files.paths import is_within, lineage, parent
from skill_lsp.targets.calling.turn import ActiveSkill, Turn
from skill_lsp.targets.environment import Environment
from skill_lsp.text.edits import Span
from skill_lsp.text.records import NamedTuple
from skill_lsp.text.wording import code


class FileMention(NamedTuple):
    # Of the path, without the `@` or any quotes.
    span: Span
    path: str
    # The lines that it asks for, if not all.
    lines: str | None = None


class Attachments:
    # Each subfolder on the way to an attached file adds the first of these that it has.
    instruction_files: tuple[str, ...] = ()

    def mentions(self, text: str, within: Span) -> Iterator[FileMention]:
        raise NotImplementedError

    def base(self, env: Environment) -> str:
        """The folder that a relative path starts from."""
        return env.project

    def why_not_sent(self, path: str, env: Environment) -> str | None:
        """Of a file that exists. It completes a sentence that starts with the file's name."""
        return None

    def attach(self, turn: Turn, text: str, skill_folder: str | None = None) -> list[str]:
        """Add the files that the text mentions to the turn. Returns all its paths, even those of no file."""
        env, paths = turn.env, []
        for mention in self.mentions(text, Span(0, len(text))):
            if path := env.path_from(mention.path, self.base(env)):
                paths.append(path)
                if note := self._attach(turn, mention, path, skill_folder):
                    turn.note_once(f"{code('@' + mention.path)} {note}.")
        return paths

    def attach_from(self, turn: Turn, called: ActiveSkill) -> list[str]:
        """As `attach`, for a skill's prompt without its inline shell."""
        text = "".join("`" if part.kind == "shell" else part.text for part in called.segments)
        return self.attach(turn, text, called.skill.candidate.folder)

    def _attach(self, turn: Turn, mention: FileMention, path: str, skill_folder: str | None) -> str | None:
        """Returns what the author should be told of the mention."""
        env = turn.env
        if not env.disk.exists(path):
            beside = skill_folder and env.path_from(mention.path, skill_folder)
            is_beside = beside and env.disk.is_file(beside)
            return (
                "is not attached: it is looked for in the project, not beside the skill"
                if is_beside
                else None
            )
        if reason := self.why_not_sent(path, env):
            return f"is not attached: it {reason}"
        if os.path.isdir(path):
            return "is a folder, so the names in it are sent"
        turn.attach(path)
        for folder in subfolders_holding(path, env):
            if name := next(filter(env.disk.listing(folder).has, self.instruction_files), None):
                turn.attach(f"{folder}/{name}")
        return mention.lines and f"is attached only in part: lines {mention.lines}"


def subfolders_holding(path: str, env: Environment) -> list[str]:
    return [one for one in lineage(parent(path)) if one != env.project and is_within(one, env.project)]
