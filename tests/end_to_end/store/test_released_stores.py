"""What a release stored can be explained, exported, analyzed, compared and resumed, and nothing of it is lost."""

import json
import shutil
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import pytest
from python_calamine import CalamineWorkbook

from dupcrawl.cli.main import main
from dupcrawl.model import Note, Topic
from dupcrawl.report.summary import failure_summary
from dupcrawl.store.audits import now, open_database, site_name
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.store.postgresql import PostgreSQL
from dupcrawl.store.sqlite import SQLite
from tests.fixtures.write_stores import FLAGS, ORIGIN, stored_site
from tests.support.audits import Audit, crawl
from tests.support.programs import query
from tests.support.released_stores import FIXTURES, restore, unpack
from tests.support.sites import serving

# Findings and advice may improve; these may not change. `headings` was added by a user's pipeline.
KEPT_FIELDS = (
    "final_url",
    "outcome",
    "status",
    "title",
    "canonical_url",
    "in_sitemap",
    "inlinks",
    "extracted_content_text",
    "exact_content_fingerprint",
    "duplicate_cluster_id",
    "duplicate_urls",
    "duplicate_content_is_consolidated",
    "near_duplicate_cluster_id",
    "near_duplicate_similarity",
    "headings",
)


@dataclass
class Store:
    archives: Path
    released: Audit  # the files as the release wrote them
    folder: Path  # a copy to work on
    db: str | None

    @property
    def db_flags(self):
        return ["--db", self.db] if self.db else []


@pytest.fixture(params=["format_1", "format_3"])
def archives(request):
    return FIXTURES / request.param


@pytest.fixture(params=["complete", "partial"])
def store(request, archives, any_db, tmp_path):
    driver = "postgresql" if any_db else "sqlite"
    released = unpack(f"{driver}-{request.param}", tmp_path / "released", archives)
    assert released.summary["status"] == request.param
    folder = shutil.copytree(released.out, tmp_path / "audit")
    if any_db:
        restore(tmp_path / "released/dump.sql", any_db)
        pointer = folder / "audit.json"
        pointer.write_text(json.dumps(json.loads(pointer.read_text()) | {"db": any_db}))  # the server has moved
    return Store(archives, released, folder, any_db)


@pytest.fixture
def command(capsys):
    """Runs `dupcrawl WORDS...` in this process, and gives what it printed."""

    def run(*words):
        status = main(list(map(str, words)))
        printed = capsys.readouterr()
        assert status == 0, printed.err
        return printed.out

    return run


def assert_keeps(released, store):
    today = Audit(store.folder, ORIGIN)
    assert today.summary["status"] == released.summary["status"]
    assert today.summary.keys() >= released.summary.keys() - {"causes"}
    assert today.rows.keys() == released.rows.keys()
    for url, row in released.rows.items():
        assert today.rows[url].keys() >= row.keys()
        for name in KEPT_FIELDS:
            assert today.rows[url].get(name) == row.get(name), (url, name)
    assert today.rows["/guide"]["headings"] == 1

    clusters = {cluster["cluster_id"]: cluster for cluster in today.clusters}
    for cluster in released.clusters:
        same = clusters[cluster["cluster_id"]]
        assert same.keys() >= cluster.keys()
        assert (same["kind"], same["urls"]) == (cluster["kind"], cluster["urls"])
    if store.db:
        published = query(store.db, "SELECT page_url, extracted_content_text FROM page_audit")
        assert dict(published) == {ORIGIN + url: row["extracted_content_text"] for url, row in released.rows.items()}


