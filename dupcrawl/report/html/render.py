"""`report.html`: one file that needs no server and asks the network for nothing."""

import hashlib
import time
from base64 import b64encode
from collections.abc import Callable
from importlib.resources import files

from dupcrawl.report import wording
from dupcrawl.report.formats import ClusterRow, PageRow, Summary
from dupcrawl.report.html import charts, overview
from dupcrawl.report.html.digest import Digest
from dupcrawl.report.html.lists import Listings, script_json
from dupcrawl.report.shortening import clipped, first_few, short_url
from dupcrawl.urls import site_of, split

_SCRIPTS = ("elements.js", "excerpts.js", "lists.js")
_LIMITS = {
    "urls": "Only the URLs of a given list were checked.",
    "allow": "Only URLs that match {} were fetched.",
    "deny": "URLs that match {} were not fetched.",
}


class Report:
    def __init__(self) -> None:
        self._digest = Digest()

    def add(self, row: PageRow) -> None:
        """Called for each row, in order."""
        self._digest.add(row)

    def render(self, summary: Summary, clusters: list[ClusterRow], text_of: Callable[[str], str]) -> str:
        from jinja2 import Environment, StrictUndefined

        digest, options, counts = self._digest, summary["options"], summary["counts"]
        starts = [digest.moved.get(url, url) for url in options["start"]] or [digest.first_url]
        origin = split(starts[0]).origin
        listings = Listings(digest, summary, origin, text_of)
        script = "\n".join(map(_asset, _SCRIPTS))
        environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, optimized=False)
        return (
            environment.from_string(_asset("report.html"), vars(wording))
            .render(
                summary=summary,
                options=options,
                counts=counts,
                sites=first_few(list(dict.fromkeys(map(site_of, starts)))),
                date=time.strftime("%d %B %Y").lstrip("0"),
                verdict=overview.verdict(summary),
                fixes=list(overview.fixes(summary)),
                findings=overview.findings_by_gravity(summary),
                has_shared=bool(digest.shared),
                has_copies=bool(digest.copies),
                map=charts.section_map(digest.repeats, origin),
                bars=charts.histogram(digest.similarities, options["threshold"]),
                unmatched=counts["pages"] - digest.similarities.total(),
                threshold=f"{100 * options['threshold']:g}%",
                limits=[sentence.format(options[name]) for name, sentence in _LIMITS.items() if options[name]],
                failed_probes=sum(probe["result"] in ("duplicate", "soft_404") for probe in summary["probes"]),
                short=lambda url: short_url(url, origin),
                number="{:,}".format,
                clipped=clipped,
                data=script_json(listings.as_json(clusters)).decode(),
                style=_asset("report.css"),
                script=script,
                script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            )
            .lstrip()
        )


def _asset(name: str) -> str:
    return files("dupcrawl.report.html").joinpath("assets").joinpath(name).read_text("utf-8")
