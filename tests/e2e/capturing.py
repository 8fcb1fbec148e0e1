"""What the tests of `capture` and `apply` share."""

import json
import os
import shlex

import jsonschema
from conftest import BINARY, ROOT

HOST = str(BINARY.parent / "tests" / "host" / "host")
SCHEMA = json.loads((ROOT / "docs" / "schema" / "profile.schema.json").read_text())
CURRENT_STACK = "UNSWITCH_CURRENT_STACK" in os.environ

# The validation layer prints to the program's standard output. Each version objects to the other's setting.
VALIDATION = {"VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation"} | (
    {"VK_LAYER_VALIDATE_SYNC": "1"}
    if CURRENT_STACK
    else {"VK_LAYER_ENABLES": "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT"}
)


def profile_in(folder):
    profile = json.loads((folder / "profile.json").read_text())
    jsonschema.validate(profile, SCHEMA)
    return profile


def shell(script):
    return ("sh", "-c", script.replace("HOST", shlex.quote(HOST)))
