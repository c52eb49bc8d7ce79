"""The shapes of the JSON outputs. The schemas beside this file describe each field for users."""

from typing import TypedDict

from dupcrawl.analysis.duplicates.cross_site_copies import Copy
from dupcrawl.analysis.structure.probes import ProbeResult
from dupcrawl.content.learning.sampling import LearnedSelector
from dupcrawl.model import Json

SCHEMA_VERSION = 1


class FindingRow(TypedDict):
    code: str
    severity: str
    message: str
    actionable: bool
    evidence: Json  # its keys depend on the code


class ContentFields(TypedDict):
    """What a row says of the page that its URL ends on. All are None where there is none."""

    extracted_content_text: str | None
    content_text_length: int | None
    exact_content_fingerprint: str | None
    duplicate_cluster_id: str | None
    duplicate_cluster_size: int | None
    duplicate_urls: list[str] | None
    canonical_url: str | None
    duplicate_content_is_consolidated: bool | None
    near_duplicate_cluster_id: str | None
    near_duplicate_cluster_size: int | None
    near_duplicate_url: str | None
    near_duplicate_similarity: float | None
    shared_ratio: float | None
    title: str | None
    word_count: int | None
    similar_url: str | None
    similar_url_similarity: float | None
    near_search_bounded: bool | None
    page_type: str | None
    url_pattern: str | None
    language: str | None
    description: str | None
    preferred_url: str | None
    same_body_group_id: str | None
    rewritten_group_id: str | None


class PageRow(ContentFields):
    """A line of `pages.jsonl`. A user's pipelines may add fields."""

    page_url: str
    final_url: str | None
    outcome: str
    status: int | None
    error: str | None
    in_sitemap: bool
    indexable: bool
    inlinks: int
    copies: list[Copy]
    findings: list[FindingRow]
    task_ids: list[str]
    clicks: int | None
    impressions: int | None


PAGE_FIELDS = frozenset(PageRow.__annotations__)


class ClusterRow(TypedDict):
    """A line of `clusters.jsonl`."""

    cluster_id: str
    kind: str
    size: int
    urls: list[str]
    resolution: str
    preferred_url: str | None
    preferred_because: str
    causes: list[str]
    actionable: bool
    accepted_because: str | None
    unverified_targets: list[str]


class GroupRow(TypedDict):
    """A line of `groups.jsonl`."""

    group_id: str
    kind: str
    size: int
    urls: list[str]
    resolution: str
    preferred_url: str | None
    preferred_because: str
    actionable: bool
    accepted_because: str | None


class TaskExample(TypedDict):
    url: str
    preferred_url: str | None


class RuleRow(TypedDict):
    match: str
    replace: str
    pairs: int
    exceptions: int


class TaskRow(TypedDict):
    """An entry of the summary's `tasks`."""

    task_id: str
    severity: str
    cause: str
    change: str
    title: str
    why: str
    action: str
    urls: int
    clicks: int | None
    examples: list[TaskExample]
    rule: RuleRow | None
    disallow: list[str]
    first_seen: str | None


class ForecastRow(TypedDict):
    exact: int
    near: int
    verdict: str


class Forecasts(TypedDict):
    first_three: ForecastRow
    all: ForecastRow


class InventoryCounts(TypedDict):
    urls: int
    indexable: int
    duplicated: int
    without_canonical: int
    in_sitemap: int
    clicks: int | None
    task_ids: list[str]


class PatternRow(InventoryCounts):
    url_pattern: str


class ParameterRow(InventoryCounts):
    name: str
    role: str


class ClusterCount(TypedDict):
    open: int
    handled: int


class FindingCount(TypedDict):
    severity: str
    actionable: int
    handled: int


class Counts(TypedDict):
    urls: int
    pages: int
    outcomes: dict[str, int]
    classes: dict[str, int]
    clusters: dict[str, ClusterCount]  # by kind
    findings: dict[str, FindingCount]  # by code
    actionable: dict[str, int]  # by severity


class Trap(TypedDict):
    kind: str
    pattern: str
    urls: int
    examples: list[str]


class Seconds(TypedDict):
    crawl: float
    analysis: float


class CaveatRow(TypedDict):
    """One of the summary's warnings, for programs."""

    text: str  # as a client reads it
    is_gap: bool
    can_resume: bool


class Reused(TypedDict):
    """What was taken from an earlier audit."""

    since: str
    not_modified: int
    same_lastmod: int
    sampled: int


class HistoryRow(TypedDict):
    audit: str
    started_at: str
    verdict: str
    counts: Counts


class TaskChangeRow(TypedDict):
    task_id: str
    title: str
    severity: str
    trend: str
    urls: int
    added: int
    resolved: int


class Changes(TypedDict):
    """Since the last audit of the summary's `history`."""

    now: HistoryRow
    tasks: list[TaskChangeRow] | None


class Summary(TypedDict):
    """`summary.json`."""

    schema_version: int
    version: str
    audit: str | None
    status: str
    verdict: str
    error: str | None
    incomplete_because: list[str]
    left_out: dict[str, int]
    findings: list[FindingRow]
    counts: Counts
    tasks: list[TaskRow]
    forecast: Forecasts | None
    url_patterns: list[PatternRow]
    parameters: list[ParameterRow]
    traps: list[Trap]
    probes: list[ProbeResult]
    platforms: dict[str, list[str]]
    reused: Reused | None
    history: list[HistoryRow]
    changes: Changes | None
    selectors: list[LearnedSelector]
    options: Json
    warnings: list[str]
    caveats: list[CaveatRow]
    unread_sitemaps: list[str]
    seconds: Seconds
