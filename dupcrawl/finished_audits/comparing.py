"""Reads two finished audits for `diff`: their files, their stores, and the folder that the later one was made of."""

from functools import cache, partial
from http import HTTPStatus
from pathlib import Path

from dupcrawl import limits
from dupcrawl.analysis.gather_facts import Announce
from dupcrawl.closing.load import load_site
from dupcrawl.closing.outputs import read_lines
from dupcrawl.crawling.builds.folder import BuiltSite
from dupcrawl.crawling.builds.host_choice import choose_host
from dupcrawl.crawling.builds.hosting import Hosting
from dupcrawl.errors import AuditError
from dupcrawl.finished_audits.lookup import cut_short, reading_files
from dupcrawl.finished_audits.opening import FinishedAudit
from dupcrawl.model import Outcome
from dupcrawl.report.audit_diff.findings import Comparison
from dupcrawl.report.audit_diff.snapshot import Answer, Crawl, Snapshot, has_whole_scope
from dupcrawl.report.file_names import CLUSTERS, GROUPS, PAGES
from dupcrawl.run.stored_options import restore
from dupcrawl.urls.differences import plain_path


def compare_audits(old_audit: FinishedAudit, new_audit: FinishedAudit, warn: Announce) -> Comparison:
    old, new = _snapshot(old_audit, warn), _snapshot(new_audit, warn)
    if new.summary["options"].get("folder"):
        _ask_folder(old, new, warn)
    with reading_files(new_audit.files):
        comparison = Comparison(old, new)
    for caution in comparison.cautions():
        warn(caution)
    return comparison


def _snapshot(audit: FinishedAudit, warn: Announce) -> Snapshot:
    files = audit.files
    with reading_files(files):
        clusters, groups = read_lines(files / CLUSTERS), read_lines(files / GROUPS)
        snapshot = Snapshot(audit.summary, partial(read_lines, files / PAGES), clusters, groups)
        if not snapshot.is_whole():
            raise cut_short(files)
    try:
        snapshot.crawl = Crawl(load_site(audit.store, restore(audit.summary["options"]))[0], audit.store)
    except AuditError as error:
        warn(f"{error} So its links and its rules for Googlebot are left out of the comparison.")
    return snapshot


def _ask_folder(old: Snapshot, new: Snapshot, warn: Announce) -> None:
    """Give the new audit an answer for each old URL that nothing leads to any more: a redirect, a file or a 404."""
    options = new.summary["options"]
    folder, live = Path(options["folder"]).resolve(), options["live"]
    urls = [url for url in old.pages if url not in new.pages and url.startswith(live)]
    if urls and folder.is_dir():
        built = BuiltSite(folder, live, Hosting(folder, live, choose_host(folder, live, options["host"])))
        _follow_routes(urls, built, new)
    elif urls:
        warn(f"There is no folder {folder} any more, so its redirect rules are unknown.")
    if not has_whole_scope(old, new):
        return
    # Such an audit has every page's file under some spelling, whatever has become of the folder since.
    spelled = {plain_path(url) for url, page in new.pages.items() if page.outcome != Outcome.HTTP_ERROR}
    for url in urls:
        if old.pages[url].is_page and url not in new.served_as and plain_path(url) not in spelled:
            new.pages.setdefault(url, Answer(Outcome.HTTP_ERROR, HTTPStatus.NOT_FOUND, url))


def _follow_routes(urls: list[str], built: BuiltSite, new: Snapshot) -> None:
    live, audited = new.summary["options"]["live"], list(new.pages)

    @cache
    def urls_by_file() -> dict[Path | None, str]:
        own_last = sorted(audited, key=lambda url: (new.pages[url].other_canonical is None, "?" not in url))
        return {built.route(url).file: url for url in own_last if new.pages[url].outcome != Outcome.REDIRECT}

    def answer(url: str, hops: int) -> str | None:
        """Note what a URL answers, and return where its redirects end."""
        if url in new.pages or not url.startswith(live):
            return new.pages[url].final_url if url in new.pages else url
        route = built.route(url)
        if route.location:
            final_url = answer(route.location, hops + 1) if hops < limits.REDIRECT_HOPS else None
            new.pages[url] = Answer(Outcome.REDIRECT, route.status, final_url)
            return final_url
        if not route.file:
            new.pages[url] = Answer(Outcome.HTTP_ERROR, route.status, url)
        elif route.file in urls_by_file():
            new.served_as[url] = urls_by_file()[route.file]
        return url

    for url in urls:
        answer(url, 0)
