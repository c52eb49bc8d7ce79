"""Product pages, each with details of its own around a description that others may share."""

from tests.support.sites import NOUNS, page, prose

SHARED = prose("range", 3)


def product(n, *paragraphs, head="", labels=("Barcode", "Net price", "On the shelf")):
    name = f"{NOUNS[n].title()} Kettle"
    rows = "".join(
        f"<tr><th>{label}<td>{n}{at}7 {NOUNS[n + at]} {NOUNS[n + 9]} {n}" for at, label in enumerate(labels * 2)
    )
    text = "".join(f"<p>{paragraph.format(name=name, n=n)}</p>" for paragraph in paragraphs)
    return page(f"<h1>{name}</h1><p>${20 + n}.00</p><p>In stock ({n} left)</p>{text}<table>{rows}</table>", head)


def shop(*more, sentences=5, count=10):
    return {f"/p{n}": product(n, prose(n, sentences), *more) for n in range(count)}
