"""`report.html`: one file that needs no server and asks the network for nothing.

The opening view is plain HTML at the top of the file, so it shows before the data behind it is read.
"""

import hashlib
from base64 import b64encode
from collections import Counter
from importlib.resources import files
from itertools import islice
from pathlib import Path
from urllib.parse import quote

from dupcrawl.analysis.facts import Facts
from dupcrawl.model import Json, Outcome, Severity
from dupcrawl.options.static_hosts import HOSTS
from dupcrawl.report import wording
from dupcrawl.report.fates import UrlFates
from dupcrawl.report.formats import Summary
from dupcrawl.report.html.breakdown import Breakdown
from dupcrawl.report.html.copy_pairs import pair_copies
from dupcrawl.report.html.dataset import Contents, Dataset
from dupcrawl.report.html.digest import BANDS, Digest
from dupcrawl.report.html.packing import Block, pack
from dupcrawl.report.html.selection import by_importance
from dupcrawl.report.html.texts import pack_texts
from dupcrawl.report.html.trend import trend_points
from dupcrawl.report.inventory import largest_parts
from dupcrawl.report.policies import Policies
from dupcrawl.report.steps import Steps
from dupcrawl.report.unchecked import unchecked_urls
from dupcrawl.report.verdict import reasons_for_partial, resumption, verdict_of
from dupcrawl.rules.judging import RULES, Findings
from dupcrawl.shortening import clipped, first_few, short_url
from dupcrawl.store.audits import find_audit, in_utc
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.tasks.grouping import FIRST_TASKS
from dupcrawl.tasks.plan import Plan
from dupcrawl.urls import site_of, split

# In bytes. The page, its style and its script have what is left of 15 MB.
DATA_ROOM = 11_500_000
DATA_AND_TEXT_ROOM = 14_000_000
_MOST_URLS = 200_000
_MOST_UNCHECKED = 20_000
_LONGEST_UNCHECKED = 300
_SHRINKING_MARGIN = 0.9
UNFOLDED_TASKS = 12
_SCRIPTS = (
    *("elements", "addresses", "audit", "url_cells", "listing", "word_matching", "evidence"),
    *("task_view", "group_view", "url_view", "list_views", "printing", "navigation"),
)
_LIMITS = {
    "urls": "Only the URLs of a given list were checked.",
    "allow": "Only URLs that match {} were fetched.",
    "deny": "URLs that match {} were not fetched.",
}


