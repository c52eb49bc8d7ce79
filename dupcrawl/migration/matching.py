"""Decides which new page takes each old one's place: by its text where that tells, and else by a guess for review."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from tempfile import TemporaryFile

from dupcrawl.analysis.gather_facts import Announce
from dupcrawl.errors import ArgumentError
from dupcrawl.migration.likeness import Likeness, url_words
from dupcrawl.migration.moves import Move
from dupcrawl.migration.pages import AuditedPages, Page
from dupcrawl.migration.text_search import Found, Holder, ShingleFile, TextSearch
from dupcrawl.model import Outcome
from dupcrawl.report.wording import counted
from dupcrawl.shortening import listed
from dupcrawl.urls import path_and_query, site_of

# Shares of an old page's text.
_HELD = 0.2
_SURELY_HELD = 0.35
_NEARLY_ALL = 0.8
_SMALLEST_PART = 0.05
# Of the largest share. An edited successor must still beat a handbook that has the old text word for word.
_AS_GOOD = 0.55
_TIE = 0.98
_LIKELY, _LIKELY_DESPITE_TEXT = 0.3, 0.6
_COPIES_COMPARED = 50
_PAGES_PER_ANNOUNCEMENT = 20_000


def match(old: AuditedPages, new: AuditedPages, announce: Announce) -> list[Move]:
    """A move for each old URL that search may know, the most clicked first."""
    targets = _Targets(new)
    moves = _match_texts(old, targets, announce)
    if not any(move.new and (move.share or 0) >= _HELD for move in moves):
        raise ArgumentError("The two audits have no text in common; name the old site's audit, then the new site's.")
    announce("Matching the rest by items, title and URL")
    _guess_the_rest(moves, old, targets)
    # A copy or a redirect goes along with its page, and is not merged with it.
    sources = Counter(move.new for move in moves if move.old.is_indexable and not move.doubt)
    for move in moves:
        if move.new:
            move.is_merged = move.old.is_indexable and sources[move.new] - (not move.doubt) > 0
        move.doubt = move.doubt or _doubt_about_addresses(move, new)
    return sorted(moves, key=lambda move: (-move.clicks, move.old.url))


class _Targets:
    """The new pages that an old URL may lead to."""

    def __init__(self, new: AuditedPages) -> None:
        self.audit = new
        self.pages = [page for page in new.by_url.values() if page.is_live]
        self.pages.sort(key=lambda page: (not page.is_indexable, not page.is_preferred, len(page.url), page.url))
        self.by_text: dict[int, list[Page]] = defaultdict(list)
        self._by_path: dict[str, list[Page]] = defaultdict(list)
        for page in self.pages:
            self._by_path[path_and_query(page.url)].append(page)
            if page.text is not None:
                self.by_text[page.text].append(page)

    def at_path_of(self, old: Page) -> Page | None:
        """The page with the same URL, or else the only site's with the same path."""
        pages = self._by_path.get(path_and_query(old.url), [])
        same = self.audit.by_url.get(old.url)
        if same and same.is_live:
            return same
        return pages[0] if len({site_of(page.url) for page in pages}) == 1 else None

    def with_text(self, text: int, old: Page) -> Page:
        """Of several copies: the old page's own address, or else the one in its language and most like its URL."""
        copies = self.by_text[text][:_COPIES_COMPARED]
        if len(copies) == 1:
            return copies[0]
        if (in_place := self.at_path_of(old)) and in_place.text == text and in_place.is_indexable:
            return in_place
        old_words = url_words(old.url)
        return max(
            copies,
            key=lambda page: (
                page.is_indexable,
                (page in self.audit.homes) == (path_and_query(old.url) == "/"),
                page.language == old.language,
                page.is_preferred,
                len(old_words & url_words(page.url)),
            ),
        )


