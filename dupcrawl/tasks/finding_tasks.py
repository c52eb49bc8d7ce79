"""Tasks for the findings that are not about copies: one for each code, and one for each respelling that redirects."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from dupcrawl.analysis.duplicates.clusters import FINDING_CODES, Cluster, ClusterKind
from dupcrawl.analysis.facts import Facts
from dupcrawl.analysis.references.hreflang import Fault
from dupcrawl.model import Severity, Visit
from dupcrawl.rules.judging import RULES, Findings
from dupcrawl.tasks.advice import steps
from dupcrawl.tasks.advice.for_findings import FOR_FINDING, advise_on_finding, advise_on_redirected_references
from dupcrawl.tasks.copies import Copy, pages_to_change
from dupcrawl.tasks.destinations import Destinations
from dupcrawl.tasks.patterns import PATH_KINDS, Pattern, patterns_of
from dupcrawl.tasks.references import References
from dupcrawl.tasks.substitutions import substitution_for
from dupcrawl.tasks.task import Action, Fix, Task
from dupcrawl.urls.differences import RESPELLINGS, differences

# The tasks for copies answer these.
_OF_COPIES = {"exact_duplicate", "duplicate_not_consolidated", "near_duplicate", "same_body"}

Respelling = tuple[str, ...]  # its causes, in order
Codes = dict[Visit, list[str]]


@dataclass
class FindingTasks:
    facts: Facts
    findings: Findings
    remedies: dict[Visit, Action]
    destinations: Destinations
    references: References

    def for_serious_findings(self) -> Iterator[Task]:
        by_respelling: dict[Respelling, Codes] = defaultdict(lambda: defaultdict(list))
        by_code: dict[str, list[Visit]] = defaultdict(list)
        for visit, code in self._open_findings(is_notice=False):
            respelling = self._respelling_behind(visit, code)
            if respelling:
                by_respelling[respelling][visit].append(code)
            else:
                by_code[code].append(visit)
        yield from (self._respelling_task(respelling, codes) for respelling, codes in by_respelling.items())
        yield from (self._task(code, visits) for code, visits in by_code.items())

    def for_notices(self, held: set[Visit]) -> Iterator[Task]:
        """Only for the URLs that no graver task holds."""
        rewrites = self.facts.clusters.of_kinds((ClusterKind.REWRITTEN,))
        rewritten = {page for group in rewrites for page in pages_to_change(group, self.facts, self.findings)}
        notices = list(self._open_findings(is_notice=True))
        # Changing the links to a copy gives its canonical a link.
        to_be_linked = {visit.canonical for visit, code in notices if code == "linked_not_canonical"}
        by_code: dict[str, list[Visit]] = defaultdict(list)
        for visit, code in notices:
            is_original = code == FINDING_CODES[ClusterKind.REWRITTEN] and visit not in rewritten
            goes_with_links = code == "canonical_unlinked" and visit.canonical in to_be_linked
            if visit not in held and not is_original and not goes_with_links:
                by_code[code].append(visit)
        return (self._task(code, visits) for code, visits in by_code.items())

    def _open_findings(self, is_notice: bool) -> Iterator[tuple[Visit, str]]:
        soft_404s = self.facts.site.soft_404s
        for visit, findings in self.findings.of_urls.items():
            for finding in findings:
                if not finding.actionable or (finding.severity == Severity.NOTICE) != is_notice:
                    continue
                is_told_already = visit in soft_404s and finding.code != "soft_404"
                if finding.code not in _OF_COPIES and not is_told_already:
                    yield visit, finding.code

    def _respelling_behind(self, visit: Visit, code: str) -> Respelling | None:
        """The respelling by which the references that raised a finding redirect, if that is all there is to it."""
        references = self._redirected_references(visit, code)
        finals = [self.facts.site.final_url(url) for url in references]
        if not references or None in finals:
            return None
        respellings = {
            tuple(sorted(differences(url, final or url))) for url, final in zip(references, finals, strict=True)
        }
        respelling = respellings.pop()
        return respelling if not respellings and RESPELLINGS.issuperset(respelling) else None

    def _redirected_references(self, visit: Visit, code: str) -> list[str]:
        if code == "hreflang_invalid":
            faults = self.facts.hreflangs.faults(visit)
            only_redirect = all(fault == Fault.REDIRECTS for _, fault in faults)
            return [link.url for link, _ in faults] if only_redirect else []
        if code == "sitemap_not_canonical" and visit.location:
            return [visit.url]
        redirects_back = visit.names_other_canonical and self.facts.site.stands_for_itself(visit)
        if code == "canonical_to_redirect" or (
            code in ("sitemap_not_canonical", "canonical_insecure") and redirects_back
        ):
            return [visit.canonical or visit.url]
        return []

    def _respelling_task(self, respelling: Respelling, codes: Codes) -> Task:
        is_critical = any(self._is_open_for_this_alone(cluster) for cluster in self._exact_clusters(codes))
        visit, of_visit = next(iter(codes.items()))
        example = self._redirected_references(visit, of_visit[0])[0]
        counts = Counter(code for found in codes.values() for code in found)
        return Task(
            pattern=" ".join(("references", *respelling)),
            cause=respelling[0],
            severity=Severity.CRITICAL if is_critical else Severity.WARNING,
            advice=advise_on_redirected_references(respelling, counts, example, self.facts),
            urls={visit: self._url_to_keep(visit) for visit in codes},
            fixes=partial(self._fixes, codes),
        )

    def _exact_clusters(self, codes: Codes) -> set[Cluster]:
        return {self.facts.exact[visit] for visit in codes if visit in self.facts.exact}

    def _is_open_for_this_alone(self, cluster: Cluster) -> bool:
        return cluster.is_open and not any(member in self.remedies for member in cluster.members)

    def _task(self, code: str, visits: list[Visit]) -> Task:
        pattern, copies = self._commonest_pattern(visits) if code == "linked_not_canonical" else (None, [])
        substitution = None
        if pattern and len(copies) == len(visits):
            substitution = substitution_for(pattern, copies, self.facts)
        return Task(
            pattern=code,
            cause=code,
            severity=RULES[code].severity,
            advice=advise_on_finding(code, visits, self.facts, pattern, copies),
            urls={visit: self._url_to_keep(visit, code) for visit in visits},
            fixes=partial(self._fixes, dict.fromkeys(visits, [code])),  # noqa: RUF024 - nothing changes the list
            rule=substitution.measured(self.facts) if substitution else None,
        )

    def _commonest_pattern(self, pages: list[Visit]) -> tuple[Pattern | None, list[Copy]]:
        """How most of these canonicalised pages follow from their canonicals."""
        followers = defaultdict(list)
        for page in pages:
            target = self.facts.canonicals[page].target
            clusters = self.facts.clusters.of(page)
            if target and clusters and target is not page:
                copy = Copy(page, target, clusters[0], is_other_edition=False)
                for pattern in patterns_of(copy, self.facts):
                    followers[pattern].append(copy)
        commonest = max(followers, key=lambda pattern: len(followers[pattern]), default=None)
        if commonest is None or (commonest.kind in PATH_KINDS and len(followers[commonest]) == 1):
            return None, []
        return commonest, followers[commonest]

    def _url_to_keep(self, visit: Visit, code: str = "") -> str | None:
        if code in ("untranslated", FINDING_CODES[ClusterKind.REWRITTEN]):
            return str(self.findings.evidence(visit, code)["preferred_url"])
        if not visit.location and not visit.names_other_canonical:
            return None
        url = self.destinations.indexable_for(visit.url)
        return None if url == visit.url else url

    def _fixes(self, codes: Codes) -> Iterator[Fix]:
        for visit, of_visit in codes.items():
            if self.remedies.get(visit) == Action.REDIRECT:
                yield Fix(Action.ADVICE, visit.url, None, of_visit[0], steps.GOES_WITH_REDIRECT)
                continue
            for code in of_visit:
                yield from self._fixes_for(visit, code)
            if self._has_links_without_a_task(visit, of_visit):
                yield from self._link_fixes(visit, "linked_not_canonical")

    def _has_links_without_a_task(self, visit: Visit, codes: list[str]) -> bool:
        """A URL that a graver task holds gets no task for its links, so they are changed along with it."""
        if visit in self.remedies or RULES[codes[0]].severity == Severity.NOTICE:
            return False
        return self.findings.is_actionable(visit, "linked_not_canonical")

    def _fixes_for(self, visit: Visit, code: str) -> Iterator[Fix]:
        references = self.references
        fix = RULES[code].fix
        if fix == Action.SITEMAP:
            yield from references.sitemap_entries(visit, code)
        elif fix == Action.HREFLANG:
            yield from references.faulty_hreflangs(visit, code)
        elif fix == Action.LINK and (links := self._link_fixes(visit, code)):
            yield from links
        elif fix == Action.CANONICAL:
            yield from references.canonical(visit, code)
        elif fix == Action.REMOVE:
            yield Fix(Action.REMOVE, visit.url, None, code, FOR_FINDING[code].action)
            yield from references.brought_along(visit, code)
        else:
            yield Fix(Action.ADVICE, visit.url, self._url_to_keep(visit, code), code, FOR_FINDING[code].action)

    def _link_fixes(self, page: Visit, code: str) -> list[Fix]:
        target = self._url_to_keep(page)
        return list(self.references.links(page, target, code)) if target else []
