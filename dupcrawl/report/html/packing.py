"""Data as the content of a script element: JSON while it is small, and gzip in base64 above that."""

import gzip
from base64 import b64encode
from typing import NamedTuple

import orjson

_LARGEST_PLAIN = 200_000
_GZIP_LEVEL = 4  # higher levels take twice the time for a few percent


class Block(NamedTuple):
    type: str
    content: str  # never holds a "<", so it cannot end its element
    size: int  # in bytes


def pack(value: object) -> Block:
    encoded = orjson.dumps(value, option=orjson.OPT_NON_STR_KEYS)
    if len(encoded) <= _LARGEST_PLAIN:
        escaped = encoded.replace(b"<", b"\\u003c")
        return Block("application/json", escaped.decode(), len(escaped))
    packed = b64encode(gzip.compress(encoded, _GZIP_LEVEL, mtime=0))
    return Block("application/gzip", packed.decode(), len(packed))
