"""What one row of `fixes.csv` asks for."""

from dupcrawl.analysis.references.hreflang import Fault
from dupcrawl.tasks.patterns import Kind

REDIRECT = "Redirect permanently, keeping the query string."
NAME_IF_SAME = "Name the target as canonical, if the pages are the same in more than their text."
NAME_TARGET = "Declare one canonical in the head, with the target's whole URL."
NAME_ITSELF = "Declare one canonical in the head, with this page's own whole URL."
RELINK = "Link to the target instead."
RELIST = "List the target instead, unless it is listed already."
UNLIST = "Remove the entry, unless the page is meant to be indexed: then mend the page."
MEND_LISTED_PAGE = "Find out why the page fails. Remove the entry only if it is gone for good."
RETARGET_HREFLANG = "Give the hreflang link the target's whole URL."
REMOVE_HREFLANG = "Remove the hreflang link: no indexable page in that language links back."
SHORTEN_CHAIN = "Point this existing redirect at the target, so that the new rule makes no chain."
GOES_WITH_REDIRECT = "Nothing more to do here once this URL redirects, as another task asks."
UNLINKED_VARIANT = "Nothing links here, but it answers with the same text: redirect it, or declare a canonical."
FOR_HREFLANG = {
    Fault.BAD_CODE: "Use a language code such as de, or one with a country such as en-GB, for the link to this URL.",
    Fault.CODE_REUSED: "Give this URL a language code that no other version of the page has.",
    Fault.NO_RETURN_LINK: "Add an hreflang link from this URL back to the page that names it.",
}
_FOR_KIND = {
    Kind.LANGUAGE: "Translate the text, or have this page and the target name each other with hreflang.",
    Kind.OTHER_SITE: "Decide which is the original, and have the other name it as canonical.",
    Kind.OVERLAPPING_LISTS: "Merge this list with the target, or mark it noindex.",
    Kind.FULL_TEXT_IN_LIST: "Show only an excerpt of the target on this list.",
}


def for_undecided_copy(kind: Kind, is_exact: bool) -> str:
    """For a copy that no redirect or canonical is safe for until someone has decided."""
    if kind in _FOR_KIND:
        return _FOR_KIND[kind]
    if is_exact:
        return "Name the target as canonical, once it is settled that the target stays and search engines may fetch it."
    return "Give this page text of its own, or merge it with the target if both serve one purpose."
