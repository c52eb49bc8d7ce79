"""The fates decided so far, and where they leave each URL."""

from dupcrawl.analysis.duplicates.clusters import FINDING_CODES
from dupcrawl.analysis.facts import Facts
from dupcrawl.analysis.references.canonicals import LEAST_SHARE
from dupcrawl.model import Finding, Outcome, Severity, Visit
from dupcrawl.rules.judging import RULES, Findings
from dupcrawl.rules.rule import Action
from dupcrawl.tasks.task import Change
from dupcrawl.urls.parameters import without_tracking

_LONGEST_CHAIN = 20
_NOT_READ = (Outcome.TOO_LARGE, Outcome.BLOCKED)


class Fates:
    def __init__(self, facts: Facts, findings: Findings, vetoed: set[Visit]) -> None:
        self.facts, self.findings, self.site = facts, findings, facts.site
        self.vetoed = vetoed
        self.changes: dict[Visit, Change] = {}
        self.because: dict[Visit, str] = {}  # why a page was preferred to its copies
        self._meant: dict[Visit, str | None] = {}

    def decide(self, change: Change) -> None:
        """A page keeps the first fate that it gets."""
        if change.visit not in self.vetoed:
            self.changes.setdefault(change.visit, change)

    def goes(self, visit: Visit) -> bool:
        return visit in self.changes and self.changes[visit].goes

    def is_open(self, page: Visit, code: str) -> bool:
        """Whether a page has no fate yet, would compete once its canonical is mended, and is not accepted as it is."""
        if page in self.changes or page in self.site.script_redirects or not self.site.may_be_indexed(page):
            return False
        return self.meant_canonical(page) is None and not self.facts.accepted.reason(page.url, code)

    def gravity(self, page: Visit) -> Severity | None:
        """That of the page's gravest finding as a copy."""
        found = (
            finding.severity for finding in self.findings.actionable(page) if finding.code in FINDING_CODES.values()
        )
        return next(found, None)

    def canonical_faults(self, page: Visit) -> list[Finding]:
        """Those that another canonical would mend. That the page has none is no reason for a task."""
        return [
            finding
            for finding in self.findings.actionable(page)
            if RULES[finding.code].fix == Action.CANONICAL and finding.code != "canonical_missing"
        ]

    def names_current_version(self, page: Visit) -> bool:
        """Such a canonical is meant, however much the text has changed since."""
        sections, url = self.facts.sections, self.site.named_url(page) or page.url
        is_older = sections.currency(page.url) < sections.currency(url)
        return is_older and sections.without_version(page.url) == sections.without_version(url)

    def meant_canonical(self, page: Visit, depth: int = 0) -> str | None:
        """The other URL that a page's canonical stands for, past redirects and chains, if that one can replace it."""
        canonical = self.facts.canonicals.get(page)
        if canonical is None:
            return None
        if page not in self._meant:
            self._meant[page] = None
            if self._is_turned_round(page):
                return None
            if page in self.vetoed or not self.canonical_faults(page):
                self._meant[page] = canonical.url if canonical.is_sound and not canonical.is_self else None
            elif not canonical.loops and depth < _LONGEST_CHAIN:
                self._meant[page] = self._follow(page, canonical.url, depth)
        return self._meant[page]

    def end_of(self, url: str) -> str | None:
        """The URL that stands for this one once the plan is carried out. None if no indexable one does."""
        for _ in range(_LONGEST_CHAIN):
            final_url = self.site.final_url(url)
            visit = self.site.visits.get(final_url or "")
            if visit is None or visit.outcome in _NOT_READ:
                return None if final_url in self.site.closed_to_googlebot else final_url
            if self.goes(visit):
                change = self.changes[visit]
                onward = change.target if change.reason.action in (Action.REDIRECT, Action.CANONICAL) else None
            else:
                onward = (self.meant_canonical(visit) or visit.url) if self._is_fit(visit) else None
            if onward in (None, visit.url):
                return onward
            url = onward or url
        return None

    def can_replace(self, url: str, page: Visit) -> bool:
        """Whether a search engine would follow the page's canonical to this URL."""
        target = self.site.visits.get(url)
        if target is None or target.outcome in _NOT_READ or page in self.site.script_redirects:
            return True
        if self.facts.overlap.share_held(page, target) >= LEAST_SHARE:
            return True
        return url.partition("?")[0] == page.url.partition("?")[0] and self.facts.lists.is_view_of(page, url)

    def _is_turned_round(self, page: Visit) -> bool:
        """Whether the user prefers this page, in an open cluster, although it names another."""
        cluster = self.facts.exact.get(page)
        is_kept = cluster is not None and cluster.is_open and cluster.preferred_url == page.url
        return is_kept and page not in self.vetoed and self.facts.chooser.matches_prefer(page)

    def _follow(self, page: Visit, url: str, depth: int) -> str | None:
        site = self.site
        url = without_tracking(url) if site.is_tracked(url) else url
        url = site.final_url(url) or page.url
        if url.startswith("http:") and page.url.startswith("https:"):
            secure = url.replace("http:", "https:", 1)
            url = (site.final_url(secure) or page.url) if secure in site.visits else page.url
        named = site.visits.get(url)
        if url == page.url or url in site.closed_to_googlebot:
            return None
        if named is None or named.outcome in _NOT_READ:
            return url
        if not self._is_fit(named):
            return None
        end = self.meant_canonical(named, depth + 1) or url
        return end if end != page.url and (self.can_replace(end, page) or self.names_current_version(page)) else None

    def _is_fit(self, visit: Visit) -> bool:
        is_served = visit.outcome in (Outcome.PAGE, Outcome.NOT_HTML)
        return is_served and self.site.may_be_indexed(visit) and visit not in self.site.soft_404s
