"""Values as spreadsheet cells that no spreadsheet runs."""

from typing import Any

import orjson

_LONGEST_CELL = 32_000  # Excel holds 32,767 characters


def cell(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, bool | int | float):
        return str(value).lower()
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        value = " ".join(value)
    text = value if isinstance(value, str) else orjson.dumps(value).decode()
    if len(text) > _LONGEST_CELL:
        text = f"{text[:_LONGEST_CELL]} [cut off; the JSON lines have all {len(text):,} characters]"
    is_formula = text.startswith(("\t", "\r", "\n")) or text.lstrip().startswith(tuple("=+-@＝＋－＠"))
    return f"'{text}" if is_formula else text
