"""Unlinked variants that are worth trying, and what their answers mean."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypedDict

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.model import Outcome, Visit
from dupcrawl.urls import is_domain, key_of, site_of, split

MISSING = "missing_page"
AGAIN = "again"  # no variant: a page's own URL, fetched a second time
_UNKNOWN_PARAMETER = "dupcrawl_probe=1"
_PAGES_TRIED = 2
_SECTIONS_TRIED = 4
_FEWEST_IN_SECTION = 2


class Probe(NamedTuple):
    url: str
    variant: str
    original: str


class ProbeResult(TypedDict):
    """An entry of the summary's `probes`."""

    url: str
    variant: str
    variant_of: str
    status: int | None
    result: str


def plan_probes(outcomes: Iterable[tuple[str, Outcome]]) -> list[Probe]:
    """At most 16 a site, chosen by hash so that the order of the crawl does not matter."""
    fetched: set[str] = set()
    pages = defaultdict(list)
    for url, outcome in outcomes:
        fetched.add(url)
        if outcome == Outcome.PAGE:
            pages[site_of(url)].append(url)
    planned = {probe.url: probe for site in sorted(pages) for probe in _variants(pages[site])}
    return [probe for probe in planned.values() if probe.url not in fetched]


def _variants(urls: list[str]) -> Iterator[Probe]:
    home = min(urls, key=lambda url: (len(url.split("/", 3)[3]), not url.startswith("https:"), url))
    parts = split(home)
    missing_name = f"dupcrawl-probe-{key_of(site_of(home)) & 0xFFFFFFFF:08x}"
    yield Probe(f"{parts.origin}/{missing_name}", MISSING, home)
    for section in _largest_sections(urls):
        yield Probe(section + missing_name, MISSING, section)
    # One explicit port cannot speak both http and https.
    if parts.host == parts.authority:
        yield Probe(parts._replace(scheme="http" if parts.scheme == "https" else "https").url, "scheme", home)
    if is_domain(parts.host):
        twin = site_of(home) if site_of(home) != parts.authority else f"www.{parts.authority}"
        yield Probe(parts._replace(authority=twin).url, "www", home)
    if parts.path.endswith("/"):
        for name in ("index.html", "index.php"):
            yield Probe(parts._replace(path=parts.path + name).url, "index_file", home)
    inner = [url for url in urls if "?" not in url and split(url).path != "/"]
    for url in [home, *heapq.nsmallest(_PAGES_TRIED, inner, key=lambda url: key_of(split(url).path))]:
        parts = split(url)
        yield Probe(parts._replace(query="&".join([*parts.parameters, _UNKNOWN_PARAMETER])).url, "parameter", url)
        if url != home:
            toggled = parts.path[:-1] if parts.path.endswith("/") else f"{parts.path}/"
            yield Probe(parts._replace(path=toggled).url, "trailing_slash", url)
            yield Probe(parts._replace(path=_other_case(parts.path)).url, "letter_case", url)


def _largest_sections(urls: list[str]) -> list[str]:
    """Top folders, which other software may serve, with its own answer for a missing page."""
    sizes: Counter[str] = Counter()
    for parts in map(split, urls):
        folder, _, below = parts.path[1:].partition("/")
        if folder and below:
            sizes[f"{parts.origin}/{folder}/"] += 1
    sections = [section for section in sizes if sizes[section] >= _FEWEST_IN_SECTION]
    return heapq.nsmallest(_SECTIONS_TRIED, sections, key=lambda section: (-sizes[section], section))


def _other_case(path: str) -> str:
    letters = [at for at, char in enumerate(path) if char.isalpha() and "%" not in path[max(0, at - 2) : at]]
    return path[: letters[0]] + path[letters[0]].swapcase() + path[letters[0] + 1 :] if letters else path


def is_second_fetch(visit: Visit) -> bool:
    return visit.probe is not None and visit.probe[0] == AGAIN


def are_joined(a: Visit, b: Visit) -> bool:
    return (a.canonical or a.url) == (b.canonical or b.url)


def describe_probes(site: Site) -> list[ProbeResult]:
    return [
        {
            "url": probe.url,
            "variant": probe.probe[0],
            "variant_of": probe.probe[1],
            "status": probe.status,
            "result": _result(site, probe, *probe.probe),
        }
        for probe in site.probes
        if probe.probe
    ]


def _result(site: Site, probe: Visit, variant: str, original_url: str) -> str:
    if probe.outcome != Outcome.PAGE:
        named = {Outcome.REDIRECT: "redirect", Outcome.BLOCKED: "blocked", Outcome.FAILED: "no_answer"}
        return named.get(probe.outcome, "not_served")
    if variant == MISSING:
        return "soft_404"
    original = site.visits.get(original_url)
    if not original or not site.fingerprint(probe) or site.fingerprint(probe) != site.fingerprint(original):
        return "different"
    return "handled" if probe.noindex or are_joined(probe, original) else "duplicate"