def _match_texts(old: AuditedPages, targets: _Targets, announce: Announce) -> list[Move]:
    pages = [page for page in old.by_url.values() if page.is_indexable or page.clicks]
    # A list repeats its items, and a copy its original. Neither makes that text less the page's own.
    rivals = {page.text for page in pages if page.is_indexable and not page.is_listing and page.text is not None}
    new = targets.audit
    announce(f"Indexing {counted(old.text_count + new.text_count, 'text')}")
    with TemporaryFile() as old_file, TemporaryFile() as new_file:
        old_shingles = ShingleFile(old.texts(range(old.text_count)), old_file)
        new_shingles = ShingleFile(new.texts(range(new.text_count)), new_file)
        search = TextSearch(old_shingles, rivals, new_shingles, targets.by_text)
        moves = []
        for done, page in enumerate(pages):
            if done % _PAGES_PER_ANNOUNCEMENT == 0:
                announce(f"Matching {counted(len(pages), 'old URL')} by text" + (f": {done:,} done" if done else ""))
            moves.append(_move_of(page, old.landing(page.url) in old.homes, search, targets))
    _doubt_variants(moves)
    return [move for move, _ in moves]


def _move_of(page: Page, is_home: bool, search: TextSearch, targets: _Targets) -> tuple[Move, bool]:
    """The move, and whether the new page lacks what sets this one apart from other old pages."""
    in_place = targets.at_path_of(page)
    if is_home and not (in_place and in_place in targets.audit.homes):
        in_place = min(targets.audit.homes, key=lambda home: _distance(page, home), default=in_place)
    stays = in_place is not None and in_place.url == page.url
    if page.text is None:
        return Move(page, in_place if stays or is_home else None, None), False
    found = search.find(page.text, [in_place.text] if in_place and in_place.text is not None else [])
    places = {holder.text: targets.with_text(holder.text, page) for holder in found.holders}
    at_path = next((holder for holder in found.holders if in_place and holder.text == in_place.text), None)
    share_in_place = at_path.share if at_path else 0.0
    if in_place and (is_home or (stays and page.has_little_text and in_place.is_indexable)):
        return Move(page, in_place, share_in_place), False
    if in_place and stays and in_place.is_indexable and share_in_place >= _HELD:
        is_held = share_in_place >= _SURELY_HELD
        return Move(page, in_place, share_in_place, None if is_held else "Little of its text is still there."), False

    holders = [holder for holder in found.holders if _may_take(places[holder.text], holder, targets)]
    parts = list(_parts(Found(holders, found.weights)))
    is_split = len(parts) > 1 and sum(part.share for part in parts[1:]) >= _HELD
    if not (holders and (holders[0].share >= _HELD or (is_split and sum(p.share for p in parts) >= _SURELY_HELD))):
        return _without_own_text(page, in_place if stays else None, share_in_place, holders, places), False

    best, *others = _ranked(holders, places, at_path)
    is_split = is_split and best is parts[0]
    move = Move(page, places[best.text], best.share)
    if is_split:
        move.other_parts = tuple(places[part.text] for part in parts[1:])
    if page.has_little_text:
        move.doubt = "It has little text of its own to go by."
    elif best.share < _SURELY_HELD:
        move.doubt = "Its text is spread over several pages." if is_split else "Little of its text is there."
    elif move.new in targets.audit.homes:
        move.doubt = "Its text is on the home page."
    elif move.new and move.new.is_listing:
        move.doubt = "Its text is on a page that lists others."
    elif others and not is_split and best is not at_path and _is_tie(best, others[0], places):
        move.doubt = f"{places[others[0].text].url} holds its text as well."
    return move, best.lacks_own_text


def _distance(old: Page, home: Page) -> tuple[bool, bool, int, str]:
    return site_of(home.url) != site_of(old.url), not home.is_indexable, len(home.url), home.url


def _may_take(page: Page, holder: Holder, targets: _Targets) -> bool:
    """A teaser on the home page is no reason to redirect there."""
    return page not in targets.audit.homes or holder.share >= _NEARLY_ALL


def _parts(found: Found) -> Iterator[Holder]:
    """The best holder, and those that have mostly what the ones before them lack."""
    if not found.holders:
        return
    yield found.holders[0]
    is_missing = ~found.holders[0].held
    for holder in found.holders[1:]:
        if holder.share >= _SMALLEST_PART and found.weights @ (holder.held & is_missing) >= _NEARLY_ALL * holder.share:
            is_missing &= ~holder.held
            yield holder


