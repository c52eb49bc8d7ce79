"""Each kind of task, with every URL of it mended in another way, left alone, or harmed."""

import pytest

from tests.content.pages import soup, story
from tests.support.audits import with_home
from tests.support.offline import UNANSWERED
from tests.support.sites import NOINDEX, Reply, article, canonical, links, page, prose, redirect, sitemap
from tests.support.without_http import audit, verified

GONE = Reply(status=410)


def titled(seed, head="", content=None, around="", title=None):
    return page(content or article(seed), head, around).replace("<title>Page", f"<title>{title or seed}")


def xml(*paths):
    return Reply(sitemap(*paths), type="application/xml")


def task_of(audited, change, cause=None):
    tasks = audited.summary["tasks"]
    (task,) = (task for task in tasks if task["change"] == change and cause in (None, task["cause"]))
    return task["task_id"]


def check(out, site, change, cases, cause=None, **options):
    """Each case is a task's URL, the replies that change, its state, and words of its reason."""
    site = with_home(site)
    audited = audit(site, out, **options)
    for _, replies, _, _ in cases:
        site |= replies
    found = verified(audited, site, task_of(audited, change, cause))
    verdicts = found.verdicts
    assert {path: verdicts[path] for path, _, state, _ in cases if verdicts[path][0] != state} == {}
    assert {path: verdicts[path] for path, _, _, words in cases if words not in verdicts[path][1]} == {}
    return found


def test_copies_that_should_get_a_canonical(out):
    def case(n, state, words, copy=None, original=None, **others):
        replies = {f"/p{n}/print": copy, f"/p{n}": original} | {f"/{path}": reply for path, reply in others.items()}
        return f"/p{n}/print", {path: reply for path, reply in replies.items() if reply}, state, words

    cases = [
        case(0, "open", "still repeats /p0"),
        case(1, "done", "names /p1 as canonical", titled(1, canonical("/p1"))),
        case(2, "done", "names /p2", Reply(titled(2), headers={"Link": '<{{origin}}/p2>; rel="canonical"'})),
        case(3, "done", "redirects to /p3", redirect("/p3")),
        case(4, "done", "answers 410", GONE),
        case(5, "done", "is noindex", titled(5, NOINDEX)),
        case(6, "done", "no longer competes with /p6", titled("anew")),
        case(7, "done", "is kept", original=redirect("/p7/print")),
        case(8, "done", "is kept", original=titled(8, canonical("/p8/print"))),
        case(9, "done", "redirects to /new", redirect("/new"), redirect("/new"), new=titled(9)),
        case(10, "done", "forbidden to Googlebot", **{"robots.txt": "User-agent: *\nDisallow: /p10/"}),
        case(11, "open", "only temporarily (302)", redirect("/p11", 302)),
        case(12, "open", "still repeats", titled(12, canonical("/p12/print"))),
        case(13, "open", "canonical_to_redirect", titled(13, canonical("/via")), via=redirect("/p13")),
        case(14, "open", "canonical_conflict", titled(14, canonical("/p14") + canonical("/p1"))),
        case(15, "open", "missing page", page("<h1>Page not found</h1>")),
        case(16, "open", "still repeats /p16", titled(16, content=f"{article(16)}<p>Printed.</p>")),
        case(17, "broken", "canonical_to_error", titled(17, canonical("/nothing"))),
        case(18, "broken", "canonical_loop", titled(18, canonical("/p18")), titled(18, canonical("/p18/print"))),
        case(19, "broken", "canonical_to_noindex", titled(19, canonical("/p19")), titled(19, NOINDEX)),
        case(20, "broken", "canonical_mismatch", titled(20, canonical("/"))),
        case(21, "broken", "home page", redirect("/")),
        case(22, "broken", "lacks its text", redirect("/p1")),
        case(23, "broken", "circle", redirect("/p23"), redirect("/p23/print")),
        case(24, "broken", "/p24, which answers 410", GONE, GONE),
        case(25, "broken", "/p25, which is noindex", original=titled(25, NOINDEX)),
        case(26, "broken", "answers 500", redirect("/p26"), Reply(status=500)),
        case(27, "broken", "without its text", GONE, redirect("/")),
        case(28, "unchecked", "dropped", UNANSWERED),
        case(29, "unchecked", "answered 403", Reply(status=403)),
        case(30, "unchecked", "depends on /p30", GONE, UNANSWERED),
        case(31, "unchecked", "not audited", redirect("https://elsewhere.test/")),
        case(32, "unchecked", "answers 503", Reply(status=503)),
        case(33, "open", "thin_content", page(""), page("")),
    ]
    site = {f"/p{n}{end}": titled(n) for n in range(len(cases)) for end in ("", "/print")}
    found = check(out, site | {"/other": titled("other")}, "canonical", cases)
    (result,) = found.results
    assert [result[state] for state in ("done", "open", "broken", "unchecked")] == [10, 8, 11, 5]
    assert result["still_named"] == [{"on_page": "/", "urls": 7, "example": "/p1/print"}]
    assert "/other" not in found.requested
    assert len(found.requested) == len(set(found.requested))


