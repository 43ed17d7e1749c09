"""Reads [[schema, value], ...] as JSON, and prints for each pair a list of what is wrong."""
import json
import sys
from pathlib import Path

from jsonschema import Draft202012Validator, RefResolver

FOLDER = Path(__file__).resolve().parents[3] / "docs/schemas"
SCHEMAS = {path.as_uri(): json.loads(path.read_text()) for path in FOLDER.glob("*.json")}


def shortened(error):
    """Where alternatives fail, the message only repeats the value: theirs say why."""
    return "; ".join(map(shortened, error.context)) or error.message[:300]


def errors_of(name, value):
    uri = (FOLDER / f"{name}.schema.json").as_uri()
    validator = Draft202012Validator(SCHEMAS[uri], resolver=RefResolver(uri, SCHEMAS[uri], SCHEMAS))
    return [f"{error.json_path}: {shortened(error)}" for error in validator.iter_errors(value)]


if __name__ == "__main__":
    for schema in SCHEMAS.values():
        Draft202012Validator.check_schema(schema)
    print(json.dumps([errors_of(name, value) for name, value in json.load(sys.stdin)]))
