"""The workbook of `dupcrawl export`."""

import json
import re
import shutil
import tracemalloc
import zipfile

from dupcrawl.cli.main import main
from dupcrawl.report.exports.workbook import write_workbook
from tests.support.audits import Audit
from tests.support.exports import exported, records, sheets_of
from tests.support.hostile_text import FORMULAS
from tests.support.offline import ORIGIN
from tests.support.pages import linking
from tests.support.sites import article, page
from tests.support.synthetic import audit_offline


def test_the_workbook_has_every_url_of_every_task(varied, tmp_path):
    sheets = sheets_of(exported(varied.out, tmp_path / "audit.xlsx"))
    audit = Audit(varied.out)
    assert list(sheets)[:3] == ["Overview", "Tasks", "URLs"]
    assert [(line["What is wrong"], line["URLs"], line["Clicks"]) for line in records(sheets["Tasks"])] == [
        (task["title"], task["urls"], task["clicks"]) for task in audit.summary["tasks"]
    ]
    urls = {(line["Task ID"], line["URL"]): line for line in records(sheets["URLs"])}
    assert {key: line["Title"] for key, line in urls.items()} == {
        (task_id, url): row["title"] for url, row in audit.rows.items() for task_id in row["task_ids"]
    } | {key: f"{FORMULAS['/xml']} " for key in urls if "/xml" in key[1]}
    for task in audit.summary["tasks"]:
        for example in task["examples"]:
            assert urls[task["task_id"], example["url"]]["URL to keep"] == (example["preferred_url"] or "")
    assert all(line["What to do here"] for line in urls.values())


def test_no_cell_is_a_formula_and_every_table_has_frozen_headings_and_filters(varied, tmp_path):
    with zipfile.ZipFile(exported(varied.out, tmp_path / "audit.xlsx")) as book:
        overview, *tables = (book.read(name).decode() for name in sorted(book.namelist()) if "worksheets/s" in name)
    assert "<t>=1+1</t>" in tables[1]
    assert not any("<f>" in sheet for sheet in (overview, *tables))
    assert all('state="frozen"' in sheet and "<autoFilter" in sheet and "customWidth" in sheet for sheet in tables)


def test_a_column_of_urls_shows_the_end_that_tells_them_apart(tmp_path):
    path = "/product-category/clothing/waterproof-jackets"
    site = {path + end: page(article("a")) for end in ("", "?utm_source=newsletter")}
    with zipfile.ZipFile(exported(audit_offline(tmp_path, site).out, tmp_path / "audit.xlsx")) as book:
        width = re.search(r'<col min="3" max="3" width="([\d.]+)"', book.read("xl/worksheets/sheet3.xml").decode())
    assert float(width[1]) > len(f"{ORIGIN}{path}?utm_source=newsletter")


def test_rows_past_a_sheets_limit_go_on_further_sheets(varied, tmp_path, monkeypatch):
    whole = sheets_of(exported(varied.out, tmp_path / "whole.xlsx"))["URLs"]
    monkeypatch.setattr("dupcrawl.report.exports.sheets.ROWS_IN_A_SHEET", 50)
    sheets = sheets_of(exported(varied.out, tmp_path / "split.xlsx"))
    assert len(sheets["URLs"]) == 50
    parts = [records(sheet) for name, sheet in sheets.items() if name.startswith("URLs")]
    assert [line for part in parts for line in part] == records(whole)


def test_the_workbooks_memory_does_not_grow_with_its_rows(varied, tmp_path):
    line = Audit(varied.out).lines("task_urls.jsonl")[0]

    def peak(count):
        tracemalloc.start()
        lines = (line | {"url": f"{ORIGIN}/{number}"} for number in range(count))
        write_workbook(tmp_path / "large.xlsx", Audit(varied.out).summary, lines, tmp_path)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(300) * 1.2 > peak(2_000)


def test_fields_that_a_pipeline_took_over_do_not_change_the_workbook(varied, tmp_path):
    folder = shutil.copytree(varied.out, tmp_path / "audit")
    taken = {"task_ids": "mine", "preferred_url": 7, "clicks": "many", "page_type": []}
    (folder / "pages.jsonl").write_text("".join(json.dumps(row | taken) + "\n" for row in varied.rows.values()))
    assert sheets_of(exported(folder, tmp_path / "a.xlsx")) == sheets_of(exported(varied.out, tmp_path / "b.xlsx"))


def test_what_cannot_be_exported_gets_one_sentence_and_keeps_the_old_file(varied, tmp_path, capsys):
    damaged = shutil.copytree(varied.out, tmp_path / "damaged")
    with (damaged / "task_urls.jsonl").open("a") as lines:
        lines.write("{")
    (tmp_path / "old.xlsx").write_text("old")
    for folder, name, status, words in (
        (varied.out, "a.txt", 2, "must end in .xlsx"),
        (varied.out, "missing/a.md", 2, "there is no folder"),
        (tmp_path, "a.md", 2, "holds no finished audit"),
        (damaged, "old.xlsx", 1, "are damaged"),
    ):
        assert main(["export", str(folder), str(tmp_path / name)]) == status
        (sentence,) = capsys.readouterr().err.splitlines()
        assert words in sentence
    assert {path.name for path in tmp_path.iterdir()} == {"damaged", "old.xlsx"}
    assert (tmp_path / "old.xlsx").read_text() == "old"


def test_the_workbook_has_the_forecast_the_inventory_and_one_change_in_a_cell(tmp_path):
    pages = {name: page(article(name)).replace("<title>Page", f"<title>{name}") for name in "abcdef"}
    site = {f"/p/{name}{end}": content for name, content in pages.items() for end in ("", "?ref=x")}
    site["/"] = linking(*site)
    audit = audit_offline(tmp_path, site, sitemap=["/p/a?ref=x"])
    sheets = sheets_of(exported(audit.out, tmp_path / "audit.xlsx"))
    figures = {line[0]: line[1] for line in sheets["Overview"]}
    assert (figures["Now"], figures["After all tasks"]) == (12, 0)

    def policies(sheet, name):
        lines = (line for line in records(sheets[f"{sheet}s"]) if line[sheet] == name)
        return [(line["Pages"], line["Policy"], line["For pages"], line["Task"]) for line in lines]

    assert policies("URL pattern", "/p/*") == [(12, "Canonical to another URL", 6, 1), ("", "No change", 6, "")]
    assert policies("Parameter", "?ref") == [(6, "Canonical to another URL", 6, 1)]
    own = next(line for line in records(sheets["URLs"]) if line["URL"] == f"{ORIGIN}/p/a?ref=x")
    assert (own["What to do here"], own["URL to keep"]) == ("Name the URL to keep as its canonical.", f"{ORIGIN}/p/a")
    related = [line for line in records(sheets["Related changes"]) if line["URL"] == own["URL"]]
    assert [(line["Kind"], line["First place"]) for line in related] == [
        ("Sitemap entry", f"{ORIGIN}/sitemap.xml"),
        ("Link", f"{ORIGIN}/"),
    ]
