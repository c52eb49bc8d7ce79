"""What a task says about a finding."""

from collections import Counter

from dupcrawl.analysis.facts import Facts
from dupcrawl.model import Finding, Visit
from dupcrawl.rules.judging import RULES
from dupcrawl.tasks.advice import platforms
from dupcrawl.tasks.advice.naming import listed, parameter_forms, path_forms, path_of, short, where
from dupcrawl.tasks.copies import Copy
from dupcrawl.tasks.patterns import PATH_KINDS, Kind, Pattern
from dupcrawl.tasks.task import Advice
from dupcrawl.urls import differences as causes
from dupcrawl.urls import split
from dupcrawl.urls.pagers import is_later_page

FOR_FINDING = {code: rule.advice for code, rule in RULES.items() if rule.advice}
_LATER_PAGES = Advice(
    "Later pages of lists name the first page as canonical",
    "Search engines may then skip those pages, and with them the links to older items.",
    "In the list's template, have each page name its own URL as canonical, page number included.",
)
_CHANGES = {
    "canonical_missing": platforms.MISSING_CANONICAL,
    "canonical_insecure": platforms.BASE_URL,
    "canonical_relative": platforms.BASE_URL,
}
_REFERENCE_NAMES = {
    "canonical_to_redirect": "canonicals",
    "hreflang_invalid": "hreflang links",
    "sitemap_not_canonical": "sitemap entries",
}
_RESPELLING_NAMES = {
    causes.TRAILING_SLASH: "a trailing slash",
    causes.INDEX_FILE: "an index file",
    causes.EXTENSION: "a file extension",
    causes.LETTER_CASE: "upper and lower case",
    causes.DOUBLE_SLASH: "a doubled slash",
    causes.SCHEME: "http and https",
    causes.HOST: "the host name",
}


def advise_on_finding(
    code: str, visits: list[Visit], facts: Facts, pattern: Pattern | None, copies: list[Copy]
) -> Advice:
    """`pattern` is how the `copies`, which are most of the URLs, follow from their canonicals."""
    advice, change = FOR_FINDING[code], _CHANGES.get(code, "")
    urls = [visit.url for visit in visits]
    place = where(urls, facts.site)
    if code == "canonical_mismatch" and 2 * sum(map(is_later_page, urls)) > len(urls):
        advice, change = _LATER_PAGES, platforms.PAGER_CANONICAL
    elif code == "hreflang_invalid":
        faults = Counter(fault for visit in visits for _, fault in facts.hreflangs.faults(visit))
        place = f" ({listed(fault for fault, _ in faults.most_common())}){place}"
    elif code == "canonical_invalid":
        href = next(declared.href for declared in visits[0].declarations if not declared.url)
        place = f", like “{short(href)}”"
    elif code == "canonical_unlinked":
        place = where(sorted({visit.canonical or visit.url for visit in visits}), facts.site)
    elif code == "linked_not_canonical":
        linked = max([copy.page for copy in copies] or visits, key=lambda page: facts.links.count(page.url))
        example = f"For example, link to {path_of(linked.canonical or linked.url)} instead of {path_of(linked.url)}."
        advice = advice._replace(action=f"{advice.action} {example}")
        place = f", such as {path_of(linked.url)}"
        if pattern:
            place = _linked_form(pattern, copies, facts) or place
            change = platforms.CATEGORY_IN_LINKS if pattern.kind == Kind.FOLDERS else change
    return Advice(advice.title + place, advice.why, platforms.with_setting(advice.action, change, urls[0], facts.site))


def _linked_form(pattern: Pattern, copies: list[Copy], facts: Facts) -> str | None:
    if pattern.kind in PATH_KINDS:
        copied, kept = path_forms(pattern, copies)
        return f": {copied} instead of {kept}"
    if pattern.kind == Kind.PARAMETERS:
        return f": URLs with {listed(f'?{form}' for form in parameter_forms(copies, facts))}"
    if pattern.kind == Kind.RESPELLING:
        return f", which differs by {_RESPELLING_NAMES[pattern.name]}"
    return None


def advise_on_redirected_references(
    respelling: tuple[str, ...], codes: Counter[str], example: str, facts: Facts
) -> Advice:
    """For canonicals, hreflang links and sitemap entries that all redirect by one respelling, as `example` does."""
    final = facts.site.final_url(example) or example
    references = listed(name for code, name in _REFERENCE_NAMES.items() if codes[code])
    difference = listed(_RESPELLING_NAMES[cause] for cause in respelling)
    change = platforms.BASE_URL if causes.SCHEME in respelling or causes.HOST in respelling else ""
    if respelling == (causes.TRAILING_SLASH,):
        has_slash = split(final).path.endswith("/")
        change = platforms.ADD_SLASH_TO_REFERENCES if has_slash else platforms.DROP_SLASH_FROM_REFERENCES
    why = (
        "The pages ask for one address and the server for another, so search engines may trust none of these signals, "
        "and the copies that they should resolve stay duplicates."
    )
    action = (
        f"Have the site write its URLs as the server ends up with them: {short(final)} instead of {short(example)}."
    )
    title = f"The site's {references} redirect, because of {difference}"
    return Advice(title, why, platforms.with_setting(action, change, final, facts.site))


def advise_on_site(finding: Finding, facts: Facts) -> Advice:
    evidence = finding.evidence
    if finding.code == "site_mirror":
        return Advice(
            f"The whole site answers at {listed(evidence['origins'])}",
            "Every page exists twice, and links are split between the two.",
            "Choose one of them, https if there is a choice. Redirect every URL of the other permanently to the same "
            "path there, with one rule on the server.",
        )
    if finding.code == "canonical_collapse":
        return Advice(
            f"Most pages name {path_of(evidence['target'])} as canonical",
            "They ask search engines to show that page instead, so the site can drop out of search.",
            "In the template, have each page name its own URL.",
        )
    action = "Correct the site's base URL, unless the whole site is meant to give way to that host."
    return Advice(
        f"Most pages name {short(evidence['host'])} as canonical",
        "They ask search engines to show that host instead, so this site can drop out of search.",
        platforms.with_setting(action, platforms.BASE_URL, evidence["site"], facts.site),
    )