def _fit(holder: Holder) -> float:
    """Much of the old text, and little else."""
    return holder.share * holder.purity


def _ranked(holders: list[Holder], places: dict[int, Page], at_path: Holder | None) -> list[Holder]:
    """Those that hold about as much as any, the best first. Of the parts of a split page only the largest counts."""
    first = holders[0]
    rivals = [
        holder
        for holder in holders
        if holder.share >= _AS_GOOD * first.share and 2 * (holder.held & first.held).sum() >= holder.held.sum()
    ]
    return sorted(
        rivals,
        key=lambda holder: (*_standing(places[holder.text]), _fit(holder) / (_TIE if holder is at_path else 1)),
        reverse=True,
    )


def _standing(page: Page) -> tuple[bool, bool]:
    return page.is_indexable, not page.is_listing


def _is_tie(best: Holder, second: Holder, places: dict[int, Page]) -> bool:
    return _standing(places[best.text]) == _standing(places[second.text]) and _fit(second) >= _TIE * _fit(best)


def _without_own_text(
    page: Page, stayed: Page | None, share_in_place: float, holders: list[Holder], places: dict[int, Page]
) -> Move:
    if stayed:
        return Move(page, stayed, share_in_place, "The URL stays, but has another text.")
    similar = max(holders, key=lambda holder: holder.plain_share, default=None)
    if similar and similar.plain_share >= _NEARLY_ALL:
        return Move(
            page, places[similar.text], similar.share, "Only the text that it shares with other pages is there."
        )
    return Move(page, None, holders[0].share if holders else 0.0)


def _doubt_variants(moves: list[tuple[Move, bool]]) -> None:
    """A product that was dropped has most of its text on its sibling's new page."""
    sources = Counter(move.new for move, _ in moves if move.old.is_indexable)
    for move, lacks_own_text in moves:
        if lacks_own_text and move.old.is_indexable and sources[move.new] > 1:
            move.doubt = move.doubt or "What sets it apart from similar pages is not there."


def _guess_the_rest(moves: list[Move], old: AuditedPages, targets: _Targets) -> None:
    """Lists are compared by where their items went. A page whose text is gone may have been rewritten."""
    unsettled = [move for move in moves if not move.new or (move.doubt and move.old.has_little_text)]
    if not unsettled:
        return
    new = targets.audit
    successors = {move.old: move.new for move in moves if move.new}
    taken = {move.new for move in moves if not move.doubt}
    items = dict(new.items())
    for page, shown in old.items():
        items[page] = {successors[item] for item in shown if item in successors}
    free = [
        page
        for page in targets.pages
        if (page.is_indexable or page.outcome != Outcome.PAGE)
        and page not in new.homes
        and (page.is_listing or page not in taken)
    ]
    likeness = Likeness(old.by_url.values(), targets.pages, free, items)
    for move in unsettled:
        page = old.landing(move.old.url) or move.old
        is_textless = page.has_little_text
        if move.new and not page.is_listing and (move.share or 0) >= _NEARLY_ALL:
            continue
        guess = likeness.guess(page)
        if guess and guess.score >= (_LIKELY if is_textless else _LIKELY_DESPITE_TEXT):
            if guess.page is not move.new:
                move.new, move.share, move.other_parts = guess.page, None, ()
            why = "It has little text of its own" if is_textless else "Its text was not found"
            move.doubt = f"{why}, so it was matched by its {listed(guess.alike)}."
        elif is_textless and not move.new:
            move.doubt = "It has little text of its own, and no new page has like items, title or URL."


def _doubt_about_addresses(move: Move, new: AuditedPages) -> str | None:
    there = new.by_url.get(move.old.url)
    if not move.new:
        if there and there.is_live:
            return "The URL still answers on the new site."
        return "Its text may be on a page that the new audit could not read." if new.is_partial else None
    if move.new.outcome == Outcome.PAGE and not move.new.is_indexable and move.old.is_indexable:
        return "The new page is noindex, or names another as its canonical."
    if there and there.is_live and there is not move.new and there.text != move.new.text:
        return "The new site has another page at the old URL, which a redirect would hide."
    return None
