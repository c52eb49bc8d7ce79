"""A wiki's views of its articles: editors, histories, old revisions. One kind is noindex for every article alike."""

import re
from collections import Counter
from typing import NamedTuple

from dupcrawl import limits
from dupcrawl.crawling.traps.counter_keys import Balance
from dupcrawl.crawling.traps.memory import Memory
from dupcrawl.model import Cut
from dupcrawl.urls import Parts, parameter_name, split
from dupcrawl.urls.parameters import Role, role_of

# Not `tab`, `view` or `lang`: such a page is often noindex only while it is empty or untranslated.
_VIEW_PARAMETER = re.compile(r"(?:do|action|idx)=.+|(?:rev|revision|oldid|diff)=(?=.)")


class View(NamedTuple):
    article: str
    kind: str  # such as `do=edit` or `rev=`
    balance: Balance  # of the site's views of this kind that have the same parameter names
    origin: str

    def cut(self, counts: Counter[int], memory: Memory) -> Cut | None:
        """One view of each article is let through and remembered, for the links that all its views share."""
        if not memory.has(f"article {self.article}") or memory.add(f"viewed {self.article}"):
            return None
        if counts[self.balance.wasted] < limits.TRIAL_VIEWS * (1 + counts[self.balance.useful]):
            return None
        return Cut("parameter_combinations", f"{self.origin}/*{self.kind}*")


def view_at(url: str) -> View | None:
    """None also for a later page of a list, which may name articles that the first does not."""
    parts = split(url)
    kinds = sorted(found[0] for pair in parts.parameters if (found := _VIEW_PARAMETER.match(pair)))
    if not kinds:
        return None
    names = sorted(set(map(parameter_name, parts.parameters)))
    if Role.PAGER in map(role_of, names) or not (article := _article_at(parts)):
        return None
    return View(article, kinds[0], Balance.of(f"view {parts.origin} {kinds} {names}"), parts.origin)


def record_article(url: str, memory: Memory) -> None:
    """Remember an indexable page, since only the views of such a one are ever cut."""
    if article := _article_at(split(url)):
        memory.add(f"article {article}")


def _article_at(parts: Parts) -> str | None:
    """The same for /wiki/Oak and /index.php?title=Oak&action=edit. None if the URL does not show which it is."""
    others = [pair for pair in parts.parameters if not _VIEW_PARAMETER.match(pair)]
    items = sorted(pair.partition("=")[2] for pair in others if role_of(parameter_name(pair)) == Role.ITEM)
    if others and not items:
        return None
    return " ".join([parts.origin, *(items or [parts.path.rstrip("/").rpartition("/")[2]])])
