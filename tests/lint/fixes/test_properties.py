"""What holds of fixes, for headers that are broken as people break them. The examples are seeded."""

from collections import Counter

import seeded
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from skill_lsp.api import TARGET_IDS, Project

PATH = "tide-table/SKILL.md"
quick = settings(seeded.quick, max_examples=200)

DESCRIPTIONS = [
    "Prints tides",
    "Prints tides.",
    "Use when: the tide turns",
    "Use when: issue #12 is open",
    "Fixes issue #12 quickly",
    "Counts the # of tides",
    "Prints tides for:",
    "Prints tide\n  times for: a harbour",
    "Use when: the tide\n  turns again",
    "Prints tide\ntimes for a harbour",
    "`tides` helper",
    "*.csv reader",
    "[beta] Prints tides",
    '"High water" means: the top',
    "'It's high tide'",
    '"Matches \\d digits"',
    '"Say "ahoy" first"',
    '"Never closed',
    ">\n  Prints: tides",
    "|\n  Prints\n\ttides",
    "1.10",
]
FIELDS = {
    "disable-model-invocation": ["true", '"true"', "yes"],
    "user-invocable": ["false", '"false"', "'no'", "1"],
    "allowed-tools": ["Read, Grep", "Bash(git: *)", "[Read, Grep]", "*"],
    "argument-hint": ["[day]", "[from] [to]", "<day>"],
    "model": ["opus"],
    "context": ["fork"],
    "paths": ["*.csv", "src/**"],
    "license": ["MIT", "See: LICENSE"],
    "metadata": ["\n  team: sea", "\n\tteam: sea", "\n  note: a: b"],
}


def mostly(usual, *others):
    return st.sampled_from([usual] * 3 * len(others) + list(others))


def entry(key, values):
    parts = (
        mostly("", " ", "  ", "\t"),
        mostly(": ", ":", ":\xa0"),
        st.sampled_from(values),
        mostly("", " # note"),
    )
    return st.builds(lambda indent, colon, value, comment: f"{indent}{key}{colon}{value}{comment}\n", *parts)


@st.composite
def skills(draw):
    keys = draw(st.lists(st.sampled_from(list(FIELDS)), max_size=2, unique=True))
    entries = [draw(entry("description", DESCRIPTIONS)), *(draw(entry(key, FIELDS[key])) for key in keys)]
    text = f"{draw(mostly('', chr(0xFEFF), chr(10)))}---\nname: tide-table\n{''.join(entries)}---\nGo.\n"
    return text.replace("\n", draw(mostly("\n", "\r\n")))


def read_by_each_target(box):
    """The fields of each target that loads the skill with any."""
    project = Project(box.project, user=False)
    entries = {target: project.catalog(target).entries[0] for target in TARGET_IDS}
    return {target: e.fields for target, e in entries.items() if e.status == "active" and e.fields}


def comparable(key, value):
    """Lines may be joined, and a hint may turn from a list into the text that it is written as."""
    if key == "argument-hint" and isinstance(value, list):
        value = f"[{', '.join(value)}]"
    return value.split() if isinstance(value, str) else value


targets = st.sampled_from([(), ("--target", "claude-code"), ("--target", "copilot"), ("--target", "all")])


@quick
@given(skills(), targets)
def test_after_safe_fixes_every_target_reads_what_it_read_before(box, text, options):
    before = read_by_each_target(box.write({PATH: text}))
    box.cli("check", "--fix", *options)
    after = read_by_each_target(box)
    for target, fields in before.items():
        assert target in after
        for key, value in fields.items():
            assert comparable(key, after[target].get(key)) == comparable(key, value), target


@quick
@given(skills(), targets)
def test_safe_fixes_swallow_no_field(box, text, options):
    box.write({PATH: text}).cli("check", "--fix", *options)
    assert swallowed(box.read(PATH)) <= swallowed(text)


def swallowed(text):
    """The fields that a YAML parser finds inside other fields' text."""
    try:
        header = yaml.load(text.split("---")[1], yaml.CBaseLoader)
    except yaml.YAMLError:
        return set()
    values = [value for value in header.values() if isinstance(value, str)]
    return {key for key in FIELDS for value in values if f"{key}:" in value}


@quick
@given(skills(), targets, st.booleans())
def test_what_is_offered_is_what_gets_fixed(box, text, options, unsafe):
    kinds, flags = (("safe", "unsafe"), ["--unsafe-fixes"]) if unsafe else (("safe",), [])
    offered = [f for f in box.write({PATH: text}).check(*options) if f["fix"] in kinds]
    box.cli("check", "--fix", *flags, *options)
    assert (box.read(PATH) != text) == bool(offered)
    assert not any(finding["fix"] in kinds for finding in box.check(*options))


names = st.sampled_from(["a-b", "a_b", "A B", "a.b", "a+b", "c", "C"])


@settings(quick, max_examples=60)
@given(st.lists(names, min_size=4, max_size=4), targets)
def test_name_fixes_leave_no_new_error_or_collision(box, declared, options):
    for folder, name in zip(["a-b", "a_b", "c", "help"], declared, strict=True):
        box.write({f"{folder}/SKILL.md": f"---\nname: {name}\ndescription: Is {folder}.\n---\nGo.\n"})

    def is_minor(finding):
        """Such a finding is hidden while the file has another of its rule."""
        return finding["severity"] == "info" and finding["also_judging"]

    def faults():
        return Counter(
            (finding["path"], finding["rule"], target)
            for finding in box.check(*options)
            if finding["severity"] == "error" or ("collision" in finding["rule"] and not is_minor(finding))
            for target in finding["targets"]
        )

    before = faults()
    box.cli("check", "--fix", "--unsafe-fixes", *options)
    assert faults().keys() <= before.keys()
    assert box.cli("check", "--diff", "--unsafe-fixes", *options).out == ""
