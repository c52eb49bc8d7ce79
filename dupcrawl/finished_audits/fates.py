"""A URL's fate, as a finished audit's files have it."""

from pathlib import Path

import orjson

from dupcrawl.analysis.crawled_site import Site
from dupcrawl.finished_audits.lookup import reading_files
from dupcrawl.report.fates import Ending, Fate, unchanged_fate
from dupcrawl.report.file_names import TASK_URLS
from dupcrawl.report.formats import PageRow


def read_fate(folder: Path, row: PageRow, site: Site) -> Fate | None:
    """None for a URL of a task that version 1.1 wrote, which had no fates."""
    url = row["page_url"]
    spelled = orjson.dumps(url)
    is_kept = row.get("preferred_url") == url
    with reading_files(folder), (folder / TASK_URLS).open("rb") as lines:
        for line in (orjson.loads(line) for line in lines if spelled in line):
            if line["url"] == url:
                return Fate(Ending(fate["ending"]), fate["target"]) if (fate := line.get("fate")) else None
            is_kept = is_kept or line["preferred_url"] == url
    return unchanged_fate(site.visits[url], site, is_kept)
