"""Which URLs ask for different things, whatever they answered."""

from collections import Counter

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.model import Visit
from dupcrawl.urls import parameter_name, split
from dupcrawl.urls.differences import plain_path
from dupcrawl.urls.names import CLONE_ENDING
from dupcrawl.urls.parameters import ROUTING_PARAMETERS, Role, role_of


class Subjects:
    def __init__(self, site: Site) -> None:
        pairs = {pair for page in site.pages if "?" in page.url for pair in _ids(page)}
        self._value_counts = Counter(map(parameter_name, pairs))

    def count(self, pages: list[Visit]) -> int:
        """How many things these URLs name. Another folder, spelling or view makes none, nor does a clone."""
        subjects = {(plain_path(page.url).rpartition("/")[2], _ids(page)) for page in pages}
        if pages and self._share_an_id(pages):
            return 1
        return sum(
            not (CLONE_ENDING.search(name) and (CLONE_ENDING.sub("", name), ids) in subjects) for name, ids in subjects
        )

    def _share_an_id(self, pages: list[Visit]) -> bool:
        """One of the site's several, as a product's URLs do that each list has added its own id to."""
        names = map(parameter_name, frozenset.intersection(*map(_ids, pages)))
        return any(self._value_counts[name] > 1 and name not in ROUTING_PARAMETERS for name in names)


def have_other_ids(page: Visit, other: Visit) -> bool:
    """Whether two URLs give one parameter such as `id` different values."""
    own, others = _ids(page), _ids(other)
    return not set(map(parameter_name, own - others)).isdisjoint(map(parameter_name, others - own))


def _ids(page: Visit) -> frozenset[str]:
    return frozenset(pair for pair in split(page.url).parameters if role_of(parameter_name(pair)) == Role.ITEM)
