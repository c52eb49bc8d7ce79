"""How the parsers' CPU time grows with hostile input: `python -m benchmarks.hostile_input [SECONDS [PARSER ...]]`.

Each input is read at one size and at four times that. A cost that follows the input gives a ratio of about 4, and one
that follows its square about 16. After the known shapes, each parser gets SECONDS of random ones.
"""

import gc
import random
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from tests.support.hostile_input import PARSERS, spelled

GROWTH = 4
WORST_RATIO = 9
LEAST_SECONDS = 0.1  # a ratio of shorter times is noise
MOST_SECONDS = 5
RANDOM_REPEATS = 1_000
SECONDS_PER_PARSER = 10


class Shape(NamedTuple):
    """An opening, and then each of the words many times over."""

    parser: str
    opening: str
    words: tuple[str, ...]
    repeats: int
    ending: str = ""

    def text(self, repeats: int) -> str:
        return spelled([self.opening, *(word for word in self.words for _ in range(repeats)), self.ending])


KNOWN = {
    "segments that look like sections": Shape("links", "", ("/my",), 1_000, "/x"),
    "@ in a host": Shape("links", "//", ("@",), 50_000, ":x"),
    "parameters like sessions": Shape("links", "/a?", ("k№=a1b2c3d4&",), 1_000),
    "a long path with many parameters": Shape("links", "/", ("aaaaaaaa", "?k№=1&"), 2_000),
    "a long base": Shape("pages", "<base href=/", ("bbbbbbbbbb", "/><a href=p№"), 12_000, ">"),
    "canonicals on a long base": Shape(
        "pages", "<base href=/", ("bbbbb", "/><link rel=canonical href=p№"), 12_000, ">"
    ),
    "line breaks in a refresh": Shape("pages", '<meta http-equiv=refresh content="0', ("\n",), 50_000, '">'),
    "nesting hidden in SVG": Shape("pages", "<svg><style>", ("<div>",), 10_000),
    "nesting hidden behind a comment": Shape("pages", "<!-->", ("<div>",), 10_000),
    "scripts inside each other": Shape("pages", "<svg>", ("<script><noscript>" + "a " * 100,), 1_000),
    "shadow roots inside each other": Shape("pages", "", ("<svg><template shadowrootmode=open>",), 1_000),
    "buttons inside each other": Shape("pages", "", ("<button><object>" + "a " * 200,), 1_000),
    "profiles inside each other": Shape(
        "pages", "<p>" + "Some prose. " * 50, ("<marquee><div class=postprofile>", "<p>a<p>b<p>c"), 1_000
    ),
    "noscript that never ends": Shape("pages", f"<p><noscript>{'a' * 300}</noscript><script>", ("<noscript ",), 10_000),
    "scripts that never end": Shape("pages", "", ("<script>",), 10_000),
    "attributes that hold >": Shape("pages", "<p", (' a№=">"',), 10_000, ">"),
    "stacked accents": Shape("texts", "a", ("\u0301\u0316",), 75_000),
    "a long xml:base": Shape(
        "sitemaps and feeds", "<feed xml:base='/", ("aaaaaaaaaa", "/'><entry><link href='b№'/></entry><a b='"), 4_000
    ),
    "items inside summaries": Shape(
        "sitemaps and feeds", "<rss>", ("<item><link>/a</link><description>", "<b>a</b>" * 20), 250
    ),
    "a long namespace": Shape("sitemaps and feeds", "<urlset xmlns='", ("a" * 50, "'><b/><c d='"), 4_000),
    "spaces in a cell": Shape("users' files", "URL,Clicks\nhttp://a.test/", (" ",), 25_000, "a,1"),
    "many headings over many rows": Shape("users' files", "URL", (",Clicks", "\nhttp://a.test/№,1"), 1_000),
    "many columns of other sites": Shape("users' files", "", ("http://s№.test/,", "\nhttp://s№.test/"), 1_000),
}


class _TooSlow(BaseException):
    pass


def _give_up(*_: object) -> None:
    raise _TooSlow


def seconds_for(shape: Shape, repeats: int) -> float:
    text = shape.text(repeats)
    started = time.thread_time()
    with suppress(_TooSlow):
        signal.setitimer(signal.ITIMER_VIRTUAL, MOST_SECONDS)
        try:
            PARSERS[shape.parser].read(text)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return time.thread_time() - started


class Growth(NamedTuple):
    seconds: float  # for the larger input
    ratio: float

    @property
    def is_too_steep(self) -> bool:
        return self.seconds >= MOST_SECONDS or (self.seconds > LEAST_SECONDS and self.ratio > WORST_RATIO)


def growth_of(shape: Shape) -> Growth:
    smaller = seconds_for(shape, shape.repeats)
    larger = seconds_for(shape, GROWTH * shape.repeats)
    return Growth(larger, larger / smaller)


def random_shapes(name: str, seconds: float) -> Iterator[Shape]:
    parser, chance = PARSERS[name], random.Random(name)
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        words = ["".join(chance.choices(parser.words, k=chance.randint(1, 2))) for _ in range(chance.randint(1, 2))]
        yield Shape(name, chance.choice(parser.openings), tuple(words), RANDOM_REPEATS, chance.choice(parser.words))


def main(seconds: float, names: list[str]) -> int:
    signal.signal(signal.SIGVTALRM, _give_up)
    for name in names:  # the first call imports and compiles
        PARSERS[name].read("text")
    gc.freeze()
    faults = 0
    for title, shape in KNOWN.items():
        if shape.parser in names:
            growth = growth_of(shape)
            faults += growth.is_too_steep
            print(f"{title:40} {growth.seconds:6.3f} s {growth.ratio:5.1f} times", "TOO STEEP" * growth.is_too_steep)
    for name in names:
        tried = 0
        for shape in random_shapes(name, seconds):
            tried += 1
            if not growth_of(shape).is_too_steep:
                continue
            # Building a tree is quadratic by nature, so a shape passes if a limit soon stops it.
            growth = growth_of(shape._replace(repeats=GROWTH * shape.repeats))
            if growth.is_too_steep:
                faults += 1
                print(f"TOO STEEP {growth.seconds:.3f} s, {growth.ratio:.1f} times: {shape}", flush=True)
        print(f"{name}: {tried} random shapes", flush=True)
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main(float(sys.argv[1]) if sys.argv[1:] else SECONDS_PER_PARSER, sys.argv[2:] or list(PARSERS)))
