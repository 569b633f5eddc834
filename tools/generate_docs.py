"""Writes the index of rules, and the generated parts of docs/. --check fails if they are stale."""

import re
import sys
from pathlib import Path

from skill_lsp.lint.indexing import index_text
from skill_lsp.targets.registry import TARGETS
from skill_lsp.targets.schema import Field, read_schema
from skill_lsp.targets.target import Target

TOP = Path(__file__).resolve().parent.parent
DOCS, INDEX = TOP / "docs", TOP / "skill_lsp/lint/rule_index.json"
BASES = {"observed": "observed", "source": "docs, and source that was read but not run", "docs": "docs alone"}
UNITS = {"code-points": "", "bytes": " bytes", "utf-16": " UTF-16"}


def table(headings: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [headings, ["---"] * len(headings), *rows])


def rules() -> str:
    # These read the index of rules, which has to be written first.
    from skill_lsp.lint.manual import manual_of, summary_of
    from skill_lsp.lint.registry import RULES

    index = table(["Rule", "Finds that"], [[f"[{rule}](#{rule})", summary_of(rule)] for rule in RULES])
    return "\n\n".join([index, *(manual_of(rule).rstrip() for rule in RULES)])


def releases() -> str:
    rows = [
        [f"[`{target.id}`](targets/{target.id}.md)", target.release, BASES[target.basis], _roots(target)]
        for target in TARGETS.values()
    ]
    return table(["Target", "Release", "Basis", "Roots in a project"], rows)


def fields() -> str:
    names = dict.fromkeys(name for target in TARGETS.values() for name in target.schema.properties)
    rows = [[f"`{name}`", *(_cell(target.schema, name) for target in TARGETS.values())] for name in names]
    return table(["Field", *TARGETS], rows)


def keywords() -> str:
    known = read_schema("meta.json")["properties"]
    rows = [[f"`{name}`", schema["description"]] for name, schema in known.items() if name.startswith("x-")]
    return table(["Keyword", "Meaning"], rows)


def _roots(target: Target) -> str:
    return ", ".join(f"`{root}`" for root in target.locations.project_roots) or "none"


def _cell(schema: Field, name: str) -> str:
    field = schema.properties.get(name)
    if field is None or not field.is_honoured:
        return "refused" if field and field.is_refused else ""
    limit = f" ≤{field.limit}{UNITS[field.unit]}" if field.limit else ""
    return ("required" if name in schema.required else "yes") + limit


def main() -> int:
    stale = []

    def update(path: Path, text: str) -> None:
        if path.read_text(encoding="utf-8") == text:
            return
        if "--check" in sys.argv:
            stale.append(path.name)
        else:
            path.write_text(text, encoding="utf-8", newline="\n")

    update(INDEX, index_text())
    pages = {"rules.md": [rules], "targets.md": [releases, fields], "schemas.md": [keywords]}
    for page, parts in pages.items():
        path = DOCS / page
        new = path.read_text(encoding="utf-8")
        for part in parts:
            marker = f"<!-- generated: {part.__name__} -->"
            before, _, after = re.split(f"({marker}.*?<!-- end -->)", new, maxsplit=1, flags=re.DOTALL)
            new = f"{before}{marker}\n\n{part()}\n\n<!-- end -->{after}"
        update(path, new)
    if stale:
        print(f"Stale: {', '.join(stale)}. Run tools/generate_docs.py.", file=sys.stderr)
    return bool(stale)


if __name__ == "__main__":
    sys.exit(main())
