"""Values as spreadsheet cells that no spreadsheet runs."""

import re
from typing import Any

import orjson

_LONGEST_CELL = 32_000  # Excel holds 32,767 characters
_FORMULA_START = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")


def cell(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, str):
        return _as_text(value)
    if isinstance(value, bool | int | float):
        return str(value).lower()
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        return _as_text(" ".join(value))
    return _as_text(orjson.dumps(value).decode())


def _as_text(text: str) -> str:
    if len(text) > _LONGEST_CELL:
        text = f"{text[:_LONGEST_CELL]} [cut off; the JSON lines have all {len(text):,} characters]"
    return f"'{text}" if _FORMULA_START.match(text) else text
