"""Takes a URL apart into pieces, each with the series that it belongs to."""

import re
from itertools import pairwise
from typing import NamedTuple

from dupcrawl.urls import Parts, key_of, parameter_name, split

_DIGITS = re.compile(r"[0-9]+")
_NUMBER_OR_ESCAPE = re.compile(r"(%[0-9A-Fa-f]{2})|[0-9]+")
_LETTERS = re.compile(r"(?:[a-zA-Z]|%[0-9A-F]{2})+")
_WORDED_PARAMETER = re.compile(r"[^=]+=[a-zA-Z][a-zA-Z_-]*")
_FORM_LENGTH = 4


class Piece(NamedTuple):
    """A step of a URL's path or one of its parameters, such as `page=12`, and its series, such as `page=0`."""

    text: str
    series: str


class UrlPieces:
    def __init__(self, url: str) -> None:
        parts = split(url)
        self.origin = parts.origin
        self.path = parts.path
        self.query = parts.query
        self.address = _address(parts)
        self.script = _script(parts)
        self.parameter_names = sorted(set(map(parameter_name, parts.parameters)))
        self.steps = path_steps(parts)
        self.parameters = parameter_pieces(parts)
        self.worded_parameters = sorted({pair for pair in parts.parameters if _WORDED_PARAMETER.fullmatch(pair)})
        self.pieces = self.steps + self.parameters
        self.combines_parameters = len(self.parameters) > 1
        last_form = self.steps[-1].series.rpartition("/")[2]
        # As in /shoes/red/. Words recombine faster than numbers count, so such URLs get less patience.
        self.ends_in_words = not self.parameters and "0" not in last_form


def path_steps(parts: Parts) -> list[Piece]:
    """Each segment of the path, with the one before it. The home page has one, which is empty."""
    path = parts.path.partition(";")[0]
    segments = [segment for segment in path.split("/") if segment] or [""]
    return [
        Piece(
            text=f"{parts.origin} {before}/{segment}",
            series=f"{parts.origin} {_DIGITS.sub('0', before)}/{_form_of(segment)}",
        )
        for before, segment in pairwise(["", *segments])
    ]


def parameter_pieces(parts: Parts) -> list[Piece]:
    script = _script(parts)
    pieces = []
    for parameter in parts.parameters:
        name, _, value = parameter.partition("=")
        series = f"{script}?{without_numbers(name)}={_form_of(value)}"
        pieces.append(Piece(text=f"{script}?{name}={value}", series=series))
    return pieces


def without_numbers(name: str) -> str:
    """`p*` for `p12`. The digits of an escape stay."""
    return _NUMBER_OR_ESCAPE.sub(lambda found: found[1] or "*", name)


def _address(parts: Parts) -> str:
    """The URL without parameters, be they after `?` or `;`."""
    return parts.origin + parts.path.partition(";")[0]


def _script(parts: Parts) -> str:
    """A short name for the address, since each parameter's piece repeats it."""
    return str(key_of(_address(parts)))


def _form_of(value: str) -> str:
    """`a-0` for `article-12`."""
    return _DIGITS.sub("0", _LETTERS.sub("a", value))[:_FORM_LENGTH]
