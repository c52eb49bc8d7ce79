"""Says of one URL whether what its task asks has been done, in that way or another, and whether that did harm.

The same pages are judged twice, as they were and as they are. A finding counts as mended only if these pages alone
showed it before: otherwise it may be missing merely because the rest of the site is.
"""

from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from dupcrawl.analysis.kinds_of_page.utility_pages import SIGN_IN
from dupcrawl.analysis.references.canonicals import LEAST_SHARE, sound_target
from dupcrawl.analysis.structure.list_items import have_one_heading
from dupcrawl.closing.coverage.answers import fate
from dupcrawl.content.shingles import jaccard, overlap
from dupcrawl.model import GONE, TEMPORARY_REDIRECTS, Outcome, Severity, Visit
from dupcrawl.rules.judging import RULES
from dupcrawl.rules.rule import Action
from dupcrawl.urls import key_of, without_query
from dupcrawl.urls.differences import plain_path
from dupcrawl.verification.answers import Answers
from dupcrawl.verification.excerpts import Excerpt
from dupcrawl.verification.subjects import COPY_CODES, TEXT_CODES, Subject

_PAGES_CACHED = 64
_HARMFUL_CANONICALS = (
    "canonical_loop",
    "canonical_to_error",
    "canonical_to_noindex",
    "canonical_to_blocked",
    "canonical_mismatch",
)
# A rewritten copy is a notice, and is looked for only where the audit found one.
_CLOSE_COPY_CODES = COPY_CODES - {"rewritten_copy"}


class State(StrEnum):
    DONE = "done"
    OPEN = "open"
    BROKEN = "broken"
    UNCHECKED = "unchecked"


class Verdict(NamedTuple):
    state: State
    reason: str  # worded to follow the URL


_NOINDEX_IS_HIDDEN = Verdict(State.UNCHECKED, "is noindex like every page of the staging server; check it when live")


def _having(code: str, still: bool = True) -> str:
    return f"{'still' if still else 'now'} has {code}: {RULES[code].meaning.removesuffix('.')}"


