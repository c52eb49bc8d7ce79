"""Unpacks gzip up to a size, and tells a stream that was cut from one that only ends badly."""

import gzip
import io
import zlib
from typing import NamedTuple

GZIP_START = b"\x1f\x8b"
_PLAIN_HEADER_BYTES = 10
_TRAILER_BYTES = 8
_CHUNK_BYTES = 1 << 16


class Unpacked(NamedTuple):
    data: bytes
    problem: str | None = None
    is_whole: bool = True  # all the data is there, whatever follows it


def gunzip(packed: bytes, limit: int) -> Unpacked:
    """Unpack every member, until just past `limit`. Of a damaged stream, return what could be read."""
    unpacked = bytearray()
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(packed)) as file:
            while len(unpacked) <= limit and (chunk := file.read1(_CHUNK_BYTES)):
                unpacked += chunk
    except EOFError:
        return Unpacked(bytes(unpacked), "is cut short", is_whole=_lacks_only_its_trailer(packed, limit))
    except gzip.BadGzipFile:  # a wrong checksum, or other bytes after the end
        return Unpacked(bytes(unpacked), "has bytes that are not valid gzip", is_whole=bool(unpacked))
    except zlib.error:
        return Unpacked(bytes(unpacked), "has bytes that are not valid gzip", is_whole=False)
    return Unpacked(bytes(unpacked))


def _lacks_only_its_trailer(packed: bytes, limit: int) -> bool:
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    try:
        inflater.decompress(packed[_PLAIN_HEADER_BYTES:], limit)
    except zlib.error:
        return False
    return inflater.eof and len(inflater.unused_data) < _TRAILER_BYTES
