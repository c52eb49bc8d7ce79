"""The one spelling of a text that fingerprints and shingles are taken from."""

import hashlib
import re
import unicodedata
from functools import cache

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b\u2060\ufeff\ud800-\udfff]")
# Taking these out first leaves little to search.
_PLAIN = bytes([*range(32, 127), *b"\n"])
_REPEATED_SYMBOL = re.compile(r"([^a-z0-9 ])\1++")
_CODES_WITH_MARKS = range(0x300, 0x1F000)
_LONG_STACK = 30  # marks on one letter; no language has more (UAX #15)


def normalize(text: str) -> str:
    """NFC, lower case, no invisible characters, single spaces, no runs of one punctuation mark, trimmed ends."""
    if _INVISIBLE.search(text.encode(errors="surrogatepass").translate(None, _PLAIN).decode(errors="surrogatepass")):
        text = _INVISIBLE.sub("", text)
    text = nfc(text).lower()
    # Some letters compose only in lower case, so NFC is due again.
    text = " ".join(nfc(text).split())
    text = _REPEATED_SYMBOL.sub(lambda run: run[1] if _is_filler(run[1]) else run[0], text)
    start, end = 0, len(text)
    while start < end and _is_filler(text[start]):
        start += 1
    while end > start and _is_filler(text[end - 1]):
        end -= 1
    return text[start:end]


def nfc(text: str) -> str:
    """Unicode's NFC. Python takes quadratic time to order a letter's marks, so long stacks are ordered beforehand."""
    if unicodedata.is_normalized("NFC", text):
        return text
    return unicodedata.normalize("NFC", _long_stack().sub(_in_canonical_order, text))


@cache
def _long_stack() -> re.Pattern[str]:
    chars = map(chr, _CODES_WITH_MARKS)
    marks = "".join(char for char in chars if unicodedata.combining(unicodedata.normalize("NFD", char)[0]))
    return re.compile(f"[{marks}]{{{_LONG_STACK},}}")


def _in_canonical_order(stack: re.Match[str]) -> str:
    decomposed = stack[0].translate({ord(mark): unicodedata.normalize("NFD", mark) for mark in set(stack[0])})
    return "".join(sorted(decomposed, key=unicodedata.combining))


def fingerprint(text: str) -> str:
    """The hex SHA-256 of a normalized text."""
    return hashlib.sha256(text.encode()).hexdigest()


def _is_filler(char: str) -> bool:
    return char == " " or unicodedata.category(char)[0] == "P"
