"""What is kept of a request, and how skill-lsp's `catalog` and `run` are compared with it.

They agree if
- the listing has the same entries, to the character and in the same order if it has one, and the same lines
  about paths;
- each prompt of `run` was sent;
- outside the listing, the marks are those of these prompts and of the files in `attachments`.
The entries of the agent's bundled skills, and its own prose, are not compared.
"""

import json
import re
import zlib
from collections.abc import Callable, Iterable
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from case_files import Case
from setups import MARK, NEW_REPOSITORY, Scratch, laid_out

_KEPT_START, _KEPT_END = 45, 35


class ListingForm(NamedTuple):
    """Patterns for a listing, and for one entry in it with its name as the first group."""

    whole: str = r"(?s)<available_skills>\n.*?</available_skills>"
    entry: str = r"(?s)<skill>\s*<name>(.*?)</name>.*?</skill>"
    is_ordered: bool = True
    # A call counts as a use, and so changes what is cut from a listing that is over its budget.
    favours_called: bool = False


# An agent that is not here has the form that the Agent Skills guide suggests.
_FORMS = {
    # Within a root, its order is that in which the disk answers.
    "gemini": ListingForm(is_ordered=False),
    "claude-code": ListingForm(
        r"(?m)^The following skills are available.*\n\n(?:(?!</system-reminder>).+\n?)+",
        r"(?m)^- (\S+?)(?:(?: \(|: ).*)?$",
        favours_called=True,
    ),
    "codex": ListingForm(
        r"(?m)^(?:### Skill roots\n(?:- .*\n)+)?### Available skills\n(?:- .*\n?)*", r"(?m)^- (\S+): .*"
    ),
}


def _form(agent: str) -> ListingForm:
    return _FORMS.get(agent, ListingForm())


def record_of(texts: Iterable[str], case: Case, agent: str) -> Case:
    """`texts` are the strings of the requests, with portable paths."""
    form = _form(agent)
    listings: dict[str, None] = {}
    marked: dict[str, None] = {}
    for text in texts:
        found = re.findall(form.whole, text)
        listings |= dict.fromkeys(found)
        if found:
            # This is the agent's own prompt, which is long.
            marked |= dict.fromkeys(MARK.findall(re.sub(form.whole, "", text)))
        elif MARK.search(text):
            marked[text] = None
    return {"listing": _listed("\n".join(listings), case, agent), "marked": list(marked)}


def _listed(listing: str, case: Case, agent: str) -> list[str]:
    """The parts of a listing that are about the case's skills."""
    form = _form(agent)
    words = set(re.findall(r"[\w-]+", json.dumps(case["files"]).replace("\\n", " ")))
    entries = [
        entry[0]
        for entry in re.finditer(form.entry, listing)
        if MARK.search(entry[0]) or entry[1].rpartition(":")[2] in words
    ]
    others = re.findall(
        r"(?m)^(?:.*\{(?:project|home|scratch)\}|Additional skills).*", re.sub(form.entry, "", listing)
    )
    return [_abridged(part) for part in others + entries]


def _abridged(text: str) -> str:
    text = re.sub(r">\n *<", "><", text)
    if len(text) <= 2 * (_KEPT_START + _KEPT_END):
        return text
    middle = text[_KEPT_START:-_KEPT_END]
    checksum = zlib.crc32(middle.encode(errors="surrogatepass"))
    marks = " ".join(
        mark for mark in MARK.findall(text) if mark not in text[:_KEPT_START] + text[-_KEPT_END:]
    )
    return f"{text[:_KEPT_START]}[{len(middle)} more, {checksum:08x} {marks}]{text[-_KEPT_END:]}"


def differences(
    case: Case, agent: str, run: Callable[[list[str], Path, dict[str, str]], str], base: dict[str, str]
) -> list[str]:
    """`base` is the environment for skill-lsp, before the case's own variables."""
    record = case["observed"][agent]
    with laid_out(case, agent) as scratch:
        scratch.write(record.get("made", NEW_REPOSITORY), agent)
        variables = base | {"HOME": str(scratch.home), "USERPROFILE": str(scratch.home)}
        variables |= {name: scratch.expanded(value) for name, value in case.get("variables", {}).items()}

        def ask(*args: str) -> Any:
            answer = run([*args, "--target", agent, "--format", "json"], scratch.start(case), variables)
            return json.loads(scratch.portable(answer))

        catalog, turn = ask("catalog"), ask("run", case["message"])
        found = _in_turn(turn, record, scratch)
    # A fork, or a call that the agent aborts, need not send the listing.
    may_be_absent = record.get("is_aborted") or any(skill["fork"] for skill in turn["skills"])
    is_changed = _form(agent).favours_called and turn["skills"] and catalog["cut"]
    if not may_be_absent and not is_changed:
        # A skill that waits for its `paths` is not in `catalog`. Its prompt is the line that it then gets.
        lines = [skill["prompt"] for skill in turn["skills"] if skill["via"] == "paths"]
        added = _listed("\n".join(lines), case, agent)
        found += [f"line not sent: {line!r}" for line in added if line not in record["listing"]]
        others = [part for part in record["listing"] if part not in added]
        found += _in_listing(_listed(catalog["text"], case, agent), others, case, agent)
    return found


def _in_turn(turn: Case, record: Case, scratch: Scratch) -> list[str]:
    sent = "\n".join(record["marked"])
    prompts = [skill["prompt"].strip() for skill in turn["skills"] if skill["via"] != "paths"]
    attached = [Path(scratch.expanded(path)).read_text("utf-8") for path in turn.get("attachments", ())]
    found = [f"prompt not sent: {prompt!r:.400}" for prompt in prompts if prompt not in sent]
    ours, theirs = set(MARK.findall(" ".join(prompts + attached))), set(MARK.findall(sent))
    if ours != theirs:
        found.append(f"marks: only predicted {sorted(ours - theirs)}, only sent {sorted(theirs - ours)}")
    return found


def _in_listing(ours: list[str], theirs: list[str], case: Case, agent: str) -> list[str]:
    def is_own(part: str) -> bool:
        return bool(MARK.search(part)) or set(re.findall(r"[\w-]+", part)[:3]).isdisjoint(
            case.get("bundled", ())
        )

    if not _form(agent).is_ordered:
        ours, theirs = sorted(ours), sorted(theirs)
    pairs = zip_longest(filter(is_own, ours), filter(is_own, theirs))
    return [f"listing: got {got!r}, the agent sent {sent!r}" for got, sent in pairs if got != sent][:2]
