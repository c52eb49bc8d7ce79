"""The long lists, as data for the report's script. Each has a size that it stays under, and counts what it omits."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import orjson

from dupcrawl.model import Json
from dupcrawl.report.excerpts import Excerpts
from dupcrawl.report.formats import ClusterRow, Summary
from dupcrawl.report.html.digest import Digest
from dupcrawl.report.shortening import clipped, short_url
from dupcrawl.report.wording import cause_label, describe_evidence, why_handled
from dupcrawl.urls import site_of

_CLUSTER_BYTES = 7_500_000
_SHARED_BYTES = _COPY_BYTES = 1_500_000
_EXAMPLE_BYTES = 50_000  # for each code
_DIFF_CHARACTERS = 2_000_000
_PASSAGE_CHARACTERS = 1_500_000
_MEMBERS_IN_ALL = 40_000
_FEWEST_MEMBERS, _MOST_MEMBERS = 25, 1_000
_FARM_TEXTS, _FARM_SAMPLE = 3, 6
_SOURCES = 5
_CAUSES = 6
_TITLE_LENGTH = 140
_FOR_PROGRAMS = ("cluster_id", "resolution")


def script_json(value: object) -> bytes:
    """JSON that cannot end the script element which holds it."""
    return orjson.dumps(value).replace(b"<", b"\\u003c")


@dataclass
class Listings:
    digest: Digest
    summary: Summary
    origin: str
    text_of: Callable[[str], str]

    def as_json(self, clusters: list[ClusterRow]) -> Json:
        copies = self._copy_pairs()
        return {
            "origin": self.origin,
            "clusters": _within(_CLUSTER_BYTES, self._clusters(clusters), len(clusters)),
            "shared": _within(_SHARED_BYTES, self._shared(), len(self.digest.shared)),
            "copies": _within(_COPY_BYTES, self._copies(copies), len(copies)),
            "findings": {
                code: _within(_EXAMPLE_BYTES, self._examples(code), count["actionable"])
                for code, count in self.summary["counts"]["findings"].items()
            },
        }

    def facts(self, evidence: Json) -> list[str]:
        shown = {name: value for name, value in evidence.items() if name not in _FOR_PROGRAMS}
        return list(describe_evidence(shown, self._short))

    def _short(self, url: str) -> str:
        return short_url(url, self.origin)

    def _clusters(self, clusters: list[ClusterRow]) -> Iterator[Json]:
        excerpts = Excerpts(self.text_of, _DIFF_CHARACTERS)
        members_left = _MEMBERS_IN_ALL
        for cluster in sorted(clusters, key=lambda cluster: (not cluster["actionable"], -cluster["size"])):
            preferred = cluster["preferred_url"]
            urls = sorted(cluster["urls"], key=lambda url: url != preferred)
            shown = urls[: max(_FEWEST_MEMBERS, min(_MOST_MEMBERS, members_left // 4))]
            members_left -= len(shown)
            entry = {
                "id": cluster["cluster_id"],
                "kind": cluster["kind"],
                "size": cluster["size"],
                "handled": why_handled(cluster),
                "preferred": self._short(preferred),
                "because": cluster["preferred_because"],
                "causes": [clipped(cause_label(cause), _TITLE_LENGTH) for cause in cluster["causes"][:_CAUSES]],
                "members": list(map(self._member, shown)),
            }
            if cluster["unverified_targets"]:
                entry["unverified"] = self._short(cluster["unverified_targets"][0])
            if cluster["kind"] == "near" and not excerpts.is_spent:
                entry |= self._comparisons(urls, excerpts)
            yield entry

    def _member(self, url: str) -> list[object]:
        member = self.digest.members[url]
        canonical = member.canonical and (member.canonical == url or self._short(member.canonical))
        title = clipped(member.title or "", _TITLE_LENGTH)
        return [self._short(url), title, canonical, member.indexable, member.inlinks, member.similarity]

    def _comparisons(self, urls: list[str], excerpts: Excerpts) -> Json:
        first = self.digest.members[urls[0]]
        partner = first.partner or urls[1]
        pair = {"left": self._short(urls[0]), "right": self._short(partner), "similarity": first.similarity}
        found = {"diff": pair | excerpts.diff(urls[0], partner)}
        distinct = list({self.digest.members[url].fingerprint: url for url in urls}.values())
        sample = distinct[:: max(1, len(distinct) // _FARM_SAMPLE)][:_FARM_SAMPLE]
        if len(distinct) >= _FARM_TEXTS and (farm := excerpts.farm(sample)):
            found["farm"] = farm | {"pages": len(sample)}
        return found

    def _shared(self) -> Iterator[Json]:
        excerpts = Excerpts(self.text_of, _PASSAGE_CHARACTERS)
        for url, title, evidence in sorted(self.digest.shared, key=lambda page: -page.evidence["shared_ratio"]):
            sources = evidence["sources"][:_SOURCES]
            yield {
                "url": self._short(url),
                "title": clipped(title or "", _TITLE_LENGTH),
                "ratio": evidence["shared_ratio"],
                "sources": [[self._short(source["url"]), source["share"]] for source in sources],
                "passages": self._passages(excerpts, url, [source["url"] for source in sources]),
            }

    def _passages(self, excerpts: Excerpts, url: str, sources: list[str]) -> Json | None:
        return None if excerpts.is_spent else excerpts.passages(url, sources, self.summary["options"]["shingle_size"])

    def _copy_pairs(self) -> list[tuple[tuple[str, str], Json]]:
        """By original and copy, most copied first. The site that was named first is taken for the original's."""
        starts = [site_of(self.digest.moved.get(url, url)) for url in self.summary["options"]["start"]]
        ranks = {site: starts.index(site) for site in starts}
        pairs: dict[tuple[str, str], Json] = {}
        for url, copies in self.digest.copies.items():
            for copy in copies:
                own, other = site_of(url), site_of(copy["url"])
                if (ranks.get(own, len(starts)), own) < (ranks.get(other, len(starts)), other):
                    pair = url, copy["url"]
                    seen = {"of_original": copy["share"], "credit": copy["credited"], "credit_back": copy["credits"]}
                else:
                    pair = copy["url"], url
                    seen = {"of_copy": copy["share"], "credit": copy["credits"], "credit_back": copy["credited"]}
                pairs.setdefault(pair, {}).update(seen)
        return sorted(pairs.items(), key=lambda pair: (-pair[1].get("of_original", 0), -pair[1].get("of_copy", 0)))

    def _copies(self, pairs: list[tuple[tuple[str, str], Json]]) -> Iterator[Json]:
        excerpts = Excerpts(self.text_of, _PASSAGE_CHARACTERS)
        for (original, copy), seen in pairs:
            passages = self._passages(excerpts, original, [copy])
            yield seen | {"original": self._short(original), "copy": self._short(copy), "passages": passages}

    def _examples(self, code: str) -> Iterator[Json]:
        of_sites = [f["evidence"] for f in self.summary["findings"] if f["code"] == code and f["actionable"]]
        for url, evidence in [*((evidence["site"], evidence) for evidence in of_sites), *self.digest.examples[code]]:
            yield {"url": self._short(url), "facts": self.facts(evidence)}


def _within(size: int, entries: Iterable[Json], total: int) -> Json:
    kept = []
    for entry in entries:
        encoded = script_json(entry)
        if (size := size - len(encoded)) < 0:
            break
        kept.append(orjson.Fragment(encoded))
    return {"entries": kept, "omitted": total - len(kept)}
