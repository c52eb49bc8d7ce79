"""How advice names URLs and patterns."""

from collections.abc import Iterable

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.facts import Facts
from dupcrawl.shortening import clipped
from dupcrawl.tasks.copies import Copy
from dupcrawl.tasks.patterns import Kind, Pattern, segments_of
from dupcrawl.tasks.substitutions import differing_parameters, idle_values
from dupcrawl.tasks.url_shapes import commonest_shape
from dupcrawl.urls import path_and_query, split

_LONGEST = 80
_MOST_LISTED = 4


def short(text: str) -> str:
    """A site can make a URL as long as it likes; a title must stay a title."""
    return clipped(text, _LONGEST)


def path_of(url: str) -> str:
    return short(path_and_query(url))


def listed(names: Iterable[str]) -> str:
    """`a, b and c`, or the first few and how many more."""
    shown = [short(name) for name in names]
    if len(shown) > _MOST_LISTED:
        shown[_MOST_LISTED - 1 :] = [f"{len(shown) - _MOST_LISTED + 1:,} more"]
    if len(shown) == 1:
        return shown[0]
    return f"{', '.join(shown[:-1])} and {shown[-1]}"


def where(urls: list[str], site: Site) -> str:
    """Where some URLs are, worded to follow a title."""
    if len(urls) == 1:
        return f": {path_of(urls[0])}"
    shape = commonest_shape(urls)
    is_whole_site = shape.text == commonest_shape([page.url for page in site.pages]).whole_or("")
    if shape.fits_all and not is_whole_site:
        return f", at {short(shape.text)}"
    if shape.fits_most and not is_whole_site:
        return f", mostly at {short(shape.text)}"
    return f", such as {path_of(urls[len(urls) // 2])}"


def pair_of(copy: Copy) -> str:
    if split(copy.page.url).origin != split(copy.original.url).origin:
        return f"{short(copy.page.url)} repeats {short(copy.original.url)}"
    return f"{path_of(copy.page.url)} repeats {path_of(copy.original.url)}"


def parameter_forms(copies: list[Copy], facts: Facts) -> list[str]:
    """`sort`, or `page=1` where only that value makes copies."""
    forms = []
    for name in differing_parameters(copies):
        forms += [f"{name}={value}" for value in idle_values(name, copies, facts)] or [name]
    return forms


def path_forms(pattern: Pattern, copies: list[Copy]) -> tuple[str, str]:
    """A pattern of paths as the copies have it, and as their originals do."""
    match pattern.kind:
        case Kind.PREFIX:
            return short(f"/{pattern.name}/*"), short(f"/{pattern.new}/*" if pattern.new else "/*")
        case Kind.SUFFIX:
            return short(f"*/{pattern.name}"), short(f"*/{pattern.new}" if pattern.new else "*")
        case Kind.NAME_ENDING:
            return short(f"*{pattern.name}"), "*"
        case _:
            return _folder_form([copy.page.url for copy in copies]), _folder_form(
                [copy.original.url for copy in copies]
            )


def _folder_form(urls: list[str]) -> str:
    """`/collections/FOLDER/products/PAGE`: the segments that all paths of the least depth agree on."""
    paths = [segments_of(url) for url in urls]
    depth = min(map(len, paths))
    columns = zip(*(path for path in paths if len(path) == depth), strict=True)
    folders = [column[0] if len(set(column)) == 1 else "FOLDER" for column in columns]
    return short("/" + "/".join([*folders[:-1], "PAGE"]))
