"""A POSIX shell or bash script as located commands and words, read with tree-sitter. Nothing is run.

The parser takes some 10 ms to import, so import this module only where it is needed.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise
from typing import Literal

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from skill_lsp.text.edits import Span
from skill_lsp.text.limits import MAX_COMMAND_LENGTH
from skill_lsp.text.records import NamedTuple

Quoting = Literal["none", "single", "double"]
# variable: `$name` or `${name}`. output: `$(...)`, whose commands are among the script's.
PartKind = Literal["text", "variable", "output", "other"]

# These only arrange the commands inside them.
_GROUPS = frozenset(
    "program list pipeline subshell compound_statement negated_command redirected_statement if_statement "
    "elif_clause else_clause variable_assignments".split()
)
_IN_WORDS = frozenset(
    "command_name concatenation word number string string_content raw_string simple_expansion expansion "
    "variable_name special_variable_name command_substitution file_descriptor test_operator".split()
)
_OPERATORS = frozenset("; & && || | |& !".split())
_CONSTRUCTS = frozenset(
    "subshell compound_statement if_statement for_statement c_style_for_statement while_statement "
    "case_statement function_definition declaration_command unset_command test_command heredoc_redirect "
    "command_substitution process_substitution".split()
)
_CONDITIONS = ("unary_expression", "binary_expression", "parenthesized_expression")
_VARIABLE = r"\$(?:[A-Za-z_]\w*|[\d?#$!@*-]|\{\w+\})"
# The grammar is looser than a shell's. What it takes for text or for a gap is checked against these.
_TEXT = {
    "none": r"""(?:[^\s\\"'`$;&|<>()]|\\[^\r\n])*+""",
    "double": r"""(?:[^\\"`$]|\\[\s\S]|\$(?![\w({\[?#$!@*\\-]))*+""",
}
_BETWEEN_WORDS = r"(?:\\\n)*+[ \t](?:[ \t]|\\\n)*+"
_AROUND_OPERATOR = r"(?:[ \t]|\\\n)*+"
_BETWEEN_COMMANDS = r"(?:\s|\\\n)*+"
_ESCAPE = {"none": r"\\(.)", "double": r"""\\([$`"\\])|\\\n"""}


class Part(NamedTuple):
    """A piece of a word. The span leaves out its quotes."""

    kind: PartKind
    quoting: Quoting
    span: Span
    # As written, or for text what the program gets: with no escapes.
    text: str


class Word(NamedTuple):
    span: Span
    parts: tuple[Part, ...]

    @property
    def literal(self) -> str | None:
        """The word without its quotes, unless it holds a variable or a substitution. Globs stay in it."""
        is_text = all(part.kind == "text" for part in self.parts)
        return "".join(part.text for part in self.parts) if is_text else None


class VariableAssignment(NamedTuple):
    name: str
    value: Word


class Redirect(NamedTuple):
    span: Span
    # Without a descriptor's number, so `>&` for `2>&1`.
    operator: str
    target: Word


class Syntax(NamedTuple):
    # An operator as it is written, or the grammar's name for a construct, such as `for_statement`.
    kind: str
    span: Span


class Script(NamedTuple):
    # The words of each simple command, nested ones too, in the order of the text. `[ ... ]` is one.
    commands: list[list[Word]]
    assignments: list[VariableAssignment]
    redirects: list[Redirect]
    comments: list[Span]
    # Syntax that the lists above do not describe, such as a loop, a function, a here-document or arithmetic.
    # The commands inside it are still listed.
    other: list[Span]
    # Where the text does not parse, or a shell would split it in another way than the lists say.
    errors: list[Span]
    # `;`, `&`, `&&`, `||`, `|`, `|&` and `!`, nested ones too, in no set order.
    operators: list[Syntax]
    # Groups, `if`, loops, `[[ ... ]]`, here-documents, substitutions and the like, outermost first.
    constructs: list[Syntax]


# Several rules read each command, and again for each fix that is tried.
@lru_cache(maxsize=64)
def read_script(text: str) -> Script | None:
    """None if the text is too long. The result is shared, and so never changed."""
    if len(text) > MAX_COMMAND_LENGTH:
        return None
    # To a shell, all that is not ASCII is part of a word. With one byte for each, offsets are code points.
    tree = _parser().parse(re.sub(r"[^\0-\x7f]", "%", text).encode())
    return _ScriptReader(text, tree.root_node).script


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_bash.language()))


def _span(node: Node) -> Span:
    return Span(node.start_byte, node.end_byte)


