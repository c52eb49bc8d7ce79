"""What the dry run leaves open waits for someone to write or decide something."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from functools import cache

from dupcrawl.analysis.duplicates.clusters import FINDING_CODES, Cluster, ClusterKind
from dupcrawl.analysis.references.hreflang import Fault
from dupcrawl.model import SHARED_RATIO, Finding, Kind, Outcome, Severity, Visit
from dupcrawl.rules.judging import RULES
from dupcrawl.rules.rule import Action, Rule
from dupcrawl.tasks import moves
from dupcrawl.tasks.dry_run import Trial
from dupcrawl.tasks.fates.addresses import is_one_message
from dupcrawl.tasks.fates.ledger import Fates
from dupcrawl.tasks.moves import Directions
from dupcrawl.tasks.references import IGNORED_HREFLANG, names_longer_address
from dupcrawl.tasks.task import Change, Reason
from dupcrawl.urls import site_of, split
from dupcrawl.urls.names import name_of, segments_of, without_last_word

_SMALLEST_FARM = 10
_FEWEST_ALIKE = 5
_MOST_REPUBLISHED = 3  # more pages with one title have it from their template
_ALIKE = "Search engines tend to show only one of several pages that say the same, and to leave the rest out."
# The changes for copies answer these, or they follow from what else is said.
_NO_TASK_OF_THEIR_OWN = {*FINDING_CODES.values(), "duplicate_not_consolidated", "canonical_missing", "linked_redirect"}


def _advice(name: str, title: str, why: str, how: str, step: str = "", cause: str = "similar_pages") -> Reason:
    """Each is as grave as the finding that its URLs have."""
    return Reason(name, Action.ADVICE, title, why, how, Severity.NOTICE, step, cause)


_OTHER_SITE = _advice(
    "other_site",
    "Pages on {details} repeat pages on {form}",
    "Search engines pick one site to show for a text, and it need not be the author's.",
    "Decide which site published each text first; the pages cannot tell. If both sites are yours, have the copy "
    "redirect to the original or name it as canonical. Ask a partner to add noindex, and anyone else to remove it.",
    "If the copy is yours, redirect it or name the original as canonical. Otherwise ask for noindex or its removal.",
    "other_site",
)
_PADDED = _OTHER_SITE._replace(
    step="Only part of this page is the target's text. Have that part removed, or cut to a quotation with a link."
)
_OTHER_LANGUAGE = _advice(
    "other_language",
    "Pages in {details} repeat {form}",
    "Search engines take them for duplicates, and may show a visitor the wrong version or none.",
    "Translate these pages; for a list, that means its items. Where the text is meant to be the same, as for two "
    "countries, have the versions name each other with hreflang. An article or product that will never be translated "
    "should name its original as canonical instead, and be left out of hreflang and sitemaps. Do not redirect them.",
    "Translate the text, or have this page and the target name each other with hreflang.",
    "other_language",
)
_FULL_TEXT = _advice(
    "full_text_in_list",
    "Lists print their items in full{at}",
    "A list that holds a whole post competes with the post itself.",
    "Show an excerpt of each item in the list's template.",
)
_SAME_ITEMS = _advice(
    "same_items",
    "Lists show the same items as another list{at}",
    _ALIKE,
    "Decide whether visitors need both. If so, give each a selection of its own; if not, redirect one to the other.",
)
_OTHER_VERSION = _advice(
    "other_version",
    "Pages of other versions ({details}) share much of their text with the current one",
    "Searchers may land on an outdated page. The texts differ too much for a canonical to be sure to hold.",
    "Have each page say which version it is about, and link to the current one. Add noindex only to a version that "
    "nobody should find any more, since its users then cannot search for it either.",
)
_OUTGROWN_VERSION = _advice(
    "outgrown_version",
    "Pages of other versions ({details}) name the current version as canonical, but their text differs",
    "Search engines may ignore a canonical to a page with another text, and then show the outdated one.",
    "The canonical is meant, and can stay. If these versions must not be found, add noindex instead; if they should "
    "be, have each name itself.",
    cause="canonical_mismatch",
)
_VARIANTS = _advice(
    "variants",
    "Pages whose names differ in a last word share one text{at}",
    _ALIKE,
    "If they are variants or editions of one thing, put them on one page and redirect the others to it. If each "
    "should be found, give it a text of its own.",
    "Make this a variant of the target, or give it a text of its own.",
)
_FARM = _advice(
    "farm",
    "Many pages are one text with a few words changed{at}",
    "Search engines may take pages that differ in only a few words for one, and leave the rest out.",
    "Give each page that should be found facts of its own. Merge only those that serve no purpose of their own.",
    "Give this page facts of its own, or merge it with the others.",
)
_SIMILAR = _advice(
    "similar",
    "Pages share most of their text with another page{at}",
    _ALIKE,
    "Say on each page what sets it apart. Only where two are about one thing, keep one and redirect the other to it.",
    "Give this page a text of its own, or redirect it to the target if both serve one purpose.",
)
_PUBLISHED_TWICE = _advice(
    "published_twice",
    "Pages have the title and most of the text of another page{at}",
    "One item seems to be published twice. Search engines tend to show only one, perhaps the older.",
    "Keep the better page of each pair, move into it what only the other says, and redirect the other to it. If they "
    "are two things, say so in their titles and texts.",
    "Merge this page into the target and redirect it, or give it a title and a text of its own.",
)
_UNSAFE = _advice(
    "unsafe",
    "Pages need a change that would break a canonical, sitemap entry or hreflang link{at}",
    "The usual change was tried on the crawl, and raised a new fault on these pages or on those that name them.",
    "Read each URL's findings, and change it together with the pages that name it.",
    cause="unsafe",
)
_FAILING_ENTRY = _advice(
    "failing_sitemap_entry",
    "Sitemaps list URLs that answer with an error{at}",
    "Search engines drop a page that keeps failing, and its sitemap entry only sends them back to the error.",
    "Find out why each page fails. Remove its entry only if it is gone for good.",
    cause="sitemap_not_canonical",
)
_LONGER_CANONICAL = _advice(
    "longer_canonical",
    "Canonicals add parameters to the address that the site links to{on}",
    "Links and canonicals disagree about which URL to keep, so search engines have to choose.",
    "Decide which address should be found; it is usually the one that the site links to. Then have both addresses "
    "name that one as canonical, and link only to it.",
    "Have this page and the target name one address as canonical, and link only to that.",
    "linked_not_canonical",
)
_ONE_NOTICE = _advice(
    "one_notice",
    "URLs show nothing but one and the same short message{at}",
    "Search engines keep fetching them, and may count them as soft 404s.",
    "If it is an error, answer with its status, such as 403 or 404, or send noindex. If these are pages for "
    "visitors, put each one's own text into its HTML.",
    cause="thin_content",
)
_SAME_TITLE = Reason.of(RULES["duplicate_title"])._replace(
    how="Put each page's own subject into its title. One that is shared now is “{example}”.",
    step="Put this page's own subject into its title.",
)
_FOR_HREFLANG = {
    fault: _advice(fault.name.lower(), title + "{on}", IGNORED_HREFLANG, how, cause="hreflang_invalid")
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


class Waiting:
    def __init__(self, fates: Fates, trial: Trial, directions: Directions) -> None:
        self._fates, self._directions = fates, directions
        self._facts, self._findings = trial.facts, trial.findings
        self.preferred: dict[str, tuple[Visit, str]] = {}  # for each cluster that stays open, by its id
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
        self._copied: set[Visit] = set()  # both pages of each partial copy on another site
        self.changes = [
            Change(page, _UNSAFE, severity=fates.gravity(page) or Severity.WARNING)
            for page in sorted(fates.vetoed, key=lambda page: page.url)
        ]
        self.changes += self._for_copies()
        self.changes += [
            change for finding in trial.findings.of_sites if finding.actionable for change in self._for_site(finding)
        ]
        self.changes += self._for_findings()

    def _for_copies(self) -> list[Change]:
        """A page waits in its closest open cluster alone."""
        facts = self._facts
        changes: dict[Visit, Change] = {}
        for cluster in facts.clusters.all:
            if cluster.is_open:
                for change in self._in_cluster(cluster):
                    change.severity = RULES[FINDING_CODES[cluster.kind]].severity
                    changes.setdefault(change.visit, change)
        for change in self._on_other_sites():
            changes.setdefault(change.visit, change)
        for change in changes.values():  # in one task, no page is both kept and told to give way
            onward = changes.get(facts.site.visits.get(change.target or "", change.visit), change)
            if onward.reason is change.reason and onward.target != change.visit.url:
                change.target = onward.target
        similar = {
            page: [moves.Move(moves.PATTERN, self._section_of(page))]
            for page, change in changes.items()
            if change.reason in (_SIMILAR, _FARM)
        }
        for page, move in moves.explain(similar, _FEWEST_ALIKE).items():
            changes[page].where = move
        return [change for page, change in changes.items() if page not in self._fates.vetoed]

    def _on_other_sites(self) -> Iterator[Change]:
        """A copy that is padded or cut short is in no cluster, but one of the two pages is mostly in the other."""
        facts, site = self._facts, self._facts.site
        for page in filter(self._has_own_claim, site.pages if site.is_several else ()):
            for source in facts.sources(page):
                other = site.visits[facts.url_of_text(source.text)]
                is_pair = site_of(other.url) != site_of(page.url) and not facts.clusters.share_one(page, other)
                if source.share >= SHARED_RATIO and is_pair and self._has_own_claim(other):
                    pair = sorted((page, other), key=lambda visit: visit.url)
                    original = site.visits[facts.chooser.choose(pair, pair).url]
                    change = self._in_other_edition(other if original is page else page, original)
                    change.severity = RULES["near_duplicate"].severity
                    if change.reason is _OTHER_SITE:
                        change.reason = _PADDED if original is page else _OTHER_SITE
                        self._copied.update(pair)
                        yield change

    def _has_own_claim(self, page: Visit) -> bool:
        facts = self._facts
        is_shown = facts.rivalry.competes(page) and not self._fates.goes(page)
        return is_shown and facts.site.has_own_prose(page) and not facts.accepted.reason(page.url, "shared_content")

    def _section_of(self, page: Visit) -> str:
        """Its top folder, whose pages have one editor although they may have many templates."""
        folders = segments_of(self._facts.sections.without_language(page.url))[:-1]
        pattern = self._facts.patterns.of(page) or ""
        return f"/{folders[0]}/" if folders and f"/{folders[0]}/" in pattern else pattern

    def _in_cluster(self, cluster: Cluster) -> Iterator[Change]:
        facts, code = self._facts, FINDING_CODES[cluster.kind]
        competing = [page for page in cluster.members if facts.rivalry.competes(page)]
        pages = competing if len(competing) > 1 else [page for page in cluster.members if not page.noindex]
        staying = [page for page in pages if not self._fates.goes(page)]
        if not staying:
            return
        if is_one_message(cluster, self._fates.facts):
            yield from (Change(page, _ONE_NOTICE) for page in staying if self._findings.is_actionable(page, code))
            return
        self.preferred[cluster.id] = preferred, _ = self._directions.choose(staying)
        stems = Counter(map(without_last_word, {name_of(page.url) for page in pages}))
        namesakes = Counter(map(self._name, pages))
        by_address = {
            facts.sections.without_language(page.url): page
            for page in staying
            if facts.is_same_edition(page, preferred)
        }
        alternates = facts.hreflangs.intended.of(preferred.url)
        in_each_edition = [preferred, *(page for page in staying if page.url in alternates)]
        for page in staying:
            if page.url in alternates or not self._findings.is_actionable(page, code):
                continue
            local = next((other for other in in_each_edition if facts.is_same_edition(page, other)), None)
            version = facts.sections.version(page.url)
            if local and version and version != facts.sections.version(local.url):
                yield Change(page, _OTHER_VERSION, local.url, details=(version,))
            elif cluster.kind == ClusterKind.REWRITTEN:
                yield Change(page, Reason.of(RULES[code]), preferred.url)
            elif local:
                variants = stems[without_last_word(name_of(page.url))]
                yield self._beside(page, local, variants, namesakes[self._name(page)], len(pages))
            else:
                yield self._in_other_edition(page, by_address.get(facts.sections.without_language(page.url), preferred))

    def _in_other_edition(self, page: Visit, original: Visit) -> Change:
        hreflangs = self._facts.hreflangs
        is_alternate = hreflangs.names(page.url, original.url) or hreflangs.names(original.url, page.url)
        if site_of(page.url) != site_of(original.url) and not is_alternate:
            move = moves.Move("site", site_of(page.url), site_of(original.url))
            return Change(page, _OTHER_SITE, original.url, move, (move.old,))
        move = moves.Move(moves.LANGUAGE, "", self._edition_name(original))
        return Change(page, _OTHER_LANGUAGE, original.url, move, (self._edition_name(page),))

    def _edition_name(self, page: Visit) -> str:
        if folder := self._facts.sections.language_folder(page.url):
            return folder.path
        code = self._facts.hreflangs.code_of(page.url) or page.language
        return f"the main section ({code.lower()})" if code else "the main section"

    def _beside(self, page: Visit, preferred: Visit, variants: int, namesakes: int, size: int) -> Change:
        facts = self._facts
        if facts.rivalry.is_shown_by(preferred, page):
            return Change(page, _FULL_TEXT, preferred.url)
        if facts.lists.is_list(page):
            return Change(page, _SAME_ITEMS, preferred.url)
        if 1 < variants < _SMALLEST_FARM and "?" not in page.url:
            return Change(page, _VARIANTS, preferred.url)
        has_heading = page.reading and page.reading.heading
        if has_heading and namesakes <= _MOST_REPUBLISHED and self._name(page) == self._name(preferred):
            return Change(page, _PUBLISHED_TWICE, preferred.url)
        return Change(page, _FARM if size >= _SMALLEST_FARM else _SIMILAR, preferred.url)

    def _name(self, page: Visit) -> Hashable:
        return page.title, page.reading and page.reading.heading, self._facts.sections.language(page)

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

    def _for_findings(self) -> Iterator[Change]:
        fates = self._fates
        told = {change.visit.url for change in self.changes}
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
        elif finding.code == "shared_content" and visit in self._copied:
            return
        elif finding.code == "shared_content" and (version := self._older_version(visit, finding)):
            yield Change(visit, _OTHER_VERSION, details=(version,))
        elif finding.code == "sitemap_not_canonical" and finding.evidence["because"] == ["error"]:
            yield Change(visit, _FAILING_ENTRY)
        elif finding.code == "thin_content" and self._has_common_text(visit):
            yield Change(visit, _ONE_NOTICE)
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
        return cluster is not None and self._competing_in(cluster) >= _FEWEST_ALIKE

    def _older_version(self, page: Visit, shared: Finding) -> str | None:
        sections = self._facts.sections
        is_older = sections.currency(page.url) < sections.currency(shared.evidence["sources"][0]["url"])
        return sections.version(page.url) if is_older else None
