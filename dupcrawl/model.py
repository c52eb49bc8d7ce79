"""The records that the crawl gathers and the closing stage judges."""

from collections.abc import Collection
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from http import HTTPStatus
from typing import Any, NamedTuple

from dupcrawl.shortening import some_urls
from dupcrawl.urls import key_of

Json = dict[str, Any]
KeptHeaders = dict[str, list[str]]  # their bytes, read as Latin-1

THIN_LENGTH = 100
SHARED_RATIO = 0.7
LANDING_PAGE_CLICKS = 10  # with so many, a page has shown that searchers want it
_FIRST_SERVER_ERROR = 500
TEMPORARY_REDIRECTS = (HTTPStatus.FOUND, HTTPStatus.SEE_OTHER, HTTPStatus.TEMPORARY_REDIRECT)
GONE = (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)
# Why a URL was skipped, as the frontier stores it.
DENIED = "they match deny"
NOT_ALLOWED = "they do not match allow"
OUTSIDE_LIVE = "they lie outside the live address that the build stands for"
_IN_DOUBT = " in_doubt"


def is_temporary_error(status: int | None) -> bool:
    """Whether a status says that asking again later may give the page."""
    if status is None:
        return False
    return status in (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS) or status >= _FIRST_SERVER_ERROR


class Kind(IntEnum):
    """What a URL is fetched as. The numbers are stored, and lower ones are fetched first."""

    SITEMAP = 0
    FEED = 1
    PAGE = 2
    PROBE = 3


class Outcome(StrEnum):
    PAGE = "page"
    REDIRECT = "redirect"
    HTTP_ERROR = "http_error"
    NOT_HTML = "not_html"
    BLOCKED = "blocked"
    TOO_LARGE = "too_large"
    FAILED = "failed"


class Severity(StrEnum):
    """Gravest first."""

    CRITICAL = "CRITICAL"
    WARNING = "WARNING"
    NOTICE = "NOTICE"


class QueuedUrl(NamedTuple):
    """A URL in the frontier, and how it was found."""

    url: str
    kind: Kind = Kind.PAGE
    depth: int = 0  # 0 for a start URL and its redirects
    hops: int = 0
    listed: bool = False  # by the user, a sitemap or a feed, and so never part of a trap
    stale: int = 0  # how many pages in a row before it brought nothing new
    root: int = 0  # the key of the first of those pages

    @property
    def key(self) -> int:
        return visit_key(self.url, self.kind)


def visit_key(url: str, kind: Kind) -> int:
    return key_of(url if kind == Kind.PAGE else f"{kind.value} {url}")


class Declaration(NamedTuple):
    """One `rel=canonical`."""

    href: str
    url: str | None  # None if it is empty, malformed or not http(s)
    source: str  # "tag" or "header"
    ignored_because: str | None = None


class Hreflang(NamedTuple):
    """One link to a language or country version."""

    code: str | None  # in lower case; None where the crawl did not keep it
    url: str
    is_relative: bool = False
    sitemap: str | None = None  # where it stands, unless in the page or its headers


class Traffic(NamedTuple):
    clicks: int
    impressions: int


# A page is a listing if teasers are over this share of its text.
LISTING_SHARE = 0.5


class Teaser(NamedTuple):
    """A part of a page's text that seems to present another page."""

    url: str
    share: float  # of the page's text, with the teasers beside it that were not sampled
    quote: str = ""  # if any, it is a teaser only if the other page has these words


class Reading(NamedTuple):
    """What the stage functions made of a page."""

    text_id: int | None  # None for an empty text
    recipe: int  # names the functions and options used, so that an outdated reading can be told
    layout: str = ""
    marks: bytes = b""
    matched: tuple[str, ...] = ()
    is_shell: bool = False
    teasers: tuple[Teaser, ...] = ()  # a sample, and only if they are most of the text
    blocks: bytes = b""  # the size of each block of the text
    items: bytes = b""  # int64 keys of the URLs that its lists lead to
    heading: int = 0  # a key of the main heading, without a page number; 0 if it has none
    login_field: str = ""  # "password" or "name", if a form on a short page asks for one