class _ScriptReader:
    def __init__(self, text: str, root: Node) -> None:
        self._text = text
        self.script = Script([], [], [], [], [], [], [], [])
        # A shell keeps a carriage return in its word, and the grammar does not.
        self.script.other.extend(Span(*odd.span()) for odd in re.finditer(r"[\0\r\v\f]", text))
        self._check_gap(Span(0, root.start_byte), _BETWEEN_COMMANDS)
        self._check_gap(Span(root.end_byte, len(text)), _BETWEEN_COMMANDS)
        if root.has_error:
            self.script.errors.append(_span(root))
        pending = [root]
        while pending:
            node = pending.pop()
            self._visit(node)
            pending += reversed(node.named_children)

    def _visit(self, node: Node) -> None:
        kind, opening = node.type, self._text[node.start_byte : node.start_byte + 2]
        if kind not in _CONDITIONS:
            self.script.operators.extend(
                Syntax(child.type, _span(child)) for child in node.children if child.type in _OPERATORS
            )
        if kind in _CONSTRUCTS and (kind != "test_command" or opening == "[["):
            self.script.constructs.append(Syntax(kind, _span(node)))
        if kind == "command":
            fields = [*node.children_by_field_name("name"), *node.children_by_field_name("argument")]
            self._add_command(fields, node.children)
        elif kind == "test_command" and opening != "[[":
            operands = list(_operands(node))
            self._add_command(operands, operands)
        elif kind == "variable_assignment":
            self._check_gaps(node.children, "")
            name = _span(node.children[0]).of(self._text)
            self.script.assignments.append(
                VariableAssignment(name, self._word_or_empty(node.children[2:], node))
            )
        elif kind in ("file_redirect", "herestring_redirect"):
            self._add_redirect(node)
        elif kind == "comment":
            starts_word = self._text[: node.start_byte].replace("\\\n", "")[-1:] in " \t\n;&|("
            (self.script.comments if starts_word else self.script.errors).append(_span(node))
        elif kind in _GROUPS:
            self._check_gaps(node.children, _BETWEEN_COMMANDS)
            if opening == "((":
                self.script.other.append(_span(node))
        elif kind not in _IN_WORDS and kind not in _CONDITIONS:
            self.script.other.append(_span(node))

    def _add_command(self, words: list[Node], pieces: list[Node]) -> None:
        for left, right in pairwise(pieces):
            is_joined = left.end_byte == right.start_byte
            # Of `$"text"`, the grammar makes two words.
            if is_joined and not right.type.endswith("_redirect"):
                self.script.other.append(Span(left.start_byte, right.end_byte))
            elif not is_joined:
                self._check_gaps([left, right], _BETWEEN_WORDS)
        self.script.commands.append([self._word(node) for node in words])

    def _check_gaps(self, nodes: list[Node], allowed: str) -> None:
        for left, right in pairwise(nodes):
            self._check_gap(Span(left.end_byte, right.start_byte), allowed)

    def _check_gap(self, gap: Span, allowed: str) -> None:
        if not re.fullmatch(allowed, gap.of(self._text)):
            self.script.errors.append(gap)

    def _add_redirect(self, node: Node) -> None:
        self._check_gaps(node.children, _AROUND_OPERATOR)
        operator, *targets = (child for child in node.children if child.type != "file_descriptor")
        self.script.redirects.append(
            Redirect(_span(node), operator.type, self._word_or_empty(targets[:1], node))
        )
        # In `git 2>&1 log`, the grammar gives the redirect the rest of the command's words.
        if len(targets) > 1:
            self.script.other.append(_span(node))

    def _word_or_empty(self, nodes: list[Node], owner: Node) -> Word:
        return self._word(nodes[0]) if nodes else Word(Span(owner.end_byte, owner.end_byte), ())

    def _word(self, node: Node) -> Word:
        word = Word(_span(node), tuple(self._parts(node)))
        self.script.other.extend(part.span for part in word.parts if part.kind == "other")
        return word

    def _parts(self, node: Node) -> Iterator[Part]:
        inside = Span(node.start_byte + 1, node.end_byte - 1)
        if node.type in ("command_name", "concatenation"):
            self._check_gaps(node.children, "")
            for child in node.children:
                yield from self._parts(child)
        elif node.type == "raw_string" and self._text[node.start_byte] == "'":
            yield Part("text", "single", inside, inside.of(self._text))
        elif node.type == "string" and self._text[node.start_byte] == '"':
            done = inside.start
            for child in node.named_children:
                if child.type != "string_content":
                    # The grammar includes the spaces before a `$` in its node.
                    start = child.end_byte - len(_span(child).of(self._text).lstrip())
                    yield self._plain_text(Span(done, start), "double")
                    yield self._expansion(child, Span(start, child.end_byte), "double")
                    done = child.end_byte
            yield self._plain_text(Span(done, inside.end), "double")
        elif node.child_count == 0:
            part = self._plain_text(_span(node), "none")
            # After `==`, or before a backslash, the grammar can run on into the next command.
            if part.kind == "other" and node.type != "ansi_c_string" and re.search("[\n;&|]", part.text):
                self.script.errors.append(part.span)
            yield part
        else:
            yield self._expansion(node, _span(node), "none")

    def _plain_text(self, span: Span, quoting: Quoting) -> Part:
        written = span.of(self._text)
        if not re.fullmatch(_TEXT[quoting], written, re.ASCII):
            return Part("other", quoting, span, written)
        return Part("text", quoting, span, re.sub(_ESCAPE[quoting], r"\1", written))

    def _expansion(self, node: Node, span: Span, quoting: Quoting) -> Part:
        written = span.of(self._text)
        if re.fullmatch(_VARIABLE, written, re.ASCII):
            return Part("variable", quoting, span, written)
        is_output = node.type == "command_substitution" and re.match(r"\$\((?!\()", written)
        return Part("output" if is_output else "other", quoting, span, written)


def _operands(test: Node) -> Iterator[Node]:
    """The words of `[ ... ]`, which the grammar arranges as an expression."""
    pending = list(reversed(test.children))
    while pending:
        node = pending.pop()
        if node.type in _CONDITIONS:
            pending += reversed(node.children)
        else:
            yield node