@dataclass
class Examiner:
    before: Excerpt
    now: Excerpt
    homes: set[str]
    threshold: float
    hides_noindex: bool  # a staging server gives it to every page

    def __post_init__(self) -> None:
        self._site, self._answers, self._old_answers = self.now.site, Answers(self.now), Answers(self.before)
        self._links_on = lru_cache(_PAGES_CACHED)(lambda page: set(self.now.store.links(page.key).tolist()))

    def verdict(self, subject: Subject) -> Verdict:
        if subject.action == Action.LINK:
            return self._of_links(subject)
        for sitemap in subject.sitemaps:
            if doubt := self._answers.sitemap_doubt(sitemap):
                return Verdict(State.UNCHECKED, f"was listed in {sitemap}, which {doubt}")
        if subject.action == Action.SITEMAP or "sitemap_not_canonical" in subject.codes:
            return self._of_entry(subject)
        if doubt := self._answers.doubt(subject.url):
            return Verdict(State.UNCHECKED, doubt)
        visit = self._site.visits[subject.url]
        if visit.location:
            return self._of_redirect(subject, visit)
        if visit.outcome == Outcome.HTTP_ERROR:
            return self._of_error(subject, visit)
        if visit.url in self._site.closed_to_googlebot:
            return self._of_withdrawal(subject, "is forbidden to Googlebot by robots.txt")
        if visit.outcome != Outcome.PAGE:
            return Verdict(State.UNCHECKED, fate(visit))
        return self._of_page(subject, visit)

    # References

    def _of_links(self, subject: Subject) -> Verdict:
        site, key = self._site, key_of(subject.url)
        sources = [page for url in subject.linked_from if (page := site.landing(url)) and page.reading]
        linking = next((page for page in sources if key in self._links_on(page)), None)
        if not linking:
            return self._once_read(subject, subject.linked_from, "is no longer linked from the pages sampled")
        if doubt := self._answers.doubt(subject.url):
            return Verdict(State.UNCHECKED, doubt)
        visit = site.visits[subject.url]
        if harm := self._new_unfitness(subject.url):
            return Verdict(State.BROKEN, f"is linked from {linking.url}, and now {harm}")
        if visit.location or visit.names_other_canonical:
            return Verdict(State.OPEN, f"is still linked from {linking.url}")
        return self._once_read(subject, (), "is now a page of its own")

    def _of_entry(self, subject: Subject) -> Verdict:
        if subject.url not in self._site.sitemaps:
            return self._once_read(subject, (), "is no longer in the sitemap")
        if "sitemap_not_canonical" in self.now.open_codes(subject.url):
            return Verdict(State.OPEN, f"is still listed in {self._site.sitemaps[subject.url][0]}")
        if doubt := self._answers.doubt(subject.url):
            return Verdict(State.UNCHECKED, doubt)
        if self.hides_noindex and self.before.site.visits[subject.url].noindex:
            return _NOINDEX_IS_HIDDEN
        return Verdict(State.DONE, "can now be indexed as it is listed")

    # URLs that are no page

    def _of_redirect(self, subject: Subject, visit: Visit) -> Verdict:
        site, answers = self._site, self._answers
        if doubt := answers.doubt_at_end(visit.url):
            return Verdict(State.UNCHECKED, doubt)
        landing, end = site.landing(visit.url), answers.end_of(visit.url)
        if landing is None or end is None:
            return Verdict(State.BROKEN, "redirects in a circle")
        said = f"redirects to {landing.url}"
        is_temporary = visit.status in TEMPORARY_REDIRECTS
        if is_temporary and site.utility_pages.get(landing) == SIGN_IN and subject.action != Action.NOINDEX:
            return Verdict(State.UNCHECKED, f"{said}, a sign-in form; set cookies or auth")
        if unfitness := answers.unfitness(visit.url):
            # What should not be found may lead to a page that cannot be.
            is_meant = subject.action == (Action.REMOVE if landing.status in GONE else Action.NOINDEX)
            if is_meant and (landing.status in GONE or landing.outcome != Outcome.HTTP_ERROR):
                return self._of_withdrawal(subject, f"{said}, which {unfitness}")
            was_redirect = self.before.site.final_url(visit.url) != visit.url
            is_old = was_redirect and self._old_answers.unfitness(visit.url)
            return Verdict(State.OPEN if is_old else State.BROKEN, f"{said}, which {unfitness}")
        if not self._stands_in(end, subject):
            if self._is_home(end, subject.url):
                is_loss = subject.action in (Action.REDIRECT, Action.CANONICAL, Action.HREFLANG) or subject.original
                return Verdict(State.BROKEN if is_loss else State.OPEN, "redirects to the home page, a soft 404")
            if subject.action in (Action.REDIRECT, Action.CANONICAL, Action.HREFLANG):
                return Verdict(State.BROKEN, f"{said}, which lacks its text")
        if is_temporary:
            return Verdict(State.OPEN, f"{said}, but only temporarily ({visit.status})")
        if self._only_passes_on(subject, end.url):
            return Verdict(State.OPEN, f"{said}, which can be indexed in its place")
        return Verdict(State.DONE, said)

    def _of_error(self, subject: Subject, visit: Visit) -> Verdict:
        if visit.status not in GONE:
            return Verdict(State.UNCHECKED if visit.is_unanswered else State.BROKEN, f"answers {visit.status}")
        if "lost_page" in subject.codes:
            return Verdict(State.OPEN, f"has clicks, and answers {visit.status}")
        return self._of_withdrawal(subject, f"answers {visit.status}")

    def _of_withdrawal(self, subject: Subject, said: str) -> Verdict:
        """The URL is out of search, and passes nothing on."""
        if not subject.goes and subject.action != Action.ADVICE:
            return Verdict(State.BROKEN, f"{said}, although it should stay")
        return self._once_read(subject, (), said)

    # Pages

    def _of_page(self, subject: Subject, page: Visit) -> Verdict:
        if page in self._site.soft_404s and not (page.noindex and subject.action != Action.REMOVE):
            return Verdict(State.OPEN, "answers 200 for a missing page")
        if page.noindex:
            return self._of_withdrawal(subject, "is noindex")
        verdict = self._of_canonical(subject, page) or self._of_findings(subject, page)
        may_be_noindex = subject.action == Action.NOINDEX and self.hides_noindex
        return _NOINDEX_IS_HIDDEN if may_be_noindex and verdict.state == State.OPEN else verdict

    def _of_canonical(self, subject: Subject, page: Visit) -> Verdict | None:
        """A verdict if something is wrong with the canonical, or it is not known what it names."""
        faults, old_page = self._canonical_faults(subject, page), self.before.site.visits.get(page.url)
        is_new = old_page is None or old_page.canonical != page.canonical
        named = page.canonical if page.names_other_canonical else None
        doubt = named and (is_new or named in self._site.scope) and self._answers.doubt_at_end(named)
        if doubt:
            return Verdict(State.UNCHECKED, f"names {named} as canonical, which {doubt}")
        old_faults = [] if is_new else self.before.open_codes(page.url)
        if harm := next((code for code in _HARMFUL_CANONICALS if code in faults and code not in old_faults), None):
            return Verdict(State.BROKEN, f"names {page.canonical}, and {_having(harm, still=False)}")
        if faults and (subject.action == Action.CANONICAL or is_new):
            return Verdict(State.OPEN, _having(faults[0], still=faults[0] in old_faults))
        return None

    def _canonical_faults(self, subject: Subject, page: Visit) -> list[str]:
        """The warnings, and any notice that the task is about."""
        is_as_asked = subject.original and sound_target(self.now.facts.canonicals, page) == subject.original
        faults = []
        for finding in self.now.findings.of_urls[page]:
            code, is_watched = finding.code, finding.code in subject.codes
            if RULES[code].fix != Action.CANONICAL or (code == "canonical_mismatch" and is_as_asked):
                continue
            # A few pages may not show that a later page is no mere view of the first.
            is_disputed = is_watched and code == "canonical_mismatch"
            if (finding.actionable or is_disputed) and (is_watched or finding.severity != Severity.NOTICE):
                faults.append(code)
        return faults

    def _of_findings(self, subject: Subject, page: Visit) -> Verdict:
        facts, found = self.now.facts, self.now.open_codes(page.url)
        if code := next((code for code in subject.codes if code in found and code not in COPY_CODES), None):
            if code == "canonical_overruled":
                return Verdict(State.UNCHECKED, "can be judged only by an audit with new clicks")
            return Verdict(State.OPEN, _having(code))
        if target := sound_target(facts.canonicals, page):
            if harm := self._new_unfitness(target):
                return Verdict(State.BROKEN, f"names {target} as canonical, which {harm}")
            if self._only_passes_on(subject, target):
                return Verdict(State.OPEN, f"names {target} as canonical, which can be indexed in its place")
            leader = subject.leader
            if subject.goes and leader and leader.url == target and self.verdict(leader).state != State.DONE:
                return Verdict(State.OPEN, f"still names {target} as canonical, which should go too")
            if subject.goes or self._was_competing(page.url):
                return Verdict(State.DONE, f"names {target} as canonical")
        if page in self._site.script_redirects and self._was_competing(page.url):
            return Verdict(State.OPEN, "redirects only by a script")
        if subject.goes or subject.action == Action.ADVICE:
            return self._of_rival(subject, page)
        if subject.action == Action.CANONICAL:
            return self._of_own_canonical(subject, page)
        if "hreflang_invalid" in found:
            return Verdict(State.OPEN, _having("hreflang_invalid"))
        return self._once_read(subject, self._alternates(page), "has no faulty hreflang link")

    def _of_own_canonical(self, subject: Subject, page: Visit) -> Verdict:
        """For a page that should name itself, and shows no fault among these pages."""
        if page.canonical == page.url:
            return Verdict(State.DONE, "names itself")
        old_page = self.before.site.visits.get(page.url)
        if old_page is None or old_page.canonical != page.canonical:
            return Verdict(State.DONE, "no longer has a wrong canonical")
        if code := next((code for code in subject.codes if code in self.before.open_codes(page.url)), None):
            return Verdict(State.DONE, f"no longer has {code}")
        return Verdict(State.OPEN, f"still names {page.canonical}" if page.canonical else "still has no canonical")

    def _of_rival(self, subject: Subject, page: Visit) -> Verdict:
        """The page can still be found in search, which is right only if it no longer has what it was faulted for."""
        site, found = self._site, self.now.open_codes(page.url)
        original = self._answers.end_of(subject.original) if subject.original else None
        if original is page and self._holds_text_of(subject.original or "", page):
            return Verdict(State.DONE, f"is kept, and {subject.original} now leads to it")
        if subject.goes and (harmed := self._harm_to_original(subject)):
            return harmed
        watched = set(subject.codes)
        if subject.original and (subject.goes or watched & COPY_CODES):
            watched |= _CLOSE_COPY_CODES
        if code := next((code for code in found if code in watched), None):
            if original and self.now.facts.clusters.share_one(page, original):
                return Verdict(State.OPEN, f"still repeats {original.url}")
            return Verdict(State.OPEN, _having(code))
        old_page = self.before.site.visits.get(page.url)
        if site.is_thin(page) and old_page and not self.before.site.is_thin(old_page):
            return Verdict(State.OPEN, _having("thin_content", still=False))
        others = tuple(filter(None, (subject.original, *subject.partners)))
        others += self._alternates(page) if "hreflang_invalid" in subject.codes else ()
        if "indexable_filter" in subject.codes and original and not have_one_heading(page, original):
            return self._once_read(subject, others, "has a heading of its own, as a landing page", is_rival=True)
        if "lost_page" in subject.codes:
            return Verdict(State.DONE, "is a page again")
        # An archive is no better for it that the other archives like it have gone.
        is_archive = subject.action == Action.NOINDEX and TEXT_CODES.issuperset(subject.codes)
        if is_archive and self._has_same_text(page):
            return self._without_the_rules(subject, page)
        if set(subject.codes).intersection(self.before.open_codes(page.url)):
            is_copy = subject.original and not COPY_CODES.isdisjoint(subject.codes)
            said = f"no longer competes with {subject.original}" if is_copy else f"no longer has {subject.codes[0]}"
            return self._once_read(subject, others, said, is_rival=True)
        return self._without_the_rules(subject, page)

    def _without_the_rules(self, subject: Subject, page: Visit) -> Verdict:
        """For a page whose fault takes more of the site to see."""
        if self._has_same_text(page):
            return Verdict(State.OPEN, "can still be indexed" if subject.goes else "still has the same text")
        if subject.action == Action.REMOVE and not self._site.is_thin(page):
            return Verdict(State.DONE, "is now a page with a text")
        if subject.goes:
            return Verdict(State.OPEN, "can still be indexed")
        return Verdict(State.UNCHECKED, "has another text, which only a new audit can compare with the whole site")

    # What several verdicts ask

    def _once_read(self, subject: Subject, others: tuple[str, ...], said: str, is_rival: bool = False) -> Verdict:
        """Done, if the pages that this rests on were read, and the original stands. A rival may stand in its place."""
        if not is_rival and (harmed := self._harm_to_original(subject)):
            return harmed
        for url in filter(None, (subject.original, *others)):
            if (doubt := self._answers.doubt_at_end(url)) and not self._old_answers.doubt_at_end(url):
                return Verdict(State.UNCHECKED, f"depends on {url}, which {doubt}")
            if url != subject.original and (end := self._site.landing(url)) and end.is_unanswered:
                return Verdict(State.UNCHECKED, f"depends on {url}, which {fate(end)}")
        return Verdict(State.DONE, said)

    def _harm_to_original(self, subject: Subject) -> Verdict | None:
        original = subject.original
        if original is None:
            return None
        if harm := self._new_unfitness(original):
            return Verdict(State.BROKEN, f"should give way to {original}, which {harm}")
        end, old_end = self._answers.end_of(original), self._old_answers.end_of(original)
        if end and old_end and end.url != old_end.url and end.reading and not self._holds_text_of(old_end.url, end):
            return Verdict(State.BROKEN, f"should give way to {original}, which leads to a page without its text")
        return None

    def _new_unfitness(self, url: str) -> str | None:
        return None if self._old_answers.unfitness(url) else self._answers.unfitness(url)

    def _only_passes_on(self, subject: Subject, url: str) -> bool:
        """Whether a page that should not be found leads to another of its kind that can be."""
        kinds = set(subject.codes) - TEXT_CODES
        return subject.action == Action.NOINDEX and not kinds.isdisjoint(self.now.open_codes(url))

    def _alternates(self, page: Visit) -> tuple[str, ...]:
        return tuple(link.url for link in self._site.hreflangs(page) if link.url in self._site.scope)

    def _has_same_text(self, page: Visit) -> bool:
        old, new = self.before.shingles(page.url), self.now.shingles(page.url)
        return old is new if old is None or new is None else jaccard(old, new) >= self.threshold

    def _was_competing(self, url: str) -> bool:
        page = self.before.site.visits.get(url)
        return page is not None and self.before.facts.rivalry.competes(page)

    def _stands_in(self, page: Visit, subject: Subject) -> bool:
        """Whether a page is the subject's original, or has what the subject had."""
        if subject.original and self._answers.end_of(subject.original) is page:
            return not self._harm_to_original(subject)
        is_without_query = subject.goes and without_query(subject.url) == page.url
        return is_without_query or self._holds_text_of(subject.url, page)

    def _holds_text_of(self, old_url: str, page: Visit) -> bool:
        old, new = self.before.shingles(old_url), self.now.shingles(page.url)
        if old is None or new is None:
            return old is new and page.url not in self.homes
        return overlap(old, new) >= LEAST_SHARE * len(old)

    def _is_home(self, page: Visit, url: str) -> bool:
        """Whether it is the home page, and the URL no form of that."""
        return page.url in self.homes and plain_path(url) not in ("", plain_path(page.url))
