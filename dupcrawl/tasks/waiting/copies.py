"""The advice for copies that the plan's changes leave competing."""

from collections import Counter
from collections.abc import Hashable, Iterator

from dupcrawl.analysis.duplicates.clusters import FINDING_CODES, Cluster, ClusterKind
from dupcrawl.model import SHARED_RATIO, Visit
from dupcrawl.rules.judging import RULES
from dupcrawl.tasks import moves
from dupcrawl.tasks.dry_run import Trial
from dupcrawl.tasks.fates.addresses import is_one_message
from dupcrawl.tasks.fates.ledger import Fates
from dupcrawl.tasks.moves import Directions
from dupcrawl.tasks.task import Change, Reason
from dupcrawl.tasks.waiting.reasons import FEWEST_ALIKE, ONE_NOTICE, OTHER_VERSION, advice
from dupcrawl.urls import site_of
from dupcrawl.urls.names import name_of, segments_of, without_last_word

_SMALLEST_FARM = 10
_MOST_REPUBLISHED = 3  # more pages with one title have it from their template
_ALIKE = "Search engines tend to show only one of several pages that say the same, and to leave the rest out."

_OTHER_SITE = advice(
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
_OTHER_LANGUAGE = advice(
    "other_language",
    "Pages in {details} repeat {form}",
    "Search engines take them for duplicates, and may show a visitor the wrong version or none.",
    "Translate these pages; for a list, that means its items. Where the text is meant to be the same, as for two "
    "countries, have the versions name each other with hreflang. An article or product that will never be translated "
    "should name its original as canonical instead, and be left out of hreflang and sitemaps. Do not redirect them.",
    "Translate the text, or have this page and the target name each other with hreflang.",
    "other_language",
)
_FULL_TEXT = advice(
    "full_text_in_list",
    "Lists print their items in full{at}",
    "A list that holds a whole post competes with the post itself.",
    "Show an excerpt of each item in the list's template.",
)
_SAME_ITEMS = advice(
    "same_items",
    "Lists show the same items as another list{at}",
    _ALIKE,
    "Decide whether visitors need both. If so, give each a selection of its own; if not, redirect one to the other.",
)
_VARIANTS = advice(
    "variants",
    "Pages whose names differ in a last word share one text{at}",
    _ALIKE,
    "If they are variants or editions of one thing, put them on one page and redirect the others to it. If each "
    "should be found, give it a text of its own.",
    "Make this a variant of the target, or give it a text of its own.",
)
_FARM = advice(
    "farm",
    "Many pages are one text with a few words changed{at}",
    "Search engines may take pages that differ in only a few words for one, and leave the rest out.",
    "Give each page that should be found facts of its own. Merge only those that serve no purpose of their own.",
    "Give this page facts of its own, or merge it with the others.",
)
_SIMILAR = advice(
    "similar",
    "Pages share most of their text with another page{at}",
    _ALIKE,
    "Say on each page what sets it apart. Only where two are about one thing, keep one and redirect the other to it.",
    "Give this page a text of its own, or redirect it to the target if both serve one purpose.",
)
_PUBLISHED_TWICE = advice(
    "published_twice",
    "Pages have the title and most of the text of another page{at}",
    "One item seems to be published twice. Search engines tend to show only one, perhaps the older.",
    "Keep the better page of each pair, move into it what only the other says, and redirect the other to it. If they "
    "are two things, say so in their titles and texts.",
    "Merge this page into the target and redirect it, or give it a title and a text of its own.",
)


class OpenCopies:
    def __init__(self, fates: Fates, trial: Trial, directions: Directions) -> None:
        self._fates, self._directions = fates, directions
        self._facts, self._findings = trial.facts, trial.findings
        self.preferred: dict[str, tuple[Visit, str]] = {}  # for each cluster that stays open, by its id
        self.partly_copied: set[Visit] = set()  # both pages of each partial copy on another site
        self.changes = self._for_copies()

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
        for page, move in moves.explain(similar, FEWEST_ALIKE).items():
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
                        self.partly_copied.update(pair)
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
            yield from (Change(page, ONE_NOTICE) for page in staying if self._findings.is_actionable(page, code))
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
                yield Change(page, OTHER_VERSION, local.url, details=(version,))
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
