"""Decides which new page takes each old one's place: by its text where that tells, and else by a guess for review."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from tempfile import TemporaryFile

from dupcrawl.analysis.gather_facts import Announce
from dupcrawl.errors import ArgumentError
from dupcrawl.migration.likeness import Likeness, url_words
from dupcrawl.migration.moves import Move, MoveKind
from dupcrawl.migration.pages import AuditedPages, Page
from dupcrawl.migration.text_search import Found, Holder, ShingleFile, TextSearch
from dupcrawl.model import Outcome
from dupcrawl.report.wording import counted
from dupcrawl.shortening import listed
from dupcrawl.urls import path_and_query, site_of, split, without_query
from dupcrawl.urls.differences import plain_path
from dupcrawl.urls.parameters import without_tracking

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
_ONLY_SHARED_TEXT = "Only the text that it shares with other old pages is there."


def match(old: AuditedPages, new: AuditedPages, announce: Announce) -> list[Move]:
    """A move for each old URL that search may know, the most clicked first."""
    targets = _Targets(new)
    moves = _match_texts(old, targets, announce)
    if not any(move.new and (move.share or 0) >= _HELD for move in moves):
        raise ArgumentError("The two audits have no text in common; name the old site's audit, then the new site's.")
    announce("Matching the rest by items, title and URL")
    _guess_the_rest(moves, old, targets)
    _send_copies_along(moves, old)
    # A copy or a redirect goes along with its page, and is not merged with it.
    proposed = Counter(move.new for move in moves if move.old.is_indexable)
    sure = Counter(move.new for move in moves if move.old.is_indexable and not move.doubt)
    for move in moves:
        move.is_merged = move.old.is_indexable and (proposed if move.doubt else sure)[move.new] > 1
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
            moves.append(_move_of(page, _is_root(page, old), search, targets))
    return moves


def _is_root(page: Page, old: AuditedPages) -> bool:
    """The main site's `/`, also as `/index.html` or with tracking parameters."""
    url = without_tracking(page.url)
    return not plain_path(url) and not split(url).query and site_of(url) == site_of(old.origin)


def _home_for(page: Page, targets: _Targets) -> Page | None:
    def distance(home: Page) -> tuple[bool, bool, str]:
        return site_of(home.url) != site_of(page.url), split(home.url).origin != targets.audit.origin, home.url

    return min(targets.audit.homes, key=distance, default=None)


def _move_of(page: Page, is_root: bool, search: TextSearch, targets: _Targets) -> Move:
    """The old site's root leads to the new one's, whatever their texts."""
    in_place = (_home_for(page, targets) if is_root else None) or targets.at_path_of(page)
    stays = in_place is not None and in_place.url == page.url
    if page.text is None:
        return Move(page, in_place if stays or is_root else None, None)
    found = search.find(page.text, [in_place.text] if in_place and in_place.text is not None else [])
    at_path = next((holder for holder in found.holders if in_place and holder.text == in_place.text), None)
    share = at_path.share if at_path else 0.0
    if in_place and (in_place.is_indexable or (stays and not page.is_indexable) or is_root):
        if is_root or (page.has_little_text and (stays or share >= _NEARLY_ALL)):
            return Move(page, in_place, share)
        if stays and share >= _HELD:
            return Move(page, in_place, share, None if share >= _SURELY_HELD else "Little of its text is still there.")
    move = _move_by_text(page, found, at_path, targets)
    return Move(page, in_place, share, "The URL stays, but has another text.") if stays and not move.new else move


def _move_by_text(page: Page, found: Found, at_path: Holder | None, targets: _Targets) -> Move:
    places = {holder.text: targets.with_text(holder.text, page) for holder in found.holders}
    holders = [holder for holder in found.holders if _may_take(places[holder.text], holder, targets)]
    if not holders:
        return Move(page, None, 0.0)
    parts = list(_parts(Found(holders, found.weights)))
    is_split = sum(part.share for part in parts[1:]) >= _HELD
    if holders[0].share < _HELD and not (is_split and sum(part.share for part in parts) >= _SURELY_HELD):
        similar = max(holders, key=lambda holder: holder.plain_share)
        if similar.plain_share < _NEARLY_ALL:
            return Move(page, None, holders[0].share)
        return Move(page, places[similar.text], similar.share, _ONLY_SHARED_TEXT)

    best, *others = _ranked(holders, places, at_path)
    new_page = places[best.text]
    move = Move(page, new_page, best.share)
    if is_split and best is parts[0]:
        move.other_parts = tuple(places[part.text] for part in parts[1:])
    if page.has_little_text:
        move.doubt = "It has little text of its own to go by."
    elif best.share < _SURELY_HELD:
        move.doubt = "Its text is spread over several pages." if move.other_parts else "Little of its text is there."
    elif new_page in targets.audit.homes:
        move.doubt = "Its text is on the home page."
    elif best is at_path:
        return move
    elif new_page.is_listing:
        move.doubt = "Its text is on a page that lists others."
    elif best.lacks_own_text:  # as a product that was dropped finds its sibling
        move.doubt = _ONLY_SHARED_TEXT
    elif others and _is_tie(best, others[0], places):
        move.doubt = f"{places[others[0].text].url} holds its text as well."
    return move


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
        if page in old.homes and not move.new and (home := _home_for(page, targets)):
            move.new, move.doubt = home, "It was a home page, or led to one."
        elif guess and guess.score >= (_LIKELY if is_textless else _LIKELY_DESPITE_TEXT):
            if guess.page is not move.new:
                move.new, move.share, move.other_parts = guess.page, None, ()
            move.doubt = f"{_why_not_by_text(page)}, so it was matched by its {listed(guess.alike)}."
        elif is_textless and not move.new:
            move.doubt = f"{_why_not_by_text(page)}, and no new page resembles it."


def _why_not_by_text(page: Page) -> str:
    if not page.is_live:
        return "It gave no page in the old audit"
    if page.outcome != Outcome.PAGE:
        return "It is a file whose text was not read"
    return "It has little text of its own" if page.has_little_text else "Its text was not found"


def _send_copies_along(moves: list[Move], old: AuditedPages) -> None:
    """An old redirect or copy goes where its page goes, unless its URL stays."""
    of_pages = {move.old: move for move in moves if move.old.is_indexable}
    of_texts = {page.text: of_pages[page] for page in sorted(of_pages, key=lambda page: page.is_preferred)}
    for move in moves:
        page = move.old
        if page.is_indexable or page.text is None or move.kind == MoveKind.SAME or _is_root(page, old):
            continue
        if leader := of_pages.get(old.landing(page.url) or page) or of_texts.get(page.text):
            move.new, move.share, move.other_parts = leader.new, leader.share, leader.other_parts
            move.doubt = "It led to the home page, or repeated it." if leader.old in old.homes else leader.doubt


def _doubt_about_addresses(move: Move, new: AuditedPages) -> str | None:
    there = new.by_url.get(move.old.url)
    if not move.new:
        if there and there.is_live:
            return "The URL still answers on the new site."
        return "Its text may be on a page that the new audit could not read." if new.is_partial else None
    if move.new.outcome == Outcome.PAGE and not move.new.is_indexable and move.old.is_indexable:
        return "The new page is noindex, or names another as its canonical."
    if there and there.is_live and there is not move.new:
        return "The new site has a page at the old URL, which a redirect would hide."
    if move.new.url == without_query(move.old.url) and move.new.url != without_tracking(move.old.url):
        return "Only its query goes, which visitors may still need."
    return None
