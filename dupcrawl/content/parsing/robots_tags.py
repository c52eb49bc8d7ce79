"""What a robots meta tag or an `X-Robots-Tag` header tells search engines."""

import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

SEARCH_ROBOTS = ("robots", "googlebot")
_ISO_DATE = r"\d{4}-\d\d-\d\d(?:[t ]\d\d:\d\d(?::[\d.]++)?(?:z|[+-]\d\d:?\d\d)?)?"
_MAIL_DATE = r"\d\d?[ -][a-z]{3,9}[ -]\d{2,4}(?P<time> \d\d?:\d\d(?::\d\d)?(?: (?:[a-z]{2,3}\b|[+-]\d{4}))?)?"
# Commas between rules are often left out, so each is told by its own form.
_RULE = re.compile(
    rf"unavailable_after\s*+:\s*+(?:(?P<iso>{_ISO_DATE})|(?:[a-z]++,?\s++)?(?P<mail>{_MAIL_DATE}))?"
    r"|max-[\w-]++\s*+:\s*+[^\s,;]*+"
    r"|(?P<robot>[a-z][\w-]*+)\s*+:"
    r"|(?P<word>[\w-]++)"
)


def says_noindex(directives: str) -> bool:
    """Whether the rules keep the page out of search by now. Orders to other named robots do not."""
    is_addressed = True
    for rule in _RULE.finditer(directives.lower()):
        if rule["robot"]:
            is_addressed = rule["robot"] in SEARCH_ROBOTS
        elif is_addressed and (rule["word"] in ("noindex", "none") or _has_expired(rule)):
            return True
    return False


def _has_expired(rule: re.Match[str]) -> bool:
    try:
        if rule["iso"]:
            end = datetime.fromisoformat(rule["iso"].upper())
        elif rule["mail"]:
            end = parsedate_to_datetime(rule["mail"] if rule["time"] else f"{rule['mail']} 00:00 GMT")
        else:
            return False
    except ValueError:
        return False
    return end.replace(tzinfo=end.tzinfo or UTC) < datetime.now(UTC)
