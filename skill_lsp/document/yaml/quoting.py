"""Writes text as a YAML scalar."""

import json
import re


def quoted(text: str) -> str:
    """In quotes that need the least escaping. Lines fold as they would have without quotes."""
    if '"' in text or "\\" in text:
        return "'" + text.replace("'", "''") + "'"
    return f'"{text}"'


def as_scalar(text: str) -> str:
    """Unquoted if every agent would read exactly this text, or else in quotes."""
    is_word = text.lower() in ("true", "false", "null", "yes", "no", "on", "off", "y", "n")
    if re.fullmatch(r"[A-Za-z](?:[\w ,./()'-]*[\w.)])?", text) and not is_word:
        return text
    return json.dumps(text, ensure_ascii=False)
