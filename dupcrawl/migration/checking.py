"""`--check`: requests each old URL through the crawl's own machinery, and judges where it lands."""

from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from dupcrawl import limits
from dupcrawl.analysis.gather_facts import Announce
from dupcrawl.closing.coverage.answers import fate
from dupcrawl.crawling.builds.staging import Staging, folder_of
from dupcrawl.migration.moves import Move, Result
from dupcrawl.migration.pages import AuditedPages
from dupcrawl.model import GONE, TEMPORARY_REDIRECTS, Note, Outcome, Topic, Visit
from dupcrawl.options.table import Options
from dupcrawl.report.wording import counted
from dupcrawl.run.build import Build
from dupcrawl.run.logins import share_out_logins
from dupcrawl.run.recheck import Recheck, Wanted
from dupcrawl.run.stored_options import restore
from dupcrawl.store import audits
from dupcrawl.store.caveats import noted_gaps, noted_warnings
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.urls import Scope, path_and_query, site_of, split
from dupcrawl.urls.parameters import without_tracking


def check(
    moves: list[Move],
    old: AuditedPages,
    new: AuditedPages,
    given: Mapping[str, Any],
    fetch: Callable[[Recheck], None],
    announce: Announce,
) -> bool:
    """Give each move its result, and tell whether a staging server answered.

    `given` are options; what they leave open is as in the old site's crawl.
    """
    crawled = restore(old.summary["options"])
    options = Options(robots=crawled.robots, rate=crawled.rate, user_agent=crawled.user_agent).updated(given)
    staging = _staging(options.start[0], old.origin, moves) if options.start else None
    options = replace(
        options,
        start=(staging.live if staging else f"{old.origin}/",),
        live=staging.live if staging else None,
        probe=False,
        follow_actions=True,
        max_pages=len(moves) * (limits.REDIRECT_HOPS + 1),
    )
    options, logins = share_out_logins(options, given, list(options.start), staging, is_on_scrapyd=False)
    sites = {site_of(url) for audit in (old, new) for url, page in audit.by_url.items() if page.is_live}
    sites.update(site_of(move.old.url) for move in moves)
    answers = Answers(new, Scope(sites, subdomains=False), staging)
    wanted = Wanted(pages={answers.as_asked(move.old.url) for move in moves})

    announce(f"Asking {staging.base if staging else 'the site'} for {counted(len(wanted.pages), 'old URL')}")
    with (
        TemporaryDirectory(prefix="dupcrawl-", ignore_cleanup_errors=True) as scratch,
        closing(audits.open_database(Path(scratch, "check.sqlite"))) as database,
    ):
        store = CrawlData(database, audits.ensure_audit(database, "check", {}).id)
        database.run(lambda: store.add([], [Note(Topic.SITE, site) for site in sites]))
        job = Recheck(store, wanted, Build(options, [], staging), logins, list(options.start))
        with closing(job.processes):
            fetch(job)
        for caveat in (*noted_gaps(store), *noted_warnings(store)):
            announce(f"Warning: {caveat.for_clients}")
        answers.visits = {visit.url: replace(visit, reading=None) for visit in store.visits()}
    for move in moves:
        answers.judge(move)
    return staging is not None


def _staging(start: str, origin: str, moves: list[Move]) -> Staging | None:
    """The server stands for the old site's main origin. None if it is that origin."""
    base = split(folder_of(start))
    if base.origin == origin:
        return None
    # A start such as /docs/, where the old site lay too, is no folder of the server's own.
    has_same_paths = 2 * sum(split(move.old.url).path.startswith(base.path) for move in moves) > len(moves)
    return Staging(f"{base.origin}/" if has_same_paths else base.url, f"{origin}/")


class Answers:
    """A staging server stands for the old site and the new one, so with one, only paths tell their URLs apart."""

    def __init__(self, new: AuditedPages, scope: Scope, staging: Staging | None) -> None:
        self.visits: dict[str, Visit] = {}
        self._new, self._scope, self._staging = new, scope, staging
        self._homes = {self._place(home.url) for home in new.homes}

    def as_asked(self, url: str) -> str:
        staging = self._staging
        return staging.live + path_and_query(url)[1:] if staging and site_of(url) == site_of(staging.live) else url

    def _place(self, url: str) -> str:
        """Equal for two URLs of one page."""
        if self._staging:
            url = self._staging.live_url(url)
            if site_of(url) == site_of(self._new.origin + "/"):
                url = self._staging.live + path_and_query(url)[1:]
        return url

    def judge(self, move: Move) -> None:
        url = self.as_asked(move.old.url)
        redirects: dict[str, int | None] = {}
        while (visit := self.visits.get(url)) and visit.location and url not in redirects:
            redirects[url] = visit.status
            url = visit.location
        if url in redirects or len(redirects) > limits.REDIRECT_HOPS:
            move.result = Result.LOOP
            return
        move.lands_on = url if redirects else move.old.url
        if visit and visit.status in GONE:
            move.result = Result.MISSING if move.new else Result.OK
        elif failure := self._failure(url, visit, bool(redirects)):
            move.result, move.answer = Result.ERROR, f"{url if redirects else 'It'} {failure}."
        elif not self._is_right(move, url, visit):
            is_home = self._place(url) in self._homes or (url in self._scope and path_and_query(url) == "/")
            move.result = Result.HOME if redirects and is_home else Result.OTHER_PAGE
            move.answer = None if redirects else "It answers itself, with no redirect."
        elif any(status in TEMPORARY_REDIRECTS for status in redirects.values()):
            move.result = Result.TEMPORARY
        else:
            move.result = Result.CHAIN if len(redirects) > 1 else Result.OK

    def _failure(self, url: str, visit: Visit | None, is_redirected: bool) -> str | None:
        if visit:
            has_failed = visit.is_challenge or visit.outcome in (Outcome.HTTP_ERROR, Outcome.FAILED, Outcome.BLOCKED)
            return fate(visit) if has_failed else None
        is_elsewhere = not url.startswith(self._staging.live) if self._staging else url not in self._scope
        if is_elsewhere:  # and so never asked
            return None if is_redirected else "is not on the site that the staging server stands for"
        return "was not fetched"

    def _is_right(self, move: Move, url: str, visit: Visit | None) -> bool:
        if not move.new:
            return False
        # A redirect may pass on tracking parameters, and an old copy may stay one.
        reached = [url, without_tracking(url)]
        if visit and visit.canonical and not move.old.is_indexable:
            reached.append(visit.canonical)
        return self._place(self.as_asked(move.new.url)) in map(self._place, reached)
