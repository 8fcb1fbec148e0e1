"""docs/schema/result.schema.json against real files, and the manual against the schema."""

import json
import re

import jsonschema
import pytest
from conftest import ROOT
from reports import FIXTURES, load, variants

SCHEMA = json.loads((ROOT / "docs" / "schema" / "result.schema.json").read_text())
VALIDATOR = jsonschema.Draft202012Validator(SCHEMA)
KEPT = sorted([*FIXTURES.glob("*/*.json"), *(ROOT / "docs" / "results").glob("*.json")])


def test_the_schema_is_one():
    VALIDATOR.check_schema(SCHEMA)


@pytest.mark.parametrize("path", KEPT, ids=lambda path: str(path.relative_to(ROOT)))
def test_a_kept_file_is_valid(path):
    result = json.loads(path.read_text(encoding="utf-8"))
    for variant in variants(result):
        del variant["samples_ns"][10:]  # the validator is slow, and they are all alike
    VALIDATOR.validate(result)


@pytest.mark.parametrize(
    "arguments",
    [
        ["run", FIXTURES / "0.1" / "sweep.yaml", "--max-time", "0.02"],
        ["run", FIXTURES / "0.1" / "run.yaml", "--check"],
        ["advise", FIXTURES / "0.1" / "run.yaml", "--push", "steps=2", "--max-time", "0.02"],
    ],
    ids=["sweep", "check", "advise"],
)
@pytest.mark.slow
def test_a_fresh_result_is_valid(unswitch, arguments):
    VALIDATOR.validate(unswitch.json(*arguments))


@pytest.mark.parametrize("damage", [{"status": "wrong"}, {"median_ns": -1}, {"verdict": None}, {"typo": 1}])
def test_the_schema_refuses_a_damaged_variant(damage):
    result = load("run")
    variants(result)[1].update(damage)
    assert not VALIDATOR.is_valid(result)


def test_the_manual_names_every_key():
    manual = (ROOT / "docs" / "result-format.md").read_text(encoding="utf-8")
    keys = {key for part in [SCHEMA, *SCHEMA["$defs"].values()] for key in part.get("properties", {})}
    assert keys - set(re.findall(r"`(\w+)`", manual)) == set()