class Report:
    """Its `digest` must have seen the rows, and its `steps` the fixes, before it is rendered."""

    def __init__(self, facts: Facts, findings: Findings, plan: Plan) -> None:
        self._facts, self._findings, self._plan = facts, findings, plan
        self.digest = Digest()
        self.steps = Steps(facts)

    def render(self, summary: Summary, store: CrawlData, out: Path) -> str:
        from jinja2 import Environment, FunctionLoader, StrictUndefined

        facts, options = self._facts, summary["options"]
        starts = [facts.site.final_url(url) or url for url in options["start"]] or [facts.site.pages[0].url]
        sites = list(dict.fromkeys(map(site_of, starts)))
        fates = UrlFates(self._plan)
        unchecked = ((url, why) for url, why in unchecked_urls(summary, store) if len(url) <= _LONGEST_UNCHECKED)
        contents = Contents(
            facts=facts,
            findings=self._findings,
            plan=self._plan,
            fates={visit: fates.of(visit) for visit in facts.site.visits.values()},
            steps=self.steps,
            digest=self.digest,
            breakdown=Breakdown(facts, self._plan, self.digest.classes),
            copy_pairs=pair_copies(self.digest.copies, sites, self._plan),
            unchecked=dict(islice(unchecked, _MOST_UNCHECKED)),
            origins=list(dict.fromkeys(split(url).origin for url in starts)),
        )
        data, listed = _pack_data(contents)
        texts = pack_texts(contents, store.texts, DATA_AND_TEXT_ROOM - data.size)
        script = "\n".join(_asset(f"{name}.js") for name in _SCRIPTS)
        environment = Environment(
            loader=FunctionLoader(_asset), autoescape=True, undefined=StrictUndefined, trim_blocks=True, optimized=False
        )
        environment.globals.update(
            vars(wording),
            number="{:,}".format,
            short=lambda url: short_url(url, contents.origin),
            encoded=lambda text: quote(text, safe=""),
            clipped=clipped,
        )
        return environment.get_template("report.html").render(
            summary=summary,
            options=options,
            host=HOSTS.get(options["host"]),
            counts=summary["counts"],
            sites=first_few(sites),
            date=wording.day_of(in_utc(find_audit(store.database, summary["audit"]).started_at)),
            verdict=verdict_of(summary),
            gaps=reasons_for_partial(summary),
            resumption=resumption(summary, out),
            first_tasks=FIRST_TASKS,
            unfolded_tasks=UNFOLDED_TASKS,
            trend=trend_points(summary),
            stages=wording.forecast_stages(summary),
            policies=_policies(contents, summary),
            sites_of_patterns=_sites_of_patterns(facts) if facts.site.is_several else {},
            breakdown=contents.breakdown,
            has_traffic=facts.site.traffic is not None,
            group_counts=Counter((cluster.kind.value, cluster.is_open) for cluster in facts.clusters.all),
            copy_count=len(contents.copy_pairs),
            findings=_findings_by_gravity(summary),
            classes_by_code=self.digest.classes_by_code,
            classes_of_similar=self.digest.classes_from(options["threshold"]),
            bands=BANDS,
            pages_by_band=self.digest.pages_by_band(),
            limits=[sentence.format(options[name]) for name, sentence in _LIMITS.items() if options[name]],
            listed=listed,
            blocks={
                "data": data,
                "text-index": pack(texts.directory),
                **{f"texts-{number}": block for number, block in enumerate(texts.blocks)},
            },
            style=_asset("report.css"),
            script=script,
            script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )


def _pack_data(contents: Contents) -> tuple[Block, int]:
    """The data of as many URLs as fit, and how many those are."""
    ranked = by_importance(contents.facts, contents.plan)
    count = min(len(ranked), _MOST_URLS)
    while True:
        chosen = set(ranked[:count])
        listed = [visit for visit in contents.facts.site.visits.values() if visit in chosen]
        block = pack(Dataset(contents, listed).as_json())
        if block.size <= DATA_ROOM or not count:
            return block, count
        count = int(count * _SHRINKING_MARGIN * DATA_ROOM / block.size)


def _policies(contents: Contents, summary: Summary) -> Policies:
    policies = Policies(summary)
    for task in contents.plan.tasks:
        for page in task.urls:
            if page.outcome == Outcome.PAGE:
                pattern, is_first = contents.facts.patterns.of(page) or "", contents.plan.task_ids[page][0] == task.id
                policies.add(task.id, page.url, pattern, contents.fates[page].ending, is_first)
    return policies


def _sites_of_patterns(facts: Facts) -> dict[str, str]:
    by_pattern, _ = largest_parts(facts)
    return {name: first_few(sorted({site_of(page.url) for page in pages})) for name, pages in by_pattern.items()}


def _findings_by_gravity(summary: Summary) -> list[Json]:
    found: list[Json] = [
        {
            **count,
            "code": code,
            "name": RULES[code].name,
            "meaning": RULES[code].meaning,
            "sites": [finding["evidence"] for finding in summary["findings"] if finding["code"] == code],
        }
        for code, count in summary["counts"]["findings"].items()
    ]
    return sorted(found, key=lambda f: (not f["actionable"], list(Severity).index(f["severity"]), -f["actionable"]))


def _asset(name: str) -> str:
    return files("dupcrawl.report.html").joinpath("assets").joinpath(name).read_text("utf-8")
