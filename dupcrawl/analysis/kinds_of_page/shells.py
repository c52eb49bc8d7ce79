"""Whether a site shows its text only once scripts have run."""

from collections import defaultdict

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.model import Visit
from dupcrawl.urls import without_query

_NOTICE_LENGTH = 400


def find_shells(site: Site) -> set[Visit]:
    """The pages that load a script and have no text, or the site's one short notice, if most paths give such."""
    shells = {page for page in site.pages if _is_empty_shell(site, page)}
    shells.update(_holders_of_the_notice(site))
    if not shells:
        return shells
    verdicts_by_path: dict[str, list[bool]] = defaultdict(list)
    for page in site.pages:
        verdicts_by_path[without_query(page.url)].append(page in shells)
    if _is_mostly_true([_is_mostly_true(verdicts) for verdicts in verdicts_by_path.values()]):
        return shells
    return set()


def _is_empty_shell(site: Site, page: Visit) -> bool:
    if page.reading and page.reading.is_shell:
        return True
    return page.loads_script and not site.length(page)


def _holders_of_the_notice(site: Site) -> list[Visit]:
    """The pages with the short text that the most paths share. Shells that link to nothing leave only one path."""
    by_text: dict[str | None, list[Visit]] = defaultdict(list)
    for page in site.pages:
        if page.loads_script and 0 < site.length(page) < _NOTICE_LENGTH:
            by_text[site.fingerprint(page)].append(page)
    holders = max(by_text.values(), key=_count_paths, default=[])
    if _count_paths(holders) > 1 or _count_paths(site.pages) == 1:
        return holders
    return []


def _count_paths(pages: list[Visit]) -> int:
    return len({without_query(page.url) for page in pages})


def _is_mostly_true(verdicts: list[bool]) -> bool:
    return 2 * sum(verdicts) > len(verdicts)
