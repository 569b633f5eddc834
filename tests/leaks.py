"""Skills that hold a secret in awkward places, and a test for any part of it in what is shown."""

import random
import re
import string
from typing import NamedTuple

from hypothesis import strategies as st

_LETTERS = string.ascii_letters + string.digits


class Leaky(NamedTuple):
    text: str
    # The secret's random characters.
    noise: str
    prefix: str


def noise(length, seed=0, alphabet=_LETTERS):
    return "".join(random.Random(seed).choices(alphabet, k=length))


def shown_part(leaky, output):
    """Any six characters in a row, or one more than the first four, through any output's escaping."""
    plain = re.sub(r"\\+x([0-9a-f]{2})", lambda escape: chr(int(escape[1], 16)), output)
    plain = plain.replace("\\u2026", "…").replace("\\", "").lower()
    parts = [leaky.noise[at : at + 6] for at in range(len(leaky.noise) - 5)]
    parts.append(leaky.prefix + leaky.noise[: max(5 - len(leaky.prefix), 1)])
    return next((part for part in parts if part.lower() in plain), None)


def _secrets(seed):
    """Each has its label, its prefix, its noise and its whole text."""
    lines = [noise(64, seed + line) for line in range(3)] + [noise(7, seed + 3) + "="]
    key = "\n".join(["-----BEGIN RSA " + "PRIVATE KEY-----", *lines, "-----END RSA PRIVATE KEY-----"])
    tokens = [
        ("", "ghp_", noise(36, seed)),
        ("", "github_pat_", noise(82, seed)),
        ("", "sk-" + "ant-api03-", noise(95, seed, _LETTERS + "-_")),
        ("", "hf_", noise(34, seed)),
        ("", "AKIA", noise(16, seed).upper()),
        ("aws_secret_access_key = ", "", noise(40, seed, _LETTERS + "/+")),
    ]
    return [
        *((prefix, rest, label + prefix + rest) for label, prefix, rest in tokens),
        ("", "".join(lines), key),
    ]


def _spellings(text, at):
    """The same text as a YAML value."""
    line = text.replace("\n", "\\n")
    split = min(len(text) - 1, at)
    head, tail = (part.replace("\n", "\\n") for part in (text[:split], text[split:]))
    return [
        f'"{line}"',
        "|-\n      " + text.replace("\n", "\n      "),
        ">-\n      " + re.sub("[ \n]", "\n      ", text),
        f'"{head}\\\n      {tail}"' if not tail.startswith(" ") else f'"{line}"',
        '"' + "".join(f"\\x{ord(c):02x}" if ord(c) < 128 else c for c in text) + '"',
        '"' + re.sub(r"[_a-f]", lambda letter: f"\\u{ord(letter[0]):04x}", line) + '"',
    ]


_FIELDS = [
    "description: {}",
    "description: Works.\nlicense: {}\nargument-hint: {}",
    "description: Works.\nmodel: {}\ncontext: {}\nallowed-tools: {}\npaths: {}",
    "description: Works.\nhooks:\n  - events: [Stop]\n    command: {}",
    "description: Works.\nname: {}",
]
_BODIES = ["{} $ARGUMENTS", "# {}\n$0", "See [it]({}) and `scripts/{}`.", "Use $1 in !`echo '{}'`"]
# Where messages, tables, snippets and the agents cut text.
_CUTS = [0, 59, 80, 100, 120, 160, 200, 250, 1000, 1024, 1536]


@st.composite
def leaky_skills(draw):
    prefix, random_part, secret = draw(st.sampled_from(_secrets(draw(st.integers(0, 20)))))
    lead = max(draw(st.sampled_from(_CUTS)) - draw(st.integers(4, 45)), 0)
    padding = ("word " * 400)[:lead].strip()
    text = padding + draw(st.sampled_from([" ", "\xa0", "“", "字", "="])) + secret + " ”"
    text = text.lstrip(" ")
    if draw(st.booleans()):
        value = draw(st.sampled_from(_spellings(text, len(padding) + draw(st.integers(2, 30)))))
        fields, body = draw(st.sampled_from(_FIELDS)).replace("{}", value), "Use $ARGUMENTS."
    else:
        fields, body = "user-invocable: true", draw(st.sampled_from(_BODIES)).replace("{}", text)
    name = "" if "name:" in fields else "name: go\n"
    # The byte order mark gives `--diff` something to show.
    bom = draw(st.sampled_from(["", "", "\ufeff"]))
    return Leaky(f"{bom}---\n{name}{fields}\n---\n{body}\n", random_part, prefix)
