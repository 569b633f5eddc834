import pytest
from lsprotocol import types
from server.editor import skill

SHIP, DOCK = ".claude/skills/ship/SKILL.md", ".claude/skills/dock/SKILL.md"
CHART = ".claude/skills/ship/chart.md"


def definition(editor, text):
    return editor.places(editor.ask("definition", **editor.open(SHIP, text)))


def references(editor, text, *, declaration=True):
    context = types.ReferenceContext(declaration)
    return editor.places(editor.ask("references", **editor.open(SHIP, text), context=context))


@pytest.mark.parametrize(
    ("body", "place"),
    [
        ("On $d‸ay.", (SHIP, "day")),
        ("On ‸$day.", (SHIP, "day")),
        ("To $‸0.", (SHIP, "port")),
        ("Then /do‸ck.", (DOCK, "dock")),
        ("Use the `do‸ck` skill.", (DOCK, "dock")),
        ("See [it](ch‸art.md#reefs).", (CHART, "## Reefs")),
        ("See [i‸t][c].\n\n[c]: chart.md", (CHART, "")),
        ("See ${CLAUDE_SKILL_DIR}/ch‸art.md.", (CHART, "")),
    ],
)
def test_definition(editor, body, place):
    editor.write({DOCK: skill("dock"), CHART: "# Chart\n\n## Reefs\n"})
    assert definition(editor, skill("ship", "arguments: [port, day]", body)) == [place]


@pytest.mark.parametrize(
    "body", ["In /do‸ck/north.", "See [it](go‸ne.md).", "Pla‸in.", "At https://x.test/do‸ck"]
)
def test_no_definition(editor, body):
    editor.write({DOCK: skill("dock")})
    assert definition(editor, skill("ship", body=body)) == []


def test_references_to_an_argument(editor):
    text = skill("ship", "arguments: po‸rt day", "To $port, or $0, on $day. Not $portal.")
    assert references(editor, text) == [(SHIP, "$0"), (SHIP, "port"), (SHIP, "port")]
    assert references(editor, text, declaration=False) == [(SHIP, "$0"), (SHIP, "port")]


def test_references_to_a_skill_stay_in_its_own_library(editor):
    editor.write(
        {DOCK: skill("dock", body="After /ship, not /shipment."), "lib/a/SKILL.md": skill("a", body="/ship")}
    )
    assert references(editor, skill("sh‸ip")) == [(DOCK, "/ship"), (SHIP, "ship")]


def test_references_to_a_file(editor):
    editor.write({DOCK: skill("dock", body="[a](../ship/chart.md) [b](chart.md)"), CHART: ""})
    found = references(editor, skill("ship", body="[it](ch‸art.md)"))
    assert found == [(DOCK, "../ship/chart.md"), (SHIP, "chart.md")]


def test_references_take_in_reference_files(editor):
    notes = ".claude/skills/ship/more/notes.md"
    editor.write({CHART: "", notes: "---\nname: notes\n---\nRun /ship with [it](../chart.md)."})
    assert references(editor, skill("sh‸ip")) == [(SHIP, "ship"), (notes, "/ship")]
    found = references(editor, skill("ship", body="[it](ch‸art.md)"))
    assert found == [(SHIP, "chart.md"), (notes, "../chart.md")]


def test_links_lead_to_the_files_that_exist(editor):
    editor.write({CHART: ""})
    where = editor.open(SHIP, skill("ship", body="[a](chart.md) [b](gone.md) `${CLAUDE_SKILL_DIR}/chart.md`"))
    links = [(editor.marked(SHIP, link.range), link.target) for link in editor.ask("documentLink", **where)]
    assert links == [("chart.md", editor.uri(CHART)), ("${CLAUDE_SKILL_DIR}/chart.md", editor.uri(CHART))]
