"""From a finished audit to a result for each task, step by step."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.analysis.gather_facts import Announce
from dupcrawl.analysis.similarity.executor import open_executor
from dupcrawl.closing.coverage.answers import fate
from dupcrawl.closing.coverage.builds import is_noindex_throughout
from dupcrawl.closing.load import load_site
from dupcrawl.closing.reextract import learn_template
from dupcrawl.content.stages import Stages
from dupcrawl.finished_audits.opening import FinishedAudit
from dupcrawl.model import Outcome
from dupcrawl.report.wording import counted
from dupcrawl.rules.rule import Action
from dupcrawl.run.recheck import Recheck, Wanted
from dupcrawl.run.stored_options import restore
from dupcrawl.store.caveats import noted_gaps, noted_warnings
from dupcrawl.store.traffic import load_traffic
from dupcrawl.urls import key_of
from dupcrawl.verification.answers import Answers
from dupcrawl.verification.excerpts import Excerpt, Judge, copy_wanted, new_store
from dupcrawl.verification.results import Mention, TaskResult, task_result
from dupcrawl.verification.source import find_source
from dupcrawl.verification.subjects import Ticket
from dupcrawl.verification.verdicts import Examiner, State, Verdict


def verify(
    audit: FinishedAudit,
    tickets: list[Ticket],
    given: Mapping[str, Any],
    fetch: Callable[[Recheck], None],
    announce: Announce,
) -> list[TaskResult]:
    """`given` are the options that replace the audit's own."""
    if not tickets:
        return []
    stored = audit.summary["options"]
    site, _ = load_site(audit.store, restore(stored))
    source = find_source(stored, given, site, audit.store)
    has_rewrites = any("rewritten_copy" in subject.codes for ticket in tickets for subject in ticket.subjects.values())
    options = replace(source.build.options, rewrites=has_rewrites)
    wanted = _wanted(tickets, site)
    control = _control_page(site, wanted, options.live) if source.build.staging and options.live else None
    wanted.pages.update(filter(None, [control]))
    homes = {home.url for home in site.homes}

    with ExitStack() as cleanup:
        scratch = Path(cleanup.enter_context(TemporaryDirectory(prefix="dupcrawl-", ignore_cleanup_errors=True)))
        announce("Reading the audit's pages")
        template = learn_template(site, audit.store, Stages.of(options))
        old, new = (new_store(scratch / name, site, audit.store) for name in ("before.sqlite", "now.sqlite"))
        cleanup.callback(old.database.close)
        cleanup.callback(new.database.close)
        copy_wanted(wanted, site, audit.store, old)
        traffic = load_traffic(audit.store)
        del site  # the whole audit need not stay in memory

        place = source.build.staging.base if source.build.staging else options.folder
        announce(f"Asking {place or 'the site'} for {counted(len(wanted.pages) + len(wanted.sitemaps), 'URL')}")
        job = Recheck(new, wanted, *source)
        cleanup.callback(job.processes.close)
        fetch(job)
        for caveat in (*noted_gaps(new), *noted_warnings(new)):
            announce(f"Warning: {caveat.sentence}")

        with open_executor(None, job.processes) as executor:
            judge = Judge(template, traffic, executor, scratch)
            announce("Judging the pages as they were")
            before = judge.excerpt(old, replace(options, live=None))
            announce("Judging the pages as they are")
            now = judge.excerpt(new, options)
        has_own_noindex = bool(control) and is_noindex_throughout(new.visits())
        if has_own_noindex and now.site.pages:
            announce("Warning: Every page is noindex, which was taken as the staging server's own; it must not ship.")
        hides_noindex = has_own_noindex and not any(page.noindex for page in now.site.pages)
        examiner = Examiner(before, now, homes, options.threshold, hides_noindex)
        closed = _why_closed(control, now) if control else None
        return [_result(ticket, examiner, closed) for ticket in tickets]


def _wanted(tickets: list[Ticket], site: Site) -> Wanted:
    """Also gives each subject the sitemaps that its verdict rests on."""
    wanted = Wanted()
    for ticket in tickets:
        wanted.pages.update(ticket.linking_pages)
        wanted.sitemaps.update(ticket.sitemaps)
        for subject in ticket.subjects.values():
            page = site.visits.get(subject.url)
            if page and (ticket.is_about_languages or subject.action == Action.HREFLANG):
                versions = [page.url, *(link.url for link in site.hreflangs(page))]
                links = (link for url in versions for link in site.sitemap_hreflangs.get(url, ()))
                subject.sitemaps = tuple(sorted({link.sitemap for link in links if link.sitemap}))
                wanted.sitemaps.update(site.sitemaps.get(page.url, ()))  # the links may be added there
                wanted.with_alternates.add(page.url)
                wanted.pages.update(url for url in versions if url in site.visits)
            elif "sitemap_not_canonical" in subject.codes:
                subject.sitemaps = tuple(site.sitemaps.get(subject.url, ()))
            urls = (subject.url, subject.original, *subject.partners, *subject.linked_from)
            wanted.pages.update(url for url in urls if url and url in site.scope)
            wanted.sitemaps.update(subject.sitemaps)
    wanted.pages = {url for url in wanted.pages if url in site.scope}
    return wanted


def _control_page(site: Site, wanted: Wanted, live: str) -> str | None:
    """A page that should answer and be indexable, by which a staging server's own login and noindex can be told."""
    pages = (page for page in site.pages if page.url.startswith(live) and site.stands_for_itself(page))
    best = min(pages, key=lambda page: (page not in site.homes, page.url in wanted.pages, len(page.url)), default=None)
    return best.url if best else None


def _why_closed(control: str, now: Excerpt) -> str | None:
    """A server without the site answers 404 to everything, which must not pass for pages that were removed."""
    landing = now.site.landing(control)
    if doubt := Answers(now).doubt_at_end(control):
        return f"{control} {doubt}"
    if landing is None:
        return f"{control} redirects in a circle"
    if landing.outcome != Outcome.PAGE:
        return f"{control} {fate(landing)}"
    if landing.url != control and landing.reading and landing.reading.login_field == "password":
        return f"{control} leads to a sign-in form; set cookies or auth"
    return None


def _result(ticket: Ticket, examiner: Examiner, closed: str | None) -> TaskResult:
    if closed:
        verdicts = dict.fromkeys(
            ticket.subjects, Verdict(State.UNCHECKED, f"was not judged, since on staging {closed}")
        )
    else:
        verdicts = {url: examiner.verdict(subject) for url, subject in ticket.subjects.items()}
    done = [url for url, verdict in verdicts.items() if verdict.state == State.DONE]
    mentions = list(_mentions(ticket, done, examiner.now))
    return task_result(ticket.task["task_id"], ticket.task["title"], verdicts, mentions)


def _mentions(ticket: Ticket, done: list[str], now: Excerpt) -> Iterator[Mention]:
    """The sampled pages and sitemaps that still name URLs which have left search."""
    site = now.site
    visits = (site.visits[url] for url in done if url in site.visits)
    left = {
        key_of(visit.url): visit.url for visit in visits if not (visit.reading and now.facts.rivalry.competes(visit))
    }
    named = {
        sitemap: [url for url in left.values() if sitemap in site.sitemaps.get(url, ())] for sitemap in ticket.sitemaps
    }
    for page in filter(None, map(site.visits.get, ticket.linking_pages)):
        named[page.url] = [left[key] for key in now.store.links(page.key).tolist() if key in left]
    yield from (Mention(on_page=place, urls=len(urls), example=min(urls)) for place, urls in named.items() if urls)
