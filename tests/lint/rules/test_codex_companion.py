import pytest


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("allow_implicit_invocation: false", [("unknown-field", "allow_implicit_invocation")]),
        ("policy:\n  display_name: Tides", [("unknown-field", "display_name")]),
        ("interface:\n  brand_color: #0A6EBD", [("comment-cuts-value", "brand_color")]),
        ("interface:\n  icon_small: wave.svg", [("invalid-value", "wave.svg")]),
        ("interface:\n  icon_large: assets/gone.png", [("missing-file", "assets/gone.png")]),
        ("interface:\n  icon_small: ./assets/wave.svg\n  brand_color: '#0A6EBD'", []),
    ],
)
def test_what_the_file_loses(lint, text, found):
    assert lint(target="codex", beside={"agents/openai.yaml": text, "assets/wave.svg": "<svg/>"}) == found


def test_the_short_extension_is_not_read(lint):
    assert [rule for rule, _ in lint(target="codex", beside={"agents/openai.yml": "a: b"})] == [
        "wrong-file-name"
    ]


@pytest.mark.parametrize(("allows", "rules"), [("false", []), ("true", ["ignored-field"])])
def test_the_policy_stands_in_for_disable_model_invocation(lint, allows, rules):
    beside = {"agents/openai.yaml": f"policy:\n  allow_implicit_invocation: {allows}"}
    found = lint(fields="disable-model-invocation: true", target="codex", beside=beside)
    assert [rule for rule, _ in found] == rules
