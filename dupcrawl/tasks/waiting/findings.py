"""The advice for the other findings that the plan's changes leave open."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from dupcrawl.analysis.duplicates.clusters import FINDING_CODES
from dupcrawl.analysis.references.hreflang import Fault
from dupcrawl.model import Finding, Kind, Outcome, Severity, Visit
from dupcrawl.rules.judging import RULES
from dupcrawl.rules.rule import Action, Rule
from dupcrawl.tasks.dry_run import Trial
from dupcrawl.tasks.fates.ledger import Fates
from dupcrawl.tasks.references import IGNORED_HREFLANG, names_longer_address
from dupcrawl.tasks.task import Change, Reason
from dupcrawl.tasks.waiting.reasons import FEWEST_ALIKE, ONE_NOTICE, OTHER_VERSION, advice
from dupcrawl.urls import site_of, split

# The changes for copies answer these, or they follow from what else is said.
_NO_TASK_OF_THEIR_OWN = {*FINDING_CODES.values(), "duplicate_not_consolidated", "canonical_missing", "linked_redirect"}

_OUTGROWN_VERSION = advice(
    "outgrown_version",
    "Pages of other versions ({details}) name the current version as canonical, but their text differs",
    "Search engines may ignore a canonical to a page with another text, and then show the outdated one.",
    "The canonical is meant, and can stay. If these versions must not be found, add noindex instead; if they should "
    "be, have each name itself.",
    cause="canonical_mismatch",
)
_FAILING_ENTRY = advice(
    "failing_sitemap_entry",
    "Sitemaps list URLs that answer with an error{at}",
    "Search engines drop a page that keeps failing, and its sitemap entry only sends them back to the error.",
    "Find out why each page fails. Remove its entry only if it is gone for good.",
    cause="sitemap_not_canonical",
)
_LONGER_CANONICAL = advice(
    "longer_canonical",
    "Canonicals add parameters to the address that the site links to{on}",
    "Links and canonicals disagree about which URL to keep, so search engines have to choose.",
    "Decide which address should be found; it is usually the one that the site links to. Then have both addresses "
    "name that one as canonical, and link only to it.",
    "Have this page and the target name one address as canonical, and link only to that.",
    "linked_not_canonical",
)
_SAME_TITLE = Reason.of(RULES["duplicate_title"])._replace(
    how="Put each page's own subject into its title. One that is shared now is “{example}”.",
    step="Put this page's own subject into its title.",
)
_FOR_HREFLANG = {
    fault: advice(fault.name.lower(), title + "{on}", IGNORED_HREFLANG, how, cause="hreflang_invalid")
    for fault, title, how in (
        (
            Fault.BAD_CODE,
            "hreflang links have invalid codes: {details}",
            "Use a language such as de, or one with a country such as en-GB.",
        ),
        (
            Fault.CODE_REUSED,
            "hreflang gives one code to two URLs: {details}",
            "Give each version of a page a code of its own.",
        ),
        (
            Fault.NO_RETURN_LINK,
            "hreflang links are not returned",
            "Have every version of a page name all the others, and itself.",
        ),
    )
}


def _as_advice(rule: Rule) -> Reason:
    """A rule's own words, where its usual fix has not mended it."""
    reason = Reason.of(rule)
    if reason.action == Action.ADVICE:
        return reason
    return reason._replace(name=f"{rule.code} by hand", action=Action.ADVICE, cause=rule.code)


