"""What a task says about a finding."""

from collections import Counter

from dupcrawl.analysis import url_differences as causes
from dupcrawl.analysis.facts import Facts
from dupcrawl.model import Finding, Visit
from dupcrawl.parameters import is_later_page
from dupcrawl.tasks.advice import platforms
from dupcrawl.tasks.advice.naming import listed, parameter_forms, path_forms, path_of, short, where
from dupcrawl.tasks.copies import Copy
from dupcrawl.tasks.patterns import PATH_KINDS, Kind, Pattern
from dupcrawl.tasks.task import Advice
from dupcrawl.urls import split

_IGNORED = "Search engines ignore such a canonical, and choose a URL themselves."
_WRONG_SIGNAL = "The page asks to be replaced by one that cannot be indexed, so both may drop out of search."
_OWN_OR_REAL = "Have each page name itself, or an indexable page with the same content."

FOR_FINDING = {
    "thin_content": Advice(
        "Pages have hardly any text of their own",
        "Search engines seldom show a nearly empty page, and may count it as a soft 404.",
        "Mark forms, tools and empty lists noindex in their template. Give the pages that should be found text of "
        "their own, in the HTML rather than through a script.",
    ),
    "rewritten_copy": Advice(
        "Pages are other pages' text with words swapped",
        "Search engines recognise reworded text, and treat it as spam when there is much of it.",
        "Write each page anew with something of its own to say, or remove it in favour of the original.",
    ),
    "shared_content": Advice(
        "Pages consist mostly of text from other pages",
        "A page with little of its own seldom ranks beside its sources.",
        "Where a page should be found in search, add to its own text, or replace the shared passages with a link.",
    ),
    "duplicate_title": Advice(
        "Different pages have the same title",
        "The title is the headline in search results, where such pages cannot be told apart.",
        "Put each page's own subject into its title, and the page number on the later pages of a list.",
    ),
    "duplicate_description": Advice(
        "Different pages have the same meta description",
        "Search engines replace a description that does not fit its page.",
        "Describe each page by itself, or leave the description out rather than repeat the site's.",
    ),
    "soft_404": Advice(
        "Missing pages answer 200 instead of 404",
        "Search engines keep fetching them, and broken links go unnoticed.",
        "Have the server answer 404 or 410 where there is no page, and remove or correct the links to these URLs.",
    ),
    "canonical_conflict": Advice(
        "Pages declare two different canonicals",
        _IGNORED,
        "Find the second source, often a plug-in beside the theme or a Link header, and keep only one.",
    ),
    "canonical_invalid": Advice(
        "Canonicals are empty or no web address",
        _IGNORED,
        "Have the template write the page's whole URL, starting with https://.",
    ),
    "canonical_ignored": Advice(
        "Canonicals stand outside the head, come too late or carry extra attributes",
        _IGNORED,
        "Put the canonical at the start of the head, with only rel and href.",
    ),
    "canonical_missing": Advice(
        "Pages that have copies declare no canonical",
        "Without one, search engines may prefer a copy.",
        "Have each of these pages name itself as canonical.",
    ),
    "canonical_relative": Advice(
        "Canonicals are relative",
        "Any mirror of the site then names itself, instead of the real page.",
        "Have the template write the whole URL, with scheme and host.",
    ),
    "canonical_fragment": Advice(
        "Canonicals have a # part",
        "Search engines do not support fragments in a canonical.",
        "Remove the # and what follows it.",
    ),
    "canonical_multiple": Advice(
        "Pages declare their canonical twice",
        "If the two ever differ, search engines ignore both.",
        "Keep one declaration.",
    ),
    "canonical_to_redirect": Advice(
        "Canonicals name URLs that redirect",
        "The canonical and the redirect disagree about which URL to keep, so search engines may follow neither.",
        "Name the URL at the end of the redirect.",
    ),
    "canonical_to_error": Advice(
        "Canonicals name URLs that fail",
        _WRONG_SIGNAL,
        f"Mend the targets if they should exist. Otherwise: {_OWN_OR_REAL}",
    ),
    "canonical_to_noindex": Advice(
        "Canonicals name noindex pages",
        _WRONG_SIGNAL,
        "Remove noindex from the targets if they should be found. Otherwise have each page name itself.",
    ),
    "canonical_to_blocked": Advice(
        "Canonicals name URLs that robots.txt forbids",
        _WRONG_SIGNAL,
        "Allow the targets in robots.txt if they should be found. Otherwise have each page name itself.",
    ),
    "canonical_chain": Advice(
        "Canonicals name pages that name yet another",
        "Search engines may not follow the chain to its end.",
        "Name the end of the chain directly.",
    ),
    "canonical_loop": Advice(
        "Canonicals lead in a circle",
        _IGNORED,
        "Choose one URL that answers 200, and have it and the others name it.",
    ),
    "canonical_mismatch": Advice(
        "Pages name a canonical with other content",
        "The canonical points to a page with less than half of this page's text. Search engines either ignore it, "
        "or drop this page's content from their index.",
        "Have each of these pages name itself, with the parameters that choose its content.",
    ),
    "canonical_insecure": Advice(
        "https pages name http canonicals",
        "They ask search engines to show the insecure address.",
        "Correct the site's base URL to https.",
    ),
    "canonical_external": Advice(
        "Canonicals name another site",
        "These pages give up their place in search to that site, which was not checked.",
        "Confirm that this is meant. If not, have each page name itself.",
    ),
    "canonical_unlinked": Advice(
        "Canonicals name pages that nothing links to",
        "Search engines weigh links too, and may keep the linked copy instead.",
        "Link to the canonical URLs rather than only to their copies.",
    ),
    "sitemap_not_canonical": Advice(
        "Sitemaps list URLs that cannot be indexed as they are",
        "A sitemap tells search engines which URLs to keep, so these entries contradict the pages.",
        "List only URLs that answer 200, are indexable and name themselves. Change this in the sitemap's generator.",
    ),
    "linked_not_canonical": Advice(
        "Internal links lead to copies instead of their canonical URL",
        "The canonicals are right, but search engines fetch every copy, and may follow the links rather than the tag.",
        "Change the link in the template that writes it, so that it leads to the canonical URL.",
    ),
    "hreflang_invalid": Advice(
        "hreflang links do not work",
        "Search engines ignore such links, and may show visitors the wrong language or country.",
        "Have every version name the others by their whole, indexable URL, each under a valid code of its own.",
    ),
    "untranslated": Advice(
        "Pages declared as translations are not translated",
        "Searchers in that language will not find them, and visitors get a language they did not choose.",
        "Translate them, or leave them out of that language's section until they are.",
    ),
}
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
