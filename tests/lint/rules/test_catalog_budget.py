import pytest

from skill_lsp.lint.example import sample


@pytest.mark.parametrize(
    ("at_home", "longest"), [(35, "that in `~/.claude/skills/home-0/SKILL.md` is"), (25, "this skill's is")]
)
def test_the_longest_description_is_named_wherever_it_is(box, at_home, longest):
    def skills(root, stem, repeats):
        description = "Lists the tides of one zone. " * repeats
        return {
            f"{root}/{stem}-{n}/SKILL.md": sample(name=f"{stem}-{n}", description=description)
            for n in range(5)
        }

    box.write(skills(".claude/skills", "zone", 30) | skills("~/.claude/skills", "home", at_home))
    (finding,) = [finding for finding in box.check("--user") if finding["rule"] == "catalog-over-budget"]
    assert finding["path"] == ".claude/skills/zone-0/SKILL.md"
    assert f"{longest} the longest" in finding["message"]
