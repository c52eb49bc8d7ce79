"""Reads from an audit's files what each task asks of each of its URLs."""

import csv
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import orjson

from dupcrawl.analysis.duplicates.clusters import FINDING_CODES
from dupcrawl.closing.outputs import read_lines
from dupcrawl.errors import ArgumentError
from dupcrawl.finished_audits.lookup import cut_short, read_summary, reading_files
from dupcrawl.finished_audits.opening import FinishedAudit
from dupcrawl.report.file_names import FIXES, PAGES, SUMMARY, TASK_URLS
from dupcrawl.report.formats import FindingRow, PageRow, Summary, TaskRow
from dupcrawl.rules.judging import RULES
from dupcrawl.rules.rule import Action
from dupcrawl.tasks.task import FATES
from dupcrawl.urls import key_of

COPY_CODES = frozenset(FINDING_CODES.values())
TEXT_CODES = COPY_CODES | {"shared_content"}
_ABOUT_LANGUAGES = ("hreflang_invalid", "untranslated", "other_language")
# Of a URL's rows in fixes.csv, the first of these is what its task asks of it.
_ACTIONS = (*FATES, Action.ADVICE, Action.SITEMAP, Action.LINK, Action.HREFLANG)
# The findings that the example pages of a finding about the whole site have.
_CODES_OF_EXAMPLES = {"canonical_collapse": "canonical_mismatch", "canonical_foreign_host": "canonical_external"}
_PAGES_PER_URL = 5
_PAGES_PER_TASK = 10
_SITEMAPS_PER_TASK = 3


@dataclass(slots=True)
class Subject:
    """One URL of a task."""

    url: str
    original: str | None  # the URL to keep in its place
    action: Action = Action.HREFLANG  # the only one that leaves no row under the URL itself
    codes: tuple[str, ...] = ()  # the findings that put it into the task
    partners: tuple[str, ...] = ()  # the other pages that these rest on
    linked_from: tuple[str, ...] = ()  # a sample
    sitemaps: tuple[str, ...] = ()
    leader: "Subject | None" = None  # another of the task's URLs, which it named as canonical

    @property
    def goes(self) -> bool:
        return self.action in FATES and (self.action != Action.CANONICAL or self.original is not None)


@dataclass
class Ticket:
    """A task with its URLs, and a sample of what named those that go."""

    task: TaskRow
    subjects: dict[str, Subject] = field(default_factory=dict)
    linking_pages: tuple[str, ...] = ()
    sitemaps: tuple[str, ...] = ()

    @property
    def is_about_languages(self) -> bool:
        return self.task["cause"] in _ABOUT_LANGUAGES


def read_tickets(audit: FinishedAudit, folder: Path, task_ids: Collection[str]) -> list[Ticket]:
    """Those with these ids, or without any all. An earlier version's audit is planned anew, but its ids still hold."""
    if task_ids and audit.files != folder and (folder / SUMMARY).is_file():
        as_written = read_summary(folder)
        if set(task_ids) <= {task["task_id"] for task in as_written.get("tasks", ())}:
            return _read_tickets(folder, as_written, task_ids)
    return _read_tickets(audit.files, audit.summary, task_ids)


def _read_tickets(files: Path, summary: Summary, task_ids: Collection[str]) -> list[Ticket]:
    with reading_files(files):
        tasks = {task["task_id"]: task for task in summary["tasks"]}
        if unknown := [task_id for task_id in task_ids if task_id not in tasks]:
            raise ArgumentError(f"The audit has no task {unknown[0]}; its tickets and summary.json name those it has.")
        tickets = {task_id: Ticket(task) for task_id, task in tasks.items() if task_id in task_ids or not task_ids}
        _read_urls(files, tickets)
        _read_fixes(files, tickets)
        _read_findings(files, tickets)
        for ticket in tickets.values():
            if not ticket.task["urls"]:
                _use_examples(ticket, summary["findings"])
    return list(tickets.values())