class OpenFindings:
    def __init__(self, fates: Fates, trial: Trial, partly_copied: set[Visit]) -> None:
        self._fates, self._partly_copied = fates, partly_copied
        self._facts, self._findings = trial.facts, trial.findings
        self._competing_in = cache(lambda cluster: sum(map(trial.facts.rivalry.competes, cluster.members)))
        self._disputed = {
            page
            for page in fates.site.pages
            if page.names_other_canonical
            and page not in fates.changes
            and trial.findings.is_actionable(page, "linked_not_canonical")
            and names_longer_address(page)
        }
        self._disputed_urls = {page.canonical for page in self._disputed}

    def of_sites(self) -> Iterator[Change]:
        for finding in self._findings.of_sites:
            if finding.actionable:
                yield from self._for_site(finding)

    def _for_site(self, finding: Finding) -> list[Change]:
        """With the pages that show it, or else with the site's own address."""
        facts, evidence = self._facts, finding.evidence
        site, reason = site_of(evidence["site"]), Reason.of(RULES[finding.code])
        names = tuple(evidence.get("origins") or [evidence.get("host") or evidence["target"]])
        reason = reason._replace(title=reason.title.format(at=": {details}"))
        pages = [
            page
            for page, canonical in facts.canonicals.items()
            if site_of(page.url) == site
            and split(canonical.url).authority == evidence.get("host")
            and not self._fates.goes(page)
        ]
        whole_site = Visit(evidence["site"], Kind.PROBE, Outcome.PAGE)
        return [Change(page, reason, where=site, details=names) for page in pages or [whole_site]]

    def of_urls(self, told: set[str]) -> Iterator[Change]:
        """`told` are the URLs that have advice already."""
        fates = self._fates
        for visit, findings in self._findings.of_urls.items():
            for finding in findings if findings and not fates.goes(visit) and visit not in fates.vetoed else ():
                others = finding.evidence.get("also_on")  # a title that only its copies share goes with them
                if (
                    finding.actionable
                    and finding.code not in _NO_TASK_OF_THEIR_OWN
                    and not (others and told.issuperset(others))
                ):
                    for change in self._for_finding(visit, finding):
                        change.severity = finding.severity
                        yield change

    def _for_finding(self, visit: Visit, finding: Finding) -> Iterator[Change]:
        facts, rule = self._facts, RULES[finding.code]
        if finding.code == "hreflang_invalid":
            codes = defaultdict(list)
            for link, fault in facts.hreflangs.faults(visit):
                codes[_FOR_HREFLANG.get(fault) or _as_advice(rule)].append(link.code or "")
            yield from (Change(visit, reason, details=tuple(found)) for reason, found in codes.items())
        elif not self._fates.findings.is_actionable(visit, finding.code):
            return  # it shows only once the plan is carried out
        elif finding.code == "canonical_mismatch" and self._fates.names_current_version(visit):
            yield Change(visit, _OUTGROWN_VERSION, visit.canonical, details=(facts.sections.version(visit.url) or "",))
        elif finding.code == "shared_content" and visit in self._partly_copied:
            return
        elif finding.code == "shared_content" and (version := self._older_version(visit, finding)):
            yield Change(visit, OTHER_VERSION, details=(version,))
        elif finding.code == "sitemap_not_canonical" and finding.evidence["because"] == ["error"]:
            yield Change(visit, _FAILING_ENTRY)
        elif finding.code == "thin_content" and self._has_common_text(visit):
            yield Change(visit, ONE_NOTICE)
        elif finding.code == "linked_not_canonical" and visit in self._disputed:
            yield Change(visit, _LONGER_CANONICAL, self._fates.end_of(visit.url))
        elif finding.code == "canonical_unlinked" and visit.canonical in self._disputed_urls:
            return
        elif finding.code == "duplicate_title":
            yield Change(visit, _SAME_TITLE, details=(finding.evidence["title"],))
        elif rule.fix == Action.ADVICE or rule.severity != Severity.NOTICE:
            target = finding.evidence.get("preferred_url") or finding.evidence.get("target")
            yield Change(visit, _as_advice(rule), target and self._fates.end_of(target))

    def _has_common_text(self, page: Visit) -> bool:
        cluster = self._facts.exact.get(page)
        return cluster is not None and self._competing_in(cluster) >= FEWEST_ALIKE

    def _older_version(self, page: Visit, shared: Finding) -> str | None:
        sections = self._facts.sections
        is_older = sections.currency(page.url) < sections.currency(shared.evidence["sources"][0]["url"])
        return sections.version(page.url) if is_older else None
