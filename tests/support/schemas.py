"""Holds outputs against their JSON schemas."""

import json
from importlib.resources import files

from jsonschema import Draft202012Validator


def errors(name, values):
    """Users may add fields, but the product may not without describing them, so here none may be added."""
    text = files("dupcrawl.report").joinpath(f"schemas/{name}.schema.json").read_text("utf-8")
    Draft202012Validator.check_schema(json.loads(text))
    closed = json.loads(
        text, object_hook=lambda part: part | {"additionalProperties": False} if "required" in part else part
    )
    return [
        f"{error.json_path}: {error.message}"
        for value in values
        for error in Draft202012Validator(closed).iter_errors(value)
    ]