class Text(NamedTuple):
    """One distinct normalized text, as stored."""

    id: int
    fingerprint: str
    length: int
    word_count: int
    shingle_count: int
    signature: bytes
    shingles: bytes
    text: str

    @property
    def facts(self) -> "TextFacts":
        return TextFacts(self.id, self.fingerprint, self.length, self.word_count, self.shingle_count)


class TextFacts(NamedTuple):
    """What the closing stage keeps in memory of a text."""

    id: int
    fingerprint: str
    length: int
    word_count: int
    shingle_count: int


@dataclass(slots=True, eq=False)
class Visit:
    """What one URL answered, without its body and links."""

    url: str
    kind: Kind
    outcome: Outcome
    status: int | None = None
    error: str | None = None
    location: str | None = None
    title: str | None = None
    description: str | None = None
    language: str | None = None
    noindex: bool = False
    declarations: tuple[Declaration, ...] = ()
    alternates: tuple[str, ...] = ()  # only in a crawl of format 1, which kept no codes
    hreflangs: tuple[Hreflang, ...] = ()
    is_challenge: bool = False
    loads_script: bool = False
    base_site: str | None = None  # the site that its `base` names, if that is another
    link_count: int = 0
    other_site: str | None = None  # the one that it links to most, besides its own
    links_to_other_site: int = 0
    is_declared: bool = False  # a sitemap that the site names, rather than a guess
    probe: tuple[str, str] | None = None  # the kind of variant, and the URL it is a variant of
    extra: Json | None = None  # fields that the user's pipelines added
    reading: Reading | None = None

    @property
    def key(self) -> int:
        return visit_key(self.url, self.kind)

    @property
    def counting_declarations(self) -> list[Declaration]:
        return [declared for declared in self.declarations if declared.url and not declared.ignored_because]

    @property
    def canonical(self) -> str | None:
        """The one target of the declarations that count."""
        if len(self.declarations) == 1:  # as on most pages, and this is asked for each of their links
            (declared,) = self.declarations
            return None if declared.ignored_because else declared.url
        targets = {declared.url for declared in self.counting_declarations}
        return targets.pop() if len(targets) == 1 else None

    @property
    def names_other_canonical(self) -> bool:
        return self.canonical not in (None, self.url)

    @property
    def is_unanswered(self) -> bool:
        """Whether asking again later may give the page."""
        if self.outcome == Outcome.FAILED or self.is_challenge:
            return True
        return self.outcome == Outcome.HTTP_ERROR and is_temporary_error(self.status)


class Reuse(IntEnum):
    """On whose word a page was taken from an earlier audit. The numbers are stored."""

    NONE = 0
    NOT_MODIFIED = 1  # the server's
    SAME_LASTMOD = 2  # the sitemap's


class Client(NamedTuple):
    """How a run asks for pages and treats them."""

    key: int  # of the user agent, and of what else may choose a page's variant
    is_plain: bool  # no component of the user's looks at pages


class StoredResponse(NamedTuple):
    """What a later audit needs, beside the visit and the body, to ask only whether a URL has changed."""

    client: int
    reuse: Reuse
    headers: KeptHeaders
    parsed: bytes | None  # spares it reading the page again


@dataclass(slots=True)
class VisitRecord:
    """A visit with the bulky parts that go to the store and stay there."""

    visit: Visit
    links: bytes = b""  # int64 keys of the distinct link targets
    html: bytes | None = None  # UTF-8, compressed
    text: Text | None = None
    response: StoredResponse | None = None


