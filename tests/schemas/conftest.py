import json
from pathlib import Path

import pytest
from referencing import Registry
from referencing.jsonschema import DRAFT202012


@pytest.fixture(scope="session")
def schemas():
    """By file name, read as an outside tool would read them."""
    paths = (Path(__file__).parents[2] / "schema").glob("*.json")
    return {path.name: json.loads(path.read_bytes()) for path in paths}


@pytest.fixture(scope="session")
def registry(schemas):
    resources = ((name, DRAFT202012.create_resource(schema)) for name, schema in schemas.items())
    return Registry().with_resources(resources).crawl()
