from case_files import ROOTS
from compare import differences, differences_by_skill, subprocess_runner
from generate import generate
from sandbox import COMMAND


def test_a_seed_decides_the_generated_skills():
    cases = generate(1, 300, list(ROOTS))
    assert cases == generate(1, 300, list(ROOTS)) != generate(2, 300, list(ROOTS))
    assert len({path for case in cases for path in case["files"] if path.startswith("{root}")}) == 300


def test_comparing_names_the_skills_that_differ():
    files = {f"{{root}}/{name}/SKILL.md": f"---\nname: {name}\ndescription: Same.\n---\n" for name in "abc"}
    skills = [
        {"name": name, "description": description, "path": f"{{project}}/.gemini/skills/{name}/SKILL.md"}
        for name, description in (("a", "Same."), ("b", "Other."))
    ]
    case, run = {"files": files, "observed": {"gemini": {"skills": skills}}}, subprocess_runner(*COMMAND)
    assert len(differences(case, "gemini", run)) == 1
    assert [line.split()[0] for line in differences_by_skill(case, "gemini", run)] == ["b", "c"]