class Caveat(NamedTuple):
    """Something that was skipped, cut off or bounded. Programs go by its fields, and never by its words."""

    sentence: str
    for_clients: str  # the same without the spider's argument, which means nothing to them
    is_gap: bool  # the audit is partial for it
    can_resume: bool

    @classmethod
    def warning(cls, sentence: str) -> "Caveat":
        return cls(sentence, sentence, is_gap=False, can_resume=False)

    @classmethod
    def gap(cls, sentence: str) -> "Caveat":
        return cls(sentence, sentence, is_gap=True, can_resume=False)

    @classmethod
    def resumable(cls, before: str, after: str) -> "Caveat":
        """A gap that going on may close. The way to go on is named between the two parts of its sentence."""
        return cls(f"{before}resume=1{after}", f"{before}resuming the crawl{after}", is_gap=True, can_resume=True)

    def about(self, urls: Collection[str]) -> "Caveat":
        """With its sentence ended by a few of the URLs."""
        ending = f": {some_urls(urls)}." if urls else ""
        return self._replace(sentence=self.sentence + ending, for_clients=self.for_clients + ending)


class Cut(NamedTuple):
    """The trap that a URL was cut off as part of."""

    kind: str
    pattern: str
    is_in_doubt: bool = False  # the trap's pages may be content

    @property
    def stored(self) -> str:
        return f"{self.kind} {self.pattern}{_IN_DOUBT if self.is_in_doubt else ''}"

    @classmethod
    def of_stored(cls, reason: str) -> "Cut":
        kind, _, pattern = reason.removesuffix(_IN_DOUBT).partition(" ")
        return cls(kind, pattern, reason.endswith(_IN_DOUBT))


class Note(NamedTuple):
    """A fact about the crawl that belongs to no row. Writing one twice changes nothing."""

    topic: str
    subject: str
    detail: Any = None


class Topic(StrEnum):
    SEEDS = "seeds"  # a digest of the start URLs or the URL list
    START = "start"
    STAGING = "staging"  # the address that live URLs are fetched from; the detail is when it was given
    SITE = "site"
    SITEMAP = "sitemap"  # the detail holds entries: a URL, then its hreflang links
    TRAFFIC = "traffic"  # the detail holds entries: a URL, its clicks and its impressions
    EXCERPT = "excerpt"
    ROBOTS = "robots"  # of an origin; the detail holds the time when it was fetched, and its text
    SITE_IN_SITEMAP = "site_in_sitemap"  # one outside the scope
    SINCE = "since"  # the name of the earlier audit
    PAST = "past"  # the detail holds the counts of earlier audits, and the last one's tasks
    SAMPLE = "sample"  # a way of reusing pages; the detail holds how many pages were checked, and whether it held
    WARNING = "warning"  # the detail is a URL that it is about, if any
    SITEMAP_WARNING = "sitemap_warning"  # about a sitemap whose entries may be missing
    TRAFFIC_WARNING = "traffic_warning"  # goes when the figures are replaced
    GAP = "gap"  # like a warning, but the audit is partial for it
    STOP = "stop"  # why the crawl ended early, as the two parts of a resumable caveat; forgotten on resume
    SECONDS = "seconds"  # one run's crawling time


@dataclass
class Batch:
    """Work that is committed as one: a page is never stored without its links and its done mark."""

    queued_urls: list[QueuedUrl] = field(default_factory=list)
    records: list[VisitRecord] = field(default_factory=list)
    rowless: list[int] = field(default_factory=list)  # keys of URLs that gave a sitemap or a feed
    postponed: list[int] = field(default_factory=list)
    skipped: dict[str, list[int]] = field(default_factory=dict)  # by reason
    cut_off: dict[str, list[int]] = field(default_factory=dict)  # by trap
    notes: list[Note] = field(default_factory=list)
    lastmods: dict[int, str] = field(default_factory=dict)  # by the page's key
    sums: dict[int, int] = field(default_factory=dict)  # what to add to trap counters
    peaks: dict[int, int] = field(default_factory=dict)  # what to raise trap counters to


class Finding(NamedTuple):
    code: str
    severity: Severity
    message: str
    actionable: bool
    evidence: Json
