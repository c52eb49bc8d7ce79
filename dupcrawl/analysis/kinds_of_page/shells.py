"""Which pages show their text only once scripts have run."""

from collections import Counter, defaultdict

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.structure.subjects import Subjects
from dupcrawl.content.parsing.html import parse
from dupcrawl.content.parsing.page_scripts import awaits_script
from dupcrawl.model import Visit
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.urls import without_query
from dupcrawl.urls.differences import plain_path

_NOTICE_LENGTH = 400
_SMALLEST_SECTION = 3


def find_shells(site: Site) -> set[Visit]:
    """The pages that load a script and have no text, or the site's one short notice, if most paths give such."""
    shells = {page for page in site.pages if _is_empty_shell(site, page)}
    shells.update(_holders_of_the_notice(site))
    return shells if are_most_pages(shells, site) else set()


def find_scattered_shells(site: Site, store: CrawlData) -> set[Visit]:
    """Among pages that were read, a shared short text is a shell's if its page waits, or if it fills a section."""
    shells = set()
    section_sizes = Counter(map(_section, site.pages))
    subjects = Subjects(site)
    for holders in _holders_of_short_texts(site):
        pages = [page for page in holders if page not in site.soft_404s and page not in site.utility_pages]
        if subjects.count(pages) < 2:
            continue
        if _fill_a_section(pages, subjects, section_sizes) or awaits_script(parse(store.html(pages[0].key))):
            shells.update(pages)
    return shells


def are_most_pages(shells: set[Visit], site: Site) -> bool:
    if not shells:
        return False
    verdicts_by_path: dict[str, list[bool]] = defaultdict(list)
    for page in site.pages:
        verdicts_by_path[without_query(page.url)].append(page in shells)
    return _is_mostly_true([_is_mostly_true(verdicts) for verdicts in verdicts_by_path.values()])


def _is_empty_shell(site: Site, page: Visit) -> bool:
    if page.reading and page.reading.is_shell:
        return True
    return page.loads_script and not site.length(page)


def _holders_of_the_notice(site: Site) -> list[Visit]:
    """The pages with the short text that the most paths share. Shells that link to nothing leave only one path."""
    holders = max(_holders_of_short_texts(site), key=_count_paths, default=[])
    if _count_paths(holders) > 1 or _count_paths(site.pages) == 1:
        return holders
    return []


def _holders_of_short_texts(site: Site) -> list[list[Visit]]:
    by_text: dict[str | None, list[Visit]] = defaultdict(list)
    for page in site.pages:
        if page.loads_script and 0 < site.length(page) < _NOTICE_LENGTH:
            by_text[site.fingerprint(page)].append(page)
    return list(by_text.values())


def _fill_a_section(pages: list[Visit], subjects: Subjects, section_sizes: Counter[str]) -> bool:
    """Under a heading the text is a page's own, like "Coming soon", and its copies are real."""
    if subjects.count(pages) < _SMALLEST_SECTION or any(page.reading and page.reading.heading for page in pages):
        return False
    return any(2 * count > section_sizes[section] for section, count in Counter(map(_section, pages)).items())


def _section(page: Visit) -> str:
    return plain_path(page.url).rpartition("/")[0]


def _count_paths(pages: list[Visit]) -> int:
    return len({without_query(page.url) for page in pages})


def _is_mostly_true(verdicts: list[bool]) -> bool:
    return 2 * sum(verdicts) > len(verdicts)
