"""How often `search` puts the right skill first, and in the first three.

    ./dev python benchmarks/search.py LIBRARY REQUESTS

REQUESTS has one JSON object a line, with a `request` and the name of the `skill` that it is meant for.
"""

import json
import sys
from pathlib import Path

from skill_lsp.api import Project


def main(library: str, requests: str) -> None:
    catalog = Project(library, user=False).catalog("standard")
    rows = list(map(json.loads, Path(requests).read_text(encoding="utf-8").splitlines()))
    results = [(row["skill"], [entry.name for entry in catalog.search(row["request"])]) for row in rows]
    for count in (1, 3):
        right = sum(skill in names[:count] for skill, names in results)
        print(f"In the first {count}: {right} of {len(rows)} ({right / len(rows):.1%})")


if __name__ == "__main__":
    main(*sys.argv[1:])
