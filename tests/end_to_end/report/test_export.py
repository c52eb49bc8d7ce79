"""`dupcrawl export`: the workbook and the tickets."""

import json
import resource
import subprocess
import sys

import pytest
from markdown_it import MarkdownIt

from dupcrawl.cli.main import main
from dupcrawl.report.exports.tickets import write_tickets
from tests.support.audits import Audit, audit_of, environment
from tests.support.exports import exported, sheets_of
from tests.support.hostile_text import FORMULAS, HOSTILE_TITLE
from tests.support.released_stores import restore, unpack
from tests.support.sites import article, page, redirect


def rendered(path):
    """The blocks of a Markdown file, each as its tag and its text, and the kinds of inline markup in them."""
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(path.read_text("utf-8"))
    inline = [(tokens[at - 1].tag, token.children) for at, token in enumerate(tokens) if token.type == "inline"]
    blocks = [(tag, "".join(child.content for child in children)) for tag, children in inline]
    return blocks, {child.type for _, children in inline for child in children}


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
        command = f"dupcrawl verify DIR --task {task['task_id']}."
        assert sum(text.startswith("Done when: ") and text.endswith(command) for text in texts) == 1


def test_a_ticket_sets_addresses_apart_and_keeps_no_url_before_someone_has_decided(demo, tmp_path):
    _, *tickets = exported(demo.out, tmp_path / "tickets.md").read_text().split("\n## ")
    assert "`?ref`" in tickets[0].splitlines()[0]
    for task, ticket in zip(Audit(demo.out).summary["tasks"], tickets, strict=True):
        if task["examples"] and (kept := task["examples"][0]["preferred_url"]):
            assert f"  - {'repeats' if task['change'] in ('advice', 'noindex') else 'keep'} `{kept}`" in ticket


@pytest.mark.parametrize("words", [*FORMULAS.values(), HOSTILE_TITLE, "a `` b` _c_ ~~d~~ &amp; ![e](f) \\* g #"])
def test_a_sites_words_stay_text_in_a_ticket(demo, tmp_path, words):
    summary = Audit(demo.out).summary
    task = summary["tasks"][0] | {"title": words, "why": f"{words}\n\n# {words}"}
    write_tickets(tmp_path / "a.md", summary | {"tasks": [task]})
    blocks, markup = rendered(tmp_path / "a.md")
    assert ("h2", f"1. {words}") in blocks
    assert ("p", f"Why it matters: {words} # {words}") in blocks
    assert markup == {"text", "code_inline", "strong_open", "strong_close"}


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


def test_a_file_that_is_cut_after_any_line_is_refused(tmp_path, capsys):
    copies = {"/a": page(article("a")), "/a/": page(article("a")), "/old": redirect("/a/"), "/older": redirect("/a")}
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
