"""Findings about a page's language and country versions."""

from dupcrawl.analysis.duplicates.clusters import ClusterKind
from dupcrawl.analysis.facts import Facts
from dupcrawl.model import Severity, Visit
from dupcrawl.rules.rule import Action, Advice, Basis, Hit, rule
from dupcrawl.urls.languages import language_of

_LINKS_SHOWN = 10


@rule(
    Severity.WARNING,
    Basis.ALTERNATES,
    name="Faulty hreflang",
    message="An hreflang link of this page does not work, so search engines ignore it.",
    advice=Advice(
        title="hreflang links do not work",
        why="Search engines may ignore such links, and show visitors the wrong language or country.",
        action="Have every version name itself and the others by their whole, indexable URL, each under a valid code "
        "of its own.",
    ),
    fix=Action.HREFLANG,
)
def hreflang_invalid(page: Visit, facts: Facts) -> Hit | None:
    faults = facts.hreflangs.faults(page)
    if not faults or not facts.site.stands_for_itself(page):
        return None
    links = [{"code": link.code, "url": link.url, "problem": fault.value} for link, fault in faults[:_LINKS_SHOWN]]
    return Hit({"links": links})


@rule(
    Severity.NOTICE,
    Basis.CLUSTER,
    name="Untranslated",
    message="This page is declared as a translation, but has the text of another language.",
    advice=Advice(
        title="Pages declared as translations are not translated",
        why="Searchers in that language will not find them, and visitors get a language they did not choose.",
        action="Translate them, or leave them out of that language's section until they are.",
    ),
)
def untranslated(page: Visit, facts: Facts) -> Hit | None:
    hreflangs = facts.hreflangs
    if page.url not in hreflangs.links or facts.site.is_thin(page) or page in facts.site.shells:
        return None
    for cluster in facts.clusters.of(page):
        original = cluster.preferred_url
        if cluster.kind == ClusterKind.REWRITTEN or not original or original not in hreflangs.working.of(page.url):
            continue
        code, original_code = hreflangs.code_of(page.url), hreflangs.code_of(original)
        if code and original_code and language_of(code) != language_of(original_code):
            return Hit({"cluster_id": cluster.id, "code": code, "preferred_url": original})
    return None