def _read_urls(files: Path, tickets: dict[str, Ticket]) -> None:
    """A task without URLs of its own is about what a probe found, or about the whole site."""
    for line in read_lines(files / TASK_URLS):
        ticket = tickets.get(line["task_id"])
        if ticket and not (line["is_related"] and ticket.task["urls"]):
            ticket.subjects[line["url"]] = Subject(line["url"], line["preferred_url"])
    if any(len(ticket.subjects) < max(ticket.task["urls"], 1) for ticket in tickets.values()):
        raise cut_short(files)


def _read_fixes(files: Path, tickets: dict[str, Ticket]) -> None:
    with (files / FIXES).open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            ticket = tickets.get(row["task_id"])
            if ticket and (subject := ticket.subjects.get(row["url"])):
                _note_fix(Action(row["action"]), row["target"] or None, row["on_page"], subject, ticket)


def _note_fix(action: Action, target: str | None, on_page: str, subject: Subject, ticket: Ticket) -> None:
    if action in (Action.REDIRECT, Action.CANONICAL):
        subject.original = None if target == subject.url else target
    subject.action = min(subject.action, action, key=_ACTIONS.index)
    if action == Action.LINK and subject.action == Action.LINK:
        subject.linked_from = _sampled((*subject.linked_from, on_page), _PAGES_PER_URL)
    elif action == Action.LINK:
        ticket.linking_pages = _sampled((*ticket.linking_pages, on_page), _PAGES_PER_TASK)
    elif action == Action.SITEMAP and subject.action == Action.SITEMAP:
        subject.sitemaps += (on_page,)
    elif action == Action.SITEMAP:
        ticket.sitemaps = _sampled((*ticket.sitemaps, on_page), _SITEMAPS_PER_TASK)


def _sampled(urls: Iterable[str], most: int) -> tuple[str, ...]:
    """By hash, so that the sample is spread over the site, and URLs with the same links share one."""
    return tuple(sorted(set(urls), key=key_of)[:most])


def _read_findings(files: Path, tickets: dict[str, Ticket]) -> None:
    with (files / PAGES).open("rb") as lines:
        rows: Iterator[PageRow] = (orjson.loads(line) for line in lines if b'"task_ids":[]' not in line)
        for row in rows:
            for ticket in filter(None, map(tickets.get, row["task_ids"])):
                if subject := ticket.subjects.get(row["page_url"]):
                    _note_findings(row["findings"], subject, ticket.task["cause"])
                    subject.leader = ticket.subjects.get(row["canonical_url"] or "")


def _note_findings(findings: list[FindingRow], subject: Subject, cause: str) -> None:
    evidence = {finding["code"]: finding["evidence"] for finding in findings if finding["actionable"]}
    cause = _CODES_OF_EXAMPLES.get(cause, cause)
    if cause in RULES and not (subject.goes and RULES[cause].fix == Action.CANONICAL):
        subject.codes = (cause,)
    else:
        subject.codes = tuple(code for code in evidence if code in TEXT_CODES or cause == "unsafe")
    if subject.action != Action.ADVICE:
        return
    partners = []
    for found in filter(None, map(evidence.get, subject.codes)):
        partners += [found.get("url"), *found.get("also_on", ()), *(page["url"] for page in found.get("sources", ()))]
    # The links that lead to the copy are the ones to change.
    if cause in ("canonical_unlinked", "linked_not_canonical"):
        partners += [url for finding in findings for url in finding["evidence"].get("linked_from", ())]
    subject.partners = tuple(filter(None, partners))[:_PAGES_PER_URL]


def _use_examples(ticket: Ticket, findings: list[FindingRow]) -> None:
    """Advice on a whole site is checked on the pages that showed the fault."""
    cause = ticket.task["cause"]
    for finding in findings:
        if finding["code"] == cause and finding["evidence"]["site"] in ticket.subjects:
            del ticket.subjects[finding["evidence"]["site"]]
            code = _CODES_OF_EXAMPLES.get(cause, "exact_duplicate")
            for example in finding["evidence"]["examples"]:
                original, url = (None, example) if isinstance(example, str) else example
                ticket.subjects[url] = Subject(url, original, Action.ADVICE, (code,))
            return
