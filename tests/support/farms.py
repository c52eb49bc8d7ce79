"""Large sites with known answers.

cities     one template with city and state filled in: a single near cluster
rotated    thirty questions and answers, shuffled on each page: a single near cluster
diluted    `cities` padded with own text until pairs fall just under the threshold: no cluster, all `shared_content`
straddle   `cities` with 0 to 19 sentences of own text, so that some pairs reach the threshold and others just miss it
identical  one text at every URL
shop       distinct products; each tenth also at a second URL, and each twentieth lightly edited at a third
"""

import random
from collections.abc import Callable, Iterator
from pathlib import Path

from tests.support.sites import document, links, prose

COLOURS = ["red", "blue", "green", "black", "sand"]
PER_INDEX = 200
FOOTER = prose("footer", 4)
TEMPLATE = [prose(f"plumbing {part}", 10) for part in range(4)]
ANSWERS = [f"<h2>{prose(f'q{n}', 1)[:-1]}?</h2><p>{prose(f'a{n}', 2)}</p>" for n in range(30)]


def place(n: int) -> str:
    return f"Town{n}, State{n % 50}"


def cities(n: int) -> str:
    return f"<h1>Plumber in {place(n)}</h1>" + "".join(f"<p>{part} Call us in {place(n)}.</p>" for part in TEMPLATE)


def rotated(n: int) -> str:
    return f"<h1>Plumber in {place(n)}</h1>" + "".join(random.Random(n).sample(ANSWERS, len(ANSWERS)))


def diluted(n: int) -> str:
    return f"{cities(n)}<p>{prose(f'local {n}', 9)}</p>"


def straddle(n: int) -> str:
    return f"{cities(n)}<p>{prose(f'local {n}', n % 20)}</p>"


def identical(n: int) -> str:
    return cities(0)


def shop(n: int) -> str:
    return f"<h1>Product {n}</h1><p>{prose(f'product {n}', 40)}</p>"


def variants(n: int) -> str:
    return shop(n // len(COLOURS)).replace("</h1>", f" in {COLOURS[n % len(COLOURS)]}</h1>")


KINDS: dict[str, Callable[[int], str]] = {
    kind.__name__: kind for kind in (rotated, cities, diluted, shop, variants, straddle, identical)
}


def contents(kind: str, count: int, content_of: Callable[[int], str]) -> Iterator[tuple[str, str]]:
    for n in range(count):
        content = content_of(n)
        if kind == "variants":  # five of each product, in a folder of its own
            yield f"/product-{n // len(COLOURS)}/in-{COLOURS[n % len(COLOURS)]}.html", content
            if n % 10 == 0:
                yield f"/print/product-{n // len(COLOURS)}/in-{COLOURS[0]}.html", content
            continue
        yield f"/{n // 1000}/{n}.html", content
        if kind == "shop" and n % 10 == 0:
            yield f"/{n // 1000}/{n}-print.html", content
        if kind == "shop" and n % 20 == 0:
            yield f"/{n // 1000}/{n}-sale.html", f"{content}<p>{prose(f'sale {n}', 2)}</p>"


def write(kind: str, count: int, root: Path, menu: str = "", content_of: Callable[[object], str] | None = None) -> None:
    """`content_of` replaces the kind's texts, and those of the lists."""

    def save(path: str, content: str, nav: list[str]) -> None:
        file = root / path.lstrip("/")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(document(f"{menu}{links('/', *nav)}<main>{content}</main><footer>{FOOTER}</footer>"))

    paths: list[str] = []
    for path, content in contents(kind, count, content_of or KINDS[kind]):
        save(path, content, paths[-30:])
        paths.append(path)
    indexes = {f"/list/{at}.html": paths[at : at + PER_INDEX] for at in range(0, len(paths), PER_INDEX)}
    for path, listed in indexes.items():
        save(path, content_of(path) if content_of else f"<p>{prose(path)}</p>", listed)
    save("/index.html", f"<p>{prose('home')}</p>", list(indexes))
