"""Writes a migration's files, together or not at all."""

from pathlib import Path

from dupcrawl.closing.replacing import replacing
from dupcrawl.errors import ArgumentError
from dupcrawl.migration.moves import write_map
from dupcrawl.migration.outcome import Migration
from dupcrawl.migration.report import render
from dupcrawl.migration.server_maps import APACHE_MAP, apache_map, apache_rules, nginx_rules
from dupcrawl.report.file_names import APACHE, NGINX, REPORT
from dupcrawl.run.output_folder import OutputFolder

MAP = "map.csv"


def check_out(out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise ArgumentError(f"{out} is not a folder; choose another out.")
    if OutputFolder(out).holds_audit:
        raise ArgumentError(f"{out} holds an audit, whose report and rules would be replaced; choose another out.")


def write_outputs(out: Path, migration: Migration) -> None:
    out.mkdir(parents=True, exist_ok=True)
    with replacing(out, MAP, NGINX, APACHE, APACHE_MAP, REPORT) as paths:
        write_map(paths[MAP], migration.moves)
        for name, write in ((NGINX, nginx_rules), (APACHE, apache_rules), (APACHE_MAP, apache_map)):
            paths[name].write_text(write(migration.redirects), "utf-8", newline="\n")
        paths[REPORT].write_text(render(migration), "utf-8")
