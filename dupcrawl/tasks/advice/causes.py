"""The words of the summary's `causes`, which programs read. People get tasks."""

from typing import NamedTuple

from dupcrawl.urls.differences import DIFFERENT_PATH

SIMILAR_PAGES = "similar_pages"
SOFT_404 = "soft_404"
OTHER_SITE = "other_site"
OTHER_LANGUAGE = "other_language"


class CauseAdvice(NamedTuple):
    title: str
    action: str


FOR_CAUSE = {
    "trailing_slash": CauseAdvice("With and without a trailing slash", "Choose one form and redirect the other to it."),
    "index_file": CauseAdvice("A folder and its index file", "Redirect one to the other, and link to that one only."),
    "extension": CauseAdvice("With and without a file extension", "Choose one form and redirect the other to it."),
    "double_slash": CauseAdvice("A doubled slash", "Redirect to the URL with single slashes, and mend the links."),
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
