"""`dupcrawl export`: the workbook and the tickets."""

import json
import resource
import shutil
import subprocess
import sys
import tracemalloc
import zipfile

import pytest
from markdown_it import MarkdownIt
from python_calamine import CalamineWorkbook

from dupcrawl.cli.main import main
from dupcrawl.report.exports.tickets import write_tickets
from dupcrawl.report.exports.workbook import write_workbook
from tests.end_to_end.report.conftest import FORMULAS, HOSTILE_TITLE
from tests.end_to_end.store.test_released_stores import restore, unpack
from tests.support.audits import Audit, audit_of, environment
from tests.support.offline import ORIGIN
from tests.support.sites import article, canonical, page


def exported(folder, target, *flags):
    assert main(["export", str(folder), str(target), *flags]) == 0
    return target


def sheets_of(path):
    book = CalamineWorkbook.from_path(path)
    return {name: book.get_sheet_by_name(name).to_python() for name in book.sheet_names}


def records(sheet):
    headings, *lines = sheet
    return [dict(zip(headings, line, strict=True)) for line in lines]


def rendered(path):
    """The blocks of a Markdown file, each as its tag and its text, and the kinds of inline markup in them."""
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(path.read_text("utf-8"))
    inline = [(tokens[at - 1].tag, token.children) for at, token in enumerate(tokens) if token.type == "inline"]
    blocks = [(tag, "".join(child.content for child in children)) for tag, children in inline]
    return blocks, {child.type for _, children in inline for child in children}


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


def test_a_partial_audit_says_so_in_both_exports(partial, tmp_path):
    overview = str(sheets_of(exported(partial.out, tmp_path / "a.xlsx"))["Overview"])
    for text in (overview, exported(partial.out, tmp_path / "a.md").read_text()):
        assert "stopped at its limit of 6 URLs" in text
        assert "1 URL left out: 1 by deny" in text


def test_a_ticket_is_a_tasks_title_why_action_and_examples(demo, tmp_path):
    blocks, _ = rendered(exported(demo.out, tmp_path / "tickets.MD"))
    tasks = Audit(demo.out).summary["tasks"]
    assert [text for tag, text in blocks if tag == "h2"] == [f"{n}. {task['title']}" for n, task in enumerate(tasks, 1)]
    texts = [text for _, text in blocks]
    for task in tasks:
        assert f"Why it matters: {task['why']}" in texts
        assert f"What to change: {task['action']}" in texts
        assert all(example["url"] in texts for example in task["examples"])


@pytest.mark.parametrize("words", [*FORMULAS.values(), HOSTILE_TITLE, "a `` b` _c_ ~~d~~ &amp; ![e](f) \\* g #"])
def test_a_sites_words_stay_text_in_a_ticket(demo, tmp_path, words):
    summary = Audit(demo.out).summary
    task = summary["tasks"][0] | {"title": words, "why": f"{words}\n\n# {words}"}
    write_tickets(tmp_path / "a.md", summary | {"tasks": [task]})
    blocks, markup = rendered(tmp_path / "a.md")
    assert ("h2", f"1. {words}") in blocks
    assert ("p", f"Why it matters: {words} # {words}") in blocks
    assert markup == {"text", "code_inline", "strong_open", "strong_close"}


def test_fields_that_a_pipeline_took_over_do_not_change_the_workbook(varied, tmp_path):
    folder = shutil.copytree(varied.out, tmp_path / "audit")
    taken = {"task_ids": "mine", "preferred_url": 7, "clicks": "many", "page_type": []}
    (folder / "pages.jsonl").write_text("".join(json.dumps(row | taken) + "\n" for row in varied.rows.values()))
    assert sheets_of(exported(folder, tmp_path / "a.xlsx")) == sheets_of(exported(varied.out, tmp_path / "b.xlsx"))


def test_an_audit_of_the_first_release_is_exported_and_its_folder_left_alone(any_db, tmp_path):
    folder = unpack("postgresql-complete" if any_db else "sqlite-complete", tmp_path).out
    flags = ["--db", any_db] if any_db else []
    if any_db:
        restore(tmp_path / "dump.sql", any_db)

    def contents():
        return {path.name: path.read_bytes() for path in folder.iterdir()}

    before = contents()
    sheets = sheets_of(exported(folder, tmp_path / "released.xlsx", *flags))
    tickets = exported(folder, tmp_path / "released.md", *flags).read_text()
    assert contents() == before
    assert len(sheets["URLs"]) > 2

    assert main(["analyze", str(folder), *flags]) == 0
    assert sheets == sheets_of(exported(folder, tmp_path / "today.xlsx"))
    assert tickets == exported(folder, tmp_path / "today.md").read_text()


def test_what_cannot_be_exported_gets_one_sentence_and_keeps_the_old_file(varied, tmp_path, capsys):
    damaged = shutil.copytree(varied.out, tmp_path / "damaged")
    with (damaged / "task_urls.jsonl").open("a") as lines:
        lines.write("{")
    (tmp_path / "old.xlsx").write_text("old")
    for folder, name, status, words in (
        (varied.out, "a.csv", 2, "must end in .xlsx"),
        (varied.out, "missing/a.md", 2, "there is no folder"),
        (tmp_path, "a.md", 2, "holds no finished audit"),
        (damaged, "old.xlsx", 1, "are damaged"),
    ):
        assert main(["export", str(folder), str(tmp_path / name)]) == status
        (sentence,) = capsys.readouterr().err.splitlines()
        assert words in sentence
    assert {path.name for path in tmp_path.iterdir()} == {"damaged", "old.xlsx"}
    assert (tmp_path / "old.xlsx").read_text() == "old"


def test_a_file_that_is_cut_after_any_line_is_refused(tmp_path, capsys):
    copies = {"/a": page(article("a")), "/a/copy": page(article("a")), "/b": page(article("b"), canonical("/a/copy"))}
    folder = audit_of(copies, tmp_path / "audit").out
    lines = (folder / "task_urls.jsonl").read_bytes().splitlines(keepends=True)
    assert any(json.loads(line)["is_related"] for line in lines)
    for kept in range(len(lines)):
        (folder / "task_urls.jsonl").write_bytes(b"".join(lines[:kept]))
        assert main(["export", str(folder), str(tmp_path / "a.xlsx")]) == 1
        assert "lack rows" in capsys.readouterr().err
    assert not (tmp_path / "a.xlsx").exists()


@pytest.mark.parametrize(("name", "room"), [("a.md", 100), ("a.xlsx", 100), ("a.xlsx", 12_000)])
def test_a_full_disk_gets_one_sentence_and_keeps_the_old_file(demo, tmp_path, name, room):
    (tmp_path / name).write_text("old")
    done = subprocess.run(
        [sys.executable, "-B", "-m", "dupcrawl", "export", demo.out, tmp_path / name],
        env=environment(TMPDIR=str(tmp_path)),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        capture_output=True,
        text=True,
    )
    (sentence,) = done.stderr.splitlines()
    assert (done.returncode, sentence.startswith(f"Cannot write {tmp_path / name}")) == (1, True)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "old"}
