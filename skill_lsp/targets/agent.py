"""A target that also lists skills for a model and runs them, with the behaviour that most agents share."""

from skill_lsp.targets.calling.expansion import trimmed
from skill_lsp.targets.calling.turn import Segment, Turn, slash_command
from skill_lsp.targets.catalog.entry import Entry, active
from skill_lsp.targets.catalog.listing import ModelListing, Withheld, fill, plain_line
from skill_lsp.targets.catalog.precedence import lose_to_builtin
from skill_lsp.targets.environment import Environment
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.targets.target import Target


class Agent(Target):
    # If the listing depends on the model: a pattern for the names of the agent's own models, in lower case.
    own_models: str | None = None
    # False if the agent picks skills by its own rules, and gives its model no listing.
    lets_model_choose = True

    def asked_model(self, env: Environment) -> str | None:
        """The model that the user asks about, in place of the one that the agent's settings choose."""
        return env.asked_models().get(self.id)

    def arrange(self, entries: list[Entry], env: Environment) -> None:
        super().arrange(entries, env)
        self.give_commands(entries)

    def give_commands(self, entries: list[Entry]) -> None:
        for entry in active(entries):
            if self.commands.sigil is None or not entry.is_user_invocable:
                continue
            if entry.name in self.commands.builtins:
                lose_to_builtin(entry, self.commands.sigil + entry.name)
            else:
                entry.command = self.commands.sigil + entry.name

    def listing(self, entries: list[Entry], env: Environment) -> ModelListing:
        return fill(plain_line(entry) for entry in active(entries) if entry.is_model_invocable)

    def why_withheld(self, entry: Entry, env: Environment) -> Withheld | None:
        """Why the listing lacks an active skill or its description, where lack of room is not the cause."""
        if not entry.is_model_invocable:
            return Withheld("It sets `disable-model-invocation: true`", "Remove that field.")
        return None

    def expand(self, skill: ParsedSkill, arguments: str | None) -> list[Segment]:
        text = skill.document.text
        return [Segment(trimmed(text, skill.body).of(text))]

    def respond(self, turn: Turn, entries: list[Entry]) -> None:
        if called := self.find_called(turn, entries):
            entry, arguments = called
            turn.activate(entry, "command", arguments)
            turn.user_message = arguments

    def find_called(self, turn: Turn, entries: list[Entry]) -> tuple[Entry, str] | None:
        """The entry whose command opens the message, and its arguments. An unknown command fails the turn."""
        typed = slash_command(turn.message)
        if typed is None:
            return None
        command = self.canonical(typed[0])
        for entry in active(entries):
            commands = [entry.command, *entry.aliases] if entry.condition is None else []
            if any(known is not None and self.canonical(known) == command for known in commands):
                return entry, typed[1]
        if any(self.canonical(f"/{builtin}") == command for builtin in self.commands.builtins):
            turn.fail(f"`{typed[0]}` is a built-in command of {self.title}, so it calls no skill.")
        else:
            turn.fail_unknown(typed[0], entries)
        return None

    def canonical(self, command: str) -> str:
        """One form for all the spellings that the agent treats as the same command."""
        return command
