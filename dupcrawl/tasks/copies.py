"""The members of open clusters and groups that have to change, each with the page that it repeats."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from dupcrawl.analysis.duplicates.clusters import FINDING_CODES, Cluster, ClusterKind
from dupcrawl.analysis.facts import Facts
from dupcrawl.model import Visit
from dupcrawl.rules.judging import Findings
from dupcrawl.urls import site_of
from dupcrawl.urls.languages import plain_code


@dataclass(eq=False, slots=True)
class Copy:
    page: Visit
    original: Visit
    cluster: Cluster
    is_other_edition: bool  # it is in another language or on another site, so only its owner can say what to do

    @property
    def is_exact(self) -> bool:
        return self.cluster.kind == ClusterKind.EXACT


def find_copies(facts: Facts, findings: Findings) -> list[Copy]:
    """A page is a copy in its closest open cluster alone. Rewritten copies are left to their own finding."""
    copies: dict[Visit, Copy] = {}
    for cluster in facts.clusters.all:
        if cluster.is_open and cluster.kept and cluster.kind != ClusterKind.REWRITTEN:
            pages = [page for page in pages_to_change(cluster, facts, findings) if page not in copies]
            copies.update({copy.page: copy for copy in _paired(pages, cluster, facts)})
    return list(copies.values())


def pages_to_change(cluster: Cluster, facts: Facts, findings: Findings) -> Iterator[Visit]:
    """The members with an actionable finding that are not kept, noindex, or canonicalised to a kept one already."""
    site, code = facts.site, FINDING_CODES[cluster.kind]
    kept = {member.url for member in cluster.kept}
    for member in cluster.members:
        is_right = member.noindex or member.url in kept or site.named_url(member) in kept
        if not is_right and member not in site.soft_404s and findings.is_actionable(member, code):
            yield member


def edition_of(page: Visit, facts: Facts) -> tuple[object, ...]:
    """Equal for the pages of one site in one language."""
    folder = facts.sections.language_folder(page.url)
    return site_of(page.url), folder and folder.name, plain_code(page.language)


def _paired(pages: list[Visit], cluster: Cluster, facts: Facts) -> Iterator[Copy]:
    """In an edition that has no kept member, the best one stands for the rest, and is itself the copy to decide on."""
    abroad = defaultdict(list)
    for page in pages:
        keeper = facts.site.visits[facts.keeper(page, cluster) or cluster.preferred_url]
        if is_same_edition(page, keeper, facts):
            yield Copy(page, keeper, cluster, is_other_edition=False)
        else:
            abroad[edition_of(page, facts), keeper].append(page)
    for (_, keeper), edition in abroad.items():
        best = facts.site.visits[facts.chooser.choose(edition, edition).url]
        yield Copy(best, keeper, cluster, is_other_edition=True)
        yield from (Copy(page, best, cluster, is_other_edition=False) for page in edition if page is not best)


def is_same_edition(page: Visit, keeper: Visit, facts: Facts) -> bool:
    """Whether two pages are on one site and in one language, as far as they say."""
    codes = {facts.hreflangs.code_of(page.url), facts.hreflangs.code_of(keeper.url)}
    if len(codes - {None}) > 1:
        return False
    *place, language = edition_of(page, facts)
    *keepers_place, keepers_language = edition_of(keeper, facts)
    is_undeclared = language is None or keepers_language is None
    return place == keepers_place and (is_undeclared or language == keepers_language)


def clearest(copies: list[Copy]) -> Copy:
    """The best example: an exact copy, with a short URL."""
    return min(copies, key=lambda copy: (not copy.is_exact, len(copy.page.url)))
