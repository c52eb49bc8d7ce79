"""Compare two audits: what is fixed, new, still open or not rechecked.

Only actionable findings count. One is fixed only if NEW_DIR fetched its page again, and the pages it depended on.

  dupcrawl diff audit-march audit-april --fail-on critical
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from dupcrawl.closing.lookup import read_summary, reading_files
from dupcrawl.closing.outputs import json_document, read_lines
from dupcrawl.model import Severity
from dupcrawl.options.table import Options
from dupcrawl.report.audit_diff import Changes, Key, Snapshot, cautions, compare
from dupcrawl.report.file_names import CLUSTERS, PAGES
from dupcrawl.report.gate import reaches
from dupcrawl.report.text.terminal import say
from dupcrawl.report.wording import counted
from dupcrawl.rules.judging import RULES

_LABELS = ("fixed", "new", "still open", "not rechecked")
_URLS_SHOWN = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD_DIR", help="the earlier audit's output folder")
    parser.add_argument("new", metavar="NEW_DIR", help="the later audit's output folder")
    parser.add_argument(
        "--json", action="store_true", help="print every finding, under fixed, new, open, not_rechecked"
    )
    parser.add_argument(
        "--fail-on", "--fail_on", metavar="SEVERITY", help="exit with 3 on a new critical, warning or notice finding"
    )


def run(parsed: argparse.Namespace) -> int:
    fail_on = Options().updated({"fail_on": parsed.fail_on}).fail_on
    old, new = (_snapshot(Path(folder).expanduser()) for folder in (parsed.old, parsed.new))
    changes = compare(old, new)
    say((f"Warning: {caution}" for caution in cautions(old, new)), sys.stderr)
    if parsed.json:
        listed = {name: [key._asdict() for key in keys] for name, keys in changes._asdict().items()}
        sys.stdout.write(json_document(listed).decode())
    else:
        say(_lines(changes), sys.stdout)
    if count := sum(reaches(key.code, RULES[key.code].severity, fail_on) for key in changes.new):
        say([f"{counted(count, 'new finding')} {'reaches' if count == 1 else 'reach'} fail_on={fail_on}."], sys.stderr)
        return 3
    return 0


def _snapshot(folder: Path) -> Snapshot:
    summary = read_summary(folder)
    with reading_files(folder):
        return Snapshot(summary, read_lines(folder / PAGES), read_lines(folder / CLUSTERS))


def _lines(changes: Changes) -> Iterator[str]:
    for label, keys in zip(_LABELS, changes, strict=True):
        if keys:
            yield from (f"{label.capitalize()}:", *_by_code(keys), "")
    yield f"Findings: {', '.join(f'{len(keys):,} {label}' for label, keys in zip(_LABELS, changes, strict=True))}."


def _by_code(keys: list[Key]) -> Iterator[str]:
    for code in sorted(RULES, key=lambda code: list(Severity).index(RULES[code].severity)):
        if urls := [key.page_url for key in keys if key.code == code]:
            yield f"  {RULES[code].severity} {code} ({len(urls):,})"
            yield from (f"    {url}" for url in urls[:_URLS_SHOWN])
            if len(urls) > _URLS_SHOWN:
                yield f"    and {len(urls) - _URLS_SHOWN:,} more; --json lists all"
