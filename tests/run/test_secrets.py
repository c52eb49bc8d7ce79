"""Where a login may go, and what `schedule` may send."""

import json
from urllib.parse import parse_qs

import pytest

from dupcrawl.cli.main import main
from dupcrawl.crawling.builds.staging import Staging
from dupcrawl.errors import ArgumentError
from dupcrawl.options.config import with_config
from dupcrawl.options.table import Options, given_options
from dupcrawl.run.logins import share_out_logins
from tests.support.sites import Reply, serving

SHOP, STRANGER = "https://shop.test", "https://stranger.test"
COOKIE = {"Cookie": "id=hush"}


def logins(seeds, staging=None, is_on_scrapyd=False, **arguments):
    given = with_config(given_options(arguments, {}))
    seeds = [f"{origin}/" for origin in seeds]
    return share_out_logins(Options().updated(given), given, seeds, staging, is_on_scrapyd)[1]


def test_every_start_host_gets_the_login():
    assert logins([SHOP, STRANGER], cookies="id=hush") == {SHOP: COOKIE, STRANGER: COOKIE}


@pytest.mark.parametrize("login", [{"auth": "me:hush"}, {"cookies": "id=hush"}, {"headers": "X-Key: hush"}])
def test_a_list_of_several_sites_is_refused_unless_allow_leaves_one(login):
    for allow in ("", r"\.test"):
        with pytest.raises(ArgumentError, match=rf"{next(iter(login))} would go to .*stranger\.test.*allow"):
            logins([SHOP, STRANGER], urls="links.csv", allow=allow, **login)
    assert list(logins([SHOP, STRANGER], urls="links.csv", allow="shop", **login)) == [SHOP]


def test_a_list_of_several_sites_needs_no_allow_without_a_login():
    assert logins([SHOP, STRANGER], urls="links.csv") == {}


def test_a_lists_old_http_links_get_no_login():
    assert logins([SHOP, "http://shop.test", "http://www.shop.test"], urls="a.csv", cookies="id=hush") == {SHOP: COOKIE}
    assert logins(["http://shop.test"], urls="a.csv", cookies="id=hush") == {"http://shop.test": COOKIE}


@pytest.mark.parametrize(
    ("host", "reached"),
    [
        ("shop.test", [SHOP, f"{SHOP}:8443"]),
        ("https://SHOP.test/", [SHOP, f"{SHOP}:8443"]),
        ("shop.test:8443", [f"{SHOP}:8443"]),
        ("www.shop.test", []),
        ("", []),
    ],
)
def test_a_scrapyd_servers_login_goes_only_to_its_auth_host(host, reached, monkeypatch, caplog):
    monkeypatch.setenv("DUPCRAWL_COOKIES", "id=hush")
    monkeypatch.setenv("DUPCRAWL_AUTH_HOST", host)
    assert logins([SHOP, f"{SHOP}:8443", STRANGER], is_on_scrapyd=True) == dict.fromkeys(reached, COOKIE)
    assert ("sent nowhere" in caplog.text) == (not host)
    assert logins([STRANGER]) == {STRANGER: COOKIE}


def test_so_does_one_in_the_servers_config_file_while_a_job_keeps_its_own(monkeypatch, tmp_path):
    (tmp_path / "server.toml").write_text("cookies = 'id=hush'\nauth = 'server:hush'")
    monkeypatch.setenv("DUPCRAWL_CONFIG", str(tmp_path / "server.toml"))
    monkeypatch.setenv("DUPCRAWL_AUTH_HOST", "shop.test")
    assert logins([STRANGER], is_on_scrapyd=True) == {}
    assert logins([STRANGER], is_on_scrapyd=True, cookies="id=own") == {STRANGER: {"Cookie": "id=own"}}
    from_url = logins([STRANGER], is_on_scrapyd=True, start="https://a:b@stranger.test/")
    assert from_url == {STRANGER: {"Authorization": "Basic YTpi"}}


def test_for_a_build_the_auth_host_is_the_staging_server(monkeypatch):
    monkeypatch.setenv("DUPCRAWL_COOKIES", "id=hush")
    monkeypatch.setenv("DUPCRAWL_AUTH_HOST", "shop.test")
    assert logins([SHOP], Staging(f"{STRANGER}/", f"{SHOP}/"), is_on_scrapyd=True) == {}
    assert logins([STRANGER], Staging(f"{SHOP}/", f"{STRANGER}/"), is_on_scrapyd=True) == {STRANGER: COOKIE}


@pytest.fixture
def listener():
    with serving({"*": Reply(json.dumps({"status": "ok", "jobid": "1"}))}) as server:
        yield server


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["--auth", "me:hush"], "DUPCRAWL_AUTH and DUPCRAWL_AUTH_HOST"),
        (["--cookies", "id=hush"], "DUPCRAWL_COOKIES and"),
        (["--headers", "X-Key: hush"], "DUPCRAWL_HEADERS and"),
        (["--webhook", "https://chat.test/hush"], "DUPCRAWL_WEBHOOK in"),
        (["--proxy", "me:hush@proxy.test:3128"], "DUPCRAWL_PROXY in"),
        (["--start", "me:hush@shop.test"], "DUPCRAWL_AUTH and"),
        (["--live", "https://me:hush@live.test/"], "DUPCRAWL_AUTH and"),
        (["--db", "postgresql://me:hush@db.test/audits"], "PGPASSWORD"),
        (["--db", "postgresql://me@db.test/audits?password=hush"], "PGPASSWORD"),
        (["-s", "DUPCRAWL_AUTH=me:hush"], "DUPCRAWL_AUTH and"),
        (["-s", "HTTPAUTH_PASS=hush"], "deployed project"),
        (["-s", 'FEEDS={"ftp://me:hush@files.test/a.csv": {"format": "csv"}}'], "deployed project"),
        (["-s", 'DEFAULT_REQUEST_HEADERS={"Cookie": "hush"}'], "deployed project"),
    ],
)
def test_schedule_refuses_a_secret_and_says_where_it_belongs(words, advice, listener, capsys):
    assert main(["schedule", SHOP, *words, "--servers", listener.origin]) == 2
    sentence = capsys.readouterr().err
    assert advice in sentence
    assert "hush" not in sentence
    assert listener.posted == []


def test_schedule_sends_addresses_without_passwords_and_nothing_from_its_own_environment(listener, monkeypatch):
    monkeypatch.setenv("DUPCRAWL_AUTH", "me:hush")
    sent = {"db": "postgresql://me@db.test:5433/audits", "proxy": "proxy.test:3128", "audit": "june", "webhook": ""}
    flags = [f"--{name}={value}" for name, value in sent.items()]
    assert main(["schedule", f"{SHOP}/@me", *flags, "--servers", listener.origin]) == 0
    (form,) = listener.posted
    fields = {name: value.strip() for name, (value,) in parse_qs(form.decode(), keep_blank_values=True).items()}
    assert fields == sent | {"project": "dupcrawl", "spider": "site", "start": f"{SHOP}/@me"}