def test_spellings_that_should_redirect(out):
    site = {f"/{n}{end}": titled(n) for n in "abc" for end in ("/", "/index.html")}
    site["/sitemap.xml"] = xml("/a/index.html")
    cases = [
        ("/a/index.html", {"/a/index.html": redirect("/a/", 308)}, "done", "redirects to /a/"),
        ("/b/index.html", {"/b/index.html": titled("b", canonical("/b/"))}, "done", "names /b/"),
        ("/c/index.html", {}, "open", "still repeats /c/"),
    ]
    mentions = check(out, site, "redirect", cases).results[0]["still_named"]
    assert {"on_page": "/sitemap.xml", "urls": 1, "example": "/a/index.html"} in mentions


def test_pages_that_should_name_themselves(out):
    site = {f"/{n}": titled(n, canonical("/")) for n in range(6)}
    cases = [
        ("/0", {"/0": titled(0, canonical("/0"))}, "done", "names itself"),
        ("/1", {"/1": titled(1)}, "done", "no longer has a wrong canonical"),
        ("/2", {}, "open", "still has canonical_mismatch"),
        ("/3", {"/3": titled(3, canonical("/0"))}, "broken", "now has canonical_mismatch"),
        ("/4", {"/4": titled(4, NOINDEX)}, "broken", "should stay"),
        ("/5", {"/5": GONE}, "broken", "should stay"),
    ]
    check(out, site, "canonical", cases)


def test_forms_that_should_be_noindex(out):
    form = "<h1>Sign in</h1><form><input name=user><input type=password></form>"
    site = {f"/login?next={n}": page(form) for n in range(6)}
    cases = [
        ("/login?next=0", {"/login?next=0": page(form, NOINDEX)}, "done", "is noindex"),
        ("/login?next=1", {"/login?next=1": Reply(page(form), headers={"X-Robots-Tag": "noindex"})}, "done", "noindex"),
        ("/login?next=2", {"/login?next=2": redirect("/login?next=0")}, "done", "which is noindex"),
        ("/login?next=3", {}, "open", "still has utility_page"),
        ("/login?next=4", {"/login?next=4": redirect("/login?next=3")}, "open", "can be indexed in its place"),
        ("/login?next=5", {"/login?next=5": page(form, canonical("/login?next=3"))}, "open", "indexed in its place"),
    ]
    check(out, site, "noindex", cases)


def test_an_archive_stays_open_when_only_those_like_it_are_noindex(out):
    def archive(name, head=""):
        card = f'<article><h2><a href="/post">Notes on post</a></h2><p>{prose("post", 4)}</p></article>'
        return titled(name, head, f"<h1>{name}</h1>{card}")

    names = ("red", "blue", "green", "pink", "grey", "teal")
    site = {f"/tag/{name}": archive(name) for name in names} | {"/post": titled("post")}
    cases = [(f"/tag/{name}", {f"/tag/{name}": archive(name, NOINDEX)}, "done", "noindex") for name in names[1:]]
    check(out, site, "noindex", [*cases, ("/tag/red", {}, "open", "can still be indexed")])


