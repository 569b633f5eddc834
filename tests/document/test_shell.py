"""What must hold for any shell script. The examples are the same on every run."""

import shlex

from hypothesis import given
from hypothesis import strategies as st
from seeded import quick

from skill_lsp.document.shell import read_script
from skill_lsp.document.shell_flow import deciding_steps, last_step
from skill_lsp.text.limits import MAX_COMMAND_LENGTH

VALUES = st.text("ab -/.*#;|&<>()$`'\"\\\n\té😀", max_size=6)
QUOTINGS = [
    shlex.quote,
    lambda value: '"' + "".join("\\" + one if one in '$`"\\' else one for one in value) + '"',
]
WORDS = st.tuples(VALUES, st.sampled_from(QUOTINGS)).map(lambda pair: (pair[0], pair[1](pair[0])))
COMMANDS = st.lists(WORDS, max_size=3).map(lambda words: [("tides", "tides"), *words])
PIECES = [*"a=$'\"`\\(){}[]<>|&;#!\n\r\0 é😀", "$(", "${", "<<E\n", "\nE\n", "if ", "; then ", "; fi", "2>&1"]
SOUP = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


@quick
@given(st.lists(COMMANDS, min_size=1, max_size=3), st.sampled_from(["; ", " && ", " || ", " | ", "\n"]))
def test_quoted_words_are_read_back_with_their_spans(commands, operator):
    text = operator.join(" ".join(written for _, written in command) for command in commands)
    script = read_script(text)
    assert script.errors == []
    assert [[(word.literal, word.span.of(text)) for word in words] for words in script.commands] == commands


@quick
@given(SOUP)
def test_every_span_lies_in_the_text_and_every_part_in_its_word(text):
    script = read_script(text)
    words = [word for command in script.commands for word in command]
    words += [one.target for one in script.redirects] + [one.value for one in script.assignments]
    located = [*words, *script.redirects, *script.operators, *script.constructs, *deciding_steps(script)]
    for span in [*script.comments, *script.other, *script.errors, *(one.span for one in located)]:
        assert 0 <= span.start <= span.end <= len(text)
    if not script.errors:
        for word in words:
            assert all(
                word.span.start <= one.span.start <= one.span.end <= word.span.end for one in word.parts
            )


STEPS = st.sampled_from(["a", "a b >c", "a $(b; c) 2>&1", "(a; b || c)", "{ a | b; } >c", "[ -f a ]"])


@quick
@given(STEPS, st.lists(st.tuples(st.sampled_from([";", "&&", "||", "|"]), STEPS), max_size=4))
def test_the_deciding_steps_are_the_ends_of_the_last_pipelines_that_all_must_succeed(first, rest):
    text, expected = first, [first]
    for operator, step in rest:
        text += f" {operator} {step}"
        expected = [*{"&&": expected, "|": expected[:-1]}.get(operator, []), step]
    script = read_script(text)
    assert [step.span.of(text) for step in deciding_steps(script)] == expected
    assert last_step(script).span.end == len(text)


def test_a_script_past_the_limit_is_not_parsed():
    assert read_script("a" * MAX_COMMAND_LENGTH).commands
    assert read_script("a" * (MAX_COMMAND_LENGTH + 1)) is None
