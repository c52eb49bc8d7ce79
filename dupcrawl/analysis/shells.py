"""Whether a site shows its text only once scripts have run."""

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.model import Visit


def find_shells(site: Site) -> set[Visit]:
    """Not built yet: no site counts as one of shells."""
    return set()
