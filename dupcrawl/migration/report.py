"""A migration's `report.html`: one file without scripts, in the style of the audit's report."""

import time
from importlib.resources import files

from dupcrawl.migration.moves import Move
from dupcrawl.migration.outcome import Migration
from dupcrawl.migration.passages import Passage, passages
from dupcrawl.report.wording import counted, percent
from dupcrawl.shortening import clipped, short_url
from dupcrawl.version import VERSION

_ROWS_IN_A_GROUP = 500


def render(migration: Migration) -> str:
    from jinja2 import Environment, StrictUndefined

    def evidence(move: Move) -> list[Passage]:
        if move.old.text is None or not move.new or move.new.text is None or not move.share:
            return []
        return passages(*migration.old.texts([move.old.text]), *migration.new.texts([move.new.text]))

    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    return environment.from_string(_asset("migration", "report.html")).render(
        migration=migration,
        old_origin=migration.old.origin,
        new_origin=migration.new.origin,
        date=time.strftime("%d %B %Y").lstrip("0"),
        version=VERSION,
        most_rows=_ROWS_IN_A_GROUP,
        style=_asset("report.html", "report.css") + _asset("migration", "report.css"),
        evidence=evidence,
        number="{:,}".format,
        counted=counted,
        percent=percent,
        clipped=clipped,
        short=short_url,
    )


def _asset(package: str, name: str) -> str:
    return files(f"dupcrawl.{package}").joinpath("assets").joinpath(name).read_text("utf-8")