def contents(store):
    """All that the folder and the database hold."""
    files = {path.name: path.read_bytes() for path in store.folder.iterdir()}
    tables = query(store.db, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'") if store.db else []
    return files, {table: sorted(query(store.db, f"SELECT t::text FROM {table} t")) for (table,) in tables}


def test_reading_changes_nothing_and_gives_the_audits_tasks(store, command, tmp_path):
    def answers():
        command("export", store.folder, tmp_path / "tickets.md", *store.db_flags)
        return [
            (tmp_path / "tickets.md").read_text(),
            command("explain", store.folder, "/guide?print=1", *store.db_flags),
            command("diff", store.folder, store.folder, "--tasks", *store.db_flags),
        ]

    before = contents(store)
    of_the_copy = answers()
    if store.db:
        assert store.released.summary["audit"] in command("audits", *store.db_flags)
    assert contents(store) == before
    command("analyze", store.folder, *store.db_flags)
    assert answers() == of_the_copy


def test_the_upgrade_fills_the_history_and_the_tasks(store):
    summary = store.released.summary
    counts, classes = summary["counts"], summary["counts"]["classes"]
    with closing(open_database(store.db or store.folder / "crawl.sqlite")) as database:
        history = database.query("SELECT audit, site, verdict, pages, duplicated, critical FROM audit_history")
        tasks = database.query("SELECT task_id, title, urls FROM tasks ORDER BY position")
    duplicated = classes["exact"] + classes["near"] + classes["shared"]
    assert history == [
        (
            summary["audit"],
            "shop.test",
            summary["verdict"],
            counts["pages"],
            duplicated,
            counts["actionable"]["CRITICAL"],
        )
    ]
    assert tasks == [(task["task_id"], task["title"], task["urls"]) for task in summary.get("tasks", [])]
    assert bool(tasks) == (store.archives.name == "format_3")


def test_the_upgrade_names_sites_as_new_audits_do_and_counts_no_failed_night(any_db, tmp_path):
    seeds = ["https://www.b.test/", "https://a.test/x"]
    stored = {
        "a.test:8080": {"start": ["http://www.a.test:8080/x", "https://a.test:8080/"], "deny": "\0"},
        "a.test b.test": {"start": seeds},
        "www.test": {"start": ["https://www.test/"]},
        "a.test/docs (build)": {"start": ["https://www.a.test/docs/"], "live": "https://www.a.test/docs/"},
        "a.test (build)": {"start": ["https://a.test/"], "live": "https://a.test/"},
        "a.test b.test (list)": {"start": []},
    }
    database = PostgreSQL(any_db) if any_db else SQLite(str(tmp_path / "crawl.sqlite"))
    database.migrate(up_to=3)
    failure = json.dumps(failure_summary("The site is down.", None, {}))

    def fill():
        for number, (site, options) in enumerate(stored.items()):
            assert site_name(options, seeds) == site
            row = (number, site, "failed", now(), failure, json.dumps(options).encode())
            database.insert("audits (id, name, status, started_at, summary, options)", [row])
            CrawlData(database, number).add([], [Note(Topic.SITE, "b.test"), Note(Topic.SITE, "a.test")])

    database.run(fill)
    database.migrate()
    history = database.query("SELECT audit, site, verdict, pages, duplicated FROM audit_history")
    assert sorted(history) == [(site, site, None, None, None) for site in sorted(stored)]


def test_an_old_audit_is_taken_by_its_name(archives, db, command, tmp_path):
    name = unpack("postgresql-complete", tmp_path, archives).summary["audit"]
    restore(tmp_path / "dump.sql", db)
    assert "exact_duplicate" in command("explain", name, "/guide?print=1", "--db", db)
    before = command("audits", "--worst", "--db", db)
    assert before == command("audits", "--worst", "--upgrade", "--db", db)
    assert before.splitlines()[1].split()[:3] == ["shop.test", "fail", "14"]
    assert "exact_duplicate" in command("explain", name, "/guide?print=1", "--db", db)


def test_files_with_tasks_are_compared_without_their_store(command, tmp_path):
    folder = unpack("sqlite-complete", tmp_path, FIXTURES / "format_3").out
    (folder / "crawl.sqlite").unlink()
    assert json.loads(command("diff", folder, folder, "--json"))["open"]


def test_explain(store, command):
    one = command("explain", store.folder, "/guide?print=1", *store.db_flags)
    assert "exact_duplicate" in one
    assert "Notes on guide" in one  # from the stored HTML: the rows have it in lower case
    two = command("explain", store.folder, "/products/lantern", "/products/stool", *store.db_flags)
    assert "borosilicate" in two
    assert "canvas" in two


def test_export(store, command, tmp_path):
    command("export", store.folder, tmp_path / "audit.xlsx", *store.db_flags)
    book = CalamineWorkbook.from_path(tmp_path / "audit.xlsx")
    cells = {cell for name in book.sheet_names for row in book.get_sheet_by_name(name).to_python() for cell in row}
    assert cells >= {ORIGIN + url for cluster in store.released.clusters for url in cluster["urls"]} != set()


def test_analyze_and_diff(store, command):
    for name in ("pages.jsonl", "clusters.jsonl"):
        (store.folder / name).unlink()
    command("analyze", store.folder, *store.db_flags)
    assert_keeps(store.released, store)
    groups = {group["kind"]: group["urls"] for group in Audit(store.folder, ORIGIN).lines("groups.jsonl")}
    assert groups["same_body"] == ["/products/lantern", "/products/stool"]
    assert groups["rewritten"] == ["/articles/original", "/articles/rewritten"]
    changes = json.loads(command("diff", store.released.out, store.folder, "--json", *store.db_flags))
    assert f"{ORIGIN}/guide?print=1" in {finding["page_url"] for finding in changes["open"]}
    assert changes["fixed"] == []
    assert {finding["code"] for finding in changes["new"]} <= {"linked_redirect"}  # which no release knew


def test_analyze_reads_the_stored_pages_again(store, command):
    command("analyze", store.folder, "--ignore", "h1", *store.db_flags)
    row = Audit(store.folder, ORIGIN).rows["/guide"]
    assert f"notes on guide {row['extracted_content_text']}" == store.released.rows["/guide"]["extracted_content_text"]
    assert row["headings"] == 1


def test_resume_fetches_only_what_is_missing(store, tmp_path):
    whole = unpack("sqlite-complete", tmp_path / "whole", store.archives)
    with serving(stored_site(store.archives)) as proxy:
        crawl(store.folder, FLAGS, resume=1, db=store.db, proxy=proxy.origin)
    assert_keeps(whole, store)
    fetched = {url.removeprefix(ORIGIN) for url in proxy.requested} & whole.rows.keys()
    assert fetched == whole.rows.keys() - store.released.rows.keys()