def test_missing_pages_that_should_answer_404(out):
    missing = page(f"<h1>Sorry</h1><p>{prose('sorry', 3)}</p>")
    site = {f"/{n}": missing for n in range(5)} | {"/new": titled("new"), "*": missing}
    cases = [
        ("/0", {"/0": Reply(missing, 404)}, "done", "answers 404"),
        ("/1", {"/1": titled("back")}, "done", "no longer has soft_404"),
        ("/2", {"/2": redirect("/new")}, "done", "redirects to /new"),
        ("/3", {"/3": redirect("/")}, "open", "home page"),
        ("/4", {}, "open", "answers 200 for a missing page"),
    ]
    check(out, site, "remove", cases)


def test_sitemap_entries(out):
    site = {f"/{n}": titled(n, NOINDEX) for n in "abcd"} | {"/one.xml": xml("/a", "/b", "/c"), "/two.xml": xml("/d")}
    site = with_home(site, unlinked=["/one.xml", "/two.xml"])
    site["/robots.txt"] = "Sitemap: {{origin}}/one.xml\nSitemap: {{origin}}/two.xml"
    cases = [
        ("/a", {"/one.xml": redirect("/moved.xml"), "/moved.xml": xml("/b", "/c")}, "done", "no longer in the sitemap"),
        ("/b", {"/b": titled("b")}, "done", "can now be indexed"),
        ("/c", {}, "open", "still listed in /moved.xml"),
        ("/d", {"/two.xml": Reply(status=404)}, "unchecked", "/two.xml, which answered 404"),
    ]
    check(out, site, "sitemap", cases)


def test_links(out):
    site = {f"/new-{n}": titled(n) for n in range(5)}
    site |= {f"/from-{n}": titled(f"from {n}", around=links(f"/old-{n}")) for n in range(5)}
    site = with_home(site) | {f"/old-{n}": redirect(f"/new-{n}") for n in range(5)}
    cases = [
        ("/old-0", {"/from-0": titled("from 0", around=links("/new-0"))}, "done", "no longer linked"),
        ("/old-1", {"/old-1": titled("back")}, "done", "a page of its own"),
        ("/old-2", {}, "open", "still linked from /from-2"),
        ("/old-3", {"/old-3": GONE}, "broken", "now answers 410"),
        ("/old-4", {"/from-4": Reply(status=500)}, "unchecked", "depends on /from-4"),
    ]
    check(out, site, "link", cases)


def versions(n, german, language="en"):
    head = f'<link rel=alternate hreflang=en href="{{{{origin}}}}/en/{n}">'
    head += f'<link rel=alternate hreflang=de href="{{{{origin}}}}{german}">' if german else ""
    return titled(f"{language} {n}", head)


def test_hreflang_links(out):
    site = {f"/en/{n}": versions(n, f"/de/gone-{n}") for n in range(5)}
    cases = [
        ("/en/0", {"/en/0": versions(0, None)}, "done", "no faulty hreflang"),
        ("/en/1", {"/en/1": versions(1, "/de/1"), "/de/1": versions(1, "/de/1", "de")}, "done", "no faulty hreflang"),
        ("/en/2", {"/en/2": versions(2, "/de/2"), "/de/2": titled("no way back")}, "open", "hreflang_invalid"),
        ("/en/3", {}, "open", "hreflang_invalid"),
        ("/en/4", {"/en/4": versions(4, "/de/4"), "/de/4": UNANSWERED}, "unchecked", "depends on /de/4"),
    ]
    check(out, site, "hreflang", cases)


def test_references_with_one_setting_behind_them(out):
    site = {"/a/": titled("a", canonical("/a")), "/b/": titled("b", canonical("/b")), "/c/": titled("c")}
    site = with_home(site) | {f"/{n}": redirect(f"/{n}/") for n in "abc"} | {"/sitemap.xml": xml("/c")}
    cases = [
        ("/a/", {"/a/": titled("a", canonical("/a/"))}, "done", "names itself"),
        ("/b/", {}, "open", "still has canonical_to_redirect"),
        ("/c", {"/sitemap.xml": xml("/c/")}, "done", "no longer in the sitemap"),
    ]
    check(out, site, "references", cases)


