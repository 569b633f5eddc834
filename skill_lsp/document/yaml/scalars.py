"""Strategies for typing a scalar, and for converting a value to the type that a field wants."""

import re
from collections.abc import Callable

from skill_lsp.document.yaml.tree import Node
from skill_lsp.text.javascript import to_string, trim

Typing = Callable[[Node], object]
# Given a value of none of the wanted JSON types, gives one of them, or the value unchanged.
Coercion = Callable[[object, Node, tuple[str, ...]], object]

CORE_TAG = "tag:yaml.org,2002:"
_WORDS: dict[str, bool | None] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_SWITCHES = {
    **dict.fromkeys(("true", "yes", "on", "1"), True),
    **dict.fromkeys(("false", "no", "off", "0"), False),
}
_NUMBER_STARTS = frozenset("+-.0123456789")
DECIMAL = r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?"
NOT_FINITE = r"[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN)"


class Timestamp(str):
    """A date, which is no JSON type and so fits no field."""


def is_always_text(node: Node) -> bool:
    """Whether every `Typing` gives the node's text as it is."""
    if node.kind != "scalar" or node.tag:
        return False
    return bool(node.style) or (node.text not in _WORDS and node.text[0] not in _NUMBER_STARTS)


def typing_by(numbers: str, timestamps: str | None = None) -> Typing:
    """Typing with YAML 1.2's null and booleans, and the given spellings of numbers and dates."""

    def typed(node: Node) -> object:
        text = node.text
        if node.tag in ("!", CORE_TAG + "str") or (node.style and not (node.tag or "").startswith(CORE_TAG)):
            return text
        if text in _WORDS:
            return _WORDS[text]
        if text[0] not in _NUMBER_STARTS:
            return text
        if re.fullmatch(numbers, text):
            return _number(text)
        return Timestamp(text) if timestamps and re.fullmatch(timestamps, text) else text

    return typed


def _number(text: str) -> float:
    digits = text.replace("_", "").lower()
    try:
        if re.match(r"[-+]?0[box]", digits):
            return int(digits, 0)
        return int(digits) if digits.lstrip("+-").isdigit() else float(re.sub(r"\.(?=[in])", "", digits))
    except ValueError:
        # Base 60, or more digits than Python converts: a number, but not one that any field can use.
        return float("inf")


CORE = typing_by(f"{DECIMAL}|0o[0-7]+|0x[0-9a-fA-F]+|{NOT_FINITE}")
_SERDE_NUMBER = f"(?![-+]?0[0-9]+$)(?:{DECIMAL}|[-+]?0(?:b[01]+|o[0-7]+|x[0-9a-fA-F]+)|{NOT_FINITE})"
TYPE_TAGS = {CORE_TAG + name: name for name in ("null", "bool", "int", "float")}
# The values that fit each of those tags.
TAGGED_TYPES = {"null": (type(None),), "bool": (bool,), "int": (int,), "float": (int, float)}


def _as_serde_types(node: Node) -> object:
    """Digits with a leading zero are text, and so is a number that overflows, such as the hash `12e4567`."""
    text, tag = node.text, node.tag or "!"
    if tag not in TYPE_TAGS and (node.style or not tag.startswith("!")):
        return text
    if text in _WORDS:
        return _WORDS[text]
    if text[0] not in _NUMBER_STARTS or not re.fullmatch(_SERDE_NUMBER, text):
        return text
    number = _number(text)
    return text if abs(number) == float("inf") and not re.fullmatch(NOT_FINITE, text) else number


# Rust's serde_yaml and its forks.
SERDE: Typing = _as_serde_types


def as_written(value: object, node: Node, wanted: tuple[str, ...]) -> object:
    """Where text is wanted, a number, date or boolean is the text that spells it."""
    return node.text if "string" in wanted and node.kind == "scalar" and value is not None else value


def yaml_1_1_words(value: object, node: Node, wanted: tuple[str, ...]) -> object:
    """Where a boolean is wanted, `yes`, `no`, `on`, `off`, `y` and `n` are booleans, even in quotes."""
    text = node.text
    if "boolean" not in wanted or text not in (text.lower(), text.upper(), text.capitalize()):
        return value
    return {"y": True, "yes": True, "on": True, "n": False, "no": False, "off": False}.get(
        text.lower(), value
    )


def as_javascript(value: object, node: Node, wanted: tuple[str, ...]) -> object:
    """A number or a boolean serves as text, and some words and numbers serve as booleans."""
    if node.kind != "scalar" or value is None:
        return value
    if "boolean" in wanted:
        return _SWITCHES.get(trim(to_string(value)).lower(), value)
    return to_string(value) if "string" in wanted else value


def plain_value(node: Node, typing: Typing) -> object:
    """The node as lists, dicts and scalars, with no schema to guide it."""
    if node.kind == "list":
        return [plain_value(item, typing) for item in node.children]
    if node.kind == "map":
        return {key.text: plain_value(value, typing) for key, value in node.pairs()}
    return typing(node)
