"""Any path through the completions gives a sound skill. The paths are the same on every run."""

import json
import random
import re

import pytest
from server.editor import CURSOR, skill

from skill_lsp.targets.registry import TARGETS

WALKS, ENTRIES = 12, 8
# What is left to the author: which fields suit each other, and the script that a hook runs.
NOT_OF_FORM = {"missing-companion", "unreachable-skill", "unused-argument", "broken-hook-script"}
WITH_FIELDS = [t.id for t in TARGETS.values() if t.schema.properties.keys() - {"name", "description"}]


def sample_value(field, key):
    """What an author types where nothing is offered: the key's example in the schema."""
    if key in field.properties:
        return field.properties[key].examples[0]
    inner = [*field.properties.values(), *([field.items] if field.has_items else [])]
    return next((value for one in inner if (value := sample_value(one, key)) is not None), None)


class Author:
    """Writes frontmatter from the top down, in an editor whose Enter keeps the last line's indentation."""

    def __init__(self, editor, name, schema, seed):
        self.editor, self.name, self.schema = editor, name, schema
        self.choose = random.Random(seed)
        self.header = "---\nname: ship\ndescription: Ships it. Use when asked to ship."

    @property
    def text(self):
        return f"{self.header}{CURSOR}\n---\nDo the work.\n"

    @property
    def line(self):
        return self.header.rpartition("\n")[2]

    def offers(self):
        return list(self.editor.completions(self.name, self.text).values())

    def accept(self, offer):
        self.editor.show(self.name, self.text)
        self.header = self.editor.applied(self.name, [offer.text_edit]).rpartition("\n---\n")[0]

    def accept_after(self, keys, wanted=lambda offer: True):
        """Types the keys and takes an offer. With none to take, the keys are deleted again."""
        before, self.header = self.header, self.header + keys
        offers = list(filter(wanted, self.offers()))
        if not offers:
            self.header = before
            return False
        # Most fields are flat, and most mistakes are in those that are not.
        nested = [offer for offer in offers if "\n" in offer.text_edit.new_text]
        self.accept(self.choose.choice(nested if nested and self.choose.random() < 0.5 else offers))
        return True

    def finish_value(self):
        while not self.line.strip() or self.line.endswith((": ", "- ")):
            if not self.accept_after(""):
                self.type_sample()
        if not self.line.endswith(('"', "]", "}", ".sh")):
            self.accept_after(self.choose.choice([" ", ", ", "|"]))

    def type_sample(self):
        key = re.findall(r"([\w-]+):\s", self.header)[-1]
        value = sample_value(self.schema, key)
        if not self.line.strip():
            self.header += "{}: {}".format(*next(iter(value.items())))
        else:
            self.header += json.dumps(value[0] if self.line.endswith("- ") else value)

    def enter(self):
        return "\n" + re.match(" *", self.line)[0]

    def add_what_is_required(self):
        while self.accept_after(self.enter(), lambda offer: offer.detail == "required"):
            self.finish_value()

    def add_entry(self):
        indent = len(self.enter()) - 1
        column = self.choose.choice([indent, indent, self.choose.randrange(indent + 4)])
        if column == 0:
            self.add_what_is_required()
        start = self.choose.choice(["", "", "- ", self.choose.choice("achmpt")])
        if self.accept_after("\n" + " " * column + start):
            self.finish_value()


@pytest.mark.parametrize("target", WITH_FIELDS)
def test_any_path_through_the_completions_gives_a_sound_skill(plain, target):
    name = "skills/ship/SKILL.md"
    plain.write({"src/main.rs": "", "[id]/page.tsx": "", "@types/a.ts": "", "#notes": ""})
    plain.choose_targets([target])
    grown = 0
    for seed in range(WALKS):
        author = Author(plain, name, TARGETS[target].schema, seed)
        for _ in range(ENTRIES):
            author.add_entry()
        author.add_what_is_required()
        plain.show(name, author.text)
        faults = [
            (rule, severity, marked)
            for rule, severity, marked in plain.spots(name)
            if severity == "error" or (severity == "warning" and rule not in NOT_OF_FORM)
        ]
        assert faults == [], author.header
        grown += author.header.count("\n") > 2
    assert grown > WALKS / 2


def finished_offers(editor, name, text):
    """The text after each offer, and after each offer inside a folder that one leads to."""
    for offer in editor.completions(name, text).values():
        editor.show(name, text)
        written = offer.text_edit.new_text
        if written.endswith("/"):
            offer.text_edit.new_text += CURSOR
            yield from finished_offers(editor, name, editor.applied(name, [offer.text_edit]))
        else:
            yield editor.applied(name, [offer.text_edit])


@pytest.mark.parametrize(
    "folder", [".claude/skills", "port/skills", ".codex/skills", ".opencode/skills", "library"]
)
def test_every_offer_in_the_body_gives_a_sound_skill(plain, folder):
    name = f"{folder}/ship/SKILL.md"
    plain.write({"port/.claude-plugin/plugin.json": '{"name": "port"}', name: skill("ship")})
    plain.write({f"{folder}/dock/SKILL.md": skill("dock"), f"{folder}/ship/notes (old)/a #1.md": "# Tides"})
    starts = ["$‸", "${‸}", "{{‸}}", "/‸", "@‸", "[this](‸)", "[this](#‸)", "${CLAUDE_SKILL_DIR}/‸"]
    texts = ["‸", *(skill("ship", body=f"# High tide\n\nUse {start} now.") for start in starts)]
    results = [result for text in texts for result in finished_offers(plain.indexed(), name, text)]
    assert len(results) >= 4
    for result in results:
        plain.show(name, result)
        assert [spot for spot in plain.spots(name) if spot[1] == "error"] == [], result