def test_advice_on_similar_pages(out):
    def town(n, name, head=""):
        return titled(name, head, f"<h1>Plumbers in {name}</h1><p>{prose(n, 20)}</p>")

    site = {f"/{n}-{name}/": town(n, f"{name} {n}") for n in range(5) for name in ("bath", "york")}
    cases = [
        ("/0-york/", {"/0-york/": titled("york")}, "done", "no longer competes with /0-bath/"),
        ("/1-york/", {"/1-york/": redirect("/1-bath/")}, "done", "redirects"),
        ("/2-york/", {"/2-bath/": GONE}, "done", "no longer competes"),
        ("/3-york/", {"/3-york/": town(3, "lovely York")}, "open", "still repeats /3-bath/"),
        ("/4-york/", {"/4-york/": GONE, "/4-bath/": GONE}, "broken", "/4-bath/, which answers 410"),
    ]
    check(out, site, "advice", cases)


def test_advice_on_titles(out):
    site = {f"/{n}": titled(n, title="Shop") for n in range(4)}
    cases = [
        ("/0", {"/0": titled(0)}, "done", "no longer has duplicate_title"),
        ("/1", {"/1": titled(1, NOINDEX, title="Shop")}, "done", "is noindex"),
        ("/2", {"/2": titled(2, title="Our shop"), "/3": titled(3, title="Our shop")}, "open", "duplicate_title"),
    ]
    check(out, site, "advice", cases)


def test_advice_on_thin_pages(out):
    site = {f"/{n}": titled(n, content=f"<p>Soon: {n}.</p>") for n in "ab"}
    cases = [("/a", {"/a": titled("a")}, "done", "no longer has thin_content"), ("/b", {}, "open", "thin_content")]
    check(out, site, "advice", cases)


def test_advice_on_lost_pages(out, tmp_path):
    (tmp_path / "clicks.csv").write_text(
        "Top pages,Clicks,Impressions\n" + "".join(f"https://shop.test/{n},50,900\n" for n in "abcd")
    )
    cases = [
        ("/a", {"/a": titled("a")}, "done", "is a page again"),
        ("/b", {"/b": redirect("/new")}, "done", "redirects to /new"),
        ("/c", {"/c": redirect("/")}, "open", "home page"),
        ("/d", {}, "open", "has clicks, and answers 404"),
    ]
    check(out, {"/new": titled("new")}, "advice", cases, traffic=str(tmp_path / "clicks.csv"))


@pytest.mark.parametrize(("reply", "state"), [(None, "open"), (redirect("https://shop.test/"), "done")])
def test_a_mirror_that_only_a_probe_found(out, reply, state):
    site = with_home({"/a": titled("a")})
    site["http://shop.test/"] = site["/"]
    audited = audit(site, out)
    site["http://shop.test/"] = reply or site["/"]
    assert verified(audited, site, task_of(audited, "redirect")).verdicts["http://shop.test/"][0] == state


def test_pages_are_read_with_the_template_that_the_whole_site_taught(out):
    """Without it the two would pass for near copies, by the long sidebar that every page has."""

    site = {f"/p{n}": soup(story(n, 2)) for n in range(8)} | {"/p0/print": soup(story(0, 2))}
    found = check(out, site, "canonical", [("/p0/print", {"/p0/print": soup(story("own", 2))}, "done", "no longer")])
    assert sorted(found.requested) == ["/", "/p0", "/p0/print", "/robots.txt"]


def test_a_task_whose_pages_are_all_gone(out):
    site = with_home({f"/{n}": page("<h1>Page not found</h1>") for n in "ab"})
    assert verified(audit(site, out), {}).verdicts == dict.fromkeys(["/a", "/b"], ("done", "answers 404"))
