import pytest
from playwright.sync_api import sync_playwright

from tests.end_to_end.report.browsing import go, launch
from tests.support.audits import Audit, audit_of, crawl, dupcrawl, with_home
from tests.support.hostile_text import HOSTILE_PATH, HOSTILE_TITLE
from tests.support.offline import ORIGIN
from tests.support.sites import article, canonical, page, prose, serving
from tests.support.synthetic import audit_offline


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    done = dupcrawl("demo", "--out", "audit", cwd=folder)
    assert done.returncode == 0, done.stderr
    origin = Audit(folder / "audit").summary["options"]["start"][0].rstrip("/")
    return Audit(folder / "audit", origin, done.returncode, done.stdout)


@pytest.fixture(scope="session")
def two_sites(tmp_path_factory):
    """A site with hostile pages, and a second that copies three of its articles."""
    escaped = HOSTILE_TITLE.replace("<", "&lt;")

    def hostile(ending):
        head = '<link rel="canonical" href="javascript:alert(1)">'
        content = f"<p>{escaped} {prose('hostile')} {ending}</p>"
        return page(content, head).replace("<title>Page", f"<title>{escaped}")

    original = {f"/{name}": page(article(name)) for name in ("stolen", "linked", "syndicated")}
    original |= {HOSTILE_PATH: hostile("one"), "/twin": hostile("one"), "/cousin": hostile("&lt;b>two&lt;/b>")}
    with serving(with_home(original)) as first:
        credit = f'<p><a href="{first.origin}/linked">Source</a></p>'
        copies = {
            "/a": page(article("stolen")),
            "/b": page(f"<p>{prose('linked', 7)}</p><p>{prose('own', 21)}</p>{credit}"),
            "/c": page(article("syndicated"), canonical("/syndicated").replace("{{origin}}", first.origin)),
        }
        home = with_home(copies)["/"].replace(article("home"), article("second home"))
        with serving({"/": home, **copies}) as second:
            out = tmp_path_factory.mktemp("two-sites") / "audit"
            audit = crawl(out, origin=first.origin, start=f"{first.origin}/ {second.origin}/")
            audit.second = second.origin
            return audit


@pytest.fixture(scope="session")
def partial(tmp_path_factory):
    site = {f"/{number}": page(article(number // 2)) for number in range(12)} | {"/private": page(article("private"))}
    return audit_of(site, tmp_path_factory.mktemp("partial") / "an audit", max_pages=6, deny="private")


@pytest.fixture(scope="session")
def mirrored(tmp_path_factory):
    origins = (ORIGIN, "http://shop.test", "https://www.shop.test")
    site = {origin + path: page(article(path)) for origin in origins for path in ("/", "/a", "/b")}
    return audit_offline(tmp_path_factory.mktemp("mirrored"), site)


# Playwright's event loop must be gone before other modules' tests start theirs.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def view(browser):
    """Opens an audit's report at an address. The test fails on any log, dialog or request for another URL."""
    complaints, tabs = [], []

    def open_report(audit, place="", **how):
        address = (audit.out / "report.html").as_uri()
        tabs.append(tab := browser.new_page(**how))
        tab.on("console", lambda message: complaints.append(message.text))
        tab.on("pageerror", lambda error: complaints.append(str(error)))
        tab.on("dialog", lambda dialog: (complaints.append(dialog.message), dialog.dismiss()))
        tab.on("request", lambda request: request.url.partition("#")[0] == address or complaints.append(request.url))
        tab.goto(address + place)
        tab.wait_for_selector("body[data-ready]")
        go(tab, place)
        return tab

    yield open_report
    for tab in tabs:
        tab.close()
    assert not complaints
