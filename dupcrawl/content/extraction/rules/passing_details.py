"""Drop what changes without the content changing: ages that tick, and the letter that stands in for an avatar."""

from itertools import islice

from dupcrawl.content.extraction.page.outline import HEADINGS, Box, Outline
from dupcrawl.content.extraction.rules import phrases
from dupcrawl.content.extraction.rules.key_details import count_prices

# Sizes in characters.
_LONG_SHORTHAND = 6
_LONG_NAME = 40
_LONG_AGE_LINE = 60

_LINES_OF_A_RECORD = 10
_ANCESTORS_SEARCHED = 5
_NEVER_PASSING = HEADINGS | {"pre"}


def drop_passing_details(page: Outline, scope: Box) -> None:
    kept = (at for at in range(scope.start, scope.end) if not page.reasons[at])
    for at in [at for at in kept if len(page.lines[at]) <= _LONG_AGE_LINE]:
        line = page.lines[at]
        may_pass = len(line) <= _LONG_SHORTHAND or phrases.AGE_WORD.search(line)
        if not may_pass or page.owners[at].tag in _NEVER_PASSING:
            continue
        if len(line) == 1 and _is_avatar_letter(page, at):
            page.drop(at, at + 1, "an avatar's letter")
        elif _tells_age(page, at) or (len(line) <= _LONG_SHORTHAND and _is_shorthand_age(page, at)):
            page.drop(at, at + 1, "an age, which changes by itself")


def _is_avatar_letter(page: Outline, at: int) -> bool:
    """Whether a letter stands before a linked name that begins with it. In a table or a list it is a value."""
    letter = page.lines[at]
    if not letter.isalpha() or at + 1 == len(page.lines) or page.owners[at].tag in ("td", "th", "li", "dt"):
        return False
    name = page.lines[at + 1]
    return 1 < len(name) < _LONG_NAME and page.linked[at + 1] > 0 and name[0].lower() == letter.lower()


def _tells_age(page: Outline, at: int) -> bool:
    """Whether a line such as "asked 3 hours ago" is no sentence, and no title that happens to have those words."""
    line = page.lines[at]
    if line.endswith((".", "?", "!")):
        return False
    age = phrases.AGE.search(line)
    if age is None:
        return False
    is_title = page.linked[at] == len(line) and len(age[0]) < len(line) / 2
    return not is_title and not phrases.FACT.search(line)


def _is_shorthand_age(page: Outline, at: int) -> bool:
    """Whether a line such as "2m" belongs to a linked name or topic. Beside a price or a label it is a measure."""
    if not phrases.SHORTHAND_AGE.fullmatch(page.lines[at]) or at == 0:
        return False
    if page.owners[at - 1].tag in ("th", "dt") or page.lines[at - 1].endswith(":"):
        return False
    for record in islice(page.owners[at].lineage(), _ANCESTORS_SEARCHED):
        if record.line_count > _LINES_OF_A_RECORD or record.holds(page.heading):
            return False
        others = (other for other in range(record.start, record.end) if other != at)
        if any(page.linked[other] > _LONG_SHORTHAND / 2 for other in others):
            return not count_prices(page, record.start, record.end)
    return False
