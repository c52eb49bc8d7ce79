"""Every sentence of advice: for a finding, for a cause of duplicates, and for a row of `fixes.csv`."""

from typing import NamedTuple

from dupcrawl.analysis.url_differences import DIFFERENT_PATH

SIMILAR_PAGES = "similar_pages"
SOFT_404 = "soft_404"
OTHER_SITE = "other_site"
OTHER_LANGUAGE = "other_language"


class CauseAdvice(NamedTuple):
    title: str
    action: str


FOR_FINDING = {
    "exact_duplicate": "Keep one URL: redirect the others to it, or have them name it as canonical.",
    "duplicate_not_consolidated": "Have every copy name the same indexable URL, one that answers 200, as canonical.",
    "thin_content": "Add text of its own, serve the text in the HTML, or mark the page noindex.",
    "near_duplicate": "Give each page text of its own, or merge those that serve the same purpose.",
    "shared_content": "Rewrite or shorten the shared passages, or link to their source instead.",
    "duplicate_title": "Give each page a title that says what is on it.",
    "duplicate_description": "Describe each page by itself, or leave the description out.",
    "soft_404": "Answer 404 or 410 here, and remove the links to it.",
    "canonical_conflict": "Declare one canonical, in the head or in the Link header.",
    "canonical_invalid": "Give the canonical a whole https URL.",
    "canonical_ignored": "Put it in the head, before any element that belongs in the body, with only rel and href.",
    "canonical_missing": "Name the preferred URL if the pages are interchangeable; otherwise let each name itself.",
    "canonical_relative": "Write the whole URL, with scheme and host.",
    "canonical_fragment": "Remove the # and what follows it.",
    "canonical_multiple": "Keep one declaration, so that they cannot drift apart.",
    "canonical_to_redirect": "Name the URL at the end of the redirect.",
    "canonical_to_error": "Name a URL that answers 200.",
    "canonical_to_noindex": "Remove noindex from the target, or name another URL.",
    "canonical_to_blocked": "Allow the target in robots.txt, or name another URL.",
    "canonical_chain": "Name the end of the chain directly.",
    "canonical_loop": "Choose one URL that answers 200, and have it and the others name it.",
    "canonical_mismatch": "Name a page with the same content, or let this page name itself.",
    "canonical_insecure": "Name the https URL.",
    "canonical_external": "Check that this page is meant to give way to that site.",
    "canonical_unlinked": "Link to the target rather than to its copies.",
    "sitemap_not_canonical": "List only the URLs that should be indexed.",
    "linked_not_canonical": "Link to the canonical URL instead, or mend the canonical if it is wrong.",
    "site_mirror": "Redirect every URL of the other form to the same path on the preferred one.",
    "canonical_foreign_host": "Correct the site's base URL, unless the whole site is meant to give way to that host.",
}
FINDING_TITLES = {"thin_content": "Pages with hardly any text", "shared_content": "Pages made of other pages’ text"}
FOR_CAUSE = {
    "trailing_slash": CauseAdvice("With and without a trailing slash", "Choose one form and redirect the other to it."),
    "index_file": CauseAdvice("A folder and its index file", "Redirect one to the other, and link to that one only."),
    "letter_case": CauseAdvice("Upper and lower case in the path", "Redirect other spellings to the preferred one."),
    "scheme": CauseAdvice("Both http and https", "Redirect every http URL to https."),
    "host": CauseAdvice("More than one host name", "Choose one host name and redirect the others to it."),
    "parameter_order": CauseAdvice(
        "Parameters in another order",
        "Write parameters in one order, and name that URL as canonical.",
    ),
    DIFFERENT_PATH: CauseAdvice(
        "The same text at different paths",
        "Check that the pages really are the same, then name the preferred URL as canonical or remove the copy.",
    ),
    SIMILAR_PAGES: CauseAdvice(
        "Pages with nearly the same text",
        "Give each page text of its own, or merge those that serve the same purpose.",
    ),
    SOFT_404: CauseAdvice(
        "Missing pages that answer 200",
        "Answer 404 or 410 where there is no page, and remove the links to it.",
    ),
    OTHER_SITE: CauseAdvice(
        "The same text on another site",
        "Decide which is the original, and have each copy name it as canonical.",
    ),
    OTHER_LANGUAGE: CauseAdvice(
        "The same text in language or country versions",
        "Translate the text, or have all versions name each other with hreflang.",
    ),
}

REDIRECT = "Redirect permanently, keeping the query string."
NAME_CANONICAL = "Name the target as canonical, if the pages are the same in more than their text."
NAME_ITSELF = "The preferred URL should name itself."
RELINK = "Link to the target instead."
RELIST = "List the target instead."
UNLIST = "Remove the entry, or mend the page."
SHORTEN_CHAIN = "Point this existing redirect at the target, so that the new rule makes no chain."
UNLINKED_VARIANT = "Nothing links here, but it answers with the same text: redirect it, or declare a canonical."


def for_parameter(name: str, pairs: int, same_content: int) -> CauseAdvice:
    """`pairs` of pages differ by this parameter alone, and `same_content` of them have one text."""
    return CauseAdvice(f"The parameter {name}", _parameter_action(name, pairs, same_content))


def _parameter_action(name: str, pairs: int, same_content: int) -> str:
    if not pairs:
        return f"No two pages differ by {name} alone, so check what it does; set canonicals only on the listed URLs."
    if same_content == pairs:
        return (
            f"{name} never changed the text ({pairs:,} of {pairs:,} pairs are the same): "
            "name the URL without it as canonical, and leave it out of internal links."
        )
    return (
        f"Keep {name}: it changes the text in {pairs - same_content:,} of {pairs:,} pairs. "
        "Set canonicals only on the listed URLs, or make those pages differ more."
    )
