"""What each parameter does to a page's text, as far as the crawl shows."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from math import comb

from dupcrawl import limits
from dupcrawl.analysis.crawled_site import Site
from dupcrawl.model import Visit
from dupcrawl.urls import parameter_name, split, without_parameter
from dupcrawl.urls.differences import DIFFERENT_PATH, PARAMETER, differences, parameter_names
from dupcrawl.urls.parameters import Role, role_of

# A parameter names the page if at most this share of its pairs have one text, among enough pairs to tell.
_MOST_SAME = 0.1
_FEWEST_PAIRS = 10


@dataclass
class Effect:
    """Of the pairs of pages that differ only by one parameter, how many have the same text."""

    pairs: int = 0
    same_content: int = 0
    most_values: int = 0  # on one page; a switch such as print=1 has one
    idle_values: Counter[str] = field(default_factory=Counter)  # how often each gave the text of the bare URL


class ParameterEffects:
    """Pairs are counted, never listed, and only for the parameters that are asked about."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._effects: dict[str, Effect] = {}
        self._pages_with: dict[str, list[Visit]] = defaultdict(list)
        for page in site.pages:
            if "?" in page.url or ";" in page.url:
                parts = split(page.url)
                names = set(map(parameter_name, parts.path_parameters + parts.parameters))
                if len(names) > limits.PARAMETERS_COMPARED:  # each name costs a pass over the URL
                    continue
                for name in names:
                    self._pages_with[name].append(page)

    def of(self, name: str) -> Effect:
        if name not in self._effects:
            self._effects[name] = self._measure(name)
        return self._effects[name]

    def names_the_page(self, name: str) -> bool:
        """Whether the parameter nearly always changes the text, as a wiki's `id` does, and has no default value."""
        effect = self.of(name)
        if effect.pairs < _FEWEST_PAIRS or role_of(name) == Role.PAGER:
            return False
        has_default = any(count > 1 for count in effect.idle_values.values())
        return effect.most_values > 1 and effect.same_content <= _MOST_SAME * effect.pairs and not has_default

    def differences(self, url: str, preferred: str) -> set[str]:
        """How two URLs differ, where a parameter that names the page counts as another path."""
        found = differences(url, preferred)
        naming = {PARAMETER + name for name in parameter_names(found) if self.names_the_page(name)}
        return found - naming | {DIFFERENT_PATH} if naming else found

    def _measure(self, name: str) -> Effect:
        site, effect = self._site, Effect()
        variants: dict[str, list[Visit]] = defaultdict(list)
        for page in self._pages_with[name]:
            variants[without_parameter(page.url, name)].append(page)
        for bare_url, pages in variants.items():
            texts = Counter(map(site.fingerprint, pages))
            bare = site.visits.get(bare_url)
            if bare and bare.reading:
                texts[site.fingerprint(bare)] += 1
                idle = [page for page in pages if site.fingerprint(page) == site.fingerprint(bare)]
                effect.idle_values.update(value for page in idle for value in values_of(page.url, name))
            effect.most_values = max(effect.most_values, len(pages))
            effect.pairs += comb(texts.total(), 2)
            effect.same_content += sum(comb(count, 2) for count in texts.values())
        return effect


def values_of(url: str, name: str) -> list[str]:
    """A parameter's values in a URL, as they are spelled."""
    parts = split(url)
    return [pair.partition("=")[2] for pair in parts.path_parameters + parts.parameters if parameter_name(pair) == name]
