import pytest

from skill_lsp.lint.example import sample


@pytest.mark.parametrize(
    ("body", "marked"),
    [
        ("```sh\ndate\n\nThen stop.", "```sh"),
        ("~~~\ndate", "~~~"),
        ("```sh\ndate\n\nThen:\n\n```python\nprint(1)\n```", "```sh"),
    ],
)
def test_unclosed_code_fence(lint, body, marked):
    assert lint(body) == [("unclosed-code-fence", marked)]


@pytest.mark.parametrize(
    "body",
    [
        "Open a block with ```.",
        "````md\n```sh\n````",
        "```md\n```sh\ndate\n```\n```",
        "- ```sh\n  date\n  ```",
    ],
)
def test_closed_code_fences(lint, body):
    assert lint(body) == []


def test_empty_body(lint):
    assert lint("\n") == [("empty-body", "---")]


def test_leftover_template(lint):
    assert lint("[TODO: Add the steps]") == [("leftover-template", "[TODO: Add the steps]")]
    assert lint(description="Description goes here") == [("leftover-template", "Description goes here")]
    assert lint("Find each TODO: comment.", description="TODO list keeper. Use when asked.") == []


def test_advice_is_opt_in(lint):
    body, description = "Read the gauge.\n" * 500 + "Stop.", "Prints tide times."
    assert lint(body, description=description) == []
    assert lint(body, description=description, rules=["long-body", "vague-description"]) == [
        ("vague-description", description),
        ("long-body", "Stop."),
    ]


def test_similar_descriptions(lint, box):
    near = "Prints tide times. Use when the user asks about the tides today."
    box.write({".claude/skills/ebb/SKILL.md": sample(name="ebb", description=near)})
    box.write(
        {
            ".claude/skills/swell/SKILL.md": sample(
                name="swell", description="Use when the user asks about swell."
            )
        }
    )
    assert lint(rules=["similar-descriptions"]) == [("similar-descriptions", "tide-table")]
