"""Audit folders that are made without a server, `dupcrawl migrate` on them, and its rules in real servers."""

import csv
import http.client
import subprocess
from contextlib import closing, contextmanager

from dupcrawl.cli.main import main
from dupcrawl.closing.close_audit import close_audit
from dupcrawl.content.stages import Stages
from dupcrawl.migration.server_maps import APACHE_MAP
from dupcrawl.model import Note, QueuedUrl, Topic
from dupcrawl.options.table import Options
from dupcrawl.store import audits
from dupcrawl.store.crawl_data import CrawlData
from dupcrawl.urls import resolve, site_of
from tests.support import offline
from tests.support.programs import public_folder, require
from tests.support.web_servers import apache, nginx

OLD, NEW = "https://old.test", "https://new.test"
SERVERS = ("nginx", "apache", "apache with dbm")


def stored(folder, origin, site, clicks=None, **given):
    options = Options().updated({"start": origin, "rewrites": "0", **given})
    stages, home = Stages.of(options), f"{origin}/"
    records = [offline._record(QueuedUrl(resolve(path, home), depth=1), reply, stages) for path, reply in site.items()]
    notes = [Note(Topic.SITE, site_of(home))]
    if clicks:
        notes.append(Note(Topic.TRAFFIC, "", [[origin + path, count, 0] for path, count in clicks.items()]))
    folder.mkdir()
    database = audits.open_database(folder / "crawl.sqlite")
    store = CrawlData(database, audits.ensure_audit(database, folder.name, options.shown()).id)
    database.run(lambda: store.add(records, notes))
    close_audit(store, folder.name, options, folder, lambda step: None)
    database.close()
    return folder


def read_map(out, *origins):
    """The rows in order, by their old URL, with URLs on these origins as paths."""

    def as_path(value):
        return next((value.removeprefix(origin) for origin in origins if value.startswith(f"{origin}/")), value)

    with (out / "map.csv").open(encoding="utf-8", newline="") as file:
        rows = [{name: as_path(value) for name, value in row.items()} for row in csv.DictReader(file)]
    return {row["old_url"]: row for row in rows}


def migrated(folder, old, new, clicks=None, new_origin=NEW):
    audits = stored(folder / "old", OLD, old, clicks), stored(folder / "new", new_origin, new)
    assert main(["migrate", *map(str, audits), "--out", str(folder / "map")]) == 0
    return read_map(folder / "map", OLD, new_origin)


@contextmanager
def deployed(server, nginx_rules, apache_rules, apache_map, site):
    """Gives a function that asks for a target, and tells where it is redirected, as a path if that is on `site`."""
    with public_folder() as folder:
        (folder / "dir").mkdir()
        (folder / "dir" / "index.html").write_text("A folder")
        if server == "nginx":
            (folder / "maps").write_text(nginx_rules)
            (folder / "rules").write_text("if ($dupcrawl_redirect) { return 301 $dupcrawl_redirect; }")
            running = nginx(folder, folder / "rules", maps=folder / "maps")
        else:
            (folder / APACHE_MAP).write_text(apache_map)
            source = f"txt:{folder / APACHE_MAP}"
            if server == "apache with dbm":
                subprocess.run([require("httxt2dbm"), "-i", APACHE_MAP, "-o", "dbm"], cwd=folder, check=True)
                source = f"dbm:{folder / 'dbm'}"
            (folder / "rules").write_text(apache_rules.replace(f"txt:{APACHE_MAP}", source))
            running = apache(folder, folder / "rules")
        with running as (_, port):

            def ask(target, host="shop.test", method="GET"):
                with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
                    connection.request(method, target, headers={"Host": host})
                    response = connection.getresponse()
                assert response.status in (200, 301, 404, 405), target
                return response.getheader("Location").removeprefix(site) if response.status == 301 else None

            yield ask
