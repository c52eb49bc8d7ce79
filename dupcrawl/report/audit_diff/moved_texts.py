"""Where the texts of old pages stand in the new audit."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterator

import numpy as np

from dupcrawl.analysis.references.canonicals import LEAST_SHARE
from dupcrawl.content.shingles import Shingles, overlap, shingle
from dupcrawl.report.audit_diff.snapshot import Snapshot

_SAMPLED = 512  # of an old text's shingles. The lowest hashes are a fair sample, and a whole site's fit into memory.


class OldTexts:
    """A page has an old text if it holds as much of it as the target of a canonical must."""

    def __init__(self, old: Snapshot, new: Snapshot) -> None:
        self._old, self._new = old, new

    def held_by(self, holders: dict[str, str]) -> set[str]:
        """The old URLs whose text is on the new page that `holders` names for each. No text is held by any."""
        old, new = self._old.pages, self._new.pages
        held = {url for url, holder in holders.items() if old[url].fingerprint in (None, new[holder].fingerprint)}
        samples = self._samples(holders.keys() - held)
        claims = defaultdict(list)
        for url in samples:
            claims[holders[url]].append(url)
        for holder, shingles in self._shingles(self._new, claims):
            held.update(url for url in claims[holder] if _holds(shingles, samples[url]))
        return held

    def find_on(self, urls: Collection[str], candidates: set[str]) -> dict[str, str]:
        """For each old URL the candidate that has its text, and of several the one with least else."""
        old, new = self._old.pages, self._new.pages
        by_text = {
            new[url].fingerprint: url for url in sorted(candidates, key=self._is_preferred) if new[url].fingerprint
        }
        found = {url: by_text[old[url].fingerprint] for url in urls if old[url].fingerprint in by_text}
        return found | self._search(self._samples({url for url in urls if url not in found}), candidates)

    def _is_preferred(self, url: str) -> tuple[bool, str]:
        return self._new.preferred_url(url) == url, url

    def _search(self, samples: dict[str, Shingles], candidates: set[str]) -> dict[str, str]:
        if not samples:
            return {}
        urls = list(samples)
        # Only a shingle that one old text has alone tells where that went. So no text is tried for all the others.
        hashes, first, counts = np.unique(np.concatenate([*samples.values()]), return_index=True, return_counts=True)
        owners = np.repeat(np.arange(len(urls)), [len(sample) for sample in samples.values()])[first]
        own_counts = np.bincount(owners[counts == 1], minlength=len(urls))
        best: dict[str, tuple[int, str]] = {}
        for candidate, shingles in self._shingles(self._new, candidates):
            places = np.searchsorted(hashes, shingles) % len(hashes)
            places = places[(hashes[places] == shingles) & (counts[places] == 1)]
            numbers, hits = np.unique(owners[places], return_counts=True)
            for url in (urls[number] for number in numbers[hits >= LEAST_SHARE * own_counts[numbers]]):
                only_lists_it = self._new.pages[candidate].is_listing and not self._old.pages[url].is_listing
                if not only_lists_it and _holds(shingles, samples[url]):
                    rank = len(shingles), candidate
                    best[url] = min(best.get(url, rank), rank)
        return {url: candidate for url, (_, candidate) in best.items()}

    def _samples(self, urls: set[str]) -> dict[str, Shingles]:
        return {url: shingles[:_SAMPLED].copy() for url, shingles in self._shingles(self._old, urls)}

    def _shingles(self, audit: Snapshot, urls: Container[str]) -> Iterator[tuple[str, Shingles]]:
        size = self._new.summary["options"]["shingle_size"]
        for row in audit.read_rows() if urls else ():
            if row["page_url"] in urls and (text := row["extracted_content_text"]):
                yield row["page_url"], shingle(text, size)[0]


def _holds(shingles: Shingles, sample: Shingles) -> bool:
    return overlap(shingles, sample) >= LEAST_SHARE * len(sample)
