"""The advice that both open copies and open findings can lead to."""

from dupcrawl.model import Severity
from dupcrawl.rules.rule import Action
from dupcrawl.tasks.task import Reason

FEWEST_ALIKE = 5


def advice(name: str, title: str, why: str, how: str, step: str = "", cause: str = "similar_pages") -> Reason:
    """Each is as grave as the finding that its URLs have."""
    return Reason(name, Action.ADVICE, title, why, how, Severity.NOTICE, step, cause)


OTHER_VERSION = advice(
    "other_version",
    "Pages of other versions ({details}) share much of their text with the current one",
    "Searchers may land on an outdated page. The texts differ too much for a canonical to be sure to hold.",
    "Have each page say which version it is about, and link to the current one. Add noindex only to a version that "
    "nobody should find any more, since its users then cannot search for it either.",
)
ONE_NOTICE = advice(
    "one_notice",
    "URLs show nothing but one and the same short message{at}",
    "Search engines keep fetching them, and may count them as soft 404s.",
    "If it is an error, answer with its status, such as 403 or 404, or send noindex. If these are pages for "
    "visitors, put each one's own text into its HTML.",
    cause="thin_content",
)
